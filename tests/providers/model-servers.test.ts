/** Where Ollama, vLLM, llama.cpp and OpenRouter differ from OpenAI. */
import assert from "node:assert/strict";
import type { JsonObject } from "../../protocol/json.ts";
import { ThinkTags } from "../../providers/openai/reasoning.ts";
import type { Message } from "../../trace/conversation.ts";
import { modelClient } from "../support/model-client.ts";
import { apiError, eventStream, modelStandIn, type Wire } from "../support/model-stand-in.ts";

const toolOf = (inputSchema: JsonObject) => (
  { name: "t", description: "", inputSchema, readOnly: true }
);
const deltas = (...list: Wire[]) =>
  eventStream([...list.map((delta) => ({ choices: [{ delta }] })), "[DONE]"]);
const QUESTION: Message = { role: "user", text: "Which?" };

async function sent(schema: JsonObject) {
  await using model = modelStandIn({ text: "ok" });
  await (await modelClient(model)).reply({ tools: [toolOf({ type: "object", ...schema })] });
  return model.requests[0]!.tools[0].parameters;
}

Deno.test("a schema goes in the keywords that Ollama keeps and llama.cpp can compile", async () => {
  const city = { type: "string", maxLength: 80 };
  const address = { type: "object", properties: { city }, required: ["city"] };
  const $ref = "#/$defs/Address";
  const parameters = await sent({
    $defs: { Address: { ...address, description: "Any" }, Unused: { type: "string" } },
    properties: {
      home: { $ref, description: "Home" },
      work: { allOf: [{ $ref }, { properties: { floor: true }, required: ["floor"] }] },
      lost: { $ref: "#/$defs/Missing" },
      kind: { oneOf: [{ const: "a" }, true, false] },
      any: true,
      never: false,
      maxLength: { type: "string", maxLength: 1_000_000, required: true },
    },
  });
  assert.deepEqual(parameters, {
    type: "object",
    properties: {
      home: { ...address, description: "Home" },
      work: {
        type: "object",
        description: "Any",
        properties: { city, floor: {} },
        required: ["city", "floor"],
      },
      lost: {},
      kind: { anyOf: [{ enum: ["a"] }, {}] },
      any: {},
      maxLength: { type: "string" },
    },
  });
});

Deno.test("references that recur or double at each level stay references", async () => {
  const tree = await sent({ properties: { child: { $ref: "#" } } });
  const child = { $ref: "#/$defs/d1", type: "object", properties: {}, additionalProperties: true };
  const node = { type: "object", properties: { child } };
  assert.deepEqual([tree.properties.child, tree.$defs], [node, { d1: node }]);
  const levels = Array.from({ length: 40 }, (_, level) => {
    const next = { $ref: `#/$defs/${level + 1}` };
    return { type: "object", properties: { a: next, b: next } };
  });
  const doubling = await sent({ ...levels[0], $defs: { ...levels } });
  assert(JSON.stringify(doubling).length < 100_000);
});

Deno.test("a schema that llama.cpp cannot compile goes again without its constraints", async () => {
  const message = "Failed to initialize samplers: failed to parse grammar";
  await using model = modelStandIn([apiError(500, { message }), { text: "ok" }]);
  const properties = { id: { type: "string", pattern: "\\d", maxLength: 900 } };
  await (await modelClient(model)).reply({ tools: [toolOf({ properties })] });
  assert.deepEqual(model.requests[1]!.tools[0].parameters.properties, { id: { type: "string" } });
});

Deno.test("reasoning is kept from the answer, and goes back whole", async () => {
  const text = (text: string, more = {}) => ({ type: "reasoning.text", index: 0, text, ...more });
  const summary = (summary: string) => ({ type: "reasoning.summary", index: 0, summary });
  const sealed = (data: string) => ({ type: "reasoning.encrypted", index: 0, data });
  const rows: [Wire[], Wire][] = [
    [[{ reasoning: "Let me " }, { reasoning: "see." }], { reasoning: "Let me see." }],
    [[{ reasoning_content: "Let me see." }], { reasoning_content: "Let me see." }],
    [[
      { reasoning: "Let me ", reasoning_details: [text("Let me ", { signature: "" })] },
      { reasoning: "see.", reasoning_details: [text("see.")] },
      { reasoning: null, reasoning_details: [text("", { signature: "c2ln" })] },
    ], {
      reasoning: "Let me see.",
      reasoning_details: [text("Let me see.", { signature: "c2ln" })],
    }],
    [
      [summary("Let "), sealed("a"), summary("me "), sealed("b"), text("see.", { index: 1 })]
        .map((detail) => ({ reasoning_details: [detail] })),
      {
        reasoning_details: [
          summary("Let me "),
          sealed("a"),
          sealed("b"),
          text("see.", { index: 1 }),
        ],
      },
    ],
    [[{ content: "\n<thi" }, { content: "nk>Let me see.</th" }, { content: "ink>\n\n" }], {}],
  ];
  for (const [stream, returned] of rows) {
    await using model = modelStandIn([deltas(...stream, { content: "Four." }), { text: "ok" }]);
    const client = await modelClient(model);
    const reply = await client.reply();
    assert.deepEqual([reply.reasoning, reply.text], ["Let me see.", "Four."]);
    assert.deepEqual([client.thoughts.join(""), client.deltas.join("")], ["Let me see.", "Four."]);
    await client.reply({ messages: [{ role: "assistant", ...reply }, QUESTION] });
    const [history] = model.requests[1]!.body.messages;
    assert.deepEqual(history, { role: "assistant", content: "Four.", ...returned });
  }
});

Deno.test("think tags are found wherever the stream is cut, and only at the start", async () => {
  const rows = [
    ["<think>a < b </t</think> <b>", "a < b </t", "<b>"],
    ["<think>never closed <", "never closed <", ""],
    ["Write <think>x</think>.", "", "Write <think>x</think>."],
    ["<thin", "", "<thin"],
  ];
  for (const [whole, ...expected] of rows) {
    for (let size = 1; size <= whole!.length; size++) {
      const got = ["", ""];
      const tags = new ThinkTags({ onReasoning: (s) => got[0] += s, onText: (s) => got[1] += s });
      whole!.match(new RegExp(`.{1,${size}}`, "g"))!.forEach(tags.onText);
      tags.end();
      assert.deepEqual(got, expected);
    }
  }
  await using model = modelStandIn({ text: "Hm.\n</think>\n\nFour." });
  const { reasoning, text } = await (await modelClient(model)).reply();
  assert.deepEqual([reasoning, text], ["Hm.", "Four."]);
});

Deno.test("a lasting error names its cause and is not retried, whatever its status", async () => {
  const routed = (raw: unknown) => (
    { message: "Provider returned error", metadata: { raw, provider_name: "Acme" } }
  );
  const rows: [Response, RegExp, RegExp][] = [
    [apiError(400, routed('{"error":{"message":"Bad tool."}}')), /\(Acme\): Bad tool\.$/, /--api/],
    [apiError(502, routed("prompt is too long")), /context window/, /--max-result/],
    [eventStream([{ choices: [{ error: routed({ message: "Down." }) }] }]), /Down\.$/, /again/],
    [apiError(500, { message: "Context size has been exceeded." }), /window/, /--max-result/],
    [
      apiError(500, { message: "The prompt is longer than the maximum model length of 4096." }),
      /window/,
      /--max-result/,
    ],
    [apiError(500, { message: "no user query found in messages" }), /window/, /OLLAMA_CONTEXT/],
    [apiError(400, { message: "gemma does not support tools" }), /cannot call tools/, /a model/],
  ];
  for (const [step, message, hint] of rows) {
    await using model = modelStandIn([step]);
    await assert.rejects((await modelClient(model)).reply(), { code: "provider", message, hint });
    assert.equal(model.requests.length, 1);
  }
});

Deno.test("a prompt that Ollama has cut is an error, and a doubtful count is not", async () => {
  /** One turn for each pair: the words of a new result, and the prompt tokens that are reported. */
  async function converse(system_fingerprint: string, ...turns: [number, number][]) {
    await using model = modelStandIn(turns.map(([, prompt_tokens]) =>
      eventStream([
        { system_fingerprint, choices: [{ delta: { content: "ok" }, finish_reason: "stop" }] },
        { system_fingerprint, choices: [], usage: { prompt_tokens } },
      ])
    ));
    const client = await modelClient(model);
    const messages = [QUESTION];
    let state: unknown;
    for (const [words] of turns) {
      messages.push(
        { role: "assistant", text: "", calls: [{ id: "c", name: "t", arguments: "{}" }], state },
        { role: "tool", callId: "c", name: "t", text: "word ".repeat(words), isError: false },
      );
      ({ state } = await client.reply({ messages }));
    }
  }
  const cut = { code: "provider", hint: /OLLAMA_CONTEXT_LENGTH/ };
  await assert.rejects(converse("fp_ollama", [4500, 4096]), cut);
  await assert.rejects(converse("fp_ollama", [6000, 3100]), cut);
  await assert.rejects(converse("fp_ollama", [1000, 3500], [1000, 3600]), cut);
  await assert.rejects(converse("behind a gateway", [9000, 2050]), cut);
  await converse("fp_ollama", [1000, 3000], [1000, 4096], [3000, 7200]);
  await converse("counts no cached tokens", [6000, 300]);
});
