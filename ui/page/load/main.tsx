/** The page that `load --html` writes. */
import { render } from "preact";
import { planText } from "../../../report/load-text.ts";
import { oneLine } from "../../../report/text.ts";
import type { LoadReport } from "../../../verify/load/result.ts";
import { ThemeButton } from "../base/theme.tsx";
import { Measurements } from "../measurements/measurements.tsx";

const report: LoadReport = JSON.parse(document.querySelector("script[data-report]")!.textContent!);
const subject = oneLine(report.subject);
const started = new Date(report.started)
  .toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

document.title = `${subject} · mcplab load`;
render(
  <main class="stack">
    <header>
      <div class="row">
        <h1 class="grow prose">
          <span class="brand">mcplab load</span> {subject}
        </h1>
        <ThemeButton />
      </div>
      <p class="soft prose">{started} · {planText(report)} · {report.seconds.toFixed(1)} s</p>
    </header>
    <Measurements run={report} />
  </main>,
  document.body,
);
