import { lazyBuiltin } from "./builtin.ts";

export default lazyBuiltin("node:child_process");
