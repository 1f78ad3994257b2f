import assert from "node:assert/strict";
import { COUNTER, COUNTER_SERVER } from "../support/counter-server.ts";
import { listen, mcplab, scratch } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";
import { workspaceWith } from "../support/workspace.ts";

const FILTER = 'enabled_tools = ["count", "pid"]\ndisabled_tools = ["pid"]';
const TARGET = ["--server", "x", "--config", "config.toml"];
const folderWith = (target: string) =>
  scratch({ "counter.js": COUNTER_SERVER, "config.toml": `[mcp_servers.x]\n${target}\n${FILTER}` });

Deno.test("a tool that an entry turns off is neither listed nor called", async () => {
  const tools = ["count", "pid", "die"].map((name) => ({ name, inputSchema: { type: "object" } }));
  using server = httpServer({ "tools/list": () => ({ tools }) });
  const cwd = folderWith(`url = "${server.url}"`);
  await using workspace = workspaceWith({}, { folder: cwd });
  await using proxy = await listen(["proxy", ...TARGET], { cwd });
  for (const spec of [{ name: "x", config: "config.toml" }, { url: proxy.url }]) {
    const session = await workspace.connect(spec);
    assert.deepEqual((await session.listTools()).map(({ name }) => name), ["count"]);
    await assert.rejects(
      session.request("tools/call", { name: "die" }),
      /turns off the tool die/,
    );
    await session.close();
  }
  const { json } = await mcplab(["check", ...TARGET, "--json"], { cwd });
  assert.match(JSON.stringify(json), /An unknown tool could not be tried/);
  assert.doesNotMatch(JSON.stringify(json), /"crash"|"unknown-tool"/);
  assert.equal(server.count("tools/call"), 0);
});

Deno.test("a proxy on stdio obeys the entry's tools too", async () => {
  const cwd = folderWith(
    `command = ${JSON.stringify(COUNTER[0])}\nargs = ${JSON.stringify(COUNTER.slice(1))}`,
  );
  const stdin = [{ id: 1, method: "tools/list" }, {
    id: 2,
    method: "tools/call",
    params: { name: "die" },
  }]
    .map((fields) => `${JSON.stringify({ jsonrpc: "2.0", ...fields })}\n`).join("");
  const { stdout } = await mcplab(["proxy", ...TARGET], { cwd, stdin });
  const [list, call] = stdout.trim().split("\n").map((line) => JSON.parse(line)).sort((a, b) =>
    a.id - b.id
  );
  assert.deepEqual(list.result.tools, [{ name: "count", inputSchema: { type: "object" } }]);
  assert.match(call.error.message, /turns off the tool die/);
});
