/** The proxy reaches what the client reaches, and gives each caller its own messages only. */
import assert from "node:assert/strict";
import { HOSTS, httpHost } from "../support/hosts.ts";
import { plainReply } from "../support/plain-replies.ts";
import { eventStream, httpServer, stdioServer } from "../support/scripted-server.ts";

/** An HTTP+SSE server that opens a stream for any request to its URL, even a POST. */
function oldServer() {
  const streams: ReturnType<typeof eventStream>[] = [];
  return httpServer({
    "*": (message, request) => {
      const session = new URL(request.url).searchParams.get("session");
      if (session === null) {
        const stream = eventStream();
        stream.write(`event: endpoint\ndata: /messages?session=${streams.push(stream) - 1}\n\n`);
        return stream.response;
      }
      const reply = plainReply(message, "legacy");
      if (reply) streams[Number(session)]!.send(reply);
      return new Response(null, { status: 202 });
    },
  });
}

for (const [front, startHost] of Object.entries(HOSTS)) {
  Deno.test(`from ${front}, an old server that answers POST with an endpoint works`, async () => {
    using server = oldServer();
    await using host = await startHost(["proxy", "--url", server.url]);
    await host.open("legacy");
    const { text } = await host.request(1, "tools/call", { name: "echo", arguments: { n: 41 } });
    assert.match(text, /"result".*41/);
  });
}

Deno.test("a log message after one caller's reply does not reach the next caller", async () => {
  // The message about a call is written when the next call comes, so the order is certain.
  const server = stdioServer({
    "tools/call": `(m, io) => {
      const params = { level: "info", data: globalThis.last };
      if (params.data) io.send({ jsonrpc: "2.0", method: "notifications/message", params });
      globalThis.last = m.params.arguments.who;
      io.send(io.plain(m));
    }`,
  }, "modern");
  await using host = await httpHost(["proxy", "--", ...server]);
  await host.open("modern");
  const _meta = { "io.modelcontextprotocol/logLevel": "debug" };
  const call = (who: string) =>
    host.request(1, "tools/call", { name: "echo", arguments: { who }, _meta });
  assert.match((await call("caller-a")).text, /"result".*caller-a/);
  const { text } = await call("caller-b");
  assert.match(text, /"result".*caller-b/);
  assert.doesNotMatch(text, /caller-a/);
});

Deno.test("a header that disagrees with the body is refused before any listing", async () => {
  const region = { type: "string", "x-mcp-header": "Region" };
  const server = stdioServer({
    "tools/list": {
      tools: [{ name: "route", inputSchema: { type: "object", properties: { region } } }],
    },
    "tools/call": `() => {
      globalThis.runs = (globalThis.runs ?? 0) + 1;
      return { content: [{ type: "text", text: "run " + runs }] };
    }`,
  }, "modern");
  await using host = await httpHost(["proxy", "--", ...server]);
  await host.open("modern");
  const call = (id: number, headers: object) =>
    host.request(id, "tools/call", { name: "route", arguments: { region: "eu" } }, headers);
  const refused = await call(1, { "mcp-param-region": "us" });
  assert.equal(refused.status, 400, refused.text);
  assert.partialDeepStrictEqual(JSON.parse(refused.text), { id: 1, error: { code: -32020 } });
  assert.match((await call(2, { "mcp-param-region": "eu" })).text, /"run 1"/);
});

for (const [front, era] of [["stdio", "legacy"], ["HTTP", "modern"]] as const) {
  Deno.test(`from ${front}, 64-bit ids are valid and paired`, async () => {
    using server = httpServer({}, era);
    const target = front === "stdio" ? ["--url", server.url] : ["--", ...stdioServer({}, era)];
    await using host = await HOSTS[front](["proxy", "--trace", ...target]);
    await host.open(era);
    // As doubles, the two are equal.
    await Promise.all([9223372036854775807n, 9223372036854775806n].map(async (id, n) => {
      const params = { name: "echo", arguments: { who: `caller-${n}` } };
      const { text } = await host.request(id, "tools/call", params);
      assert.match(text, new RegExp(`"id":${id}[,}]`));
      assert.match(text, new RegExp(`"result".*caller-${n}`));
    }));
    await host[Symbol.asyncDispose]();
    assert.match(host.seen.stderr, /tools\/call/);
    assert.doesNotMatch(host.seen.stderr, /invalid/i);
  });
}
