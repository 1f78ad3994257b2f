/** The tests of a file as the work of a load run. */
import type { Session } from "../../client/session.ts";
import { usage } from "../../failure.ts";
import type { Work } from "../../verify/load/scenario.ts";
import { checkSteps, isAsked, testScenario } from "../../verify/load/test-scenario.ts";
import { asksModel, expectsLogs, stepsOf, type Test } from "../../verify/test/format.ts";
import { Servers } from "../../verify/test/requests.ts";
import { asError, StepFailure } from "../../verify/test/result.ts";
import { Runner } from "../../verify/test/runner.ts";
import { problemOf, type Suite } from "../../verify/test/suite.ts";
import { FileEnvironment } from "../tests/environment.ts";
import { fileProblems } from "../tests/files.ts";
import type { TestOptions } from "../tests/options.ts";
import { chooser } from "../tests/run.ts";
import { type Opening, openMore } from "./opening.ts";

export interface TestsSubject extends Pick<TestOptions, "servers" | "serverOptions" | "filter"> {
  suite: Suite;
}

function whyLeftOut(test: Test, { isModern }: Session): string | undefined {
  const { skip, protocol } = test;
  if (skip) return "it is skipped";
  if (asksModel(test)) return "it asks a model";
  if (stepsOf(test).some(expectsLogs)) {
    return "it expects logs, which do not say what call they are about";
  }
  if (protocol && (protocol === "modern") !== isModern) {
    return `it is only for protocol: ${protocol}`;
  }
}

/** Before 2026-07-28, only HTTP shows which of a session's calls an elicitation belongs to. */
function checkAnswerable(test: Test, sessions: Session[], { plan }: Opening): void {
  const isAmbiguous = plan.concurrency > plan.sessions &&
    sessions.some(({ isModern, mayHaveStderr }) => !isModern && mayHaveStderr);
  if (!isAmbiguous || !stepsOf(test).some(isAsked)) return;
  throw usage(
    `The test "${test.name}" answers an elicitation or a sampling request, and this server does not say which call that belongs to.`,
    "Give --sessions and --concurrency the same number, or give the test weight: 0.",
  );
}

/** A mistake that shows only once the servers or the variables are known, with its place. */
export function placed(
  error: unknown,
  suite: Suite,
  { workspace }: Pick<Opening, "workspace">,
): unknown {
  return error instanceof StepFailure
    ? fileProblems([problemOf(error, suite.yaml)], workspace.trace.secrets)
    : error;
}

export async function testsWork(
  { suite, ...options }: TestsSubject,
  opening: Opening,
): Promise<Work> {
  const { workspace, plan, connect, data, checkTool } = opening;
  const { file } = suite.yaml;
  if (data !== undefined && suite.data === undefined) {
    throw usage(
      `${file} uses no data file, so --data would change nothing.`,
      'Add data: FILE at its top, and write a column as "${row.NAME}".',
    );
  }
  const era = connect.protocol ?? (suite.protocol === "both" ? "auto" : suite.protocol ?? "auto");
  const environment = new FileEnvironment(workspace, suite, era, { ...options, connect, data });
  const rows = environment.rows();
  const runner = new Runner(suite, environment);
  const running = await runner.start(connect.elicit);
  workspace.resources.defer(async () => {
    await runner.stop();
    const failure = runner.teardownFailure;
    if (failure && !workspace.signal.aborted) workspace.warn(asError(failure).message);
  });
  const { sessions: first, crashed } = running;

  const isChosen = chooser(options.filter);
  const tests = [...suite.tests.entries()].filter(([, test]) => {
    if (!isChosen(test) || test.weight === 0) return false;
    const why = whyLeftOut(test, first[0]!);
    if (why) workspace.notice(`The test "${test.name}" is left out, because ${why}.`);
    return !why;
  });
  if (tests.length === 0) {
    throw usage(
      `No test of ${file} can run under load.`,
      "A test needs a weight above 0 and no ask step. If you give --filter, the test must match it.",
    );
  }
  if (suite.isolate) {
    workspace.warn("isolate has no effect under load: the tests share one server.");
  }
  if (suite.setup && plan.sessions > 1) {
    workspace.notice(
      "The file's setup runs once, in the first session. What the server keeps for one session or process is missing in the others.",
    );
  }
  const unready = await runner.open(["tests"]);
  if (unready) throw asError(unready);

  const listing = (sessions: Session[]): Servers => new Servers(sessions, { listsOnce: true });
  const { signal, variable, answers, sample } = environment;
  const setting = {
    servers: [listing(first)],
    rows,
    saved: runner.saved!,
    signal,
    variable,
    answers,
    sample,
    checkTool,
  };
  for (const [index, test] of tests) {
    checkAnswerable(test, first, opening);
    await checkSteps(test, ["tests", index], setting);
  }
  setting.servers.push(...(await openMore(plan.sessions - 1, running.connectAgain)).map(listing));
  const hasStep = (kind: string): boolean =>
    tests.some(([, test]) => stepsOf(test).some((step) => kind in step));
  for (const servers of setting.servers) {
    if (hasStep("call")) await servers.tools("", signal);
    if (hasStep("prompt")) await servers.prompts(signal);
  }
  return {
    subject: file,
    scenarios: tests.map(([index, test]) => testScenario(test, ["tests", index], setting)),
    sessions: setting.servers.flatMap(({ all }) => all),
    crashed,
  };
}
