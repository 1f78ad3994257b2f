/** The results, read from the page's own data blocks, and the addresses of their runs. */
import type { PageReport, PageRun } from "../../../report/tests-page.ts";
import { linesIn } from "../base/page-data.ts";

export const report: PageReport = JSON.parse(linesIn("report")[0]!);
/** They stay text until one is opened. */
const runs = linesIn("runs");

/** Both count from 0. */
export interface RunPlace {
  test: number;
  run: number;
}

export function runAt({ test, run }: RunPlace): PageRun {
  return JSON.parse(runs[report.tests[test]!.outcomes[run]!.line]!);
}

/** Without `run`, it is the first that failed, or else the first. */
export function addressOf(test: number, run?: number): string {
  run ??= Math.max(0, report.tests[test]!.outcomes.findIndex(({ isPassed }) => !isPassed));
  return `#test-${test + 1}-run-${run + 1}`;
}

export function placeAt(address: string): RunPlace | undefined {
  const [test = -1, run = -1] = /^#test-(\d+)-run-(\d+)$/.exec(address)?.slice(1)
    .map((number) => Number(number) - 1) ?? [];
  return report.tests[test]?.outcomes[run] && { test, run };
}
