import assert from "node:assert/strict";
import { checkEntries } from "../../app/models/model-choice.ts";
import { loadSuites } from "../../app/tests/files.ts";
import { runTests } from "../../app/tests/run.ts";
import { modelEntries } from "../../cli/model-entries.ts";
import { evaluationNotes, renderEvaluation } from "../../report/evaluation.ts";
import { textStyle } from "../../report/text-style.ts";
import { evaluate, type Measured } from "../../verify/test/evaluation.ts";
import { exactTest, holm, type Passes } from "../../verify/test/significance.ts";
import {
  apiError,
  eventStream,
  modelStandIn,
  type SeenRequest,
} from "../support/model-stand-in.ts";
import { mcplab, scratch } from "../support/process.ts";
import { workspaceWith } from "../support/workspace.ts";

const pair = (a: number, b: number, runs: number, otherRuns = runs): [Passes, Passes] => [
  { passed: a, runs },
  { passed: b, runs: otherRuns },
];
const near = (actual: number, expected: number) =>
  assert.ok(Math.abs(actual / expected - 1) < 1e-4, `${actual} is not ${expected}`);

Deno.test("the p-values are those of the exact tests", () => {
  // Fisher's tea tasting, and two tables summed in exact integers.
  near(exactTest([pair(3, 1, 4)]), 34 / 70);
  near(exactTest([pair(8, 1, 10, 6)]), 0.034965);
  near(exactTest([pair(560, 500, 1000)]), 0.00819346);
  near(exactTest([pair(5, 5, 5)]), 1);
  // With one run of each test it is the sign test, and tests that agree do not count.
  near(exactTest([...Array(6).fill(pair(1, 0, 1)), pair(1, 1, 1), pair(0, 0, 1)]), 2 / 64);
  assert.deepEqual(holm([0.04, 0.01, 0.03]), [0.06, 0.03, 0.06]);
});

const result = (
  name: string,
  model: string | undefined,
  passedRuns: number,
  runs = 10,
): Measured => (
  { name, file: "a.mcp.yaml", protocol: "2026-07-28", model, runs, passedRuns }
);
const verdictsOf = (...args: Parameters<typeof evaluate>) =>
  evaluate(...args).totals.map(({ differences }) =>
    differences.map(({ verdict }) => verdict).join()
  );

Deno.test("a difference counts only between runs of the same test, and beyond noise", () => {
  assert.deepEqual(verdictsOf([result("t", "a", 9), result("t", "b", 6)]), ["", "within noise"]);
  assert.deepEqual(verdictsOf([result("t", "a", 10), result("t", "b", 3)]), ["", "worse"]);
  assert.deepEqual(
    verdictsOf([result("t", "a", 10), { ...result("t", "b", 3), unjudgedRuns: 7 }]),
    ["", "within noise"],
  );
  // Pooled, these would be 20 of 22 against 2 of 22.
  const now = [result("easy", "a", 20, 20), result("hard", "a", 0, 2)];
  assert.deepEqual(verdictsOf(now, [result("easy", "a", 2, 2), result("hard", "a", 0, 20)]), [
    "within noise",
  ]);
  for (const model of ["a", "renamed", undefined]) {
    const earlier = { ...result("t", model, 2), file: ".\\a.mcp.yaml" };
    assert.deepEqual(verdictsOf([result("t", "a", 10), result("new", "a", 0)], [earlier]), [
      "better",
    ]);
  }
});

Deno.test("the table wraps to the terminal, and names a test that stands out", () => {
  const evaluation = evaluate([
    ...[result("one", "a", 10), result("two", "a", 0)],
    ...[result("one", "b\x1b", 0), result("two", "b\x1b", 10)],
  ]);
  assert.match(
    evaluationNotes(evaluation).join("\n"),
    /is within noise.*\nIn "one", b\\u001b is worse than a/,
  );
  const tables = (width: number) =>
    renderEvaluation(evaluation, textStyle(false, width)).match(/^All tests/gm)!.length;
  assert.deepEqual([tables(120), tables(60)], [1, 2]);
});

Deno.test("a mistake in a --model is named", () => {
  assert.deepEqual(modelEntries(["org/m:7b, base-url=http://h/v1?a=1,temperature=0"]), [
    { model: "org/m:7b", baseUrl: "http://h/v1?a=1", temperature: 0 },
  ]);
  const mistakes = {
    "a,b": /several/,
    "a,url=x": /no setting called url/,
    "a,temperature=hot": /number/,
    "base-url=x": /name/,
    "a,api=": /no value/,
  };
  for (const [text, message] of Object.entries(mistakes)) {
    assert.throws(() => modelEntries([text]), message);
  }
  assert.throws(() => modelEntries(["a", "a,temperature=1"]), /Two models are called a/);
});

const FILE = `server: assets
tests:
  - { name: plain, steps: [{ call: get_device, with: { device_id: NB-1042 } }] }
  - name: device
    steps: [{ ask: What is NB-1042?, expect: { calls: [get_device] } }]`;
const careful = ({ results }: SeenRequest) =>
  results.length > 0
    ? { text: "A laptop." }
    : { calls: [{ name: "get_device", arguments: '{"device_id":"NB-1042"}' }] };

Deno.test("models on several endpoints are compared, and each key goes to its own", async () => {
  await using main = modelStandIn(careful, { apiKey: "key-of-main" });
  await using other = modelStandIn({ text: "No idea." }, { apiKey: "key-of-other" });
  await using open = modelStandIn(() => apiError(404, { message: "No such model." }));
  const cwd = scratch({ "a.mcp.yaml": FILE });
  const env = { MAIN: "key-of-main", OTHER: "key-of-other", OPENAI_API_KEY: "key-of-openai" };
  const shared = ["test", "--repeat", "5", "--base-url", main.url, "--api-key-env", "MAIN"];
  const { json, code, stdout } = await mcplab([
    ...[...shared, "--temperature", "0", "--json", "--coverage", "--model", "good"],
    ...["--model", `lazy,base-url=${other.url},api-key-env=OTHER,temperature=0.5`],
    ...["--model", `gone,base-url=${open.url}`],
  ], { cwd, env });
  const sent = ({ requests }: typeof main) => [
    ...new Set(
      requests.map(({ body, headers }) =>
        `${body.model} ${body.temperature} ${headers.get("authorization")}`
      ),
    ),
  ];
  assert.deepEqual([main, other, open].flatMap(sent), [
    "good 0 Bearer key-of-main",
    "lazy 0.5 Bearer key-of-other",
    "gone 0 null",
  ]);
  assert.deepEqual(
    json.tests.map((
      one: Measured,
    ) => [one.name, one.model, one.passedRuns, one.steps, one.usage?.inputTokens]),
    [
      ["device", "good", 5, 10, 1000],
      ["device", "lazy", 0, 5, 500],
      ["plain", undefined, 15, undefined, undefined],
      ["device", "gone", 0, 0, 0],
    ],
  );
  const [good, lazy, gone] = json.evaluation.totals;
  assert.deepEqual([code, good.mean.tokens, lazy.differences[0].verdict], [6, 220, "worse"]);
  assert.deepEqual([gone.runs, gone.unjudged, gone.differences], [0, 5, []]);
  assert.deepEqual(json.coverage.tools, {
    total: 4,
    covered: 1,
    missing: ["find_user", "get_user", "find_devices_for_user"],
  });

  Deno.writeTextFileSync(`${cwd}/before.json`, stdout);
  const [again, astray] = await Promise.all([
    mcplab([...shared, "--model", "lazy", "--baseline", "before.json"], { cwd, env }),
    mcplab([...shared, "--model", `lazy,base-url=${open.url}`], { cwd, env }),
  ]);
  assert.match(again.stdout, /^device +5\/5 \(100%\) +2\.0 +220 +[\d.]+ m?s$/m);
  assert.match(
    again.stdout,
    /lazy is better than the baseline: 5\/5 \(100%\) against 0\/5 \(0%\), p = 0\.0079/,
  );
  assert.deepEqual([again.code, astray.code], [0, 2]);
  await using workspace = workspaceWith();
  const twoMocks = () => checkEntries(workspace, { provider: "mock" }, modelEntries(["a", "b"]));
  assert.throws(twoMocks, /The mock has no models/);
});

Deno.test("a reply that runs out of tokens counts against its model", async () => {
  await using endless = modelStandIn(() =>
    eventStream([{ choices: [{ delta: { content: "And" }, finish_reason: "length" }] }, "[DONE]"])
  );
  await using workspace = workspaceWith();
  const suites = loadSuites([scratch({ "a.mcp.yaml": FILE })], workspace.trace.secrets);
  const models = [{ model: "endless", baseUrl: endless.url }];
  const results = await Array.fromAsync(runTests(workspace, suites, { models }));
  const { runs, passed, unjudged } = evaluate(results).totals[0]!;
  assert.deepEqual([runs, passed, unjudged], [1, 0, 0]);
  assert.match(results[1]!.failure!.message, /did not finish its reply/);
});

Deno.test("ask sends --temperature through the Responses API too", async () => {
  await using model = modelStandIn({ text: "Hello." });
  const flags = ["--base-url", model.url, "--api", "responses", "--temperature", "0"];
  const { code } = await mcplab(["ask", "Hello", "--server", "assets", ...flags]);
  assert.deepEqual([code, model.requests[0]?.body.temperature], [0, 0]);
});
