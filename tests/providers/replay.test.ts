import assert from "node:assert/strict";
import { Agent } from "../../agent/agent.ts";
import type { ToolServer } from "../../agent/toolbox.ts";
import type { Provider } from "../../providers/provider.ts";
import { replayProvider } from "../../providers/replay/provider.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { Trace } from "../../trace/trace.ts";

const FIND = { name: "find", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } };
const FOUND = { users: [{ id: "U1", team: "IT" }], api_key: "first-key" };

function server(structuredContent: object = FOUND, tools: object[] = [FIND], isError = false) {
  return {
    label: crypto.randomUUID(),
    instructions: "Find first.",
    listTools: () => Promise.resolve(tools),
    callTool: () => Promise.resolve({ content: [], structuredContent, isError }),
  } as ToolServer;
}

const model: Provider = {
  name: "scripted",
  reply: ({ messages }) =>
    messages.at(-1)!.role === "tool"
      ? Promise.resolve({ text: `Answer ${messages.length}`, calls: [] })
      : messages.at(-1)!.text === "Fail"
      ? Promise.reject(new Error("Overloaded"))
      : Promise.resolve({ text: "", calls: [{ id: "c", name: "find", arguments: "{}" }] }),
};

const events: TraceEvent[] = [];
const trace = new Trace();
trace.subscribe((event) => events.push(event));
const recorded = new Agent({ provider: model, servers: [server()], trace });
await recorded.ask("Who?");
await recorded.ask("Fail").catch(() => {});
await recorded.ask("And?");
recorded.reset();
await recorded.ask("Anew?");

async function replaying(
  live: ToolServer,
  system?: string,
  onNotice = (text: string): unknown => assert.match(text, /^The recorded result of find/),
) {
  const trace = new Trace();
  const provider = await replayProvider("run.jsonl", events, { secrets: trace.secrets, onNotice });
  return new Agent({ provider, servers: [live], trace, system });
}

Deno.test("conversations replay in any order, whatever the key order and the secrets", async () => {
  const notices: string[] = [];
  const agent = await replaying(
    server({ api_key: "other-key", users: [{ team: "IT", id: "U1" }] }),
    undefined,
    (text) => notices.push(text),
  );
  assert.equal((await agent.ask("Anew?")).answer, "Answer 3");
  agent.reset();
  assert.equal((await agent.ask("Who?")).answer, "Answer 3");
  await assert.rejects(agent.ask("Fail"), /the model failed here: Overloaded/);
  assert.equal((await agent.ask("And?")).answer, "Answer 7");
  await assert.rejects(agent.ask("More?"), /conversation ends before this point/);
  assert.deepEqual(notices, [
    "The recorded result of find has [redacted] in it, and that part was not compared.",
  ]);
});

Deno.test("a departure fails with its first difference, and no old answer is shown", async () => {
  const moved = { ...FOUND, users: [{ id: "U1", team: "HR" }] };
  const cases: [ToolServer, string, RegExp, string[]][] = [
    [server(moved), "Who?", /result of find differs at users\[0\]\.team/, ['"IT"', '"HR"']],
    [server(FOUND, [FIND], true), "Who?", /differs at isError/, ["false", "true"]],
    [server(), "Whom?", /the question differs/, ['"Who?"', '"Whom?"']],
    [server(FOUND, []), "Who?", /find is no longer offered/, []],
    [server(FOUND, [FIND, { name: "wipe" }]), "Who?", /wipe is new/, []],
    [server(FOUND, [{ ...FIND, description: "d" }]), "Who?", /at description/, ['""', '"d"']],
  ];
  for (const [live, question, message, sides] of cases) {
    const shown: unknown[] = [];
    const details = sides.map((side, index) => ["recorded: ", "now:      "][index] + side);
    const asking = (await replaying(live)).ask(question, { onEvent: (event) => shown.push(event) });
    await assert.rejects(asking, { code: "provider", message, details });
    assert.doesNotMatch(JSON.stringify(shown), /Answer/);
  }
});

Deno.test("another system prompt is pointed out once", async () => {
  const notices: string[] = [];
  await (await replaying(server(), "Speak French.", (text) => notices.push(text))).ask("Who?");
  assert.match(notices.join("|"), /^The system prompt[^|]*\|The recorded result[^|]*$/);
});
