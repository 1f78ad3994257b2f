/** The parts of the page's state that belong to no pane. */
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { storedSignal } from "../base/stored.ts";
import { collection } from "./mirror.ts";
import { pane } from "./route.ts";

export const MODIFIER = navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl";

export const dialog = signal<"palette" | "add-server" | undefined>(undefined);
export const isTimelineShown = storedSignal("timeline", true);

/** With recordings to follow and no server, the other panes have nothing to show. */
export const isTimelineAlone: ReadonlySignal<boolean> = computed(() =>
  collection("timeline").value.get("timeline")?.follows !== undefined &&
  collection("servers").value.size === 0
);

/** The call or the turn whose steps the timeline marks. A new object makes it scroll there again. */
export const markedOwner = signal<{ id: string } | undefined>(undefined);

export function showInTimeline(id: string): void {
  markedOwner.value = { id };
  isTimelineShown.value = true;
  pane.value = "timeline";
}
