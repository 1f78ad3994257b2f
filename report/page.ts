/** One page that holds its data, its script and its styles, and can load nothing else. */
import { createHash } from "node:crypto";

/** How a page of `command` begins, and how an earlier one is recognised. */
export function pageStart(command: string): string {
  return `<!doctype html><html lang="en" data-generator="mcplab ${command}">`;
}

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

/** The page, in pieces. `files` are its built code, and `data` has lines of JSON under each name. */
export function* selfContainedPage(
  command: string,
  files: Record<string, string>,
  data: Record<string, Iterable<string>>,
): Generator<string> {
  const styles = asRead(files["main.css"]!);
  // Such a tag in one of the script's strings would change where its element ends.
  const script = asRead(files["main.js"]!).replace(/<(?=\/?script[\s/>])/gi, "\\x3c");
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(styles)}; ` +
    "img-src data: blob:; media-src data: blob:; " +
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";
  yield `${pageStart(command)}
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>mcplab</title>
<style>${styles}</style>
<body><noscript>This page is drawn with JavaScript. It loads nothing from the network.</noscript>
`;
  for (const [name, lines] of Object.entries(data)) yield* blocks(name, lines);
  yield `<script type="module">${script}</script>\n</html>\n`;
}
