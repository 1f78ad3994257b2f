import { Failure } from "../failure.ts";
import { isReply, partsOf, wantsReply } from "../protocol/jsonrpc.ts";
import type { RawMessage } from "../protocol/message.ts";
import { claimsModern, isInitialize } from "../protocol/meta.ts";
import { finishesWithin } from "../system/timers.ts";
import { closedFailure, HttpFailure, NetworkFailure, suggestsOldTransport } from "./failures.ts";
import type { HttpChannel } from "./http.ts";
import { SseTransport } from "./sse.ts";
import { StreamableHttp } from "./streamable-http.ts";
import type { Receiver, Transport } from "./transport.ts";

/** How long a notification that the server is slow to accept holds up what follows it. */
const ORDER_MS = 1000;

/** Says of a call that was cut off that it may have had its effect. */
export function warnIfCallMayHaveRun(error: unknown, { value }: RawMessage): unknown {
  const isCall = partsOf(value).some(({ method }) => method === "tools/call");
  const wasCut = error instanceof NetworkFailure && error.wasSent ||
    error instanceof HttpFailure && [502, 504].includes(error.status);
  if (!isCall || !wasCut || !(error instanceof Failure)) return error;
  const message = `${error.message} The call may have run, so it is not sent again.`;
  return new Failure(error.code, message, error);
}

/** Streamable HTTP, or HTTP+SSE if the server refuses that. It keeps messages in their order. */
export class HttpTransport implements Transport {
  readonly #end = Promise.withResolvers<Failure>();
  readonly ended: Promise<Failure> = this.#end.promise;
  readonly #channel: HttpChannel;
  readonly #receiver: Receiver;
  #inner: StreamableHttp | SseTransport;
  /** Requests run side by side, but none may overtake `initialize` or a notification. */
  #initialize: Promise<unknown> | undefined;
  #notification: Promise<unknown> | undefined;

  constructor(channel: HttpChannel, receiver: Receiver, isSse: boolean = false) {
    this.#channel = channel;
    this.#receiver = receiver;
    this.#inner = isSse
      ? new SseTransport(channel, receiver)
      : new StreamableHttp(channel, receiver);
    if (this.#inner instanceof SseTransport) this.#inner.ended.then(this.#end.resolve);
  }

  send(message: RawMessage): Promise<void> {
    const parts = partsOf(message.value);
    const send = (): Promise<void> =>
      (isInitialize(message.value) ? this.#open(message) : this.#inner.send(message))
        .catch((error) => Promise.reject(warnIfCallMayHaveRun(error, message)));
    // The server may be waiting for a reply before it ends the handshake.
    if (parts.some(isReply) || claimsModern(message.value)) return send();
    const turn = Promise.all([this.#initialize, this.#notification]);
    const sending = turn.then(send);
    if (isInitialize(message.value)) this.#initialize = sending.catch(() => {});
    else if (!parts.some(wantsReply)) {
      this.#notification = turn.then(() => finishesWithin(ORDER_MS, sending));
    }
    return sending;
  }

  async close(): Promise<void> {
    // A cancellation must be out before the session ends.
    if (this.#notification) await finishesWithin(ORDER_MS, this.#notification);
    this.#end.resolve(closedFailure());
    await this.#inner.close();
  }

  async #open(initialize: RawMessage): Promise<void> {
    const streamable = this.#inner;
    try {
      await streamable.send(initialize);
    } catch (refusal) {
      if (streamable instanceof SseTransport || !suggestsOldTransport(refusal)) throw refusal;
      this.#channel.note("Streamable HTTP was refused, so the old HTTP+SSE transport is tried.");
      const sse = this.#inner = new SseTransport(this.#channel, this.#receiver);
      await sse.endpoint.catch((later) => {
        this.#inner = streamable;
        // Where both are refused, the first refusal says more.
        throw suggestsOldTransport(later) ? refusal : later;
      });
      sse.ended.then(this.#end.resolve);
      await Promise.all([streamable.close(), sse.send(initialize)]);
    }
  }
}
