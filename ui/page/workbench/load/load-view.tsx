/** The Load tab: a run's settings, and the latest run. */
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { planText, totalsText } from "../../../../report/load-text.ts";
import { escapeControls, oneLine } from "../../../../report/text.ts";
import type { LoadView as Run } from "../../../state.ts";
import { download } from "../../base/download.ts";
import { FailureView } from "../../base/failure-view.tsx";
import { Icon } from "../../base/icon.tsx";
import { Measurements } from "../../measurements/measurements.tsx";
import { requestRaw } from "../api.ts";
import { collection } from "../mirror.ts";
import { attempt } from "../notices.tsx";
import { Setup } from "./setup.tsx";

async function savePage(): Promise<void> {
  download("load.html", await (await requestRaw("loadPage", {})).blob());
}

function LatestRun({ run }: { run: Run }): VNode {
  const { subject, isRunning, progress, report, failure, remarks } = run;
  const section = useRef<HTMLElement>(null);
  const measured = report ?? progress;
  useEffect(() => {
    if (isRunning) section.current!.scrollIntoView({ block: "nearest" });
  }, [isRunning, measured === undefined]);
  return (
    <section ref={section} class="stack latest" aria-label="Latest run">
      <div class="row wrap">
        <h2 class="prose">{oneLine(subject, 200)}</h2>
        {isRunning && !report && <span class="spinner" />}
        <span class="soft grow">
          {report
            ? planText(report)
            : progress
            ? `${Math.floor(progress.seconds)} s${progress.stage ? `, ${progress.stage}` : ""}`
            : isRunning
            ? "Connecting…"
            : failure
            ? "It did not begin."
            : "It was stopped before it began."}
        </span>
        {report && (
          <span class="row">
            <button type="button" class="quiet small" onClick={() => attempt(savePage())}>
              <Icon name="download" />Page
            </button>
            <button
              type="button"
              class="quiet small"
              onClick={() => download("load.json", JSON.stringify(report, null, 2))}
            >
              <Icon name="download" />JSON
            </button>
          </span>
        )}
      </div>
      <p class="unseen" role="status">{report && totalsText(report)}</p>
      {failure && <FailureView failure={failure} />}
      {measured && <Measurements run={measured} />}
      {remarks.map((text) => <p key={text} class="soft prose">{escapeControls(text)}</p>)}
    </section>
  );
}

export function LoadView(): VNode {
  const run = collection("load").value.get("load");
  return (
    <div class="load padded">
      <Setup isRunning={run?.isRunning ?? false} />
      {run && <LatestRun run={run} />}
    </div>
  );
}
