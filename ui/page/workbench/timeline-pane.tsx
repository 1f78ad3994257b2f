import type { VNode } from "preact";

export function TimelinePane(): VNode {
  return <p class="empty">The timeline is not built yet.</p>;
}
