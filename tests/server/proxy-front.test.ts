/** HTTP callers in front of a server whose lines the test reads and writes. */
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { Failure } from "../../failure.ts";
import { splice } from "../../protocol/json-text.ts";
import { parseMessage } from "../../protocol/message.ts";
import { HttpFront } from "../../server/proxy/http-front.ts";
import { StdioFront } from "../../server/proxy/stdio-front.ts";
import { sleep } from "../../system/timers.ts";
import { inMemory } from "../../transport/memory.ts";
import { RestartableTransport } from "../../transport/restartable.ts";

const META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};
const SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId";
const rpc = (fields: object) => JSON.stringify({ jsonrpc: "2.0", ...fields });

function fronted(maxSessions?: number) {
  const servers: { got: string[]; say(line: string): void; stop(): void; stopped: boolean }[] = [];
  const front = new HttpFront(
    (receiver) => {
      const say = (line: string) => receiver.onMessage(parseMessage(line));
      const end = Promise.withResolvers<Failure>();
      const stop = () => {
        server.stopped = true;
        return Promise.resolve(end.resolve(new Failure("unreachable", "It is gone.")));
      };
      const server = { got: [] as string[], say, stop, stopped: false };
      servers.push(server);
      return {
        send: ({ text }) => Promise.resolve(void server.got.push(text)),
        ended: end.promise,
        close: stop,
      };
    },
    () => {},
    { maxSessions },
  );
  const send = (body: string, headers: Record<string, string> = {}, init: RequestInit = {}) =>
    front.respond(
      new Request("http://localhost/", {
        method: "POST",
        headers: { "content-type": "application/json", ...headers },
        ...init,
      }),
      body,
    );
  return {
    servers,
    send,
    modern: (method: string, init?: RequestInit) =>
      send(
        rpc({ method, params: { _meta: { ...META, progressToken: 1 } }, id: 1 }),
        { "mcp-protocol-version": "2026-07-28", "mcp-method": method },
        init,
      ),
    async session() {
      const opening = send(rpc({ id: 0, method: "initialize" }));
      await new Promise((resolve) => setTimeout(resolve));
      const server = servers.at(-1)!;
      server.say(rpc({ id: 0, result: {} }));
      return {
        server,
        headers: { "mcp-session-id": (await opening).headers.get("mcp-session-id")! },
      };
    },
    [Symbol.asyncDispose]: () => front.close(),
  };
}

async function linesOf(response: Response | Promise<Response>) {
  const text = await (await response).text();
  return text.startsWith("{")
    ? [text]
    : [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => data);
}

Deno.test("2026 callers with the same id and token get only what is theirs", async () => {
  await using proxy = fronted();
  const waiting = [proxy.modern("a"), proxy.modern("b"), proxy.modern("subscriptions/listen")];
  const { got, say } = proxy.servers[0]!;
  const [a, b, listener] = got.map((line) => JSON.parse(line).id);
  const progress = (progressToken: unknown) =>
    rpc({ method: "notifications/progress", params: { progressToken } });
  const change = (id: unknown) => rpc({ method: "n", params: { _meta: { [SUBSCRIPTION]: id } } });
  const spaced = (id: unknown) =>
    `{ "result": {"id": 1.0, "l": [{"id": 2}]} , "id": ${JSON.stringify(id)} }`;
  await proxy.send(rpc({ method: "notifications/cancelled", params: { requestId: a } }));
  say(rpc({ method: "notifications/message", params: { data: "whose?" } }));
  say(rpc({ id: null, error: { code: -32600, message: "whose?" } }));
  say(progress(b));
  say(change(listener));
  say(spaced(b));
  say(progress(b));
  say(rpc({ id: a, result: { of: "a" } }));
  say(rpc({ id: listener, result: {} }));
  assert.deepEqual(await Promise.all(waiting.map(linesOf)), [
    [rpc({ id: 1, result: { of: "a" } })],
    [progress(1), spaced(1)],
    [change(1), rpc({ id: 1, result: {} })],
  ]);
  assert.deepEqual([proxy.servers.length, got.length], [1, 3]);
});

Deno.test("a 2026 caller that leaves is cancelled, and the next hears nothing of it", async () => {
  await using proxy = fronted();
  const leaving = new AbortController();
  const log = rpc({ method: "notifications/message", params: { data: "of the first" } });
  const first = proxy.modern("a", { signal: leaving.signal });
  const { got, say } = proxy.servers[0]!;
  say(log);
  leaving.abort();
  assert.deepEqual(await linesOf(first), [log]);
  const second = proxy.modern("a");
  const [request, cancel, next] = got.map((line) => JSON.parse(line));
  assert.equal(cancel.params.requestId, request.id);
  say(log);
  say(rpc({ id: request.id, result: { late: true } }));
  say(rpc({ id: next.id, result: {} }));
  assert.deepEqual(await linesOf(second), [rpc({ id: 1, result: {} })]);
});

Deno.test("each 2025 session has its own server, and its messages pass unchanged", async () => {
  await using proxy = fronted();
  const [one, two] = [await proxy.session(), await proxy.session()];
  const request = '{"id":1, "method":"tools/call","params":{"n":1.50}}';
  const [first, second] = [proxy.send(request, one.headers), proxy.send(request, two.headers)];
  const stream = await proxy.send("", one.headers, { method: "GET" });
  const lines = [rpc({ id: 1, method: "elicitation/create" }), '{"id":1, "result":"invalid"}'];
  const change = rpc({ method: "notifications/tools/list_changed" });
  [change, ...lines].forEach((line) => one.server.say(line));
  assert.deepEqual(await linesOf(first), lines);
  assert.deepEqual([one.server.got[1], two.server.got[1]], [request, request]);

  const invalid = proxy.send("{oops", one.headers);
  one.server.say(rpc({ id: null, error: { code: -32700, message: "No" } }));
  assert.deepEqual([(await invalid).status, one.server.got[2]], [400, "{oops"]);

  await proxy.send("", one.headers, { method: "DELETE" });
  assert.deepEqual([await linesOf(stream), one.server.stopped], [[change], true]);
  two.server.stop();
  assert.equal((await second).status, 502);
  assert.match((await (await second).json()).error.message, /It is gone/);
  assert.equal((await proxy.send(request, two.headers)).status, 404);
});

Deno.test("a server that was only probed, and the longest idle one at the cap, are stopped", async () => {
  await using proxy = fronted(1);
  const probe = proxy.modern("server/discover");
  await proxy.session();
  const { headers } = await proxy.session();
  assert.deepEqual(proxy.servers.map(({ stopped }) => stopped), [true, true, false]);
  assert.equal((await probe).status, 502);
  await proxy.send("", headers, { method: "GET" });
  assert.equal((await proxy.send(rpc({ id: 0, method: "initialize" }))).status, 503);
});

Deno.test("splicing changes the one value and nothing else", async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), fc.string(), (before, inside, id) => {
      const write = (id: unknown) =>
        JSON.stringify(
          { before, params: { inside, id: 0, token: id }, id, after: [{ id: 0 }] },
          null,
          1,
        );
      assert.equal(splice(write(id), { id: 7, "params.token": 7 }), write(7));
    }),
    { seed: 6, numRuns: 200 },
  );
});

Deno.test("each request of a batch is answered when the server ends", async () => {
  await using proxy = fronted();
  const { server, headers } = await proxy.session();
  const response = proxy.send(`[${[1, 2, 3].map((id) => rpc({ id, method: "a" }))}]`, headers);
  server.say(rpc({ id: 2, result: {} }));
  server.stop();
  const replies = (await linesOf(response)).map((line) => JSON.parse(line!));
  assert.deepEqual(replies.map(({ id, error }) => [id, error?.code]), [
    [2, undefined],
    [1, -32603],
    [3, -32603],
  ]);
});

Deno.test("a restart fails the rest of a batch that was answered in part", async () => {
  const answersFirst = inMemory((send) => () => send(parseMessage(rpc({ id: 1, result: {} }))));
  const lines: string[] = [];
  const front = new StdioFront(
    (receiver) => new RestartableTransport(answersFirst, receiver),
    (line) => lines.push(line),
  );
  front.receive(`[${[1, 2].map((id) => rpc({ id, method: "a" }))}]`);
  await sleep(0);
  await (front.transport as RestartableTransport).restart();
  await sleep(0);
  assert.deepEqual(lines.map((line) => JSON.parse(line).id), [1, 2]);
  assert.match(lines[1]!, /was restarted/);
});
