import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import everything from "../../server/examples/everything/server.ts";
import { toolkit } from "../../server/toolkit.ts";
import { HEADERS, hosting, INITIALIZE, legacy, messagesOf, rpc, until, WAYS } from "./hosting.ts";

type Server = Awaited<ReturnType<typeof hosting>>;

async function statusOf(server: Server, session: string) {
  const response = await server.send(legacy(rpc("ping"), session));
  await response.text();
  return response.status;
}

const inSession = (server: Server, method: string, session: string) =>
  server.send({ method, headers: { ...HEADERS, "mcp-session-id": session } });

for (const direct of [true, false]) {
  const path = direct ? "direct" : "SDK";

  Deno.test(`${path}: at the cap the idlest session makes room, and one with a stream stays`, async () => {
    await using server = await hosting({}, { maxSessions: 3, direct });
    const [listening, used, idle] = [
      await server.session(),
      await server.session(),
      await server.session(),
    ];
    const stream = await inSession(server, "GET", listening);
    await sleep(3);
    await statusOf(server, used);
    const latest = await server.session();
    const statuses = [listening, used, idle, latest].map((id) => statusOf(server, id));
    assert.deepEqual(await Promise.all(statuses), [200, 200, 404, 200]);
    for (const id of [used, latest]) await inSession(server, "GET", id);
    assert.equal((await server.send(legacy(INITIALIZE))).status, 503);
    await stream.body!.cancel();
    await until(() => server.session());
    assert.equal(await statusOf(server, listening), 404);
  });

  Deno.test(`${path}: a session ends on DELETE, or when it has been idle`, async () => {
    await using server = await hosting({}, { sessionIdleSeconds: 0.1, direct });
    const deleted = await server.session();
    assert.equal((await inSession(server, "DELETE", deleted)).status, 200);
    assert.equal(await statusOf(server, deleted), 404);
    const listening = await server.session();
    await inSession(server, "GET", listening);
    const idle = await server.session();
    await sleep(250);
    assert.deepEqual([await statusOf(server, idle), await statusOf(server, listening)], [404, 200]);
  });
}

Deno.test("a 2025 request without a session is served on its own", async () => {
  await using server = await hosting({});
  const [reply] = await messagesOf(await server.send(legacy(rpc("tools/list"))));
  assert.deepEqual(reply.result, { tools: [] });
  assert.equal((await server.send({ headers: HEADERS })).status, 405);
});

Deno.test("an initialize too large to keep is refused", async () => {
  await using server = await hosting({});
  const params = { ...INITIALIZE.params, clientInfo: { name: "x".repeat(40_000), version: "1" } };
  assert.equal((await server.send(legacy({ ...INITIALIZE, params }))).status, 413);
});

for (const [era, way] of WAYS) {
  Deno.test(`${era} ${way}: only a subscriber hears that a resource changed`, async () => {
    await using server = await hosting(everything(toolkit));
    await using subscriber = await server.client(era, way);
    await using other = await server.client(era, way);
    const heard = new Set<string>();
    for (const [name, client] of Object.entries({ subscriber, other })) {
      client.setNotificationHandler(
        "notifications/resources/updated",
        ({ params }) => void heard.add(`${name} ${params.uri}`),
      );
    }
    const uri = "test://watched-resource";
    if (era === "modern") await subscriber.listen({ resourceSubscriptions: [uri] });
    else await subscriber.subscribeResource({ uri });
    await until(() => other.callTool({ name: "touch_resource" }).then(() => heard.size > 0));
    await other.listTools();
    assert.deepEqual([...heard], [`subscriber ${uri}`]);
  });
}

Deno.test("a session whose setup throws gives up its place", async () => {
  let isBroken = false;
  const setup = () => assert.ok(!isBroken);
  await using server = await hosting({ setup }, { maxSessions: 1 });
  isBroken = true;
  assert.equal((await server.send(legacy(INITIALIZE))).status, 500);
  isBroken = false;
  assert.ok(await server.session());
});
