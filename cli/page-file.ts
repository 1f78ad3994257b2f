import { pageStart } from "../report/page.ts";
import { checkSpares, checkWritable, type FileOptions, replaceFile } from "../system/new-file.ts";
import type { Page, PageFiles } from "mcplab/page-files";
import { notice } from "./output.ts";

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

/** A path that cannot be written fails before the run, and not after it. */
export async function pageWriter(
  command: string,
  page: Page,
  path: string,
  { force, record }: { force?: boolean; record?: string },
): Promise<(piecesOf: (files: PageFiles) => Iterable<string>) => void> {
  if (record !== undefined) checkSpares(record, path);
  const options = pageFileOptions(command, path, force);
  checkWritable(path, options);
  const files = await (await import("mcplab/page-files")).pageFiles(page);
  return (piecesOf) => {
    replaceFile(path, piecesOf(files), options);
    notice(`Wrote ${path}. Open it in a browser.`);
  };
}
