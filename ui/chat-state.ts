/** The chat's part of the mirrored state. */
import type { Stop } from "../agent/events.ts";
import type { ModelChoice, ModelLabel } from "../app/models/model-choice.ts";
import type { FailureData } from "../failure.ts";
import type { Usage } from "../trace/conversation.ts";

/** There is one, and its id is "chat". */
export interface ChatView {
  id: "chat";
  /** One model, or two side by side. */
  models: (ModelLabel & { choice: ModelChoice })[];
  /** What the flags and the settings choose, and what "openai" means where its fields are empty. */
  defaults: { default: ModelLabel; openai: ModelLabel };
  system: string;
  defaultSystem: string;
  /** The tools that no model is offered, as pairs of a server's label and their names. */
  toolsOff: [server: string, tools: string[]][];
}

/** One model's work on one question. */
export interface TurnView {
  id: string;
  /** Turns that are side by side share it. */
  questionId: string;
  /** Its start, if it is very long. */
  question: string;
  model: ModelLabel;
  /** Turns that are in one model's history share it. */
  conversationId: string;
  /** The model has not seen the questions before this one. */
  isFirst: boolean;
  state: "running" | "failed" | Stop;
  failure?: FailureData;
  /** The ids of its parts, in order. */
  parts: string[];
  /** Absent if the provider reports none. */
  usage?: Usage;
  ms?: number;
}

export interface TextPart {
  id: string;
  kind: "text" | "reasoning" | "notice" | "warning";
  text: string;
  isStreaming?: boolean;
}

export interface CallPart {
  id: string;
  kind: "call";
  /** The server's own name for the tool, if the model named one that exists. */
  name: string;
  /** The label of its server. */
  server?: string;
  /** The URI of the app that shows its result, once it has one. */
  app?: string;
  /** Its arguments, on one short line. */
  summary: string;
  /** The start of what the model got back. */
  preview?: string;
  state: "waiting" | "running" | "done" | "error" | "not-run";
  /** The names of the arguments that the model made up. */
  ungrounded: string[];
  ms?: number;
}

export type TurnPart = TextPart | CallPart;
