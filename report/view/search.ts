/** Finds the steps that contain every word of a search, and goes on from there as more arrive. */
import { sleep } from "../../system/timers.ts";
import { rowAt, rowsOf, type Steps } from "./steps.ts";

/** A search gives way this often, so that neither typing nor a call stalls. */
const SLICE_MS = 12;

/** Each word as it is typed, and as it stands inside a JSON string. */
function patternsOf(search: string): string[] {
  return search.split(/\s+/).filter(Boolean).map((word) =>
    [...new Set([JSON.stringify(word).slice(1, -1), word])]
      .map((spelling) => spelling.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")
  );
}

/** Matches any word of `search`, as its one group. */
export function anyWordOf(search: string): RegExp | undefined {
  const patterns = patternsOf(search);
  return patterns.length > 0 ? new RegExp(`(${patterns.join("|")})`, "gi") : undefined;
}

export class Search {
  readonly hits: Set<number> = new Set();
  readonly #steps: Steps;
  readonly #words: RegExp[];
  #next = 0;

  constructor(steps: Steps, search: string) {
    this.#steps = steps;
    this.#words = patternsOf(search).map((pattern) => new RegExp(pattern, "i"));
  }

  /** Reads the steps that it has not read yet. */
  async catchUp(signal?: AbortSignal): Promise<void> {
    while (!this.#readUntil(performance.now() + SLICE_MS)) await sleep(0, signal);
    for (const index of this.hits) {
      if (index >= this.#steps.first) break;
      this.hits.delete(index);
    }
  }

  #readUntil(pause: number): boolean {
    const steps = this.#steps;
    this.#next = Math.max(this.#next, steps.first);
    for (let row; (row = rowAt(steps, this.#next));) {
      const index = row.partOf ?? this.#next;
      this.#next++;
      // A piece of stderr is read at its last line.
      if (rowAt(steps, this.#next)?.partOf === index) continue;
      const texts = this.#textsOf(index);
      if (this.#words.every((word) => texts.some((text) => word.test(text)))) this.hits.add(index);
      if (performance.now() > pause) return false;
    }
    return true;
  }

  #textsOf(index: number): string[] {
    const steps = this.#steps;
    const rows = rowsOf(steps, index);
    const { title, method = "", detail, carrier, from } = rows[0]!;
    // A message stands in for the headers that it was sent with.
    const request = rowAt(steps, carrier);
    const http = request?.from === from ? request : rowAt(steps, request?.partner);
    if (http) rows.push(http);
    return [title, method, detail, ...rows.map((row) => steps.payloadOf(row))];
  }
}
