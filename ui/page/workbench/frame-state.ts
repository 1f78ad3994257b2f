/** The parts of the page's state that belong to no pane. */
import { signal } from "@preact/signals";
import { storedSignal } from "../base/stored.ts";
import { pane } from "./route.ts";

export const MODIFIER = navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl";

export const dialog = signal<"palette" | "add-server" | undefined>(undefined);
export const isTimelineShown = storedSignal("timeline", true);

/** The call or the turn whose steps the timeline marks. A new object makes it scroll there again. */
export const markedOwner = signal<{ id: string } | undefined>(undefined);

export function showInTimeline(id: string): void {
  markedOwner.value = { id };
  isTimelineShown.value = true;
  pane.value = "timeline";
}
