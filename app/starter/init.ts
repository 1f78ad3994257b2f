/** Starts a new server: a module and its tests. */
import { join } from "node:path";
import { usage } from "../../failure.ts";
import { replaceFile } from "../../system/new-file.ts";
import { fileFailure } from "../../system/text-file.ts";
import tests from "./server.mcp.yaml.txt" with { type: "text" };
import module from "./server.ts.txt" with { type: "text" };

export interface Starter {
  module: string;
  tests: string;
}

/** Writes both files or neither, and gives their paths. */
export function writeStarter(folder: string): Starter {
  const paths = { module: join(folder, "server.ts"), tests: join(folder, "server.mcp.yaml") };
  let names: Set<string>;
  try {
    Deno.mkdirSync(folder, { recursive: true });
    names = new Set(Deno.readDirSync(folder).map(({ name }) => join(folder, name)));
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw fileFailure("write to", folder, error);
    throw usage(`${folder} is a file.`, "Name a folder.");
  }
  const taken = Object.values(paths).find((path) => names.has(path));
  if (taken) {
    throw usage(
      `${taken} exists already, so nothing was written.`,
      "Name another folder: mcplab init FOLDER.",
    );
  }
  replaceFile(paths.module, module, { overwrite: false });
  try {
    replaceFile(paths.tests, tests, { overwrite: false });
  } catch (error) {
    Deno.removeSync(paths.module);
    throw error;
  }
  return paths;
}
