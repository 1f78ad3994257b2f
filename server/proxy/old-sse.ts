import { Failure } from "../../failure.ts";
import { tryParseJson } from "../../protocol/json.ts";
import { partsOf, wantsReply } from "../../protocol/jsonrpc.ts";
import { asLine } from "../../protocol/message.ts";
import { idKey } from "../../protocol/pending.ts";
import { finishesWithin } from "../../system/timers.ts";
import { isEventStream } from "../../trace/http-tap.ts";
import { asFailure, failureLine, type Peer } from "./peer.ts";
import { isMessageEvent, readEvents, type Upstream } from "./upstream.ts";

/** Messages keep their order, unless the server is this slow to accept one. */
export const ORDER_MS = 1000;
const ENDPOINT_MS = 5000;

/** A server of the 2024 transport: one event stream, which names the address to post to. */
export class OldSsePeer implements Peer {
  readonly ended: Promise<Failure>;
  /** Whether the server turned out to speak this transport. */
  readonly opened: Promise<boolean>;
  readonly #upstream: Upstream;
  readonly #onLine: (line: string) => void;
  readonly #stopped = new AbortController();
  readonly #endpoint = Promise.withResolvers<string>();
  #turn: Promise<unknown> = this.#endpoint.promise;

  constructor(upstream: Upstream, onLine: (line: string) => void) {
    this.#upstream = upstream;
    this.#onLine = onLine;
    this.ended = this.#listen().catch(asFailure);
    this.opened = Promise.race([
      this.#endpoint.promise.then(() => true),
      this.ended.then(() => false),
    ]);
  }

  send(line: string): void {
    this.#turn = this.#turn.then(() => finishesWithin(ORDER_MS, this.#post(line)));
  }

  async stop(): Promise<void> {
    await finishesWithin(ORDER_MS, Promise.race([this.#turn, this.ended]));
    this.#stopped.abort();
    await this.ended;
  }

  async #listen(): Promise<Failure> {
    const { url } = this.#upstream;
    const { signal } = this.#stopped;
    const headers = { accept: "text/event-stream" };
    const response = await this.#upstream.send({ method: "GET", headers, signal });
    if (!response.ok || !isEventStream(response)) {
      return this.#upstream.refusal(response, await response.text());
    }
    let problem = "named no address to post to";
    const patience = setTimeout(() => this.#stopped.abort(), ENDPOINT_MS);
    await readEvents(response, signal, {
      onEvent: (event) => {
        if (isMessageEvent(event)) return this.#onLine(asLine(event.data));
        if (event.event !== "endpoint") return;
        const endpoint = URL.parse(event.data, url);
        // The target's credentials go with every post.
        if (endpoint?.origin !== new URL(url).origin) {
          throw new Failure("protocol", "The server wants its messages posted to another origin.");
        }
        clearTimeout(patience);
        problem = "closed its event stream";
        this.#endpoint.resolve(endpoint.href);
      },
    }).finally(() => clearTimeout(patience));
    return new Failure("unreachable", `The server ${problem}.`, {
      hint: "Look at the server's own log: it may have crashed.",
    });
  }

  async #post(body: string): Promise<void> {
    const { signal } = this.#stopped;
    const sending = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
      signal,
    };
    try {
      const response = await this.#upstream.send(sending, await this.#endpoint.promise);
      const text = await response.text();
      if (!response.ok) throw this.#upstream.refusal(response, text);
    } catch (error) {
      if (signal.aborted) return;
      const failure = asFailure(error);
      this.#upstream.onFailure(failure);
      for (const { id } of partsOf(tryParseJson(body)).filter(wantsReply)) {
        this.#onLine(failureLine(idKey(id), failure));
      }
    }
  }
}
