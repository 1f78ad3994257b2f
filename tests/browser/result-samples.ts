/** A server with a tool for each kind of result. */
import { stdioServer } from "../support/scripted-server.ts";

export const MARKUP = `<img src="/x" onerror="alert(1)"><script>alert(2)</script>`;

const text = (text: string) => ({ type: "text", text });
const only = (...content: unknown[]) => ({ content });
const PEOPLE = [
  { name: "Ada", age: 36, city: "London", tags: ["maths"] },
  { name: MARKUP, age: 9, city: null },
  { name: "Grace", age: 85, city: "New York", tags: [] },
];
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="40" onload="alert(3)">
<script>alert(4)</script><circle cx="20" cy="20" r="16" fill="teal"/></svg>`;
const REPORT = `# Report

Some **bold** text, \`code\`, a [link](https://example.com/a) and a [script](javascript:alert(5)).
![chart](https://example.com/chart.png) ${MARKUP}

| Item | Count |
| ---- | ----: |
| Nuts | 12    |

1. First
2. Second

> Quoted.

\`\`\`js
if (a < b) run();
\`\`\`
`;

const RESULTS = {
  lines: only(text(`first line\n  ${MARKUP}\n\x1b[31mred \u202eturned`)),
  markdown: only(text(REPORT)),
  json: only(text(
    `{"id":12345678901234567890,"ok":true,"owner":{"first name":"Ada","boss":null},"notes":${
      JSON.stringify(`A long note, on more lines than one, which is read as text.\n${MARKUP}`)
    }}`,
  )),
  table: {
    ...only(text(JSON.stringify({ rows: PEOPLE, total: 3 }))),
    structuredContent: { total: 3, rows: PEOPLE },
  },
  mixed: {
    ...only(
      { type: "image", mimeType: "image/svg+xml", data: btoa(SVG) },
      { type: "image", mimeType: "image/png", data: btoa("no picture") },
      { type: "resource", resource: { uri: "test://page", mimeType: "text/html", text: MARKUP } },
      { type: "resource", resource: { uri: "file:///a/data.zip", blob: btoa("PK\x03\x04\xff") } },
      { type: "resource_link", uri: "test://unlisted", name: "notes", description: MARKUP },
      { type: "video", url: "test://film" },
      "bare",
    ),
    structuredContent: { more: 1 },
  },
  empty: only(),
  misplaced: { answer: 42 },
  violation: { ...only(text("many")), structuredContent: { count: "many" } },
};

/** These are made by the server when they are called. `m` is the request. */
const MADE = {
  rows: `json(records(50_000))`,
  json_100kB: `json({ items: nested(660) })`,
  json_5MB: `json({ items: nested(32_000) })`,
  line_5MB: `only("0123456789".repeat(500_000) + "END")`,
  lines_5MB: `only("A line of a log, much like each of the others.\\n".repeat(107_000) + "END")`,
  blocks:
    `({ content: Array.from({ length: 1000 }, (_, i) => ({ type: "text", text: "block " + i })) })`,
  changing: `json(
    (globalThis.isLater = globalThis.isLater === false)
      ? { rows: [{ id: -1 }, ...records(3)], state: "<b>new</b>", text: story("slow"), all: nested(4) }
      : { rows: records(3), state: "old", text: story("quick"), gone: true })`,
  slow:
    `(notify("progress", { progressToken: m.params._meta.progressToken, progress: 1, total: 4, message: "<b>copying</b>" }),
    console.error("still busy"), undefined)`,
  chatty:
    `(Array.from({ length: 250 }, (_, i) => notify("message", { level: "warning", logger: "db", data: "<i>log</i> " + i })), only("done"))`,
  refused:
    `void io.send({ jsonrpc: "2.0", id: m.id, error: { code: -32000, message: "<b>no</b>", data: { why: "closed" } } })`,
};

export function samplesServer() {
  const outputSchema = { type: "object", properties: { count: { type: "integer" } } };
  const tools = Object.keys({ ...RESULTS, ...MADE }).map((name) => ({
    name,
    inputSchema: { type: "object" },
    ...name === "violation" && { outputSchema },
  }));
  return stdioServer({
    initialize: {
      protocolVersion: "2025-11-25",
      capabilities: { tools: {}, resources: {}, prompts: {}, logging: {} },
      serverInfo: { name: "samples", version: "1" },
    },
    "tools/list": { tools },
    "resources/list": { resources: [{ uri: "test://broken", name: "broken" }] },
    "resources/templates/list": { resourceTemplates: [] },
    "prompts/list": { prompts: [{ name: "dialogue" }] },
    "prompts/get": {
      description: "Two turns.",
      messages: [{ role: "user", content: text(MARKUP) }, {
        role: "assistant",
        content: text("Yes."),
      }],
    },
    "notifications/cancelled": `() => console.error("told to stop")`,
    "resources/read": `({ id, params: { uri } }, io) => {
      if (uri !== "test://broken") return { contents: [{ uri, mimeType: "text/markdown", text: "# Notes" }] };
      console.error("the disk is gone");
      io.send({ jsonrpc: "2.0", id, error: { code: -32603, message: "Internal error" } });
    }`,
    "tools/call": `(m, io) => {
      const only = (text) => ({ content: [{ type: "text", text }] });
      const json = (value) => only(JSON.stringify(value));
      const notify = (name, params) => io.send({ jsonrpc: "2.0", method: "notifications/" + name, params });
      const records = (length) => Array.from({ length }, (_, id) => ({ id, name: "user " + id * 7919 % length, score: id % 97 / 4, isActive: id % 3 === 0 }));
      const nested = (length) => records(length).map(({ id, ...user }) => ({ id, user, tags: ["one", "two"], address: { street: id + " Long Street", city: "Springfield" } }));
      const story = (word) => "A line that stays.\\n".repeat(20) + "The " + word + " brown fox jumps.\\nThe end.";
      const made = { ${Object.entries(MADE).map(([name, source]) => `${name}: () => ${source}`)} };
      return ${JSON.stringify(RESULTS)}[m.params.name] ?? made[m.params.name]();
    }`,
  });
}
