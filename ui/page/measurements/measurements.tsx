/** A load run, while it goes on and when it is over. */
import type { VNode } from "preact";
import {
  amount,
  comparisonTable,
  endingText,
  errorTexts,
  latency,
  percent,
  rampTable,
  rampText,
  stepTable,
  verdictsOf,
} from "../../../report/load-text.ts";
import { escapeControls } from "../../../report/text.ts";
import {
  errorCount,
  errorPercent,
  type LoadProgress,
  type LoadReport,
} from "../../../verify/load/result.ts";
import { FailureView } from "../base/failure-view.tsx";
import { Icon } from "../base/icon.tsx";
import { Charts } from "./charts.tsx";

type Figure = [label: string, value: string, isBad?: boolean];

function finalFigures(report: LoadReport): Figure[] {
  const { requests, perSecond, latencyMs } = report;
  const errors = errorCount(report);
  return [
    ["Requests", amount(requests)],
    ["Per second", amount(perSecond)],
    ["p50", requests > 0 ? latency(latencyMs.p50) : "–"],
    ["p99", requests > 0 ? latency(latencyMs.p99) : "–"],
    ["Errors", errors > 0 ? percent(errorPercent(report)) : "0", errors > 0],
  ];
}

function liveFigures({ requests, errors, series }: LoadProgress): Figure[] {
  const last = series.at(-1);
  return [
    ["Requests", amount(requests)],
    ["Per second now", last ? amount(last.perSecond) : "–"],
    ["p50 now", last?.p50 ? latency(last.p50) : "–"],
    ["p99 now", last?.p99 ? latency(last.p99) : "–"],
    ["Errors", amount(errors), errors > 0],
  ];
}

function Table({ label, rows: [header, ...rows] }: { label: string; rows: string[][] }): VNode {
  return (
    <section class="box table" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>{header!.map((title) => <th key={title} scope="col">{title}</th>)}</tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row} class={cells.length === 0 ? "group" : undefined}>
              <th scope="row" colSpan={cells.length === 0 ? header!.length : 1}>{name}</th>
              {cells.map((cell, column) => <td key={column}>{cell}</td>)}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Verdicts({ report }: { report: LoadReport }): VNode {
  const { error, ramp, warnings } = report;
  const remarks = [endingText(report) ?? [], warnings].flat();
  const verdicts = [
    ...ramp ? [{ text: rampText(ramp), passed: ramp.highestRate !== null }] : [],
    ...verdictsOf(report),
  ];
  return (
    <>
      {error && <FailureView failure={error} />}
      {verdicts.length > 0 && (
        <ul class="plain" aria-label="Thresholds">
          {verdicts.map(({ text, passed }) => (
            <li key={text} class={`row toned ${passed ? "fine" : "error"}`}>
              <Icon name={passed ? "check" : "close"} />
              {text}
            </li>
          ))}
        </ul>
      )}
      {remarks.map((text) => <p key={text} class="remark warning">{escapeControls(text)}</p>)}
    </>
  );
}

function Details({ report }: { report: LoadReport }): VNode {
  const { ramp, comparison } = report;
  return (
    <>
      {errorTexts(report).map(({ title, sample }) => (
        <div key={title} class="remark error">
          <p>{title}, such as:</p>
          <pre>{sample}</pre>
        </div>
      ))}
      <Table label="Steps" rows={stepTable(report)} />
      {ramp && <Table label="Stages of the ramp" rows={rampTable(ramp)} />}
      {comparison && <Table label="Comparison" rows={comparisonTable(comparison)} />}
    </>
  );
}

export function Measurements({ run }: { run: LoadReport | LoadProgress }): VNode {
  const report = "steps" in run ? run : undefined;
  return (
    <div class="measurements stack">
      <dl class="figures">
        {("steps" in run ? finalFigures(run) : liveFigures(run)).map(([label, value, isBad]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd class={isBad ? "toned error" : undefined}>{value}</dd>
          </div>
        ))}
      </dl>
      {report && <Verdicts report={report} />}
      <Charts points={run.series} warmup={run.plan.warmupSeconds} />
      {report && <Details report={report} />}
    </div>
  );
}
