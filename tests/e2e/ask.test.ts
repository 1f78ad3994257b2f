import assert from "node:assert/strict";
import { apiError, modelStandIn, type Step } from "../support/model-stand-in.ts";
import { mcplab, ROOT, scratch, SENDS_SIGNALS, start } from "../support/process.ts";

const LAPTOP = "Which laptop is assigned to Anna Keller?";
const TWO_CALLS: Step[] = [
  { text: "Let me see.", calls: [{ name: "find_user", arguments: { name: "Anna Keller" } }] },
  { calls: [{ name: "find_devices_for_user", arguments: { user_id: "U1" } }] },
  { text: "A ThinkPad T14.\x1b[2J" },
];

/** A 2025-era stdio server that is written against no SDK, so that it can misbehave. */
const UNRULY = `
import { createInterface } from "node:readline";
const send = (id, reply) => console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
const tool = (name, readOnlyHint) =>
  ({ name, inputSchema: { type: "object" }, annotations: { readOnlyHint } });
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") {
    const serverInfo = { name: "unruly", version: "1" };
    send(id, { result: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo } });
  } else if (method === "tools/list") {
    const tools = ["find_user", "reject", "crash"].map((name) => tool(name, true));
    send(id, { result: { tools: [...tools, tool("save"), tool("wipe", false)] } });
  } else if (params?.name === "crash") process.exit(7);
  else if (method === "tools/call" && params.name !== "reject") {
    send(id, { result: { content: [{ type: "text", text: "x".repeat(60000) }] } });
  } else if (id !== undefined) send(id, { error: { code: -32601, message: "Not today" } });
}`;
const UNRULY_TARGET = [
  "--",
  Deno.execPath(),
  "run",
  "-A",
  `${scratch({ "unruly.mjs": UNRULY })}/unruly.mjs`,
];

const toolsOf = (run: { json: { calls: { tool: string }[] } }) =>
  run.json.calls.map(({ tool }) => tool);
const calling = (...names: string[]) => ({ calls: names.map((name) => ({ name })) });

Deno.test("with no key, flag or server, the mock answers from the lab and says so", async () => {
  const { code, stdout, stderr } = await mcplab(["ask", LAPTOP]);
  assert.equal(code, 0);
  assert.match(stdout, /ThinkPad T14/);
  assert.match(
    stderr,
    /offline mock will answer[^]*→ find_user .*\n← .*U1.*\n→ find_devices_for_user .*U1/,
  );
});

Deno.test("the mock makes the right calls for the example questions", async () => {
  const cases: [string, string[], RegExp][] = [
    ["What can you tell me about device NB-1042?", ["get_device"], /ThinkPad T14/],
    ["Which laptop is assigned to Laura Miller?", ["find_user"], /Laura Miller.*not found/],
    ["How do I connect to the VPN?", ["search_kb", "read_kb_article"], /VPN/],
  ];
  await Promise.all(cases.map(async ([question, calls, answer]) => {
    const run = await mcplab(["ask", "--provider", "mock", "--json"], { stdin: `${question}\n` });
    assert.deepEqual([run.code, run.json.stop, toolsOf(run)], [0, "answer", calls]);
    assert.match(run.json.answer, answer);
  }));
});

Deno.test("stdout holds the inert answer alone, and the trace one timeline", async () => {
  await using model = modelStandIn(TWO_CALLS, { apiKey: "sk-shell-1234" });
  const env = {
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: "sk-shell-1234",
    OPENAI_MODEL: "tiny",
    OPENAI_LOG: "debug",
  };
  const run = await mcplab(["ask", LAPTOP, "--api", "responses", "--trace"], { env });
  assert.deepEqual([run.code, run.stdout], [0, "A ThinkPad T14.\\u001b[2J\n"]);
  assert.match(run.stderr, /openai:tiny[^]*tools\/call[^]*openai:tiny[^]*300 tokens in, 30 out/);
  assert.match(model.requests[2]!.results[1]!, /ThinkPad T14/);
});

Deno.test("--json gives the calls that ran; a write needs --allow; errors reach the model", async () => {
  const script = [calling("unruly__find_user", "reject", "save", "wipe"), { text: "Done." }];
  await using model = modelStandIn(script);
  const flags = ["--base-url", model.url, "--json", "--allow", "sav?", "--server", "assets"];
  const run = await mcplab(["ask", "Go", ...flags, ...UNRULY_TARGET]);
  assert.deepEqual(Object.keys(run.json), ["answer", "stop", "calls", "usage"]);
  assert.deepEqual([run.code, toolsOf(run)], [0, ["find_user", "reject", "save"]]);
  const { result, ...first } = run.json.calls[0];
  assert.deepEqual(first, {
    server: "unruly",
    tool: "find_user",
    arguments: {},
    isError: false,
    ungrounded: [],
  });
  assert.equal(result.content[0].text.length, 60000);
  assert.match(run.stderr, /--allow wipe/);
  const { results, tools } = model.requests[1]!;
  [/x\n\[truncated: 10000 of/, /^Error: .*Not today/, /^x/, /refused/]
    .forEach((pattern, index) => assert.match(results[index]!, pattern));
  const prefixed = tools.map(({ name }) => name).filter((name) => name.includes("__"));
  assert.deepEqual(prefixed.sort(), ["assets__find_user", "unruly__find_user"]);
});

Deno.test("a made-up id is named on stderr, in --json and in the recording's view", async () => {
  const guess = { calls: [{ name: "get_device", arguments: { device_id: "AB-0000" } }] };
  await using model = modelStandIn([guess, { text: "There is none." }]);
  const file = `${scratch({})}/run.jsonl`;
  const run = await mcplab(["ask", LAPTOP, "--base-url", model.url, "--json", "--record", file]);
  assert.deepEqual([run.code, run.json.calls[0].ungrounded], [0, ["device_id"]]);
  assert.match(run.stderr, /made up device_id for get_device/);
  assert.match((await mcplab(["view", file])).stdout, /ungrounded[^]*made up device_id/);
});

Deno.test("a crashed server is exit 4, whatever the model makes of it", async () => {
  await using model = modelStandIn([calling("crash"), { text: "Sorry." }]);
  const run = await mcplab(["ask", "Go", "--base-url", model.url, ...UNRULY_TARGET]);
  assert.deepEqual([run.code, run.stdout], [4, "Sorry.\n"]);
});

Deno.test("a model that goes round in circles is exit 1, and a cut stream exit 6", async () => {
  await using circling = modelStandIn(TWO_CALLS[0]!);
  await using cut = modelStandIn({ text: "It is a Think", ending: "cut" });
  const [stopped, broken] = await Promise.all([
    mcplab(["ask", LAPTOP, "--server", "assets", "--base-url", circling.url, "--json"]),
    mcplab(["ask", LAPTOP, "--server", "release", "--base-url", cut.url]),
  ]);
  assert.deepEqual([stopped.code, stopped.json.stop, stopped.json.answer], [1, "repeat", null]);
  assert.deepEqual([broken.code, broken.stdout], [6, ""]);
});

Deno.test("--stream prints text as it comes, and Ctrl-C is exit 130", SENDS_SIGNALS, async () => {
  await using model = modelStandIn({ text: "So far", ending: "stall" });
  await using run = start([
    "ask",
    "Go",
    "--server",
    "release",
    "--base-url",
    model.url,
    "--stream",
  ]);
  await run.waitFor("stdout", /So far/);
  run.kill("SIGINT");
  assert.equal((await run.done).code, 130);
});

Deno.test("a key goes only to the server that it was set up for, or where it is sent", async () => {
  const shell = {
    OPENAI_API_KEY: "sk-shell-1234",
    OPENAI_ORG_ID: "org-private",
    OPENAI_PROJECT_ID: "proj-private",
    OPENAI_CUSTOM_HEADERS: "X-Team: team-private",
  };
  const cases: [flags: string, dotenv: string, sent: string | null][] = [
    ["--base-url URL", "OPENAI_API_KEY=sk-file-5678", null],
    ["", "OPENAI_BASE_URL=URL", null],
    ["", "OPENAI_BASE_URL=URL\nOPENAI_API_KEY=sk-file-5678", "Bearer sk-file-5678"],
    ["--base-url URL --api-key-env OPENAI_API_KEY", "", "Bearer sk-shell-1234"],
  ];
  await Promise.all(cases.map(async ([flags, dotenv, sent]) => {
    await using model = modelStandIn(({ headers }) =>
      apiError(401, { message: `Bad: ${headers.get("authorization")}` })
    );
    const words = `ask Go --json --server release ${flags}`.replace("URL", model.url).trim();
    const cwd = scratch({ ".env": dotenv.replace("=URL", `=${model.url}`) });
    const run = await mcplab(words.split(" "), { cwd, env: shell });
    const { headers } = model.requests[0]!;
    assert.equal(headers.get("authorization"), sent);
    assert.doesNotMatch(JSON.stringify([...headers]), /private/);
    assert.deepEqual([run.code, run.json.error.code], [6, "provider"]);
    assert.equal(/is not sent.*--api-key-env/.test(run.stderr), sent === null);
    assert.doesNotMatch(run.stdout + run.stderr, /sk-shell|sk-file/);
  }));
});

Deno.test("a key in .env goes to the base URL that the shell sets", async () => {
  await using model = modelStandIn(() => apiError(401, { message: "Bad" }));
  const cwd = scratch({ ".env": "OPENAI_API_KEY=sk-file-5678" });
  await mcplab(["ask", "Go", "--server", "release"], { cwd, env: { OPENAI_BASE_URL: model.url } });
  assert.equal(model.requests[0]!.headers.get("authorization"), "Bearer sk-file-5678");
});

Deno.test("a copy of the example provider works, and a faulty module is named", async () => {
  const cwd = scratch({
    "mine.ts": Deno.readTextFileSync(`${ROOT}examples/provider.ts`),
    "odd.js": "export default (settings) => ({ reply: () => ({ text: settings.apiKey ?? 1 }) });",
  });
  const env = { OPENAI_API_KEY: "sk-shell-1234" };
  const [good, odd, missing] = await Promise.all(
    ["mine.ts", "./odd.js", "opnai"].map((name) =>
      mcplab(["ask", 'find_user "Anna Keller"', "--server", "assets", "--provider", name], {
        cwd,
        env,
      })
    ),
  );
  assert.match(good!.stdout, /^find_user says: .*U1/);
  assert.deepEqual([odd!.code, missing!.code], [6, 2]);
  assert.match(odd!.stderr, /reply\.text: .*expected string/);
  assert.match(missing!.stderr, /"opnai" is neither a provider nor a file/);
});
