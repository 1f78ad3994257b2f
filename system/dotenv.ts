import { parseEnv } from "node:util";
import { readTextFile } from "./text-file.ts";

export function readDotenv(path: string): NodeJS.Dict<string> {
  return parseEnv(readTextFile(path).replace(/\r\n?/g, "\n"));
}
