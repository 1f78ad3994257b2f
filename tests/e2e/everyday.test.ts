import assert from "node:assert/strict";
import { mcplab, scratch } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

Deno.test("init writes a server whose tests pass, and never overwrites", async () => {
  const cwd = scratch({ "taken/server.mcp.yaml": "mine" });
  const [made, refused] = await Promise.all([
    mcplab(["init", "new/one"], { cwd }),
    mcplab(["init", "taken"], { cwd }),
  ]);
  assert.deepEqual([made.code, refused.code], [0, 2]);
  assert.equal([...Deno.readDirSync(`${cwd}/taken`)].length, 1);
  assert.equal(Deno.readTextFileSync(`${cwd}/taken/server.mcp.yaml`), "mine");
  const { json } = await mcplab(["test", "new", "--json"], { cwd });
  assert.deepEqual([json.passed, json.failed], [2, 0]);
});

Deno.test("a large catalog is brief, and can be searched and its tools called", async () => {
  const tools = Array.from({ length: 80 }, (_, index) => ({
    name: `get_${index}`,
    description: `Reads ${index === 42 ? "invoices" : "rows"}. It says much more.`,
    inputSchema: { type: "object", properties: { id: { type: "string" } }, required: ["id"] },
  }));
  using server = httpServer({
    "tools/list": () => ({ tools }),
    "tools/call": () => ({ content: [{ type: "text", text: '{ "id": 9007199254740993 }' }] }),
  });
  const run = async (...words: string[]) => (await mcplab([...words, "--url", server.url])).stdout;
  const [brief, names, found, help, data] = await Promise.all([
    run("inspect"),
    run("inspect", "get_7?", "--names"),
    run("inspect", "--search", "invoice"),
    run("call", "get_1", "--help"),
    run("call", "get_1", "id=1", "--structured"),
  ]);
  assert.match(brief, /Tools \(80\)\n( {2}get_\d+ +may write {2}Reads \w+\.\n){80}$/);
  assert.match(names, /^(get_7\d\n){10}$/);
  assert.equal(found, "get_42  may write  Reads invoices.\n");
  assert.ok(help.endsWith(`mcplab call get_1 id=test --url ${server.url}\n`));
  assert.deepEqual([data, server.count("tools/call")], ['{"id":9007199254740993}\n', 1]);
});

Deno.test("a server's command without -- is shown its place", async () => {
  const { code, stderr } = await mcplab(["inspect", "python", "server.py"]);
  assert.deepEqual([code, stderr.endsWith(": -- python server.py\n")], [2, true]);
});

Deno.test("only the longer help has the OAuth flags", async () => {
  const [short, long] = await Promise.all(
    ["--help", "--help-all"].map(async (flag) => (await mcplab(["read", flag])).stdout),
  );
  assert.deepEqual([short!.includes("--client-id"), long!.includes("--client-id")], [false, true]);
});

Deno.test("read prints a skill whose frontmatter is the listed one", async () => {
  const { code, stdout } = await mcplab(["read", "try-a-client", "--server", "everything"]);
  assert.equal(code, 0);
  assert.match(stdout, /^---\nname: try-a-client\n/);
});
