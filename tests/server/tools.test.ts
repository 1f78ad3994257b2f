import assert from "node:assert/strict";
import type * as Zod from "zod";
import type { Tool } from "../../server/definition.ts";
import { toolkit } from "../../server/toolkit.ts";
import { parseJson } from "../../protocol/json.ts";
import { hosting, legacy, messagesOf, modern, rpc, WAYS } from "./hosting.ts";

const { tool, z, ToolError } = toolkit;
const only = (parts: Partial<Tool>) => ({
  tools: [{ name: "t", description: "", run: (input: unknown) => input, ...parts }],
});
const BIG = "9007199254740993";

Deno.test("a plain return value of any kind becomes structured content and text", async () => {
  class Point {
    x = 1;
  }
  const cases: [unknown, unknown, string][] = [
    [{ a: 1 }, { a: 1 }, '{"a":1}'],
    ["hello", { result: "hello" }, "hello"],
    [0, { result: 0 }, "0"],
    [false, { result: false }, "false"],
    [null, { result: null }, "null"],
    [[1, 2], { result: [1, 2] }, "[1,2]"],
    [new Set([1]), { result: [1] }, "[1]"],
    [new Map([["a", [2n]]]), { a: [2] }, '{"a":[2]}'],
    [new Date(0), { result: "1970-01-01T00:00:00.000Z" }, "1970-01-01T00:00:00.000Z"],
    [{ bytes: new Uint8Array([1]) }, { bytes: "AQ==" }, '{"bytes":"AQ=="}'],
    [new Point(), { x: 1 }, '{"x":1}'],
    [{ content: ["data"] }, { content: ["data"] }, '{"content":["data"]}'],
  ];
  for (const [value, structured, text] of cases) {
    await using server = await hosting(only({ run: () => value }));
    const { result } = await server.call("t");
    assert.deepEqual([result.structuredContent, result.content], [structured, [{
      type: "text",
      text,
    }]]);
  }
  await using silent = await hosting(only({ run() {} }));
  assert.deepEqual((await silent.call("t")).result.content, []);
});

Deno.test("a result that JSON would spoil, or that breaks its schema, is a logged failure", async () => {
  const loop: Record<string, unknown> = {};
  loop.self = loop;
  const cases: [Partial<Tool>, RegExp][] = [
    [{ run: () => ({ ratio: NaN }) }, /NaN/],
    [{ run: () => loop }, /contains itself/],
    [{ run: () => ({ later: Promise.resolve(1) }) }, /await/],
    [{ run: () => () => {} }, /function/],
    [{ run: () => new Response("gone", { status: 500 }) }, /type Response/],
    [{ run: () => new Response(), output: z.object({}) }, /type Response/],
    [{ run: () => ({ file: new Blob(["a"]) }) }, /type Blob/],
    [{ async *run() {} }, /type AsyncGenerator/],
    [{ run: () => new RangeError("too far") }, /too far/],
    [{ run: () => ({ error: new ToolError("no") }) }, /holds an Error/],
    [{ run: () => ({ n: "1" }), output: z.object({ n: z.number() }) }, /output schema: n:/],
    [{ run: () => ({ content: [{ type: "image" }] }) }, /not valid MCP content/],
  ];
  for (const [parts, cause] of cases) {
    await using server = await hosting(only(parts));
    assert.equal((await server.call("t")).result.isError, true);
    assert.match(String(server.faults[0]!.error), cause);
  }
});

Deno.test("a returned value that says it is an error is one, and keeps all its words", async () => {
  const cases: [unknown, string[]][] = [
    [{ content: [{ type: "text", text: "No." }], isError: true, code: 5 }, ["No.", '{"code":5}']],
    [{ content: "No.", isError: true }, ['{"content":"No."}']],
    [new ToolError("Offline."), ["Offline."]],
  ];
  for (const [value, texts] of cases) {
    await using server = await hosting(only({ run: () => value }));
    const { isError, content } = (await server.call("t")).result;
    assert.deepEqual([isError, content], [true, texts.map((text) => ({ type: "text", text }))]);
  }
  const output = z.object({ isError: z.boolean() });
  await using log = await hosting(only({ output, run: () => ({ isError: true }) }));
  assert.deepEqual((await log.call("t")).result.structuredContent, { isError: true });
});

Deno.test("output schemas of any root fit their results, as a client of either era checks", async () => {
  const shapes = z.discriminatedUnion("ok", [
    z.object({ ok: z.literal(true) }),
    z.object({ ok: z.literal(false) }),
  ]);
  await using server = await hosting({
    tools: [
      tool({ name: "list", description: "", output: z.array(z.int()), run: () => [1] }),
      tool({
        name: "maybe",
        description: "",
        output: z.object({ a: z.int() }).nullable(),
        run: () => ({ a: 1 }),
      }),
      tool({
        name: "union",
        description: "",
        output: shapes,
        run: () => ({ ok: true as const, hidden: 1 }),
      }),
    ],
  });
  for (const [era, way] of WAYS) {
    await using client = await server.client(era, way);
    const results = [];
    for (const { name } of (await client.listTools()).tools) {
      results.push((await client.callTool({ name })).structuredContent);
    }
    assert.deepEqual(results, [{ result: [1] }, { result: { a: 1 } }, { ok: true }]);
  }
});

Deno.test("a throw gives the caller a reference and the log the detail, wherever it happens", async () => {
  const fail = () => {
    throw new Error("postgres at 10.0.0.7 said no");
  };
  await using server = await hosting({
    tools: [
      tool({ name: "plain", description: "", run: fail }),
      tool({
        name: "marked",
        description: "",
        run: () => Promise.reject(new ToolError("Try later.")),
      }),
    ],
    setup(server) {
      server.registerTool("added", {}, fail);
      server.registerResource("r", "test://r", {}, fail);
      server.registerPrompt("p", {}, fail);
    },
  });
  await using client = await server.client("legacy", "http");
  const seen = [
    JSON.stringify(await client.callTool({ name: "plain" })),
    JSON.stringify(await client.callTool({ name: "added" })),
    await client.readResource({ uri: "test://r" }).catch(String),
    await client.getPrompt({ name: "p" }).catch(String),
  ];
  seen.forEach((text, index) => {
    assert.doesNotMatch(String(text), /postgres/);
    assert.ok(String(text).includes(server.faults[index]!.reference));
    assert.match(String(server.faults[index]!.error), /postgres/);
  });
  const marked = await client.callTool({ name: "marked" });
  assert.deepEqual(marked, { content: [{ type: "text", text: "Try later." }], isError: true });
  assert.deepEqual(server.outcomes, ["plain failed", "added failed", "marked error"]);
});

Deno.test("a misspelt argument is refused at any depth, unless the schema is loose", async () => {
  const node = z.object({
    label: z.string().optional(),
    get children() {
      return z.array(node).optional();
    },
  });
  const input = z.object({
    limit: z.int().default(5),
    tags: z.array(z.string()).default(() => []),
    tree: node.optional(),
    extra: z.looseObject({}).optional(),
    late: z.preprocess((value) => value, z.object({ a: z.int().optional() })).optional(),
    named: z.object({}).catchall(z.object({})).optional(),
    both: z.object({ a: z.int() }).and(z.object({ b: z.int() })).optional(),
  }).refine(({ limit }) => Promise.resolve(limit < 100), "limit is too high");
  await using server = await hosting(only({ input }));
  const problem = async (args: object) => {
    const { result } = await server.call("t", args);
    return result.isError ? result.content[0].text : "";
  };
  assert.match(await problem({ late: { b: 1 } }), /late: .*"b"/);
  assert.match(await problem({ named: { any: { b: 1 } } }), /named\.any: .*"b"/);
  assert.match(await problem({ limt: 1 }), /"limt".*Its arguments are: limit, tags/);
  assert.match(
    await problem({ tree: { children: [{ lable: "x" }] } }),
    /tree\.children\.0: .*"lable"/,
  );
  assert.match(await problem({ limit: 100 }), /limit is too high/);
  const fine = { extra: { any: 1 }, both: { a: 1, b: 2 } };
  assert.deepEqual((await server.call("t", fine)).result.structuredContent, {
    limit: 5,
    tags: [],
    ...fine,
  });
  const [{ result }] = await messagesOf(await server.send(modern("tools/list")));
  const { additionalProperties, properties, required } = result.tools[0].inputSchema;
  assert.deepEqual([additionalProperties, properties.extra.additionalProperties, required], [
    false,
    {},
    undefined,
  ]);
});

Deno.test("refusing unlisted keys leaves the meaning of every other schema alone", async () => {
  const tree: Zod.ZodType = z.lazy(() => z.object({ more: z.array(tree) }));
  const kinds = z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("a"), n: z.int().default(1) }),
    z.object({ kind: z.literal("b") }),
  ]);
  const cases: [Zod.ZodType, unknown][] = [
    [z.string().transform((text) => text.length), "abc"],
    [z.preprocess(String, z.string()), 1],
    [z.object({ a: z.int() }).transform(({ a }) => a).readonly(), { a: 1 }],
    [z.record(z.string(), z.object({ a: z.int() })), { key: { a: 1 } }],
    [z.tuple([z.int(), z.object({})]).rest(z.string()), [1, {}, "x"]],
    [z.object({}).catchall(z.int()), { any: 1 }],
    [z.json(), { a: [null, { b: 1 }] }],
    [z.stringbool(), "yes"],
    [z.string().prefault(" x ").nullable(), undefined],
    [tree, { more: [{ more: [] }] }],
    [kinds, { kind: "a" }],
  ];
  for (const [schema, value] of cases) {
    const input = z.object({ value: schema });
    await using server = await hosting(only({ input }));
    assert.deepEqual(
      (await server.call("t", { value })).result.structuredContent,
      input.parse({ value }),
    );
  }
});

Deno.test("a big integer is kept whole or refused, never rounded", async () => {
  const input = z.object({
    n: z.number(),
    coerced: z.coerce.number(),
    big: z.bigint(),
    any: z.unknown(),
  }).partial();
  for (const direct of [true, false]) {
    await using server = await hosting(only({ input }), { direct });
    const echo = async (json: string) => {
      const { result } = await server.call("t", parseJson(json));
      return result.isError ? result.content[0].text : JSON.stringify(result.structuredContent);
    };
    for (const json of [`{"big":${BIG}}`, `{"any":[-${BIG}]}`, '{"big":7}', '{"n":0.1}']) {
      assert.equal(await echo(json), json);
    }
    for (
      const json of [`{"n":${BIG}}`, `{"n":${BIG}.0}`, `{"coerced":${BIG}}`, `{"coerced":"${BIG}"}`]
    ) {
      assert.match(await echo(json), /more digits than the tool can hold/, json);
    }
    assert.equal(await echo('{"n":0.10000000000000000555}'), '{"n":0.1}');
  }
});

Deno.test("a tool that a setup registers never gets a rounded integer either", async () => {
  await using server = await hosting({
    setup: (server) =>
      server.registerTool(
        "t",
        { inputSchema: z.object({ n: z.number() }) },
        () => ({ content: [] }),
      ),
  });
  assert.equal((await server.call("t", parseJson(`{"n":${BIG}}`))).result.isError, true);
  assert.equal(
    (await server.call("t", parseJson('{"n":0.10000000000000001}'))).result.isError,
    undefined,
  );
});

Deno.test("line separators are escaped in every stream", async () => {
  const text = "a\u2028b\u2029c";
  const run: Tool["run"] = (_, { progress }) => progress(1, 1, text).then(() => text);
  for (const direct of [true, false]) {
    await using server = await hosting(only({ run }), { direct });
    const params = { name: "t", _meta: { progressToken: 1 } };
    const lines: string[] = [];
    const stdio = server.stdio((line) => lines.push(line));
    stdio.receive(modern("tools/call", params).body);
    await stdio.drain();
    const inSession = legacy(rpc("tools/call", params), await server.session());
    const streams = [modern("tools/call", params), inSession].map(async (init) =>
      (await server.send(init)).text()
    );
    for (const wire of [lines.join(""), ...await Promise.all(streams)]) {
      assert.doesNotMatch(wire, /[\u2028\u2029]/);
      assert.equal(wire.split("a\\u2028b\\u2029c").length - 1, 3);
    }
  }
});

Deno.test("middleware from a setup sees every call", async () => {
  const seen: unknown[] = [];
  await using server = await hosting({
    ...only({}),
    setup: ({ server }) =>
      server.use("tools/call", (request, context, next) => {
        seen.push(request.params?.name);
        return next(request, context);
      }),
  });
  assert.deepEqual((await server.call("t")).result.structuredContent, {});
  assert.deepEqual(seen, ["t"]);
});
