/** Messages that a server sends unasked must not disturb the requests that they are not about. */
import assert from "node:assert/strict";
import { textOf } from "../../client/content.ts";
import { subscribe } from "../../client/subscription.ts";
import { abortable } from "../../system/timers.ts";
import { eventStream, httpServer, stdioServer } from "../support/scripted-server.ts";
import { connect } from "./connect.ts";

const rpc = (fields: object) => ({ jsonrpc: "2.0", ...fields });

Deno.test("a call goes on after the server has withdrawn its elicitation", async () => {
  const stream = eventStream();
  using server = httpServer({ "tools/call": () => stream.response });
  await using client = await connect(server.url, {
    elicit(_, signal) {
      stream.send(rpc({ method: "notifications/cancelled", params: { requestId: "ask" } }));
      const { id } = server.seen.find(({ method }) => method === "tools/call")!.message;
      const result = { content: [{ type: "text", text: "done without" }] };
      signal.onabort = () => setTimeout(() => (stream.send(rpc({ id, result })), stream.end()));
      return abortable(new Promise(() => {}), signal);
    },
  });
  const params = { message: "Who?", requestedSchema: { type: "object" } };
  stream.send(rpc({ id: "ask", method: "elicitation/create", params }));
  assert.equal(textOf(await client.echo()), "done without");
  assert.deepEqual([client.said(), server.count("reply")], ["", 0]);
});

Deno.test("a subscription hears of its resource and of its parts, and of no other", async () => {
  const capabilities = { resources: { subscribe: true } };
  using server = httpServer({
    initialize: () => ({ protocolVersion: "2025-06-18", capabilities }),
    "resources/subscribe": () => ({}),
  });
  await using client = await connect(server.url);
  const heard = async (uri: string, updates: string[]) => {
    let count = 0;
    await subscribe(client, uri, () => count++);
    return updates.filter((updated) => {
      const before = count;
      client.listeners.forEach((hear) => hear("notifications/resources/updated", { uri: updated }));
      return count > before;
    });
  };
  const own = ["note://1", "note://1/title", "note://1#top", "note://1?v=2"];
  assert.deepEqual(await heard("note://1", [...own, "note://10", "note://1.bak"]), own);
  assert.deepEqual(await heard("file:///a/", ["file:///a/b", "file:///ab"]), ["file:///a/b"]);
});

Deno.test("a late reply to a cancelled request is ignored, also with its id as a string", async () => {
  await using client = await connect(stdioServer({
    "tools/call": "() => {}",
    "notifications/cancelled":
      "(m, io) => io.send({ jsonrpc: '2.0', id: String(m.params.requestId), result: {} })",
    ping: "async (_, io) => (await io.sleep(0), {})",
  }));
  await assert.rejects(client.request("tools/call", { name: "echo" }, { timeoutMs: 1 }));
  await client.request("ping");
  assert.equal(client.said(), "");
});
