import { Failure } from "../failure.ts";
import type { JsonObject } from "../protocol/json.ts";
import { abortable } from "../system/timers.ts";
import { TimeoutFailure } from "./failures.ts";
import type { Handler } from "./handlers.ts";
import { IdleTimer } from "./idle-timer.ts";

export const DEFAULT_TIMEOUT_MS = 60_000;

/** A session has these too. A request's own take their place, and both signals hold. */
export interface RequestOptions {
  /** How long the server may stay silent. Progress starts it anew. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** A request's own handlers answer for it, but add no capability. */
  handlers?: Handler[];
  /** A request's own gets the notifications that are known to be about it. */
  onNotification?(method: string, params: JsonObject): void;
}

/** One thing that a caller waits for, however many requests it takes. */
export class Operation {
  readonly timer: IdleTimer;
  readonly options: RequestOptions;
  readonly #stop = new AbortController();
  readonly #session: RequestOptions;

  /** `what` completes "the server did not answer …". */
  constructor(
    what: string,
    options: RequestOptions,
    session: RequestOptions,
    stderr: () => string[],
  ) {
    const ms = options.timeoutMs ?? session.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.options = options;
    this.#session = session;
    this.timer = new IdleTimer(ms, () => {
      const message = `The server did not answer ${what} within ${ms / 1000} s.`;
      const hint = "Give it longer with --timeout SECONDS, or watch the wire with --trace.";
      this.fail(new TimeoutFailure("unreachable", message, { details: stderr(), hint }));
    });
  }

  /** Fires with the `Failure` that ends the operation early. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  fail(failure: unknown): void {
    this.#stop.abort(failure);
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    const signals = [this.#session.signal, this.options.signal];
    const interrupt = (): void => this.fail(new Failure("interrupted", "Interrupted."));
    for (const signal of signals) signal?.addEventListener("abort", interrupt);
    try {
      if (signals.some((signal) => signal?.aborted)) interrupt();
      this.signal.throwIfAborted();
      return await abortable(work(), this.signal);
    } finally {
      this.timer.stop();
      for (const signal of signals) signal?.removeEventListener("abort", interrupt);
    }
  }
}
