/** Gives each caller of a lasting session the trace events of its own requests. */
import { AsyncLocalStorage } from "node:async_hooks";
import { cancelledBy, isReply, paramsOf, partsOf, wantsReply } from "../../protocol/jsonrpc.ts";
import { metaOf } from "../../protocol/meta.ts";
import { PendingRequests } from "../../protocol/pending.ts";
import type { TraceEvent } from "../../trace/event.ts";
import type { Trace } from "../../trace/trace.ts";
import type { Caller } from "./caller.ts";

export class CallerTraces {
  readonly #trace: Trace;
  readonly #callers: Set<Caller>;
  /** The caller for whom the code that emits an event is working. */
  readonly #working = new AsyncLocalStorage<Caller>();
  readonly #requests = new PendingRequests<{ caller: Caller; token: unknown }>();
  #unsubscribe: (() => void) | undefined;

  constructor(trace: Trace, callers: Set<Caller>) {
    this.#trace = trace;
    this.#callers = callers;
  }

  workFor(caller: Caller, work: () => void): void {
    this.#working.run(caller, work);
  }

  /** To be called when a caller has come, gone or switched its trace. No reader means no cost. */
  update(): void {
    const isWanted = this.#callers.values().some(({ isTraced }) => isTraced);
    if (isWanted) this.#unsubscribe ??= this.#trace.subscribe((event) => this.#passOn(event));
    else this.#unsubscribe = void this.#unsubscribe?.();
  }

  #passOn({ at: _at, ...event }: TraceEvent): void {
    const owner = event.type === "message"
      ? this.#ownerOf(event.from, event.message)
      : this.#ownerOfOther(event.type);
    for (const caller of this.#callers) {
      // What belongs to no request, such as stderr, may be about any.
      if (caller.isTraced && caller === (owner ?? caller)) {
        caller.control({ mcplab: "event", event });
      }
    }
  }

  #ownerOfOther(type: TraceEvent["type"]): Caller | undefined {
    return type.startsWith("http-") || type === "note" ? this.#working.getStore() : undefined;
  }

  #ownerOf(from: string, message: unknown): Caller | undefined {
    const [part = {}] = partsOf(message);
    if (from === "client") {
      const caller = this.#requests.remove(cancelledBy(part))?.caller ?? this.#working.getStore();
      if (caller && wantsReply(part)) {
        this.#requests.add(part.id, { caller, token: metaOf(part).progressToken });
      }
      return caller;
    }
    if (isReply(part)) return this.#requests.takeReply(part.id)?.caller;
    const { progressToken } = paramsOf(part);
    return this.#requests.values().find(({ token }) =>
      token !== undefined && token === progressToken
    )?.caller;
  }
}
