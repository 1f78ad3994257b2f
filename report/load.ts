/** A load report for a terminal, and as a page. */
import type { LoadReport } from "../verify/load/result.ts";
import {
  comparisonTable,
  endingText,
  errorTexts,
  planText,
  rampTable,
  rampText,
  stepTable,
  totalsText,
  verdictsOf,
} from "./load-text.ts";
import type { TextStyle } from "./text-style.ts";
import { selfContainedPage } from "./page.ts";
import { tableLines } from "./table.ts";
import { oneLine } from "./text.ts";

/** `files` are the built page. */
export function loadPage(report: LoadReport, files: Record<string, string>): Generator<string> {
  return selfContainedPage("load", files, { report: [JSON.stringify(report)] });
}

export function renderLoad(report: LoadReport, style: TextStyle): string {
  const { paint } = style;
  const { subject, ramp, comparison } = report;
  const ending = endingText(report);
  return [
    [`${paint.bold(oneLine(subject))} on ${planText(report)}`],
    ramp ? [...tableLines(rampTable(ramp), style), paint.bold(rampText(ramp))] : [],
    tableLines(stepTable(report), style),
    errorTexts(report).map(({ title, sample }) => `${paint.red(title)}, such as: ${sample}`),
    comparison ? tableLines(comparisonTable(comparison), style) : [],
    [
      paint.bold(`${totalsText(report)}.`),
      ...ending ? [paint.yellow(ending)] : [],
      ...verdictsOf(report).map(({ text, passed }) =>
        `${passed ? paint.green("✓") : paint.red("✗")} ${text}`
      ),
    ],
  ].filter((lines) => lines.length > 0).map((lines) => lines.join("\n")).join("\n\n");
}
