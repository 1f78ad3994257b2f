/** Tells for whose work a trace event happened, where several share one connection. */
import { AsyncLocalStorage } from "node:async_hooks";
import { cancelledBy, isReply, paramsOf, partsOf, wantsReply } from "../../protocol/jsonrpc.ts";
import { metaOf } from "../../protocol/meta.ts";
import { PendingRequests } from "../../protocol/pending.ts";
import type { MessageEvent, UntimedEvent } from "../../trace/event.ts";

const OF_A_PROCESS: UntimedEvent["type"][] = ["stderr", "stray", "exit"];

export class RequestOwners<Owner> {
  readonly #working = new AsyncLocalStorage<Owner>();
  readonly #requests = new PendingRequests<{ owner: Owner; server: string; token: unknown }>();

  /** The requests that `work` makes, at once or later, are `owner`'s. */
  workFor<Result>(owner: Owner, work: () => Result): Result {
    return this.#working.run(owner, work);
  }

  /** To be called once for each event, as it is emitted. What a process writes has no owner. */
  ownerOf(event: UntimedEvent): Owner | undefined {
    if (event.type === "message") return this.#ownerOfMessage(event);
    return OF_A_PROCESS.includes(event.type) ? undefined : this.#working.getStore();
  }

  #ownerOfMessage({ server, from, message }: MessageEvent): Owner | undefined {
    const [part = {}] = partsOf(message);
    if (from === "client") {
      const owner = this.#requests.remove([server, cancelledBy(part)])?.owner ??
        this.#working.getStore();
      if (owner && wantsReply(part)) {
        this.#requests.add([server, part.id], { owner, server, token: metaOf(part).progressToken });
      }
      return owner;
    }
    if (isReply(part)) return this.#requests.remove([server, part.id])?.owner;
    const { progressToken } = paramsOf(part);
    if (progressToken === undefined) return undefined;
    return this.#requests.values().find((one) =>
      one.server === server && one.token === progressToken
    )?.owner;
  }
}
