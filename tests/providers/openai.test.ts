import assert from "node:assert/strict";
import type { JsonObject } from "../../protocol/json.ts";
import { isOpenAi, OPENAI_URL } from "../../providers/openai/address.ts";
import { checkToolCount } from "../../providers/openai/provider.ts";
import type { Message, ToolSpec } from "../../trace/conversation.ts";
import { modelClient } from "../support/model-client.ts";
import { apiError, APIS, modelStandIn, type Step } from "../support/model-stand-in.ts";

function spec(name: string, inputSchema: JsonObject = { type: "object" }): ToolSpec {
  return { name, description: "", inputSchema, readOnly: true };
}

function withImages(...mimeTypes: string[]): Message[] {
  const calls = ["a", "b"].map((id) => ({ id, name: "draw", arguments: "{}" }));
  const images = mimeTypes.map((mimeType) => ({ mimeType, data: "AAAA" }));
  return [
    { role: "user", text: "Draw" },
    { role: "assistant", text: "", calls },
    { role: "tool", callId: "a", name: "draw", text: "one", images, isError: false },
    { role: "tool", callId: "b", name: "draw", text: "two", isError: true },
  ];
}

const TOO_MANY = Array.from({ length: 129 }, (_, index) => spec(`t${index}`));

const AWKWARD_SCHEMAS: JsonObject[] = [
  { type: "object" },
  { type: "object", properties: { tags: { type: ["array", "null"] }, bag: { type: "object" } } },
  { type: "object", properties: { pair: { type: "array", items: [{ type: "string" }] } } },
  { type: "object", properties: { a: { $ref: "#/$defs/a" } }, $defs: { a: { type: "array" } } },
  {
    anyOf: [
      { properties: { id: { type: "string" }, kind: { const: "a" } }, required: ["id", "kind"] },
      { properties: { kind: { const: "b" } }, required: ["kind"] },
    ],
  },
];

for (const api of APIS) {
  Deno.test(`${api}: text streams, and calls and usage are read`, async () => {
    const text = "Let me look 🔎 that up for you.";
    const calls = [{ name: "a", arguments: '{"id":9007199254740993}' }, { name: "b" }];
    await using model = modelStandIn([{ text, calls }]);
    const client = await modelClient(model, { api });
    const reply = await client.reply({ system: "Be brief." });
    assert.equal(reply.text, text);
    assert.equal(client.deltas.join(""), text);
    assert(client.deltas.length > 1);
    assert.deepEqual(reply.calls.map((call) => call.arguments), [calls[0]!.arguments, "{}"]);
    assert.deepEqual(reply.usage, { inputTokens: 100, outputTokens: 10 });
    assert.equal(model.requests[0]!.system, "Be brief.");
  });

  Deno.test(`${api}: a schema that the API rejects goes as a normalised copy`, async () => {
    await using model = modelStandIn({ text: "ok" });
    const tools = AWKWARD_SCHEMAS.map((schema, index) => spec(`t${index}`, schema));
    const before = structuredClone(tools);
    await (await modelClient(model, { api })).reply({ tools });
    assert.deepEqual(tools, before);
    const { body, tools: sent } = model.requests[0]!;
    assert.deepEqual(sent[4].parameters, {
      type: "object",
      properties: { id: { type: "string" }, kind: { anyOf: [{ enum: ["a"] }, { enum: ["b"] }] } },
      required: ["kind"],
    });
    for (const parameters of AWKWARD_SCHEMAS) {
      sent[0].parameters = parameters;
      const raw = await fetch(`${model.url}/${api === "chat" ? "chat/completions" : api}`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      });
      assert.match((await raw.json()).error.message, /schema|items/);
    }
  });

  Deno.test(`${api}: a server that is not OpenAI gets 129 tools`, async () => {
    await using model = modelStandIn({ text: "ok" });
    await (await modelClient(model, { api })).reply({ tools: TOO_MANY });
    assert.equal(model.requests[0]!.tools.length, 129);
  });

  Deno.test(`${api}: an image goes in a form that the API accepts, or is named`, async () => {
    await using model = modelStandIn({ text: "ok" });
    const client = await modelClient(model, { api });
    await client.reply({ messages: withImages("image/png", "image/svg+xml") });
    const { body, results } = model.requests[0]!;
    assert.deepEqual(JSON.stringify(body).match(/data:[^"]+/g), ["data:image/png;base64,AAAA"]);
    assert.deepEqual(results, ["one\n[An image could not be shown to you.]", "Error: two"]);
  });

  Deno.test(`${api}: a model that takes no images is asked again without them`, async () => {
    const refusal = apiError(500, { message: "image input is not supported" });
    await using model = modelStandIn([refusal, { text: "ok" }]);
    const client = await modelClient(model, { api });
    assert.equal((await client.reply({ messages: withImages("image/png") })).text, "ok");
    assert.doesNotMatch(JSON.stringify(model.requests[1]!.body), /base64/);
    assert.match(client.notices.join(), /^\S+ rejected an image/);
  });

  Deno.test(`${api}: a stream that is cut short or stalls is an error`, async () => {
    await using model = modelStandIn([
      { text: "Half an answer", ending: "cut" },
      { text: "Half an answer", ending: "stall" },
    ]);
    await assert.rejects((await modelClient(model, { api })).reply(), {
      code: "provider",
      message: /cut off/,
    });
    const impatient = await modelClient(model, { api, timeoutMs: 150 });
    await assert.rejects(impatient.reply(), { code: "provider", message: /timed out/ });
  });
}

Deno.test("129 tools for OpenAI are an error that offers --tools", () => {
  checkToolCount(OPENAI_URL, 128);
  assert.throws(() => checkToolCount(OPENAI_URL, 129), { message: /129 tools/, hint: /--tools/ });
});

Deno.test("only OpenAI's own hosts count as OpenAI, and the rest get Chat Completions", async () => {
  assert(isOpenAi(OPENAI_URL) && isOpenAi("https://eu.api.openai.com/v1/"));
  for (const host of ["api.openai.com.example", "api.openai.com@example", "api.openai.com:81"]) {
    assert(!isOpenAi(`https://${host}/v1`));
  }
  assert(!isOpenAi(OPENAI_URL.replace("https", "http")));
  await using model = modelStandIn({ text: "ok" });
  await (await modelClient(model)).reply();
  assert.equal(model.requests[0]!.api, "chat");
  assert.equal(model.requests[0]!.headers.get("authorization"), null);
});

Deno.test("responses: nothing is stored or strict, and every output item goes back", async () => {
  await using model = modelStandIn([{ text: "Hm.", calls: [{ name: "a" }] }, { text: "ok" }]);
  const client = await modelClient(model, { api: "responses" });
  const first = await client.reply();
  await client.reply({
    tools: [spec("a")],
    messages: [
      { role: "user", text: "Hello" },
      { role: "assistant", ...JSON.parse(JSON.stringify(first)) },
      { role: "tool", callId: first.calls[0]!.id, name: "a", text: "1", isError: false },
    ],
  });
  const { store, tools, input } = model.requests[1]!.body;
  assert.deepEqual([store, tools[0].strict], [false, false]);
  assert.deepEqual(input.slice(1, 4).map(({ id }: JsonObject) => id), ["rs_1", "msg_1", "fc_1_0"]);
  assert.equal(input[1].encrypted_content, "sealed-1");
});

Deno.test("an optional parameter that a server rejects is dropped for good", async () => {
  const complaints = {
    chat: ["stream_options", "Extra inputs are not permitted: stream_options"],
    responses: ["include", "Encrypted content is not supported with this model."],
  };
  for (const api of APIS) {
    const [field, message] = complaints[api];
    await using model = modelStandIn(({ body }) =>
      body[field!] ? apiError(400, { message }) : { text: "ok" }
    );
    const client = await modelClient(model, { api });
    await client.reply();
    await client.reply();
    assert.equal(model.requests.length, 3);
  }
});

Deno.test("each refusal is one line that names its cause, and is not retried", async () => {
  const refusals: [Step, RegExp][] = [
    [apiError(401, { message: "Incorrect API key\nprovided." }), /rejected the API key/],
    [Response.json([{ error: { message: "API key not valid." } }], { status: 400 }), /the API key/],
    [apiError(404, { message: "No.", code: "model_not_found" }), /not have the model gpt-6-luna/],
    [Response.json({ error: "model 'x' not found" }, { status: 404 }), /not have the model/],
    [apiError(429, { message: "Pay.", code: "insufficient_quota" }), /no quota left/],
    [apiError(429, { message: "Slow down." }, { "retry-after": "3600" }), /rate limit/],
    [apiError(400, { message: "Long.", code: "context_length_exceeded" }), /context window/],
    [apiError(500, { message: "the request exceeds the available context size" }), /window/],
    [Response.json({ detail: "Bad field" }, { status: 422 }), /rejected the request.*: Bad field$/],
    [new Response("<h1>Gone</h1>\n".repeat(999), { status: 404 }), /no such API.*Gone/],
    [new Response(null, { status: 307, headers: { location: "/v1/responses" } }), /HTTP 307\)\.$/],
    [new Response("<html>Welcome</html>"), /other than a reply: <html>/],
  ];
  for (const [step, message] of refusals) {
    await using model = modelStandIn([step]);
    const reply = (await modelClient(model, { apiKey: "sk-test" })).reply();
    await assert.rejects(reply, { code: "provider", message });
    await assert.rejects(reply, { message: /^.{1,450}$/ });
    assert.equal(model.requests.length, 1);
  }
});

Deno.test("a retry waits as long as Retry-After says, and the fourth failure is final", async () => {
  const times: number[] = [];
  const busy = (status: number, headers: HeadersInit) => () => {
    times.push(performance.now());
    return apiError(status, { message: "Busy." }, headers);
  };
  await using model = modelStandIn([
    busy(429, { "retry-after": "0.2" }),
    busy(503, { "retry-after": new Date(0).toUTCString() }),
    { text: "ok" },
    ...Array(4).fill(busy(429, { "retry-after-ms": "1", "retry-after": "30" })),
  ]);
  const client = await modelClient(model);
  assert.equal((await client.reply()).text, "ok");
  assert(times[1]! - times[0]! >= 195);
  assert.match(
    client.notices.join("\n"),
    /429; trying again in 0.2 s.\n.*503; trying again in 0 s/,
  );
  await assert.rejects(client.reply(), { code: "provider", message: /rate limit/ });
  assert.equal(model.requests.length, 7);
});

Deno.test("an interruption ends the wait for a retry", async () => {
  await using model = modelStandIn([apiError(429, { message: "" }, { "retry-after": "50" })]);
  const stop = new AbortController();
  const client = await modelClient(model, { onNotice: () => setTimeout(() => stop.abort()) });
  await assert.rejects(client.reply({ signal: stop.signal }), { name: "AbortError" });
});

Deno.test("a server that is not running is named", async () => {
  const model = modelStandIn([]);
  await model[Symbol.asyncDispose]();
  await assert.rejects((await modelClient(model)).reply(), {
    code: "provider",
    message: /^Cannot reach the model at 127.0.0.1:\d+: .*refused/,
  });
});
