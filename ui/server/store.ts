import { sleep } from "../../system/timers.ts";
import type { CollectionName, Collections, StateChange } from "../state.ts";

/** Changes that follow each other within this time reach a page together. */
const BATCH_MS = 25;

interface Follower {
  /** Only the latest value of each item waits, so a slow page costs no more than the state. */
  waiting: Map<string, StateChange>;
  wake(): void;
}

/** The state that pages mirror. */
export class Store {
  readonly #items = new Map<string, StateChange>();
  readonly #followers = new Set<Follower>();
  #ids = 0;

  /** An id that no other item has. */
  newId(prefix: string): string {
    return `${prefix}${++this.#ids}`;
  }

  /** Call it again after changing `value`. */
  set<Name extends CollectionName>(name: Name, value: Collections[Name]): void {
    this.#change([name, value.id, value]);
  }

  remove(name: CollectionName, id: string): void {
    this.#change([name, id, null]);
  }

  /** Gives the whole state, and then each batch of changes, until `signal` fires. */
  async *follow(signal: AbortSignal): AsyncGenerator<StateChange[]> {
    const follower: Follower = { waiting: new Map(), wake: () => {} };
    this.#followers.add(follower);
    const stop = (): void => (this.#followers.delete(follower), follower.wake());
    signal.addEventListener("abort", stop);
    try {
      yield [...this.#items.values()];
      while (!signal.aborted) {
        if (follower.waiting.size === 0) {
          await new Promise<void>((resolve) => follower.wake = resolve);
        }
        const changes = [...follower.waiting.values()];
        follower.waiting.clear();
        yield changes;
        await sleep(BATCH_MS);
      }
    } finally {
      signal.removeEventListener("abort", stop);
      stop();
    }
  }

  #change(change: StateChange): void {
    const key = `${change[0]} ${change[1]}`;
    if (change[2]) this.#items.set(key, change);
    else this.#items.delete(key);
    for (const { waiting, wake } of this.#followers) {
      waiting.set(key, change);
      wake();
    }
  }
}
