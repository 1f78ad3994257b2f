/** The keys that work everywhere, and the list of all keys. */
import { type KeyGroup, showKeys } from "../base/keys-dialog.tsx";
import { TIMELINE_KEYS } from "../timeline/keys.ts";
import { dialog, MODIFIER } from "./frame-state.ts";
import { pane } from "./route.ts";

export const KEYS: KeyGroup[] = [
  {
    title: "Everywhere",
    keys: [[`${MODIFIER}+K`, "Go to anything"], ["/", "Search the catalog"], ["?", "This list"]],
  },
  {
    title: "Catalog and form",
    keys: [
      ["↓ ↑", "Next and previous item"],
      ["Enter", "Into the item's form"],
      [`${MODIFIER}+Enter`, "Run"],
    ],
  },
  {
    title: "Chat",
    keys: [["Enter", "Send"], ["Shift+Enter", "New line"], ["Esc", "Stop the answer"]],
  },
  { title: "History", keys: [["Space", "Tick the call"], ["Delete", "Remove the call"]] },
  TIMELINE_KEYS,
];

export function handleKey(event: KeyboardEvent): void {
  const isTaken = event.defaultPrevented ||
    event.composedPath().some((one) =>
      one instanceof HTMLElement &&
      one.matches("input, textarea, select, [contenteditable], dialog")
    );
  if (event.key === "k" && (event.ctrlKey || event.metaKey)) {
    dialog.value = dialog.value === "palette" ? undefined : "palette";
  } else if (event.key === "/" && !isTaken) {
    const search = document.getElementById("catalog-search");
    pane.value = "catalog";
    // A narrow window shows the catalog only after the next render.
    if (search?.checkVisibility()) search.focus();
    else requestAnimationFrame(() => search?.focus());
  } else if (event.key === "?" && !isTaken) showKeys();
  else return;
  event.preventDefault();
}
