/** The words and tables of a load report, which the terminal and the pages share. */
import {
  type Change,
  ERROR_KINDS,
  errorCount,
  type ErrorKind,
  errorPercent,
  type Figures,
  type LoadProgress,
  type LoadReport,
  PERCENTILES,
  type Verdict,
} from "../verify/load/result.ts";
import { oneLine, pluralWithCommas } from "./text.ts";

const LONGEST_NAME = 60;
const KIND_NAMES: Record<ErrorKind, string> = {
  tool: "tool error",
  protocol: "protocol error",
  transport: "transport error",
  expectation: "wrong result",
};
const CHANGE_NAMES: Partial<Record<Change["name"], string>> = {
  perSecond: "per second",
  errorPercent: "errors",
  p999: "p99.9",
};
const LATENCY_TITLES = PERCENTILES.map((name) => CHANGE_NAMES[name] ?? name);

export function amount(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });
}

/** To three digits, which is what was measured. */
export function latency(ms: number): string {
  const [value, unit] = ms >= 999.5 ? [ms / 1000, "s"] : [ms, "ms"];
  return `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ${unit}`;
}

export function percent(value: number): string {
  return `${Number(value.toPrecision(3))}%`;
}

export function planText({ plan, server, protocolVersion }: LoadReport): string {
  const { ramp, rate, concurrency, sessions, warmupSeconds } = plan;
  return [
    `${oneLine(server)} (${protocolVersion})`,
    ramp ? "a ramp" : rate ? `${amount(rate)} runs a second` : `${amount(concurrency)} at once`,
    ...sessions > 1 ? [pluralWithCommas(sessions, "session")] : [],
    ...warmupSeconds > 0 ? [`after a warm-up of ${warmupSeconds} s`] : [],
  ].join(", ");
}

export function totalsText(report: LoadReport): string {
  const { requests, seconds, perSecond } = report;
  const errors = errorCount(report);
  return `${pluralWithCommas(requests, "request")} in ${seconds.toFixed(seconds < 1 ? 3 : 1)} s, ${
    amount(perSecond)
  } a second, ${
    errors > 0
      ? `${pluralWithCommas(errors, "error")} (${percent(errorPercent(report))})`
      : "no errors"
  }`;
}

export function progressText({ stage, seconds, requests, errors, series }: LoadProgress): string {
  const last = series.at(-1);
  return [
    `${Math.floor(seconds)} s${stage ? ` (${stage})` : ""}`,
    pluralWithCommas(requests, "request"),
    ...last ? [`${amount(last.perSecond)} a second`] : [],
    ...last?.p99 ? [`p99 ${latency(last.p99)}`] : [],
    pluralWithCommas(errors, "error"),
  ].join(", ");
}

function figureCells(figures: Figures): string[] {
  const { requests, perSecond, latencyMs } = figures;
  return [
    ...[requests, perSecond, errorCount(figures)].map(amount),
    ...PERCENTILES.map((name) => requests > 0 ? latency(latencyMs[name]) : "-"),
  ];
}

const FIGURE_TITLES = ["Requests", "Per second", "Errors", ...LATENCY_TITLES];

/** Each table begins with its header. A test's name is a row of one cell, above its steps. */
export function stepTable(report: LoadReport): string[][] {
  const { steps } = report;
  return [
    ["Step", ...FIGURE_TITLES],
    ...steps.flatMap(({ name, test, ...figures }, index) => [
      ...test !== undefined && test !== steps[index - 1]?.test
        ? [[oneLine(test, LONGEST_NAME)]]
        : [],
      [`${test === undefined ? "" : "  "}${oneLine(name, LONGEST_NAME)}`, ...figureCells(figures)],
    ]),
    ...steps.length > 1 ? [["All", ...figureCells(report)]] : [],
  ];
}

export function rampTable({ stages }: NonNullable<LoadReport["ramp"]>): string[][] {
  return [
    ["Rate", "Per second", "Errors", "p50", "p99", "Verdict"],
    ...stages.map((stage) => [
      ...[stage.rate, stage.perSecond, errorCount(stage)].map(amount),
      ...[stage.latencyMs.p50, stage.latencyMs.p99].map(latency),
      stage.broken ?? "held",
    ]),
  ];
}

export function rampText({ highestRate, stages }: NonNullable<LoadReport["ramp"]>): string {
  if (highestRate === null) return "No rate was within the thresholds.";
  const rate = `${amount(highestRate)} a second`;
  return stages.some(({ broken }) => broken)
    ? `The highest rate within the thresholds is ${rate}.`
    : `Every rate up to ${rate} was within the thresholds.`;
}

/** Of a step it shows only p99. */
export function comparisonTable(changes: Change[]): string[][] {
  const shown = changes.filter(({ step, name }) => step === undefined || name === "p99");
  return [
    ["Compared", "Before", "Now", "Change"],
    ...shown.map(({ name, step, before, now, percent: change }) => [
      `${CHANGE_NAMES[name] ?? name}${step ? ` of ${oneLine(step, LONGEST_NAME)}` : ""}`,
      ...[before, now].map(
        name === "perSecond" ? amount : name === "errorPercent" ? percent : latency,
      ),
      change === null ? "-" : `${change > 0 ? "+" : ""}${change}%`,
    ]),
  ];
}

/** Each kind that occurred, with its count and its first message. */
export function errorTexts(
  { errors, samples, steps }: LoadReport,
): { title: string; sample: string }[] {
  return ERROR_KINDS.flatMap((kind) => {
    const first = samples.find((sample) => sample.kind === kind);
    const where = first && steps.length > 1 ? `${first.step}: ` : "";
    return first
      ? [{
        title: pluralWithCommas(errors[kind], KIND_NAMES[kind]),
        sample: oneLine(where + first.message),
      }]
      : [];
  });
}

function thresholdText({ name, limit, actual, passed }: Verdict): string {
  const shown = name === "p99" ? latency : percent;
  const what = {
    "p99": `p99 is ${shown(actual)}`,
    "errors": `${shown(actual)} of the requests failed`,
    "rate regression": `The rate is ${shown(Math.abs(actual))} ${
      actual < 0 ? "higher" : "lower"
    } than before`,
    "p99 regression": `p99 is ${shown(Math.abs(actual))} ${
      actual < 0 ? "lower" : "higher"
    } than before`,
  }[name];
  if (!passed && actual <= limit) {
    return `No request was measured, so the limit on ${name} is not met.`;
  }
  return `${what}, ${passed ? "within" : "over"} the limit of ${shown(limit)}.`;
}

/** Each threshold, and whatever else fails a run that went on to its end. */
export function verdictsOf(report: LoadReport): { text: string; passed: boolean }[] {
  const { thresholds, passedRuns, interrupted, error } = report;
  return [
    ...thresholds.map((verdict) => ({ text: thresholdText(verdict), passed: verdict.passed })),
    ...passedRuns > 0 || interrupted || error ? [] : [{ text: "No run succeeded.", passed: false }],
  ];
}

/** Why the run is shorter than was asked, if it is. */
export function endingText({ interrupted, error, unfinished }: LoadReport): string | undefined {
  if (!interrupted && !error) return undefined;
  const rest = unfinished > 0
    ? ` ${pluralWithCommas(unfinished, "request")} under way ${
      unfinished > 1 ? "are" : "is"
    } not counted.`
    : "";
  return `The run ${interrupted ? "was stopped" : "ended"} early.${rest}`;
}
