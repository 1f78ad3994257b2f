import { join } from "node:path";
import { fileFailure } from "./text-file.ts";

const NOT_ONES_OWN = /^(?:\..*|node_modules|__pycache__)$/;

/** Each folder under `top` with its files, the nearest first. Links to folders are not followed. */
export function* foldersIn(
  top: string,
  isSkipped?: (folder: string) => boolean,
): Generator<[string, string[]]> {
  const folders = [top];
  for (const folder of folders) {
    let entries: Deno.DirEntry[];
    try {
      entries = [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1);
    } catch (error) {
      if (folder === top) throw fileFailure("read", top, error);
      continue;
    }
    const files: string[] = [];
    for (const { name, isDirectory } of entries) {
      if (!isDirectory) files.push(join(folder, name));
      else if (!NOT_ONES_OWN.test(name) && !isSkipped?.(join(folder, name))) {
        folders.push(join(folder, name));
      }
    }
    yield [folder, files];
  }
}
