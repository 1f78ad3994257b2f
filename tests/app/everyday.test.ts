import assert from "node:assert/strict";
import { callTool } from "../../app/calls/calls.ts";
import { isPattern, selectEntries } from "../../app/calls/catalog.ts";
import { exampleCall } from "../../app/calls/example-call.ts";
import { requestOf, sendRequest } from "../../app/calls/requests.ts";
import { expandTemplate, resourceUri } from "../../app/calls/resources.ts";
import { targetAdvice } from "../../app/targets/target-advice.ts";
import { parseAssignment } from "../../cli/arguments.ts";
import { structuredOf } from "../../client/content.ts";
import { renderItem } from "../../report/catalog.ts";
import { textStyle } from "../../report/text-style.ts";
import { httpServer } from "../support/scripted-server.ts";
import { workspaceWith } from "../support/workspace.ts";

const given = (...words: string[]) => ({ assignments: words.map(parseAssignment) });
const node = {
  type: "object",
  properties: {
    name: { type: "string", description: "What it is called" },
    children: { type: "array", items: { $ref: "#/$defs/node" } },
  },
  required: ["name"],
};
const tool = {
  name: "plant",
  inputSchema: {
    type: "object",
    properties: { trees: { type: "array", items: { $ref: "#/$defs/node" } } },
    required: ["trees"],
    $defs: { node },
  },
  outputSchema: { type: "array", items: { properties: { height: { type: "number" } } } },
};

Deno.test("a tool is shown with its nested fields, its result and an example", async () => {
  await using workspace = workspaceWith();
  const example = await exampleCall(workspace, tool, { command: ["python", "my server.py"] });
  assert.equal(
    renderItem("tools", tool, textStyle(false, 100), { example, schemas: false }),
    `plant(trees: object[])  may write

  Arguments
    trees: object[]
      name: string
          What it is called
      children?: object[]

  Result
    object[]
      height?: number

  Example
    mcplab call plant 'trees[0].name=test' -- python 'my server.py'`,
  );
});

Deno.test("a wrong key and a missing key get different advice", async () => {
  using server = httpServer({ "tools/list": () => ({ tools: [tool] }) });
  await using workspace = workspaceWith();
  const session = await workspace.connect({ url: server.url });
  await assert.rejects(callTool(session, "plant", given("trees[0].nme=x")), {
    hint: /^Correct or remove trees.0.nme\. The keys of trees.0 are name, children\./,
  });
  await assert.rejects(callTool(session, "plant", given("trees[0].children=[]")), {
    hint: /^Add trees\[0\]\.name=<string>\./,
  });
});

Deno.test("a server in the wrong place is given its right form", () => {
  for (
    const [words, advice] of [
      [["python3", "server.py"], "-- python3 server.py"],
      [["uv run server.py"], "-- uv run server.py"],
      [["./server.py"], "-- python ./server.py"],
      [["./bin/server", "--token", "k7Vq9xLm2Pz8Rt4W"], "-- ./bin/server --token '[redacted]'"],
      [["http://localhost:3000/mcp"], "--url."],
      [["mcp.json"], "--config mcp.json --server NAME."],
    ] as [string[], string][]
  ) assert.ok(targetAdvice(words)?.endsWith(advice), words.join(" "));
  for (const word of ["find_user", "path=a.py", "file:///a.py", "Keller"]) {
    assert.equal(targetAdvice([word]), undefined);
  }
});

Deno.test("a template takes values, which cannot change the rest of the URI", async () => {
  const expand = (template: string, ...words: string[]) =>
    expandTemplate(template, given(...words).assignments);
  assert.equal(await expand("a://t/{id}", "id=007/../é?"), "a://t/007%2F..%2F%C3%A9%3F");
  assert.equal(await expand("a://{+path}{?q,constructor}", "path=x/y", "q=1"), "a://x/y?q=1");
  assert.equal(await expand("a://t{/part*}", "part=x", "part=y"), "a://t/x/y");
  await assert.rejects(expand("a://{id}", "idd=1"), /did you mean id\?/);

  await using workspace = workspaceWith();
  const session = await workspace.connect({ name: "everything" });
  const { name, uriTemplate } = (await session.list("resourceTemplates")).at(-1)!;
  const byName = await resourceUri(session, String(name), given("id=7").assignments);
  assert.equal(byName, "test://template/7/data");
  await assert.rejects(resourceUri(session, uriTemplate), { hint: "Add id=<string>." });
  assert.equal(await resourceUri(session, "a://{literal}"), "a://{literal}");

  const catalog = await session.catalog();
  const names = (glob: string) =>
    selectEntries(catalog, { glob, kind: "resources" }).map(({ name }) => name);
  assert.deepEqual(names("*static-t?xt,*/data"), ["test://static-text", uriTemplate]);
  const withQuery = { ...catalog, resources: [{ uri: "a://b?c" }] };
  assert.deepEqual([isPattern(withQuery, "a://b?c"), isPattern(catalog, "a://b?c")], [false, true]);
});

Deno.test("a request's parameters get the types that the protocol or the tool gives them", async () => {
  const echo = ({ params }: { params?: object }) => ({ params });
  using server = httpServer({
    "tools/list": () => ({ tools: [tool] }),
    "tools/call": echo,
    "completion/complete": echo,
    "acme/sum": echo,
  });
  await using workspace = workspaceWith();
  const session = await workspace.connect({ url: server.url });
  const sent = async (method: string, ...words: string[]) => {
    const { params } = await sendRequest(session, method, given(...words));
    return JSON.stringify({ ...params as object, _meta: undefined });
  };
  assert.equal(await sent("acme/sum", "a=1", "b[0]=x"), '{"a":1,"b":["x"]}');
  assert.equal(await sent("completion/complete", "argument.value=1"), '{"argument":{"value":"1"}}');
  assert.equal(
    await sent("tools/call", "name=plant", "arguments.trees[0].name=1"),
    '{"name":"plant","arguments":{"trees":[{"name":"1"}]}}',
  );
});

Deno.test("ping goes in the era that has it, unless the other was asked for", async () => {
  await using workspace = workspaceWith();
  const target = await workspace.resolve({ name: "kb" });
  assert.deepEqual(await requestOf(workspace, target, {}, "ping"), {});
  await assert.rejects(requestOf(workspace, target, { protocol: "modern" }, "ping"), {
    code: "protocol",
    hint: /--protocol legacy/,
  });
});

Deno.test("a result's data is its structured content, or the JSON in its texts", () => {
  const of = (...texts: string[]) =>
    structuredOf({ content: texts.map((text) => ({ type: "text", text })) });
  assert.deepEqual([of("null"), of("{}", "2"), of("{}", "done"), of()], [
    null,
    [{}, 2],
    undefined,
    undefined,
  ]);
});
