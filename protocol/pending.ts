/** An id or a progress token as its JSON text, in which 1 and "1" differ. */
export function idKey(id: unknown): string {
  return JSON.stringify(id ?? null);
}

/** The requests that wait for a reply, by their ids, the oldest first. */
export class PendingRequests<T> {
  readonly #waiting = new Map<string, T>();

  get size(): number {
    return this.#waiting.size;
  }

  values(): MapIterator<T> {
    return this.#waiting.values();
  }

  add(id: unknown, request: T): void {
    this.#waiting.set(idKey(id), request);
  }

  get(id: unknown): T | undefined {
    return this.#waiting.get(idKey(id));
  }

  remove(id: unknown): T | undefined {
    const request = this.get(id);
    this.#waiting.delete(idKey(id));
    return request;
  }

  /** Removes the request that a reply answers. An error with no id answers one that is alone. */
  takeReply(id: unknown): T | undefined {
    if ((id ?? null) !== null) return this.remove(id);
    if (this.size !== 1) return undefined;
    const [request] = this.values();
    this.#waiting.clear();
    return request;
  }
}
