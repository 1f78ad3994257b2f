/** Keeps a model's reasoning apart from its answer. */
import { type JsonObject, objectsOf } from "../../protocol/json.ts";
import type { ModelReply } from "../../trace/conversation.ts";
import { type ReplyListener, stringOf } from "./dialect.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

/** OpenRouter sends the same words in two fields, and vLLM may too. */
export function reasoningIn(delta: JsonObject): string {
  return stringOf(delta.reasoning) || stringOf(delta.reasoning_content) ||
    objectsOf(delta.reasoning_details).map(({ text, summary }) => stringOf(text ?? summary))
      .join("");
}

/**
 * Joins one of OpenRouter's streamed `reasoning_details` to the block of its type and index, since
 * a signature holds only for a whole block. Encrypted blocks arrive whole.
 */
export function addDetail(details: JsonObject[], fragment: JsonObject): void {
  const field = fragment.type === "reasoning.summary" ? "summary" : "text";
  const block = details.findLast(({ type, index }) =>
    type === fragment.type && index === fragment.index
  );
  const isNew = !block || "data" in fragment ||
    block.id && fragment.id && block.id !== fragment.id || block.signature && fragment.text;
  if (isNew) return void details.push({ ...fragment });
  const words = stringOf(block[field]) + stringOf(fragment[field]);
  const filled = Object.entries(fragment).filter(([, value]) => value !== null && value !== "");
  Object.assign(block, Object.fromEntries(filled), words && { [field]: words });
}

/**
 * Takes the `<think>` block off the start of streamed text. A server that has no parser for its
 * model's reasoning leaves it there.
 */
export class ThinkTags {
  readonly #listener: ReplyListener;
  #place: "start" | "inside" | "after" | "answer" = "start";
  /** Text that may turn out to be part of a tag. */
  #held = "";

  constructor(listener: ReplyListener) {
    this.#listener = listener;
  }

  readonly onText = (delta: string): void => {
    let text = this.#held + delta;
    this.#held = "";
    if (this.#place === "start") {
      const start = text.trimStart();
      if (OPEN.startsWith(start)) return void (this.#held = text);
      this.#place = start.startsWith(OPEN) ? "inside" : "answer";
      if (this.#place === "inside") text = start.slice(OPEN.length);
    }
    if (this.#place === "inside") {
      const close = text.indexOf(CLOSE);
      const last = text.lastIndexOf("<");
      const mayClose = last >= 0 && CLOSE.startsWith(text.slice(last));
      const end = close >= 0 ? close : mayClose ? last : text.length;
      if (end !== 0) this.#listener.onReasoning(text.slice(0, end));
      if (close < 0) return void (this.#held = text.slice(end));
      text = text.slice(close + CLOSE.length);
      this.#place = "after";
    }
    if (this.#place === "after") text = text.trimStart();
    if (!text) return;
    this.#place = "answer";
    this.#listener.onText(text);
  };

  end(): void {
    if (this.#place === "inside") this.#listener.onReasoning(this.#held);
    else if (this.#held && this.#held.trim() !== OPEN) this.#listener.onText(this.#held);
  }
}

/**
 * The same for a finished reply. Some chat templates write the opening tag themselves, so the text
 * has only the closing one, on a line of its own.
 */
export function withoutThinkTags(reply: ModelReply): ModelReply {
  const isOpenedByTemplate = !reply.reasoning && !reply.text.includes(OPEN) &&
    /^<\/think>$/m.test(reply.text);
  let [text, reasoning] = ["", reply.reasoning ?? ""];
  const tags = new ThinkTags({
    onText: (delta) => text += delta,
    onReasoning: (delta) => reasoning += delta,
  });
  tags.onText(isOpenedByTemplate ? OPEN + reply.text : reply.text);
  tags.end();
  return { ...reply, text, reasoning: reasoning.trim() || undefined };
}
