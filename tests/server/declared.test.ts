/** The resources, prompts and apps that a module declares. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseTemplate } from "url-template";
import { UriPattern } from "../../server/resources/uri-pattern.ts";
import { toolkit } from "../../server/toolkit.ts";
import { hosting, legacy, messagesOf, modern, rpc, WAYS } from "./hosting.ts";

const { tool, resource, prompt, z } = toolkit;
const csp = { connectDomains: ["https://api.example.com"] };
const definition = {
  tools: [
    tool({ name: "show", description: "", app: { html: "<!doctype html>", csp }, run: () => 1 }),
    tool({ name: "refresh", description: "", visibility: ["app"], run: () => 1 }),
  ],
  resources: [
    resource({ uri: "t://logo", mimeType: "image/png", read: () => new Uint8Array([1]) }),
    resource({ uri: "t://broken", read: () => Promise.reject(new Error("the password")) }),
    resource({
      uri: "t://{table}/rows{?limit}",
      input: z.object({ table: z.string(), limit: z.int().default(10) }),
      complete: { table: ["Orders", "users"] },
      read: (query) => query.table === "none" ? undefined : query,
    }),
  ],
  prompts: [
    prompt({
      name: "greet",
      input: z.object({
        name: z.string().describe("Whom"),
        tone: z.enum(["warm", "dry"]).optional(),
      }),
      complete: { name: (typed, { tone }) => [`${typed} ${tone}`] },
      get: ({ name }) => `Greet ${name}.`,
    }),
    prompt({
      name: "asking",
      async get(_, { ask }) {
        return JSON.stringify(await ask("Which?", z.object({ n: z.int() })));
      },
    }),
  ],
};

for (const [era, way] of WAYS) {
  Deno.test(`${era} ${way}: declared items are listed, used and completed beside a setup's`, async () => {
    await using server = await hosting({
      ...definition,
      setup(server) {
        server.registerResource(
          "own",
          "t://own/rows",
          {},
          ({ href }) => ({ contents: [{ uri: href, text: "Own" }] }),
        );
      },
    });
    await using client = await server.client(era, way);
    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { n: 2 } }));
    const read = async (uri: string) => (await client.readResource({ uri })).contents[0];
    const said = async (name: string, args = {}) =>
      (await client.getPrompt({ name, arguments: args })).messages[0]!.content;

    const { tools } = await client.listTools();
    assert.deepEqual(tools.map(({ _meta }) => _meta), [
      { ui: { resourceUri: "ui://show/app.html" } },
      { ui: { visibility: ["app"] } },
    ]);
    assert.deepEqual(await read("ui://show/app.html"), {
      uri: "ui://show/app.html",
      mimeType: "text/html;profile=mcp-app",
      text: "<!doctype html>",
      _meta: { ui: { csp } },
    });
    assert.deepEqual(await read("t://logo"), {
      uri: "t://logo",
      mimeType: "image/png",
      blob: "AQ==",
    });
    assert.partialDeepStrictEqual(await read("t://a%20b/rows?limit=3"), {
      text: '{"table":"a b","limit":3}',
    });
    assert.partialDeepStrictEqual(await read("t://a/rows"), { text: '{"table":"a","limit":10}' });
    assert.partialDeepStrictEqual(await read("t://own/rows"), { text: "Own" });
    await assert.rejects(read("t://a/rows?limit=many"), /limit: .*expected number/);
    await assert.rejects(
      read("t://broken"),
      (error: Error) => /reference/.test(error.message) && !/password/.test(error.message),
    );
    assert.deepEqual((await client.listResources()).resources.map(({ uri }) => uri), [
      "t://logo",
      "t://broken",
      "ui://show/app.html",
      "t://own/rows",
    ]);
    assert.equal((await client.listResourceTemplates()).resourceTemplates.length, 1);

    assert.deepEqual((await client.listPrompts()).prompts[0]!.arguments, [
      { name: "name", description: "Whom", required: true },
      { name: "tone", required: false },
    ]);
    assert.deepEqual(await said("greet", { name: "Ada" }), { type: "text", text: "Greet Ada." });
    await assert.rejects(said("greet", { nmae: "Ada" }), /Its arguments are: name, tone/);
    assert.partialDeepStrictEqual(await said("asking"), {
      text: '{"action":"accept","values":{"n":2}}',
    });

    const completed = async (ref: object, name: string, value: string) =>
      (await client.complete({
        ref: ref as never,
        argument: { name, value },
        context: { arguments: { tone: "dry" } },
      })).completion.values;
    const greet = { type: "ref/prompt", name: "greet" };
    assert.deepEqual(await completed(greet, "tone", "w"), ["warm"]);
    assert.deepEqual(await completed(greet, "name", "A"), ["A dry"]);
    assert.deepEqual(
      await completed({ type: "ref/resource", uri: "t://{table}/rows{?limit}" }, "table", "o"),
      ["Orders"],
    );
  });
}

Deno.test("a resource that gives nothing is missing, by the code of each era", async () => {
  await using server = await hosting(definition);
  const params = { uri: "t://none/rows" };
  for (
    const [init, code] of [[modern("resources/read", params), -32602], [
      legacy(rpc("resources/read", params)),
      -32002,
    ]] as const
  ) {
    const [reply] = await messagesOf(await server.send(init));
    assert.partialDeepStrictEqual(reply.error, { code, data: params });
  }
});

Deno.test("a reload replaces what is declared, on a connection that stays open", async () => {
  const version = (text: string) => ({
    resources: [
      resource({ uri: "t://v", read: () => text }),
      resource({ uri: `t://${text}/{x}`, read: () => text }),
    ],
    prompts: [prompt({ name: text, input: z.object({ a: z.enum([text]) }), get: () => text })],
  });
  await using server = await hosting(version("old"), { reloadable: true, direct: false });
  await using client = await server.client("legacy", "stdio");
  for (const text of ["old", "new"]) {
    await server.reload(version(text));
    assert.partialDeepStrictEqual((await client.readResource({ uri: "t://v" })).contents, [{
      text,
    }]);
    assert.deepEqual((await client.listPrompts()).prompts.map(({ name }) => name), [text]);
    const ref = { type: "ref/prompt", name: text } as const;
    assert.deepEqual(
      (await client.complete({ ref, argument: { name: "a", value: "" } })).completion.values,
      [text],
    );
  }
  await assert.rejects(client.readResource({ uri: "t://old/1" }), /not found/);
});

Deno.test("a template gives back the values that it was expanded with", async () => {
  const value = fc.string({ unit: "grapheme", minLength: 1 });
  const path = fc.array(fc.stringMatching(/^\w+$/), { minLength: 1 }).map((parts) =>
    parts.join("/")
  );
  const template = "t://{a}/x/{+path}/{b}.json{?c,d}";
  const pattern = new UriPattern(template);
  const values = fc.record({ a: value, path, b: value, c: value, d: value }, {
    requiredKeys: ["a", "path", "b"],
    noNullPrototype: true,
  });
  await fc.assert(
    fc.property(
      values,
      (given) => assert.deepEqual(pattern.match(parseTemplate(template).expand(given)), given),
    ),
    { seed: 1 },
  );
  for (
    const uri of [
      "t://a/x/p/.json",
      "t://a/b/x/p/b.json",
      "t://a/x/p/%E0.json",
      "t://a/x/p/b.json?e=1",
    ]
  ) {
    assert.equal(pattern.match(uri), undefined, uri);
  }
});
