import { asText } from "../protocol/json.ts";
import { TimeoutFailure } from "./failures.ts";
import { DEFAULT_TIMEOUT_MS, Operation, type RequestOptions } from "./operation.ts";

/** The operations of one session that are under way. It gives each its token, timeout and signals. */
export class Operations {
  readonly #ofSession: RequestOptions;
  readonly #lastStderr: () => string[] | undefined;
  readonly #byToken = new Map<string, Operation>();
  /** The sign-ins that are under way. */
  readonly #pauses = new Set<Promise<unknown>>();
  #defaults: RequestOptions = {};
  #tokens = 0;
  #waits = 0;

  constructor(ofSession: RequestOptions, lastStderr: () => string[] | undefined) {
    this.#ofSession = ofSession;
    this.#lastStderr = lastStderr;
  }

  useDefaults(options: RequestOptions): Disposable {
    this.#defaults = options;
    return { [Symbol.dispose]: () => this.#defaults = {} };
  }

  withToken(progressToken: unknown): Operation | undefined {
    return this.#byToken.get(asText(progressToken));
  }

  /** `what` names the request in the message of a timeout. */
  run<T>(
    what: string,
    options: RequestOptions,
    work: (operation: Operation, progressToken: number) => Promise<T>,
  ): Promise<T> {
    const timeoutMs = options.timeoutMs ?? this.#defaults.timeoutMs ?? this.#ofSession.timeoutMs ??
      DEFAULT_TIMEOUT_MS;
    const operation = new Operation(
      { handlers: this.#defaults.handlers, ...options, timeoutMs },
      () => new TimeoutFailure(what, timeoutMs, this.#lastStderr()),
    );
    // How many waits there are depends on timing, which must not show in the tokens.
    const token = what ? ++this.#tokens : --this.#waits;
    this.#byToken.set(String(token), operation);
    for (const pause of this.#pauses) operation.pauseTimer(pause);
    return operation.run(this.#signalsOf(options), () => work(operation, token))
      .finally(() => this.#byToken.delete(String(token)));
  }

  /** As `run`, for work that sends no request. */
  wait<T>(options: RequestOptions, work: (operation: Operation) => Promise<T>): Promise<T> {
    return this.run("", options, work);
  }

  /** Stops every timer until `waiting` ends, also those of operations that begin meanwhile. */
  pauseTimers<T>(waiting: Promise<T>): Promise<T> {
    for (const operation of this.#byToken.values()) operation.pauseTimer(waiting);
    this.#pauses.add(waiting);
    return waiting.finally(() => this.#pauses.delete(waiting));
  }

  #signalsOf({ signal }: RequestOptions): AbortSignal[] {
    return signal === null
      ? []
      : [this.#ofSession.signal, this.#defaults.signal, signal].flatMap((one) => one ?? []);
  }
}
