import { pageStart } from "../report/page.ts";
import type { FileOptions } from "../system/new-file.ts";

/** The first bytes of a plain file, or nothing. */
function startOf(path: string, length: number): string {
  try {
    if (!Deno.statSync(path).isFile) return "";
    using file = Deno.openSync(path);
    const bytes = new Uint8Array(length);
    return new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
  } catch {
    return "";
  }
}

/** A command replaces its own earlier page, and another file only by force. */
export function pageFileOptions(
  command: string,
  path: string,
  force: boolean | undefined,
): FileOptions {
  const start = pageStart(command);
  return { overwrite: force ?? startOf(path, start.length) === start, mode: 0o600 };
}
