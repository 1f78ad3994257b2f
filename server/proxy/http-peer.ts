/** A Streamable HTTP server of either era, for a client that speaks in lines. */
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../failure.ts";
import { RequestHeaders } from "../../protocol/headers.ts";
import { splice } from "../../protocol/json-text.ts";
import { isObject, type JsonObject, parseJson, tryParseJson } from "../../protocol/json.ts";
import { ErrorCode, errorCodeOf, isReply, partsOf, wantsReply } from "../../protocol/jsonrpc.ts";
import { asLine } from "../../protocol/message.ts";
import { claimsModern, metaOf } from "../../protocol/meta.ts";
import { MAX_PAGES } from "../../protocol/methods.ts";
import { idKey } from "../../protocol/pending.ts";
import { finishesWithin, LONGEST_WAIT_MS } from "../../system/timers.ts";
import { isEventStream } from "../../trace/http-tap.ts";
import { OldSsePeer, ORDER_MS } from "./old-sse.ts";
import { asFailure, cancelledKey, failureLine, type Peer } from "./peer.ts";
import { isMessageEvent, OLD_TRANSPORT_STATUSES, readEvents, type Upstream } from "./upstream.ts";

const RECONNECT_MS = 1000;
const GOODBYE_MS = 1000;

/** One line on its way, and what is still owed for it. */
class Post {
  readonly line: string;
  readonly parts: JsonObject[];
  readonly message: JsonObject;
  readonly isModern: boolean;
  readonly owed: Set<string>;
  readonly stop = new AbortController();
  readonly onLine: (line: string) => void;

  constructor(line: string, onLine: (line: string) => void) {
    const value = tryParseJson(line);
    this.line = line;
    this.parts = partsOf(value);
    this.message = isObject(value) ? value : {};
    this.isModern = claimsModern(value);
    this.owed = new Set(this.parts.filter(wantsReply).map(({ id }) => idKey(id)));
    this.onLine = onLine;
  }

  get opens(): boolean {
    return this.message.method === "initialize" && !this.isModern;
  }
}

export class HttpPeer implements Peer {
  readonly #end = Promise.withResolvers<Failure>();
  readonly ended: Promise<Failure> = this.#end.promise;
  readonly #upstream: Upstream;
  readonly #onLine: (line: string) => void;
  readonly #mirror = new RequestHeaders();
  readonly #posts = new Set<Post>();
  #turn: Promise<unknown> = Promise.resolve();
  /** The headers of a 2025-era conversation, and the lines that began it. */
  #session: Record<string, string> = {};
  #opening: string[] = [];
  #renewal: Promise<void> | undefined;
  #listening: Post | undefined;
  #old: OldSsePeer | undefined;

  constructor(upstream: Upstream, onLine: (line: string) => void) {
    this.#upstream = upstream;
    this.#onLine = onLine;
  }

  send(line: string): void {
    const post = new Post(line, this.#onLine);
    const key = cancelledKey(post.message);
    const cancelled = key && [...this.#posts].find(({ owed }) => owed.has(key));
    if (cancelled) cancelled.owed.delete(key);
    if (cancelled && cancelled.isModern) {
      this.#upstream.note(`The client cancelled request ${key}, so its stream is closed.`);
      return cancelled.stop.abort();
    }
    // In the 2026 era there is no other way to cancel, and so nothing to send once it is too late.
    if (key && this.#opening.length === 0) return;
    this.#posts.add(post);
    // The server may be waiting for this answer before it ends the handshake.
    if (isReply(post.message) && !this.#old) {
      return void this.#relay(post).finally(() => this.#posts.delete(post));
    }
    this.#turn = this.#turn.then((): Promise<unknown> | undefined => {
      const done = this.#relay(post).finally(() => {
        this.#posts.delete(post);
        if (cancelled && cancelled.owed.size === 0) cancelled.stop.abort();
      });
      // Requests run side by side, but none may overtake the handshake or a notification.
      if (post.opens) return done;
      if (post.owed.size === 0) return finishesWithin(ORDER_MS, done);
    });
    if (post.opens) this.#opening = [line];
    else if (post.message.method === "notifications/initialized") this.#opening[1] = line;
  }

  async stop(): Promise<void> {
    await finishesWithin(GOODBYE_MS, this.#turn);
    for (const post of [...this.#posts, this.#listening]) post?.stop.abort();
    await this.#old?.stop();
    if (this.#session["mcp-session-id"]) {
      const goodbye = this.#upstream.send({ method: "DELETE", headers: this.#session });
      await finishesWithin(GOODBYE_MS, goodbye.then((response) => response.body?.cancel()));
    }
  }

  async #relay(post: Post): Promise<void> {
    try {
      if (this.#old) return this.#old.send(post.line);
      if (post.owed.size > 0) await this.#renewal;
      await this.#exchange(post, true);
    } catch (error) {
      if (post.stop.signal.aborted) return;
      const failure = asFailure(error);
      this.#upstream.onFailure(failure);
      for (const key of post.owed) post.onLine(failureLine(key, failure));
    }
  }

  async #exchange(post: Post, mayRepeat: boolean): Promise<void> {
    const session = post.opens || post.isModern ? {} : this.#session;
    const response = await this.#upstream.send({
      method: "POST",
      headers: {
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        ...post.isModern ? this.#mirror.of(post.message) : session,
      },
      body: post.line,
      signal: post.stop.signal,
    });
    if (post.opens && response.ok) {
      const id = response.headers.get("mcp-session-id");
      this.#session = id === null ? {} : { "mcp-session-id": id };
    }
    if (response.ok && isEventStream(response)) await this.#follow(post, response);
    else {
      const text = await response.text();
      const parts = partsOf(tryParseJson(text));
      if (mayRepeat && await this.#mend(post, response.status, parts[0], session)) {
        return this.#old ? this.#old.send(post.line) : await this.#exchange(post, false);
      }
      const isJson = /json/i.test(response.headers.get("content-type") ?? "");
      const isMessage = parts.some((part) => "jsonrpc" in part) ||
        response.status === 200 && text.trim() !== "" && (isJson || parts.length > 0);
      if (isMessage) this.#deliver(post, text);
      else if (!response.ok || post.owed.size > 0) {
        const refusal = this.#upstream.refusal(response, text);
        // The refusal of a probe is no failure: it is how a client learns the server's era.
        const isProbe = post.message.method === "server/discover" && post.owed.size > 0 &&
          OLD_TRANSPORT_STATUSES.includes(response.status);
        if (!isProbe) throw refusal;
        this.#deliver(post, failureLine(idKey(post.message.id), refusal));
      }
    }
    if (post.message.method === "notifications/initialized") this.#listen();
    if (post.owed.size === 0) return;
    throw new Failure("unreachable", "The server ended its response without a reply.", {
      hint: "Look at the server's own log: it may have crashed.",
    });
  }

  /** Deals with the refusals that a stdio client cannot. After each, the request has not run. */
  async #mend(
    post: Post,
    status: number,
    reply: JsonObject | undefined,
    session: Record<string, string>,
  ): Promise<boolean> {
    if (status === 404 && session["mcp-session-id"] && post.owed.size > 0) {
      if (session === this.#session) {
        this.#renewal ??= this.#renew().finally(() => this.#renewal = undefined);
      }
      await this.#renewal;
      return true;
    }
    if (errorCodeOf(reply) === ErrorCode.headerMismatch && post.message.method === "tools/call") {
      await this.#listTools(post.message);
      return true;
    }
    if (!post.opens || !OLD_TRANSPORT_STATUSES.includes(status) || reply?.jsonrpc) return false;
    this.#upstream.note("Streamable HTTP was refused, so the old HTTP+SSE transport is tried.");
    const old = new OldSsePeer(this.#upstream, this.#onLine);
    if (!await old.opened) return false;
    (this.#old = old).ended.then(this.#end.resolve);
    return true;
  }

  async #renew(): Promise<void> {
    this.#upstream.note("The session has expired, so a new one is opened.");
    for (const line of this.#opening) await this.#exchange(new Post(line, () => {}), false);
  }

  async #listTools(call: JsonObject): Promise<void> {
    this.#upstream.note("The server wants other headers, so the proxy asks for its tools.");
    const { progressToken: _token, ..._meta } = metaOf(call);
    let cursor: unknown;
    for (let page = 1; page === 1 || typeof cursor === "string" && page <= MAX_PAGES; page++) {
      const id = `mcplab-proxy:${crypto.randomUUID()}`;
      const request = { jsonrpc: "2.0", id, method: "tools/list", params: { cursor, _meta } };
      const onLine = (line: string): void => {
        const result = partsOf(tryParseJson(line))[0]?.result;
        if (isObject(result)) cursor = result.nextCursor;
      };
      const post = new Post(JSON.stringify(request), onLine);
      cursor = undefined;
      await this.#exchange(post, false);
    }
  }

  #deliver(post: Post, text: string): void {
    let line = asLine(text);
    for (const reply of partsOf(tryParseJson(line)).filter(isReply)) {
      const [only] = post.owed;
      if (
        !post.owed.delete(idKey(reply.id)) && "error" in reply && post.parts.length === 1 && only
      ) {
        // HTTP says by itself which request a refusal is for. On stdio only the id can.
        line = "id" in reply
          ? splice(line, { id: parseJson(only) })
          : `{"id":${only},${line.slice(1)}`;
        post.owed.clear();
      }
      if (post.message.method === "tools/list") this.#mirror.learn(reply.result);
      const version = post.opens && isObject(reply.result) && reply.result.protocolVersion;
      if (typeof version === "string") this.#session["mcp-protocol-version"] = version;
    }
    post.onLine(line);
  }

  /** The 2025-era stream of the messages that belong to no request. A server need not offer it. */
  #listen(): void {
    this.#listening?.stop.abort();
    const post = this.#listening = new Post("", this.#onLine);
    this.#get(post).then((response) => response && this.#follow(post, response)).catch(() => {});
  }

  async #get(post: Post, lastId?: string): Promise<Response | undefined> {
    const response = await this.#upstream.send({
      method: "GET",
      headers: {
        accept: "text/event-stream",
        ...this.#session,
        ...lastId && { "last-event-id": lastId },
      },
      signal: post.stop.signal,
    });
    if (response.ok && isEventStream(response)) return response;
    await response.body?.cancel();
  }

  /** Reads a stream, and takes it up again where a 2025-era server allows that. */
  async #follow(post: Post, first: Response): Promise<void> {
    const { signal } = post.stop;
    const isRequest = post.owed.size > 0;
    let lastId: string | undefined;
    let retryMs = RECONNECT_MS;
    for (let response: Response | undefined = first; response;) {
      await readEvents(response, signal, {
        onRetry: (ms) => retryMs = Math.min(ms, LONGEST_WAIT_MS),
        onEvent: (event) => {
          lastId = event.id || lastId;
          if (isMessageEvent(event)) this.#deliver(post, event.data);
          // Some servers leave the stream open after the reply.
          if (isRequest && post.owed.size === 0) post.stop.abort();
        },
      });
      const resumes = post === this.#listening || post.owed.size > 0 && lastId && !post.isModern;
      if (!resumes) return;
      await sleep(retryMs, undefined, { signal });
      response = await this.#get(post, lastId);
    }
  }
}
