/** HTTP_PROXY is set, and NO_PROXY is not. */
import assert from "node:assert/strict";
import { closedPort } from "../support/closed-port.ts";
import { modelStandIn } from "../support/model-stand-in.ts";
import { mcplab } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

Deno.test("a loopback server and a loopback model are reached directly", async () => {
  using proxy = httpServer({ "*": () => new Response(null, { status: 502 }) });
  using server = httpServer();
  await using model = modelStandIn([{ calls: [{ name: "echo" }] }, { text: "Done." }]);
  const url = server.url.replace("127.0.0.1", "localhost");
  const { code, stdout, stderr } = await mcplab(
    ["ask", "Echo", "--allow", "echo", "--url", url, "--base-url", model.url],
    { env: { HTTP_PROXY: new URL(proxy.url).origin } },
  );
  assert.deepEqual(proxy.seen.map(({ url }) => url), []);
  assert.deepEqual([code, server.count("tools/call")], [0, 1], stderr);
  assert.match(stdout, /Done/);
});

Deno.test("another host is reached through the proxy, and its failure names the proxy", async () => {
  using proxy = httpServer();
  using closed = await closedPort();
  const through = (address: string) =>
    mcplab(["call", "echo", "--url", "http://mcp.invalid/mcp"], {
      env: { HTTP_PROXY: `http://user:s3cret-value@${address}` },
    });
  const [working, down] = await Promise.all([new URL(proxy.url).host, closed.address].map(through));
  assert.deepEqual([working!.code, proxy.count("tools/call")], [0, 1], working!.stderr);
  assert.equal(down!.code, 4);
  assert.match(down!.stderr, /proxy/i);
  assert.ok(down!.stderr.includes(closed.address), down!.stderr);
  assert.doesNotMatch(down!.stderr, /s3cret/);
});
