/** Load on servers whose behaviour is known. Times are held only to lower bounds and to their order. */
import assert from "node:assert/strict";
import { load, type LoadOptions } from "../../app/load.ts";
import type { ServerSpec } from "../../app/targets/server-spec.ts";
import { loadSuites } from "../../app/tests/files.ts";
import { Workspace } from "../../app/workspace.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { renderLoad } from "../../report/load.ts";
import { textStyle } from "../../report/text-style.ts";
import { sleep } from "../../system/timers.ts";
import { Latencies } from "../../verify/load/latencies.ts";
import { nextRate } from "../../verify/load/ramp.ts";
import { MAX_POINTS, Series } from "../../verify/load/series.ts";
import type { Era } from "../support/plain-replies.ts";
import { scratch } from "../support/process.ts";
import { httpServer, stdioServer } from "../support/scripted-server.ts";
import { workspaceWith } from "../support/workspace.ts";
import { moduleOf } from "./test-environment.ts";

const NONE = { tool: 0, protocol: 0, transport: 0, expectation: 0 };
const readOnly = { readOnlyHint: true };
const OPEN = { type: "object", additionalProperties: true };
const FIND = {
  type: "object",
  properties: { userId: { type: "string" }, limit: { type: "integer" } },
  required: ["userId"],
};
const TOOLS = [
  { name: "work", inputSchema: OPEN, annotations: readOnly },
  { name: "find", inputSchema: FIND, annotations: readOnly },
  { name: "write", inputSchema: OPEN },
];
const giving = (value: object) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

/** `answer` gets each call's number, from 1, and its arguments. */
function serverWith(
  answer: (number: number, values: JsonObject, id: unknown) => object | Promise<object> = () =>
    giving({}),
  era: Era = "modern",
) {
  const calls: JsonObject[] = [];
  const server = httpServer({
    "tools/list": () => ({ tools: TOOLS }),
    "tools/call": ({ id, params }) => {
      const values = params!.arguments as JsonObject;
      return answer(calls.push(values), values, id);
    },
  }, era);
  return Object.assign(server, { calls });
}

const specOf = (server: { url: string } | ServerSpec) =>
  "url" in server ? { url: server.url } : server;

async function loadTool(
  server: { url: string } | ServerSpec,
  options: LoadOptions,
  tool = "work",
  signal?: AbortSignal,
) {
  await using outer = workspaceWith();
  const workspace = new Workspace({ ...outer.options, signal });
  const target = await outer.resolve(specOf(server));
  return { ...await load(workspace, { target, tool, given: {} }, options), said: outer.said };
}

async function loadFile(
  server: { url: string } | ServerSpec,
  text: string,
  options: LoadOptions,
  files = {},
) {
  await using workspace = workspaceWith();
  const file = `${scratch({ ...files, "a.mcp.yaml": text })}/a.mcp.yaml`;
  const [suite] = loadSuites([file], workspace.trace.secrets);
  const report = await load(workspace, { suite: suite!, servers: [specOf(server)] }, options);
  return { ...report, said: workspace.said };
}

Deno.test("percentiles are right to three digits, and a long run keeps a bounded series", () => {
  const latencies = new Latencies();
  for (let ms = 10_000; ms > 0; ms--) latencies.add(ms);
  const exact = { p50: 5000, p90: 9000, p99: 9900, p999: 9990, max: 10_000 };
  for (const [name, ms] of Object.entries(latencies.summary())) {
    assert.ok(Math.abs(ms / exact[name as "p50"] - 1) <= 0.001, `${name} is ${ms}`);
  }
  const series = new Series(1);
  for (let second = 1; second <= 3000; second++) {
    series.add(second === 77 ? 1000 : 1, false);
    series.advance(second);
  }
  assert.ok(series.points.length <= MAX_POINTS);
  assert.ok(series.points.every(({ perSecond }) => perSecond === 1));
  assert.deepEqual(series.points.filter(({ max }) => max === 1000).map(({ at }) => at), [80]);
});

Deno.test("a fixed delay bounds every percentile and the rate, in both eras and on many sessions", async () => {
  for (const era of ["modern", "legacy"] as const) {
    let [active, most] = [0, 0];
    const full = Promise.withResolvers<void>();
    using server = serverWith(async () => {
      if ((most = Math.max(most, ++active)) === 4) full.resolve();
      await Promise.all([full.promise, sleep(21)]);
      return active--, giving({});
    }, era);
    const report = await loadTool(server, { count: 20, concurrency: 4, sessions: 2, maxP99: 19 });
    const { p50, p90, p99, p999, max } = report.latencyMs;
    assert.deepEqual([report.requests, server.calls.length, most, report.errors], [
      20,
      20,
      4,
      NONE,
    ]);
    assert.ok(20 <= p50 && p50 <= p90 && p90 <= p99 && p99 <= p999 && p999 <= max);
    assert.ok(report.perSecond <= 4 / 0.02);
    assert.equal(server.count(era === "modern" ? "server/discover" : "initialize"), 2);
    assert.deepEqual([report.passed, report.thresholds[0]!.actual], [
      false,
      Number(p99.toPrecision(6)),
    ]);
  }
});

Deno.test("an open loop shows a stall of a second in every call that was due during it", async () => {
  using server = serverWith(async (number) => (number === 1 && await sleep(1001), giving({})));
  // With one call at a time, only the first waits at the server. The others wait to begin.
  const report = await loadTool(server, { rate: 100, duration: 1, concurrency: 1 });
  assert.deepEqual([report.requests, server.calls.length, report.notStarted], [100, 100, 0]);
  const { p50, p90, max } = report.latencyMs;
  assert.ok(p50 >= 499 && p90 >= 899 && max >= 1000, JSON.stringify(report.latencyMs));
  assert.match(report.warnings.join(), /99 runs began late/);
});

Deno.test("each kind of error is counted apart, and the warm-up is not", async () => {
  using server = serverWith((number, _, id) => {
    if (number % 5 === 0) {
      return { content: [{ type: "text", text: "No \x1b[31mstock" }], isError: true };
    }
    if (number % 10 === 1) {
      return Response.json({ jsonrpc: "2.0", id, error: { code: -32603, message: "Broken" } });
    }
    return number % 20 === 2 ? new Response("Slow down", { status: 429 }) : giving({});
  });
  const report = await loadTool(server, { count: 100, maxErrors: 35 });
  assert.deepEqual(report.errors, { tool: 20, protocol: 10, transport: 5, expectation: 0 });
  assert.deepEqual([report.passed, server.calls.length], [true, 100]);
  const text = renderLoad(report, textStyle(false, 100));
  assert.match(
    text,
    /20 tool errors, such as: No \\u001b\[31mstock\n10 protocol errors.*Broken\n5 transport errors.*HTTP 429/,
  );

  const warmed = await loadTool(server, { warmup: 0.05, rate: 400, count: 20, maxErrors: 34.9 });
  assert.deepEqual([warmed.requests, server.calls.length], [20, 140]);
  assert.deepEqual([warmed.errors, warmed.passed], [
    { ...NONE, tool: 4, protocol: 2, transport: 1 },
    false,
  ]);
});

Deno.test("tests run by their weights, with their saved values, and a wrong result is counted", async () => {
  // Two calls that overlap share one variable, so the first gets the second's answer.
  let shared: unknown;
  let waiting: PromiseWithResolvers<void> | undefined;
  using racy = serverWith(async (_, { id }) => {
    shared = id;
    if (waiting) waiting = void waiting.resolve();
    else await (waiting = Promise.withResolvers()).promise;
    return giving({ id: shared });
  });
  const text =
    `{ data: ids.csv, tests: [{ name: t, steps: [{ call: work, with: { id: "\${row.id}" }, expect: { result: { id: "\${row.id}" } } }] }] }`;
  const raced = await loadFile(racy, text, { count: 2, concurrency: 2 }, {
    "ids.csv": "ID\na\nb\n",
  });
  assert.deepEqual(raced.errors, { ...NONE, expectation: 1 });
  assert.match(raced.samples[0]!.message, /result\.id .*Expected "[ab]", got "[ab]"/);

  using server = serverWith((number, values) => giving({ number, ...values }));
  const report = await loadFile(
    server,
    `
    tests:
      - name: chain
        weight: 3
        steps:
          - { call: work, save: { first: number } }
          - { call: work, with: { after: "\${first}" }, expect: { result: { after: "\${first}" } } }
      - { name: wrong, steps: [{ call: work, expect: { result: { number: 0 } } }, { call: work }] }
      - { name: writes, weight: 0, steps: [{ call: write }] }
      - { name: model, steps: [{ ask: Hello }] }`,
    { count: 40, sessions: 2 },
  );
  assert.deepEqual(
    report.steps.map((
      { test, name, requests, errors },
    ) => [test, name, requests, errors.expectation]),
    [
      ["chain", "call work", 30, 0],
      ["chain", "call work (step 2)", 30, 0],
      ["wrong", "call work", 10, 10],
      ["wrong", "call work (step 2)", 0, 0],
    ],
  );
  assert.equal(new Set(server.calls.flatMap(({ after }) => after ?? [])).size, 30);
  assert.deepEqual([server.calls.length, server.count("tools/list")], [70, 2]);
  assert.match(report.said.join(), /"model" is left out, because it asks a model/);
});

Deno.test("steps that run at once each answer their own question", async () => {
  const name = moduleOf(
    `tool({ name: "pick", description: "Asks.", readOnly: true, input: z.object({}),
    run: async (_, { ask }) => JSON.stringify(await ask("Which?", z.object({ word: z.string() }))) })`,
  );
  const text =
    `{ data: d.csv, tests: [{ name: t, steps: [{ call: pick, answers: { word: "\${row.word}" }, expect: { text: { $contains: "\${row.word}" } } }] }] }`;
  const report = await loadFile({ name }, text, { count: 6, concurrency: 3 }, {
    "d.csv": "word\nred\ngreen\nblue",
  });
  assert.deepEqual([report.requests, report.samples], [6, []]);
  assert.match(report.warnings.join(), /ran inside mcplab/);
});

Deno.test("a data file gives the same arguments however it was saved", async () => {
  using server = serverWith();
  const folder = scratch({
    "plain.csv": "userId,limit\n007,5\n8,\n",
    "excel.csv":
      '\ufeffsep=;\r\nExport;;\r\n\r\nUser ID;Limit;Note\r\n="007"; 5 ;a\r\n;;\r\n8;;b\r\n',
    "pasted.csv": "```csv\nuser_id\tlimit\n007\t5\n8\n```\n",
    "totals.csv": "userId,limit\n007,5\n8,\nTotal,5\n",
    "list.json": '[\n{"userId": "007", "limit": 5},\n{"userId": "8"}]',
    "lines.txt": '{"userId": "007", "limit": 5}\r\n\r\n{"userId": "8"}',
    "bad.csv": "userId,limit\n1,5\n2,many\n",
    "bad.jsonl": '{"userId": "1"}\n{"userId": \n',
    "other.csv": "name\nAnna\n",
    "empty.csv": "userId\n",
  });
  const run = (name: string) =>
    loadTool(server, { data: `${folder}/${name}`, count: 3, concurrency: 1 }, "find");
  for (
    const name of ["plain.csv", "excel.csv", "pasted.csv", "totals.csv", "list.json", "lines.txt"]
  ) {
    const { said } = await run(name);
    const first = { userId: "007", limit: 5 };
    assert.deepEqual(server.calls.splice(0), [first, { userId: "8" }, first], name);
    assert.equal(/are not sent: Note\./.test(said.join()), name === "excel.csv");
    assert.equal(/:4: the last row looks like totals/.test(said.join()), name === "totals.csv");
  }
  await assert.rejects(run("bad.csv"), /bad\.csv:3: Bad arguments for find: limit/);
  await assert.rejects(run("bad.jsonl"), /bad\.jsonl:2: not valid JSON/);
  await assert.rejects(run("other.csv"), /other\.csv:1: the header has no column userId/);
  await assert.rejects(run("empty.csv"), /has no rows/);
  assert.equal(server.calls.length, 0);
});

Deno.test("a tool that may write, or a mistake in a step, stops the run before its first call", async () => {
  using server = serverWith(() => giving({ next: "write" }));
  const file = (steps: string, options = {}) =>
    loadFile(server, `tests: [{ name: t, steps: [${steps}] }]`, { count: 1, ...options });
  const first = "{ call: work, save: { a: next } }";
  await assert.rejects(loadTool(server, { count: 1 }, "write"), /write is not marked read-only/);
  await assert.rejects(
    file(`${first}, { call: write, with: { a: "\${a}" } }`),
    /write is not marked/,
  );
  await assert.rejects(
    file(`${first}, { call: wrok }`),
    /a\.mcp\.yaml:1:\d+: .*no tool called wrok/,
  );
  await assert.rejects(file(`${first}, { call: find }`), /Bad arguments: userId/);
  assert.equal(server.calls.length, 0);
  const named = await file(`${first}, { call: "\${a}" }`);
  assert.deepEqual([named.error?.code, server.calls.length], ["usage", 1]);
  assert.equal((await file(`${first}, { call: write }`, { allow: ["wr*"] })).requests, 2);
});

Deno.test("a run that is stopped, or whose server exits, reports what it has", async () => {
  const stop = new AbortController();
  using server = serverWith((number) =>
    number <= 7 ? giving({}) : (stop.abort(), new Promise(() => {}))
  );
  const stopped = await loadTool(server, { concurrency: 1, duration: 600 }, "work", stop.signal);
  assert.partialDeepStrictEqual(stopped, {
    requests: 7,
    errors: NONE,
    unfinished: 1,
    interrupted: true,
    passed: false,
  });

  const command = stdioServer({
    "tools/call":
      "(m) => (globalThis.n = (globalThis.n ?? 0) + 1) > 5 ? Deno.exit(3) : { content: [] }",
  });
  const ended = await loadTool(
    { command },
    { concurrency: 1, duration: 600, allow: ["*"] },
    "echo",
  );
  assert.deepEqual([ended.requests, ended.errors, ended.error?.code], [
    6,
    { ...NONE, transport: 1 },
    "unreachable",
  ]);
});

Deno.test("a ramp closes in on the highest rate that holds", async () => {
  for (const capacity of [0, 3, 10, 137, 9000]) {
    const stages = [];
    for (let rate: number | undefined = 10; rate; rate = nextRate(stages, 1e6)) {
      stages.push({ rate, broken: rate > capacity ? "slow" : undefined });
    }
    const found = Math.max(0, ...stages.flatMap(({ rate, broken }) => broken ? [] : rate));
    assert.ok(found <= capacity && found >= capacity / 1.1, `${found} of ${capacity}`);
  }
  // Each stage is one call, so the server's rule needs no clock.
  using server = serverWith((number) => ({ ...giving({}), isError: [3, 5].includes(number) }));
  const { ramp, passed, errors } = await loadTool(server, {
    ramp: true,
    rate: 40,
    duration: 0.001,
  });
  assert.deepEqual(ramp!.stages.map(({ rate }) => rate), [40, 80, 160, 120, 140, 130]);
  assert.deepEqual([ramp!.highestRate, passed, errors], [130, true, NONE]);
});

Deno.test("a run is compared with an earlier result", async () => {
  using server = serverWith(async () => (await sleep(11), giving({})));
  const options = { count: 2, concurrency: 1, maxRegression: 50 };
  const first = await loadTool(server, { ...options, maxRegression: undefined });
  const earlier = (perSecond: number, p99: number) =>
    JSON.stringify({ ...first, perSecond, latencyMs: { ...first.latencyMs, p99 } });
  const folder = scratch({ fast: earlier(1000, 1), slow: earlier(0.001, 1e6), other: "{}" });
  const verdicts = async (name: string) =>
    (await loadTool(server, { ...options, baseline: `${folder}/${name}` })).thresholds.map((
      { passed },
    ) => passed);
  assert.deepEqual([await verdicts("fast"), await verdicts("slow")], [[false, false], [
    true,
    true,
  ]]);
  await assert.rejects(verdicts("other"), /is not the result of a load run/);
});

Deno.test("mcplab says so when its own thread was the limit", async () => {
  using server = serverWith(() => {
    // The server shares this thread, and holds it as a full load would.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 110);
    return giving({});
  });
  const { generator, warnings } = await loadTool(server, { count: 4, concurrency: 1 });
  assert.equal(generator.wasLimit, true);
  assert.match(warnings.join(), /mcplab itself was the limit/);
});

Deno.test("a load in which no call or test succeeded fails without a threshold", async () => {
  using server = serverWith((_, { fails }) => ({ ...giving({}), isError: fails === true }));
  const failing = "{ name: a, steps: [{ call: work }, { call: work, with: { fails: true } }] }";
  const none = await loadFile(server, `tests: [${failing}]`, { count: 4 });
  assert.deepEqual([none.requests, none.passedRuns, none.passed], [8, 0, false]);
  assert.match(renderLoad(none, textStyle(false, 100)), /✗ No run succeeded\./);
  const both = `tests: [${failing}, { name: b, steps: [{ call: work }] }]`;
  const some = await loadFile(server, both, { count: 4 });
  assert.deepEqual([some.passedRuns, some.passed], [2, true]);
});

Deno.test("steps that run at once each give their own sample, and a missing one ends the run", async () => {
  const call = "call: test_sampling, with: { prompt: Why }";
  const own =
    `{ ${call}, samples: "\${row.word}", expect: { text: { $contains: "\${row.word}" } } }`;
  const run = (steps: string, connect: LoadOptions["connect"]) =>
    loadFile(
      { name: "everything" },
      `{ data: d.csv, tests: [{ name: t, steps: [${steps}] }] }`,
      { count: 6, concurrency: 3, allow: ["*"], connect },
      { "d.csv": "word\nred\ngreen\nblue" },
    );
  for (const protocol of ["modern", "legacy"] as const) {
    const spare = `{ ${call}, expect: { questions: [Why], text: { $contains: Spare } } }`;
    const answered = await run(`${own}, ${spare}`, { protocol, sampling: { text: "Spare" } });
    assert.deepEqual([answered.passedRuns, answered.samples], [6, []], protocol);
    const { error, errors } = await run(`${own}, { ${call} }`, { protocol });
    assert.match(String(error?.message), /the step has no reply for it/, protocol);
    assert.deepEqual(errors, NONE);
  }
});
