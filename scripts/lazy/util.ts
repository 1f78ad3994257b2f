import { isFile } from "../../system/file-info.ts";
import { lazyFunctions } from "./builtin.ts";

// Colours and `.env` are sure to need it, and an import takes a third as long as a later load.
const isNeeded = Deno.stdout.isTerminal() || Deno.stderr.isTerminal() || isFile(".env");

export const { parseEnv, stripVTControlCharacters, styleText } = isNeeded
  ? await import("node:util")
  : lazyFunctions("node:util");
