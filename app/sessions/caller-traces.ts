/** Gives each caller of a lasting session the trace events of its own requests. */
import type { TraceEvent } from "../../trace/event.ts";
import type { Trace } from "../../trace/trace.ts";
import { RequestOwners } from "../timeline/request-owners.ts";
import type { Caller } from "./caller.ts";

export class CallerTraces {
  readonly #trace: Trace;
  readonly #callers: Set<Caller>;
  readonly #owners = new RequestOwners<Caller>();
  #unsubscribe: (() => void) | undefined;

  constructor(trace: Trace, callers: Set<Caller>) {
    this.#trace = trace;
    this.#callers = callers;
  }

  workFor(caller: Caller, work: () => void): void {
    this.#owners.workFor(caller, work);
  }

  /** To be called when a caller has come, gone or switched its trace. No reader means no cost. */
  update(): void {
    const isWanted = this.#callers.values().some(({ isTraced }) => isTraced);
    if (isWanted) this.#unsubscribe ??= this.#trace.subscribe((event) => this.#passOn(event));
    else {
      this.#unsubscribe?.();
      this.#unsubscribe = undefined;
    }
  }

  #passOn({ at: _at, ...event }: TraceEvent): void {
    const owner = this.#owners.ownerOf(event);
    for (const caller of this.#callers) {
      // What belongs to no request, such as stderr, may be about any.
      if (caller.isTraced && caller === (owner ?? caller)) {
        caller.control({ mcplab: "event", event });
      }
    }
  }
}
