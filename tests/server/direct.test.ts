/** The direct path is held to the SDK's replies, for requests that are valid and that are not. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import type { ServerDefinition } from "../../server/definition.ts";
import { recognise } from "../../server/direct.ts";
import { createRegistry } from "../../server/registry.ts";
import { toolkit } from "../../server/toolkit.ts";
import { parseJson } from "../../protocol/json.ts";
import { hosting, INITIALIZE, legacy, messagesOf, modern, rpc } from "./hosting.ts";

const { tool, resource, prompt, z, ToolError } = toolkit;
const SEED = Number(Deno.env.get("SEED") ?? 20260728);
const RUNS = Number(Deno.env.get("RUNS") ?? 1500);
const image = { type: "image", data: "AA==", mimeType: "image/png", stray: 1 };
const input = z.object({ a: z.number().optional(), b: z.unknown().optional() });
const definition = {
  name: "test",
  instructions: "Be brief.",
  tools: [
    tool({ name: "echo", title: "Echo", description: "", input, run: (input) => input }),
    tool({
      name: "shown",
      description: "",
      input,
      app: { html: "<p>", prefersBorder: true },
      run: () => 1,
    }),
    tool({
      name: "list",
      description: "",
      input,
      output: z.array(z.string()),
      run: () => ["\u2028"],
    }),
    tool({
      name: "rich",
      description: "",
      input,
      run: () => ({ content: [image], _meta: { k: 1 } }),
    }),
    tool({
      name: "refuse",
      description: "",
      input,
      run: () => Promise.reject(new ToolError("No.")),
    }),
    tool({ name: "steps", description: "", input, run: (_, { progress }) => progress(1, 2) }),
    tool({
      name: "mirror",
      description: "",
      input: z.object({ a: z.int().meta({ "x-mcp-header": "A" }) }),
      run: () => 1,
    }),
  ],
  resources: [
    resource({ uri: "t://text", read: () => "\u2028" }),
    resource({
      uri: "T://loud",
      name: "loud",
      mimeType: "image/png",
      read: () => new Uint8Array(2),
    }),
    resource({
      uri: "t://rich",
      read: () => ({ contents: [{ uri: "t://a", text: "", stray: 1 }], _meta: { k: 1 } }),
    }),
    resource({ uri: "t://refuse", read: () => Promise.reject(new ToolError("No.")) }),
    resource({ uri: "t://steps", read: (_, { progress }) => progress(1, 2) }),
    resource({
      uri: "t://row/{n}{?q}",
      input: z.object({ n: z.int() }),
      read: (row) => row.n ? row : null,
    }),
  ],
  prompts: [
    prompt({ name: "echo", input: z.object({ a: z.enum(["1", "x"]) }), get: ({ a }) => a }),
    prompt({ name: "list", input, get: ({ a }) => [`${a}`, { role: "assistant", content: "" }] }),
    prompt({
      name: "rich",
      input,
      get: () => ({ messages: [{ role: "user", content: image as never }], _meta: { k: 1 } }),
    }),
    prompt({ name: "refuse", input, get: () => Promise.reject(new ToolError("No.")) }),
    prompt({ name: "steps", get: () => "" }),
  ],
};
const URIS = [
  ...definition.resources.map(({ uri }) => uri),
  ...["t://loud", "t://row/1", "t://row/0", "t://row/x", "t://row/2?q=a%20b", "t://row/2?z=1"],
  ...["t://x/../text", "t://row/./1", "ui://shown/app.html", "t://set-up", "t://row/7", "no URI"],
];
/** The same, with a `setup` that adds a resource within a declared template. */
const mixed: ServerDefinition = {
  ...definition,
  setup(server) {
    for (const uri of ["t://set-up", "t://row/7"]) {
      server.registerResource(uri, uri, {}, () => ({ contents: [{ uri, text: "Set up" }] }));
    }
    server.registerPrompt("missing", {}, () => ({ messages: [] }));
  },
};

const KEY = "io.modelcontextprotocol/";
const META = ["params", "_meta"];
const CAPABILITIES = [[...META, `${KEY}clientCapabilities`], ["params", "capabilities"]];
const CLIENTS = [[...META, `${KEY}clientInfo`], ["params", "clientInfo"]];
const under = (parents: string[][], ...keys: string[]) =>
  parents.flatMap((parent) => keys.map((key) => [...parent, ...key.split(">")]));
const PLACES = [
  ...under([[]], "jsonrpc", "id", "method", "params", "result", "stray"),
  ...under(
    [["params"]],
    "name",
    "uri",
    "arguments",
    "arguments>a",
    "arguments>b",
    "cursor",
    "task",
    "_meta",
  ),
  ...under([["params"]], "requestState", "inputResponses", "protocolVersion", "capabilities"),
  ...under(
    [META],
    "progressToken",
    "traceparent",
    `${KEY}related-task`,
    `${KEY}protocolVersion`,
    `${KEY}logLevel`,
  ),
  ...CAPABILITIES,
  ...under(
    CAPABILITIES,
    "elicitation",
    "elicitation>form>applyDefaults",
    "elicitation>url",
    "sampling>tools",
  ),
  ...under(
    CAPABILITIES,
    "roots>listChanged",
    "extensions>x",
    "extensions>x>y",
    "experimental>x",
    "tasks",
  ),
  ...CLIENTS,
  ...under(CLIENTS, "name", "title", "icons", "websiteUrl"),
];
const VALUES = [
  undefined,
  null,
  true,
  0,
  1.5,
  2 ** 53,
  parseJson("9007199254740993"),
  "",
  "x",
  "info",
  "2025-03-26",
  "2026-07-28",
  "2099-01-01",
  [],
  {},
  { name: "c", version: "1" },
];
const HEADER_CHANGES: [string, string | undefined][] = Object.entries({
  "content-type": [undefined, "text/plain", "application/json; charset=UTF-8"],
  accept: [undefined, "application/json", "*/*"],
  "mcp-protocol-version": [undefined, "2025-06-18", "2026-07-28", "1999-01-01", ""],
  "mcp-method": [undefined, "tools/list", "Tools/Call"],
  "mcp-name": [undefined, "echo", "=?base64?ZWNobw==?="],
  "mcp-session-id": [undefined, "unknown", ""],
  "mcp-param-a": ["1", "2"],
}).flatMap(([name, values]) => values.map((value): [string, string | undefined] => [name, value]));

const cases = fc.record({
  isModern: fc.boolean(),
  method: fc.oneof(
    fc.constant("tools/call"),
    fc.constantFrom("resources/read", "prompts/get"),
    fc.constantFrom(
      "tools/list",
      "resources/list",
      "resources/templates/list",
      "prompts/list",
      "server/discover",
      "initialize",
      "ping",
      "notifications/initialized",
    ),
  ),
  name: fc.constantFrom(...definition.tools.map(({ name }) => name), "missing", "constructor"),
  uri: fc.constantFrom(...URIS),
  progressToken: fc.constantFrom(undefined, 7, "token"),
  edits: fc.array(fc.tuple(fc.constantFrom(...PLACES), fc.constantFrom<unknown>(...VALUES)), {
    maxLength: 2,
  }),
  headers: fc.array(fc.constantFrom(...HEADER_CHANGES), { maxLength: 1 }),
});
type Case = typeof cases extends fc.Arbitrary<infer Value> ? Value : never;

function edited(value: unknown, [key, ...rest]: string[], to: unknown): unknown {
  if (key === undefined) return to;
  const parent = value?.constructor === Object ? value as Record<string, unknown> : {};
  return { ...parent, [key]: edited(parent[key], rest, to) };
}

function requestOf(
  { isModern, method, name, uri, progressToken, edits, headers }: Case,
  session?: string,
) {
  const params = method === "tools/call"
    ? { name, arguments: { a: 1 }, _meta: { progressToken } }
    : method === "prompts/get"
    ? { name, arguments: { a: "1" }, _meta: { progressToken } }
    : method === "resources/read"
    ? { uri, _meta: { progressToken } }
    : method === "initialize"
    ? { ...INITIALIZE.params }
    : {};
  const init = isModern ? modern(method, params) : legacy(rpc(method, params), session);
  let message = parseJson(init.body);
  if (method.startsWith("notifications/")) message = edited(message, ["id"], undefined);
  for (const [place, value] of edits) message = edited(message, place, value);
  for (const [name, value] of headers) {
    if (value === undefined) delete init.headers[name];
    else init.headers[name] = value;
  }
  return { ...init, body: JSON.stringify(message) };
}

async function compareOverHttp(definition: ServerDefinition, runs: number) {
  await using direct = await hosting(definition);
  await using sdk = await hosting(definition, { direct: false });
  const registry = await createRegistry([{ source: "", definition }]);
  const sessions = [await direct.session(), await sdk.session()];
  const seen = { plain: 0, refused: 0 };
  await fc.assert(
    fc.asyncProperty(cases, async (sample) => {
      const [ours, theirs] = await Promise.all([direct, sdk].map(async (server, index) => {
        const response = await server.send(requestOf(sample, sessions[index]));
        const opened = sample.method === "initialize" && response.headers.has("mcp-session-id");
        return { status: response.status, opened, messages: await messagesOf(response) };
      }));
      assert.deepEqual(ours, theirs);
      if (recognise(parseJson(requestOf(sample).body), registry)) seen.plain++;
      if (theirs!.status >= 400) seen.refused++;
    }),
    { seed: SEED, numRuns: runs },
  );
  assert.ok(seen.plain > runs / 6 && seen.refused > runs / 10, JSON.stringify(seen));
  assert.deepEqual(direct.outcomes, sdk.outcomes);
}

Deno.test("over HTTP, both paths give the same status and messages", () =>
  compareOverHttp(definition, RUNS));

Deno.test("they also do where a setup adds to what is declared", () =>
  compareOverHttp(mixed, RUNS / 5));

Deno.test("over stdio, both paths give the same messages through a whole connection", async () => {
  await using direct = await hosting(definition);
  await using sdk = await hosting(definition, { direct: false });
  await fc.assert(
    fc.asyncProperty(fc.array(cases, { minLength: 1, maxLength: 4 }), async (samples) => {
      const [ours, theirs] = await Promise.all([direct, sdk].map(async (server) => {
        const messages: unknown[] = [];
        const connection = server.stdio((line) => messages.push(parseJson(line)));
        for (const sample of samples) {
          connection.receive(requestOf(sample).body);
          await connection.drain();
        }
        await connection.close();
        return messages;
      }));
      assert.deepEqual(ours, theirs);
    }),
    { seed: SEED, numRuns: RUNS / 3 },
  );
});

Deno.test("callers that use the same id at the same time each get their own reply", async () => {
  const slow = tool({
    name: "slow",
    description: "",
    input: z.object({ n: z.int() }),
    run: ({ n }) => new Promise<number>((resolve) => setTimeout(() => resolve(n), (n * 7) % 13)),
  });
  for (const direct of [true, false]) {
    await using server = await hosting({ tools: [slow] }, { direct });
    await Promise.all(Array.from({ length: 60 }, async (_, n) => {
      const params = { name: "slow", arguments: { n } };
      const init = n % 2
        ? modern("tools/call", params)
        : legacy(rpc("tools/call", params), await server.session());
      const messages = await messagesOf(await server.send(init));
      assert.deepEqual(messages.map(({ result }) => result.structuredContent.result), [n]);
    }));
  }
});
