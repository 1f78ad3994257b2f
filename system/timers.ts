/** A timer fires at once for anything longer. */
export const LONGEST_WAIT_MS = 2 ** 31 - 1;
const QUIET_MS = 25;
const MAX_QUIET_WAITS = 8;

/**
 * The first `setTimeout` loads Node's timers, which takes a fifth of a short command's time. A
 * signal's timer loads nothing, but cannot be freed before its time, so only the first few use one.
 */
let signalTimersLeft = 32;

/** Calls `onTime` after `ms`. Returns the function that cancels it. */
export function after(ms: number, onTime: () => void): () => void {
  const wait = Math.ceil(Math.min(Math.max(ms, 0), LONGEST_WAIT_MS));
  if (signalTimersLeft-- <= 0) {
    const id = setTimeout(onTime, wait);
    return () => clearTimeout(id);
  }
  const signal = AbortSignal.timeout(wait);
  signal.addEventListener("abort", onTime);
  return () => signal.removeEventListener("abort", onTime);
}

/** Waits for `work`, but no longer than `ms`. Says whether it finished. */
export function finishesWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  work.then(() => resolve(true), () => resolve(true));
  return promise.finally(after(ms, () => resolve(false)));
}

/** Rejects with the signal's reason as soon as it fires, whatever `work` goes on to do. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const abort = (): void => reject(signal!.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  work.then(resolve, reject);
  return promise.finally(() => signal?.removeEventListener("abort", abort));
}

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  return abortable(promise, signal).finally(after(ms, () => resolve()));
}

/** Waits until `count` stops growing, as that of stderr lines does soon after a reply. */
export async function untilQuiet(count: () => number): Promise<void> {
  for (let waits = 0, seen = -1; waits < MAX_QUIET_WAITS && seen < count(); waits++) {
    seen = count();
    await sleep(QUIET_MS);
  }
}
