/** What the Responses and the Chat Completions API have in common. */
import { isObject, type JsonObject, tryParseJson } from "../../protocol/json.ts";
import type { ModelReply, ToolCall, ToolMessage, Usage } from "../../trace/conversation.ts";
import type { ModelRequest } from "../provider.ts";

/** A part of a request that some servers reject, and that a conversation can do without. */
export type Extra = "usage" | "reasoning" | "images" | "constraints";

/** One piece of a reply: an event of a stream, its end mark, or a plain JSON body in its place. */
export type Piece = { kind: "event" | "whole"; value: JsonObject } | { kind: "done" };

export type ReplyListener = Required<Pick<ModelRequest, "onText" | "onReasoning">> & {
  /** The request has a limit of tokens, at which the reply may end. */
  mayBeCut?: boolean;
};

export interface Dialect {
  path: string;
  body(request: ModelRequest, without: ReadonlySet<Extra>): JsonObject;
  read(pieces: AsyncIterable<Piece>, listener: ReplyListener): Promise<ModelReply>;
}

// Compatible servers leave out or null almost any field, so each is read on its own.
export function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function usageOf(input: unknown, output: unknown): Usage | undefined {
  if (typeof input !== "number") return undefined;
  return { inputTokens: input, outputTokens: typeof output === "number" ? output : 0 };
}

/** Arguments belong in a string, but some servers send the object itself, or nothing. */
export function argumentText(value: unknown): string {
  return typeof value === "string"
    ? value
    : value === undefined || value === null
    ? ""
    : JSON.stringify(value);
}

/** Servers check the calls in a history, and reject the whole request over a malformed one. */
export function replayable({ name, arguments: text }: ToolCall): JsonObject {
  return {
    name: name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed",
    arguments: isObject(tryParseJson(text)) ? text : "{}",
  };
}

/** A result finds its call by id, so each call needs one of its own. */
export function withDistinctIds(calls: ToolCall[]): ToolCall[] {
  const taken = new Set([""]);
  return calls.map((call) => {
    const id = taken.has(call.id) ? `call_${crypto.randomUUID().slice(-12)}` : call.id;
    taken.add(id);
    return { ...call, id };
  });
}

const ACCEPTED_IMAGE = /^image\/(?:png|jpeg|webp|gif)$/;

/** A tool's result, or a user's message, as text and data URLs. Neither API has a flag for an error. */
export function resultParts(
  { text, images = [], isError }: Pick<ToolMessage, "text" | "images"> & { isError?: boolean },
  without: ReadonlySet<Extra>,
): { text: string; imageUrls: string[] } {
  const shown = without.has("images")
    ? []
    : images.filter(({ mimeType }) => ACCEPTED_IMAGE.test(mimeType));
  const unseen = shown.length < images.length ? "\n[An image could not be shown to you.]" : "";
  return {
    text: (isError ? "Error: " : "") + text + unseen,
    imageUrls: shown.map(({ mimeType, data }) => `data:${mimeType};base64,${data}`),
  };
}
