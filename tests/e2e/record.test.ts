import assert from "node:assert/strict";
import { buildProgram } from "../../cli/program.ts";
import { Invocation } from "../../cli/invocation.ts";
import { requestsOf } from "../../trace/requests.ts";
import { readRecording } from "../../trace/recording.ts";
import { connect } from "../client/connect.ts";
import { listen, MCPLAB, mcplab, scratch, testEnv } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

const isPosix = Deno.build.os !== "windows";
const PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}\n';

async function answeredIn(path: string) {
  const requests = await requestsOf(readRecording(path, assert.fail));
  if (isPosix) assert.equal(Deno.statSync(path).mode! & 0o777, 0o600);
  return requests.filter(({ result }) => result).map(({ method }) => method);
}

Deno.test("every command that talks to a server takes --record", async () => {
  const { commands } = await buildProgram(new Invocation([]));
  const lacking = commands.filter(({ options }) => {
    const flags = options.map(({ long }) => long);
    return flags.includes("--url") && !flags.includes("--record");
  });
  assert.deepEqual(lacking.map((command) => command.name()), []);
});

Deno.test("client commands record their run, with no secret in it", async () => {
  const capabilities = { tools: {}, resources: {}, prompts: {} };
  using server = httpServer({
    "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities }),
    "resources/read": () => ({ contents: [{ uri: "x://1", text: "Says header-s3cret" }] }),
    "prompts/list": () => ({ prompts: [{ name: "p" }] }),
    "prompts/get": () => ({ messages: [] }),
  }, "modern");
  const cwd = scratch();
  const commands = {
    "tools/list": ["inspect"],
    "tools/call": ["call", "echo", "password=argument-s3cret"],
    "server/discover": ["check"],
    "resources/read": ["read", "x://1"],
    "prompts/get": ["prompt", "p"],
  };
  await Promise.all(
    Object.entries(commands).map(async ([method, words]) => {
      const path = `${cwd}/${words[0]}.jsonl`;
      const target = ["--url", `${server.url}?key=url-s3cret`, "-H", "X-Api-Key: header-s3cret"];
      await mcplab([...words, ...target, "--record", path]);
      assert((await answeredIn(path)).includes(method));
      assert.doesNotMatch(Deno.readTextFileSync(path), /s3cret/);
    }),
  );
});

Deno.test("serve traces and records over HTTP, and kill -9 loses nothing", async () => {
  const cwd = scratch();
  await using server = await listen(["serve", "assets", "--trace", "--record", "run.jsonl"], {
    cwd,
  });
  for (const protocol of ["modern", "legacy"] as const) {
    await using client = await connect(server.url, { protocol });
    await client.callTool({ name: "find_user" }, { name: "Anna Keller" });
  }
  server.kill("SIGKILL");
  assert.match((await server.done).stderr, /→ #\d+ tools\/call find_user/);
  assert.deepEqual(
    await answeredIn(`${cwd}/run.jsonl`),
    ["server/discover", "tools/call", "initialize", "tools/call"],
  );
});

Deno.test("serve records over stdio: to a new file, over an old one by --force, into a folder", async () => {
  const cwd = scratch({ "kept.jsonl": "old", "forced.jsonl": "old", "runs/other": "" });
  const serve = (...flags: string[]) =>
    mcplab(["serve", "assets", "--stdio", "--record", ...flags], { cwd, stdin: PING });
  const [kept, forced] = await Promise.all([
    serve("kept.jsonl"),
    serve("forced.jsonl", "--force", "--trace"),
    serve("runs"),
  ]);
  assert.deepEqual([kept.code, Deno.readTextFileSync(`${cwd}/kept.jsonl`)], [2, "old"]);
  assert.match(kept.stderr, /exists already[^]*--force/);
  assert.match(forced.stderr, /→ #1 ping/);
  const made = [...Deno.readDirSync(`${cwd}/runs`)].find(({ name }) => name.endsWith(".jsonl"))!;
  for (const path of ["forced.jsonl", `runs/${made.name}`]) {
    assert.deepEqual(await answeredIn(`${cwd}/${path}`), ["ping"]);
  }
});

Deno.test(
  "when the file can grow no more, the run goes on and says so",
  { ignore: !isPosix },
  async () => {
    using server = httpServer();
    const stdin = PING.replace('"ping"', `"tools/list","params":{"pad":"${"x".repeat(9000)}"}`);
    const limited = async (...words: string[]) => {
      const cwd = scratch({ input: stdin });
      const script = `trap '' XFSZ; ulimit -f 8; exec "$@" < input`;
      const args = ["-c", script, "sh", ...MCPLAB, ...words, "--url", server.url, "--record", "r"];
      const run = await new Deno.Command("sh", { args, cwd, env: testEnv(), clearEnv: true })
        .output();
      const [stdout, stderr] = [run.stdout, run.stderr].map((bytes) =>
        new TextDecoder().decode(bytes)
      );
      assert.equal(run.code, 2, stderr);
      assert.match(stdout!, /echo|xxxx/);
      assert.match(stderr!, /Cannot go on recording to r: file too large/);
      const warnings: string[] = [];
      await Array.fromAsync(readRecording(`${cwd}/r`, (text) => warnings.push(text)));
      assert.match(warnings.join(), /cut off/);
    };
    await Promise.all([limited("proxy"), limited("call", "echo", `text=${"x".repeat(9000)}`)]);
  },
);
