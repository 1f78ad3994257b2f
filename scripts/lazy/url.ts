import { lazyFunctions } from "./builtin.ts";

export const { fileURLToPath, pathToFileURL } = lazyFunctions("node:url");
