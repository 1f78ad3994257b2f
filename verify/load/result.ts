/** What a load run is asked to do, and what it gives, as plain data. */
import type { FailureData } from "../../failure.ts";

export const ERROR_KINDS = ["tool", "protocol", "transport", "expectation"] as const;
export type ErrorKind = typeof ERROR_KINDS[number];

export const PERCENTILES = ["p50", "p90", "p99", "p999", "max"] as const;
export type LatencyMs = Record<typeof PERCENTILES[number], number>;

/** A run is one call, or one test with all its steps. */
export interface LoadPlan {
  /** The runs under way at once. With `rate`, the most that may be. */
  concurrency: number;
  /** Runs begun each second. Without it, each begins when another ends. */
  rate?: number;
  /** Of a ramp, the length of each stage. */
  seconds?: number;
  /** The runs after which it stops. */
  count?: number;
  warmupSeconds: number;
  sessions: number;
  /** Begins at `rate`, and looks for the highest one within the thresholds. */
  ramp?: { maxRate?: number };
}

export interface Figures {
  requests: number;
  perSecond: number;
  errors: Record<ErrorKind, number>;
  latencyMs: LatencyMs;
}

export interface StepFigures extends Figures {
  /** Such as "call find_user". */
  name: string;
  test?: string;
}

export interface ErrorSample {
  kind: ErrorKind;
  step: string;
  message: string;
}

/** One interval of the run. It has no latency if no request ended in it. */
export interface Point {
  /** Its end, in seconds from the start. */
  at: number;
  perSecond: number;
  errorsPerSecond: number;
  p50: number | null;
  p99: number | null;
  max: number | null;
}

export interface Verdict {
  name: "p99" | "errors" | "rate regression" | "p99 regression";
  limit: number;
  actual: number;
  passed: boolean;
}

export interface RampStage extends Figures {
  rate: number;
  /** Why the rate is too high, if it is. */
  broken?: string;
}

export interface Change {
  name: "perSecond" | "errorPercent" | keyof LatencyMs;
  /** Absent for the whole run. */
  step?: string;
  before: number;
  now: number;
  /** Null where the figure was 0 before. */
  percent: number | null;
}

/** Its figures leave out the warm-up. Those of a ramp are its best stage's. */
export interface LoadReport extends Figures {
  steps: StepFigures[];
  /** The first error of each kind in each step. */
  samples: ErrorSample[];
  seconds: number;
  /** Runs in which every step succeeded. Without one, the report does not pass. */
  passedRuns: number;
  /** Runs that were due, and could not begin before the end. */
  notStarted: number;
  /** Runs that were under way when it was stopped. */
  unfinished: number;
  /** `busy` is the share of a core that mcplab used. */
  generator: { busy: number; wasLimit: boolean };
  thresholds: Verdict[];
  passed: boolean;
  warnings: string[];
  /** An ISO date and time. */
  started: string;
  /** The tool or the test file. */
  subject: string;
  server: string;
  protocolVersion: string;
  plan: LoadPlan;
  series: Point[];
  ramp?: { highestRate: number | null; stages: RampStage[] };
  comparison?: Change[];
  interrupted?: true;
  /** What ended the run early, such as a server that exited. */
  error?: FailureData;
}

export interface LoadProgress {
  /** "warm-up", or a ramp's present rate. */
  stage?: string;
  seconds: number;
  requests: number;
  errors: number;
  plan: LoadPlan;
  series: Point[];
}

export function errorCount({ errors }: Pick<Figures, "errors">): number {
  return ERROR_KINDS.reduce((sum, kind) => sum + errors[kind], 0);
}

export function errorPercent(figures: Pick<Figures, "errors" | "requests">): number {
  return figures.requests && 100 * errorCount(figures) / figures.requests;
}

export function stepLabel({ name, test }: Pick<StepFigures, "name" | "test">): string {
  return test === undefined ? name : `${test}: ${name}`;
}

export function rounded(value: number, digits: number = 2): number {
  return Math.round(value * 10 ** digits) / 10 ** digits;
}
