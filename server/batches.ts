/** JSON-RPC batches, which 2025-06-18 removed from the protocol. */
import { PendingRequests } from "../protocol/pending.ts";
import { LEGACY_VERSIONS } from "../protocol/versions.ts";

export const LAST_BATCH_VERSION = "2025-03-26";
export const BATCH_REFUSAL =
  `Invalid request: a batch needs protocol version ${LAST_BATCH_VERSION} or an earlier one`;

export function allowsBatches(version: unknown): boolean {
  return typeof version === "string" && LEGACY_VERSIONS.includes(version) &&
    version <= LAST_BATCH_VERSION;
}

interface Batch {
  unanswered: number;
  replies: string[];
  onComplete(replies: string[]): void;
}

/** The batches of one connection that still have a request running. */
export class PendingBatches {
  readonly #requests = new PendingRequests<Batch>();

  /** `onComplete` runs when each of `ids` has been answered or cancelled. */
  add(ids: unknown[], onComplete: Batch["onComplete"]): void {
    const batch: Batch = { unanswered: 0, replies: [], onComplete };
    for (const id of ids) {
      if (this.has(id)) continue;
      this.#requests.add(id, batch);
      batch.unanswered++;
    }
    if (batch.unanswered === 0) onComplete([]);
  }

  has(id: unknown): boolean {
    return this.#requests.size > 0 && this.#requests.get(id) !== undefined;
  }

  /** Ends a request, with its reply if it has one. Says whether it was part of a batch. */
  settle(id: unknown, reply?: string): boolean {
    if (!this.has(id)) return false;
    const batch = this.#requests.remove(id)!;
    if (reply !== undefined) batch.replies.push(reply);
    if (--batch.unanswered === 0) batch.onComplete(batch.replies);
    return true;
  }
}
