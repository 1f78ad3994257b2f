import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { hostInProcess } from "../../../app/serving/in-process.ts";
import { asFetch } from "../../support/fetching.ts";
import { workspaceWith } from "../../support/workspace.ts";

/** A real client on the built-in servers, with no port. */
async function connect(name?: string) {
  const workspace = workspaceWith();
  const send = asFetch((await hostInProcess(workspace, name)).inProcess!);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), {
      fetch: (url, init) => send(new Request(url, init)),
    }),
  );
  return {
    client,
    async call(name: string, args: Record<string, unknown>) {
      const result = await client.callTool({ name, arguments: args });
      assert.ok(!result.isError, JSON.stringify(result));
      return JSON.parse(JSON.stringify(result.structuredContent));
    },
    async [Symbol.asyncDispose]() {
      await client.close();
      await workspace.resources.disposeAsync();
    },
  };
}

for (
  const [path, changed_files, tests_passed, count, ready, step] of [
    ["passing", ["a.ts", "b.ts", "a.ts"], true, 2, true, /review the changes/],
    ["failing", ["a.ts"], false, 1, false, /failing tests/],
    ["no-files", [], true, 0, false, /No files changed/],
    ["blank-path", [" "], true, 0, false, /No files changed/],
  ] as const
) {
  Deno.test(`the checklist's ${path} path is a normal result`, async () => {
    await using lab = await connect("release");
    const { next_step, ...rest } = await lab.call("release_checklist", {
      changed_files,
      tests_passed,
    });
    assert.deepEqual(rest, { changed_file_count: count, ready_for_human_review: ready });
    assert.match(next_step, step);
  });
}

Deno.test("a name leads to a laptop, and what is not there is no error", async () => {
  await using lab = await connect("assets");
  const anna = { found: true, user_id: "U1", name: "Anna Keller", department: "IT" };
  assert.deepEqual(await lab.call("find_user", { name: "Anna Keller" }), anna);
  assert.deepEqual(await lab.call("get_user", { user_id: " u1" }), anna);
  const { devices } = await lab.call("find_devices_for_user", { user_id: "U1" });
  assert.deepEqual([devices[0].device_id, devices[0].model], ["NB-1042", "ThinkPad T14"]);
  assert.equal((await lab.call("get_device", { device_id: "nb-1042" })).user_name, "Anna Keller");

  const name = "Laura Miller";
  assert.deepEqual(await lab.call("find_user", { name }), { found: false, name });
  assert.deepEqual(await lab.call("get_user", { user_id: "U0" }), { found: false, user_id: "U0" });
  assert.equal((await lab.call("get_device", { device_id: "NB-1" })).found, false);
  for (const [user_id, found] of [["U12", true], ["U0", false]]) {
    const result = await lab.call("find_devices_for_user", { user_id });
    assert.deepEqual(result, { found, user_id, devices: [] });
  }
});

Deno.test("a question leads to a whole article", async () => {
  await using lab = await connect("kb");
  const { results } = await lab.call("search_kb", { query: "How do I connect to the VPN?" });
  const article = await lab.call("read_kb_article", { article_id: results[0].article_id });
  assert.equal(article.title, "Connect to the VPN");
  assert.match(article.text, /^Open the .* email or chat\.$/);
  const missing = await lab.call("read_kb_article", { article_id: 999 });
  assert.deepEqual(missing, { found: false, article_id: 999 });
});

Deno.test("every tool is read-only, and every field of its schemas is described", async () => {
  await using lab = await connect();
  const { tools } = await lab.client.listTools();
  assert.deepEqual(tools.map(({ name }) => name).sort(), [
    "find_devices_for_user",
    "find_user",
    "get_device",
    "get_user",
    "read_kb_article",
    "release_checklist",
    "search_kb",
  ]);
  type Schema = { description?: string; properties?: Record<string, Schema>; items?: Schema };
  const undescribed = ({ properties = {}, items }: Schema): string[] => [
    ...Object.keys(properties).filter((name) => !properties[name]!.description),
    ...[...Object.values(properties), ...(items ? [items] : [])].flatMap(undescribed),
  ];
  for (const { name, annotations, inputSchema, outputSchema } of tools) {
    assert.equal(annotations?.readOnlyHint, true, name);
    assert.deepEqual(([inputSchema, outputSchema] as Schema[]).flatMap(undescribed), [], name);
  }
});
