/** One stretch of load at one pace: a warm-up, the run itself, or one rate of a ramp. */
import { Failure } from "../../failure.ts";
import type { Secrets } from "../../trace/secrets.ts";
import { StepFailure } from "../test/result.ts";
import { watchOwnLimit } from "./own-limit.ts";
import { closedLoop, openLoop, type Paced, type Run } from "./pacing.ts";
import { type Figures, type LoadPlan, type LoadReport, rounded } from "./result.ts";
import { LEFT_OUT, type Scenario, weightedTurns } from "./scenario.ts";
import { StageCounts } from "./stage-counts.ts";

export interface StageContext {
  scenarios: Scenario[];
  secrets: Secrets;
  /** Ends the stage. What is under way then is not counted. */
  signal: AbortSignal;
  onRequest(ms: number, isError: boolean): void;
  /** An error that is no answer of the server's, and that every further run would meet. */
  onFatal(error: unknown): void;
}

export interface StageResult
  extends
    Paced,
    Figures,
    Pick<LoadReport, "steps" | "samples" | "seconds" | "passedRuns" | "unfinished" | "generator"> {
  /** Its runs took ever longer, so the server was answering fewer than were begun. */
  fellBehind: boolean;
}

/** The share of the rate by which a server may fall short. */
const SHORTFALL = 0.05;

function isAnswer(error: unknown): error is StepFailure | Failure {
  if (error instanceof StepFailure) return error.evidence.code === undefined;
  return error instanceof Failure && error.code !== "usage";
}

export async function runStage(plan: LoadPlan, context: StageContext): Promise<StageResult> {
  const { scenarios, signal, onRequest } = context;
  const { concurrency, rate, seconds = Infinity, count = Infinity, sessions } = plan;
  const counts = new StageCounts(scenarios.flatMap(({ steps }) => steps), context.secrets);
  const nextScenario = weightedTurns(scenarios);
  const began = performance.now();
  const halfMs = 500 * Math.min(seconds, count / (rate ?? 0));
  const [first, second] = [{ runs: 0, ms: 0 }, { runs: 0, ms: 0 }];
  let [passedRuns, unfinished] = [0, 0];

  const run: Run = async (slot, due) => {
    const scenario = nextScenario();
    const perform = scenario.begin(slot % sessions);
    const { steps: { length }, teardownFrom = length } = scenario;
    let from = due;
    let [hasFailed, isCutShort] = [false, false];
    for (let index = 0; index < length; index++) {
      if ((hasFailed || isCutShort) && index < teardownFrom) continue;
      let failure: StepFailure | Failure | undefined;
      try {
        if (await perform(index) === LEFT_OUT) continue;
      } catch (error) {
        if (signal.aborted) isCutShort = true;
        else if (isAnswer(error)) failure = error;
        else {
          context.onFatal(error);
          isCutShort = true;
        }
      }
      if (isCutShort) continue;
      const now = performance.now();
      counts.add(scenario.steps[index]!, now - from, failure);
      onRequest(now - from, failure !== undefined);
      from = now;
      hasFailed ||= failure !== undefined;
    }
    if (isCutShort) {
      unfinished++;
      return;
    }
    if (!hasFailed) passedRuns++;
    const half = due - began < halfMs ? first : second;
    half.runs++;
    half.ms += from - due;
  };

  const endWatch = watchOwnLimit();
  const pace = { concurrency, seconds, count, signal };
  const paced = await (rate === undefined ? closedLoop(pace, run) : openLoop(rate, pace, run));
  const elapsed = (performance.now() - began) / 1000;
  const growthMs = second.ms / second.runs - first.ms / first.runs;
  return {
    ...counts.figures(elapsed),
    samples: counts.samples,
    seconds: rounded(elapsed, 3),
    ...paced,
    passedRuns,
    unfinished,
    generator: endWatch(),
    fellBehind: paced.notStarted > 0 || rate !== undefined && growthMs > SHORTFALL * halfMs,
  };
}
