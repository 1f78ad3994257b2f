import type { JsonObject } from "../protocol/json.ts";
import type { Operation } from "./operation.ts";

/** A request that waits for its reply. */
export interface Pending {
  method: string;
  operation: Operation;
  reply: Promise<unknown>;
  /** Does nothing after the first time. */
  settle(outcome: JsonObject | Error): void;
  isSettled?: true;
  /** What was wrong with a message that may have been its reply. */
  problem?: Error;
}

const isWaiting = ({ isSettled }: Pending): boolean => !isSettled;

/** Resolves when no more than `count` of the requests still wait. */
export function untilAtMost(count: number, requests: Pending[]): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const check = (): void => {
    if (requests.filter(isWaiting).length <= count) resolve();
  };
  for (const { reply } of requests) reply.then(check, check);
  check();
  return promise;
}

/**
 * Failures that do not say which request they are about, such as an error with no id. Each waits
 * until the other candidates have been answered, so that it never ends the wrong request.
 */
export class Unclaimed {
  readonly #entries = new Set<{ candidates: Pending[]; fail(pending: Pending): void }>();

  /** Returns the function that takes the failure back, and says whether it was still waiting. */
  add(candidates: Pending[], fail: (pending: Pending) => void): () => boolean {
    const entry = { candidates, fail };
    this.#entries.add(entry);
    this.assign();
    return () => this.#entries.delete(entry);
  }

  /** To be called whenever a request has been settled. */
  assign(): void {
    const entries = [...this.#entries];
    const waiting = new Set(entries.flatMap(({ candidates }) => candidates.filter(isWaiting)));
    for (const entry of entries) {
      const [first, second] = entry.candidates.filter(isWaiting);
      if (second && entries.length < waiting.size) continue;
      this.#entries.delete(entry);
      return first ? entry.fail(first) : this.assign();
    }
  }
}
