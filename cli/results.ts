/** Where the result of `call`, `read` or `prompt` goes: the terminal, or a file. */
import {
  blockBinary,
  blockText,
  contentOf,
  messagesOf,
  structuredOf,
  textOf,
} from "../client/content.ts";
import { Failure } from "../failure.ts";
import type { TextStyle } from "../report/text-style.ts";
import { byteSize, escapeControls } from "../report/text.ts";
import { infoOf } from "../system/file-info.ts";
import type { JsonObject } from "../protocol/json.ts";
import { checkWritable, replaceFile } from "../system/new-file.ts";
import { notice, printJson, stderr, stdout } from "./output.ts";

export interface ResultFlags {
  out?: string;
  force?: true;
  json?: true;
  /** The files that the command has saved so far. It may replace these without `force`. */
  saved?: Set<string>;
}

export const OUT_FLAG = [
  "--out <file>",
  "save the result's binary content, or its exact text if it has none",
] as const;

/** Refuses an `--out` that cannot be written before the request, whose result it would lose. */
export function checkOut({ out, force }: ResultFlags): void {
  if (out !== undefined) checkWritable(out, { overwrite: force === true });
}

function decode(data: string): Uint8Array {
  try {
    return Uint8Array.fromBase64(data.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    throw new Failure("protocol", "The server's binary content is not base64.", {
      hint: "See what it sent with --json.",
    });
  }
}

function save(path: string, bytes: Uint8Array, overwrite: boolean): void {
  replaceFile(path, bytes, { overwrite });
  notice(`Saved ${byteSize(bytes.length)} to ${path}.`);
}

/** The second and later files are numbered, past any that exist: a.png, a-2.png. */
function saveAll(out: string, files: Uint8Array[], { force, saved }: ResultFlags): void {
  let number = 1;
  const numbered = (): string => number === 1 ? out : out.replace(/(\.\w+)?$/, `-${number}$1`);
  const mayReplace = (): boolean => force === true || saved?.has(numbered()) === true;
  for (const bytes of files) {
    while (number > 1 && !mayReplace() && infoOf(numbered())) number++;
    save(numbered(), bytes, mayReplace());
    saved?.add(numbered());
    number++;
  }
}

export function deliver(
  result: JsonObject,
  render: (result: JsonObject, style: TextStyle) => string,
  flags: ResultFlags,
): void {
  const blocks = [...contentOf(result), ...messagesOf(result).map(({ block }) => block)];
  const binaries = blocks.flatMap((block) => blockBinary(block) ?? []);
  const out = result.isError === true ? undefined : flags.out;
  const savesText = out !== undefined && binaries.length === 0;
  if (out !== undefined) {
    const hasText = blocks.some((block) => blockText(block) !== undefined);
    const text = (): string =>
      hasText ? textOf(result) : JSON.stringify(result.structuredContent ?? result);
    try {
      saveAll(
        out,
        savesText ? [new TextEncoder().encode(text())] : binaries.map(({ data }) => decode(data)),
        flags,
      );
    } catch (error) {
      // The request has run, and may not be one to repeat.
      if (!flags.json) stdout.line(render(result, stdout.style));
      throw error;
    }
  }
  if (flags.json) return printJson(result);
  if (savesText) return;
  const text = render(result, stdout.style);
  if (text === "") notice("The result is empty.");
  else stdout.line(text);
  if (binaries.length > 0 && out === undefined) notice("Save binary content with --out FILE.");
}

/** As `deliver`, but stdout gets only the result's data, as one line of JSON. */
export function deliverStructured(...[result, render, flags]: Parameters<typeof deliver>): void {
  const data = structuredOf(result);
  if (result.isError === true || data === undefined) {
    stderr.line(render(result, stderr.style));
    if (result.isError === true) return flags.json && printJson(result);
    throw new Failure("refused", "The result has no structuredContent, and its text is not JSON.", {
      hint: "The tool did run. Without --structured, its text goes to stdout.",
    });
  }
  const text = escapeControls(JSON.stringify(data));
  const out = flags.out;
  if (out === undefined || flags.json) stdout.line(text);
  if (out !== undefined) {
    deliver({ content: [{ type: "text", text }] }, () => text, { out, force: flags.force });
  }
}
