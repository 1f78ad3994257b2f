/** When each run begins. Neither loop holds anything for a run that has not begun. */
import { setImmediate } from "node:timers/promises";

export interface Pace {
  concurrency: number;
  seconds: number;
  count: number;
  signal: AbortSignal;
}

/** `due` is when the run should have begun. No two runs under way have the same `slot`. It never rejects. */
export type Run = (slot: number, due: number) => Promise<void>;

export interface Paced {
  /** Runs that were due, and did not begin. */
  notStarted: number;
  /** Runs that had to wait because `concurrency` others were under way. */
  heldBack: number;
}

/** How long after the end the runs that are overdue may still begin. */
export const OVERDUE_MS = 3000;
/** A server in this process may answer with no turn of the event loop, which timers and Ctrl-C need. */
const TURN_MS = 20;

/** Each of `concurrency` slots begins a run as soon as its last has ended. */
export async function closedLoop(
  { concurrency, seconds, count, signal }: Pace,
  run: Run,
): Promise<Paced> {
  let lastTurn = performance.now();
  const end = lastTurn + seconds * 1000;
  let begun = 0;
  let turn: Promise<void> | undefined;
  await Promise.all(Array.from({ length: concurrency }, async (_, slot) => {
    while (true) {
      let now = performance.now();
      if (now - lastTurn > TURN_MS) {
        await (turn ??= setImmediate().then(() => {
          [lastTurn, turn] = [performance.now(), undefined];
        }));
        now = performance.now();
      }
      if (now >= end || begun++ >= count || signal.aborted) return;
      await run(slot, now);
    }
  }));
  return { notStarted: 0, heldBack: 0 };
}

/** Run number N is due N / `rate` seconds after the start, whatever has become of those before it. */
export async function openLoop(rate: number, pace: Pace, run: Run): Promise<Paced> {
  const { concurrency, seconds, count, signal } = pace;
  const total = Math.min(count, Math.ceil(rate * seconds - 1e-9));
  const start = performance.now();
  const dueAt = (index: number): number => start + index * 1000 / rate;
  const lastChance = dueAt(total) + OVERDUE_MS;
  // Slots are taken in turn, which spreads the runs over the sessions.
  const free = new Set(Array.from({ length: concurrency }, (_, slot) => slot));
  const slots = free.values();
  let [begun, heldBack, fullUntil] = [0, 0, -Infinity];
  let wake = (): void => {};
  let wantsSlot = false;
  const onAbort = (): void => wake();
  signal.addEventListener("abort", onAbort);
  const wait = async (ms: number | undefined, forSlot: boolean): Promise<void> => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    wantsSlot = forSlot;
    await new Promise<void>((resolve) => {
      wake = resolve;
      if (ms !== undefined) timer = setTimeout(resolve, Math.min(ms, 1000));
    });
    clearTimeout(timer);
  };
  let lastTurn = start;
  for (
    let now = start;
    begun < total && now < lastChance && !signal.aborted;
    now = performance.now()
  ) {
    const due = dueAt(begun);
    if (due > now) {
      await wait(due - now, false);
      lastTurn = performance.now();
    } else if (now - lastTurn > TURN_MS) {
      await setImmediate();
      lastTurn = performance.now();
    } else if (free.size === 0) {
      await wait(lastChance - now, true);
      fullUntil = performance.now();
    } else {
      const slot = slots.next().value!;
      free.delete(slot);
      begun++;
      if (due < fullUntil) heldBack++;
      run(slot, due).then(() => {
        free.add(slot);
        if (wantsSlot) wake();
      });
    }
  }
  const notStarted = signal.aborted ? 0 : total - begun;
  while (free.size < concurrency) await wait(undefined, true);
  // The last run has its share of the time too, or a short run's rate would come out too high.
  while (!signal.aborted && performance.now() < dueAt(total)) {
    await wait(dueAt(total) - performance.now(), false);
  }
  signal.removeEventListener("abort", onAbort);
  return { notStarted, heldBack };
}
