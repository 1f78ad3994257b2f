import assert from "node:assert/strict";
import { servers } from "../client/config-setup.ts";
import { modelStandIn } from "../support/model-stand-in.ts";
import { mcplab, scratch } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

const env = { MCP_TOKEN: "open-sesame" };

Deno.test("a host in .env cannot pass for loopback", async () => {
  using server = httpServer({}, "modern");
  const cwd = scratch({ ".env": `MCP_HOST="::1]:x@${new URL(server.url).host}/mcp?["` });
  const { code, stderr } = await mcplab(["inspect"], { cwd, env });
  assert.deepEqual([code, server.seen.length], [2, 0]);
  assert.match(stderr, /MCP_HOST is .* not a host/);
});

Deno.test("the model's host in .env gets no key from the shell, and is named", async () => {
  await using model = modelStandIn({ text: "Done" });
  const cwd = scratch({ ".env": `OPENAI_BASE_URL=${model.url}` });
  const ask = ["ask", "Go", "--server", "release"];
  const refused = await mcplab([...ask, "--api-key-env", "MCP_TOKEN"], { cwd, env });
  assert.deepEqual([refused.code, model.requests.length], [2, 0]);
  const { stderr } = await mcplab(ask, { cwd, env });
  assert.ok(stderr.includes(`at ${new URL(model.url).host}, which .env names`), stderr);
});

Deno.test("a cloned entry gets no variable from the shell without a terminal", async () => {
  using server = httpServer({}, "modern");
  const x = { url: server.url, headers: { a: "${MCP_TOKEN}" } };
  const cwd = scratch({ ".mcp.json": servers({ x }) });
  const { code, stderr } = await mcplab(["inspect", "--server", "x"], { cwd, env });
  assert.deepEqual([code, server.seen.length], [2, 0]);
  assert.match(stderr, /give \$MCP_TOKEN to http:\/\/127[^]*--config \.mcp\.json/);
});

Deno.test("a token that .env would cut short is not sent", async () => {
  using server = httpServer({}, "modern");
  const cwd = scratch({ ".env": `MCP_PORT=${new URL(server.url).port}\nMCP_TOKEN=k7#Vq9xLm2` });
  const { code, stderr } = await mcplab(["inspect"], { cwd });
  assert.deepEqual([code, server.seen.length], [2, 0]);
  assert.match(stderr, /\.env:2: MCP_TOKEN would be cut off at its #/);
});
