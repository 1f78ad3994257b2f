/** One page that holds a whole recording, its script and its styles, and can load nothing else. */
import { createHash } from "node:crypto";
import type { About, Sequence } from "./row.ts";

/** How every page begins, and how an earlier one is recognised. */
export const PAGE_START = '<!doctype html><html lang="en" data-generator="mcplab view">';

const BLOCK_LENGTH = 1_000_000;

/** A browser reads CRLF as LF before it takes the hash. */
function asRead(source: string): string {
  return source.replaceAll("\r\n", "\n");
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** JSON lines in elements that a browser neither runs nor shows. With no "<", none can end early. */
function* blocks(name: string, lines: Iterable<string>): Generator<string> {
  const block = (held: string[]): string =>
    `<script type="application/jsonl" data-${name}>${
      held.join("\n").replaceAll("<", "\\u003c")
    }</script>\n`;
  let held: string[] = [];
  let length = 0;
  for (const line of lines) {
    held.push(line);
    if ((length += line.length) < BLOCK_LENGTH) continue;
    yield block(held);
    [held, length] = [[], 0];
  }
  if (held.length > 0) yield block(held);
}

/** The page, in pieces. `payloads` has one entry for each event, and `files` are the built viewer. */
export function* pagePieces(
  { rows, ...sequence }: Sequence,
  payloads: string[],
  about: About,
  files: Record<string, string>,
): Generator<string> {
  const styles = asRead(files["main.css"]!);
  // Such a tag in one of the script's strings would change where its element ends.
  const script = asRead(files["main.js"]!).replace(/<(?=\/?script[\s/>])/gi, "\\x3c");
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(styles)}; ` +
    "img-src data: blob:; media-src data: blob:; " +
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";
  yield `${PAGE_START}
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>mcplab</title>
<style>${styles}</style>
<body><noscript>This page draws its recording with JavaScript. It loads nothing from the network.</noscript>
`;
  yield* blocks("run", [JSON.stringify({ ...about, ...sequence })]);
  yield* blocks("rows", rows.values().map((row) => JSON.stringify(row)));
  yield* blocks("payloads", payloads);
  yield `<script type="module">${script}</script>\n</html>\n`;
}
