/** Our requests are held to those that the SDK's own client makes for the same work. */
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import * as fc from "fast-check";
import { VERSION } from "../../version.ts";
import type { Era } from "../support/plain-replies.ts";
import { httpServer } from "../support/scripted-server.ts";
import { connect } from "./connect.ts";

const ANSWER = { action: "accept", content: { name: "Ada" } } as const;
const FORM = {
  message: "Name?",
  requestedSchema: { type: "object", properties: { name: { type: "string" } } },
};
const CACHE = { ttlMs: 0, cacheScope: "private" };
const capabilities = { tools: {}, resources: {}, prompts: {} };
const serverInfo = { name: "s", version: "1" };

const text = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.constantFrom("", " a", "=?base64?a?=", "a\tb", "a\nb"),
);
const name = text.filter((one) => one !== "");
const work = fc.record({
  tool: name,
  args: fc.record({
    region: text,
    inner: fc.record({ count: fc.maxSafeInteger(), flag: fc.boolean() }, { requiredKeys: [] }),
    other: fc.jsonValue({ maxDepth: 2 }),
  }, { requiredKeys: [] }),
  uri: name.map((path) => `test://${path}`),
  prompt: name,
  promptArgs: fc.dictionary(fc.constantFrom("a", "b"), text),
  rounds: fc.array(fc.option(fc.string(), { nil: undefined }), { maxLength: 2 }),
});
type Work = typeof work extends fc.Arbitrary<infer T> ? T : never;

function serverFor({ tool, rounds }: Work, era: Era) {
  const marked = (type: string, header: string) => ({ type, "x-mcp-header": header });
  const inner = {
    type: "object",
    properties: { count: marked("integer", "Count"), flag: marked("boolean", "F") },
  };
  const inputSchema = { type: "object", properties: { region: marked("string", "Region"), inner } };
  const left = era === "modern" ? [...rounds] : [];
  return httpServer({
    "server/discover": () =>
      era === "modern" ? { supportedVersions: ["2026-07-28"], capabilities, ...CACHE } : undefined,
    initialize: ({ id }) =>
      Response.json({
        jsonrpc: "2.0",
        id,
        result: { protocolVersion: "2025-06-18", capabilities, serverInfo },
      }, {
        headers: { "mcp-session-id": "s1" },
      }),
    "tools/list": ({ params }) =>
      params?.cursor
        ? { tools: [{ name: tool, inputSchema }], ...CACHE }
        : { tools: [], nextCursor: "2", ...CACHE },
    "tools/call": () =>
      left.length === 0 ? { content: [] } : {
        resultType: "input_required",
        inputRequests: { who: { method: "elicitation/create", params: FORM } },
        requestState: left.shift(),
      },
    "resources/read": () => ({ contents: [], ...CACHE }),
    "prompts/get": () => ({ messages: [] }),
  }, era);
}

/** Ids and progress tokens are each client's own choice, and so is leaving out empty params. */
function requestsSeenBy({ seen }: ReturnType<typeof httpServer>) {
  return seen.filter(({ method }) => method !== "GET").map(({ method, message, headers }) => {
    const { _meta = {}, ...params } = message.params ?? {};
    const { progressToken: _token, ...meta } = _meta as Record<string, unknown>;
    const ofMcp = [...headers].filter(([header]) => /^(?:mcp-|accept$|content-type)/.test(header));
    return { method, isRequest: "id" in message, params, meta, headers: ofMcp };
  });
}

async function bySdk(job: Work, era: Era) {
  using server = serverFor(job, era);
  const client = new Client({ name: "mcplab", version: VERSION }, {
    capabilities: { elicitation: { form: {}, url: {} } },
    versionNegotiation: { mode: "auto" },
  });
  client.setRequestHandler("elicitation/create", () => ANSWER);
  const transport = new StreamableHTTPClientTransport(new URL(server.url));
  await client.connect(transport);
  await client.listTools();
  await client.callTool({ name: job.tool, arguments: job.args });
  await client.readResource({ uri: job.uri });
  await client.getPrompt({ name: job.prompt, arguments: job.promptArgs });
  await transport.terminateSession();
  await client.close();
  return requestsSeenBy(server);
}

async function byUs(job: Work, era: Era) {
  using server = serverFor(job, era);
  const session = await connect(server.url, { elicit: () => Promise.resolve(ANSWER) });
  await session.callTool((await session.listTools())[0]!, job.args);
  await session.readResource(job.uri);
  await session.getPrompt(job.prompt, job.promptArgs);
  await session.close();
  return requestsSeenBy(server);
}

for (const era of ["modern", "legacy"] as const) {
  Deno.test(`sends the requests and headers that the SDK's client sends, ${era}`, () =>
    fc.assert(
      fc.asyncProperty(work, async (job) => {
        const [ours, theirs] = [await byUs(job, era), await bySdk(job, era)];
        assert.ok(theirs.length >= 6);
        assert.deepEqual(ours, theirs);
      }),
      { seed: 11, numRuns: era === "modern" ? 40 : 10, endOnFailure: true },
    ));
}
