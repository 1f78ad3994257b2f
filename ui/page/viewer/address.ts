/** Keeps the selected step and the page's address the same. */
import { effect, signal } from "@preact/signals";
import type { TimelineState } from "../timeline/state.ts";

/** Browsers limit how often the address may change, and a held key would exceed that. */
const [MOST_CHANGES, PER_MS] = [20, 7000];
const REST_MS = PER_MS / MOST_CHANGES;

/** Says that the address names no step. */
export const addressNotice = signal<string | undefined>(undefined);

async function followAddress(state: TimelineState): Promise<void> {
  const named = location.hash.slice(1);
  const index = /^\d*$/.test(named) ? Number(named) : -1;
  const isFound = await state.go(() =>
    named === "" ? { to: "neighbour", from: 0, by: 0 } : { to: "index", index }
  );
  if (isFound !== false || named === "") return;
  state.deselect();
  addressNotice.value = `This recording has no step ${named}.`;
}

export function linkAddress(state: TimelineState): void {
  const changes: number[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const write = (hash: string): void => {
    history.replaceState(null, "", hash);
    if (changes.push(performance.now()) > MOST_CHANGES) changes.shift();
  };
  effect(() => {
    const step = state.selected.value;
    clearTimeout(timer);
    if (!step) return;
    addressNotice.value = undefined;
    const hash = `#${step.index}`;
    if (hash === (location.hash || "#0")) return;
    if (changes.length < MOST_CHANGES || performance.now() - changes[0]! > PER_MS) write(hash);
    else timer = setTimeout(() => write(hash), REST_MS);
  });
  addEventListener("hashchange", () => followAddress(state));
  // A step can be scrolled to only once the list has been measured.
  const stop = state.height.subscribe((height) => {
    if (height > 0) queueMicrotask(() => (stop(), followAddress(state)));
  });
}
