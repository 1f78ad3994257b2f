import { LONGEST_WAIT_MS } from "../system/timers.ts";

/** One time limit, and a link of the ring that holds it. A Map would churn the old heap. */
class Deadline {
  readonly due: number;
  readonly onExpiry: () => void;
  next: Deadline = this;
  previous: Deadline = this;

  constructor(due: number, onExpiry: () => void) {
    this.due = due;
    this.onExpiry = onExpiry;
  }

  stop(): void {
    this.previous.next = this.next;
    this.next.previous = this.previous;
    this.next = this.previous = this;
  }
}

/** Many time limits of one length on one timer: a timer each would cost as much as a call. */
export class Deadlines {
  readonly #ms: number;
  /** The ring is in order of expiry, since all have the same length. */
  readonly #ring = new Deadline(Infinity, () => {});
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(seconds: number) {
    this.#ms = seconds * 1000;
  }

  start(onExpiry: () => void): Deadline {
    const deadline = new Deadline(performance.now() + this.#ms, onExpiry);
    deadline.previous = this.#ring.previous;
    deadline.next = this.#ring;
    deadline.previous.next = this.#ring.previous = deadline;
    if (this.#timer === undefined) this.#wakeIn(this.#ms);
    return deadline;
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #wakeIn(ms: number): void {
    this.#timer = setTimeout(() => this.#expire(), Math.min(ms, LONGEST_WAIT_MS));
  }

  #expire(): void {
    for (let first; (first = this.#ring.next) !== this.#ring;) {
      const left = first.due - performance.now();
      if (left > 0) return this.#wakeIn(left);
      first.stop();
      first.onExpiry();
    }
    this.#timer = undefined;
  }
}
