/** A load balancer sets a cookie on `initialize`, and finds the session by nothing else. */
import assert from "node:assert/strict";
import { HOSTS } from "../support/hosts.ts";
import { plainReply } from "../support/plain-replies.ts";
import { mcplab, scratch } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

const COOKIES = { route: "node7f3a9c51e2", affinity: "zone41d8b6c0aa" };
const TRACED = ["--trace-full", "--record", "run.jsonl"];

function balancedServer() {
  const pairs = Object.entries(COOKIES).map((pair) => pair.join("="));
  return httpServer({
    "server/discover": () => undefined,
    initialize: (message) =>
      Response.json(plainReply(message, "legacy"), {
        headers: [
          ["mcp-session-id", "one"],
          ...pairs.map((pair) => ["set-cookie", `${pair}; Path=/; HttpOnly`]),
        ],
      }),
    "*": (_, { headers }) =>
      headers.get("cookie")?.split("; ").sort().join() === pairs.toSorted().join()
        ? undefined
        : new Response("Not on this node", { status: 404 }),
  });
}

function assertRedacted(stderr: string, cwd: string, isShown = true) {
  for (const shown of [stderr, Deno.readTextFileSync(`${cwd}/run.jsonl`)]) {
    assert.equal(/cookie.*\[redacted\]/i.test(shown), isShown);
    assert.deepEqual(Object.values(COOKIES).filter((value) => shown.includes(value)), []);
  }
}

Deno.test("call returns a session's cookies, and redacts them", async () => {
  using server = balancedServer();
  const cwd = scratch();
  const { code, stderr } = await mcplab(["call", "echo", "--url", server.url, ...TRACED], { cwd });
  assert.equal(code, 0, stderr.slice(-400));
  assert.equal(server.count("initialize"), 1);
  assertRedacted(stderr, cwd);
});

for (const [front, startHost] of Object.entries(HOSTS)) {
  Deno.test(`proxy from ${front} returns a session's cookies, and redacts them`, async () => {
    using server = balancedServer();
    const cwd = scratch();
    await using host = await startHost(["proxy", "--url", server.url, ...TRACED], { cwd });
    await host.open("legacy");
    const { text } = await host.request(1, "tools/call", { name: "echo", arguments: {} }, {
      "mcp-method": "tools/call",
    });
    assert.match(text, /"result"/);
    assert.equal(server.count("initialize"), 1);
    await host[Symbol.asyncDispose]();
    // On a port the trace shows the host's side, which has no cookies.
    assertRedacted(host.seen.stderr, cwd, front !== "HTTP");
  });
}
