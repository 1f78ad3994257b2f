/** One page that holds a whole recording, its script and its styles, and can load nothing else. */
import { createHash } from "node:crypto";
import { stripTypeScriptTypes } from "node:module";
import scanner from "jsonc-parser/lib/esm/impl/scanner.js" with { type: "text" };
import type { TraceEvent } from "../../trace/event.ts";
import text from "../text.ts" with { type: "text" };
import body from "./page/body.html" with { type: "text" };
import details from "./page/details.ts" with { type: "text" };
import dom from "./page/dom.ts" with { type: "text" };
import filters from "./page/filters.ts" with { type: "text" };
import glossary from "./page/glossary.ts" with { type: "text" };
import jsonText from "./page/json-text.ts" with { type: "text" };
import list from "./page/list.ts" with { type: "text" };
import main from "./page/main.ts" with { type: "text" };
import overview from "./page/overview.ts" with { type: "text" };
import rowView from "./page/row-view.ts" with { type: "text" };
import run from "./page/run.ts" with { type: "text" };
import diagramStyles from "./page/diagram.css" with { type: "text" };
import pageStyles from "./page/page.css" with { type: "text" };
import row from "./row.ts" with { type: "text" };
import type { About, Sequence } from "./row.ts";

/** How every page begins, and how an earlier one is recognised. */
export const PAGE_START = '<!doctype html><html lang="en" data-generator="mcplab view">';

/** They share one scope, so a module comes after those that it uses while it loads. */
const MODULES = [
  scanner,
  text,
  row,
  dom,
  run,
  glossary,
  jsonText,
  details,
  rowView,
  list,
  overview,
  filters,
  main,
];
const BLOCK_LENGTH = 1_000_000;

/** A browser reads CRLF as LF before it takes the hash. */
function joined(sources: string[]): string {
  return sources.join("\n").replaceAll("\r\n", "\n");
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

/** What the page shows of an event in full, and searches. */
export function payloadOf(event: TraceEvent): string {
  const { at: _at, type: _type, ...fields } = event;
  return JSON.stringify(event.type === "message" ? event.message ?? null : fields);
}

/** The page, in pieces. `payloads` has one entry for each event. */
export function* pagePieces(
  { rows, ...sequence }: Sequence,
  payloads: string[],
  about: About,
): Generator<string> {
  const styles = joined([pageStyles, diagramStyles]);
  const script = joined(MODULES.map((source) => stripTypeScriptTypes(source)))
    .replace(/^import [^;]+;$/gm, "");
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(styles)}; ` +
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";
  yield `${PAGE_START}
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>mcplab</title>
<style>${styles}</style>
${body}`;
  yield* blocks("run", [JSON.stringify({ ...about, ...sequence })]);
  yield* blocks("rows", rows.values().map((row) => JSON.stringify(row)));
  yield* blocks("payloads", payloads);
  yield `<script type="module">${script}</script>\n</html>\n`;
}
