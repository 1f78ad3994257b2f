import { Failure, messageOf, usage } from "../failure.ts";
import { infoOf } from "./file-info.ts";

const MAX_FILE_MB = 256;

/** Words the failure to read or write a file that the user named. */
export function fileFailure(verb: string, path: string, error: unknown): Failure {
  const reason = error instanceof Deno.errors.NotFound
    ? "no such file or folder"
    : messageOf(error).replace(/ \(os error \d+\).*/s, "").toLowerCase();
  return new Failure("usage", `Cannot ${verb} ${path}: ${reason}.`, {
    hint: /no space|not enough space|quota|too large/.test(reason)
      ? "Make room on the disk, or write to another one."
      : "Check the path and its permissions.",
    cause: error,
  });
}

/** A UTF-8 file without its BOM. Any other encoding is refused, never misread. */
export function readTextFile(
  path: string,
  maxMb: number = MAX_FILE_MB,
  { keepBom = false }: { keepBom?: boolean } = {},
): string {
  if ((infoOf(path)?.size ?? 0) > maxMb * 2 ** 20) {
    throw usage(
      `${path} is larger than the limit of ${maxMb} MB.`,
      "Split it, or check that it is the right file.",
    );
  }
  let bytes: Uint8Array;
  try {
    bytes = Deno.readFileSync(path);
  } catch (error) {
    throw fileFailure("read", path, error);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: keepBom }).decode(bytes);
  } catch {
    throw new Failure("usage", `${path} is not UTF-8 text.`, { hint: "Save it as UTF-8." });
  }
}
