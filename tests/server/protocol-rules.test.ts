/** Large ids, batches, cursors and missing resources, on each transport and on both paths. */
import { ProtocolError } from "@modelcontextprotocol/server";
import assert from "node:assert/strict";
import { parseJson } from "../../protocol/json.ts";
import { LISTINGS } from "../../protocol/methods.ts";
import type { ServerDefinition } from "../../server/definition.ts";
import { toolkit } from "../../server/toolkit.ts";
import { ENVELOPE, HEADERS, hosting, INITIALIZE, messagesOf, until, WAYS } from "./hosting.ts";

const LARGE = ["9223372036854775807", "9223372036854775806", "-9223372036854775808", `${2 ** 53}`];

const tools = [
  toolkit.tool({
    name: "work",
    description: "",
    run: (_, { progress }) => progress(1).then(() => "done"),
  }),
  toolkit.tool({ name: "hang", description: "", run: () => new Promise(() => {}) }),
];

const setup: ServerDefinition["setup"] = (server, { ResourceTemplate }) => {
  server.registerPrompt("p", {}, () => ({ messages: [] }));
  server.registerResource("r", new ResourceTemplate("gone://{id}", { list: undefined }), {}, () => {
    throw new ProtocolError(-32002, "It is gone.");
  });
};

const request = (id: unknown, method: string, params: object = {}) => ({
  jsonrpc: "2.0",
  id,
  method,
  params,
});
const cancel = (requestId: unknown) => ({
  jsonrpc: "2.0",
  method: "notifications/cancelled",
  params: { requestId },
});

/** A connection after its handshake. `received` grows as responses end or lines come. */
async function open(
  server: Awaited<ReturnType<typeof hosting>>,
  way: "http" | "stdio",
  version: string,
) {
  // deno-lint-ignore no-explicit-any
  const received: any[] = [];
  const isModern = version === "2026-07-28";
  const headers: Record<string, string> = { ...HEADERS };
  const stdio = server.stdio((line) => received.push(parseJson(line)));
  // deno-lint-ignore no-explicit-any
  const send = async (message: any) => {
    if (isModern && !Array.isArray(message)) {
      message.params._meta = { ...ENVELOPE, ...message.params._meta };
      headers["mcp-protocol-version"] = version;
      headers["mcp-method"] = message.method;
      headers["mcp-name"] = message.params.name ?? message.params.uri ?? "";
    }
    const body = JSON.stringify(message);
    if (way === "stdio") return stdio.receive(body);
    const response = await server.send({ method: "POST", headers, body });
    const session = response.headers.get("mcp-session-id");
    if (session) headers["mcp-session-id"] = session;
    received.push(...await messagesOf(response));
  };
  const ask = async (message: unknown, count = 1) => {
    await send(message);
    await until(() => received.length >= count);
    return received.splice(0);
  };
  const params = { ...INITIALIZE.params, protocolVersion: version };
  const id = parseJson(LARGE[0]!);
  const [reply] = await ask(
    isModern ? request(id, "tools/list") : request(id, "initialize", params),
  );
  assert.ok(reply.result);
  assert.equal(JSON.stringify(reply.id), LARGE[0]);
  return { send, ask, received };
}

for (const [era, way] of WAYS) {
  const version = era === "modern" ? "2026-07-28" : "2025-11-25";

  for (const direct of [true, false]) {
    const where = `${era}, ${way}, ${direct ? "direct" : "SDK"}`;

    Deno.test(`a large id and progress token come back digit for digit: ${where}`, async () => {
      const logged: unknown[] = [];
      const log = { call: (id: unknown) => logged.push(id), fault() {} };
      await using server = await hosting({ tools }, { direct, log });
      const { ask } = await open(server, way, version);
      for (const text of [...LARGE, `"${LARGE[0]}"`]) {
        const id = parseJson(text);
        const params = { name: "work", _meta: { progressToken: id } };
        const [progress, reply] = await ask(request(id, "tools/call", params), 2);
        assert.equal(reply.result.content[0].text, "done");
        const [refusal] = await ask(request(id, "no/such"));
        assert.equal(refusal.error.code, -32601);
        for (const echoed of [progress.params.progressToken, reply.id, refusal.id, logged.pop()]) {
          assert.equal(JSON.stringify(echoed), text);
        }
      }
    });

    // A 2026 client cancels over HTTP by hanging up, which needs no id.
    if (era === "modern" && way === "http") continue;
    Deno.test(`a cancellation tells two large ids apart: ${where}`, async () => {
      const logged: string[] = [];
      let started = 0;
      const run = () => new Promise(() => started++);
      await using server = await hosting({ tools: [{ name: "hang", description: "", run }] }, {
        direct,
        log: {
          call: (id, _, status) => logged.push(`${JSON.stringify(id)} ${status}`),
          fault() {},
        },
      });
      const { send, received } = await open(server, way, version);
      const ids = LARGE.slice(0, 2);
      const calls = ids.map((id) => send(request(parseJson(id), "tools/call", { name: "hang" })));
      await until(() => started === 2);
      for (const id of ids) {
        await send(cancel(parseJson(id)));
        await until(() => logged.length > 0);
        assert.deepEqual(logged.splice(0), [`${id} cancelled`]);
      }
      await Promise.all(calls);
      assert.deepEqual(received, []);
    });
  }

  Deno.test(`a junk cursor and a missing resource have their codes: ${era}, ${way}`, async () => {
    await using server = await hosting({ tools, setup });
    const { ask } = await open(server, way, version);
    const codeOf = async (method: string, params: object) =>
      (await ask(request(1, method, params)))[0].error?.code;
    const { skills: _unoffered, ...offered } = LISTINGS;
    for (const { method } of Object.values(offered)) {
      for (const cursor of ["junk", 5]) assert.equal(await codeOf(method, { cursor }), -32602);
      assert.equal(await codeOf(method, { cursor: "" }), undefined);
    }
    for (const uri of ["none://a", "gone://a"]) {
      assert.equal(await codeOf("resources/read", { uri }), era === "legacy" ? -32002 : -32602);
    }
    assert.equal(await codeOf("prompts/get", { name: "none" }), -32602);
  });
}

Deno.test("a setup that does its own paging gets its cursors", async () => {
  await using server = await hosting({
    setup({ server }) {
      server.registerCapabilities({ prompts: {} });
      server.setRequestHandler(
        "prompts/list",
        ({ params }) =>
          params?.cursor ? { prompts: [{ name: "b" }] } : { prompts: [], nextCursor: "2" },
      );
    },
  });
  const { ask } = await open(server, "http", "2026-07-28");
  const [reply] = await ask(request(1, "prompts/list", { cursor: "2" }));
  assert.deepEqual(reply.result.prompts, [{ name: "b" }]);
});

// deno-lint-ignore no-explicit-any
const outcomesOf = (replies: any[]) =>
  replies.map(({ id, error }) => `${JSON.stringify(id)} ${error?.code ?? "ok"}`).sort();

for (const way of ["stdio", "http"] as const) {
  for (const direct of [true, false]) {
    const where = `${way}, ${direct ? "direct" : "SDK"}`;

    Deno.test(`a batch is answered in 2025-03-26, without what was cancelled: ${where}`, async () => {
      await using server = await hosting({ tools }, { direct });
      const { send, ask, received } = await open(server, way, "2025-03-26");
      const batch = send([
        request(1, "ping"),
        request(parseJson(LARGE[0]!), "tools/call", { name: "work" }),
        { jsonrpc: "2.0", method: "notifications/initialized" },
        request("1", "no/such"),
        request(2, "tools/call", { name: "hang" }),
        request(3, "tools/call", { name: "hang" }),
      ]);
      await until(() => server.outcomes.length === 1);
      await send([cancel(2)]);
      await until(() => server.outcomes.length === 2);
      assert.deepEqual(received, []);
      await send(cancel(3));
      await batch;
      await until(() => received.length > 0);
      // Over HTTP, the replies are the events of one stream.
      assert.equal(received.length, way === "stdio" ? 1 : 3);
      const expected = ['"1" -32601', "1 ok", `${LARGE[0]} ok`];
      assert.deepEqual(outcomesOf(received.splice(0).flat()), expected);
      assert.deepEqual(outcomesOf(await ask([])), ["null -32600"]);
    });

    Deno.test(`later versions refuse a batch: ${where}`, async () => {
      await using server = await hosting({ tools }, { direct });
      for (const version of ["2025-06-18", "2025-11-25", "2026-07-28", "1999-01-01"]) {
        const { ask } = await open(server, way, version);
        const replies = await ask([request(1, "tools/call", { name: "work" })]);
        assert.deepEqual(outcomesOf(replies), ["null -32600"], version);
      }
      assert.deepEqual(server.outcomes, []);
    });
  }
}

Deno.test("over stdio, each faulty part of a batch gets its own error", async () => {
  await using server = await hosting({ tools });
  const { ask } = await open(server, "stdio", "2025-03-26");
  const [replies] = await ask([5, request(1, "ping"), request(1, "ping"), INITIALIZE]);
  assert.deepEqual(outcomesOf(replies), ['"opening" -32600', "1 -32600", "1 ok", "null -32600"]);
});
