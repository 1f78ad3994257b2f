/** Lines, or HTTP requests, in front of an HTTP server that the test scripts. */
import assert from "node:assert/strict";
import { proxyStreams } from "../../app/serving/proxy.ts";
import { Forwarder } from "../../server/proxy/forwarder.ts";
import { Trace } from "../../trace/trace.ts";
import { targetSender } from "../../transport/connect.ts";
import { HttpTransport } from "../../transport/http-transport.ts";
import type { Connector } from "../../transport/transport.ts";
import { closedPort } from "../support/closed-port.ts";
import { plainReply } from "../support/plain-replies.ts";
import { eventStream, httpServer } from "../support/scripted-server.ts";
import { workspaceWith } from "../support/workspace.ts";

const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };
const INITIALIZE = { id: 0, method: "initialize", params: { protocolVersion: "2025-06-18" } };
const rpc = (fields: object) => JSON.stringify({ jsonrpc: "2.0", ...fields });
const pause = () => new Promise((resolve) => setTimeout(resolve, 2));

async function until(holds: () => unknown) {
  for (let tries = 0; !holds(); tries++) await pause(), assert(tries < 5000, String(holds));
}

function forwarderTo(url: string, ownsAuthorization: boolean, headers = {}) {
  const send = targetSender({ kind: "http", label: "test", url, headers }, new Trace());
  const channel = { url, send, note() {} };
  const connectOld: Connector = (receiver) => new HttpTransport(channel, receiver, true);
  return new Forwarder(channel, { ownsAuthorization, connectOld, report: (failure) => failure });
}

function linesTo(url: string) {
  const lines: string[] = [];
  const workspace = workspaceWith();
  const input = new TransformStream<string, string>();
  const writer = input.writable.getWriter();
  const proxying = proxyStreams(workspace, { kind: "http", label: "test", url, headers: {} }, {
    write: (line) => lines.push(String(line).trimEnd()),
    async read(onChunk) {
      for await (const line of input.readable) onChunk(new TextEncoder().encode(`${line}\n`));
    },
  }, { showsStderr: true, drainSeconds: 1 });
  return {
    lines,
    failures: workspace.said,
    send: (...messages: object[]) => messages.forEach((message) => writer.write(rpc(message))),
    reply: async (id: number) => {
      const found = () => lines.map((line) => JSON.parse(line)).find((one) => one.id === id);
      await until(found);
      return found();
    },
    [Symbol.asyncDispose]: () => writer.close().then(() => proxying).then(() => {}),
  };
}

Deno.test("2026 headers are derived, and a tool's own after one refusal", async () => {
  const inner = {
    properties: { region: { "x-mcp-header": "Region" }, n: { "x-mcp-header": "N" } },
  };
  const tools = [{ name: "größe", inputSchema: { properties: { inner } } }];
  using server = httpServer({
    "tools/list": ({ params }) => params!.cursor ? { tools } : { tools: [], nextCursor: "2" },
    "tools/call": ({ id }, { headers }) =>
      headers.has("mcp-param-region")
        ? undefined
        : new Response(rpc({ id, error: { code: -32020, message: "No" } }), { status: 400 }),
  }, "modern");
  await using host = linesTo(server.url);
  const params = { name: "größe", arguments: { inner: { region: " a\n", n: 0 } }, _meta };
  host.send({ id: 1, method: "tools/call", params });
  assert((await host.reply(1)).result);
  assert.equal(host.lines.length, 1);
  assert.deepEqual([...server.seen.at(-1)!.headers].filter(([name]) => name.startsWith("mcp-")), [
    ["mcp-method", "tools/call"],
    ["mcp-name", "=?base64?Z3LDtsOfZQ==?="],
    ["mcp-param-n", "0"],
    ["mcp-param-region", "=?base64?IGEK?="],
    ["mcp-protocol-version", "2026-07-28"],
  ]);
});

Deno.test("a stream is relayed as it comes, and a 2026 cancellation closes it", async () => {
  const stream = eventStream();
  using server = httpServer({ slow: () => stream.response }, "modern");
  await using host = linesTo(server.url);
  stream.write('data: {"method":"n",\ndata: "x":1.0}\n\n: comment\n\ndata: not JSON\n\n');
  host.send({ id: 1, method: "slow", params: { _meta } });
  await until(() => host.lines.length === 2);
  host.send({ method: "notifications/cancelled", params: { requestId: 1 } });
  await stream.cancelled;
  assert.deepEqual(host.lines, ['{"method":"n",\t"x":1.0}', "not JSON"]);
  assert.equal(server.seen.length, 1);
});

Deno.test("a 2025 session is kept, listened to, resumed, renewed and ended", async () => {
  let sessions = 0;
  const streamOf = (text: string, ends: boolean) => {
    const stream = eventStream();
    stream.write(text);
    if (ends) stream.end();
    return stream.response;
  };
  using server = httpServer({
    initialize: (message) =>
      Response.json(plainReply(message, "legacy"), {
        headers: { "mcp-session-id": `s${++sessions}` },
      }),
    cut: () => streamOf("id: e1\nretry: 1\ndata:\n\n", true),
    GET: (_, { headers }) =>
      streamOf(
        `data: ${
          rpc(headers.get("last-event-id") === "e1" ? { id: 1, result: {} } : { method: "news" })
        }\n\n`,
        false,
      ),
    "tools/list": () => sessions === 1 ? new Response(null, { status: 404 }) : undefined,
  });
  {
    await using host = linesTo(server.url);
    host.send(INITIALIZE, { method: "notifications/initialized" }, { id: 1, method: "cut" });
    assert.deepEqual((await host.reply(1)).result, {});
    await until(() => host.lines.includes(rpc({ method: "news" })));
    host.send({ id: 2, method: "tools/list" });
    assert((await host.reply(2)).result.tools);
    assert.equal(host.lines.filter((line) => line.includes("serverInfo")).length, 1);
  }
  const seen = server.seen.filter(({ method }) => method !== "GET")
    .map(({ method, headers }) => [method, headers.get("mcp-session-id")].join(" ").trim());
  assert.equal(
    seen.join(),
    "initialize,notifications/initialized s1,cut s1,tools/list s1," +
      "initialize,notifications/initialized s2,tools/list s2,DELETE s2",
  );
  assert.equal(server.seen.at(-1)!.headers.get("mcp-protocol-version"), "2025-06-18");
});

Deno.test("a request that HTTP ends without a reply gets an error under its id", async () => {
  using server = httpServer({
    page: () => new Response("<h1>Down</h1>", { status: 503 }),
    empty: () => new Response("", { headers: { "content-type": "text/event-stream" } }),
    nameless: () =>
      new Response(rpc({ id: null, error: { code: 1, message: "Own" } }), { status: 400 }),
    away: () => Response.redirect(server.url.replace("127.0.0.1", "localhost"), 307),
  });
  await using host = linesTo(server.url);
  const cases = { page: /503.*Down/, empty: /without a reply/, nameless: /^Own$/, away: /307/ };
  for (const [id, [method, message]] of Object.entries(cases).entries()) {
    host.send({ id, method });
    assert.match((await host.reply(id)).error.message, message);
  }
  assert.equal(host.failures.length, 3);
});

function post(forwarder: Forwarder, body: string, headers = {}) {
  const all = { "content-type": "application/json", ...headers };
  return forwarder.respond(
    new Request("http://localhost/", { method: "POST", headers: all }),
    body,
  );
}

Deno.test("either front finds the old HTTP+SSE transport", async () => {
  let stream = eventStream();
  using server = httpServer({
    GET() {
      (stream = eventStream()).write("event: endpoint\ndata: /messages\n\n");
      return stream.response;
    },
    "*"(message, { url }) {
      if (!url.endsWith("/messages")) return new Response("No", { status: 405 });
      stream.send(plainReply(message, "legacy"));
      return new Response("Accepted", { status: 202 });
    },
  });
  await using host = linesTo(server.url);
  host.send({ id: 9, method: "server/discover", params: { _meta } }, INITIALIZE);
  host.send({ id: 1, method: "tools/list" });
  assert((await host.reply(9)).error && (await host.reply(1)).result.tools);
  assert.deepEqual(host.failures, []);

  const forwarder = forwarderTo(server.url, false);
  const id = (await post(forwarder, rpc(INITIALIZE))).headers.get("mcp-session-id");
  const listed = await post(forwarder, rpc({ id: 1, method: "tools/list" }), {
    "mcp-session-id": id,
  });
  assert((await listed.json()).result.tools);
  await forwarder.close();
  await stream.cancelled;
});

Deno.test("HTTP passes as it is, without the proxy's own token, and a leaver closes the stream", async () => {
  const stream = eventStream();
  const headers = { "x-own": "1", "access-control-allow-origin": "*" };
  using server = httpServer({
    odd: () => new Response("not JSON ", { status: 418, headers }),
    slow: () => stream.response,
  });
  const forwarder = forwarderTo(server.url, true, { "x-key": "k" });
  const given = { authorization: "Bearer own", cookie: "c=1", "mcp-param-x": "y" };
  const response = await post(forwarder, '{"method":"odd"}', given);
  assert.deepEqual([response.status, await response.text()], [418, "not JSON "]);
  assert.deepEqual(Object.keys(headers).map((name) => response.headers.get(name)), ["1", null]);
  const seen = server.seen[0]!.headers;
  assert.deepEqual([...Object.keys(given), "x-key"].map((name) => seen.get(name)), [
    null,
    null,
    "y",
    "k",
  ]);
  assert.equal((await post(forwarder, "{}", { via: seen.get("via") })).status, 508);

  stream.write("data: first\n\n");
  const reader = (await post(forwarder, rpc({ id: 1, method: "slow" }))).body!.getReader();
  let text = "";
  while (!text.includes("data: first")) {
    text += new TextDecoder().decode((await reader.read()).value);
  }
  await reader.cancel();
  await stream.cancelled;
  await forwarder.idle();
});

Deno.test("callers without a session never get each other's cookies", async () => {
  using server = httpServer({
    "server/discover": (_, { headers }) =>
      Response.json({}, { headers: { "set-cookie": `of=${headers.get("x-api-key")}` } }),
  }, "modern");
  const forwarder = forwarderTo(server.url, false);
  const cookieSent = async (key: string, method: string) => {
    const headers = { "x-api-key": key, "mcp-method": method, traceparent: crypto.randomUUID() };
    const request = new Request(server.url, { method: "POST", headers });
    await (await forwarder.respond(request, rpc({ id: 1, method, params: { _meta } }))).text();
    return server.seen.at(-1)!.headers.get("cookie");
  };
  await cookieSent("ada", "server/discover");
  assert.equal(await cookieSent("bo", "tools/list"), null);
  assert.equal(await cookieSent("ada", "tools/list"), null);
  await forwarder.close();
});

Deno.test("each request of a batch gets an error if the server cannot be reached", async () => {
  using closed = await closedPort();
  const forwarder = forwarderTo(`http://${closed.address}/mcp`, false);
  const batch = [{ id: 1, method: "a" }, { method: "b" }, { id: 2, method: "c" }].map(rpc);
  const request = new Request("http://localhost/", { method: "POST" });
  const replies = await (await forwarder.respond(request, `[${batch}]`)).json();
  assert.deepEqual([replies].flat().map(({ id, error }) => [id, error.code]), [
    [1, -32603],
    [2, -32603],
  ]);
  await forwarder.close();
});
