/** The live timeline, whose steps stay in the process. */
import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { escapeControls, plural } from "../../../report/text.ts";
import { problemCounts } from "../../../report/view/row.ts";
import { download } from "../base/download.ts";
import { IconButton } from "../base/icon.tsx";
import { TimelineState } from "../timeline/state.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { request, requestRaw } from "./api.ts";
import { isTimelineAlone, markedOwner } from "./frame-state.ts";
import { collection } from "./mirror.ts";
import { attempt } from "./notices.tsx";
import { go, pane, showCall } from "./route.ts";

const live = computed(() => collection("timeline").value.get("timeline"));
const follows = computed(() => live.value?.follows);
const state = new TimelineState({
  live,
  window: (wanted, signal) => request("steps", wanted, signal),
  find: (filter, target, signal) => request("findStep", { filter, target }, signal),
  details: (index) => request("stepDetails", { index }),
});
const isInSight = computed(() => state.height.value > 0);

async function exportRecording(): Promise<void> {
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "-");
  download(`mcplab-${time}.jsonl`, await (await requestRaw("exportTimeline", {})).blob());
}

function showTurn(id: string): void {
  go({ view: "chat", call: id });
  pane.value = "work";
}

function OwnerLink({ owner }: { owner: string }): VNode | null {
  const call = collection("calls").value.get(owner);
  if (!call && !owner.startsWith("turn")) return null;
  return (
    <button
      type="button"
      class="small"
      onClick={() => call ? showCall(call) : showTurn(owner)}
    >
      {call ? "Show the call" : "Show in the chat"}
    </button>
  );
}

function Tools(): VNode | null {
  const survey = state.survey.value;
  if (!survey?.steps) return null;
  const problems = survey.errors + survey.unanswered;
  return (
    <div class="row">
      {problems > 0 && (
        <button
          type="button"
          class="problem-count error small"
          title={`${problemCounts(survey).join(", ")}. Go to the next (e)`}
          onClick={() => state.goToProblem(1)}
        >
          {plural(problems, "problem")}
        </button>
      )}
      <IconButton
        icon="download"
        label="Export as a recording"
        onClick={() => attempt(exportRecording())}
      />
      <IconButton
        icon="remove"
        label="Clear the timeline"
        onClick={() => attempt(request("clearTimeline", {}))}
      />
    </div>
  );
}

function Empty(): VNode {
  return follows.value === undefined
    ? (
      <>
        <strong>No steps</strong>
        <p>Every message between the client, the servers and the model appears here.</p>
      </>
    )
    : (
      <>
        <strong>Waiting for steps</strong>
        <p class="prose">
          They appear here as they are written to <code>{escapeControls(follows.value)}</code>.
        </p>
      </>
    );
}

export function TimelinePane(): VNode {
  const marked = markedOwner.value;
  const shown = useRef<typeof marked>(undefined);
  // A pane that is hidden cannot scroll, so it does that when it comes into sight.
  useEffect(() => {
    if (!marked || !isInSight.value || shown.current === marked) return;
    shown.current = marked;
    state.showOwner(marked.id);
  }, [marked, isInSight.value]);
  return (
    <Timeline
      state={state}
      isAlone={isTimelineAlone.value}
      markedOwner={marked?.id}
      tools={<Tools />}
      empty={<Empty />}
      ownerLink={(owner) => <OwnerLink owner={owner} />}
    />
  );
}
