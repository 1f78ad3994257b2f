import assert from "node:assert/strict";
import type { Catalog } from "../../client/catalog.ts";
import { diffCatalogs } from "../../verify/diff/diff.ts";
import { readSnapshot } from "../../verify/diff/snapshot.ts";
import { ROOT, scratch } from "../support/process.ts";

/** Written by release 0.1. Never edit it: people keep such files, and every release must open them. */
const FIXTURE = `${ROOT}tests/verify/fixtures/snapshot-0.1.json`;
const TEXT = Deno.readTextFileSync(FIXTURE);
const OLD = readSnapshot(FIXTURE) as Catalog;

const open = (content: string | Uint8Array) =>
  readSnapshot(`${scratch({ "x.json": content })}/x.json`);

function after(edit: (catalog: Catalog) => unknown) {
  const now = structuredClone(OLD);
  edit(now);
  return diffCatalogs(OLD, now).map((c) => `${c.severity} ${c.subject}: ${c.message}`).join("\n");
}

Deno.test("each change of a catalog has its grade and its place", () => {
  const rows: [(catalog: Catalog) => unknown, RegExp][] = [
    [(c) => [c.tools.reverse(), c.server.version = "2.0.0", c.resources[0]!.size = 5], /^$/],
    [(c) => c.tools.pop(), /^breaking tool add_note: It was removed\.$/],
    [
      (c) => c.tools[1]!.name = "save",
      /^breaking .*renamed to save\.\nsafe tool save: It was added\.$/,
    ],
    [(c) => c.tools.push({ ...c.tools[1]!, description: "Other" }), /^notable .*more than once/],
    [
      (c) => delete c.tools[0]!.annotations,
      /^breaking tool search_notes: It was read-only, and may now write.*$/,
    ],
    [(c) => c.tools[1]!.annotations = { destructiveHint: false }, /^safe .*no longer destroys.*$/],
    [(c) => delete c.tools[0]!.outputSchema, /^breaking tool search_notes output: .*$/],
    [(c) => c.tools[1]!.execution = { taskSupport: "required" }, /^breaking .*taskSupport.*$/],
    [(c) => c.tools[1]!.execution = { taskSupport: "forbidden" }, /^$/],
    [(c) => c.tools[1]!.execution = { taskSupport: "optional" }, /^notable .*taskSupport.*$/],
    [(c) => c.tools[1]!.title = "Add", /^safe .*title was added.*$/],
    [
      (c) => c.tools[1]!.description = "Save a secret note.",
      /^notable .*Save a \{\+secret\+\} note\.$/,
    ],
    [(c) => c.tools[1]!.description = "Save a\n  note.", /^safe .*white space only\.$/],
    [
      (c) => c.tools[1]!.description = "Save a note.\u{e0068}\u{e0069}",
      /^notable .*<hidden text "hi">/,
    ],
    [(c) => c.prompts.pop(), /^breaking prompt summarise: It was removed\.$/],
    [
      (c) => (c.prompts[0]!.arguments as object[]).push({ name: "tone", required: true }),
      /^breaking prompt summarise arguments\.tone: .*$/,
    ],
    [
      (c) => (c.prompts[0]!.arguments as object[]).push({ name: "tone" }),
      /^safe prompt summarise arguments\.tone: .*$/,
    ],
    [(c) => c.resources.pop(), /^breaking resource notes:\/\/index: .*$/],
    [(c) => c.resources[0]!.mimeType = "text/html", /^notable .*mimeType changed.*$/],
    [
      (c) => c.resourceTemplates[0]!.uriTemplate = "notes://note/{key}{?lang}",
      /^notable .*matches the old URIs\.$/,
    ],
    [
      (c) => c.resourceTemplates[0]!.uriTemplate = "notes://item/{id}",
      /^breaking .*removed\.\nsafe /,
    ],
    [(c) => delete c.capabilities.prompts, /^breaking capability prompts: It was removed\.$/],
    [
      (c) => [c.capabilities.logging = {}, c.capabilities.experimental = {}],
      /^safe capability logging: .*$/,
    ],
    [(c) => c.instructions = null, /^notable server: The instructions changed: \[-Search/],
    [(c) => c.protocolVersion = "2025-11-25", /^notable server: The protocol revision.*$/],
  ];
  for (const [edit, expected] of rows) assert.match(after(edit), expected, String(edit));
});

Deno.test("a snapshot opens as people save it", () => {
  assert.deepEqual(OLD.tools.map(({ name }) => name), ["search_notes", "add_note"]);
  assert.deepEqual(open(`\ufeff${TEXT.replaceAll("\n", "\r\n")}`), OLD);
  const { tools } = OLD;
  for (
    const bare of [{ tools }, { jsonrpc: "2.0", id: 1, result: { tools, nextCursor: null } }, tools]
  ) {
    const snapshot = open(JSON.stringify(bare));
    assert.deepEqual(diffCatalogs(OLD, snapshot), []);
    assert.equal(diffCatalogs(snapshot, { ...OLD, tools: [] }).length, 2);
  }
});

Deno.test("a wrong file is named for what it is", () => {
  const rows: [string | Uint8Array, RegExp][] = [
    ["", /is empty/],
    [TEXT.slice(0, 200), /is not JSON/],
    ['{"at":1}\n{"at":2}\n', /recording/],
    ['{"error":{"code":"unreachable"}}', /a run that failed/],
    ['{"findings":[],"tools":{"count":1}}', /output of mcplab check/],
    ['{"mcpServers":{}}', /config file/],
    [JSON.stringify(OLD.tools[0]), /one tool/],
    ['{"name":"package"}', /lists no tools/],
    ["[1]", /tools\[0\] has no name/],
    ['{"tools":{}}', /tools is not a list/],
    ['{"tools":[],"nextCursor":"2"}', /one page/],
    [new Uint8Array([0xff, 0xfe, 0x7b, 0]), /not UTF-8/],
  ];
  for (const [content, message] of rows) {
    assert.throws(() => open(content), { code: "usage", message });
  }
});
