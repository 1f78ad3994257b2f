import assert from "node:assert/strict";
import { listen, MCPLAB, mcplab, ROOT, scratch, SENDS_SIGNALS, start } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

const EXAMPLES = `${ROOT}examples`;
const suite = (head: string, ...steps: string[]) =>
  `${head}\ntests:\n${steps.map((step, n) => `  - { name: t${n}, steps: [${step}] }\n`).join("")}`;
const outcomes = ({ tests }: { tests: { failure?: { message: string } }[] }) =>
  tests.map(({ failure }) => failure?.message ?? "passed");
const COUNTER = `import { state } from "./state.ts";
  export default ({ tool }) => ({ name: "counter", tools: [
    tool({ name: "add", description: "Add one.", run: () => ({ n: ++state.n }) }),
    tool({ name: "quit", description: "Quit.", run: () => Deno.exit(0) }),
  ] });`;
const STATE = "export const state = { n: 0 };";
const ADD = "{ call: add, expect: { result: { n: 1 } } }";

Deno.test("the example suites pass on both eras, over HTTP and stdio", async () => {
  await using lab = await listen(["serve"]);
  const runs = await Promise.all(
    [["--url", lab.url], ["--", ...MCPLAB, "serve", "--stdio"]].map((target) =>
      mcplab(["test", EXAMPLES, "--protocol", "both", "--json", ...target])
    ),
  );
  for (const { code, json } of runs) {
    assert.deepEqual([code, json.passed, json.failed], [0, 34, 0], outcomes(json).join("\n"));
    const eras = new Set(json.tests.map(({ protocol }: { protocol: string }) => protocol));
    assert.deepEqual([...eras], ["2026-07-28", "2025-11-25"]);
  }
});

Deno.test("a tool that is broken on purpose fails its suite at the right line", async () => {
  const source = Deno.readTextFileSync(`${ROOT}server/examples/release/server.ts`);
  const cwd = scratch({
    "release.ts": source.replace("count > 0 && tests_passed", "count > 0").replace(
      /^import \{ Failure.*/m,
      "",
    ),
  });
  const file = `${EXAMPLES}/release.mcp.yaml`;
  const line =
    Deno.readTextFileSync(file).split("\n").indexOf("            ready_for_human_review: false") +
    1;
  const { code, stdout } = await mcplab([
    "test",
    file,
    "--server",
    "./release.ts",
    "--junit",
    "out.xml",
  ], { cwd });
  assert.equal(code, 1);
  assert.match(
    stdout,
    new RegExp(
      `✗ failing tests block.*\\n\\n.*yaml:${line}:13: result.ready_for_human_review differs`,
    ),
  );
  assert.match(
    stdout,
    /\^{29}\n +expected +false\n +actual +true\n[^✓]*tools\/call release_checklist[^✓]*← #\d+ result/,
  );
  assert.match(stdout, /4 passed, 1 failed/);
  assert.match(
    Deno.readTextFileSync(`${cwd}/out.xml`),
    new RegExp(`line="${line}"[^>]*>\\n<failure`),
  );
});

Deno.test("a run that tests nothing is an error", async () => {
  const cwd = scratch({
    "none/a.yaml": "",
    "typo.mcp.yaml": suite(
      "server: { url: 'http://127.0.0.1:9/mcp', header: { X-Api-Key: s3cr3t-value } }",
      "{ call: a }",
    ),
    "skipped.mcp.yaml": "tests: [{ name: a, skip: true, steps: [{ call: a }] }]",
  });
  const cases: [string[], RegExp][] = [
    [["none"], /No tests were found/],
    [["skipped.mcp.yaml"], /all are skipped/],
    [["skipped.mcp.yaml", "--filter", "b("], /No test has a name/],
    [[], /^typo.mcp.yaml:1:42: Unknown key header.\n.*X-Api-Key: \[redacted\]/],
  ];
  await Promise.all(cases.map(async ([args, message]) => {
    const { code, json } = await mcplab(["test", "--json", ...args], { cwd });
    assert.equal(code, 2);
    assert.match(json.error.message, message);
  }));
});

Deno.test("each file has its own servers, beside it, and no key brings in a model", async () => {
  using guarded = httpServer();
  const cwd = scratch({
    "a/counter.ts": COUNTER,
    "a/state.ts": STATE,
    "a/1.mcp.yaml": suite(
      "server: ./counter.ts\nprotocol: both",
      ADD,
      "{ call: quit, expect: { isError: true } }",
      ADD,
    ),
    "a/2.mcp.yaml": suite(
      `server: { command: ${JSON.stringify([...MCPLAB, "serve", "counter.ts", "--stdio"])} }`,
      ADD,
    ),
    "b/1.mcp.yml": suite("server: { command: [./missing] }", ADD),
    "b/2.mcp.yaml": suite(
      `server: [assets, { url: "${guarded.url}", headers: { Authorization: "Bearer \${env:TOKEN}" } }]`,
      "{ ask: Who is Anna Keller?, expect: { calls: [find_user] } }",
      '{ call: echo, with: { a: "${env:TOKEN}" }, expect: { text: other } }',
    ),
    "node_modules/x.mcp.yaml": "",
  });
  const env = { TOKEN: "t0p-s3cret", OPENAI_API_KEY: "sk-test", OPENAI_BASE_URL: guarded.url };
  const { code, json, stdout, stderr } = await mcplab(["test", "--json"], { cwd, env });
  const era = ["passed", "The server exited with status 0.", "passed"];
  assert.deepEqual(outcomes(json), [
    ...era,
    ...era,
    "passed",
    `Cannot start ${cwd}/b/missing: command not found.`,
    "passed",
    "text differs.",
  ]);
  assert.deepEqual([code, json.error.code, json.passed, json.failed], [4, "unreachable", 6, 4]);
  assert.ok(
    guarded.seen.every(({ headers }) => headers.get("authorization") === "Bearer t0p-s3cret"),
  );
  assert.doesNotMatch(stdout + stderr, /t0p-s3cret/);
});

Deno.test(
  "--watch runs again when a file that the server imports is saved",
  SENDS_SIGNALS,
  async () => {
    const cwd = scratch({
      "counter.ts": COUNTER,
      "state.ts": STATE,
      "a.mcp.yaml": suite("server: ./counter.ts", ADD),
    });
    await using watching = start(["test", "--watch"], { cwd });
    await watching.waitFor("stdout", /1 passed/);
    Deno.writeTextFileSync(`${cwd}/state.ts`, STATE.replace("0", "41"));
    await watching.waitFor("stdout", /actual +42/);
    Deno.writeTextFileSync(`${cwd}/a.mcp.yaml`, "test: []");
    await watching.waitFor("stderr", /Unknown key test[^]*Waiting/);
    watching.kill("SIGINT");
    assert.equal((await watching.done).code, 130);
  },
);

Deno.test("--from keeps a command and a model, wherever the file is put", async () => {
  const cwd = scratch({
    "counter.ts": COUNTER,
    "state.ts": STATE,
    "tests/.keep": "",
    "model.js": `export default { name: "mine", reply: ({ messages }) =>
      messages.length > 1 ? { text: "It is \${n}." } : { calls: [{ name: "add" }] } };`,
  });
  const server = ["--", ...MCPLAB, "serve", "counter.ts", "--stdio"];
  await mcplab([
    "ask",
    "Add",
    "--allow=add",
    "--provider=model.js",
    "--record=run.jsonl",
    ...server,
  ], { cwd });
  await mcplab(["test", "--from=run.jsonl", "--out=tests/a.mcp.yaml"], { cwd });
  assert.match(
    Deno.readTextFileSync(`${cwd}/tests/a.mcp.yaml`),
    /cwd: "?\.\."?.*\nprovider: \.\.\/run.jsonl/,
  );
  const same = await mcplab(["test", `${cwd}/tests`]);
  assert.equal(same.code, 0, same.stdout + same.stderr);
  Deno.writeTextFileSync(`${cwd}/state.ts`, STATE.replace("0", "41"));
  const changed = await mcplab(["test", "--server=./counter.ts"], { cwd });
  assert.equal(changed.code, 1);
  assert.match(changed.stdout, /differs from/);
});

Deno.test("the closing error has the stderr of a server that did not start", async () => {
  const command = JSON.stringify([Deno.execPath(), "eval", "console.error('boom'); Deno.exit(1)"]);
  const cwd = scratch({
    "a.mcp.yaml":
      `server: {command: ${command}}\nprotocol: legacy\ntests: [{name: t, steps: [{call: x}]}]`,
  });
  assert.match((await mcplab(["test"], { cwd })).stderr, /Its last lines on stderr:\n +boom/);
});
