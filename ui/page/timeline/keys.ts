/** The timeline's keys. */
import { type KeyGroup, showKeys } from "../base/keys-dialog.tsx";
import type { TimelineState } from "./state.ts";

type Keys = Record<string, () => unknown>;

const FARTHEST = 2 ** 31;
const TEXT_FIELD = "input:not([type=checkbox], [type=radio]), textarea, [contenteditable]";
export const TIMELINE_KEYS: KeyGroup = {
  title: "Timeline",
  keys: [
    ["↓ ↑ j k", "Next and previous step"],
    ["PgDn PgUp Home End", "Move further"],
    ["r", "From a request to its reply, and back"],
    ["e E", "Next and previous problem"],
    ["Enter", "Into the whole message"],
    ["/", "Search"],
    ["Esc", "Back to the steps"],
  ],
};

export function focusSteps(root: Element): void {
  root.querySelector<HTMLElement>(".steps")!.focus({ preventScroll: true });
}

/** The keys work wherever the focus is, except those that the focused control needs itself. */
export function handleKey(
  event: KeyboardEvent,
  root: Element,
  state: TimelineState,
): void {
  const target = event.target as Element;
  const { ctrlKey, metaKey, altKey, isComposing, defaultPrevented, key } = event;
  if (ctrlKey || metaKey || altKey || isComposing || defaultPrevented) return;
  if (target.closest("dialog")) return;
  const toSteps = (): void => focusSteps(root);
  const isInSteps = target.matches(".steps");
  const letters: Keys = {
    j: () => state.move(1),
    k: () => state.move(-1),
    r: () => state.goToPartner(),
    e: () => state.goToProblem(1),
    E: () => state.goToProblem(-1),
  };
  const arrows: Keys = {
    ArrowDown: () => state.move(1),
    ArrowUp: () => state.move(-1),
    PageDown: () => state.move(state.rowsInSight),
    PageUp: () => state.move(-state.rowsInSight),
    Home: () => state.move(-FARTHEST),
    End: () => state.move(FARTHEST),
  };
  const moves = { ...letters, ...!target.closest("select, .details") && arrows };
  const keys: Keys = target.matches(".filters > input")
    ? { Enter: toSteps, ArrowDown: toSteps, Escape: toSteps }
    : target.matches(TEXT_FIELD)
    ? {}
    : {
      ...moves,
      "/": () => root.querySelector<HTMLInputElement>(".filters > input")!.select(),
      "?": showKeys,
      Escape: () => isInSteps && state.source.live ? state.deselect() : toSteps(),
      ...(isInSteps || target.matches("body")) &&
        { Enter: () => root.querySelector<HTMLElement>(".details")?.focus() },
    };
  if (!Object.hasOwn(keys, key)) return;
  event.preventDefault();
  if (keys[key] === moves[key]) toSteps();
  keys[key]!();
}
