import type { ElicitResult } from "@modelcontextprotocol/client";
import type { ApprovalRequest, Consent } from "../agent/approval.ts";
import type { Input } from "../client/config/variables.ts";
import type { Elicitation } from "../client/handlers.ts";
import type { SamplingRequest } from "../client/sampling.ts";
import type { JsonObject } from "../protocol/json.ts";

export interface TrustQuestion {
  /** Such as "The entry github in .mcp.json". */
  subject: string;
  /** A sentence for each thing that it would do. */
  details: string[];
}

export interface SamplingQuestion {
  server: string;
  request: SamplingRequest;
  /** The model that would reply, and where it runs. */
  model: string;
}

/** Whether the model may reply, or else the user's own reply. */
export type SamplingAnswer = Consent | { text: string };

/** What takes a person. */
export interface Prompts {
  /** `given` are the values that were prepared for this form. */
  elicit(
    server: string,
    request: Elicitation,
    given: JsonObject,
    signal: AbortSignal,
  ): Promise<ElicitResult>;
  /** Whether the model may call a tool that writes. */
  approve(request: ApprovalRequest): Promise<Consent>;
  sample(question: SamplingQuestion, signal: AbortSignal): Promise<SamplingAnswer>;
  /** A value that the config entry of `server` asks for. */
  input(server: string, input: Input, signal: AbortSignal): Promise<string>;
  /** Whether a project's file may do what it asks for. A yes is remembered until it changes. */
  trust(question: TrustQuestion, signal: AbortSignal): Promise<boolean>;
}

/** How the application reaches its user. The text that it passes is redacted, and not yet escaped. */
export interface Interaction {
  notice(text: string): void;
  warn(text: string): void;
  /** A line that a server wrote outside the protocol, such as on its stderr. */
  serverOutput(text: string): void;
  /** A server's progress, log message or other notification. `server` is set if there are several. */
  notification(method: string, params: JsonObject, server?: string): void;
  /** Takes the user to a sign-in page. */
  openUrl(url: string): void;
  /** Absent when nobody is there to answer. */
  readonly prompts?: Prompts;
}
