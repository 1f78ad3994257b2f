import { after } from "../system/timers.ts";

/** Times how long a server stays silent. The time that a person takes does not count. */
export class IdleTimer {
  readonly #ms: number;
  #onExpiry: (() => void) | undefined;
  #cancel = (): void => {};
  #pauses = 0;

  constructor(ms: number, onExpiry: () => void) {
    this.#ms = ms;
    this.#onExpiry = onExpiry;
    this.reset();
  }

  reset(): void {
    this.#cancel();
    if (this.#pauses === 0 && this.#onExpiry) this.#cancel = after(this.#ms, this.#onExpiry);
  }

  pauseFor(waiting: Promise<unknown>): void {
    const change = (by: number): void => (this.#pauses += by, this.reset());
    change(1);
    waiting.then(() => change(-1), () => change(-1));
  }

  stop(): void {
    this.#onExpiry = undefined;
    this.#cancel();
  }
}
