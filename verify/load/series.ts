import { Latencies } from "./latencies.ts";
import { type Point, rounded } from "./result.ts";

export const MAX_POINTS = 600;

function higher(one: number | null, other: number | null): number | null {
  return one === null || other === null ? one ?? other : Math.max(one, other);
}

/** Rate and latency over time. When it is full, its intervals double, so it never grows. */
export class Series {
  points: Point[] = [];
  readonly #latencies = new Latencies();
  #intervalSeconds: number;
  #errors = 0;

  constructor(intervalSeconds: number) {
    this.#intervalSeconds = intervalSeconds;
  }

  add(ms: number, isError: boolean): void {
    this.#latencies.add(ms);
    if (isError) this.#errors++;
  }

  /** Ends the present interval if it is over. The last one also ends if it is long enough to tell. */
  advance(at: number, isLast: boolean = false): void {
    const seconds = at - (this.points.at(-1)?.at ?? 0);
    const { count } = this.#latencies;
    if (isLast ? count === 0 : seconds < this.#intervalSeconds * 0.9) return;
    const { p50, p99, max } = count > 0
      ? this.#latencies.summary()
      : { p50: null, p99: null, max: null };
    const isShort = seconds < this.#intervalSeconds / 2 && this.points.length > 0;
    this.points.push({
      at: rounded(at, 3),
      perSecond: rounded(count / seconds),
      errorsPerSecond: rounded(this.#errors / seconds),
      ...{ p50, p99, max },
    });
    this.#latencies.clear();
    this.#errors = 0;
    if (isShort) this.points.splice(-2, 2, this.#joined(this.points.length - 2));
    if (this.points.length < MAX_POINTS) return;
    this.points = Array.from({ length: MAX_POINTS / 2 }, (_, index) => this.#joined(2 * index));
    this.#intervalSeconds *= 2;
  }

  /** Percentiles cannot be added up. The higher is kept, so that no stall drops out of a chart. */
  #joined(index: number): Point {
    const [one, next] = [this.points[index]!, this.points[index + 1]!];
    const from = this.points[index - 1]?.at ?? 0;
    const share = (one.at - from) / (next.at - from);
    const mean = (key: "perSecond" | "errorsPerSecond"): number =>
      rounded(one[key] * share + next[key] * (1 - share));
    return {
      at: next.at,
      perSecond: mean("perSecond"),
      errorsPerSecond: mean("errorsPerSecond"),
      p50: higher(one.p50, next.p50),
      p99: higher(one.p99, next.p99),
      max: higher(one.max, next.max),
    };
  }
}
