/** Ollama cuts a prompt to fit its context and reports no error. Only the usage shows it. */
import { Failure } from "../../failure.ts";
import type { Message, ModelReply } from "../../trace/conversation.ts";
import type { ModelRequest } from "../provider.ts";
import { objectOf } from "./dialect.ts";
import { OLLAMA_HINT } from "./failures.ts";

const SMALLEST_CONTEXT = 2048;
const CHARACTERS_PER_TOKEN = 4;
/** Ollama cuts to its context, a power of two, or to half of it and the first few tokens. */
const CUT_OFFSETS = [-1, 0, 2, 3];

/** What every chat template shows. It may leave out the words that come with a call. */
function shownText(message: Message): string {
  return message.role === "assistant" && message.calls.length > 0 ? "" : message.text;
}

/** A word or a number takes at least one token. The margin is for the likes of "don't". */
function fewestTokens(texts: string[]): number {
  return 0.8 * (texts.join(" ").match(/[\p{L}\p{M}]+|\p{N}+/gu)?.length ?? 0);
}

/** Some templates show the tools only with a question, so they count only then. */
function fewestInPrompt({ system, messages, tools }: ModelRequest): number {
  const isQuestion = messages.at(-1)?.role === "user";
  const descriptions = isQuestion ? tools.map(({ description }) => description) : [];
  return fewestTokens([system, ...descriptions, ...messages.map(shownText)]);
}

/** Between two turns that both follow results, a prompt grows by at least the new results. */
function fewestAfterLastTurn({ messages, tools }: ModelRequest): number {
  const at = messages.findLastIndex(({ role }) => role !== "tool");
  const turn = messages[at];
  if (turn?.role !== "assistant" || messages[at - 1]?.role !== "tool") return 0;
  const { prompt } = objectOf(turn.state);
  const { tokens, tools: offered } = objectOf(prompt);
  if (typeof tokens !== "number" || offered !== JSON.stringify(tools).length) return 0;
  return tokens + fewestTokens(messages.slice(at + 1).map(shownText));
}

function wasCut(request: ModelRequest, tokens: number, isOllama: boolean): boolean {
  const { system, messages, tools } = request;
  const sent = tools.map(({ description, inputSchema }) => [description, inputSchema]);
  const characters = JSON.stringify([system, messages.map(shownText), sent]).length;
  const isAtLimit = tokens >= SMALLEST_CONTEXT / 2 &&
    CUT_OFFSETS.some((offset) => Number.isInteger(Math.log2(tokens - offset)));
  if (isAtLimit && characters / CHARACTERS_PER_TOKEN > tokens * (isOllama ? 1 : 2)) return true;
  // Other servers may leave cached tokens out of their count.
  return isOllama && characters > 2 * SMALLEST_CONTEXT &&
    tokens < Math.max(fewestInPrompt(request), fewestAfterLastTurn(request));
}

/** Throws if the prompt was cut. Otherwise its size goes into the state, for the next turn. */
export function checkedForTruncation(request: ModelRequest, reply: ModelReply): ModelReply {
  const tokens = reply.usage?.inputTokens;
  const state = objectOf(reply.state);
  if (!tokens) return reply;
  if (wasCut(request, tokens, state.isOllama === true)) {
    const message =
      `The model read only ${tokens} tokens of the conversation: its server dropped the rest to fit the context window.`;
    throw new Failure("provider", message, { hint: OLLAMA_HINT });
  }
  const prompt = { tokens, tools: JSON.stringify(request.tools).length };
  return state.isOllama ? { ...reply, state: { ...state, prompt } } : reply;
}
