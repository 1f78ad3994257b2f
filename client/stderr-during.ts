import { sleep } from "../system/timers.ts";
import { stderrExcerpt } from "../trace/stderr-excerpt.ts";
import type { Session } from "./session.ts";

/** Of more lines than this, the middle is dropped before the excerpt is made. */
const KEPT_LINES = 2000;
/** stderr is a pipe of its own, so its lines can arrive after the reply. */
const QUIET_MS = 25;
const MAX_WAITS = 8;

/** Gathers what a server writes on its stderr, from now until it is disposed of. */
export class StderrDuring implements Disposable {
  readonly #session: Session;
  readonly #lines: string[] = [];
  #dropped = 0;
  readonly #take = (line: string): void => {
    if (this.#lines.push(line) <= KEPT_LINES) return;
    this.#lines.splice(KEPT_LINES / 2, 1);
    this.#dropped++;
  };

  constructor(session: Session) {
    this.#session = session;
    session.stderrListeners.add(this.#take);
  }

  soFar(): string[] {
    const gap = this.#dropped > 0 ? [`[${this.#dropped} more lines]`] : [];
    return stderrExcerpt(this.#lines.toSpliced(KEPT_LINES / 2, 0, ...gap));
  }

  /** Waits a moment for the lines that are still on their way. */
  async lines(): Promise<string[]> {
    for (let waits = 0, seen = -1; this.#session.mayHaveStderr && waits < MAX_WAITS; waits++) {
      if (seen === (seen = this.#lines.length + this.#dropped)) break;
      await sleep(QUIET_MS);
    }
    return this.soFar();
  }

  [Symbol.dispose](): void {
    this.#session.stderrListeners.delete(this.#take);
  }
}
