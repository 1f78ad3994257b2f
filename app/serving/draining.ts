/** How a server stops: it lets the calls that are running finish. */
import { finishesWithin } from "../../system/timers.ts";
import type { Scope } from "../scope.ts";

const QUIET_MS = 200;

/** For work that then drains. */
export function untilStopped(scope: Scope): Promise<unknown> {
  const { signal } = scope;
  scope.drains = true;
  return new Promise((resolve) =>
    signal.aborted ? resolve(null) : signal.addEventListener("abort", resolve)
  );
}

export async function drain(scope: Scope, seconds: number, idle: Promise<void>): Promise<void> {
  if (await finishesWithin(QUIET_MS, idle)) return;
  scope.notice(`Waiting up to ${seconds} s for running calls. Ctrl-C ends them now.`);
  if (!await finishesWithin(seconds * 1000 - QUIET_MS, idle)) {
    scope.warn(`Calls were still running after ${seconds} s.`);
  }
}
