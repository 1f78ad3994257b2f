/** Small catalogs with the shapes of change that popular servers have had. */
import assert from "node:assert/strict";
import { compareSnapshots } from "../../app/diff.ts";
import type { ToolInfo } from "../../client/catalog.ts";
import { changesAsJson, changesAsJunit, renderChanges } from "../../report/changes.ts";
import { Trace } from "../../trace/trace.ts";
import { textStyle } from "../../report/text-style.ts";

const plainLook = textStyle(false, 100);
const S = { type: "string" };
const CLOSED = { additionalProperties: false };
const OPEN = { additionalProperties: true };
const object = (properties: object, more = {}) => ({ type: "object", properties, ...more });
const tool = (name: string, inputSchema: object = object({}), description = "") =>
  ({ name, description, inputSchema }) as ToolInfo;
const many = (count: number, make: (name: string, index: number) => ToolInfo) =>
  Array.from({ length: count }, (_, index) => make(`t${index}`, index));

async function compare(old: ToolInfo[], now: ToolInfo[], ...ignore: string[]) {
  const { secrets } = new Trace();
  const result = await compareSnapshots({ tools: old }, { tools: now }, { secrets, ignore });
  const said = result.changes.map((one) => `${one.severity} ${one.subject}: ${one.message}`);
  return { result, said, report: renderChanges(result, plainLook) };
}

Deno.test("a closed object that becomes a union with a free-form variant refuses nothing", async () => {
  const text = object({ text: S }, { required: ["text"], ...CLOSED });
  const [p, b] = [object({ p: text }, CLOSED), object({ b: text }, CLOSED)];
  const having = (block: object) => [tool("add", object({ block }))];
  const old = having(object({ p: text, b: text }, CLOSED));
  assert.deepEqual((await compare(old, having({ anyOf: [p, b, object({}, OPEN)] }))).said, [
    "notable tool add input.block: Some objects now fit only a free-form variant, which does not name their keys.",
    "safe tool add input.block: It now also accepts free-form objects.",
  ]);
  const { said } = await compare(old, having(object({}, OPEN)));
  assert.deepEqual(said.filter((one) => one.includes("removed")).map((one) => one.split(":")[0]), [
    "notable tool add input.block.p",
    "notable tool add input.block.b",
  ]);
  const lost = await compare(having({ anyOf: [p, object({}, OPEN)] }), having(p));
  assert.match(lost.said.join(), /^breaking .*no longer accepts free-form objects/);
});

Deno.test("one change in many tools is one entry, and the one that breaks every call is first", async () => {
  const required = { required: ["pageId"], ...CLOSED };
  const { report, result } = await compare(
    many(38, (name) => tool(name, object({}, OPEN), `Does ${name}.`)),
    many(38, (name, index) => ({
      ...tool(name, index ? object({ pageId: S }, required) : object({}, CLOSED)),
      description: `Does ${name}. Needs a page.`,
      title: name,
    })),
  );
  assert.equal(
    report,
    `breaking  input.pageId of 37 tools: t1, t2, t3 and 34 more
          It was added, and is required.
breaking  input of 38 tools: t0, t1, t2 and 35 more
          It now forbids keys that it does not name (additionalProperties).
notable   38 tools: t0, t1, t2 and 35 more
          The description changed: {+Needs a page.+}
safe      38 tools: t0, t1, t2 and 35 more
          The title was added.

2 breaking, 1 notable, 1 safe, in 151 places. --all lists them all.`,
  );
  const json = changesAsJson(result) as { changes: object[] };
  assert.deepEqual([Object.keys(json), json.changes.length], [["changes"], 151]);
  assert.deepEqual(Object.keys(json.changes[0]!), ["severity", "subject", "message"]);
});

Deno.test("a long report loses its mildest entries first, and never hidden text", async () => {
  const limited = (maximum: number) => object({ n: { type: "integer", maximum } });
  const { report, result } = await compare(
    many(90, (name) => tool(name, limited(100))),
    many(
      90,
      (name, n) =>
        tool(name, limited(n < 15 ? n : 100 + n), n < 89 ? `${name} `.repeat(900) : "\u{e0068}"),
    ),
  );
  assert(report.split("\n").length <= 60, report);
  assert.equal(report.match(/^breaking/gm)!.length, 15);
  assert.match(report, /hidden text.*And \d+ more notable.*And \d+ more safe/s);
  assert.equal(renderChanges(result, plainLook, true).match(/^(notable|safe) /gm)!.length, 165);
});

Deno.test("likely renames are suggested, and another action on the same thing is not one", async () => {
  const { said } = await compare([
    tool("take_memory_snapshot", object({ path: S }), "Capture a heap snapshot of the page."),
    tool("update-a-database", object({ database_id: S, title: S, icon: S }), "Update a database"),
    tool("get_user", object({ id: S }), "Get a user by id"),
    tool("upload", object({ filePath: S, mode: S })),
  ], [
    tool("take_heapsnapshot", object({ path: S }), "Capture a heap snapshot of the target page."),
    tool("create-a-source", object({ title: S, icon: S }), "Create a source"),
    tool("update-a-source", object({ source_id: S, title: S, icon: S }), "Update a source"),
    tool("delete_user", object({ id: S }), "Delete a user by id"),
    tool("upload", object({ filePaths: S, pageId: S })),
  ]);
  assert.deepEqual(said.join().match(/(?<=renamed to )[\w-]+/g), [
    "take_heapsnapshot",
    "update-a-source",
    "filePaths",
  ]);
});

Deno.test("a faulty old catalog is mentioned, and a sound one is not", async () => {
  const now = [tool("t", object({ a: S }, { required: ["a"] }))];
  const mentions = async (...old: ToolInfo[]) =>
    /old catalog has .*/s.exec((await compare(old, now)).report)?.[0].replace(/\s+/g, " ") ?? "";
  assert.match(
    await mentions(tool("t", object({ a: { type: "str" } }))),
    /1 fault.*properties\.a\.type/,
  );
  assert.match(await mentions(tool("t", {})), /type is not "object"/);
  assert.match(await mentions(), /lists no tools/);
  assert.equal(await mentions(tool("t")), "");
});

Deno.test("an ignore covers an item or exactly one place, and an idle one is reported", async () => {
  const old = [tool("a"), tool("a.b"), tool("c", object({ x: S }, OPEN))];
  const now = [tool("c", object({ x: { type: "integer" } }, CLOSED))];
  const rows: [string[], left: string[], unused: string[]][] = [
    [["a", "tool c"], ["tool a.b"], []],
    [["a*", "* input"], ["tool c input.x"], []],
    [["c input.x", "tool c input*", "prompt a", "A"], ["tool a", "tool a.b"], ["prompt a", "A"]],
  ];
  for (const [globs, left, unused] of rows) {
    const { result } = await compare(old, now, ...globs);
    assert.deepEqual(result.changes.map(({ subject }) => subject), left);
    assert.deepEqual(result.unusedIgnores, unused);
    const { cases } = changesAsJunit(result, ["breaking"]);
    assert.equal(cases.filter(({ skipped }) => skipped).length, 4 - left.length);
  }
});
