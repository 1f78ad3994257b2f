import assert from "node:assert/strict";
import { hostInProcess } from "../../app/serving/in-process.ts";
import { isServerSource } from "../../app/targets/server-names.ts";
import { loadSources } from "../../app/serving/server-sources.ts";
import type { Failure } from "../../failure.ts";
import { createRegistry } from "../../server/registry.ts";
import { ROOT, scratch } from "../support/process.ts";
import { ERAS, hosting, messagesOf, modern } from "./hosting.ts";
import { asFetch } from "../support/fetching.ts";
import { workspaceWith } from "../support/workspace.ts";

const withTool = (fields: string) =>
  `export default ({ tool, z }) => ({ name: "m", tools: [tool({ name: "t", description: "", run() {}, ${fields} })] });`;
const withSetup = (setup: string) => `export default ({ z }) => ({ name: "m", ${setup} });`;

async function refusalOf(files: Record<string, string>, ...more: string[]) {
  const folder = scratch(files);
  const paths = [...Object.keys(files).map((name) => `${folder}/${name}`), ...more];
  const failure: Failure = await loadSources(workspaceWith(), paths).then(createRegistry).then(
    () => assert.fail("It was served."),
    (error) => error,
  );
  assert.equal(failure.code, "usage");
  return [failure.message, ...failure.details, failure.hint].join("\n").replaceAll(
    `${folder}/`,
    "",
  );
}

Deno.test("a faulty module is refused with its file and the cause", async () => {
  const cases: [string, RegExp][] = [
    ["export default (", /m\.ts:1/],
    ["\nmissing();", /m\.ts:2: missing is not defined/],
    ['import "./absent.ts";', /absent\.ts/],
    ["export const tools = [];", /default export is not a function/],
    ["export default () => {};", /what it returns/],
    ['export default () => ({ name: "m", tool: [] });', /"tool"/],
    [withTool("readonly: true"), /tool "t".*"readonly"/],
    [withTool("input: { a: z.string() }"), /input: expected z\.object/],
    [withTool('name: "two words"'), /tool "two words": name/],
    [
      withTool("input: z.object({ due: z.date().optional() })"),
      /tool "t" has no JSON form: "due" is a date/,
    ],
    [
      withTool("output: z.object({ ids: z.set(z.int()) })"),
      /tool "t" has no JSON form: "ids" is a set/,
    ],
    [
      withSetup('setup() { throw new Error("no database"); }'),
      /setup of m\.ts failed: no database/,
    ],
    [withSetup("async setup() {}"), /async/],
    [withTool('app: { html: "./app.html" }'), /a path goes in file/],
    [withTool('app: { file: "./app.html" }'), /app of the tool "t".*app\.html: no such file/],
    [
      withTool('app: { html: "<p>", csp: { connectDomains: ["example.com"] } }'),
      /expected an origin/,
    ],
    [withTool('visibility: ["user"]'), /tool "t": visibility/],
    [withSetup('resources: [{ uri: "titles", read() {} }]'), /resource "titles": it is not a URI/],
    [withSetup('resources: [{ uri: "t://a{/b}", read() {} }]'), /a template may have/],
    [
      withSetup('resources: [{ uri: "t://{a}", input: z.object({ b: z.string() }), read() {} }]'),
      /"b", which is not a variable/,
    ],
    [
      withSetup('resources: ["t://a", "T://a"].map((uri) => ({ uri, read() {} }))'),
      /defined twice/,
    ],
    [withSetup('prompts: [{ name: "p", run() {} }]'), /prompt "p": get: expected a function/],
    [withSetup('prompts: [{ name: "p", complete: { a: [] }, get() {} }]'), /complete names "a"/],
    [
      withSetup(
        'prompts: [{ name: "p", get() {} }], setup: (s) => s.registerPrompt("p", {}, () => {})',
      ),
      /prompt "p" is defined twice/,
    ],
    [
      withSetup(
        'setup: (s) => s.registerTool("d", { inputSchema: z.object({ at: z.date() }) }, () => {})',
      ),
      /"d" has no JSON form/,
    ],
  ];
  for (const [source, cause] of cases) {
    const message = await refusalOf({ "m.ts": source });
    assert.match(message, /m\.ts/);
    assert.match(message, cause);
  }
  assert.match(await refusalOf({}, "absent.js"), /Cannot read absent\.js/);
  assert.match(await refusalOf({}, "asets"), /"asets" is not a server/);
});

Deno.test("a faulty import or export gets advice that needs no Deno", async () => {
  const cases: [string, RegExp][] = [
    ['import "left-pad";', /"npm:NAME"/],
    ['import "./lib";', /its real name/],
    ['import "./lib.js";', /its real name/],
    ["module.exports = () => ({});", /Use export default/],
    ['require("fs");', /Use import/],
  ];
  for (const [source, advice] of cases) {
    const message = await refusalOf({ "m.js": source, "lib.ts": "" });
    assert.match(message, advice);
    assert.doesNotMatch(message, /deno add|sloppy/);
  }
});

Deno.test("a duplicate name is refused with both of its places", async () => {
  assert.match(
    await refusalOf({ "a.ts": withTool(""), "b.js": withTool("") }),
    /"t" is defined in both a\.ts and b\.js/,
  );
  assert.match(
    await refusalOf({ "a.ts": withTool('name: "get_user"') }, "assets"),
    /both a\.ts and assets/,
  );
  const added = withSetup('setup: (server) => server.registerTool("t", {}, () => {})');
  assert.match(await refusalOf({ "a.ts": withTool(""), "b.ts": added }), /both a\.ts and b\.ts/);
  assert.match(await refusalOf({ "a.ts": added, "b.ts": added }), /b\.ts.*already registered/);
});

Deno.test("a server is hosted in this process, and a hidden error reaches its log", async () => {
  assert.deepEqual(["kb", "./a.ts", "a.mjs", "run.jsonl", "github"].map(isServerSource), [
    true,
    true,
    true,
    true,
    false,
  ]);
  const folder = scratch({ "a #1.js": withTool('run() { throw new Error("the detail"); }') });
  await using workspace = workspaceWith();
  const { inProcess } = await hostInProcess(workspace, `${folder}/a #1.js`);
  const request = new Request("http://localhost/mcp", modern("tools/call", { name: "t" }));
  const [{ result }] = await messagesOf(await asFetch(inProcess!)(request));
  assert.equal(result.isError, true);
  assert.match(workspace.said.join(), /t failed, reference \w+:\s+Error: the detail/);
});

Deno.test("a module with no imports completes a prompt's argument", async () => {
  const folder = scratch({
    "m.js": withSetup(`setup(server, { completable }) {
      const unit = completable(z.string(), (typed) => [typed + "vin"]);
      server.registerPrompt("p", { argsSchema: z.object({ unit }) }, () => ({ messages: [] }));
    }`),
  });
  const [loadedSource] = await loadSources(workspaceWith(), [`${folder}/m.js`]);
  await using server = await hosting(loadedSource!.definition);
  for (const era of ERAS) {
    await using client = await server.client(era, "http");
    const { completion } = await client.complete({
      ref: { type: "ref/prompt", name: "p" },
      argument: { name: "unit", value: "kel" },
    });
    assert.deepEqual(completion.values, ["kelvin"]);
  }
});

Deno.test("the example module saves a note, and asks before it replaces one", async () => {
  const [loadedSource] = await loadSources(workspaceWith(), [`${ROOT}examples/notes.ts`]);
  await using server = await hosting(loadedSource!.definition);
  await using client = await server.client("modern", "http");
  client.setRequestHandler(
    "elicitation/create",
    () => ({ action: "accept", content: { replace: false } }),
  );
  const call = async (name: string, args = {}) =>
    (await client.callTool({ name, arguments: args })).structuredContent;
  assert.deepEqual(await call("save_note", { title: "A", text: "one" }), { saved: true });
  assert.deepEqual(await call("save_note", { title: "A", text: "two" }), { saved: false });
  assert.deepEqual(await call("get_note", { title: "A" }), { found: true, text: "one" });
  assert.deepEqual(await call("count_words"), { words: 9 });
});
