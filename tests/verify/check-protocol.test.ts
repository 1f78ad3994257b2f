import assert from "node:assert/strict";
import { together } from "../client/connect.ts";
import {
  check,
  checkWith,
  GOOD_TOOL,
  type Handlers,
  isModern,
  refusal,
  soundProcess,
} from "./check-setup.ts";

const LEGACY = { protocol: "legacy" } as const;
const never = () =>
  new Response(new ReadableStream(), { headers: { "content-type": "text/event-stream" } });

Deno.test("a sound server has no findings, and none of its tools is called", async () => {
  const { said, revisions, tools, calls } = await checkWith({}, { allRevisions: true });
  assert.equal(said, "");
  assert.deepEqual(revisions.slice(0, 5), [
    "2026-07-28",
    "2025-11-25",
    "2025-06-18",
    "2025-03-26",
    "2024-11-05",
  ]);
  assert.ok(tools.count === 1 && tools.tokens > 20 && tools.tokens < 60);
  assert.deepEqual(new Set(calls.map(({ name }) => name)), new Set(["mcplab_no_such_tool"]));
});

Deno.test("the unknown tool is never one that the server lists", async () => {
  const { calls } = await checkWith({
    "tools/list": () => ({ tools: [{ ...GOOD_TOOL, name: "mcplab_no_such_tool" }] }),
  }, LEGACY);
  assert.deepEqual(calls.map(({ name }) => name), ["mcplab_no_such_tool_"]);
});

Deno.test("each fault of the protocol gives one finding", async () => {
  let page = 0;
  const resources = { "resources/list": () => ({ resources: [{ uri: "a://b", name: "b" }] }) };
  const readable = { ...resources, "resources/read": () => ({ contents: [] }) };
  const prompts = {
    "prompts/list": () => ({
      prompts: [{ name: "p", description: "P", arguments: [{ name: "a" }] }],
    }),
  };
  const rows: [string, Handlers, object?][] = [
    ["error invalid-result tools/list", { "tools/list": () => ({ items: [] }) }],
    ["error invalid-message Content-Type", {
      ping: ({ id }) => new Response(JSON.stringify({ jsonrpc: "2.0", id, result: {} })),
    }],
    ['error invalid-message tools/list: .*lacks "jsonrpc"', {
      "tools/list": ({ id }) => Response.json({ id, result: { tools: [] } }),
    }],
    ["error invalid-message JSON-RPC: .*both", {
      "server/discover": ({ id }) => {
        const result = { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } };
        return Response.json({ jsonrpc: "2.0", id, result, error: null });
      },
    }],
    ["error invalid-result initialize: .*serverInfo", {
      initialize: () => ({ protocolVersion: "2025-11-25", capabilities: { tools: {} } }),
    }],
    ["warning missing-result-field tools/list: .*ttlMs", {
      "tools/list": () => ({ tools: [GOOD_TOOL], ttlMs: -1 }),
    }],
    ["error broken-capability prompts/list", {}, { prompts: {} }],
    ["error broken-capability tools/list: .*-32603", { "tools/list": (m) => refusal(m, -32603) }],
    ["error broken-capability tools/list: .*does not declare", {}, { tools: undefined }],
    ["error broken-capability logging/setLevel", {}, { logging: {} }],
    ["error broken-capability resource a://b: .*resources/read", resources, { resources: {} }],
    ["error broken-capability subscriptions/listen", {
      ...readable,
      "resources/subscribe": () => ({}),
      "resources/unsubscribe": () => ({}),
    }, { resources: { subscribe: true } }],
    ["error invalid-result prompt p: .*messages", {
      ...prompts,
      "prompts/get": () => ({ messages: "Hi" }),
    }, { prompts: {} }],
    ["error broken-capability completion/complete", {
      ...prompts,
      "prompts/get": () => ({ messages: [] }),
    }, { prompts: {}, completions: {} }],
    ["error broken-paging .*repeats the cursor", {
      "tools/list": () => ({ tools: [GOOD_TOOL], nextCursor: "x" }),
    }],
    ["error broken-paging .*nothing new", {
      "tools/list": () => ({ tools: [GOOD_TOOL], nextCursor: `${page++}` }),
    }],
    ["error broken-paging .*null", {
      "tools/list": () => ({ tools: [GOOD_TOOL], nextCursor: null }),
    }],
    ["error broken-paging .*own cursor", {
      "tools/list": (m) =>
        m.params?.cursor ? refusal(m, -32602) : { tools: [GOOD_TOOL], nextCursor: "x" },
    }],
    ["error unknown-method .*a result", { "mcplab/no-such-method": () => ({}) }],
    ["warning unknown-method .*-32603", { "mcplab/no-such-method": (m) => refusal(m, -32603) }],
    ["warning unknown-method .*HTTP 500", {
      "mcplab/no-such-method": () => new Response("", { status: 500 }),
    }],
    ["error unknown-tool .*as if it had worked", { "unknown tool": () => ({ content: [] }) }],
    ["note unknown-tool .*isError", { "unknown tool": () => ({ content: [], isError: true }) }],
    ["warning no-ping", { ping: (m) => refusal(m, -32601) }],
    ["note one-era .*only 2026-07-28 cannot", { "server/discover": (m) => refusal(m, -32601) }],
    ["note one-era .*before 2026 cannot", { initialize: (m) => refusal(m, -32601) }],
    ["warning era-difference tool find_user: .*only in", {
      "tools/list": (_, r) => ({ tools: isModern(r) ? [GOOD_TOOL] : [] }),
    }],
    ["warning era-difference .*read-only", {
      "tools/list": (_, r) =>
        isModern(r) ? undefined : { tools: [{ ...GOOD_TOOL, annotations: {} }] },
    }],
    ["warning not-checked ping", { ping: () => new Response("", { status: 429 }) }],
    ["error headers-not-checked", { mismatch: () => {} }],
    ["error origin-not-checked", { origin: () => {} }],
  ];
  for (const [expected, handlers, capabilities] of rows) {
    const { said } = await checkWith(handlers, {}, { tools: {}, ...capabilities });
    assert.match(said, new RegExp(`^${expected}.*$`));
  }
});

Deno.test("a prompt that needs a capability of the client is no finding", async () => {
  const handlers: Handlers = {
    "prompts/list": () => ({ prompts: [{ name: "p", description: "P" }] }),
    "prompts/get": (m) => refusal(m, -32021),
  };
  assert.equal((await checkWith(handlers, {}, { tools: {}, prompts: {} })).said, "");
});

Deno.test("an ignored rule is not even tried", async () => {
  const { said, calls } = await checkWith({ "unknown tool": () => ({ content: [] }) }, {
    ignore: ["unknown-tool"],
  });
  assert.deepEqual([said, calls], ["", []]);
});

Deno.test("silence, crashes and stray output are findings, and the check goes on", () =>
  together(
    {
      "silent on an unknown method": [
        () => checkWith({ "mcplab/no-such-method": never }, LEGACY),
        /^error unknown-method .*no answer within \d\.?\d? s.*$/,
      ],
      "silent in one era": [
        () => checkWith({ initialize: never }),
        /^note one-era .*within \d\.?\d? s.*$/,
      ],
      banner: [
        () =>
          check(
            soundProcess({
              start: "(_, io) => { for (const n of [1, 2, 3, 4, 5]) io.write(`Ready ${n}\\n`) }",
            }),
            LEGACY,
          ),
        /^error stray-output stdout: .*Ready 1.*\n.*\n.*$/,
      ],
      "a reply to a notification": [() =>
        check(
          soundProcess({
            "notifications/initialized":
              "async (_, io) => io.send({ jsonrpc: '2.0', id: null, error: { code: -32601, message: 'No' } })",
          }),
          LEGACY,
        ), /^error invalid-message .*answers a notification.*$/],
      crash: [
        () =>
          check(
            soundProcess({
              "mcplab/no-such-method": "() => { console.error('Oh no'); Deno.exit(3) }",
              ping: "(m, io) => io.send(io.plain(m))",
            }),
            LEGACY,
          ),
        /^error crash unknown method: .*3.*Oh no.*\nwarning no-ping.*$/,
      ],
      "gone for good": [
        () =>
          check(
            soundProcess({
              start: "() => Deno.writeTextFileSync(import.meta.filename, '')",
              "mcplab/no-such-method": "() => Deno.exit(3)",
            }),
            LEGACY,
          ),
        /^error crash .*\nwarning not-checked .*$/,
      ],
    } as const,
    async ([run, expected]) => assert.match((await run()).said, expected),
  ));
