/** A stand-in for a model: a planner with no state, no clock and no knowledge of any server. */
import { isObject, tryParseJson } from "../../protocol/json.ts";
import type { Message, ModelReply, ToolMessage, ToolSpec } from "../../trace/conversation.ts";
import type { ProviderFactory } from "../provider.ts";
import type { Ending } from "./endings.ts";
import { type Exchange, REMEMBERED_CALLS } from "./memory.ts";
import { type Move, pursue, type Turn } from "./pursue.ts";
import { continued, type Question, readQuestion, requestsIn } from "./question.ts";
import { readResult } from "./results.ts";
import { type Toolbox, toolboxOf } from "./tools.ts";

const MAX_QUESTION = 4000;
const REMEMBERED_QUESTIONS = 4;

function exchangesIn(messages: readonly Message[], { tools }: Toolbox): Exchange[] {
  const calls = messages.flatMap((message) => message.role === "assistant" ? message.calls : []);
  const results = messages.filter((message) => message.role === "tool");
  return results.slice(-REMEMBERED_CALLS).flatMap(({ callId, name, text, isError }) => {
    const tool = tools.find((each) => each.name === name);
    const sent = tryParseJson(calls.findLast(({ id }) => id === callId)?.arguments ?? "");
    return tool && isObject(sent) && !isError ? [{ tool, sent, reading: readResult(text) }] : [];
  });
}

/** The last question, completed from those before it if it is a fragment or a reply. */
function requestsOf(messages: readonly Message[], { tools }: Toolbox): Question[] {
  const known = new Set(tools.flatMap(({ nameTerms, verbs }) => [...nameTerms, ...verbs]));
  const asked = messages.flatMap((message, at) =>
    message.role === "user" ? [{ ...message, at }] : []
  );
  let requests: Question[] = [];
  for (const { text, at } of asked.slice(-REMEMBERED_QUESTIONS)) {
    const previous = requests.at(-1);
    const isReply = messages[at - 1]?.text.endsWith("?") ?? false;
    requests = requestsIn(text.slice(0, MAX_QUESTION)).map((each) => readQuestion(each, known))
      .map((question, index) =>
        previous && index === 0 ? continued(question, previous, isReply) : question
      );
  }
  return requests;
}

function* answer(requests: Question[], turn: Turn): Generator<Move, Ending[], ToolMessage> {
  const endings: Ending[] = [];
  for (const request of requests) {
    endings.push(yield* pursue(request, turn));
    if (endings.at(-1)!.failed) break;
  }
  return endings;
}

/** Plans the turn afresh, feeds the plan the results that it has had, and gives its next move. */
export function nextReply(messages: readonly Message[], tools: readonly ToolSpec[]): ModelReply {
  const start = messages.findLastIndex(({ role }) => role === "user");
  if ((messages[start]?.text.length ?? 0) > MAX_QUESTION) {
    const text = `The mock reads questions of at most ${MAX_QUESTION} characters.`;
    return { text, calls: [], reason: "the question is too long" };
  }
  const toolbox = toolboxOf(tools);
  const memory = exchangesIn(messages.slice(0, start), toolbox);
  const pursuit = answer(requestsOf(messages, toolbox), { toolbox, memory, fresh: new Map() });
  let next = pursuit.next();
  for (const message of messages.slice(start + 1)) {
    if (message.role === "tool" && !next.done) next = pursuit.next(message);
  }
  if (next.done) {
    const text = [...new Set(next.value.map((ending) => ending.text))].join("\n\n");
    return { text, calls: [], reason: next.value.at(-1)?.reason };
  }
  const { tool, sent, reason } = next.value;
  const call = { id: `call_${messages.length}`, name: tool, arguments: JSON.stringify(sent) };
  return { text: "", calls: [call], reason };
}

const mock: ProviderFactory = () => ({
  name: "mock",
  reply({ messages, tools, onText }): Promise<ModelReply> {
    const reply = nextReply(messages, tools);
    if (reply.text) onText(reply.text);
    return Promise.resolve(reply);
  },
});

export default mock;
