/** Streamable HTTP of every version. It does all that a stdio client would not know of. */
import { RequestHeaders } from "../protocol/headers.ts";
import { isObject } from "../protocol/json.ts";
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
import { finishesWithin, sleep } from "../system/timers.ts";
import { readEvents } from "../protocol/event-stream.ts";
import { HttpFailure, InvalidReply, quote, SEE_LOG } from "./failures.ts";
import { bodyText, type HttpChannel, type HttpResponse, isOk } from "./http.ts";
import { NetworkFailure } from "./network.ts";
import { Post } from "./post.ts";
import type { Receiver } from "./transport.ts";

const RECONNECT_MS = 1000;
/** For a late reply, the end of a stream after its reply, and the end of a session. */
const GRACE_MS = 1000;
const POST_HEADERS = {
  accept: "application/json, text/event-stream",
  "content-type": "application/json",
};
const REPEATABLE =
  /^(?:server\/discover|initialize|ping|notifications\/initialized|[a-z/]+\/list)$/;
/** The messages that give a session its state. A new session is sent them again. */
const SETUP = /^(?:initialize|notifications\/initialized|logging\/setLevel|resources\/subscribe)$/;

export class StreamableHttp {
  readonly #channel: HttpChannel;
  readonly #receiver: Receiver;
  readonly #headers = new RequestHeaders();
  readonly #posts = new Set<Post>();
  readonly #setup = new Map<unknown, RawMessage>();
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
    const { method } = post.fields;
    const { uri, reason = "" } = paramsOf(post.fields);
    if (SETUP.test(String(method)) && !post.isModern) this.#setup.set(uri ?? method, message);
    if (method === "resources/unsubscribe") this.#setup.delete(uri);
    const id = cancelledBy(post.fields);
    const cancelled = id === undefined
      ? undefined
      : this.#posts.values().find((one) => one.settle(id));
    if (cancelled?.isModern) {
      const request = `${cancelled.fields.method} #${JSON.stringify(id)}`;
      this.#channel.note(`${request} is cancelled by closing its stream. ${reason}`.trim());
      return cancelled.stop.abort();
    }
    // From 2026-07-28 on there is no other way to cancel, and so nothing to send when it is too late.
    if (id !== undefined && this.#setup.size === 0) return;
    if (post.owed.size > 0) await this.#renewal;
    await this.#exchange(post, true);
    if (cancelled?.owed.size === 0) cancelled.stop.abort();
  }

  async close(): Promise<void> {
    for (const post of [...this.#posts, this.#listening]) post?.stop.abort();
    if (!this.#session["mcp-session-id"]) return;
    const { url, send } = this.#channel;
    await finishesWithin(GRACE_MS, send({ method: "DELETE", url, headers: this.#session }));
  }

  /** A request is sent again only after one of the two refusals which say that it did not run. */
  async #exchange(post: Post, mayRetry: boolean): Promise<void> {
    const { message, fields, isModern, stop: { signal } } = post;
    const session = isModern || isInitialize(fields) ? {} : this.#session;
    let hasWrongHeaders = false;
    if (mayRetry && fields.method === "tools/call") {
      post.intercept = (reply) => hasWrongHeaders = errorCodeOf(reply) === ErrorCode.headerMismatch;
    }
    this.#posts.add(post);
    try {
      const response = await this.#channel.send({
        method: "POST",
        url: this.#channel.url,
        headers: { ...POST_HEADERS, ...isModern ? this.#headers.of(fields) : session },
        body: message.text,
        signal,
        isRepeatable: REPEATABLE.test(String(fields.method)),
      });
      if (isInitialize(fields) && isOk(response)) {
        const id = response.headers.get("mcp-session-id");
        this.#session = id ? { "mcp-session-id": id } : {};
      }
      const body = parseMessage(bodyText(response));
      const isOwn = partsOf(body.value).some((part) => isReply(part) && post.owed.get(part.id));
      if (response.status === 404 && session["mcp-session-id"] && !isOwn) {
        if (!mayRetry || post.owed.size === 0) throw new HttpFailure(this.#channel.url, response);
        if (session === this.#session) this.#renewal ??= this.#renew();
        await this.#renewal;
        return await this.#exchange(post, false);
      }
      await (response.events
        ? this.#readStream(post, response)
        : this.#readBody(post, response, body));
      if (fields.method === "notifications/initialized") this.#listen();
      if (!hasWrongHeaders) return;
      this.#channel.note("The server wants other headers, so its tools are listed again.");
      await this.#headers.learnAll(fields, (request) => this.#sendOwn(request));
      if (!signal.aborted) await this.#exchange(new Post(message), false);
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
    const isJson = /^\s*application\/json/i.test(type);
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
        const sent = `a ${"method" in post.fields ? "notification" : "reply"} with ${
          quote(body.text)
        }`;
        fault("HTTP", `The server answered ${sent}, where HTTP 202 and no body belong.`);
      }
    }
    // Some servers send the reply on the stream that belongs to no request.
    if (post.owed.size === 0 || await finishesWithin(GRACE_MS, post.answered)) return;
    throw new InvalidReply(String(post.fields.method), "the response held none");
  }

  async #readStream(post: Post, response: HttpResponse): Promise<void> {
    const reading = this.#follow(post, response);
    if (post.owed.size > 0) await Promise.race([reading, post.answered]);
    // Some servers leave the stream open. Closing it at once would cost the connection.
    finishesWithin(GRACE_MS, reading).then((hasEnded) => hasEnded || post.stop.abort());
    if (post.owed.size === 0) return;
    const message = `The server ended its response to ${post.fields.method} without a reply.`;
    throw Object.assign(new NetworkFailure("unreachable", message, { hint: SEE_LOG }), {
      wasSent: true,
    });
  }

  /** Reads a stream, and resumes it where a server before 2026-07-28 allows that. */
  async #follow(post: Post, first?: HttpResponse): Promise<void> {
    const { url, send } = this.#channel;
    const { signal } = post.stop;
    const resuming: Record<string, string> = { accept: "text/event-stream" };
    const get = (): Promise<HttpResponse | undefined> =>
      send({ method: "GET", url, headers: { ...this.#session, ...resuming }, signal })
        .catch(() => undefined);
    let retryMs = RECONNECT_MS;
    for (let response = first ?? await get(); response?.events; response = await get()) {
      await readEvents(response.events, signal, {
        onId: (id) => resuming["last-event-id"] = id,
        onRetry: (ms) => retryMs = ms,
        onMessage: (text) => this.#deliver(post, parseMessage(text)),
        onEndpoint(): never {
          throw new HttpFailure(url, response!, "event: endpoint");
        },
      });
      const isResumable = post.owed.size > 0 && resuming["last-event-id"] && !post.isModern;
      if (post !== this.#listening && !isResumable) return;
      await sleep(retryMs, signal);
    }
  }

  /** The stream of the messages that belong to no request. A server need not offer it. */
  #listen(): void {
    this.#listening?.stop.abort();
    this.#follow(this.#listening = new Post(parseMessage(""))).catch(() => {});
  }

  #deliver(carrier: Post, received: RawMessage): void {
    const message = carrier.withOwnId(received);
    for (const reply of partsOf(message.value).filter(isReply)) {
      const post = [carrier].find((one) => one.settle(reply.id)) ??
        this.#posts.values().find((one) => one.settle(reply.id));
      if (post?.fields.method === "tools/list") this.#headers.learn(reply.result);
      const version = isInitialize(post?.fields) && isObject(reply.result) &&
        reply.result.protocolVersion;
      if (typeof version === "string") this.#session["mcp-protocol-version"] = version;
      if (post?.intercept(reply)) return;
    }
    this.#receiver.onMessage(message, carrier === this.#listening ? undefined : carrier.message);
  }

  /** Sends a message whose reply the receiver has not asked for, and gives its result. */
  async #sendOwn(message: RawMessage): Promise<unknown> {
    const post = new Post(message);
    let result: unknown;
    post.intercept = (reply) => (result = reply.result, true);
    await this.#exchange(post, false);
    return result;
  }

  async #renew(): Promise<void> {
    this.#channel.note("The session has expired, so a new one is opened.");
    try {
      for (const message of this.#setup.values()) await this.#sendOwn(message);
    } finally {
      this.#renewal = undefined;
    }
  }
}
