import { untilQuiet } from "../system/timers.ts";
import { stderrExcerpt } from "../trace/stderr-excerpt.ts";
import type { Session } from "./session.ts";

/** Of more lines than this, the middle is dropped before the excerpt is made. */
const KEPT_LINES = 2000;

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

  /** stderr is a pipe of its own, so this waits a moment for lines that come after the reply. */
  async lines(): Promise<string[]> {
    if (this.#session.mayHaveStderr) await untilQuiet(() => this.#lines.length + this.#dropped);
    return this.soFar();
  }

  [Symbol.dispose](): void {
    this.#session.stderrListeners.delete(this.#take);
  }
}
