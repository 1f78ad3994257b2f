/** A whole load run: its warm-up, its stages, and the report on them. */
import { Failure } from "../../failure.ts";
import type { Secrets } from "../../trace/secrets.ts";
import { FULLY_BUSY } from "./own-limit.ts";
import { OVERDUE_MS } from "./pacing.ts";
import { nextRate } from "./ramp.ts";
import type { LoadPlan, LoadProgress, LoadReport, RampStage } from "./result.ts";
import type { Work } from "./scenario.ts";
import { Series } from "./series.ts";
import { runStage, type StageContext, type StageResult } from "./stage.ts";
import { type Baseline, compare, judge, type Thresholds } from "./thresholds.ts";

export const MAX_RATE = 1_000_000;
const PROGRESS_MS = 250;
/** A shorter run has a point for each report of progress, and a longer one for each second. */
const SHORT_RUN_SECONDS = 5;

export interface RunOptions {
  plan: LoadPlan;
  thresholds: Thresholds;
  baseline?: Baseline;
  secrets: Secrets;
  /** The work's requests end when this fires. The run fires it with the cause of an early end. */
  stop: AbortController;
  onProgress?(progress: LoadProgress): void;
}

type RunStage = (name: string | undefined, plan: LoadPlan) => Promise<StageResult>;

interface Measured {
  result: StageResult;
  /** The stage that showed where the limit is. */
  limiting: StageResult;
  ramp?: LoadReport["ramp"];
}

function whyBroken(result: StageResult, thresholds: Thresholds): string | undefined {
  const broken = judge(result, thresholds).find(({ passed }) => !passed);
  if (broken) return broken.name === "p99" ? "p99 is too high" : "too many errors";
  return result.fellBehind ? "the answers fell behind" : undefined;
}

async function runRamp(stage: RunStage, { plan, thresholds, stop }: RunOptions): Promise<Measured> {
  const stages: RampStage[] = [];
  let best: { rate: number; result: StageResult } | undefined;
  let [last, limiting]: (StageResult | undefined)[] = [];
  for (let rate = plan.rate; rate; rate = nextRate(stages, plan.ramp?.maxRate ?? MAX_RATE)) {
    const result = last = await stage(`${rate} a second`, { ...plan, rate });
    if (stop.signal.aborted) break;
    const { requests, perSecond, errors, latencyMs } = result;
    const broken = whyBroken(result, thresholds);
    stages.push({ rate, requests, perSecond, errors, latencyMs, broken });
    if (broken) limiting = result;
    else best = { rate, result };
  }
  return {
    result: best?.result ?? last!,
    limiting: limiting ?? last!,
    ramp: { highestRate: best?.rate ?? null, stages },
  };
}

function warningsOn({ result, limiting }: Measured, work: Work, options: RunOptions): string[] {
  const { plan, baseline } = options;
  const { wasLimit, busy } = limiting.generator;
  const { heldBack, notStarted, fellBehind } = result;
  const isInProcess = work.sessions.some((session) => session.isInProcess);
  const before = baseline?.plan;
  const isOtherLoad = before && !plan.ramp &&
    (["concurrency", "rate", "sessions"] as const).some((key) => before[key] !== plan[key]);
  return [
    isInProcess &&
    "The server ran inside mcplab, and the two shared one thread. To measure the server alone, start it with mcplab serve and use its URL.",
    wasLimit && !isInProcess &&
    `mcplab itself was the limit: ${
      busy >= FULLY_BUSY
        ? `it used ${Math.round(100 * busy)}% of a core`
        : "it often had to wait for a core"
    }. The server may be faster than these figures say.`,
    heldBack > 0 &&
    `${heldBack} runs began late, because ${plan.concurrency} were under way. The wait counts as latency. --concurrency allows more.`,
    notStarted > 0
      ? `The rate was not reached: ${notStarted} runs had not begun ${
        OVERDUE_MS / 1000
      } s after the end.`
      : fellBehind &&
        "Latency rose during the run, so the server may not hold this rate for longer.",
    isOtherLoad &&
    "The baseline was measured with another concurrency, rate or number of sessions.",
    baseline?.subject !== undefined && baseline.subject !== work.subject &&
    `The baseline is a run of ${baseline.subject}.`,
  ].filter((warning) => typeof warning === "string");
}

export async function runLoad(work: Work, options: RunOptions): Promise<LoadReport> {
  const { plan, thresholds, baseline, secrets, stop, onProgress } = options;
  const { signal } = stop;
  const isShort = !plan.ramp && (plan.seconds ?? 0) + plan.warmupSeconds <= SHORT_RUN_SECONDS;
  const series = new Series(isShort ? PROGRESS_MS / 1000 : 1);
  work.crashed?.addEventListener("abort", () => stop.abort(work.crashed!.reason));
  const [started, began] = [new Date().toISOString(), performance.now()];
  const elapsed = (): number => (performance.now() - began) / 1000;
  let current: Omit<LoadProgress, "seconds" | "plan" | "series"> = { requests: 0, errors: 0 };
  const context: StageContext = {
    scenarios: work.scenarios,
    secrets,
    signal,
    onRequest(ms, isError): void {
      series.add(ms, isError);
      current.requests++;
      if (!isError) return;
      current.errors++;
      // A server that has exited would fail every further request at once.
      const ended = work.sessions.find(({ ended }) => ended)?.ended;
      if (ended) stop.abort(ended);
    },
    onFatal: (error) => stop.abort(error),
  };
  const stage: RunStage = (name, plan) => {
    current = { stage: name, requests: 0, errors: 0 };
    return runStage(plan, context);
  };
  const ticker = setInterval(() => {
    series.advance(elapsed());
    onProgress?.({ ...current, seconds: elapsed(), plan, series: series.points });
  }, PROGRESS_MS);
  let measured: Measured;
  try {
    if (plan.warmupSeconds > 0) {
      await stage("warm-up", { ...plan, seconds: plan.warmupSeconds, count: undefined });
    }
    measured = plan.ramp
      ? await runRamp(stage, options)
      : await stage(undefined, plan).then((result) => ({ result, limiting: result }));
  } finally {
    clearInterval(ticker);
  }
  series.advance(elapsed(), true);

  const { result, limiting, ramp } = measured;
  const { heldBack: _heldBack, fellBehind: _fellBehind, ...figures } = result;
  const verdicts = judge(result, thresholds, baseline);
  const isInterrupted = signal.reason?.code === "interrupted";
  return {
    ...figures,
    generator: limiting.generator,
    thresholds: verdicts,
    passed: !signal.aborted && result.passedRuns > 0 && verdicts.every(({ passed }) => passed) &&
      ramp?.highestRate !== null,
    warnings: warningsOn(measured, work, options),
    started,
    subject: work.subject,
    server: [...new Set(work.sessions.map(({ label }) => label))].join(", "),
    protocolVersion: work.sessions[0]!.protocolVersion,
    plan,
    series: series.points,
    ramp,
    comparison: baseline && compare(baseline, result),
    ...isInterrupted && { interrupted: true },
    ...signal.aborted && !isInterrupted && { error: Failure.from(signal.reason).toData() },
  };
}
