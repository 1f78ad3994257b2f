/** The Responses API, used so that OpenAI keeps nothing: the whole history goes with each request. */
import { type JsonObject, objectsOf } from "../../protocol/json.ts";
import type { AssistantMessage, Message, ModelReply } from "../../trace/conversation.ts";
import {
  argumentText,
  type Dialect,
  type Extra,
  objectOf,
  replayable,
  resultParts,
  stringOf,
  usageOf,
  withDistinctIds,
} from "./dialect.ts";
import { cutShort, unfinished } from "./failures.ts";
import { functionOf } from "./tool-schema.ts";

const BETWEEN_MESSAGES = "\n\n";

/** The reply's own output items, since a reasoning model needs every one of them back. */
function assistantItems({ text, calls, state }: AssistantMessage): JsonObject[] {
  const callItems = calls.map((call) => ({
    type: "function_call",
    call_id: call.id,
    ...replayable(call),
  }));
  const { output } = objectOf(state);
  if (!output) return [...(text ? [{ role: "assistant", content: text }] : []), ...callItems];
  return objectsOf(output).map((item) =>
    item.type === "function_call" ? { ...item, ...callItems.shift() } : item
  );
}

function inputItems(message: Message, without: ReadonlySet<Extra>): JsonObject[] {
  if (message.role === "assistant") return assistantItems(message);
  const { text, imageUrls } = resultParts(message, without);
  const images = imageUrls.map((url) => ({ type: "input_image", image_url: url, detail: "auto" }));
  const output = images.length > 0 ? [{ type: "input_text", text }, ...images] : text;
  if (message.role === "user") return [{ role: "user", content: output }];
  return [{ type: "function_call_output", call_id: message.callId, output }];
}

function messageText(message: JsonObject): string {
  return objectsOf(message.content).map((part) => stringOf(part.text ?? part.refusal)).join("");
}

/** OpenAI gives at most a summary, and other servers the reasoning itself. */
function reasoningText({ content, summary }: JsonObject): string {
  return messageText({ content }) ||
    objectsOf(summary).map(({ text }) => stringOf(text)).join(BETWEEN_MESSAGES);
}

function replyOf(
  response: JsonObject,
  streamedItems: JsonObject[],
  streamedText: string,
  mayBeCut: boolean = false,
): ModelReply {
  const { status = "completed", incomplete_details: details } = response;
  const reason = stringOf(objectOf(details).reason ?? status);
  const isCut = mayBeCut && reason === "max_output_tokens";
  if (status !== "completed" && !isCut) throw unfinished(reason);
  const listed = objectsOf(response.output);
  const output = listed.length > 0 ? listed : streamedItems;
  // Some compatible servers give their text in deltas alone.
  if (streamedText && !output.some(({ type }) => type === "message")) {
    const content = [{ type: "output_text", text: streamedText }];
    output.push({ type: "message", role: "assistant", content });
  }
  const ofType = (type: string): JsonObject[] => output.filter((item) => item.type === type);
  const counts = objectOf(response.usage);
  return {
    text: ofType("message").map(messageText).filter(Boolean).join(BETWEEN_MESSAGES),
    reasoning: ofType("reasoning").map(reasoningText).filter(Boolean).join(BETWEEN_MESSAGES),
    calls: withDistinctIds(
      ofType("function_call").map((item) => ({
        id: stringOf(item.call_id),
        name: stringOf(item.name),
        arguments: argumentText(item.arguments),
      })),
    ),
    usage: usageOf(counts.input_tokens, counts.output_tokens),
    ...isCut && { isCut },
    state: { output },
  };
}

export const responses: Dialect = {
  path: "/responses",

  body: ({ system, messages, tools }, without) => ({
    ...(system && { instructions: system }),
    input: messages.flatMap((message) => inputItems(message, without)),
    // Strict mode, the default, makes the model fill every optional field with a blank.
    ...(tools.length > 0 &&
      {
        tools: tools.map((tool) => ({
          type: "function",
          ...functionOf(tool, without),
          strict: false,
        })),
      }),
    store: false,
    ...(!without.has("reasoning") && { include: ["reasoning.encrypted_content"] }),
  }),

  async read(pieces, { onText, onReasoning, mayBeCut }): Promise<ModelReply> {
    const items: JsonObject[] = [];
    let text = "";
    let speaking: { item: unknown } | undefined;
    for await (const piece of pieces) {
      if (piece.kind === "done") break;
      const event = piece.value;
      if (piece.kind === "whole" && event.output) return replyOf(event, [], "", mayBeCut);
      switch (event.type) {
        case "response.output_text.delta":
        case "response.refusal.delta":
          if (speaking && speaking.item !== event.item_id) onText(BETWEEN_MESSAGES);
          speaking = { item: event.item_id };
          text += stringOf(event.delta);
          onText(stringOf(event.delta));
          break;
        case "response.reasoning_text.delta":
        case "response.reasoning_summary_text.delta":
          onReasoning(stringOf(event.delta));
          break;
        case "response.output_item.done":
          items.push(objectOf(event.item));
          break;
        case "response.completed":
        case "response.incomplete":
        case "response.failed":
          return replyOf(
            { status: event.type.split(".")[1], ...objectOf(event.response) },
            items,
            text,
            mayBeCut,
          );
      }
    }
    throw cutShort();
  },
};
