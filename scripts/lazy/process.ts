import { lazyBuiltin } from "./builtin.ts";

export default lazyBuiltin("node:process");
