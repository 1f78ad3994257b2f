import { Failure } from "../failure.ts";
import { parseMessage, type RawMessage } from "../protocol/message.ts";
import { after } from "../system/timers.ts";
import { readEvents } from "../system/event-stream.ts";
import { HttpFailure, SEE_LOG } from "./failures.ts";
import { type HttpChannel, isOk } from "./http.ts";
import type { Receiver, Transport } from "./transport.ts";

const ENDPOINT_MS = 5000;

/** The HTTP+SSE transport of 2024-11-05: one event stream, which names the address to post to. */
export class SseTransport implements Transport {
  readonly ended: Promise<Failure>;
  /** The address to post to. Rejects if the server does not speak this transport. */
  readonly endpoint: Promise<string>;
  readonly #channel: HttpChannel;
  readonly #closing = new AbortController();

  constructor(channel: HttpChannel, receiver: Receiver) {
    const endpoint = Promise.withResolvers<string>();
    this.#channel = channel;
    this.endpoint = endpoint.promise;
    this.ended = this.#listen(receiver, endpoint.resolve).catch((failure: Failure) => failure);
    this.ended.then(endpoint.reject);
    this.endpoint.catch(() => {});
  }

  async send({ text }: RawMessage): Promise<void> {
    const url = await this.endpoint;
    const headers = { "content-type": "application/json" };
    const { signal } = this.#closing;
    const response = await this.#channel.send({ method: "POST", url, headers, body: text, signal });
    await response.events?.cancel();
    if (!isOk(response)) throw new HttpFailure(url, response);
  }

  async close(): Promise<void> {
    this.#closing.abort(
      new Failure("unreachable", `${this.#channel.url} closed its event stream.`),
    );
    await this.ended;
  }

  async #listen(receiver: Receiver, onEndpoint: (url: string) => void): Promise<Failure> {
    const { url, send } = this.#channel;
    const { signal } = this.#closing;
    const headers = { accept: "text/event-stream" };
    const response = await send({ method: "GET", url, headers, signal });
    if (!response.events) return new HttpFailure(url, response);
    let problem = "named no address to post to";
    const cancelTimer = after(ENDPOINT_MS, () => this.close());
    await readEvents(response.events, signal, {
      onMessage: (text) => receiver.onMessage(parseMessage(text)),
      onEndpoint(address): void {
        const endpoint = URL.parse(address, url);
        // The target's credentials go with every post.
        if (endpoint?.origin !== new URL(url).origin) {
          throw new Failure("protocol", "The server wants its messages posted to another origin.");
        }
        cancelTimer();
        problem = "closed its event stream";
        onEndpoint(endpoint.href);
      },
    }).finally(cancelTimer);
    return new Failure("unreachable", `${url} ${problem}.`, { hint: SEE_LOG });
  }
}
