import { type CheckOptions, type CheckResult, checkServer } from "../verify/check/check.ts";
import type { ResolvedTarget } from "./targets/targets.ts";
import type { ConnectOptions, Workspace } from "./workspace.ts";

/** An elicitation that no prepared answer covers is declined: a gate must not wait for a person. */
export function checkTarget(
  workspace: Workspace,
  target: ResolvedTarget,
  connect: ConnectOptions,
  options: CheckOptions,
): Promise<CheckResult> {
  const elicit = connect.answers
    ? undefined
    : () => Promise.resolve({ action: "decline" } as const);
  return checkServer(
    target,
    workspace.sessionOptions(target, { ...connect, elicit, onNotification: () => {} }),
    options,
  );
}
