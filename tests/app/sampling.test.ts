import assert from "node:assert/strict";
import { callTool } from "../../app/calls/calls.ts";
import type { Prompts, SamplingAnswer } from "../../app/interaction.ts";
import { plannedSampling, samplingPlanFor } from "../../app/models/sampling-plan.ts";
import { MAX_UNASKED_SAMPLES } from "../../app/models/sampling.ts";
import { startRecording } from "../../trace/recorder.ts";
import type { Target } from "../../transport/target.ts";
import { ERAS } from "../server/hosting.ts";
import { APIS, eventStream, modelStandIn } from "../support/model-stand-in.ts";
import { MCPLAB, mcplab, scratch } from "../support/process.ts";
import { HAS_PTY, KEYS, onTerminal } from "../support/pty.ts";
import { stdioServer } from "../support/scripted-server.ts";
import { workspaceWith } from "../support/workspace.ts";
import { verdicts } from "../verify/test-environment.ts";

const EVERYTHING = { name: "everything" };
const PROMPT = { whole: { prompt: "Capital of France?" } };
const text = (text: string) => ({ type: "text", text });
const HELLO = { messages: [{ role: "user", content: text("Hello") }], maxTokens: 50 };
const { signal } = new AbortController();

for (const protocol of ERAS) {
  Deno.test(`${protocol}: a fixed reply reaches the server, is replayed, and is missed without its flag`, async () => {
    const path = `${scratch()}/run.jsonl`;
    const sampling = { text: "Paris" };
    {
      await using workspace = workspaceWith();
      workspace.resources.defer(
        startRecording(workspace.trace, path, {
          overwrite: false,
          onFailure: assert.fail,
          warn: assert.fail,
        }),
      );
      await callTool(
        await workspace.connect(EVERYTHING, { protocol, sampling }),
        "test_sampling",
        PROMPT,
      );
    }
    await using workspace = workspaceWith();
    const { result } = await callTool(
      await workspace.connect({ name: path }, { sampling }),
      "test_sampling",
      PROMPT,
    );
    assert.match(JSON.stringify(result), /Paris/);
    for (const spec of [EVERYTHING, { name: path }]) {
      workspace.said.length = 0;
      await callTool(await workspace.connect(spec, { protocol }), "test_sampling", PROMPT)
        .catch(({ message, details }) => workspace.said.push(message, ...details));
      assert.match(workspace.said.join(), /--sample TEXT or --sampling/);
    }
  });

  Deno.test(`${protocol}: a step's samples answer in order, and each must be asked for`, async () => {
    const call = "call: test_sampling, with: { prompt: Why }";
    await verdicts("everything", [
      [`{ ${call}, samples: Because, expect: { questions: [Why], text: { $contains: Because } } }`],
      [`{ ${call}, samples: { content: { type: text, text: Whole } }, expect: { text: { $contains: Whole } } }`],
      [`{ ${call} }`, /no reply for it/],
      [`{ ${call}, samples: [a, b] }`, /did not ask/],
    ], { protocol });
  });
}

Deno.test("a 2025-era server that samples unoffered is told of the flags", async () => {
  const command = stdioServer({
    "tools/call":
      `(m, io) => void (globalThis.call = m, io.send({ jsonrpc: "2.0", id: "s", method: "sampling/createMessage", params: {} }))`,
  });
  await using workspace = workspaceWith();
  const refusal = new Promise((resolve) =>
    workspace.trace.subscribe((event) =>
      event.type === "message" && event.from === "client" &&
      /"error"/.test(JSON.stringify(event.message)) && resolve(event.message)
    )
  );
  const session = await workspace.connect({ command }, { protocol: "legacy" });
  session.callTool({ name: "echo" }, {}).catch(() => {});
  assert.match(JSON.stringify(await refusal), /-32601.*--sample TEXT or --sampling/);
});

Deno.test("the model is sent nothing without approval, and an allowance has a limit", async () => {
  await using model = modelStandIn({ text: "Hi" });
  const plan = { model: { baseUrl: model.url } };
  await using alone = workspaceWith();
  await assert.rejects(plannedSampling(alone, "s", plan).handle(HELLO, signal), {
    hint: /--allow-sampling/,
  });
  const answers: SamplingAnswer[] = ["no", { text: "Mine" }, "always"];
  await using asked = workspaceWith({
    prompts: { sample: () => Promise.resolve(answers.shift()!) } as unknown as Prompts,
  });
  const { handle } = plannedSampling(asked, "s", plan);
  await assert.rejects(handle(HELLO, signal), /declined/);
  assert.deepEqual([(await handle(HELLO, signal)).content, model.requests.length], [
    text("Mine"),
    0,
  ]);
  for (const _ of [1, 2]) assert.deepEqual((await handle(HELLO, signal)).content, text("Hi"));

  const allowed = plannedSampling(alone, "s", { model: { provider: "mock" }, isAllowed: true });
  for (let count = 0; count < MAX_UNASKED_SAMPLES; count++) await allowed.handle(HELLO, signal);
  await assert.rejects(allowed.handle(HELLO, signal), /limit of 100/);
});

for (const api of APIS) {
  Deno.test(`${api}: tools, images and limits reach the model, and its calls keep the server's names`, async () => {
    const cut = api === "chat"
      ? [{ choices: [{ delta: { content: "Once" }, finish_reason: "length" }] }]
      : [{ type: "response.output_text.delta", delta: "Once" }, {
        type: "response.incomplete",
        response: { incomplete_details: { reason: "max_output_tokens" } },
      }];
    await using model = modelStandIn([
      { calls: [{ name: "geo_weather", arguments: { city: "Bern" } }] },
      { text: "Mild. END and more" },
      eventStream(cut),
    ]);
    await using workspace = workspaceWith();
    const { handle } = plannedSampling(workspace, "s", {
      model: { baseUrl: model.url, api },
      isAllowed: true,
    });
    const messages = [{
      role: "user",
      content: [text("Weather?"), { type: "image", mimeType: "image/png", data: "AAAA" }],
    }];
    const tools = [{ name: "geo.weather", inputSchema: { type: "object" } }];
    const first = await handle(
      { messages, tools, toolChoice: { mode: "required" }, maxTokens: 77 },
      signal,
    );
    assert.partialDeepStrictEqual(first, {
      stopReason: "toolUse",
      content: { name: "geo.weather", input: { city: "Bern" } },
    });
    const body = JSON.stringify(model.requests[0]!.body);
    for (const part of [/base64,AAAA/, /"tool_choice":"required"/, /tokens":77/]) {
      assert.match(body, part);
    }

    const result = {
      type: "tool_result",
      toolUseId: (first.content as { id: string }).id,
      content: [text("18 degrees")],
    };
    const second = await handle({
      messages: [...messages, { role: "assistant", content: first.content }, {
        role: "user",
        content: [result],
      }],
      tools,
      stopSequences: [" END"],
    }, signal);
    assert.match(JSON.stringify(model.requests[1]!.body), /18 degrees/);
    assert.partialDeepStrictEqual(second, { stopReason: "stopSequence", content: text("Mild.") });
    assert.partialDeepStrictEqual(await handle(HELLO, signal), {
      stopReason: "maxTokens",
      content: text("Once"),
    });
  });
}

Deno.test("a session's commands sample as it was opened, or in their own way", async () => {
  const env = { HOME: scratch() };
  const server = ["--protocol", "legacy", "--", ...MCPLAB, "serve", "everything", "--stdio"];
  await mcplab(["session", "open", "s", "--sample", "Kept", ...server], { env });
  await using workspace = workspaceWith({}, { env });
  workspace.resources.defer(async () => void await mcplab(["session", "close", "s"], { env }));
  for (const sampling of [undefined, { text: "Own" }]) {
    const { result } = await callTool(
      await workspace.connect({ session: "s" }, { sampling }),
      "test_sampling",
      PROMPT,
    );
    assert.match(JSON.stringify(result), sampling ? /Own/ : /Kept/);
  }
});

Deno.test("a 2025-era session that was opened without sampling says so", () => {
  const session = { kind: "session", name: "s", protocolVersion: "2025-11-25" } as Target;
  assert.throws(() => samplingPlanFor(session, { text: "x" }), { hint: /session open/ });
});

Deno.test("a typed reply is recorded, and becomes a test", { ignore: !HAS_PTY }, async () => {
  const cwd = scratch();
  await using run = onTerminal([
    "call",
    "test_sampling",
    "prompt=Why?",
    "--sampling",
    "--server",
    "everything",
    "--record",
    "run.jsonl",
  ], { cwd });
  await run.expect(/offline mock[^]*user\s+Why\?[^]*decline: /);
  await run.type(`t${KEYS.enter}`);
  await run.expect(/Your reply: /);
  await run.type(`Because${KEYS.enter}`);
  await run.expect(/Answers.*Because/);
  assert.equal(await run.done, 0);
  assert.match(
    (await mcplab(["test", "--from", "run.jsonl"], { cwd })).stdout,
    /samples:\s+(?:- |\[)Because/,
  );
});

Deno.test("one provider answers all the requests of a connection, until the model changes", async () => {
  const folder = scratch({
    "count.js": `export default () => {
      let count = 0;
      return { name: "count", reply: () => ({ text: String(++count) }) };
    };`,
  });
  await using workspace = workspaceWith();
  const plan = { model: { provider: `${folder}/count.js` }, isAllowed: true };
  const { handle } = plannedSampling(workspace, "s", plan);
  const next = async () => (await handle(HELLO, signal)).content;
  assert.deepEqual([await next(), await next()], [text("1"), text("2")]);
  plan.model = { ...plan.model };
  assert.deepEqual(await next(), text("1"));
});
