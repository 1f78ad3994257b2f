/** One run of a test: why it failed, and its timeline. */
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { oneLine } from "../../../report/text.ts";
import { totals } from "../../../report/view/row.ts";
import { StepIndex } from "../../../report/view/step-index.ts";
import { Icon } from "../base/icon.tsx";
import { TestFailureView } from "../results/test-failure.tsx";
import { TimelineState } from "../timeline/state.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { addressOf, report, runAt, type RunPlace } from "./data.ts";

export function RunView({ test, run }: RunPlace): VNode {
  const { name, model, protocol, outcomes } = report.tests[test]!;
  const { state, summary, failure } = useMemo(() => {
    const { lanes, rows, payloads, ...others } = runAt({ test, run });
    const payloadOf = ({ event }: { event: number }): string => payloads[event]!;
    const source = new StepIndex({ lanes, rows, first: 0, version: 0, payloadOf });
    return { ...others, state: new TimelineState(source) };
  }, [test, run]);
  return (
    <main class="run">
      <div class="stack tight about">
        <div class="row wrap">
          <a href="#">All results</a>
          <Icon name="right" />
          <h2 class="prose">{oneLine(name)}</h2>
          {model && <span class="badge model">{oneLine(model, 40)}</span>}
          <span class="soft">{totals(summary).join(" · ")}</span>
        </div>
        {outcomes.length > 1 && (
          <nav class="row wrap" aria-label="Runs">
            <span class="soft">Run</span>
            {outcomes.map(({ isPassed }, index) => (
              <a
                key={index}
                class={`chip ${isPassed ? "fine" : "error"}`}
                href={addressOf(test, index)}
                aria-label={`${index + 1}, ${isPassed ? "passed" : "failed"}`}
                aria-current={index === run ? "page" : undefined}
              >
                <Icon name={isPassed ? "check" : "close"} />
                {index + 1}
              </a>
            ))}
          </nav>
        )}
        {failure && <TestFailureView failure={{ ...failure, protocol }} />}
      </div>
      <Timeline
        key={`${test} ${run}`}
        state={state}
        isAlone
        empty={<strong>Nothing was sent in this run.</strong>}
      />
    </main>
  );
}
