/** The table of tests against models, and the other tests. */
import type { VNode } from "preact";
import {
  effortText,
  evaluationNotes,
  figuresOf,
  otherName,
  passText,
} from "../../../report/evaluation.ts";
import { duration, oneLine } from "../../../report/text.ts";
import type { Cell, Evaluation } from "../../../verify/test/evaluation.ts";
import { addressOf, report } from "./data.ts";

const VERDICT_TONES = { "better": "fine", "worse": "error", "within noise": "note" };
const STATUS_TONES = { passed: "fine", failed: "error", skipped: "note" };

const [hasFiles, hasEras] = (["file", "protocol"] as const).map((key) =>
  new Set(report.tests.map((test) => test[key])).size > 1
);

function toneOf({ runs, passed }: Cell): string {
  return runs === 0 ? "note" : passed === runs ? "fine" : passed === 0 ? "error" : "warning";
}

function Figures({ cell, model }: { cell: Cell; model: string }): VNode {
  // Where the rates are the same, there is no difference to judge.
  const differences = cell.differences.filter(({ own, other, verdict }) =>
    verdict !== "within noise" || own.passed * other.runs !== other.passed * own.runs
  );
  return (
    <>
      <strong class="toned">{figuresOf(cell)[0]}</strong>
      {cell.runs > 0 && <span class="soft">{effortText(cell)}</span>}
      {differences.map((one, index) => (
        <span
          key={index}
          class={`badge ${VERDICT_TONES[one.verdict]}`}
          title={`${passText(one.own)} against ${passText(one.other)}, p = ${one.p.toPrecision(2)}`}
        >
          {one.verdict} {one.verdict === "within noise" ? "of" : "than"} {otherName(one, model)}
        </span>
      ))}
    </>
  );
}

function TestName({ name, file, protocol }: Record<"name" | "file" | "protocol", string>): VNode {
  const notes = [...hasFiles ? [file] : [], ...hasEras ? [`MCP ${protocol}`] : []];
  return (
    <th scope="row">
      {oneLine(name)} <span class="aside">{oneLine(notes.join(" · "))}</span>
    </th>
  );
}

function Models({ evaluation }: { evaluation: Evaluation }): VNode {
  const { models, rows, totals } = evaluation;
  const notes = evaluationNotes(evaluation);
  const method = notes.pop();
  return (
    <section class="stack" aria-label="Models">
      <div class="box sheet" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Test</th>
              {models.map((model) => <th key={model} scope="col">{oneLine(model)}</th>)}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                <TestName {...row} />
                {row.cells.map((cell, column) => (
                  <td key={column}>
                    {cell && cell.runs + cell.unjudged > 0
                      ? (
                        <a class={`cell ${toneOf(cell)}`} href={addressOf(cell.test)}>
                          <Figures cell={cell} model={models[column]!} />
                        </a>
                      )
                      : <span class="cell soft">{cell ? "skipped" : "not run"}</span>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
          {rows.length > 1 && (
            <tfoot>
              <tr>
                <th scope="row">All tests</th>
                {totals.map((cell, column) => (
                  <td key={column}>
                    <span class={`cell ${toneOf(cell)}`}>
                      <Figures cell={cell} model={models[column]!} />
                    </span>
                  </td>
                ))}
              </tr>
            </tfoot>
          )}
        </table>
      </div>
      <div class="stack tight notes">
        {notes.map((note) => <p key={note} class="prose">{note}</p>)}
        <p class="soft">A cell opens the timelines of its runs. {method}</p>
      </div>
    </section>
  );
}

export function Overview(): VNode {
  const { evaluation, tests, coverage } = report;
  const others = [...tests.entries()].filter(([, { model }]) => model === undefined);
  return (
    <main class="stack overview">
      {evaluation && <Models evaluation={evaluation} />}
      {others.length > 0 && (
        <div class="box sheet" tabIndex={0}>
          <table>
            <thead>
              <tr>
                <th scope="col">{evaluation ? "Test without a model" : "Test"}</th>
                <th scope="col">Result</th>
              </tr>
            </thead>
            <tbody>
              {others.map(([index, { status, reason, runs, passedRuns, ms, ...test }]) => (
                <tr key={index}>
                  <TestName {...test} />
                  <td>
                    {runs === 0
                      ? <span class="cell soft">skipped{reason && `: ${oneLine(reason)}`}</span>
                      : (
                        <a class={`cell ${STATUS_TONES[status]}`} href={addressOf(index)}>
                          <strong class="toned">
                            {runs > 1 ? passText({ runs, passed: passedRuns }) : status}
                          </strong>
                          <span class="soft">{duration(ms / runs)}</span>
                        </a>
                      )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {coverage && <p class="prose notes">{coverage}</p>}
    </main>
  );
}
