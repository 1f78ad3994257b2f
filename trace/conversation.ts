/** What passes between an agent and a model, in no provider's dialect. */
import type { JsonObject } from "../protocol/json.ts";

/** A tool as a model sees it. */
export interface ToolSpec {
  /** Unique, and at most 64 of `[A-Za-z0-9_-]`. */
  name: string;
  description: string;
  /** As the server sent it. A provider adapts a copy to what its API accepts. */
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  readOnly: boolean;
}

export interface ToolCall {
  id: string;
  name: string;
  /** The text that the model wrote, which may not be JSON. */
  arguments: string;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

interface UserMessage {
  role: "user";
  text: string;
  /** Only a server's sampling request has them. `data` is base64. */
  images?: { mimeType: string; data: string }[];
}

export interface AssistantMessage {
  role: "assistant";
  text: string;
  calls: ToolCall[];
  /** JSON that only the provider understands, handed back to it unchanged. */
  state?: unknown;
}

export interface ToolMessage {
  role: "tool";
  callId: string;
  name: string;
  /** The result as text: the structured content as JSON, unless the server's text says more. */
  text: string;
  /** `data` is base64. */
  images?: { mimeType: string; data: string }[];
  isError: boolean;
}

export type Message = UserMessage | AssistantMessage | ToolMessage;

export interface ModelReply {
  text: string;
  /** What the model thought first. It is no part of the answer. */
  reasoning?: string;
  /** None means that `text` is the answer. */
  calls: ToolCall[];
  usage?: Usage;
  /** It ended at the request's `maxTokens`. */
  isCut?: boolean;
  /** Why the model chose this, for the trace. */
  reason?: string;
  state?: unknown;
}
