import type { Failure } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { cancelledBy, isReply, partsOf, wantsReply } from "../../protocol/jsonrpc.ts";
import { asLine, parseMessage, type RawMessage } from "../../protocol/message.ts";
import { PendingRequests } from "../../protocol/pending.ts";
import type { Connector, Transport } from "../../transport/transport.ts";
import { errorReply } from "./errors.ts";

/** A client that speaks in lines, in front of a server that is no process. */
export class StdioFront {
  readonly transport: Transport;
  readonly #write: (line: string) => void;
  readonly #owed = new PendingRequests<JsonObject>();
  #onReply = (): void => {};

  constructor(connect: Connector, write: (line: string) => void) {
    this.#write = write;
    this.transport = connect({ onMessage: (message) => this.#toClient(message) });
  }

  receive(line: string): void {
    if (line.trim() === "") return;
    const message = parseMessage(line);
    const parts = partsOf(message.value);
    for (const part of parts) {
      if (wantsReply(part)) this.#owed.add(part.id, part);
      else this.#owed.remove(cancelledBy(part));
    }
    this.transport.send(message).catch((failure) => this.fail(failure, parts));
  }

  /** Answers the requests that are still owed a reply with the cause. */
  fail(failure: Failure, requests: JsonObject[] = [...this.#owed.values()]): void {
    for (const request of requests.filter((one) => this.#owed.get(one.id) === one)) {
      this.#toClient(errorReply(request.id, failure));
    }
  }

  /** Resolves when no request but a subscription waits for its reply. */
  async idle(): Promise<void> {
    while (this.#owed.values().some(({ method }) => method !== "subscriptions/listen")) {
      await new Promise<void>((resolve) => this.#onReply = resolve);
    }
  }

  #toClient({ text, value }: RawMessage): void {
    this.#write(`${asLine(text)}\n`);
    for (const { id } of partsOf(value).filter(isReply)) this.#owed.takeReply(id);
    this.#onReply();
  }
}
