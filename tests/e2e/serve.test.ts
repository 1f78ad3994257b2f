import assert from "node:assert/strict";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { INITIALIZE, messagesOf, modern, rpc, until } from "../server/hosting.ts";
import { listen, mcplab, scratch, SENDS_SIGNALS, start } from "../support/process.ts";

const TOOLS = `
import process from "node:process";
console.log("loading");
export default ({ tool, z }) => ({ name: "mine", tools: [
  tool({ name: "slow", description: "", input: z.object({ ms: z.number() }),
    async run({ ms }: { ms: number }, { signal }) {
      signal.onabort = () => console.error("aborted");
      console.log("started");
      await new Promise((resolve) => setTimeout(resolve, ms));
      return "finished";
    } }),
  tool({ name: "noisy", description: "", run() {
    console.table([1]);
    process.stdout.write("by process\\n");
    Deno.stdout.writeSync(new TextEncoder().encode("by Deno\\n"));
    Promise.reject(new Error("forgotten"));
    return "quiet";
  } }),
  tool({ name: "leaky", description: "", input: z.object({ note: z.string() }), run() {
    throw new Error("bad token " + process.env.MCP_TOKEN);
  } }),
] });`;
const cwd = scratch({ "tools.ts": TOOLS });
const call = (name: string, args = {}, id: string | number = 1) =>
  modern("tools/call", { name, arguments: args }, id);
const resultOf = async (response: Promise<Response>) =>
  (await messagesOf(await response)).at(-1).result;

Deno.test(
  "serve hosts the lab on loopback, guarded, for clients of both eras",
  SENDS_SIGNALS,
  async () => {
    await using server = await listen(["serve"], { cwd: scratch({ ".env": "MCP_PATH=lab" }) });
    assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/lab$/);
    const anna = call("find_user", { name: "Anna Keller" });
    const found = await resultOf(fetch(`${server.url}/`, { ...anna, redirect: "error" }));
    assert.equal(found.structuredContent.user_id, "U1");
    const foreign = await fetch(server.url, {
      ...anna,
      headers: { ...anna.headers, origin: "https://page.example" },
    });
    assert.match((await foreign.json()).error.message, /--allow-origin/);

    const client = new OldClient({ name: "old", version: "1" });
    await client.connect(new OldTransport(new URL(server.url)));
    assert.equal((await client.listTools()).tools.length, 7);
    const hits = await client.callTool({ name: "search_kb", arguments: { query: "vpn" } });
    assert.match(JSON.stringify(hits.structuredContent), /VPN/);

    const second = await mcplab(["serve", "release", "--port", new URL(server.url).port]);
    assert.match(second.stderr, /Port \d+ on 127\.0\.0\.1 is already in use/);
    server.kill();
    const { code, stdout, stderr } = await server.done;
    await client.close();
    assert.deepEqual([second.code, code, stdout], [2, 0, ""]);
    assert.doesNotMatch(stderr, /Deno|Waiting/);
  },
);

Deno.test("serve refuses wrong flags and settings before it listens", async () => {
  const cases: [string[], RegExp, Record<string, string>?][] = [
    [["--host", "0.0.0.0"], /without a token/],
    [["assets", "--docs", "."], /--docs is for the kb server/],
    [["--stdio", "--port", "1"], /cannot be used with/],
    [[], /MCP_STATE_SECRET is shorter/, { MCP_STATE_SECRET: "short" }],
  ];
  await Promise.all(cases.map(async ([args, cause, env]) => {
    const run = await mcplab(["serve", "--json", ...args], { env });
    assert.equal(run.code, 2);
    assert.match(run.json.error.message, cause);
  }));
});

Deno.test(
  "a token is required, and the log has each call but no argument or secret",
  SENDS_SIGNALS,
  async () => {
    const token = "open-sesame";
    await using server = await listen(["serve", "tools.ts", "--json"], {
      cwd,
      env: { MCP_TOKEN: token },
    });
    const init = call("leaky", { note: "private words" }, "a\nb");
    const refused = await fetch(server.url, init);
    await refused.text();
    assert.equal(refused.status, 401);
    const result = await resultOf(
      fetch(server.url, {
        ...init,
        headers: { ...init.headers, authorization: `Bearer ${token}` },
      }),
    );
    server.kill();
    const { stderr, json } = await server.done;
    const [fault, line] = stderr.match(/^\{.*/gm)!.map((text) => JSON.parse(text));
    assert.deepEqual(json, { url: server.url });
    assert.ok(result.content[0].text.includes(fault.reference));
    assert.match(fault.error, /bad token \[redacted\]/);
    assert.deepEqual([line.id, line.tool, line.outcome, typeof line.ms], [
      "a b",
      "leaky",
      "failed",
      "number",
    ]);
    assert.doesNotMatch(stderr, /sesame|private words/);
  },
);

Deno.test(
  "a caller that leaves cancels its call, and SIGTERM lets the others finish",
  SENDS_SIGNALS,
  async () => {
    await using server = await listen(["serve", "./tools.ts"], { cwd });
    const leave = new AbortController();
    const left = fetch(server.url, { ...call("slow", { ms: 60_000 }), signal: leave.signal });
    await server.waitFor("stderr", /started/);
    leave.abort();
    await assert.rejects(left);
    await server.waitFor("stderr", /aborted[^]*call id=1 tool=slow outcome=cancelled ms=\d/);

    const listening = await fetch(
      server.url,
      modern("subscriptions/listen", { notifications: {} }),
    );
    const running = resultOf(fetch(server.url, call("slow", { ms: 300 }, 2)));
    await server.waitFor("stderr", /started[^]*started/);
    server.kill();
    assert.equal((await running).content[0].text, "finished");
    await listening.text();
    const { code, stderr } = await server.done;
    assert.equal(code, 0);
    assert.match(stderr, /id=2 tool=slow outcome=ok/);
    assert.doesNotMatch(stderr, /Deno|aborted[^]*aborted/);
  },
);

Deno.test("under --stdio only messages reach stdout, and running calls outlive stdin", async () => {
  const messages = [
    INITIALIZE,
    rpc("tools/call", { name: "slow", arguments: { ms: 100 } }, "direct"),
    rpc("tools/call", { name: "slow", arguments: { ms: 100 }, unusual: 1 }, "sdk"),
    rpc("tools/call", { name: "noisy" }, "noisy"),
  ];
  const stdin = messages.map((message) => JSON.stringify(message)).join("\n");
  const { code, stdout, stderr } = await mcplab(["serve", `${cwd}/tools.ts`, "--stdio"], { stdin });
  const replies = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(
    Object.fromEntries(replies.map(({ id, result }) => [id, result.content?.[0].text])),
    {
      opening: undefined,
      direct: "finished",
      sdk: "finished",
      noisy: "quiet",
    },
  );
  assert.equal(code, 0);
  for (const text of ["loading", "Values", "by process", "by Deno", "forgotten"]) {
    assert.ok(stderr.includes(text), text);
  }
});

Deno.test("--watch reloads a module and what it imports, and keeps the last good version", async () => {
  const module = (mark: string) =>
    `import { word } from "./lib/word.ts";
     export default ({ tool }) => ({ name: "w", tools: [tool({ name: "say", description: "", run: () => word + "${mark}" })] });`;
  const cwd = scratch({ "w.ts": module("."), "lib/word.ts": 'export const word = "one";' });
  await using server = start(["serve", "w.ts", "--watch", "--stdio"], { cwd });
  let id = 0;
  const say = async () => {
    await server.write(`${JSON.stringify(rpc("tools/call", { name: "say" }, ++id))}\n`);
    const [line] = await server.waitFor("stdout", new RegExp(`.*"id":${id}\\b.*\n`));
    return JSON.parse(line).result.content[0].text;
  };
  await server.write(`${JSON.stringify(INITIALIZE)}\n`);
  assert.equal(await say(), "one.");
  Deno.writeTextFileSync(`${cwd}/w.ts`, "export default (");
  await server.waitFor("stderr", /w\.ts[^]*last good version/);
  assert.equal(await say(), "one.");
  Deno.writeTextFileSync(`${cwd}/w.new`, module("!"));
  Deno.renameSync(`${cwd}/w.new`, `${cwd}/w.ts`);
  await server.waitFor("stdout", /notifications\/tools\/list_changed/);
  assert.equal(await say(), "one!");
  Deno.writeTextFileSync(`${cwd}/lib/word.ts`, 'export const word = "two";');
  await until(async () => await say() === "two!");
});

Deno.test(
  "Ctrl-C ends a command whose module hangs, or spins for ever",
  SENDS_SIGNALS,
  async () => {
    const folder = scratch({
      "hangs.ts": 'console.log("stuck"); await new Promise(() => {});',
      "spins.ts": 'await new Promise((r) => setTimeout(r, 400)); console.log("stuck"); for (;;);',
    });
    const codes = await Promise.all(["./hangs.ts", "./spins.ts"].map(async (module) => {
      const run = start(["inspect", "--server", module], { cwd: folder });
      await run.waitFor("stderr", /stuck/);
      const again = setInterval(() => module === "./spins.ts" && run.kill("SIGINT"), 200);
      const failSafe = setTimeout(() => run.kill("SIGQUIT"), 20_000);
      run.kill("SIGINT");
      const { code } = await run.done;
      clearInterval(again);
      clearTimeout(failSafe);
      return code;
    }));
    assert.deepEqual(codes, [130, 137]);
  },
);
