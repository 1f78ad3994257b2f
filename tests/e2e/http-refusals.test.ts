/** What the client sends again after a refusal, and what it says when it gives up. */
import assert from "node:assert/strict";
import { closedPort } from "../support/closed-port.ts";
import { stdioHost } from "../support/hosts.ts";
import { browse, oauthStandIn } from "../support/oauth-stand-in.ts";
import { ECHO, type Incoming, resultFor } from "../support/plain-replies.ts";
import { mcplab, scratch, start } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

const refusal = (status: number, id: Incoming["id"] | null, code: number, message: string) =>
  Response.json({ jsonrpc: "2.0", id, error: { code, message } }, { status });

/** An `initialize` that opens the sessions s1, s2 and so on. */
function sessions() {
  let count = 0;
  return (message: Incoming) =>
    Response.json(
      resultFor(message, {
        protocolVersion: message.params!.protocolVersion,
        capabilities: { tools: {}, logging: {} },
        serverInfo: { name: "sessions", version: "1" },
      }),
      { headers: { "mcp-session-id": `s${++count}` } },
    );
}

Deno.test("a 404 that carries the call's own error is not sent again", async () => {
  using server = httpServer({
    initialize: sessions(),
    "tools/call": ({ id }) => refusal(404, id, -32602, "No such invoice"),
  });
  const { code, stderr } = await mcplab(["call", "echo", "--url", server.url]);
  await using host = stdioHost(["proxy", "--url", server.url]);
  await host.open("legacy");
  const byCall = server.count("tools/call");
  const { text } = await host.request(1, "tools/call", { name: "echo", arguments: {} });
  assert.deepEqual({ byCall, byProxy: server.count("tools/call") - byCall }, {
    byCall: 1,
    byProxy: 1,
  });
  assert.notEqual(code, 0);
  assert.match(stderr, /No such invoice/);
  assert.deepEqual(JSON.parse(text).error, { code: -32602, message: "No such invoice" });
});

Deno.test("a renewed session gets the whole handshake, with the log level", async () => {
  using server = httpServer({
    initialize: sessions(),
    "logging/setLevel": () => ({}),
    "tools/call": (_, { headers }) =>
      headers.get("mcp-session-id") === "s1"
        ? refusal(404, null, -32001, "Session not found")
        : undefined,
  });
  const run = await mcplab(["call", "echo", "--url", server.url, "--log-level", "debug"]);
  assert.equal(run.code, 0, run.stderr);
  const renewed = server.seen.filter(({ method, headers }) =>
    headers.get("mcp-session-id") === "s2" && !["GET", "DELETE", "tools/list"].includes(method)
  );
  assert.deepEqual(renewed.map(({ method, message }) => [method, message.params?.level]), [
    ["notifications/initialized", undefined],
    ["logging/setLevel", "debug"],
    ["tools/call", undefined],
  ]);
});

Deno.test("after error -32020 the tools are listed again, and the call is retried once", async () => {
  const region = { type: "string", "x-mcp-header": "Region" };
  const changed = { ...ECHO, inputSchema: { type: "object", properties: { region } } };
  await Promise.all([true, false].map(async (relents) => {
    let listings = 0;
    using server = httpServer({
      "tools/list": () => ({ tools: [++listings === 1 ? ECHO : changed] }),
      "tools/call": ({ id }, { headers }) =>
        relents && headers.get("mcp-param-region") === "eu"
          ? undefined
          : refusal(400, id, -32020, "Header mismatch"),
    }, "modern");
    const { code, stderr } = await mcplab(["call", "echo", "region=eu", "--url", server.url]);
    assert.deepEqual(
      server.seen.map(({ method }) => method).filter((method) => method.startsWith("tools/")),
      ["tools/list", "tools/call", "tools/list", "tools/call"],
    );
    assert.equal(code === 0, relents, stderr);
  }));
});

for (const status of [401, 403]) {
  Deno.test(`a ${status} to server/discover alone falls back to initialize`, async () => {
    using server = httpServer({
      "*": ({ method }, { headers }) =>
        method === "server/discover" || headers.get("authorization") !== "Bearer good-token"
          ? new Response("Not allowed", { status })
          : undefined,
    });
    const header = ["-H", "Authorization: Bearer good-token"];
    const { code, stderr } = await mcplab(["call", "echo", "--url", server.url, ...header]);
    assert.equal(code, 0, stderr);
    assert.deepEqual([server.count("initialize"), server.count("tools/call")], [1, 1]);
  });
}

Deno.test("a 401 whose metadata cannot be reached is a want of authorization", async () => {
  using closed = await closedPort();
  const challenge = `Bearer resource_metadata="http://${closed.address}/resource"`;
  using server = httpServer({
    "*": () => new Response(null, { status: 401, headers: { "www-authenticate": challenge } }),
  });
  await Promise.all([["call", "echo"], ["login"]].map(async (command) => {
    const { code, stderr } = await mcplab([...command, "--url", server.url]);
    assert.equal(code, 3, stderr);
    assert.match(stderr, /authoriz/i);
    assert.match(stderr, /metadata/i);
  }));
});

Deno.test("the trace of a refused connection names no cause that was not seen", async () => {
  using closed = await closedPort();
  const url = `http://${closed.address}/mcp`;
  const { code, stderr } = await mcplab(["call", "echo", "--url", url, "--trace"]);
  assert.equal(code, 4, stderr);
  assert.match(stderr, /refused|nothing is listening/i);
  assert.doesNotMatch(stderr, /not (speak|support)/i);
});

Deno.test("every POST of a traced login has its length", async () => {
  await using server = oauthStandIn();
  const posts: { path: string; headers: Headers }[] = [];
  server.override = ({ method, url, headers }) => {
    if (method === "POST") {
      posts.push({ path: new URL(url).pathname, headers: new Headers(headers) });
    }
    return undefined;
  };
  const cwd = scratch();
  const env = { XDG_CONFIG_HOME: `${cwd}/config`, BROWSER: `${cwd}/browser` };
  await using run = start(["login", "--url", server.url, "--trace"], { cwd, env });
  await browse((await run.waitFor("stderr", /http:\S+\/authorize\?\S+(?=\s)/))[0]);
  const { code, stderr } = await run.done;
  assert.equal(code, 0, stderr);
  assert.deepEqual(
    new Set(posts.map(({ path }) => path)),
    new Set(["/mcp", "/register", "/token"]),
  );
  const chunked = posts.filter(({ headers }) =>
    headers.has("transfer-encoding") || !headers.has("content-length")
  );
  assert.deepEqual(chunked.map(({ path }) => path), []);
});
