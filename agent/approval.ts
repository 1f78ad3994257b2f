import type { JsonObject } from "../protocol/json.ts";
import { identityOf, matching, type OfferedTool } from "./toolbox.ts";

/** A call of a tool that is not marked read-only. */
export interface ApprovalRequest {
  tool: OfferedTool;
  arguments: JsonObject;
  /** The same call may already have had its effect. */
  isRepeat: boolean;
  /** The names of the arguments that the model made up. */
  ungrounded: string[];
  signal: AbortSignal;
}

export type Approver = (request: ApprovalRequest) => Promise<boolean>;
export type Consent = "once" | "always" | "no";

/**
 * Approves the tools that match `allow`, and leaves the others to `ask`, if there is someone to
 * ask. Consent given beforehand never covers a repeat.
 */
export function approver(
  allow: readonly string[],
  ask?: (request: ApprovalRequest) => Promise<Consent>,
): Approver {
  const isAllowed = matching(allow);
  const always = new Set<string>();
  return async (request) => {
    const { tool, isRepeat } = request;
    if (!isRepeat && (isAllowed(tool) || always.has(identityOf(tool)))) return true;
    const consent = await ask?.(request) ?? "no";
    if (consent === "always") always.add(identityOf(tool));
    return consent !== "no";
  };
}
