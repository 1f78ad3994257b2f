/** The results of `test`, `check` and `diff`, as GitHub Actions shows them. */
import type { CheckResult } from "../verify/check/check.ts";
import { type Change, CHANGE_SEVERITIES, type ChangeSeverity } from "../verify/diff/change.ts";
import type { DiffResult } from "../verify/diff/diff.ts";
import { SEVERITIES, type Severity } from "../verify/finding.ts";
import { isCoveredEnough } from "../verify/test/coverage.ts";
import type { Problem, TestReport } from "../verify/test/result.ts";
import { evaluationNotes, evaluationRows } from "./evaluation.ts";
import { type Annotation, markdownBlock, markdownTable, markdownText } from "./github.ts";
import { textStyle } from "./text-style.ts";
import {
  coverageText,
  failureParts,
  hasSeveralModels,
  renderFailure,
  testCounts,
  titleOf,
} from "./tests.ts";
import { plural } from "./text.ts";

export interface GithubReport {
  annotations: Annotation[];
  /** Blocks of Markdown. */
  summary: string[];
}

const PLAIN = textStyle(false, 100);
const FAILURES_SHOWN = 20;
const LONGEST_PARAGRAPH = 3000;

function placeOf({ place: { file, line, column } }: Problem): Partial<Annotation> {
  return { file, line, col: column };
}

export function problemsForGithub(problems: Problem[]): GithubReport {
  const rows = problems.map(({ place, message }) => [`${place.file}:${place.line}`, message]);
  return {
    annotations: problems.map((problem) => ({
      level: "error",
      title: "A mistake in a test file",
      message: [problem.message, problem.hint].filter(Boolean).join("\n"),
      ...placeOf(problem),
    })),
    summary: ["### mcplab test: no test ran", markdownTable([["Place", "Mistake"], ...rows])],
  };
}

export function testsForGithub(report: TestReport, minCoverage?: number): GithubReport {
  const { tests, coverage, evaluation } = report;
  const namesModels = hasSeveralModels(tests);
  const failed = tests.flatMap((result) =>
    result.status === "failed" && result.failure
      ? { title: `${titleOf(result, namesModels)} (${result.protocol})`, failure: result.failure }
      : []
  );
  // One cause, such as a server that does not start, may have failed every test.
  const causes = [...Map.groupBy(failed, ({ failure }) => failure).values()].map((same) => ({
    failure: same[0]!.failure,
    title: same[0]!.title + (same.length > 1 ? `, and ${same.length - 1} more` : ""),
  }));
  const annotations = causes.map(({ title, failure }): Annotation => {
    const { message, expected, actual, details, hint } = failureParts(failure, PLAIN);
    const values = [expected && `expected: ${expected}`, actual && `actual: ${actual}`];
    const lines = [message, ...values, ...details, hint].filter(Boolean);
    return { level: "error", title, message: lines.join("\n"), ...placeOf(failure) };
  });
  const covered = coverage && coverageText(coverage, minCoverage);
  if (coverage && !isCoveredEnough(coverage, minCoverage ?? 0)) {
    annotations.unshift({ level: "error", title: "Too few tools are tested", message: covered! });
  }
  const paragraph = (text: string): string => markdownText(text, LONGEST_PARAGRAPH);
  const others = causes.length - FAILURES_SHOWN;
  return {
    annotations,
    summary: [
      `### mcplab test: ${testCounts(report, PLAIN)}`,
      ...covered ? [paragraph(covered)] : [],
      ...evaluation
        ? [markdownTable(evaluationRows(evaluation)), ...evaluationNotes(evaluation).map(paragraph)]
        : [],
      ...causes.slice(0, FAILURES_SHOWN).flatMap(({ title, failure }) => [
        `#### ${markdownText(title)}`,
        markdownBlock(renderFailure(failure, PLAIN)),
      ]),
      ...others > 0 ? [`The log has ${plural(others, "more failure")}.`] : [],
    ],
  };
}

/** What fails the step is an error. The least grade is only in the summary, unless it fails. */
function levelOf<Grade>(
  grade: Grade,
  grades: readonly Grade[],
  failing: Grade[],
): Annotation["level"] | undefined {
  return failing.includes(grade) ? "error" : grade === grades.at(-1) ? undefined : "warning";
}

function bySeverity<Grade, Item extends { severity: Grade }>(
  items: Item[],
  grades: readonly Grade[],
): Item[][] {
  return grades.map((grade) => items.filter(({ severity }) => severity === grade));
}

export function findingsForGithub({ findings }: CheckResult, failing: Severity[]): GithubReport {
  const groups = bySeverity(findings, SEVERITIES);
  const counts = groups.map(({ length }, index) => plural(length, SEVERITIES[index]!));
  const rows = groups.flat().map((
    one,
  ) => [one.severity, one.rule, one.subject, one.message, one.fix]);
  return {
    annotations: groups.flat().flatMap(({ severity, rule, subject, message, fix }) => {
      const level = levelOf(severity, SEVERITIES, failing);
      return level
        ? { level, title: `${rule}: ${subject}`, message: `${message}\nFix: ${fix}` }
        : [];
    }),
    summary: [
      `### mcplab check: ${counts.join(", ")}`,
      ...rows.length > 0
        ? [markdownTable([["Severity", "Rule", "Subject", "Finding", "Fix"], ...rows])]
        : [],
    ],
  };
}

export function changesForGithub(
  { changes, ignored }: DiffResult,
  failing: ChangeSeverity[],
  locate: (change: Change) => Pick<Annotation, "file" | "line">,
): GithubReport {
  const groups = bySeverity(changes, CHANGE_SEVERITIES);
  const counts = groups.map(({ length }, index) => `${length} ${CHANGE_SEVERITIES[index]}`);
  if (ignored.length > 0) counts.push(`${ignored.length} ignored`);
  const rows = groups.flat().map(({ severity, subject, message }) => [severity, subject, message]);
  return {
    annotations: groups.flat().flatMap((change) => {
      const { severity, subject, message } = change;
      const level = levelOf(severity, CHANGE_SEVERITIES, failing);
      return level ? { level, title: `${severity}: ${subject}`, message, ...locate(change) } : [];
    }),
    summary: [
      `### mcplab diff: ${counts.join(", ")}`,
      ...rows.length > 0 ? [markdownTable([["Severity", "Subject", "Change"], ...rows])] : [],
    ],
  };
}
