/** The ways in which servers depart from the documented streams. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Failure } from "../../failure.ts";
import { chat } from "../../providers/openai/chat.ts";
import { piecesOf } from "../../providers/openai/pieces.ts";
import { responses } from "../../providers/openai/responses.ts";
import { modelClient } from "../support/model-client.ts";
import { chatChunks, responsesEvents } from "../support/model-stand-in-streams.ts";
import { eventStream, modelStandIn, type Wire } from "../support/model-stand-in.ts";

async function replyTo(response: Response, api: "chat" | "responses" = "chat") {
  await using model = modelStandIn([response]);
  return await (await modelClient(model, { api })).reply();
}

const chunk = (delta: Wire, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] });
const part = (fields: Wire, name?: string, args?: unknown) => (
  { ...fields, function: { name, arguments: args } }
);

const TWO_CALLS: Record<string, Wire[]> = {
  "no index or type": [
    part({ id: "1" }, "a", '{"x"'),
    part({}, undefined, ":1}"),
    part({ id: "2" }, "b", "{}"),
  ],
  "two ids at index 0": [
    part({ index: 0, id: "1" }, "a", '{"x":1}'),
    part({ index: 0, id: "2" }, "b", "{"),
    part({ index: 0 }, undefined, "}"),
  ],
  "no ids or indexes": [part({}, "a", '{"x":1}'), part({}, "b", "{}")],
  "one id for both": [
    part({ index: 0, id: "1" }, "a", '{"x":1}'),
    part({ index: 1, id: "1" }, "b", "{}"),
  ],
  "arguments as an object": [part({ id: "1" }, "a", { x: 1 }), part({ id: "2" }, "b", {})],
  "interleaved parts, with repeated names and changing ids": [
    part({ index: 0, id: "1" }, "a", '{"x"'),
    part({ index: 1, id: "2" }, "b", "{"),
    part({ index: 0, id: "1" }, "a", ":1}"),
    part({ index: 1, id: "3" }, "", "}"),
  ],
};

for (const [quirk, parts] of Object.entries(TWO_CALLS)) {
  Deno.test(`chat: calls with ${quirk}, that finish with "stop"`, async () => {
    const chunks = [...parts.map((call) => chunk({ tool_calls: [call] })), chunk({}, "stop")];
    const { calls } = await replyTo(eventStream(chunks));
    assert.deepEqual(calls.map((call) => call.name + call.arguments), ['a{"x":1}', "b{}"]);
    assert.equal(new Set(calls.map(({ id }) => id).filter(Boolean)).size, 2);
  });
}

Deno.test("chat: absent arguments, object arguments' digits and unknown fields", async () => {
  const signature = { extra_content: { google: { thought_signature: "c2ln" } } };
  const big = '{"choices":[{"delta":{"tool_calls":[{"id":"2","function":' +
    '{"name":"b","arguments":{"n":9007199254740993}}}]}}]}';
  await using model = modelStandIn([
    eventStream([
      chunk({ reasoning_content: "Let me " }),
      chunk({ reasoning_content: "think.", tool_calls: [part({ id: "1", ...signature }, "a")] }),
      big,
      "[DONE]",
    ]),
    { text: "ok" },
  ]);
  const client = await modelClient(model);
  const first = await client.reply();
  const results = first.calls.map(({ id, name }) => (
    { role: "tool", callId: id, name, text: "", isError: false } as const
  ));
  await client.reply({ messages: [{ role: "assistant", ...first }, ...results] });
  assert.deepEqual(model.requests[1]!.body.messages[0], {
    role: "assistant",
    content: null,
    reasoning_content: "Let me think.",
    tool_calls: [
      part({ id: "1", type: "function", ...signature }, "a", "{}"),
      part({ id: "2", type: "function" }, "b", '{"n":9007199254740993}'),
    ],
  });
});

Deno.test("plain JSON in place of a stream is read", async () => {
  const message = { content: "Hi", tool_calls: [part({}, "a"), part({}, "a")] };
  const fromChat = await replyTo(Response.json({ choices: [{ message }] }));
  const { response }: Wire = responsesEvents({ text: "Hi", calls: [{ name: "a" }] }, {}, 1).at(-1);
  const fromResponses = await replyTo(Response.json(response), "responses");
  assert.deepEqual([fromChat.text, fromChat.calls.length], ["Hi", 2]);
  assert.deepEqual([fromResponses.text, fromResponses.calls.length], ["Hi", 1]);
});

Deno.test("a reply that failed or is incomplete is an error, whatever text came first", async () => {
  const delta = { type: "response.output_text.delta", delta: "Half" };
  const failed = { status: "failed", error: { code: "server_error", message: "Boom" } };
  const incomplete = { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } };
  const cases: ["chat" | "responses", Wire[], RegExp][] = [
    ["responses", [delta, { type: "response.failed", response: failed }], /failed: Boom/],
    ["responses", [delta, { type: "response.failed" }], /did not finish/],
    ["responses", [delta, { type: "response.incomplete", response: incomplete }], /max_output/],
    ["responses", [delta, { type: "error", message: "Boom" }], /Boom/],
    ["responses", [delta, "[DONE]"], /cut off/],
    ["chat", [chunk({ content: "Half" }, "length"), "[DONE]"], /did not finish.*length/],
    ["chat", [chunk({ content: "Half" }), { error: { message: "Boom" } }, "[DONE]"], /Boom/],
    ["chat", [chunk({ content: "Half" }), "{oops", "[DONE]"], /other than a reply/],
    ["chat", [], /cut off/],
  ];
  for (const [api, events, message] of cases) {
    await assert.rejects(replyTo(eventStream(events), api), { code: "provider", message });
  }
});

Deno.test("a stream cut anywhere gives the whole reply or a failure, never a part", async () => {
  const turn = { text: "Grüße aus 東京", calls: [{ name: "a", arguments: { x: "é" } }] };
  for (const [dialect, events] of [[chat, chatChunks], [responses, responsesEvents]] as const) {
    const bytes = await eventStream(events(turn, {}, 1)).bytes();
    const place = fc.nat(bytes.length);
    const property = fc.asyncProperty(place, place, async (split, end) => {
      const kept = bytes.slice(0, end);
      const body = ReadableStream.from([kept.slice(0, split), kept.slice(split)]);
      const reply = await dialect.read(piecesOf(new Response(body)), {
        onText() {},
        onReasoning() {},
      }).catch((e) => e);
      if (reply instanceof Failure) return assert(end < bytes.length - 2);
      assert.deepEqual([reply.text, reply.calls[0].arguments], [turn.text, '{"x":"é"}']);
    });
    await fc.assert(property, { seed: 1, examples: [[7, bytes.length], [0, bytes.length - 2]] });
  }
});

Deno.test("events of any shape give a reply or a failure", async () => {
  const key = fc.constantFrom(
    ..."choices delta message tool_calls function name id index content usage output item".split(
      " ",
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 6 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value"), { maxKeys: 4 }),
    ),
  }));
  const property = fc.asyncProperty(value, async (odd) => {
    const call = { function: odd, id: odd, index: odd };
    const events = {
      chat: [{ choices: odd }, chunk(odd), chunk({ tool_calls: [odd, call] }), "[DONE]"],
      responses: [{ type: "response.completed", response: { output: [odd], usage: odd } }],
    };
    for (const [dialect, api] of [[chat, "chat"], [responses, "responses"]] as const) {
      const reply = await dialect.read(piecesOf(eventStream(events[api])), {
        onText() {},
        onReasoning() {},
      }).catch((e) => e);
      assert(reply instanceof Failure || typeof reply.text === "string");
    }
  });
  await fc.assert(property, { seed: 1 });
});

Deno.test("a stream with bytes changed anywhere gives a reply or a failure", async () => {
  const turn = { text: "Grüße", calls: [{ name: "a", arguments: { x: [1] } }] };
  const signs = fc.constantFrom("\n", "\r", "\n\n", '"', "\\", "{", "}", "data:", "[DONE]");
  const junk = fc.oneof(fc.uint8Array({ maxLength: 8 }), signs, fc.constant("[".repeat(20_000)));
  for (const [dialect, events] of [[chat, chatChunks], [responses, responsesEvents]] as const) {
    const bytes = await eventStream(events(turn, {}, 1)).bytes();
    const property = fc.asyncProperty(fc.nat(bytes.length), fc.nat(9), junk, async (at, n, put) => {
      const body = new Blob([bytes.slice(0, at), put, bytes.slice(at + n)]);
      const reply = await dialect.read(piecesOf(new Response(body)), {
        onText() {},
        onReasoning() {},
      }).catch((e) => e);
      assert(reply instanceof Failure ? reply.code === "provider" : typeof reply.text === "string");
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  }
});

Deno.test("responses: text that comes in deltas alone is the reply", async () => {
  const deltas = ["Hel", "lo"].map((delta) => ({ type: "response.output_text.delta", delta }));
  const events = [...deltas, { type: "response.completed", response: { output: [] } }];
  assert.equal((await replyTo(eventStream(events), "responses")).text, "Hello");
});
