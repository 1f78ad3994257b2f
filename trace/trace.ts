import { mayBeRespelt, parseVerbatim } from "../protocol/json-text.ts";
import type { RawMessage } from "../protocol/message.ts";
import type { MessageEvent, TraceEvent, UntimedEvent } from "./event.ts";
import { Secrets } from "./secrets.ts";

type MessageOrigin = Pick<MessageEvent, "server" | "from" | "channel">;

type TraceReader = (event: TraceEvent) => void;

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
    return () => this.#readers.delete(reader);
  }

  nextExchange(): number {
    return ++this.#exchanges;
  }

  /** Emits a message, each message of a batch, or text that is none. */
  message({ server, from, channel }: MessageOrigin, { text, value }: RawMessage): void {
    if (!this.active) return;
    if (value === undefined) return this.emit({ type: "stray", server, from, text });
    const isRespelt = mayBeRespelt(text);
    const emit = (message: unknown, text?: string): void =>
      this.emit({
        type: "message",
        server,
        from,
        message,
        ...channel && { channel },
        ...isRespelt && { text },
      });
    if (!Array.isArray(value) || value.length === 0) return emit(value, text);
    const written = isRespelt ? parseVerbatim(text) as unknown[] : [];
    value.forEach((message, index) => emit(message, JSON.stringify(written[index])));
  }

  emit(untimed: UntimedEvent): void {
    if (!this.active) return;
    const at = Math.round((performance.now() - this.#began) * 100) / 100;
    const event = { at, ...this.secrets.redactEvent(untimed) };
    for (const reader of this.#readers) reader(event);
  }
}
