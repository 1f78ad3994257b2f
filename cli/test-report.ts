/** Prints one run of the test files as it goes. */
import { loadSuites } from "../app/tests/files.ts";
import type { TestOptions } from "../app/tests/options.ts";
import { protectReplayed, runTests } from "../app/tests/run.ts";
import { EXIT_CODES, usage } from "../failure.ts";
import { junitOf, renderSummary, TestLines } from "../report/tests.ts";
import { indent } from "../report/text.ts";
import { reportOf, type TestResult } from "../verify/test/result.ts";
import type { Invocation } from "./invocation.ts";
import { complain, printJson, stdout } from "./output.ts";
import { openJunit, type ReportFlags } from "./report-flags.ts";

/** Sets the exit status. `onLoaded` runs once the files are known to be sound. */
export async function runAndReport(
  invocation: Invocation,
  paths: string[],
  options: TestOptions,
  flags: ReportFlags & { json?: true },
  onLoaded: () => Promise<void>,
): Promise<void> {
  const { workspace } = invocation;
  const began = performance.now();
  const writeJunit = openJunit(flags);
  const suites = loadSuites(paths, workspace.trace.secrets);
  protectReplayed(workspace, suites);
  await onLoaded();
  const lines = new TestLines(stdout.look);
  const results: TestResult[] = [];
  // A reader that leaves early, as `head` does, must not make a run pass.
  invocation.exitCode = EXIT_CODES.refused;
  for await (const result of runTests(workspace, suites, options)) {
    results.push(result);
    if (!flags.json) stdout.line(lines.render(result));
  }
  const report = reportOf(results);
  writeJunit(junitOf(report));
  if (report.passed + report.failed === 0) {
    throw usage(
      "No test ran, because all are skipped.",
      "Remove a skip, or choose another --protocol.",
    );
  }
  const { code, message, details, hint } =
    results.find(({ status, failure }) => status === "failed" && failure?.code)?.failure ?? {};
  if (flags.json) {
    printJson({ ...report, error: code && { code, message: [message, ...details!].join("\n") } });
  } else stdout.line(`\n${renderSummary(report, performance.now() - began, stdout.look)}`);
  if (code) complain([message, ...details!.map((line) => indent(line, "  "))].join("\n"), hint);
  invocation.exitCode = code ? EXIT_CODES[code] : Number(report.failed > 0);
}
