import { Failure } from "../failure.ts";
import type { JsonObject } from "../protocol/json.ts";
import type { Task } from "../protocol/tasks.ts";
import { abortable, after } from "../system/timers.ts";
import type { Handler } from "./handlers.ts";

export const DEFAULT_TIMEOUT_MS = 60_000;

/** A session has these too. A request's own take their place, except that both signals hold. */
export interface RequestOptions {
  /** How long the server may stay silent. Progress starts it anew. */
  timeoutMs?: number;
  /** With null, not even the session's signal ends the request. */
  signal?: AbortSignal | null;
  /** A request's own handlers answer for it, but add no capability. */
  handlers?: Handler[];
  /** A result that asks for input is given as it is, for a caller that answers by itself. */
  isOneRound?: boolean;
  /** Hears each answer that the server gets to a question about this request. */
  onAnswer?(answer: JsonObject): void;
  /** False keeps a call from becoming a task. */
  allowsTask?: boolean;
  /** A call that becomes a task is not waited for: its result is the one that names the task. */
  isDetached?: boolean;
  /** Hears of a call's task when it starts, and whenever its status changes. */
  onTask?(task: Task): void;
  /** A request's own gets the notifications that are known to be about it. */
  onNotification?(method: string, params: JsonObject): void;
}

/** One thing that a caller waits for, however many requests it takes. */
export class Operation {
  readonly options: RequestOptions;
  readonly #stop = new AbortController();
  /** Fires with the `Failure` that ends the operation early. */
  readonly signal: AbortSignal = this.#stop.signal;
  readonly #onSilence: () => void;
  #cancelTimer = (): void => {};
  #pauses = 0;

  constructor(options: RequestOptions, timeoutFailure: () => Failure) {
    this.options = options;
    this.#onSilence = () => this.fail(timeoutFailure());
  }

  fail(failure: unknown): void {
    this.#stop.abort(failure);
  }

  resetTimer(): void {
    this.#cancelTimer();
    if (this.#pauses > 0) return;
    this.#cancelTimer = after(this.options.timeoutMs ?? DEFAULT_TIMEOUT_MS, this.#onSilence);
  }

  /** The time that a person takes is no silence of the server. Without `until`, the timer ends. */
  pauseTimer(until?: Promise<unknown>): void {
    this.#pauses++;
    this.#cancelTimer();
    until?.catch(() => {}).then(() => {
      this.#pauses--;
      this.resetTimer();
    });
  }

  async run<T>(signals: AbortSignal[], work: () => Promise<T>): Promise<T> {
    const interrupt = (): void => {
      // The cause, such as a step's time limit, goes to the server and into the trace.
      const cause = signals.map(({ reason }) => reason).find((one) => one instanceof Failure);
      this.fail(cause ?? new Failure("interrupted", "Interrupted."));
    };
    for (const signal of signals) signal.addEventListener("abort", interrupt);
    try {
      if (signals.some(({ aborted }) => aborted)) interrupt();
      this.resetTimer();
      return await abortable(work(), this.signal);
    } finally {
      this.pauseTimer();
      for (const signal of signals) signal.removeEventListener("abort", interrupt);
    }
  }
}
