import { lazyBuiltin, lazyFunctions } from "./builtin.ts";

export default lazyBuiltin("node:path");
export const { basename, dirname, extname, isAbsolute, join, relative, resolve } = lazyFunctions(
  "node:path",
);
