import { Failure } from "../failure.ts";
import type { Message, ModelReply, ToolSpec } from "../trace/conversation.ts";

export type * from "../trace/conversation.ts";

export interface ModelRequest {
  system: string;
  /** The whole conversation. Every tool call in it has its result. */
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  /** Set by a server's sampling request. A reply that reaches it is cut, and is no failure. */
  maxTokens?: number;
  mustCallTool?: boolean;
  signal: AbortSignal;
  /** Takes the reply's text piece by piece, if the provider streams. */
  onText(delta: string): void;
  /** The same for its reasoning. */
  onReasoning?(delta: string): void;
}

/** The model ran out of tokens. Unlike other failures of a provider, this is the model's doing. */
export class OverlongReply extends Failure {}

/** A model. It knows nothing of MCP, and fails by throwing. */
export interface Provider {
  name: string;
  reply(request: ModelRequest): Promise<ModelReply>;
}

/** What the command line has settled about the model. */
export interface ProviderSettings {
  model?: string;
  baseUrl?: string;
  /** Present only if it may be sent to `baseUrl`. */
  apiKey?: string;
  api?: "responses" | "chat";
  /** Without it, the model's own default holds. */
  temperature?: number;
  /** The client that knows the user's CAs, and the HTTP proxy that it takes to `baseUrl`. */
  network?: { client: Deno.HttpClient; proxy?: string };
  /** How long the model may stay silent. */
  timeoutMs: number;
  /** Tells the user of something that is no failure, such as a retry. */
  onNotice(text: string): void;
}

/** The default export of a provider module, built in or not. */
export type ProviderFactory = (settings: ProviderSettings) => Provider | Promise<Provider>;
