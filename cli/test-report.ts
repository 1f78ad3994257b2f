/** Prints one run of the test files as it goes. */
import { readBaseline } from "../app/tests/baseline.ts";
import { FileProblems, loadSuites } from "../app/tests/files.ts";
import type { TestOptions } from "../app/tests/options.ts";
import { protectReplayed, runTests } from "../app/tests/run.ts";
import { EXIT_CODES, usage } from "../failure.ts";
import { renderEvaluation } from "../report/evaluation.ts";
import type { JunitSuite } from "../report/junit.ts";
import { coverageText, junitOf, renderSummary, TestLines } from "../report/tests.ts";
import type { PageAbout } from "../report/tests-page.ts";
import { indent, wrap } from "../report/text.ts";
import { checkSpares } from "../system/new-file.ts";
import type { Secrets } from "../trace/secrets.ts";
import { isCoveredEnough, ToolCoverage } from "../verify/test/coverage.ts";
import { evaluate, type Evaluation, type Measured } from "../verify/test/evaluation.ts";
import { reportOf, type TestReport, type TestResult } from "../verify/test/result.ts";
import type { Suite } from "../verify/test/suite.ts";
import type { GithubOutput } from "./github.ts";
import type { Invocation } from "./invocation.ts";
import { complain, printJson, stdout, warn } from "./output.ts";
import { openGithub, openJunit, type ReportFlags } from "./report-flags.ts";

export interface TestReportFlags extends ReportFlags {
  json?: true;
  html?: string;
  record?: string;
  baseline?: string;
  coverage?: true;
  minCoverage?: number;
}

function suitesAt(paths: string[], { workspace }: Invocation, github?: GithubOutput): Suite[] {
  try {
    return loadSuites(paths, workspace.trace.secrets);
  } catch (error) {
    if (error instanceof FileProblems) github?.problems(error.problems);
    throw error;
  }
}

/** There is one if a model is named, or if runs are repeated, compared or kept for a page. */
function evaluationOf(
  results: TestResult[],
  { models, repeat = 1, keepsRuns }: TestOptions,
  baseline?: Measured[],
): Evaluation | undefined {
  if (!models && repeat === 1 && !baseline && !keepsRuns) return undefined;
  const evaluation = evaluate(results, baseline);
  const { rows, totals } = evaluation;
  if (rows.length === 0 && (models || baseline)) {
    warn("No test has an ask step, so no model was measured.");
  } else if (baseline && !totals.some((cell) => cell.differences.some((one) => one.isBaseline))) {
    warn(
      "Nothing was compared: the baseline has no test of the same file, name, protocol version and model.",
    );
  }
  return rows.length > 0 ? evaluation : undefined;
}

function coverageAsJunit({ coverage }: TestReport, least: number | undefined): JunitSuite[] {
  if (!coverage || least === undefined) return [];
  const message = coverageText(coverage, least);
  const outcome = isCoveredEnough(coverage, least)
    ? { output: message }
    : { failure: { message, detail: message } };
  return [{ name: "coverage", cases: [{ name: "the tests call enough tools", ...outcome }] }];
}

type PageWriter = (report: TestReport, about: PageAbout, secrets: Secrets) => void;

async function openPage({ html, ...flags }: TestReportFlags): Promise<PageWriter | undefined> {
  if (html === undefined) return undefined;
  const [{ pageWriter }, { testsPage }] = await Promise.all([
    import("./page-file.ts"),
    import("../report/tests-page.ts"),
  ]);
  if (flags.junit !== undefined) checkSpares(flags.junit, html);
  const write = await pageWriter("test", "evaluation", html, flags);
  return (...content) => write((files) => testsPage(...content, files));
}

/** Sets the exit status. `onLoaded` runs once the files are known to be sound. */
export async function runAndReport(
  invocation: Invocation,
  paths: string[],
  given: TestOptions,
  flags: TestReportFlags,
  onLoaded: () => Promise<void>,
): Promise<void> {
  const { workspace } = invocation;
  const { minCoverage } = flags;
  const [began, started] = [performance.now(), new Date().toISOString()];
  const writeJunit = openJunit(flags);
  const github = await openGithub(invocation);
  const suites = suitesAt(paths, invocation, github);
  const baseline = flags.baseline === undefined ? undefined : readBaseline(flags.baseline);
  protectReplayed(workspace, suites);
  const writePage = await openPage(flags);
  await onLoaded();
  const coverage = flags.coverage || minCoverage !== undefined ? new ToolCoverage() : undefined;
  const options = { ...given, coverage, keepsRuns: writePage !== undefined };
  const lines = new TestLines(stdout.style, (options.models?.length ?? 1) > 1);
  const results: TestResult[] = [];
  // A reader that leaves early, as `head` does, must not make a run pass.
  invocation.exitCode = EXIT_CODES.refused;
  for await (const result of runTests(workspace, suites, options)) {
    results.push(result);
    if (!flags.json) stdout.line(lines.render(result));
  }
  const report: TestReport = {
    ...reportOf(results),
    coverage: coverage && workspace.trace.secrets.redactValue(coverage.result()),
    evaluation: evaluationOf(results, options, baseline),
  };
  writeJunit([...junitOf(report), ...coverageAsJunit(report, minCoverage)]);
  if (report.passed + report.failed === 0) {
    throw usage(
      "No test ran, because all are skipped.",
      "Remove a skip, or choose another --protocol.",
    );
  }
  const { code, message, details, hint } =
    results.find(({ status, failure }) => status === "failed" && failure?.code)?.failure ?? {};
  if (flags.json) {
    const tests = results.map(({ recorded: _, ...result }) => result);
    printJson({
      ...report,
      tests,
      error: code && { code, message: [message, ...details!].join("\n") },
    });
  } else {
    const { style } = stdout;
    const parts = [
      report.evaluation && renderEvaluation(report.evaluation, style),
      report.coverage && wrap(coverageText(report.coverage, minCoverage), style.width),
      renderSummary(report, performance.now() - began, style),
    ];
    stdout.line(`\n${parts.filter(Boolean).join("\n\n")}`);
  }
  github?.tests(report, minCoverage);
  if (code) complain([message, ...details!.map((line) => indent(line, "  "))].join("\n"), hint);
  const isShort = report.coverage && !isCoveredEnough(report.coverage, minCoverage ?? 0);
  invocation.exitCode = code ? EXIT_CODES[code] : Number(report.failed > 0 || isShort === true);
  const about = {
    started,
    hasFailed: invocation.exitCode !== 0,
    coverage: report.coverage && coverageText(report.coverage, minCoverage),
  };
  writePage?.(report, about, workspace.trace.secrets);
}
