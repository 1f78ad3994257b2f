/** Chat Completions, as the compatible servers speak it. */
import { type JsonObject, objectsOf } from "../../protocol/json.ts";
import type { AssistantMessage, Message, ModelReply, Usage } from "../../trace/conversation.ts";
import { CallAssembler } from "./call-assembler.ts";
import {
  type Dialect,
  type Extra,
  objectOf,
  replayable,
  resultParts,
  stringOf,
  usageOf,
} from "./dialect.ts";
import { cutShort, unfinished } from "./failures.ts";
import { addDetail, reasoningIn } from "./reasoning.ts";
import { functionOf } from "./tool-schema.ts";

/**
 * Fields of a reply that their servers want back.
 * `reasoning` is Ollama's and vLLM's, and `reasoning_content` llama.cpp's and DeepSeek's.
 * `extra_content` is Gemini's.
 */
const ECHOED_FIELDS = ["reasoning", "reasoning_content", "extra_content"];
const UNFINISHED = ["length", "model_length", "content_filter", "error"];

function assistantMessage({ text, calls, state }: AssistantMessage): JsonObject {
  const { fields, callFields } = objectOf(state);
  const toolCalls = calls.map((call, index) => {
    const unknown = objectsOf(callFields)[index];
    return {
      ...unknown,
      id: call.id,
      type: "function",
      function: { ...objectOf(unknown?.function), ...replayable(call) },
    };
  });
  return {
    ...objectOf(fields),
    role: "assistant",
    content: text || null,
    ...(calls.length > 0 && { tool_calls: toolCalls }),
  };
}

function wireMessages(messages: readonly Message[], without: ReadonlySet<Extra>): JsonObject[] {
  const images: JsonObject[] = [];
  return messages.flatMap<JsonObject>((message, index) => {
    if (message.role === "user") {
      const { text, imageUrls } = resultParts(message, without);
      const shown = imageUrls.map((url) => ({ type: "image_url", image_url: { url } }));
      return {
        role: "user",
        content: shown.length > 0 ? [{ type: "text", text }, ...shown] : text,
      };
    }
    if (message.role === "assistant") return assistantMessage(message);
    const { text, imageUrls } = resultParts(message, without);
    for (const url of imageUrls) {
      const caption = { type: "text", text: `An image from the result of ${message.name}:` };
      images.push(caption, { type: "image_url", image_url: { url } });
    }
    const result = { role: "tool", tool_call_id: message.callId, content: text };
    // Only a user's message may hold images, and none may stand between the results of one turn.
    if (images.length === 0 || messages[index + 1]?.role === "tool") return result;
    return [result, { role: "user", content: images.splice(0) }];
  });
}

function deltaText({ content, refusal }: JsonObject): string {
  const parts = objectsOf(content).map((part) => stringOf(part.text));
  return stringOf(content) + parts.join("") + stringOf(refusal);
}

function appendEchoed(fields: JsonObject, delta: JsonObject): void {
  for (const name of ECHOED_FIELDS) {
    const [earlier, more] = [fields[name], delta[name]];
    if (typeof more === "string") fields[name] = stringOf(earlier) + more;
    else if (more) fields[name] = more;
  }
}

export const chat: Dialect = {
  path: "/chat/completions",

  body: ({ system, messages, tools }, without) => ({
    messages: [
      ...(system ? [{ role: "system", content: system }] : []),
      ...wireMessages(messages, without),
    ],
    ...(tools.length > 0 &&
      { tools: tools.map((tool) => ({ type: "function", function: functionOf(tool, without) })) }),
    ...(!without.has("usage") && { stream_options: { include_usage: true } }),
  }),

  async read(pieces, { onText, onReasoning, mayBeCut }): Promise<ModelReply> {
    const assembler = new CallAssembler();
    const fields: JsonObject = {};
    const details: JsonObject[] = [];
    let text = "";
    let reasoning = "";
    let isOllama = false;
    let usage: Usage | undefined;
    let isCut = false;
    let finished = false;
    for await (const piece of pieces) {
      if (piece.kind === "done") {
        finished = true;
        break;
      }
      isOllama ||= piece.value.system_fingerprint === "fp_ollama";
      const counts = objectOf(piece.value.usage);
      usage = usageOf(counts.prompt_tokens, counts.completion_tokens) ?? usage;
      const [choice] = objectsOf(piece.value.choices);
      if (!choice) continue;
      const delta = objectOf(choice.delta ?? choice.message);
      const thought = reasoningIn(delta);
      reasoning += thought;
      if (thought) onReasoning(thought);
      const more = deltaText(delta);
      text += more;
      if (more) onText(more);
      appendEchoed(fields, delta);
      for (const detail of objectsOf(delta.reasoning_details)) {
        if (piece.kind === "whole") details.push(detail);
        else addDetail(details, detail);
      }
      objectsOf(delta.tool_calls).forEach((part, index) =>
        assembler.add(piece.kind === "whole" ? { ...part, index } : part)
      );
      const reason = stringOf(choice.finish_reason);
      if (mayBeCut && reason === "length") isCut = true;
      else if (UNFINISHED.includes(reason)) throw unfinished(reason);
      finished ||= reason !== "" || piece.kind === "whole";
    }
    if (!finished) throw cutShort();
    const { calls, callFields } = assembler.finish();
    if (details.length > 0) fields.reasoning_details = details;
    return {
      text,
      reasoning,
      calls,
      usage,
      ...isCut && { isCut },
      state: { fields, callFields, ...isOllama && { isOllama } },
    };
  },
};
