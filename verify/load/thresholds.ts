/** Holds a run's figures against limits, and against an earlier run's. */
import { z } from "zod";
import {
  type Change,
  errorPercent,
  type Figures,
  type LoadReport,
  PERCENTILES,
  rounded,
  stepLabel,
  type Verdict,
} from "./result.ts";

export interface Thresholds {
  maxP99?: number;
  /** In percent of the requests. */
  maxErrors?: number;
  /** In percent: how much lower the rate, or higher p99, may be than the baseline's. */
  maxRegression?: number;
}

const number = z.number();
const figures = z.object({
  requests: number,
  perSecond: number,
  errors: z.object({ tool: number, protocol: number, transport: number, expectation: number }),
  latencyMs: z.object({ p50: number, p90: number, p99: number, p999: number, max: number }),
});

/** What a comparison needs of an earlier `--json` result. */
export const BASELINE = figures.extend({
  steps: z.array(figures.extend({ name: z.string(), test: z.string().optional() })),
  subject: z.string().optional(),
  plan: z.object({ concurrency: number, rate: number.optional(), sessions: number }).optional(),
});
export type Baseline = z.infer<typeof BASELINE>;

function percentChange(before: number, now: number): number | null {
  return before === 0 ? null : rounded(100 * (now - before) / before, 1);
}

function changesOf(before: Figures, now: Figures, step?: string): Change[] {
  const change = (name: Change["name"], of: (figures: Figures) => number): Change => ({
    name,
    step,
    before: of(before),
    now: of(now),
    percent: percentChange(of(before), of(now)),
  });
  return [
    change("perSecond", ({ perSecond }) => perSecond),
    ...PERCENTILES.map((name) => change(name, ({ latencyMs }) => latencyMs[name])),
    change("errorPercent", (figures) => rounded(errorPercent(figures))),
  ];
}

/** The whole run first, and then each step that both have. */
export function compare(
  baseline: Baseline,
  now: Pick<LoadReport, keyof Figures | "steps">,
): Change[] {
  const earlier = new Map(baseline.steps.map((step) => [stepLabel(step), step]));
  const ofSteps = now.steps.flatMap((step) => {
    const before = earlier.get(stepLabel(step));
    return before && now.steps.length > 1 ? changesOf(before, step, stepLabel(step)) : [];
  });
  return [...changesOf(baseline, now), ...ofSteps];
}

export function judge(now: Figures, limits: Thresholds, baseline?: Figures): Verdict[] {
  const verdict = (name: Verdict["name"], limit: number | undefined, actual: number): Verdict[] =>
    limit === undefined ? [] : [{
      name,
      limit,
      actual: Number(actual.toPrecision(6)),
      // A run that measured nothing has shown nothing.
      passed: now.requests > 0 && actual <= limit,
    }];
  const regression = baseline && limits.maxRegression;
  const change = (of: (figures: Figures) => number): number =>
    baseline && percentChange(of(baseline), of(now)) || 0;
  return [
    ...verdict("p99", limits.maxP99, now.latencyMs.p99),
    ...verdict("errors", limits.maxErrors, errorPercent(now)),
    ...verdict("rate regression", regression, -change(({ perSecond }) => perSecond)),
    ...verdict("p99 regression", regression, change(({ latencyMs }) => latencyMs.p99)),
  ];
}
