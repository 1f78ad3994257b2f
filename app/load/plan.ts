/** From what a user asks of a load run to its plan, with the defaults and the limits. */
import { usage } from "../../failure.ts";
import { tryParseJson } from "../../protocol/json.ts";
import { readTextFile } from "../../system/text-file.ts";
import type { LoadPlan } from "../../verify/load/result.ts";
import { MAX_RATE } from "../../verify/load/run.ts";
import { BASELINE, type Baseline, type Thresholds } from "../../verify/load/thresholds.ts";

export interface PlanOptions extends Thresholds {
  concurrency?: number;
  rate?: number;
  duration?: number;
  count?: number;
  warmup?: number;
  sessions?: number;
  ramp?: boolean;
  maxRate?: number;
  /** The file that holds an earlier result. */
  baseline?: string;
}

const DEFAULT = { concurrency: 10, openConcurrency: 1000, seconds: 10 };
const RAMP = { rate: 10, seconds: 3, maxErrors: 1 };
const MOST = { concurrency: 10_000, sessions: 1000, rate: MAX_RATE };

function readBaseline(path: string): Baseline {
  const { data } = BASELINE.safeParse(tryParseJson(readTextFile(path)));
  if (data && data.requests > 0) return data;
  throw usage(
    `${path} is not the result of a load run that made requests.`,
    `Make one with mcplab load … --json > ${path}.`,
  );
}

function checkOptions(options: PlanOptions): void {
  const { ramp, count, rate = 0, maxRate, baseline, maxRegression } = options;
  for (const [name, most] of Object.entries(MOST) as [keyof typeof MOST, number][]) {
    if ((options[name] ?? 0) <= most) continue;
    throw usage(`--${name} is above the limit of ${most}.`, "Give a lower number.");
  }
  if (ramp && count !== undefined) {
    throw usage("--count cannot be used with --ramp.", "--duration sets the length of each stage.");
  }
  if (maxRate !== undefined && (!ramp || maxRate < rate)) {
    throw usage(
      "--max-rate needs --ramp, and must not be lower than --rate.",
      "Write it as --ramp --rate 10 --max-rate 500.",
    );
  }
  if (maxRegression !== undefined && baseline === undefined) {
    throw usage("--max-regression needs an earlier result.", "Add --baseline FILE.");
  }
}

export function planOf(
  options: PlanOptions,
): { plan: LoadPlan; thresholds: Thresholds; baseline?: Baseline } {
  checkOptions(options);
  const { ramp, count, sessions = 1, maxRate, maxP99, maxErrors, maxRegression } = options;
  const rate = options.rate ?? (ramp ? Math.min(RAMP.rate, maxRate ?? Infinity) : undefined);
  const concurrency = options.concurrency ??
    Math.max(sessions, rate === undefined ? DEFAULT.concurrency : DEFAULT.openConcurrency);
  if (sessions > concurrency) {
    throw usage(
      `With a concurrency of ${concurrency}, some of the ${sessions} sessions would stay idle.`,
      "Raise --concurrency, or lower --sessions.",
    );
  }
  const seconds = options.duration ??
    (ramp ? RAMP.seconds : count === undefined ? DEFAULT.seconds : undefined);
  return {
    plan: {
      ...{ concurrency, rate, seconds, count, sessions },
      warmupSeconds: options.warmup ?? 0,
      ramp: ramp ? { maxRate } : undefined,
    },
    // Errors are often quick, so a ramp that ignored them would go on rising.
    thresholds: {
      maxP99,
      maxErrors: maxErrors ?? (ramp ? RAMP.maxErrors : undefined),
      maxRegression,
    },
    baseline: options.baseline === undefined ? undefined : readBaseline(options.baseline),
  };
}
