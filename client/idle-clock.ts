import { LONGEST_WAIT_MS } from "../system/timers.ts";
import type { Hold } from "./target.ts";

export interface IdleTimer {
  reset(): void;
  clear(): void;
}

/** Times how long a server stays silent. The time that a person takes does not count. */
export class IdleClock {
  readonly #running = new Set<IdleTimer>();
  #holds = 0;

  start(ms: number, onExpiry: () => void): IdleTimer {
    let id: ReturnType<typeof setTimeout> | undefined;
    const timer: IdleTimer = {
      reset: () => {
        clearTimeout(id);
        id = setTimeout(() => {
          if (this.#holds > 0) return;
          timer.clear();
          onExpiry();
        }, Math.min(ms, LONGEST_WAIT_MS));
      },
      clear: () => {
        clearTimeout(id);
        this.#running.delete(timer);
      },
    };
    this.#running.add(timer);
    timer.reset();
    return timer;
  }

  readonly hold: Hold = async (waiting) => {
    this.#holds++;
    try {
      return await waiting;
    } finally {
      if (--this.#holds === 0) this.#running.forEach((timer) => timer.reset());
    }
  };
}
