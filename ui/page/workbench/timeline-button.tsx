import type { VNode } from "preact";
import { Icon } from "../base/icon.tsx";
import { showInTimeline } from "./frame-state.ts";

/** `owner` is a call, a turn or a test's run. */
export function TimelineButton({ owner }: { owner: string }): VNode {
  return (
    <button type="button" class="quiet small" onClick={() => showInTimeline(owner)}>
      <Icon name="timeline" />In the timeline
    </button>
  );
}
