/** One step from its request to its saved values, for `test` and for `load`. */
import { Failure } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { after } from "../../system/timers.ts";
import type { Step } from "./format.ts";
import { check, type Facts, valuesToSave } from "./outcome.ts";
import type { StepAnswers } from "./questions.ts";
import type { StepContext } from "./requests.ts";

/** `AbortSignal.any` would leave a trace on the run's signal for every step. */
function withinSeconds(outer: AbortSignal, seconds: number): { signal: AbortSignal; end(): void } {
  const own = new AbortController();
  const follow = (): void => own.abort(outer.reason);
  if (outer.aborted) follow();
  outer.addEventListener("abort", follow);
  const cancel = after(seconds * 1000, () => {
    own.abort(new Failure("unreachable", `The step took more than ${seconds} s.`));
  });
  const end = (): void => {
    cancel();
    outer.removeEventListener("abort", follow);
  };
  return { signal: own.signal, end };
}

/** A teardown must find what a step has made, even if that is not as expected. */
function saveWhatIsThere({ save = {} }: Step, facts: Facts, { scope, at }: StepContext): void {
  for (const [name, source] of Object.entries(save)) {
    try {
      scope.saved.set(name, valuesToSave({ save: { [name]: source } }, facts, scope, at)[0]![1]);
    } catch { /* The steps that need it are left out. */ }
  }
}

/** `perform` gives the facts, and the part of `expect` that is still to be held against them. */
export async function runStep<Kind extends Step>(
  step: Kind,
  outer: StepContext,
  stepAnswers: StepAnswers | undefined,
  perform: (step: Kind, context: StepContext) => Promise<[Facts, JsonObject]>,
): Promise<[string, unknown][]> {
  const { at, scope } = outer;
  const limit = step.timeout ? withinSeconds(outer.signal, step.timeout) : undefined;
  const context = limit ? { ...outer, signal: limit.signal } : outer;
  const { signal } = context;
  let facts: Facts | undefined;
  try {
    let expect: JsonObject;
    [facts, expect] = await perform(step, context);
    signal.throwIfAborted();
    if (stepAnswers?.failure) throw stepAnswers.failure;
    stepAnswers?.checkAllAsked();
    facts.questions = stepAnswers?.asked;
    check(expect, facts, scope, [...at, "expect"]);
    return valuesToSave(step, facts, scope, at);
  } catch (error) {
    if (facts) saveWhatIsThere(step, facts, context);
    throw signal.aborted ? signal.reason : stepAnswers?.failure ?? error;
  } finally {
    limit?.end();
  }
}
