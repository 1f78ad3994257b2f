/** The page that `view --html` writes. */
import { render, type VNode } from "preact";
import { escapeControls, oneLine } from "../../../report/text.ts";
import { problemCounts, totals } from "../../../report/view/row.ts";
import { KeysDialog, showKeys } from "../base/keys-dialog.tsx";
import { ThemeButton } from "../base/theme.tsx";
import { TIMELINE_KEYS } from "../timeline/keys.ts";
import { TimelineState } from "../timeline/state.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { addressNotice, linkAddress } from "./address.ts";
import { run, source } from "./recording.ts";

const LONGEST_NOTICE = 120;
const state = new TimelineState(source);
const name = escapeControls(run.name);

function Header(): VNode {
  const started = new Date(run.started ?? NaN);
  const date = isNaN(started.getTime())
    ? []
    : [started.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })];
  const trouble = problemCounts(run.summary).join(" · ");
  return (
    <header class="row wrap">
      <h1>
        <span class="brand">mcplab</span> {name}
      </h1>
      <p class="soft totals">{[...date, ...totals(run.summary)].join(" · ")}</p>
      <button
        type="button"
        class={`problem-count ${trouble ? "error" : "fine"}`}
        disabled={!trouble}
        title={trouble && "Go to the next problem (e)"}
        onClick={() => state.goToProblem(1)}
      >
        {trouble || "No errors"}
      </button>
      <KeysDialog groups={[TIMELINE_KEYS]} />
      <ThemeButton />
      <button type="button" class="quiet keys" onClick={showKeys}>
        Keys
      </button>
      {run.warnings.length > 0 && (
        <p class="warning toned">{escapeControls(run.warnings.join(" "))}</p>
      )}
      {addressNotice.value && (
        <p class="warning remark" role="alert">{oneLine(addressNotice.value, LONGEST_NOTICE)}</p>
      )}
    </header>
  );
}

document.title = `${name} · mcplab`;
document.body.replaceChildren();
render(
  <>
    <Header />
    <main>
      <Timeline state={state} isAlone empty={<strong>Nothing was recorded.</strong>} />
    </main>
  </>,
  document.body,
);
linkAddress(state);
