/** The panel that shows one step in full. */
import { duration, escapeControls } from "../../text.ts";
import { type Row, seconds } from "../row.ts";
import { button, byId, type Child, element, fill, marked } from "./dom.ts";
import { purposeOf, remarkOn } from "./glossary.ts";
import { jsonView } from "./json-text.ts";
import { partnerOf, payloads, routeOf, rows, toneOf } from "./run.ts";

/** A larger message is shown as JSON alone, which needs no parsing. */
const LONGEST_PARSED = 100_000;
const EXCERPT_MARGIN = 80;

interface HttpFields {
  method?: string;
  url?: string;
  status?: number;
  error?: string;
  headers?: Record<string, string>;
}

function section(title: string, ...content: Child[]): HTMLElement {
  return element("section", "", element("h3", "", title), ...content);
}

/** The words in a step that are meant for reading, with their line breaks. */
function proseOf(row: Row, payload: string): string {
  if (payload.length > LONGEST_PARSED) return "";
  const value = JSON.parse(payload);
  const blocks = value?.result?.content ?? value?.result?.contents;
  if (row.layer === "user" && row.kind === "request") return value.messages.at(-1).text;
  const texts = row.layer !== "mcp"
    ? [value.text, value.system]
    : Array.isArray(blocks) && value.result.structuredContent === undefined
    ? blocks.map((block) => block?.text)
    : [value?.result?.instructions];
  return texts.filter((text) => typeof text === "string").join("\n\n");
}

function headersView(row: Row | undefined, pattern: RegExp | undefined): Child {
  if (!row) return;
  const { method, url, status, error, headers = {} }: HttpFields = JSON.parse(payloads[row.event]!);
  const shown = (text: string): Child[] => marked(escapeControls(text), pattern);
  const list = element("dl", "headers");
  for (const [name, value] of Object.entries(headers)) {
    list.append(element("dt", "", ...shown(name)), element("dd", "", ...shown(value)));
  }
  return section(
    row.kind === "request" ? "HTTP request" : "HTTP response",
    element("p", "http-line", ...shown(method ? `${method} ${url}` : String(status ?? error))),
    list,
  );
}

/** In a long message, the first match may lie far beyond what is drawn. */
function excerptView(payload: string, pattern: RegExp | undefined): Child {
  const at = pattern && payload.length > 2000 ? payload.search(pattern) : -1;
  if (at < 0) return;
  const around = payload.slice(Math.max(0, at - EXCERPT_MARGIN), at + 2 * EXCERPT_MARGIN);
  return section(
    "First match",
    element("pre", "", ...marked(`…${escapeControls(around)}…`, pattern)),
  );
}

function payloadView(row: Row, pattern: RegExp | undefined): HTMLElement {
  const payload = payloads[row.event]!;
  const copy = button("Copy", async (self) => {
    const written = navigator.clipboard?.writeText(payload).then(() => true, () => false);
    self.textContent = await written ? "Copied" : "Not allowed here";
  });
  const save = button("Save", () => {
    const link = element("a");
    link.href = URL.createObjectURL(new Blob([payload], { type: "application/json" }));
    link.download = `event-${row.event}.json`;
    link.click();
    URL.revokeObjectURL(link.href);
  });
  const title = element("h3", "", row.layer === "mcp" ? "Message" : "Event");
  return element(
    "section",
    "",
    element("div", "bar", title, copy, save),
    jsonView(payload, pattern),
  );
}

export function showDetails(
  index: number,
  pattern: RegExp | undefined,
  goTo: (index: number) => void,
): void {
  const row = rows[index]!;
  const payload = payloads[row.event]!;
  const partner = partnerOf(row);
  const exchange = row.layer !== "http"
    ? rows[row.carrier ?? -1]
    : row.kind === "request"
    ? row
    : partner;
  const [purpose, remark, prose] = [purposeOf(row), remarkOn(row), proseOf(row, payload)];
  const facts = [
    routeOf(row, " → "),
    row.id !== undefined && `id ${row.id}`,
    `at ${seconds(row.at)}`,
    row.ms !== undefined && `took ${duration(row.ms)}`,
  ];
  const panel = byId("details");
  panel.className = toneOf(row);
  fill(
    panel,
    element("p", "kind", row.kind === "reply" && row.method ? `reply to ${row.method}` : row.kind),
    element("h2", "", row.title),
    element("p", "facts", facts.filter(Boolean).join(" · ")),
    partner &&
      button(
        row.kind === "request" ? "Go to the reply" : "Go to the request",
        () => goTo(row.partner!),
      ),
    remark && element("p", "remark", remark),
    purpose && element("p", "purpose", purpose),
    excerptView(payload, pattern),
    prose && section(
      row.title === "next step?" && row.layer === "model" ? "System prompt" : "Text",
      element("p", "prose", ...marked(escapeControls(prose), pattern)),
    ),
    payloadView(row, pattern),
    headersView(exchange, pattern),
    headersView(exchange && partnerOf(exchange), pattern),
  );
  panel.scrollTop = 0;
}
