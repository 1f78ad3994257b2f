import assert from "node:assert/strict";
import { load } from "../../app/load.ts";
import { loadSuites } from "../../app/tests/files.ts";
import type { TestOptions } from "../../app/tests/options.ts";
import { runTests } from "../../app/tests/run.ts";
import { isCoveredEnough, ToolCoverage } from "../../verify/test/coverage.ts";
import { parseSuite } from "../../verify/test/suite.ts";
import { scratch, SENDS_SIGNALS, start } from "../support/process.ts";
import { workspaceWith } from "../support/workspace.ts";
import { verdicts } from "./test-environment.ts";

/** Its journal outlasts it, as a database would. */
function project(yaml: string) {
  const folder = scratch({ "a.mcp.yaml": `server: ./m.js\n${yaml}` });
  const journal = `${folder}/journal`;
  Deno.writeTextFileSync(journal, "");
  Deno.writeTextFileSync(
    `${folder}/m.js`,
    `export default ({ tool, z }) => ({ name: "m", tools: [
      tool({ name: "note", description: "Note.", input: z.object({ id: z.string() }), run({ id }) {
        Deno.writeTextFileSync(${JSON.stringify(journal)}, id + " ", { append: true });
        return { id };
      } }),
      tool({ name: "fail", description: "Fail.", run() { throw new Error("No."); } }),
      tool({ name: "hang", description: "Hang.", run() { console.error("hanging"); return new Promise(() => {}); } }),
    ] });`,
  );
  return { folder, noted: () => Deno.readTextFileSync(journal).trim() };
}

async function ran(yaml: string, options?: TestOptions) {
  const { folder, noted } = project(yaml);
  await using workspace = workspaceWith();
  const suites = loadSuites([folder], workspace.trace.secrets);
  const results = await Array.fromAsync(runTests(workspace, suites, options));
  return { results, noted: noted(), statuses: results.map((one) => `${one.name} ${one.status}`) };
}

const note = (id: string, more = "") => `{ call: note, with: { id: "${id}" }, ${more} }`;
const AROUND = `setup: [${note("up", "save: { shared: id }")}]\nteardown: [${
  note("un${shared}")
}]\n`;

Deno.test("setup and teardown surround each start, and a teardown runs after a failure", async () => {
  const yaml = `${AROUND}tests:
  - name: a
    setup: [${note("${shared}2")}]
    steps:
      - ${note("made", "save: { made: id }, expect: { result: { id: other } }")}
      - ${note("never", "save: { never: id }")}
    teardown: [{ call: fail }, ${note("un${never}")}, ${note("un${made}")}]
  - { name: b, steps: [${note("b")}] }`;
  const { results, noted, statuses } = await ran(yaml);
  assert.equal(noted, "up up2 made unmade b unup");
  assert.deepEqual(statuses, ["a failed", "b passed"]);
  assert.equal(results[0]!.failure!.step, 1);
  assert.match(results[0]!.failure!.details.join(), /line 10: The teardown failed\. The tool rep/);
  assert.equal((await ran(yaml, { bail: true })).noted, "up up2 made unmade unup");
  assert.equal((await ran(yaml, { filter: ["b"], repeat: 2 })).noted, "up b unup up b unup");
});

Deno.test("after a time-out, the teardown gets a new start and the next test a new setup", async () => {
  const { noted, statuses } = await ran(`${AROUND}tests:
  - { name: a, steps: [{ call: hang, timeout: 0.05 }], teardown: [${note("own")}] }
  - { name: b, steps: [${note("b")}] }`);
  assert.deepEqual([noted, statuses], ["up own unup up b unup", ["a failed", "b passed"]]);
});

Deno.test("a setup that fails runs no test, and a teardown that fails fails the run", async () => {
  const tests = `tests: [{ name: a, steps: [${note("a")}] }, { name: b, steps: [${note("b")}] }]`;
  const early = await ran(
    `setup: [${note("up")}, { call: fail }]\nteardown: [${note("down")}]\n${tests}`,
  );
  assert.deepEqual([early.noted, early.statuses], ["up down", ["a failed", "b failed"]]);
  assert.match(early.results[1]!.failure!.message, /^The setup failed/);
  const late = await ran(`teardown: [{ call: fail }]\n${tests}`, { bail: true });
  assert.deepEqual(late.statuses, ["a passed", "b passed", "teardown failed"]);
});

Deno.test("a file's teardown cannot use what only a test saves, nor ask a model", () => {
  const problem = (teardown: string) => {
    const text = `teardown: [${teardown}]\ntests: [{ name: a, steps: [${
      note("a", "save: { x: id }")
    }] }]`;
    return (parseSuite("a.mcp.yaml", text) as { message: string }[])[0]!.message;
  };
  assert.match(problem(note("${x}")), /saves x/);
  assert.match(problem("{ ask: Why }"), /Unknown key ask/);
});

Deno.test("the teardowns run after Ctrl-C", SENDS_SIGNALS, async () => {
  const { folder, noted } = project(
    `${AROUND}tests: [{ name: a, steps: [{ call: hang }], teardown: [${
      note("own")
    }, { call: fail }] }]`,
  );
  const run = start(["test"], { cwd: folder });
  await run.waitFor("stderr", /hanging/);
  run.kill("SIGINT");
  const { code, stderr } = await run.done;
  assert.deepEqual([code, noted()], [130, "up own unup"], stderr);
  assert.match(stderr, /a\.mcp\.yaml:4: The teardown failed/);
});

Deno.test("load runs the file's setup and teardown once, and a test's own in every run", async () => {
  const { folder, noted } = project(`${AROUND}tests:
  - name: a
    steps: [${note("${shared}2", "save: { made: id }")}, { call: fail }, ${note("never")}]
    teardown: [${note("un${made}")}]`);
  await using workspace = workspaceWith();
  const [suite] = loadSuites([folder], workspace.trace.secrets);
  const report = await load(workspace, { suite: suite! }, {
    count: 2,
    concurrency: 1,
    allow: ["*"],
  });
  assert.equal(noted(), "up up2 unup2 up2 unup2 unup");
  assert.deepEqual([report.requests, report.errors.tool], [6, 2]);
});

Deno.test("coverage counts the tools that tests call, and not those of a setup", async () => {
  const coverage = new ToolCoverage();
  await ran(
    `${AROUND}tests: [{ name: a, steps: [{ call: fail, expect: { isError: true } }, { call: made_up, expect: { error: true } }] }]`,
    { coverage, protocol: "both" },
  );
  assert.deepEqual(coverage.result(), {
    tools: { total: 3, covered: 1, missing: ["note", "hang"] },
  });
  assert.deepEqual([33, 34].map((least) => isCoveredEnough(coverage.result(), least)), [
    true,
    false,
  ]);
  assert.ok(!isCoveredEnough(new ToolCoverage().result(), 1));
});

Deno.test("a step can expect progress, logs and the list of tools, in both eras", async () => {
  const progress = (pattern: string) =>
    `{ call: test_tool_with_progress, expect: { progress: ${pattern} } }`;
  const logs = (pattern: string) =>
    `{ call: test_tool_with_logging, expect: { logs: ${pattern} } }`;
  await Promise.all((["modern", "legacy"] as const).map((protocol) =>
    verdicts("everything", [
      [progress("[{ progress: 0, total: 100 }, { progress: 50 }, { progress: 100 }]")],
      [progress("[]"), /progress is not empty/],
      [logs("{ $length: 3, $each: { level: info } }")],
      [logs("{ $contains: { level: error } }"), /logs has no such item/],
      ["{ call: test_simple_text, expect: { logs: [], progress: [] } }"],
    ], { protocol })
  ));
  const list = (expect: string) => `{ list: tools, expect: { ${expect} } }`;
  await verdicts("kb", [
    [list("names: [read_kb_article, search_kb]")],
    [list("names: [search_kb, read_kb_article]")],
    [list("names: [search_kb]"), /names has a length of 2, not 1/],
    [list(
      "result: { search_kb: { annotations: { readOnlyHint: true } }, wipe: { $exists: false } }",
    )],
    [list("result: { search_kb: { $exists: false } }"), /is there/],
  ]);
});
