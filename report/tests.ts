/** Test results and the mistakes of a test file, for a terminal and for JUnit. */
import { someOf } from "../schema/keywords.ts";
import { type Coverage, isCoveredEnough, percentCovered } from "../verify/test/coverage.ts";
import type {
  Problem,
  SourcePosition,
  TestFailure,
  TestReport,
  TestResult,
} from "../verify/test/result.ts";
import type { JunitSuite } from "./junit.ts";
import { type TextStyle, textStyle } from "./text-style.ts";
import { duration, escapeControls, indent, oneLine, plural } from "./text.ts";
import { TraceLines } from "./trace.ts";
import { columns } from "./view/columns.ts";

const LONGEST_VALUE = 2000;
const MOST_LINES = 30;
/** What is kept of a long line or text before the spot that matters. */
const LEAD = 60;
const WIRE_WIDTH = 160;
const MISSING_SHOWN = 50;

function placeName({ file, line, column }: SourcePosition): string {
  return oneLine(`${file}:${line}:${column}`);
}

/** The line of the file, with carets under the place. */
export function excerpt(
  { line, column, length, source }: SourcePosition,
  { paint, width }: TextStyle,
): string {
  const shown = (text: string): string => escapeControls(text).replaceAll("\t", " ");
  const from = column + length > width ? Math.max(0, column - 1 - LEAD) : 0;
  const before = (from > 0 ? "…" : "") + shown(source.slice(from, column - 1));
  const rest = shown(source.slice(column - 1, column + width));
  const marked = shown(source.slice(column - 1, column - 1 + Math.min(length, width)));
  const carets = " ".repeat(columns(before)) + "^".repeat(Math.max(1, columns(marked)));
  const gutter = (label: string): string => paint.dim(`${label.padStart(String(line).length)} |`);
  const end = source.length > column + width ? "…" : "";
  return `${gutter(String(line))} ${before}${rest}${end}\n${gutter("")} ${paint.red(carets)}`;
}

export function problemLines(problem: Problem, style: TextStyle): string[] {
  const { place, message } = problem;
  return [`${placeName(place)}: ${oneLine(message, LONGEST_VALUE)}`, excerpt(place, style)];
}

function valueText(value: unknown, room: number): string {
  if (value === undefined) return "(nothing)";
  const flat = JSON.stringify(value);
  const text = flat.length <= room ? flat : JSON.stringify(value, null, 2);
  const kept = text.slice(0, LONGEST_VALUE).split("\n").slice(0, MOST_LINES).join("\n");
  return escapeControls(kept) +
    (kept.length < text.length ? `… (${flat.length} characters in all)` : "");
}

/** Two long texts are shown from shortly before their first difference. */
function fromDifference(expected: unknown, actual: unknown): unknown[] {
  if (typeof expected !== "string" || typeof actual !== "string") return [expected, actual];
  let same = 0;
  while (same < expected.length && expected[same] === actual[same]) same++;
  return [expected, actual].map((text) => same > 2 * LEAD ? `…${text.slice(same - LEAD)}` : text);
}

/** The parts of a failure's report, each as text that is safe to show. */
export interface FailureParts {
  place: string;
  message: string;
  excerpt: string;
  expected?: string;
  actual?: string;
  details: string[];
  hint?: string;
  wire: string[];
  stderr: string[];
}

export function failureParts(failure: TestFailure, style: TextStyle): FailureParts {
  const { paint, width } = style;
  const { place, message, details, hint, wire, stderr } = failure;
  const [expected, actual] = fromDifference(failure.expected, failure.actual);
  const asWritten = (text: string): string => escapeControls(text.slice(0, LONGEST_VALUE));
  // A crash has its last lines among the details.
  const shown = new Set(details);
  const lines = new TraceLines({ paint, width: Math.max(width, WIRE_WIDTH) }, false);
  const wasCompared = expected !== undefined || actual !== undefined;
  return {
    place: placeName(place),
    message: oneLine(message, LONGEST_VALUE),
    excerpt: excerpt(place, style),
    expected: expected === undefined ? undefined : valueText(expected, width - 14),
    actual: wasCompared ? valueText(actual, width - 14) : undefined,
    details: details.map(asWritten),
    hint: hint && oneLine(hint, LONGEST_VALUE),
    wire: wire.map((event) => lines.render(event)),
    stderr: stderr.some((line) => !shown.has(line)) ? stderr.map(asWritten) : [],
  };
}

export function renderFailure(failure: TestFailure, style: TextStyle): string {
  const { paint } = style;
  const { place, message, expected, actual, wire, stderr, ...parts } = failureParts(failure, style);
  const labelled = (label: string, text: string): string =>
    label.padEnd(10) + text.replaceAll("\n", "\n".padEnd(11));
  const indented = (text: string): string => indent(text, "  ");
  return [
    `${paint.bold(place)}: ${message}`,
    parts.excerpt,
    expected && paint.green(labelled("expected", expected)),
    actual && paint.red(labelled("actual", actual)),
    ...parts.details.map(indented),
    parts.hint,
    wire.length > 0 && `\n${wire.join("\n")}`,
    stderr.length > 0 && ["\nThe server wrote on stderr:", ...stderr.map(indented)].join("\n"),
  ].filter(Boolean).join("\n");
}

function groupOf({ file, protocol }: TestResult): string {
  return `${file} (${protocol})`;
}

/** With several models, a test has a result for each, and its name tells them apart. */
export function titleOf({ name, model }: TestResult, namesModel: boolean): string {
  return namesModel && model !== undefined ? `${name} [${model}]` : name;
}

export function hasSeveralModels(tests: TestResult[]): boolean {
  return [...Map.groupBy(tests, ({ file }) => file).values()].some((own) =>
    new Set(own.flatMap(({ model }) => model ?? [])).size > 1
  );
}

export function coverageText(coverage: Coverage, least?: number): string {
  const { total, covered, missing } = coverage.tools;
  const isShort = least !== undefined && !isCoveredEnough(coverage, least);
  return `The tests called ${covered} of ${plural(total, "tool")} (${percentCovered(coverage)}%)` +
    (isShort ? `, which is below ${least}%.` : ".") +
    (missing.length > 0 ? ` Not called: ${oneLine(someOf(missing, MISSING_SHOWN))}.` : "");
}

/** Renders results one by one, as they come. */
export class TestLines {
  readonly #style: TextStyle;
  readonly #namesModels: boolean;
  #group: string | undefined;
  #lastFailure: TestFailure | undefined;

  constructor(style: TextStyle, namesModels: boolean = false) {
    this.#style = style;
    this.#namesModels = namesModels;
  }

  render(result: TestResult): string {
    const { paint } = this.#style;
    const { status, reason, ms, runs, passedRuns, failure } = result;
    const name = titleOf(result, this.#namesModels);
    const heading = groupOf(result) === this.#group
      ? ""
      : `${paint.bold(oneLine(groupOf(result)))}\n`;
    this.#group = groupOf(result);
    const mark =
      { passed: paint.green("✓"), failed: paint.red("✗"), skipped: paint.yellow("-") }[status];
    const rate = runs > 1
      ? `${passedRuns} of ${runs} runs (${Math.floor(100 * passedRuns / runs)}%), `
      : "";
    const note = status === "skipped"
      ? `skipped${reason ? `: ${oneLine(reason)}` : ""}`
      : rate + duration(ms);
    const line = `${heading}  ${mark} ${oneLine(name)}  ${paint.dim(note)}`;
    if (status !== "failed" || !failure) return line;
    if (failure === this.#lastFailure) return `${line}  ${paint.dim("(the same cause)")}`;
    this.#lastFailure = failure;
    return `${line}\n\n${indent(renderFailure(failure, this.#style), "    ")}\n`;
  }
}

export function testCounts({ passed, failed, skipped }: TestReport, { paint }: TextStyle): string {
  return [
    failed > 0 ? `${passed} passed` : paint.green(`${passed} passed`),
    failed > 0 ? paint.red(paint.bold(`${failed} failed`)) : "0 failed",
    ...skipped > 0 ? [paint.yellow(`${skipped} skipped`)] : [],
  ].join(", ");
}

export function renderSummary(report: TestReport, ms: number, style: TextStyle): string {
  const files = plural(new Set(report.tests.map(({ file }) => file)).size, "file");
  return `${testCounts(report, style)}  ${style.paint.dim(`${files}, ${duration(ms)}`)}`;
}

export function junitOf({ tests }: TestReport): JunitSuite[] {
  const plain = textStyle(false, WIRE_WIDTH);
  const namesModels = hasSeveralModels(tests);
  const titled = tests.map((result) => ({ ...result, name: titleOf(result, namesModels) }));
  return [...Map.groupBy(titled, groupOf)].map(([name, results]) => ({
    name,
    cases: results.map(({ name, file, line, ms, status, reason, failure, runs, passedRuns }) => ({
      name,
      file,
      line: status === "failed" ? failure?.place.line : line,
      ms,
      skipped: status === "skipped" && (reason ?? true),
      failure: status === "failed" && failure
        ? {
          message: oneLine(failure.message, LONGEST_VALUE),
          detail: renderFailure(failure, plain),
        }
        : undefined,
      output: runs > 1 ? `${passedRuns} of ${runs} runs passed.` : undefined,
    })),
  }));
}
