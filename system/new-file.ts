import { Failure } from "../failure.ts";
import { fileFailure } from "./text-file.ts";

/** Opens a file for writing. One that exists is replaced only if `overwrite` says so. */
export function createFile(path: string, overwrite: boolean, mode?: number): Deno.FsFile {
  try {
    const file = Deno.openSync(path, {
      write: true,
      mode,
      ...overwrite ? { create: true, truncate: true } : { createNew: true },
    });
    // A file that is replaced would keep its old mode.
    if (mode !== undefined && Deno.build.os !== "windows" && file.statSync().isFile) {
      Deno.chmodSync(path, mode);
    }
    return file;
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw fileFailure("write", path, error);
    throw new Failure("usage", `${path} exists already.`, {
      hint: "Choose another name, or overwrite it with --force.",
    });
  }
}

export function writeWhole(file: Deno.FsFile, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
}
