/** A time axis on which the pauses between stretches of work are cut short. */
import { LISTEN, type Row } from "./row.ts";
import { firstReached } from "./steps.ts";

/** A longer time in which no request is open is a pause. */
export const PAUSE_MS = 500;
const SHORTEST_MS = 0.1;
/** The width of one pause, and the most of all together, as shares of the time of work. */
const [ONE_PAUSE, ALL_PAUSES] = [0.08, 0.6];

interface Stretch {
  start: number;
  end: number;
  /** Where it begins on the axis. */
  offset: number;
}

/** A question lasts for a whole turn and a stream for ever, so neither counts as work. */
export function endOfWork({ at, ms = 0, kind, layer, method }: Row): number {
  return kind === "request" && layer !== "user" && method !== LISTEN ? at + ms : at;
}

function extend(stretches: Stretch[], start: number, end: number): void {
  const last = stretches.at(-1);
  if (last && start >= last.start && start <= last.end + PAUSE_MS) {
    last.end = Math.max(last.end, end);
  } else stretches.push({ start, end, offset: 0 });
}

export class TimeScale {
  /** The time of work, without the pauses. */
  readonly ms: number;
  readonly #stretches: Stretch[] = [];
  readonly #pause: number;
  readonly #length: number;

  constructor(rows: readonly Row[]) {
    const found: Stretch[] = [];
    for (const row of rows) extend(found, row.at, endOfWork(row));
    // Rows from several recordings may be out of order.
    found.sort((one, other) => one.start - other.start);
    for (const { start, end } of found) extend(this.#stretches, start, end);
    this.ms = this.#stretches.reduce((sum, { start, end }) => sum + end - start, 0);
    const work = Math.max(SHORTEST_MS, this.ms);
    this.#pause = work * Math.min(ONE_PAUSE, ALL_PAUSES / this.#stretches.length);
    let offset = 0;
    for (const stretch of this.#stretches) {
      stretch.offset = offset;
      offset += stretch.end - stretch.start + this.#pause;
    }
    this.#length = offset - this.#pause || SHORTEST_MS;
  }

  /** The middle of each pause, from 0 to 1. */
  get pauses(): number[] {
    return this.#stretches.slice(1).map(({ offset }) => (offset - this.#pause / 2) / this.#length);
  }

  /** Where `time` lies, from 0 to 1. */
  share(time: number): number {
    const all = this.#stretches;
    const stretch = all[firstReached(all.length, (place) => all[place]!.start > time) - 1];
    if (!stretch) return 0;
    return (stretch.offset + Math.min(time, stretch.end) - stretch.start) / this.#length;
  }
}
