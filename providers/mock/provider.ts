/** A stand-in for a model: a planner with no state, no clock and no knowledge of any server. */
import { isObject, tryParseJson } from "../../protocol/json.ts";
import type { Message, ModelReply, ToolSpec } from "../../trace/conversation.ts";
import type { ProviderFactory } from "../provider.ts";
import type { Exchange } from "./candidates.ts";
import { continued, type Request, requestsIn } from "./request.ts";
import { readResult } from "./results.ts";
import { answer, type Outcome, type Run, type Turn } from "./run.ts";
import { type Toolbox, toolboxOf } from "./tools.ts";

const MAX_QUESTION = 4000;
const REMEMBERED_CALLS = 8;
const REMEMBERED_QUESTIONS = 4;

function exchangesIn(messages: readonly Message[], { tools }: Toolbox): Exchange[] {
  const calls = messages.flatMap((message) => message.role === "assistant" ? message.calls : []);
  const results = messages.filter((message) => message.role === "tool");
  return results.slice(-REMEMBERED_CALLS).flatMap(({ callId, name, text, isError }) => {
    const tool = tools.find((each) => each.name === name);
    const sent = tryParseJson(calls.findLast(({ id }) => id === callId)?.arguments ?? "");
    return tool && isObject(sent) && !isError ? [{ tool, sent, result: readResult(text) }] : [];
  });
}

/** The last question, completed from those before it if it is a fragment or a reply. */
function requestsOf(messages: readonly Message[], toolbox: Toolbox): Request[] {
  const asked = messages.flatMap((message, at) =>
    message.role === "user" ? [{ ...message, at }] : []
  );
  let requests: Request[] = [];
  for (const { text, at } of asked.slice(-REMEMBERED_QUESTIONS)) {
    const previous = requests.at(-1);
    const isReply = messages[at - 1]?.text.endsWith("?") ?? false;
    requests = requestsIn(text.slice(0, MAX_QUESTION), toolbox);
    if (previous) requests[0] = continued(requests[0]!, previous, isReply);
  }
  return requests;
}

/** Stops at the first request that is not met, and names each part that was left undone. */
function* answerAll(requests: Request[], turn: Omit<Turn, "later">): Run<Outcome> {
  const texts: string[] = [];
  let last: Outcome | undefined;
  for (const [at, request] of requests.entries()) {
    if (last?.failed) {
      texts.push(`I did not go on to "${request.text}".`);
      continue;
    }
    last = yield* answer(request, { ...turn, later: requests.slice(at + 1) });
    const isPart = last.failed && requests.length > 1;
    texts.push(isPart ? `${last.text}\nSo I did not carry out "${request.text}".` : last.text);
  }
  return { text: texts.join("\n\n"), reason: last?.reason ?? "there is no question" };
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
  const requests = requestsOf(messages, toolbox);
  const run = answerAll(requests, { toolbox, memory });
  let next = run.next();
  for (const message of messages.slice(start + 1)) {
    if (message.role === "tool" && !next.done) next = run.next(message);
  }
  if (next.done) return { ...next.value, calls: [] };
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
