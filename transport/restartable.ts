/** A server that can be started anew under a client that stays connected. */
import { Failure } from "../failure.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { cancelledBy, isReply, partsOf, wantsReply } from "../protocol/jsonrpc.ts";
import { createMessage, type RawMessage } from "../protocol/message.ts";
import { SUBSCRIPTION_KEY } from "../protocol/meta.ts";
import { PendingRequests } from "../protocol/pending.ts";
import { SessionSetup } from "../protocol/setup.ts";
import { closedFailure } from "./failures.ts";
import type { Connector, Receiver, Transport } from "./transport.ts";

const LISTS = ["tools", "prompts", "resources"];

interface Waiting extends PromiseWithResolvers<void> {
  request: JsonObject;
  /** It is part of the setup that is sent again, so its reply is not the client's. */
  isOwn?: boolean;
}

/** A server that ends fails its requests, and stays down until the next restart. */
export class RestartableTransport implements Transport {
  readonly #end = Promise.withResolvers<Failure>();
  readonly ended: Promise<Failure> = this.#end.promise;
  readonly #connect: Connector;
  readonly #receiver: Receiver;
  readonly #setup = new SessionSetup();
  readonly #waiting = new PendingRequests<Waiting>();
  /** The subscriptions of 2026-07-28, which outlive a restart. */
  readonly #listening = new PendingRequests<RawMessage>();
  #capabilities: unknown;
  #inner: Transport | undefined;
  #down: Failure | undefined;
  #ready: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(connect: Connector, receiver: Receiver) {
    this.#connect = connect;
    this.#receiver = receiver;
    this.#start();
  }

  async send(message: RawMessage): Promise<void> {
    await this.#ready;
    const { value } = message;
    this.#setup.note(message);
    for (const id of partsOf(value).map(cancelledBy)) {
      this.#listening.remove(id);
      this.#waiting.remove(id)?.resolve();
    }
    if (isObject(value) && value.method === "subscriptions/listen") {
      this.#listening.add(value.id, message);
    }
    await this.#send(message);
  }

  /** Ends the server, starts it again, repeats the client's setup, and announces new lists. */
  restart(): Promise<unknown> {
    const old = this.#inner;
    this.#fail(
      new Failure("unreachable", "The server was restarted, because a source file changed."),
    );
    const earlier = this.#ready;
    return this.#ready = (async (): Promise<void> => {
      await Promise.all([old?.close(), earlier]);
      await this.#inner?.close();
      if (this.#isClosed) return;
      this.#start();
      for (const message of this.#setup.messages()) await this.#send(message, true);
      for (const message of this.#listening.values()) await this.#inner?.send(message);
      this.#announce();
    })().catch(() => {});
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#end.resolve(closedFailure());
    await Promise.all([this.#inner?.close(), this.#ready]);
  }

  #start(): void {
    this.#down = undefined;
    const inner = this.#inner = this.#connect({
      onMessage: (message) => this.#inner === inner && this.#receive(message),
    });
    inner.ended.then((failure) => {
      if (this.#inner !== inner) return;
      this.#fail(failure);
      inner.close();
    });
  }

  #fail(failure: Failure): void {
    this.#down = failure;
    this.#inner = undefined;
    for (const { request } of this.#waiting.values()) {
      this.#waiting.remove(request.id)!.reject(failure);
    }
  }

  async #send(message: RawMessage, isOwn?: boolean): Promise<void> {
    if (!this.#inner) throw this.#down;
    const owed = partsOf(message.value)
      .filter((part) => wantsReply(part) && !this.#listening.get(part.id))
      .map((request): Waiting => ({ ...Promise.withResolvers(), request, isOwn }));
    for (const waiting of owed) this.#waiting.add(waiting.request.id, waiting);
    const sending = this.#inner.send(message).catch((failure) => {
      for (const { request } of owed) this.#waiting.remove(request.id);
      throw failure;
    });
    await Promise.all([sending, ...owed.map(({ promise }) => promise)]);
  }

  #receive(message: RawMessage): void {
    for (const { id, result } of partsOf(message.value).filter(isReply)) {
      const waiting = this.#waiting.takeReply(id);
      if (waiting?.request.method === "initialize" && isObject(result)) {
        this.#capabilities = result.capabilities;
      }
      this.#listening.remove(id);
      waiting?.resolve();
      if (waiting?.isOwn) return;
    }
    this.#receiver.onMessage(message);
  }

  #announce(): void {
    const announce = (list: string, params?: JsonObject): void =>
      this.#receiver.onMessage(
        createMessage({ method: `notifications/${list}/list_changed`, params }),
      );
    for (const list of LISTS) {
      if (isObject(this.#capabilities) && this.#capabilities[list]) announce(list);
      for (
        const { id, params } of this.#listening.values().flatMap(({ value }) => partsOf(value))
      ) {
        const wanted = isObject(params) && isObject(params.notifications) &&
          params.notifications[`${list}ListChanged`];
        if (wanted) announce(list, { _meta: { [SUBSCRIPTION_KEY]: id } });
      }
    }
  }
}
