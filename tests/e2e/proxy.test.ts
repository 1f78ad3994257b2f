import assert from "node:assert/strict";
import { requestsOf } from "../../trace/requests.ts";
import { readRecording } from "../../trace/recording.ts";
import { connect } from "../client/connect.ts";
import { GIVEN, oauthStandIn } from "../support/oauth-stand-in.ts";
import { listen, MCPLAB, mcplab, scratch, SENDS_SIGNALS, start } from "../support/process.ts";
import { httpServer, stdioServer } from "../support/scripted-server.ts";

const LIST = '{"jsonrpc":"2.0","id":0,"method":"tools/list"}\n';
const onDeno = (source: string) => ["--", Deno.execPath(), "eval", "--no-config", source];

Deno.test("on stdio every byte passes, and the exit status is the server's", async () => {
  const cwd = scratch();
  const stdin = '{ "id": 9007199254740993, "x": 1.0 }\r\n\nnot JSON\n[]\n{"token":"s3cret-value"';
  const echo =
    `console.error("hello"); await Deno.stdin.readable.pipeTo(Deno.stdout.writable); Deno.exit(7)`;
  const flags = ["--record", "run.jsonl", "-e", "API_KEY=s3cret-value"];
  const run = await mcplab(["proxy", ...flags, ...onDeno(echo)], { cwd, stdin });
  assert.deepEqual([run.code, run.stdout, run.stderr], [7, stdin, "hello\n"]);
  const events = await Array.fromAsync(readRecording(`${cwd}/run.jsonl`, assert.fail));
  for (const side of ["client", "server"]) {
    const seen = events.filter((event) => "from" in event && event.from === side).map((event) =>
      "message" in event ? JSON.stringify(event.message) : "text" in event && event.text
    );
    assert.deepEqual(seen, [
      '{"id":9007199254740993,"x":1}',
      "not JSON",
      "[]",
      '{"token":"[redacted]"',
    ]);
  }
  assert.partialDeepStrictEqual(events.at(-1), { type: "exit", code: 7 });
});

Deno.test("SIGTERM ends a server that ignores the end of its input", SENDS_SIGNALS, async () => {
  await using run = start([
    "proxy",
    ...onDeno("console.log(Deno.pid); setInterval(() => {}, 1e3)"),
  ]);
  const [pid] = await run.waitFor("stdout", /\d+(?=\n)/);
  run.kill();
  assert.equal((await run.done).code, 143);
  assert.throws(() => Deno.kill(Number(pid), "SIGCONT"));
});

Deno.test("a call with a question and a header passes all four pairs in a row, in both eras", async () => {
  const cwd = scratch();
  await using inner = await listen(["proxy", "--", ...MCPLAB, "proxy", "--server", "everything"]);
  await using outer = await listen(["proxy", "--url", inner.url, "--record", "run.jsonl"], { cwd });
  const content = { ok: true };
  await Promise.all((["modern", "legacy"] as const).map(async (protocol) => {
    const front = [...MCPLAB, "proxy", "--url", outer.url];
    await using client = await connect(
      protocol === "modern" ? [...MCPLAB, "proxy", "--", ...front] : front,
      { protocol, elicit: () => Promise.resolve({ action: "accept", content }) },
    );
    const asked = await client.callTool({ name: "test_streaming_elicitation" }, {});
    assert.deepEqual(asked.structuredContent, { action: "accept", values: content });
    const routed = await client.callTool({ name: "route_by_region" }, { region: "Zürich" });
    assert.deepEqual(routed.structuredContent, { region: "Zürich" });
    assert.match(JSON.stringify(client.events), /notifications\/progress/);
    assert.deepEqual(client.faults, []);
  }));
  const calls = (await requestsOf(readRecording(`${cwd}/run.jsonl`, assert.fail)))
    .filter(({ params }) => params.name === "test_streaming_elicitation");
  assert.deepEqual(calls.map(({ questions }) => questions[0]?.answer?.content), [content, content]);
});

Deno.test("the port is guarded, and callers of one stdio server are kept apart", async () => {
  const server = stdioServer({
    "tools/call":
      "async (m, io) => { await io.sleep(30 - m.params.arguments.n); io.send(io.plain(m)); }",
  }, "modern");
  await using proxy = await listen(["proxy", "--", ...server], { env: { MCP_TOKEN: "the-token" } });
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };
  const call = (n: number, headers = {}) =>
    fetch(proxy.url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        authorization: "Bearer the-token",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": "echo",
        ...headers,
      },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "echo", arguments: { n }, _meta },
      }),
    });
  await Promise.all(Array.from({ length: 30 }, async (_, n) => {
    const { id, result } = await (await call(n)).json();
    assert.deepEqual([id, result.content[0].text], [1, `{"n":${n}}`]);
  }));
  const refused = [{ authorization: "Bearer no" }, { origin: "https://a.example" }, {
    "mcp-name": "x",
  }];
  const statuses = await Promise.all(
    refused.map(async (headers) => (await call(0, headers)).status),
  );
  assert.deepEqual(statuses, [401, 403, 400]);
});

Deno.test("OAuth is done for the host, or the error says how to sign in", async () => {
  await using server = oauthStandIn();
  const target = ["proxy", "--url", server.url];
  const [signedIn, refused] = await Promise.all([
    mcplab([...target, "--client-id", GIVEN.id, "--client-credentials"], {
      stdin: LIST,
      env: { MCP_CLIENT_SECRET: GIVEN.secret },
    }),
    mcplab(target, { stdin: LIST }),
  ]);
  assert.deepEqual([signedIn.code, signedIn.json.result.tools[0].name], [0, "echo"]);
  assert.equal(refused.code, 3);
  assert.match(refused.json.error.message, /mcplab login/);
});

Deno.test("a server that is down or cannot run shows in the exit status", async () => {
  using server = httpServer({ "tools/list": () => new Response(null, { status: 503 }) });
  const [down, broken, misused] = await Promise.all([
    mcplab(["proxy", "--url", `${server.url}?key=s3cret-value`], { stdin: LIST }),
    mcplab(["proxy", "--port", "0", ...onDeno("console.error('No config'); Deno.exit(9)")]),
    mcplab(["proxy", "--allow-host", "a.example"]),
  ]);
  assert.deepEqual([down.code, down.json.id, broken.code, misused.code], [4, 0, 4, 2]);
  assert.doesNotMatch(down.stdout + down.stderr, /s3cret/);
  assert.match(broken.stderr, /No config[^]*exited with status 9/);
});
