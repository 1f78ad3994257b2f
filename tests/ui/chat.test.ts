/** The chat through the workbench's API, with no browser. */
import assert from "node:assert/strict";
import { parse } from "yaml";
import type { ModelOptions } from "../../app/models/providers.ts";
import { EXAMPLE_QUESTIONS } from "../../server/examples/questions.ts";
import { Chat } from "../../ui/server/chat.ts";
import { Context } from "../../ui/server/context.ts";
import { Servers } from "../../ui/server/servers.ts";
import { webApp } from "../../ui/server/web-app.ts";
import { apiError, eventStream, modelStandIn, type Wire } from "../support/model-stand-in.ts";
import { ROOT } from "../support/process.ts";
import { workspaceWith } from "../support/workspace.ts";

const KEY = "the-key-of-this-test-1234";
const LAPTOP = "Which laptop is assigned to Anna Keller?";
const test = (name: string, fn: () => Promise<void>) =>
  Deno.test({ name, fn, sanitizeOps: false, sanitizeResources: false });

async function openChat(names: string[], model: ModelOptions = {}, env = {}) {
  const workspace = workspaceWith({}, { env });
  const context = new Context(workspace);
  const servers = workspace.resources.use(new Servers(context, {}));
  const chat = workspace.resources.use(new Chat(context, servers, model));
  const actions = { ...context.prompts.actions, ...servers.actions, ...chat.actions };
  const app = webApp(context, { files: Promise.resolve({}), actions, secret: "s", ticket: "t" });
  const headers = { authorization: "Bearer s", host: "127.0.0.1" };
  const send = (path: string, init = {}) =>
    app.fetch(new Request(`http://127.0.0.1/api/${path}`, { headers, ...init }));
  for (const name of names) servers.open({ name });
  const lines = (await send("state")).body!.pipeThrough(new TextDecoderStream()).getReader();
  const state: Record<string, Map<string, Wire>> = {};
  const all = (name: string) => [...state[name]?.values() ?? []];
  const self = {
    servers,
    context,
    all,
    /** All that a page has been sent. */
    sent: "",
    async post(name: string, body = {}) {
      const text = await (await send(name, { method: "POST", body: JSON.stringify(body) })).text();
      self.sent += text;
      return JSON.parse(text);
    },
    async until(find: () => Wire) {
      while (!find()) {
        const line = (await lines.read()).value!;
        self.sent += line;
        for (const [name, id, value] of JSON.parse(line)) {
          value ? (state[name] ??= new Map()).set(id, value) : state[name]?.delete(id);
        }
      }
      return find();
    },
    async ended(id: string) {
      const turn = await self.until(() => all("turns").find((one) => one.id === id && one.ms));
      return { ...turn, parts: turn.parts.map((id: string) => state.turnParts!.get(id)) };
    },
    start: async (question: string): Promise<string[]> =>
      (await self.post("ask", { question })).value,
    async ask(question: string) {
      const turns = [];
      for (const id of await self.start(question)) turns.push(await self.ended(id));
      return turns;
    },
    [Symbol.asyncDispose]: () => workspace[Symbol.asyncDispose](),
  };
  return self;
}

Deno.test("the example questions are those of the example test files", () => {
  const asked = ["assets", "kb", "release"].flatMap((server) =>
    parse(Deno.readTextFileSync(`${ROOT}examples/${server}.mcp.yaml`)).tests
      .flatMap((one: Wire) => one.steps).flatMap(({ ask }: Wire) => ask ? `${server} ${ask}` : [])
  );
  assert.deepEqual(
    EXAMPLE_QUESTIONS.map(({ server, text }) => `${server} ${text}`).sort(),
    asked.sort(),
  );
});

test("the mock answers over the servers that are open at each question", async () => {
  await using chat = await openChat(["assets"]);
  const owners = new Set<string | undefined>();
  chat.context.eventListeners.add((event, owner) =>
    (event.type === "model-reply" || JSON.stringify(event).includes("Keller")) && owners.add(owner)
  );
  const [first] = await chat.ask(LAPTOP);
  assert.deepEqual([first.state, first.model.isMock, [...owners]], ["answer", true, [first.id]]);
  assert.deepEqual(first.parts.map((part: Wire) => part.name), [
    "find_user",
    "find_devices_for_user",
    undefined,
  ]);
  assert.match(first.parts[2].text, /ThinkPad T14/);
  const { value } = await chat.post("turnCall", { turnId: first.id, id: first.parts[0].id });
  assert.deepEqual([value.arguments, value.result.structuredContent.user_id], [{
    name: "Anna Keller",
  }, "U1"]);

  chat.servers.all()[0]!.start();
  chat.servers.open({ name: "kb" });
  chat.servers.open({ name: "./missing.ts" });
  const [second] = await chat.ask("How do I connect to the VPN?");
  assert.match(second.parts[0].text, /does not get the tools of .*missing/);
  assert.match(second.parts.at(-1).text, /Larkfield Connect/);
  assert.match((await chat.ask(LAPTOP))[0].parts.at(-1).text, /ThinkPad T14/);
});

test("a stream can be stopped, a failure ends one turn, and the conversation goes on", async () => {
  const piece = (content: string) => ({ choices: [{ index: 0, delta: { content } }] });
  const end = { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] };
  await using model = modelStandIn([
    { text: "It is a ThinkPad", ending: "stall" },
    apiError(400, { message: "Not today." }),
    eventStream([piece("Let me see."), piece("\n</think>\n"), piece("Yes."), end, "[DONE]"]),
    { text: "Fresh." },
  ]);
  await using chat = await openChat(["assets"], { baseUrl: model.url });
  const [id] = await chat.start("One");
  await chat.until(() => chat.all("turnParts").some(({ text }) => text === "It is a ThinkPad"));
  assert.match((await chat.post("ask", { question: "Two" })).failure.message, /still answering/);
  await chat.post("stopTurns");
  const stopped = await chat.ended(id!);
  assert.deepEqual([stopped.state, stopped.parts[0].isStreaming], ["interrupted", false]);
  assert.match(JSON.stringify((await chat.ask("Two"))[0].failure), /Not today/);
  const [{ parts }] = await chat.ask("Three");
  assert.deepEqual(parts.map(({ kind, text }: Wire) => [kind, text]), [
    ["reasoning", "Let me see."],
    ["text", "Yes."],
  ]);

  await chat.post("newConversation");
  await chat.post("setSystemPrompt", { text: "Be brief." });
  await chat.post("switchTools", { tools: [["assets", "get_user"]], isOn: false });
  assert.deepEqual((await chat.ask("Four"))[0].usage, { inputTokens: 100, outputTokens: 10 });
  assert.deepEqual([chat.all("turns").length, chat.all("turnParts").length], [1, 1]);
  const { questions, system, tools } = model.requests.at(-1)!;
  assert.deepEqual([questions, system?.split("\n")[0]], [["Four"], "Be brief."]);
  const others = model.requests[0]!.tools.filter(({ name }) => name !== "get_user");
  assert.deepEqual([tools, tools.length], [others, model.requests[0]!.tools.length - 1]);
});

for (const source of ["OPENAI_API_KEY", "--api-key-env"]) {
  test(`the key of ${source} goes to its own server, and never to the page`, async () => {
    const leak = [{ text: `Your key is ${KEY}.` }, apiError(401, { message: `Bad key ${KEY}.` }), {
      text: `Again: ${KEY.slice(0, -1)}`,
      ending: "stall" as const,
    }];
    await using own = modelStandIn(leak, { apiKey: KEY });
    await using other = modelStandIn({ text: "Hello." });
    await using chat = await (source === "OPENAI_API_KEY"
      ? openChat(["assets"], {}, { OPENAI_BASE_URL: own.url, OPENAI_API_KEY: KEY })
      : openChat(["assets"], { baseUrl: own.url, apiKeyEnv: "MINE" }, { MINE: KEY }));
    const first = { kind: "openai", model: "large" };
    const refused = await chat.post("chooseModels", {
      models: [{ ...first, baseUrl: "file:///x" }],
    });
    assert.match(refused.failure.message, /not a plain http/);
    await chat.post("chooseModels", { models: [first] });
    assert.equal((await chat.ask("One"))[0].state, "answer");
    await chat.post("chooseModels", { models: [first, { kind: "openai", baseUrl: other.url }] });
    const turns = await chat.ask("Two");
    assert.deepEqual(turns.map(({ state, isFirst }) => [state, isFirst]), [["failed", false], [
      "answer",
      true,
    ]]);
    assert.deepEqual([own.requests[1]!.body.model, own.requests[1]!.questions], ["large", [
      "One",
      "Two",
    ]]);
    assert.deepEqual(other.requests[0]!.questions, ["Two"]);
    assert.equal(other.requests[0]!.headers.get("authorization"), null);
    assert.match(chat.sent, /Your key is/);
    await chat.post("chooseModels", { models: [first] });
    await chat.start("Three");
    await chat.until(() =>
      chat.all("turnParts").some(({ text }) => text.startsWith("Again"))
    );
    assert.ok(!chat.sent.includes(KEY.slice(0, -1)));
  });
}
