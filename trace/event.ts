import type { Message, ModelReply, ToolSpec } from "./conversation.ts";

export type Side = "client" | "server";
export type HeaderMap = Record<string, string>;

interface OnServer {
  /** The label of the server, which tells several targets apart. */
  server: string;
}

/** One JSON value that crossed the wire, valid JSON-RPC or not. */
export interface MessageEvent extends OnServer {
  type: "message";
  from: Side;
  message: unknown;
  /** Its JSON, where writing `message` might respell a number or reorder keys. Not recorded twice. */
  text?: string;
  /** The scope of its id where several clients share a server: a session or an HTTP exchange. */
  channel?: string;
}

interface HttpRequestEvent extends OnServer {
  type: "http-request";
  exchange: number;
  method: string;
  url: string;
  headers: HeaderMap;
  /** Only a body that is not MCP, such as OAuth's. MCP bodies follow as messages. */
  body?: string;
}

interface HttpResponseEvent extends OnServer {
  type: "http-response";
  exchange: number;
  status: number;
  headers: HeaderMap;
  body?: string;
}

/** An exchange that got no response, or whose response broke off. */
interface HttpErrorEvent extends OnServer {
  type: "http-error";
  exchange: number;
  error: string;
}

interface SpawnEvent extends OnServer {
  type: "spawn";
  command: string[];
  pid: number;
  /** The variables that it was given by name. Older recordings do not say. */
  env?: Record<string, string>;
  cwd?: string;
}

interface StderrEvent extends OnServer {
  type: "stderr";
  text: string;
}

/** Bytes that are not JSON where only messages belong. */
interface StrayEvent extends OnServer {
  type: "stray";
  from: Side;
  text: string;
}

interface ExitEvent extends OnServer {
  type: "exit";
  code: number | null;
  signal: string | null;
}

/** A request and its reply, each as one line. */
export interface SignInExchange {
  sent: string;
  received?: string;
}

export interface SignInStep {
  name:
    | "challenge"
    | "resource metadata"
    | "issuer metadata"
    | "registration"
    | "authorization"
    | "token exchange"
    | "token";
  failed?: true;
  exchanges: SignInExchange[];
}

/** A decision of mcplab's own, such as falling back to an older revision. */
export interface NoteEvent {
  type: "note";
  server?: string;
  text: string;
  /** The step of an OAuth sign-in whose outcome `text` is. */
  step?: SignInStep;
  /** The id of a model's call, and the names of its arguments that the model made up. */
  ungrounded?: { call: string; names: string[] };
  /** Where a proxy sends the HTTP requests that the trace shows arriving at its own port. */
  upstream?: { url: string; headers: HeaderMap };
}

export interface ModelRequestEvent {
  type: "model-request";
  provider: string;
  /** How many messages of the conversation come before `messages`; 0 starts a new one. */
  offset: number;
  /** The user's question or the tools' results: what the model has not seen yet. */
  messages: Message[];
  /** These two are present when they differ from the request before. */
  system?: string;
  tools?: ToolSpec[];
}

interface ModelReplyEvent extends ModelReply {
  type: "model-reply";
  provider: string;
}

interface ModelErrorEvent {
  type: "model-error";
  provider: string;
  error: string;
}

interface OfApp extends OnServer {
  /** The URI of the MCP App. */
  app: string;
  /** Tells apart the times that it is shown, and is the scope of its messages' ids. */
  channel: string;
}

/** One value that passed between an MCP App and the workbench, which is its host. */
export interface AppMessageEvent extends OfApp {
  type: "app-message";
  from: "app" | "host";
  message: unknown;
}

/** What went wrong in an app, such as a blocked request or a script's error. */
export interface AppProblem {
  text: string;
  hint?: string;
  /** The part of `_meta.ui` that would allow what was blocked. */
  declaration?: string;
}

interface AppProblemEvent extends OfApp, AppProblem {
  type: "app-problem";
}

export type UntimedEvent =
  | MessageEvent
  | HttpRequestEvent
  | HttpResponseEvent
  | HttpErrorEvent
  | SpawnEvent
  | StderrEvent
  | StrayEvent
  | ExitEvent
  | NoteEvent
  | ModelRequestEvent
  | ModelReplyEvent
  | ModelErrorEvent
  | AppMessageEvent
  | AppProblemEvent;

/** `at` is in milliseconds since the trace began. */
export type TraceEvent = UntimedEvent & { at: number };
