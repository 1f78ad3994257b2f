import type { TraceEvent, UntimedEvent } from "./event.ts";
import { Secrets } from "./secrets.ts";

export type TraceReader = (event: TraceEvent) => void;

/** The one stream of everything that happens in a run. Readers only ever see it redacted. */
export class Trace {
  readonly secrets: Secrets;
  readonly #readers = new Set<TraceReader>();
  readonly #began = performance.now();
  #exchanges = 0;

  constructor(secrets: Secrets = new Secrets()) {
    this.secrets = secrets;
  }

  /** False while nobody reads, so that a hot path can skip building events. */
  get active(): boolean {
    return this.#readers.size > 0;
  }

  /** Returns the function that ends the subscription. */
  subscribe(reader: TraceReader): () => void {
    this.#readers.add(reader);
    return () => void this.#readers.delete(reader);
  }

  nextExchange(): number {
    return ++this.#exchanges;
  }

  emit(untimed: UntimedEvent): void {
    if (!this.active) return;
    const at = Math.round((performance.now() - this.#began) * 100) / 100;
    const event = { at, ...this.secrets.redactEvent(untimed) };
    for (const reader of this.#readers) reader(event);
  }
}
