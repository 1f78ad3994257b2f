/** Shows one load run: its progress, and then its report. */
import type { GivenArguments } from "../app/calls/calls.ts";
import { load, type LoadOptions } from "../app/load.ts";
import { namesServer } from "../app/targets/server-spec.ts";
import { loadSuites } from "../app/tests/files.ts";
import { protectReplayed } from "../app/tests/run.ts";
import { EXIT_CODES, Failure, usage } from "../failure.ts";
import { progressText } from "../report/load-text.ts";
import { loadPage, renderLoad } from "../report/load.ts";
import type { Invocation } from "./invocation.ts";
import { printJson, showFailure, stderr, stdout, warn } from "./output.ts";
import { pageWriter } from "./page-file.ts";
import type { TargetFlags } from "./target-flags.ts";
import { connectOptions, oneTarget, serverOptions, serverSpecs } from "./targets.ts";
import { startTracing } from "./trace-flags.ts";

type LoadFlags = TargetFlags & LoadOptions & { filter?: string[]; html?: string };

/** Where no line can be replaced, as in CI, progress gets one at this interval. */
const LOGGED_SECONDS = 5;

function progressPrinter(): LoadOptions["onProgress"] {
  let logged = 0;
  return (progress) => {
    if (!stderr.isTerminal && progress.seconds < logged + LOGGED_SECONDS) return;
    logged += LOGGED_SECONDS;
    stderr.status(stderr.style.paint.dim(progressText(progress)));
  };
}

async function subjectOf(
  invocation: Invocation,
  name: string,
  given: GivenArguments,
  flags: LoadFlags,
): Promise<Parameters<typeof load>[1]> {
  const { workspace } = invocation;
  if (!/\.ya?ml$/i.test(name)) {
    if (flags.filter) throw usage("--filter chooses among the tests of a file.", "Leave it out.");
    return { target: await oneTarget(invocation, flags), tool: name, given };
  }
  if (given.assignments!.length + Object.keys(given.whole!).length > 0 || !given.validate) {
    throw usage(
      "A load run takes one test file, and its steps hold their own arguments.",
      "To vary them, see data: in docs/load.md.",
    );
  }
  const suites = loadSuites([name], workspace.trace.secrets);
  protectReplayed(workspace, suites);
  await startTracing(invocation, flags);
  const specs = serverSpecs(invocation, flags);
  return {
    suite: suites[0]!,
    servers: specs.some(namesServer) ? specs : undefined,
    serverOptions: serverOptions(flags),
    filter: flags.filter,
  };
}

/** Sets the exit status. */
export async function loadAndReport(
  invocation: Invocation,
  name: string,
  given: GivenArguments,
  flags: LoadFlags,
): Promise<void> {
  const { workspace } = invocation;
  const writePage = flags.html === undefined
    ? undefined
    : await pageWriter("load", "load", flags.html, flags);
  const subject = await subjectOf(invocation, name, given, flags);
  await load(workspace, subject, {
    ...flags,
    connect: connectOptions(flags),
    onProgress: progressPrinter(),
    onReport(report): void {
      const { error, interrupted, passed } = report;
      const code = error?.code ?? (interrupted ? "interrupted" : passed ? undefined : "refused");
      invocation.exitCode = code ? EXIT_CODES[code] : 0;
      if (flags.json) printJson(report);
      else stdout.line(renderLoad(report, stdout.style));
      report.warnings.forEach((warning) => warn(warning));
      if (error) showFailure(Failure.fromData(error), workspace.redact);
      try {
        writePage?.((files) => loadPage(report, files));
      } catch (failure) {
        // The report is on stdout already, and must stay the only value there.
        showFailure(failure, workspace.redact);
        invocation.sideExitCode = EXIT_CODES.usage;
      }
    },
  });
}
