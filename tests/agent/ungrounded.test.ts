import assert from "node:assert/strict";
import { Agent } from "../../agent/agent.ts";
import type { ToolServer } from "../../agent/toolbox.ts";
import { ungroundedArguments } from "../../agent/ungrounded.ts";
import { type JsonObject, parseJson } from "../../protocol/json.ts";
import type { Provider } from "../../providers/provider.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { Trace } from "../../trace/trace.ts";
import { moduleOf, verdicts } from "../verify/test-environment.ts";

const UUID = "3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b";
const LAPTOP = "Which laptop is assigned to Anna Keller?";
const big = (digits: string) => parseJson(digits);

type Case = [what: string, name: string, value: unknown, given: string, schema?: JsonObject];

// The cases of both tables are model-labelled.
const MADE_UP: Case[] = [
  ["an id from its description", "user_id", "U7", LAPTOP, { description: "The id, such as U7." }],
  ["an id from the examples", "user_id", "U7", LAPTOP, { examples: ["U7"] }],
  ["a placeholder", "userId", "<user_id>", LAPTOP],
  ["a name made into an id", "user_id", "akeller", LAPTOP],
  ["a numeric id", "id", 12345, LAPTOP],
  ["the start of another id", "user_id", "U1", '{"user_id":"U12"}'],
  ["the end of another id", "id", 42, '{"id":1042}'],
  ["a prefix that was guessed", "device_id", "NB-1042", "What is device 1042?"],
  ["one of a list", "userIDs", ["U1", "U2"], '{"user_id":"U1"}'],
  ["a nested id", "filter", { owner: { id: "U9" } }, LAPTOP],
  ["an id by its description", "assignee", "u77", LAPTOP, { description: "The user's ID" }],
  ["a list by its description", "who", ["u77"], LAPTOP, { description: "IDs of the users" }],
  ["an id by its format", "target", "x", LAPTOP, { format: "uuid" }],
  ["a UUID", "page", UUID, LAPTOP],
  ["an issue key", "issue_key", "PROJ-123", "Close the login bug"],
  ["a prefixed id", "customer", "cus_9s6XKzkNRiz8i3", "Refund Anna"],
  ["a commit", "ref", "6dcb09b5b57875f334f61aebed695e2e4193db5e", "Show the last commit"],
  ["an issue number", "issue_number", 1, "Close the login bug"],
  ["an address", "email", "anna.keller@example.com", LAPTOP],
  ["a rounded 64-bit id", "id", big("9007199254740992"), '{"id":9007199254740993}'],
  ["another than the default", "project_id", "P2", LAPTOP, { default: "P1" }],
];

const NOT_MADE_UP: Case[] = [
  ["the user's id", "device_id", "NB-1042", "What about NB-1042?"],
  ["in another case and spacing", "device_id", "NB-1042", "what about nb 1042"],
  ["with no hyphen", "device_id", "NB-1042", "what about NB1042"],
  ["after a number sign", "issue_number", 42, "Close #42."],
  ["among Japanese letters", "user_id", "U1", "ユーザーU1の端末は?"],
  ["from a result", "user_id", "U1", '{"found":true,"user_id":"U1"}'],
  ["after an escaped line break", "user_id", "U1", '{"text":"Users:\\nU1"}'],
  ["with escaped letters", "user_id", "josé", '{"id":"jos\\u00e9"}'],
  ["from a URL", "page_id", UUID, `See https://example.com/p/${UUID.replaceAll("-", "")}?x=1`],
  ["a 64-bit id", "id", big("9007199254740993"), '{"id":9007199254740993}'],
  ["the user's words, though no id", "user_id", "Anna Keller", LAPTOP],
  ["an enum", "region_id", "eu-1", LAPTOP, { enum: ["eu-1", "us-1"] }],
  ["a const in a union", "id", "me", LAPTOP, { anyOf: [{ const: "me" }, { const: "all" }] }],
  ["a const beside any text", "id", "me", LAPTOP, { anyOf: [{ const: "me" }, { type: "string" }] }],
  ["a default", "calendarId", "primary", LAPTOP, { default: "primary" }],
  ["a list's default", "ids", ["A1"], LAPTOP, { type: "array", default: ["A1"] }],
  ["a search query", "query", "notebook assignment", LAPTOP],
  ["a query that looks like an id", "query", "NB-1042", LAPTOP],
  ["a limit", "limit", 10, LAPTOP],
  ["a page number", "page_number", 2, LAPTOP],
  ["a title", "title", "RFC-7", "Write a note"],
  ["a date", "since", "2026-01-31", "What changed since yesterday?"],
  ["a path", "path", "/srv/notes/todo.md", "Read my list"],
  ["a country code", "country_code", "DE", "Holidays in Germany"],
  ["a time zone", "timezone_id", "Europe/Berlin", "What time is it here?"],
  ["an encoding", "encoding", "UTF-8", "Read my list"],
  ["an idempotency key", "idempotency_key", UUID, "Refund Anna"],
  ["a word that ends in id", "grid", "3x3", LAPTOP],
  ["a flag", "include_id", true, LAPTOP],
  ["a field to sort by", "sort", "name", LAPTOP, { description: "Sort by id or name" }],
  ["nothing", "parent_id", null, LAPTOP],
  ["empty text", "parent_id", "", LAPTOP],
];

Deno.test("an id that nobody gave is marked, and nothing else is", () => {
  const isMarked = ([, name, value, given, schema = {}]: Case) =>
    ungroundedArguments({ [name]: value }, { properties: { [name]: schema } }, [given])[0] === name;
  assert.deepEqual(MADE_UP.filter((one) => !isMarked(one)).map(([what]) => what), []);
  assert.deepEqual(NOT_MADE_UP.filter(isMarked).map(([what]) => what), []);
});

Deno.test("only what came before the model's reply gives it an id", async () => {
  const server: ToolServer = {
    label: "s",
    instructions: "The shared account is S1.",
    listTools: () => Promise.resolve([{ name: "get", annotations: { readOnlyHint: true } }]),
    callTool(_tool, _values, options) {
      options?.onAnswer?.({ action: "accept", content: { id: "E1" } });
      return Promise.resolve({ content: [{ type: "text", text: "R1" }] });
    },
  };
  const script = [["Q1", "S1", "R1"], ["R1", "E1", "T1"], ["T1"], [], ["Q1", "R1"], [], ["Q1"], []];
  const reply = () =>
    Promise.resolve({
      text: "It may be T1.",
      calls: script.shift()!.map((id) => ({ id, name: "get", arguments: JSON.stringify({ id }) })),
    });
  const [trace, events] = [new Trace(), [] as TraceEvent[]];
  trace.subscribe((event) => events.push(event));
  const agent = new Agent({ provider: { name: "script", reply }, servers: [server], trace });
  const madeUp = async (question: string) =>
    (await agent.ask(question)).calls.flatMap((call) =>
      call.ungrounded.map((name) => call.arguments[name])
    );
  assert.deepEqual(await madeUp("Get Q1"), ["R1", "T1", "T1"]);
  assert.deepEqual(await madeUp("Again"), []);
  agent.reset();
  assert.deepEqual(await madeUp("Again"), ["Q1"]);
  assert.deepEqual(
    events.flatMap((event) => event.type === "note" ? event.ungrounded?.call ?? [] : []),
    ["R1", "T1", "T1", "Q1"],
  );
});

Deno.test("a test file can expect that nothing is made up, even in a call that is refused", async () => {
  const server = moduleOf(
    ["get", "drop"].map((name) =>
      `tool({ name: "${name}", description: "d", input: z.object({ id: z.string() }),
      readOnly: ${name === "get"}, run: () => "ok" })`
    ).join(),
  );
  const provider: Provider = {
    name: "guesser",
    reply: ({ messages }) =>
      Promise.resolve(
        messages.length > 1 ? { text: "Done.", calls: [] } : {
          text: "",
          calls: [{ id: "c", name: messages[0]!.text.split(" ")[0]!, arguments: '{"id":"U7"}' }],
        },
      ),
  };
  const results = await verdicts(server, [
    ["{ ask: get U7, expect: { ungrounded: [] } }"],
    ["{ ask: get Anna, expect: { ungrounded: [id] } }"],
    ["{ ask: get Anna, expect: { ungrounded: [] } }", /ungrounded/],
    ["{ ask: drop Anna, expect: { ungrounded: [] } }", /ungrounded/],
    ["{ ask: get Anna, expect: { calls: [{ call: get, ungrounded: [] }] } }", /call of get/],
  ], { provider });
  assert.match(JSON.stringify(results[2]!.failure), /The model made up id for get/);
});
