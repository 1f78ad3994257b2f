import type { JsonObject } from "../protocol/json.ts";
import type { Operation } from "./operation.ts";

/** A request that waits for its reply. */
export interface Pending {
  method: string;
  operation: Operation;
  reply: Promise<unknown>;
  /** Does nothing after the first time. */
  settle(outcome: JsonObject | Error): void;
  /** What was wrong with a message that may have been its reply. */
  problem?: Error;
  isSettled?: true;
}

/** Resolves when no more than `count` of the requests still wait. */
export function untilAtMost(count: number, requests: Pending[]): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const look = (): unknown =>
    requests.filter(({ isSettled }) => !isSettled).length <= count && resolve();
  for (const { reply } of requests) reply.then(look, look);
  look();
  return promise;
}

interface Entry {
  candidates: Pending[];
  outcomeFor(pending: Pending): JsonObject | Error;
  /** The server was told, so the next candidate that it answers is the one. */
  goesToNext?: boolean;
}

/**
 * Failures that do not say which request they are about, such as an error with no id. Each waits
 * until the other candidates have been answered, so that it never ends the wrong request.
 */
export class Unclaimed {
  #entries: Entry[] = [];

  add(candidates: Pending[], outcomeFor: Entry["outcomeFor"]): Entry {
    const entry = { candidates, outcomeFor };
    this.#entries.push(entry);
    this.#assign();
    return entry;
  }

  ruleOut(pending: Pending): void {
    pending.isSettled = true;
    if (this.#entries.length > 0) this.#assign();
  }

  /** The outcome that takes the place of the reply which has just come for `pending`. */
  takeFor(pending: Pending): JsonObject | Error | undefined {
    const index = this.#entries.findIndex((one) =>
      one.goesToNext && one.candidates.includes(pending)
    );
    return index < 0 ? undefined : this.#entries.splice(index, 1)[0]!.outcomeFor(pending);
  }

  #assign(): void {
    for (const entry of this.#entries) {
      entry.candidates = entry.candidates.filter((one) => !one.isSettled);
    }
    const entries = this.#entries = this.#entries.filter(({ candidates }) => candidates.length > 0);
    const waiting = new Set(entries.flatMap(({ candidates }) => candidates));
    const entry = entries.find(({ candidates }) => candidates.length === 1) ??
      (entries.length >= waiting.size ? entries[0] : undefined);
    if (!entry) return;
    entries.splice(entries.indexOf(entry), 1);
    // Settling one rules it out for the others, which are then looked at again.
    entry.candidates[0]!.settle(entry.outcomeFor(entry.candidates[0]!));
  }
}
