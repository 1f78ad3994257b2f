/** An id or a progress token as its JSON text, in which 1 and "1" differ. */
export function idKey(id: unknown): string {
  return JSON.stringify(id ?? null);
}

/** Most ids are numbers, and making text of them would slow a server's plainest calls. */
function mapKey(id: unknown): string | number {
  return typeof id === "number" ? id : idKey(id);
}

/** The requests that wait for a reply, by their ids, the oldest first. */
export class PendingRequests<T> {
  readonly #waiting = new Map<string | number, T>();

  get size(): number {
    return this.#waiting.size;
  }

  values(): MapIterator<T> {
    return this.#waiting.values();
  }

  add(id: unknown, request: T): void {
    this.#waiting.set(mapKey(id), request);
  }

  get(id: unknown): T | undefined {
    return this.#waiting.get(mapKey(id));
  }

  remove(id: unknown): T | undefined {
    const key = mapKey(id);
    const request = this.#waiting.get(key);
    this.#waiting.delete(key);
    return request;
  }

  /** Some servers turn an id that is a number into a string. */
  forReply(id: unknown): T | undefined {
    return this.get(id) ?? (typeof id === "string" && id !== "" ? this.get(Number(id)) : undefined);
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
