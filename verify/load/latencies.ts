import { build } from "hdr-histogram-js";
import type { LatencyMs } from "./result.ts";

/** Times to three significant digits, in memory that does not grow with their number. */
export class Latencies {
  readonly #microseconds = build({ numberOfSignificantValueDigits: 3 });
  #longest = 0;

  get count(): number {
    return this.#microseconds.totalCount;
  }

  add(ms: number): void {
    const microseconds = Math.max(1, Math.round(ms * 1000));
    this.#microseconds.recordValue(microseconds);
    this.#longest = Math.max(this.#longest, microseconds);
  }

  clear(): void {
    this.#microseconds.reset();
    this.#longest = 0;
  }

  summary(): LatencyMs {
    const at = (percentile: number): number =>
      Math.min(this.#microseconds.getValueAtPercentile(percentile), this.#longest) / 1000;
    return { p50: at(50), p90: at(90), p99: at(99), p999: at(99.9), max: this.#longest / 1000 };
  }
}
