/** What an agent tells its caller, as it happens and at the end. */
import type { Failure } from "../failure.ts";
import type { JsonObject } from "../protocol/json.ts";
import type { ModelReply, ToolCall, ToolMessage, Usage } from "../trace/conversation.ts";
import type { Toolbox } from "./toolbox.ts";

/** A call that was sent to a server. */
export interface CallRecord {
  server: string;
  /** The server's own name for it. */
  tool: string;
  arguments: JsonObject;
  /** As the server sent it. If none came, an error result that says why. */
  result: JsonObject;
  isError: boolean;
  /** The names of its arguments that the model made up. */
  ungrounded: string[];
}

/** Why a call was not sent. */
export type NotRunReason = "invalid" | "refused" | "repeat";

export type AgentEvent =
  | { type: "text"; delta: string }
  /** What the model thinks before it answers or calls. It is no part of the answer. */
  | { type: "reasoning"; delta: string }
  /** The tools changed during a question, and the model's next turn gets these. */
  | { type: "tools"; toolbox: Toolbox }
  /** `toolbox` has the tools that the model was offered. */
  | { type: "reply"; reply: ModelReply; toolbox: Toolbox }
  /** The model made up these arguments. This comes before the call is approved or sent. */
  | { type: "ungrounded"; call: ToolCall; names: string[] }
  | { type: "call"; call: ToolCall }
  /** `failure` is there if the server crashed, timed out or could not be satisfied. */
  | {
    type: "result";
    call: ToolCall;
    result: JsonObject;
    message: ToolMessage;
    ms: number;
    failure?: Failure;
  }
  | { type: "not-run"; call: ToolCall; message: ToolMessage; why: NotRunReason };

export type Stop = "answer" | "empty" | "max-steps" | "token-budget" | "repeat" | "interrupted";

export interface AskResult {
  /** Null unless `stop` is "answer". */
  answer: string | null;
  stop: Stop;
  /** The calls that ran, in the order in which the model made them. */
  calls: CallRecord[];
  usage: Usage;
  /** A crash, time-out or unanswered question of a tool that never worked afterwards. */
  failure?: Failure;
}

export interface Listener {
  signal: AbortSignal;
  onEvent(event: AgentEvent): void;
}
