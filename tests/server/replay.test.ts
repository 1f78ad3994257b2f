import assert from "node:assert/strict";
import { type Elicit, elicitationHandler } from "../../client/handlers.ts";
import { Session } from "../../client/session.ts";
import { type JsonObject, parseJson } from "../../protocol/json.ts";
import { HttpFront } from "../../server/proxy/http-front.ts";
import { ReplayConnection } from "../../server/replay/connection.ts";
import { recordedServers } from "../../server/replay/recorded-server.ts";
import { Script } from "../../server/replay/script.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { Trace } from "../../trace/trace.ts";
import { inMemory } from "../../transport/memory.ts";
import { IN_PROCESS_URL } from "../../transport/target.ts";
import { asSend } from "../support/fetching.ts";
import { exchange, said, text } from "../trace/recording-events.ts";

const tool = (name: string) => ({ name, inputSchema: { type: "object" }, custom: [null] });
const GREETING = {
  protocolVersion: "2025-11-25",
  capabilities: { tools: {}, resources: {}, prompts: {} },
  serverInfo: { name: "recorded", version: "7" },
  instructions: "Be brief.",
};
const opening = (names: string[], server = "one") => [
  ...exchange("initialize", {}, GREETING, server),
  ...exchange("tools/list", {}, { tools: names.map(tool) }, server),
];
const called = (name: string, args: object, outcome: object, server = "one") =>
  exchange("tools/call", { name, arguments: args, _meta: { progressToken: 9 } }, outcome, server);

for (const protocol of ["modern", "legacy"] as const) {
  const replaying = async (events: TraceEvent[], { elicit }: { elicit?: Elicit } = {}) => {
    const script = new Script([await recordedServers("run.jsonl", events)]);
    const front = new HttpFront(
      inMemory((send) => {
        const connection = new ReplayConnection(script, send);
        return (message) => connection.receive(message);
      }),
      assert.fail,
    );
    const inProcess = asSend(async (request) => front.respond(request, await request.text()));
    const client = await Session.open(
      { kind: "http", label: "run", url: IN_PROCESS_URL, headers: {}, inProcess },
      { trace: new Trace(), protocol, handlers: [elicitationHandler(elicit)] },
    );
    return Object.assign(client, {
      call: async (name: string, args: JsonObject = {}) =>
        ((await client.callTool({ name }, args)).content as { text: string }[])[0]!.text,
      [Symbol.asyncDispose]: () => client.close().then(() => front.close()),
    });
  };

  Deno.test(`the catalog is the recorded one, and what nobody listed is not offered, ${protocol}`, async () => {
    await using client = await replaying([
      ...exchange("initialize", {}, GREETING),
      ...exchange("tools/list", {}, { tools: [tool("a")], nextCursor: "" }),
      ...exchange("tools/list", { cursor: "" }, { tools: [{ name: "b", description: null }] }),
      ...exchange("resources/read", { uri: "x://1" }, { contents: [{ uri: "x://1", text: "t" }] }),
    ]);
    const { protocolVersion: _version, ...catalog } = await client.catalog();
    assert.deepEqual(catalog, {
      server: GREETING.serverInfo,
      capabilities: { tools: {}, resources: {} },
      instructions: "Be brief.",
      tools: [tool("a"), { name: "b", description: null }],
      resources: [{ uri: "x://1", name: "x://1" }],
      resourceTemplates: [],
      prompts: [],
    });
    const result = await client.readResource("x://1");
    assert.deepEqual(result.contents, [{ uri: "x://1", text: "t" }]);
    assert.equal("resultType" in result, protocol === "modern");
  });

  Deno.test(`calls are answered in order, as recorded, and never made up, ${protocol}`, async () => {
    const big = (digit: number) => parseJson(`{"n":900719925474099${digit}1}`) as JsonObject;
    await using client = await replaying([
      ...opening(["next", "find", "fail"]),
      ...called("next", {}, { code: -32020, message: "A header is missing." }),
      ...called("next", {}, text("1")),
      ...called("next", {}, text("2")),
      ...called("find", { b: 2, a: "Anna Keller" }, text("U1")),
      ...called("find", { a: "Zoltan" }, text("U2")),
      ...called("find", big(3), { ...text("big"), structuredContent: big(5) }),
      ...called("find", { password: "[redacted]", note: "is [redacted]" }, text("in")),
      ...called("fail", {}, { code: 7, message: "Not today", data: big(1) }),
      ...exchange("prompts/get", { name: "p", arguments: { x: "1" } }, { messages: [] }),
    ]);
    assert.deepEqual([await client.call("next"), await client.call("next")], ["1", "2"]);
    await assert.rejects(client.call("next"), /recorded 2 times, with different results/);
    for (const _ of [1, 2]) {
      assert.equal(await client.call("find", { a: "Anna Keller", b: 2 }), "U1");
    }
    assert.equal(await client.call("find", { password: "hunter22", note: "is hunter22" }), "in");
    const { structuredContent } = await client.callTool({ name: "find" }, big(3));
    assert.equal(JSON.stringify(structuredContent), '{"n":90071992547409951}');
    await assert.rejects(client.call("find", big(4)), /nearest is .*90071992547409931/);
    await assert.rejects(client.call("find", { a: "Zolten" }), /nearest is .* \{"a":"Zoltan"\}/);
    await assert.rejects(client.call("fail"), {
      error: { code: 7, message: "Not today", data: big(1) },
    });
    assert.deepEqual((await client.getPrompt("p", { x: "1" })).messages, []);
    await assert.rejects(client.getPrompt("p", { x: "2" }), /The recording has no prompts\/get/);
  });

  Deno.test(`recorded questions are asked again, and the answer picks the result, ${protocol}`, async () => {
    const params = { message: "Delete?", requestedSchema: { type: "object", properties: {} } };
    const answered = (action: string) => [
      said("client", { id: 1, method: "tools/call", params: { name: "delete" } }),
      said("server", { id: 5, method: "elicitation/create", params }),
      said("client", { id: 5, result: { action } }),
      said("server", { id: 1, result: text(`after ${action}`) }),
    ];
    const actions = ["decline", "accept", "cancel"] as const;
    const asked: string[] = [];
    await using client = await replaying(
      [...opening(["delete"]), ...answered("accept"), ...answered("decline")],
      { elicit: ({ message }) => Promise.resolve({ action: actions[asked.push(message) - 1]! }) },
    );
    assert.equal(await client.call("delete"), "after decline");
    assert.equal(await client.call("delete"), "after accept");
    await assert.rejects(client.call("delete"), /no .* answered with \[\{"action":"cancel"\}\]/);
    assert.deepEqual(asked, ["Delete?", "Delete?", "Delete?"]);
  });

  Deno.test(`several servers are one, and a list changes when it did, ${protocol}`, async () => {
    await using client = await replaying([
      ...opening(["search", "unlock"]),
      ...opening(["search"], "two"),
      ...called("search", {}, text("of two"), "two"),
      ...called("unlock", {}, text("open")),
      ...exchange("tools/list", {}, { tools: ["search", "extra"].map(tool) }),
      ...called("search", {}, text("of one")),
    ]);
    const names = async () => (await client.listTools()).map(({ name }) => name);
    assert.deepEqual(await names(), ["one__search", "unlock", "two__search"]);
    assert.equal(await client.call("two__search"), "of two");
    await client.call("unlock");
    assert.deepEqual(await names(), ["one__search", "extra", "two__search"]);
    assert.equal(await client.call("one__search"), "of one");
  });
}

Deno.test("a recording with no server, or without the one named, is refused", async () => {
  await assert.rejects(recordedServers("r.jsonl", []), /holds no reply/);
  await assert.rejects(recordedServers("r.jsonl", opening([]), "two"), { hint: "It has one." });
});

Deno.test("one recording's catalog describes the calls of another", async () => {
  const run = await recordedServers("a", called("find", { id: "007", n: 1 }, text("U1"), "url"));
  const properties = { id: { type: "string" }, n: {} };
  assert.partialDeepStrictEqual(new Script([run]).list("tools/list").result, {
    tools: [{ name: "find", inputSchema: { properties } }],
  });
  const both = new Script([run, await recordedServers("b", opening(["find"]))]);
  assert.deepEqual(both.list("tools/list").result, { tools: [tool("find")] });
  assert.deepEqual(
    both.calls.play("tools/call", { name: "find", arguments: { n: 1, id: "007" } }, []).result,
    text("U1"),
  );
});
