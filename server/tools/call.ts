/** One call of a tool, a prompt or a resource: the function that the direct path and the SDK path both run. */
import type { JsonObject } from "../../protocol/json.ts";
import type { RequestId } from "../../protocol/jsonrpc.ts";
import type { RunContext } from "../definition.ts";
import type { CallStatus, Host } from "../host.ts";
import { ToolError } from "../tool-error.ts";
import type { Callee, ErrorReply } from "./callee.ts";

/** What a transport lends to a call. */
export interface Caller {
  id: RequestId;
  progressToken?: RequestId;
  notify(notification: { method: string; params: JsonObject }): unknown;
  /** Fires when the caller leaves. Watching a socket costs time, so it is asked for on demand. */
  left?(): AbortSignal;
  /** Gives the answer if it is there already. */
  answer?: (...elicitation: Parameters<RunContext["ask"]>) => Promise<unknown>;
  /** Present where the call is to become a task, once its input is ready. */
  startTask?(): Promise<void>;
  /** A task has its lifetime in place of the call's time limit. */
  isTask?(): boolean;
}

/** A call ends in a result, in an elicitation that has no answer yet, or in nothing. */
export type CallOutcome<Result> = Result | "asked" | "cancelled";

type Interruption = "asked" | "cancelled" | "timeout";

export class Call<Result extends object = JsonObject | ErrorReply> implements RunContext {
  /** How it ended, once it has. */
  status: CallStatus | undefined;
  readonly #host: Host;
  readonly #callee: Callee<Result>;
  readonly #caller: Caller;
  #controller: AbortController | undefined;
  #interruption: Interruption | undefined;
  #wake: ((nothing: undefined) => void) | undefined;
  #ended = false;

  constructor(host: Host, callee: Callee<Result>, caller: Caller) {
    this.#host = host;
    this.#callee = callee;
    this.#caller = caller;
  }

  // These three are getters, so that `run` can destructure them and pays only for what it uses.
  get signal(): AbortSignal {
    if (this.#controller) return this.#controller.signal;
    this.#controller = new AbortController();
    if (this.#interruption) this.#abort();
    else if (!this.#ended) this.watchCaller();
    return this.#controller.signal;
  }

  get progress(): RunContext["progress"] {
    return async (progress, total, message) => {
      const { progressToken } = this.#caller;
      if (progressToken === undefined || this.#ended || this.#interruption) return;
      const params = { progressToken, progress, total, message };
      await this.#caller.notify({ method: "notifications/progress", params });
    };
  }

  get ask(): RunContext["ask"] {
    return async (message, form) => {
      const answer = await this.#caller.answer?.(message, form);
      if (answer) return answer as never;
      this.#interrupt("asked");
      throw this.signal.reason;
    };
  }

  watchCaller(): void {
    const left = this.#caller.left?.();
    if (left?.aborted) this.cancel();
    else left?.addEventListener("abort", () => this.cancel(), { once: true });
  }

  cancel(): void {
    this.#interrupt("cancelled");
  }

  /** Never throws, and writes a tool's line to the log. */
  async run(args: JsonObject): Promise<CallOutcome<Result>> {
    const began = performance.now();
    const callee = this.#callee;
    const { name } = callee;
    let status: CallStatus = "invalid";
    let outcome: CallOutcome<Result>;
    try {
      const parsed = await callee.parse(args);
      if ("problem" in parsed) outcome = callee.failureOf(parsed.problem, true);
      else {
        const running = this.#interruption ??
          (callee.prepare ? this.#prepareAndRun(parsed.input) : callee.run(parsed.input, this));
        const returned = isThenable(running) ? await this.#bounded(running) : running;
        outcome = this.#interruption ? "cancelled" : await callee.resultOf(returned);
        status = outcome !== "cancelled" && "isError" in outcome && outcome.isError
          ? "error"
          : "ok";
      }
    } catch (error) {
      status = error instanceof ToolError ? "error" : "failed";
      outcome = this.#interruption
        ? "cancelled"
        : callee.failureOf(this.#host.explain(error, name), false);
    }
    this.#ended = true;
    if (this.#interruption) {
      status = this.#interruption;
      outcome = status === "timeout" ? callee.failureOf(this.#host.timeIsUp(name), false) : status;
    }
    // An elicitation on the direct path is sent again by the SDK path, which logs it.
    if (callee.method === "tools/call" && (status !== "asked" || this.#caller.answer)) {
      this.#host.log.call(this.#caller.id, name, status, performance.now() - began);
    }
    this.status = status;
    return outcome;
  }

  async #prepareAndRun(given: JsonObject): Promise<unknown> {
    const input = await this.#callee.prepare!(given, this);
    if (!this.#interruption) await this.#caller.startTask?.();
    return this.#interruption ?? this.#callee.run(input, this);
  }

  /** Waits for `running`, but not past an interruption, which a tool is free to ignore. */
  async #bounded(running: PromiseLike<unknown>): Promise<unknown> {
    const deadline = this.#host.deadlines.start(() =>
      this.#caller.isTask?.() || this.#interrupt("timeout")
    );
    try {
      return await new Promise((resolve, reject) => {
        // No closure here: V8 puts one that is assigned to a field straight into the old heap.
        this.#wake = resolve;
        running.then(resolve, reject);
        if (this.#interruption) resolve(undefined);
      });
    } finally {
      deadline.stop();
    }
  }

  #interrupt(reason: Interruption): void {
    if (this.#ended || this.#interruption) return;
    this.#interruption = reason;
    this.#abort();
    this.#wake?.(undefined);
  }

  #abort(): void {
    const name = this.#interruption === "timeout" ? "TimeoutError" : "AbortError";
    this.#controller?.abort(new DOMException(`The call ended: ${this.#interruption}.`, name));
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}
