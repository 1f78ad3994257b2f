/** One page that holds the results of a test run, and the timeline of each of its runs. */
import type { Secrets } from "../trace/secrets.ts";
import type { Evaluation } from "../verify/test/evaluation.ts";
import type { RecordedRun, TestReport, TestResult } from "../verify/test/result.ts";
import { textStyle } from "./text-style.ts";
import { selfContainedPage } from "./page.ts";
import { type FailureParts, failureParts, testCounts } from "./tests.ts";
import type { Sequence } from "./view/row.ts";
import { Sequencer } from "./view/sequencer.ts";
import { payloadOf } from "./view/steps.ts";

export interface PageTest extends Omit<TestResult, "failure" | "recorded"> {
  /** `line` is where the page keeps the run. */
  outcomes: { line: number; isPassed: boolean }[];
}

export interface PageAbout {
  started: string;
  hasFailed: boolean;
  coverage?: string;
}

export interface PageReport extends PageAbout {
  counts: string;
  evaluation?: Evaluation;
  tests: PageTest[];
}

export interface PageRun extends Sequence {
  failure?: FailureParts;
  payloads: string[];
}

const PLAIN = textStyle(false, 100);

function pageRun({ failure, events }: RecordedRun, secrets: Secrets): PageRun {
  const sequencer = new Sequencer();
  const payloads = events.map((recorded) => {
    // Again, since a secret may have become known only later.
    const event = { ...secrets.redactValue(recorded), at: recorded.at - events[0]!.at };
    sequencer.add(event);
    return payloadOf(event);
  });
  // The timeline has the messages.
  const parts = failure && failureParts({ ...failure, wire: [] }, PLAIN);
  return { ...sequencer.finish(), payloads, failure: parts };
}

/** The page, in pieces. `files` are its built code. */
export function testsPage(
  report: TestReport,
  about: PageAbout,
  secrets: Secrets,
  files: Record<string, string>,
): Generator<string> {
  const runs: RecordedRun[] = [];
  const tests = report.tests.map(({ failure, recorded, ...test }): PageTest => ({
    ...test,
    outcomes: (recorded ?? [{ failure, events: failure?.wire ?? [] }])
      .map((run) => ({ line: runs.push(run) - 1, isPassed: !run.failure })),
  }));
  const { evaluation } = report;
  const page: PageReport = { ...about, counts: testCounts(report, PLAIN), evaluation, tests };
  return selfContainedPage("test", files, {
    report: [JSON.stringify(page)],
    runs: runs.values().map((run) => JSON.stringify(pageRun(run, secrets))),
  });
}
