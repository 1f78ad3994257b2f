/** Streamable HTTP of every version. It does all that a stdio client would not know of. */
import { Failure } from "../failure.ts";
import { RequestHeaders } from "../protocol/headers.ts";
import { asText, isObject, type JsonObject } from "../protocol/json.ts";
import {
  cancelledBy,
  ErrorCode,
  errorCodeOf,
  isReply,
  paramsOf,
  partsOf,
} from "../protocol/jsonrpc.ts";
import { parseMessage, type RawMessage } from "../protocol/message.ts";
import { isInitialize } from "../protocol/meta.ts";
import { SessionSetup } from "../protocol/setup.ts";
import { readEvents } from "../system/event-stream.ts";
import { finishesWithin, sleep } from "../system/timers.ts";
import { HttpFailure, InvalidReply, NetworkFailure, quote, SEE_LOG } from "./failures.ts";
import { bodyText, type HttpChannel, type HttpResponse, isJsonType, isOk } from "./http.ts";
import { Post } from "./post.ts";
import type { Receiver } from "./transport.ts";

const RECONNECT_MS = 1000;
const SOONEST_RECONNECT_MS = 100;
/** For a late reply, the end of a stream after its reply, and the end of a session. */
const GRACE_MS = 1000;
const MEDIA = { accept: "application/json, text/event-stream", "content-type": "application/json" };
const REPEATABLE = /^(?:server\/discover|initialize|ping|notifications\/initialized|.*\/list)$/;

export class StreamableHttp {
  readonly #channel: HttpChannel;
  readonly #receiver: Receiver;
  readonly #headers = new RequestHeaders();
  readonly #posts = new Set<Post>();
  readonly #setup = new SessionSetup();
  /** The headers of a connection that began with `initialize`. */
  #session: Record<string, string> = {};
  #renewal: Promise<void> | undefined;
  #listening: Post | undefined;

  constructor(channel: HttpChannel, receiver: Receiver) {
    this.#channel = channel;
    this.#receiver = receiver;
  }

  async send(message: RawMessage): Promise<void> {
    const post = new Post(message);
    const { reason } = paramsOf(post.fields);
    this.#setup.note(message);
    const id = cancelledBy(post.fields);
    const cancelled = id !== undefined && this.#posts.values().find((one) => one.settle(id));
    if (cancelled && cancelled.isModern) {
      const what = `${cancelled.fields.method} #${
        JSON.stringify(id)
      } is cancelled by closing its stream.`;
      this.#channel.note(typeof reason === "string" ? `${what} ${reason}` : what);
    } else if (id === undefined || !this.#setup.isEmpty) await this.#exchange(post, true);
    if (cancelled && cancelled.owed.size === 0) cancelled.stop.abort();
  }

  async close(): Promise<void> {
    for (const post of [...this.#posts, this.#listening]) post?.stop.abort();
    if (!this.#session["mcp-session-id"]) return;
    const { url, send } = this.#channel;
    await finishesWithin(GRACE_MS, send({ method: "DELETE", url, headers: this.#session }));
  }

  /** A request is sent again only after one of the two refusals which say that it did not run. */
  async #exchange(post: Post, mayRetry: boolean): Promise<void> {
    const { message, fields, isModern, owed, stop: { signal } } = post;
    const { url, send, note } = this.#channel;
    const isRequest = owed.size > 0;
    this.#posts.add(post);
    try {
      if (isRequest && !post.onReply) await this.#renewal;
      // It was cancelled while it waited.
      if (isRequest && owed.size === 0) return;
      const session = isModern || isInitialize(fields) ? {} : this.#session;
      const headers = { ...MEDIA, ...isModern ? this.#headers.of(fields) : session };
      const isRepeatable = REPEATABLE.test(String(fields.method));
      const response = await send({
        method: "POST",
        url,
        headers,
        body: message.text,
        signal,
        isRepeatable,
      });
      const body = parseMessage(bodyText(response));
      const isOwn = partsOf(body.value).some((part) => isReply(part) && owed.forReply(part.id));
      if (response.status === 404 && session["mcp-session-id"] && !isOwn) {
        if (!mayRetry || !isRequest) throw new HttpFailure(url, response);
        if (session === this.#session) this.#renewal ??= this.#renew();
        return await this.#exchange(post, false);
      }
      const isCall = isModern && fields.method === "tools/call";
      if (mayRetry && isCall && errorCodeOf(body.value) === ErrorCode.headerMismatch) {
        note("The server wants other headers, so its tools are listed again.");
        await this.#headers.learnAll(fields, async (list) => (await this.#sendOwn(list)).result);
        return await this.#exchange(post, false);
      }
      if (isInitialize(fields) && isOk(response)) {
        const id = response.headers.get("mcp-session-id");
        this.#session = id ? { "mcp-session-id": id } : {};
      }
      if (response.events) await this.#readStream(post, response);
      else await this.#readBody(post, response, body);
      if (fields.method !== "notifications/initialized") return;
      // The stream of the messages that belong to no request. A server need not offer it.
      this.#listening?.stop.abort();
      this.#follow(this.#listening = new Post(parseMessage(""))).catch(() => {});
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#posts.delete(post);
    }
  }

  async #readBody(post: Post, response: HttpResponse, body: RawMessage): Promise<void> {
    const fault = (subject: string, message: string): void =>
      this.#receiver.onFault?.({ rule: "invalid-message", subject, message });
    const type = response.headers.get("content-type") ?? "no content type";
    const isJson = isJsonType(response.headers);
    if (!isOk(response)) {
      const failure = new HttpFailure(this.#channel.url, response);
      const isRpc = partsOf(body.value).some((part) => "jsonrpc" in part);
      if (!isRpc || failure.code === "unauthorized") throw failure;
      this.#deliver(post, body);
      if (post.owed.size > 0) throw failure;
    } else if (response.status !== 202 && body.text.trim() !== "") {
      if (body.value !== undefined || isJson && post.owed.size > 0) {
        if (!isJson) fault("Content-Type", `The server sent JSON as ${type}.`);
        this.#deliver(post, body);
      } else if (post.owed.size > 0) throw new HttpFailure(this.#channel.url, response);
      else {
        const sent = `${"method" in post.fields ? "notification" : "reply"} with ${
          quote(body.text)
        }`;
        fault(
          "HTTP",
          `The server answered a ${sent}, but the specification requires HTTP 202 with no body.`,
        );
      }
    }
    // Some servers send the reply on the stream that belongs to no request.
    if (post.owed.size === 0 || await finishesWithin(GRACE_MS, post.answered.promise)) return;
    throw new InvalidReply(String(post.fields.method), "the response held none");
  }

  async #readStream(post: Post, response: HttpResponse): Promise<void> {
    const reading = this.#follow(post, response);
    if (post.owed.size > 0) await Promise.race([reading, post.answered.promise]);
    // Some servers leave the stream open. Closing it at once would cost the connection.
    finishesWithin(GRACE_MS, reading).then((hasEnded) => hasEnded || post.stop.abort());
    if (post.owed.size === 0) return;
    const message = `The server ended its response to ${post.fields.method} without a reply.`;
    throw new NetworkFailure(message, { hint: SEE_LOG });
  }

  /** Reads a stream, and resumes it where a server before 2026-07-28 allows that. */
  async #follow(post: Post, first?: HttpResponse): Promise<void> {
    const { url, send } = this.#channel;
    const { signal } = post.stop;
    const headers: Record<string, string> = { ...this.#session, accept: "text/event-stream" };
    const get = (): Promise<HttpResponse | void> =>
      send({ method: "GET", url, headers, signal }).catch(() => {});
    let retryMs = RECONNECT_MS;
    for (let response = first ?? await get(); response && response.events; response = await get()) {
      const current = response;
      await readEvents(response.events, signal, {
        onId: (id) => headers["last-event-id"] = id,
        onRetry: (ms) => retryMs = Math.max(ms, SOONEST_RECONNECT_MS),
        onMessage: (text) => this.#deliver(post, parseMessage(text)),
        onEndpoint(): never {
          throw new HttpFailure(url, current, "event: endpoint");
        },
      });
      const isResumable = post.owed.size > 0 && headers["last-event-id"] && !post.isModern;
      if (post !== this.#listening && !isResumable) return;
      await sleep(retryMs, signal);
    }
  }

  #deliver(carrier: Post, received: RawMessage): void {
    const message = carrier.withOwnId(received);
    for (const reply of partsOf(message.value).filter(isReply)) {
      const post = carrier.settle(reply.id)
        ? carrier
        : this.#posts.values().find((one) => one.settle(reply.id));
      if (post?.fields.method === "tools/list") this.#headers.learn(reply.result);
      const { protocolVersion: version } = isObject(reply.result) ? reply.result : {} as JsonObject;
      if (isInitialize(post?.fields) && typeof version === "string") {
        this.#session["mcp-protocol-version"] = version;
      }
      if (post?.onReply) return post.onReply(reply);
    }
    this.#receiver.onMessage(message, carrier === this.#listening ? undefined : carrier.message);
  }

  async #sendOwn(message: RawMessage): Promise<JsonObject> {
    let reply: JsonObject = {};
    await this.#exchange(
      Object.assign(new Post(message), { onReply: (given: JsonObject) => reply = given }),
      false,
    );
    return reply;
  }

  async #renew(): Promise<void> {
    const expired = this.#session;
    this.#channel.note("The session has expired, so a new one is opened.");
    this.#receiver.onRenewal?.();
    try {
      for (const message of this.#setup.messages()) {
        const { error } = await this.#sendOwn(message);
        if (!isInitialize(message.value) || !isObject(error)) continue;
        // The next request then meets the 404 as well, and tries again.
        this.#session = expired;
        const reason = quote(asText(error.message));
        throw new Failure(
          "protocol",
          `The session has expired, and a new one is refused: ${reason}.`,
        );
      }
    } finally {
      this.#renewal = undefined;
    }
  }
}
