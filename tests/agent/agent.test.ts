/** The same tests of the loop, through each API's stand-in. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, type AgentOptions } from "../../agent/agent.ts";
import { approver, type Consent } from "../../agent/approval.ts";
import type { AgentEvent } from "../../agent/events.ts";
import type { ToolServer } from "../../agent/toolbox.ts";
import { Failure } from "../../failure.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { Trace } from "../../trace/trace.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { modelClient } from "../support/model-client.ts";
import { apiError, APIS, modelStandIn, type Step } from "../support/model-stand-in.ts";

type Run = (args: JsonObject, signal?: AbortSignal) => unknown;

/** Tools whose names begin with "write" are not marked read-only. */
function server(tools: Record<string, Run>, label = "s", instructions?: string): ToolServer {
  const inputSchema = { type: "object", properties: { n: { type: "integer" } } };
  return {
    label,
    instructions,
    listTools: () =>
      Promise.resolve(
        Object.keys(tools).map((name) => (
          { name, inputSchema, annotations: { readOnlyHint: !name.startsWith("write") } }
        )),
      ),
    async callTool({ name }, args, options) {
      const value = await tools[name]!(args, options?.signal);
      return { content: [{ type: "text", text: JSON.stringify(value ?? "done") }] };
    },
  };
}

const echo: Run = (args) => args;
const call = (name: string, args?: object | string) => ({ name, arguments: args });
const calling = (...names: string[]) => ({ calls: names.map((name) => call(name)) });
const DONE = { text: "Done." };

for (const api of APIS) {
  const test = (name: string, run: () => Promise<void>) => Deno.test(`${api}: ${name}`, run);

  const lab = async (
    script: Step[] | Step,
    tools: Record<string, Run>,
    more: Partial<AgentOptions> = {},
  ) => {
    const model = modelStandIn(script);
    const { provider } = await modelClient(model, { api });
    const agent = new Agent({ provider, servers: [server(tools)], trace: new Trace(), ...more });
    return { ...model, agent, results: () => model.requests.at(-1)!.results };
  };

  test("calls are chained, and the history lasts until it is reset", async () => {
    const big = '{"n":9007199254740993}';
    const script = [{ calls: [call("a", big)] }, { calls: [call("b", "")] }, DONE, DONE, DONE];
    await using run = await lab(script, { a: echo, b: echo });
    const { answer, stop, calls, usage } = await run.agent.ask("First");
    assert.deepEqual([answer, stop], ["Done.", "answer"]);
    assert.deepEqual(usage, { inputTokens: 300, outputTokens: 30 });
    assert.deepEqual(calls.map((call) => JSON.stringify(call.arguments)), [big, "{}"]);
    await run.agent.ask("Second");
    assert.deepEqual(run.results(), [big, "{}"]);
    run.agent.reset();
    await run.agent.ask("Third");
    const questions = run.requests.slice(-2).map(({ questions }) => questions);
    assert.deepEqual(questions, [["First", "Second"], ["Third"]]);
  });

  test("awkward and shared names reach the right tool of the right server", async () => {
    const names = ["a.b", "a_b", "x".repeat(100), "x".repeat(101), "shared"];
    const servers = [
      server(Object.fromEntries(names.map((name) => [name, echo])), "one", "Be kind."),
      server({ shared: echo }, "http://two"),
    ];
    const script: Step[] = [({ tools }) => calling(...tools.map(({ name }) => name)), DONE];
    await using run = await lab(script, {}, { servers, system: "Be brief." });
    const { calls } = await run.agent.ask("All");
    assert.deepEqual(
      calls.map(({ server, tool }) => `${server} ${tool}`),
      [...names.map((name) => `one ${name}`), "http://two shared"],
    );
    assert.match(run.requests[0]!.system!, /^Be brief\.\n\n.*"one":\nBe kind\.$/);
  });

  test("a bad call is not run, and the model learns why", async () => {
    const bad = [call("get", "{"), call("get", "[1]"), call("gett"), call("get", { n: "x" })];
    await using run = await lab([{ calls: [...bad, call("no such.tool")] }, DONE], { get: echo });
    assert.deepEqual((await run.agent.ask("Try")).calls, []);
    const reasons = [
      /JSON object: \{$/,
      /JSON object/,
      /Did you mean get\?/,
      /n must be/,
      /no tool/,
    ];
    reasons.forEach((reason, index) => assert.match(run.results()[index]!, reason));
  });

  test("only the tools that match are offered or run", async () => {
    const tools = { get_a: echo, get_b: echo, other: echo, last: echo };
    await using run = await lab([calling("other"), DONE], tools, { tools: ["get_*, s__l?st"] });
    assert.deepEqual((await run.agent.ask("Try")).calls, []);
    assert.deepEqual(run.requests[0]!.tools.map(({ name }) => name), ["get_a", "get_b", "last"]);
    await using typo = await lab([], tools, { tools: ["get_*", "othr"] });
    await assert.rejects(typo.agent.ask("Try"), { code: "usage", hint: "Did you mean other?" });
  });

  test("reads run together, and a write runs alone and in order", async () => {
    const log: string[] = [];
    const slow = (name: string, ms: number) => async () => {
      log.push(`+${name}`);
      await sleep(ms);
      log.push(`-${name}`);
      return name;
    };
    const tools = { a: slow("a", 30), b: slow("b", 1), write1: slow("1", 9), write2: slow("2", 1) };
    const script = [calling("a", "b", "write1", "write2", "b"), DONE];
    await using run = await lab(script, tools, { approve: approver(["write*"]) });
    const { calls } = await run.agent.ask("Go");
    assert.equal(log.join(" "), "+a +b -b -a +1 -1 +2 -2 +b -b");
    assert.deepEqual(calls.map(({ tool }) => tool), ["a", "b", "write1", "write2", "b"]);
    assert.deepEqual(run.results(), ['"a"', '"b"', '"1"', '"2"', '"b"']);
  });

  test("a write runs only with consent, which is for once or for always", async () => {
    const script = () => [{ calls: [1, 2, 3, 4].map((n) => call("write", { n })) }, DONE];
    await using unasked = await lab(script(), { write: echo });
    assert.deepEqual((await unasked.agent.ask("Go")).calls, []);
    assert.match(unasked.results()[0]!, /refused/);

    const replies: Consent[] = ["once", "no", "always"];
    const approve = approver(["other"], () => Promise.resolve(replies.shift() ?? "no"));
    await using asked = await lab(script(), { write: echo }, { approve });
    assert.deepEqual((await asked.agent.ask("Go")).calls.map((call) => call.arguments.n), [
      1,
      3,
      4,
    ]);
  });

  test("a write that may have had its effect is not repeated", async () => {
    const tools = {
      write_a: echo,
      write_b: echo,
      write_lost: () => Promise.reject(new Failure("unreachable", "Timed out.")),
    };
    const names = ["write_lost", "write_a", "write_a", "write_b", "write_a", "write_lost"];
    const script = [...names.map((name) => calling(name)), DONE];
    await using run = await lab(script, tools, { approve: approver(["*"]) });
    const { calls, failure } = await run.agent.ask("Go");
    assert.deepEqual(calls.map(({ tool }) => tool), [
      "write_lost",
      "write_a",
      "write_b",
      "write_a",
    ]);
    assert.match(run.results()[0]!, /Timed out\. The call may have had its effect/);
    assert.equal(failure?.code, "unreachable");
  });

  test("each budget stops a model that never answers, and the talk can go on", async () => {
    let n = 0;
    const endless: Step = ({ questions }) =>
      questions.length > 1 ? DONE : { calls: [call("get", { n: n++ })] };
    const stuck: Step = ({ questions }) => questions.length > 1 ? DONE : calling("get");
    const cases = [
      [endless, { maxSteps: 3 }, "max-steps", 2],
      [endless, { maxTokens: 200 }, "token-budget", 1],
      [stuck, {}, "repeat", 3],
    ] as const;
    for (const [script, limits, reason, ran] of cases) {
      await using run = await lab(script, { get: echo }, limits);
      const { stop, answer, calls } = await run.agent.ask("Go");
      assert.deepEqual([stop, answer, calls.length], [reason, null, ran]);
      assert.equal((await run.agent.ask("And now?")).answer, "Done.");
    }
  });

  test("polling is no repeat while the result changes", async () => {
    let progress = 0;
    await using run = await lab([...Array(5).fill(calling("get")), DONE], {
      get: () => progress++,
    });
    assert.equal((await run.agent.ask("Wait")).stop, "answer");
  });

  test("an interruption, a failure or an empty reply leaves the history valid", async () => {
    let stop = new AbortController();
    const hang: Run = (_, signal) => {
      stop.abort();
      signal!.throwIfAborted();
    };
    const script: Step[] = [
      calling("hang", "write"),
      { text: "Half", ending: "stall" },
      apiError(400, { message: "No." }),
      { text: " " },
      DONE,
    ];
    await using run = await lab(script, { hang, write: echo }, { approve: approver(["*"]) });
    const inCall = await run.agent.ask("One", { signal: stop.signal });
    assert.deepEqual([inCall.stop, inCall.calls.map(({ tool }) => tool)], ["interrupted", [
      "hang",
    ]]);
    stop = new AbortController();
    const onEvent = (event: AgentEvent) => event.type === "text" && stop.abort();
    assert.equal(
      (await run.agent.ask("Two", { signal: stop.signal, onEvent })).stop,
      "interrupted",
    );
    await assert.rejects(run.agent.ask("Three"), { code: "provider" });
    assert.equal((await run.agent.ask("Four")).stop, "empty");
    assert.equal((await run.agent.ask("Five")).answer, "Done.");
    assert.deepEqual(run.requests.at(-1)!.questions, ["One", "Five"]);
  });

  test("the trace holds each message once, with its place in the conversation", async () => {
    const trace = new Trace();
    const events: TraceEvent[] = [];
    trace.subscribe((event) => events.push(event));
    const script = [
      calling("get"),
      DONE,
      apiError(400, { message: "No." }),
      { text: "" },
      DONE,
      DONE,
    ];
    await using run = await lab(script, { get: echo }, { trace });
    for (const question of ["A", "B", "C", "D"]) await run.agent.ask(question).catch(() => {});
    run.agent.reset();
    await run.agent.ask("E");
    const told = events.map((event) =>
      event.type === "model-request"
        ? `${event.offset}:${event.messages.map(({ text }) => text)}${event.tools ? "+tools" : ""}`
        : event.type.replace("model-", "")
    );
    assert.equal(
      told.join(" "),
      "0:A+tools reply 2:{} reply 4:B error 4:C reply 4:D reply 0:E reply",
    );
  });
}

Deno.test("a token budget holds for a provider that reports no usage", async () => {
  let n = 0;
  const reply = () =>
    Promise.resolve({ text: "", calls: [{ id: `${++n}`, name: "get", arguments: `{"n":${n}}` }] });
  const options = { servers: [server({ get: echo })], trace: new Trace(), maxTokens: 500 };
  const agent = new Agent({ provider: { name: "quiet", reply }, ...options });
  assert.equal((await agent.ask("Go")).stop, "token-budget");
});

Deno.test("an interruption does not wait for a provider that ignores it", async () => {
  const stop = new AbortController();
  const reply = () => new Promise<never>(() => stop.abort());
  const agent = new Agent({ provider: { name: "deaf", reply }, servers: [], trace: new Trace() });
  assert.equal((await agent.ask("Go", { signal: stop.signal })).stop, "interrupted");
});

Deno.test("a tool that appears during a question is offered in the next turn", async () => {
  for (const sign of ["notification", "capability"]) {
    const listeners = new Set<(method: string, params: JsonObject) => void>();
    const tools: Record<string, Run> = {
      load() {
        Object.assign(tools, { loaded: echo, other: echo });
        delete tools.load;
        if (sign === "capability") return;
        for (const listener of listeners) listener("notifications/tools/list_changed", {});
      },
    };
    const capabilities = { tools: { listChanged: sign === "capability" } };
    await using model = modelStandIn([calling("load"), calling("loaded"), DONE]);
    const { provider } = await modelClient(model);
    const servers = [{ ...server(tools), listeners, capabilities }];
    const agent = new Agent({ provider, servers, trace: new Trace(), tools: ["load", "load*"] });
    assert.deepEqual((await agent.ask("Go")).calls.map(({ tool }) => tool), ["load", "loaded"]);
    const offered = model.requests.map(({ tools }) => tools.map(({ name }) => name).join());
    assert.deepEqual([offered, listeners.size], [["load", "loaded", "loaded"], 0]);
  }
});

Deno.test("reasoning is an event of its own, once, whether it streams or not", async () => {
  await using model = modelStandIn({ text: "<think>Is it 4? Yes.</think>Four." });
  const reply = () => Promise.resolve({ text: "Four.", reasoning: "Is it 4? Yes.", calls: [] });
  for (const provider of [(await modelClient(model)).provider, { name: "whole", reply }]) {
    let reasoning = "";
    const { answer } = await new Agent({ provider, servers: [], trace: new Trace() }).ask("2+2", {
      onEvent: (event) => reasoning += event.type === "reasoning" ? event.delta : "",
    });
    assert.deepEqual([answer, reasoning], ["Four.", "Is it 4? Yes."]);
  }
});
