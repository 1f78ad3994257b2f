/** Joins HTTP callers to one transport, and finds the caller that each message is for. */
import type { Failure } from "../../failure.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { classify, isReply, paramsOf, partsOf, wantsReply } from "../../protocol/jsonrpc.ts";
import { asLine, type RawMessage } from "../../protocol/message.ts";
import { metaOf } from "../../protocol/meta.ts";
import { idKey, PendingRequests } from "../../protocol/pending.ts";
import { after } from "../../system/timers.ts";
import type { Connector, Transport } from "../../transport/transport.ts";
import { EventStream, JSON_REPLY } from "../http/responses.ts";
import { errorReply } from "./errors.ts";

/** How long a server gets to object to an invalid message that has no id. */
const OBJECTION_MS = 1000;

/** One POST that waits. Its response is plain JSON, unless something comes before the reply. */
export class Caller {
  readonly #response = Promise.withResolvers<Response>();
  readonly response: Promise<Response> = this.#response.promise;
  /** Its requests and its progress tokens, as the server knows them. */
  readonly owed = new PendingRequests<JsonObject>();
  readonly tokens: string[];
  readonly released = Promise.withResolvers<void>();
  /** A subscription waits for nothing that a shutdown should. */
  listens = false;
  /** Puts back whatever was changed on the way in. */
  restore = (line: string, _message: JsonObject): string => line;
  statusOf = (_reply: JsonObject): number => 200;
  onGone = (): void => {};
  #stream: EventStream | undefined;

  constructor(parts: JsonObject[]) {
    for (const part of parts.filter(wantsReply)) this.owed.add(part.id, part);
    this.tokens = parts.flatMap((part) => metaOf(part).progressToken ?? []).map(idKey);
  }

  get stream(): EventStream {
    this.#stream ??= new EventStream(() => this.onGone());
    this.#response.resolve(this.#stream.response);
    return this.#stream;
  }

  /** A client that has stopped reading misses notifications, and nothing else. */
  pass(line: string, message: JsonObject): void {
    if ("id" in message || !this.stream.congested) this.stream.send(this.restore(line, message));
  }

  finish(line: string, reply: JsonObject, status: number = this.statusOf(reply)): void {
    const text = this.restore(line, reply);
    if (!this.#stream) return this.#response.resolve(new Response(text, { ...JSON_REPLY, status }));
    this.#stream.send(text);
    this.#stream.close();
  }

  accept(): void {
    this.#response.resolve(new Response(null, { status: 202 }));
    this.#stream?.close();
  }
}

export abstract class Relay {
  readonly ended: Promise<Failure>;
  protected readonly callers = new Set<Caller>();
  protected readonly transport: Transport;
  readonly #note: (text: string) => void;
  #failure: Failure | undefined;

  constructor(connect: Connector, note: (text: string) => void) {
    this.#note = note;
    this.transport = connect({ onMessage: (message) => this.#receive(message) });
    this.ended = this.transport.ended.then((failure) => {
      for (const caller of this.callers) this.#fail(caller, failure);
      return this.#failure = failure;
    });
  }

  async idle(): Promise<void> {
    const waiting = [...this.callers].filter(({ listens }) => !listens);
    await Promise.all(waiting.map(({ released }) => released.promise));
  }

  stop(): Promise<void> {
    return this.transport.close();
  }

  /** Takes a request or a notification that names no caller. */
  protected abstract unaddressed(line: string, message: JsonObject): void;

  protected enter(caller: Caller, message: RawMessage): Promise<Response> {
    const isValid = [message.value].flat().every((part) => classify(part).kind !== "invalid");
    if (caller.owed.size === 0 && isValid) caller.accept();
    else this.callers.add(caller);
    if (caller.owed.size === 0 && !isValid) {
      after(OBJECTION_MS, () => this.release(caller) && caller.accept());
    }
    if (this.#failure) this.#fail(caller, this.#failure);
    else this.transport.send(message).catch((failure) => this.#fail(caller, failure));
    return caller.response;
  }

  /** False if it had been released before. */
  protected release(caller: Caller): boolean {
    caller.released.resolve();
    return this.callers.delete(caller);
  }

  protected callerOf(id: unknown): Caller | undefined {
    return this.callers.values().find(({ owed }) => owed.get(id));
  }

  protected drop(line: string, why: string): void {
    this.#note(`A message of the server is not passed on, because ${why}: ${line.slice(0, 200)}`);
  }

  #fail(caller: Caller, failure: unknown): void {
    if (!this.release(caller)) return;
    const ids = [...caller.owed.values()].map(({ id }) => id);
    for (const id of ids.slice(0, -1)) caller.pass(errorReply(id, failure).text, { id });
    caller.finish(errorReply(ids.at(-1), failure).text, { error: {} }, 502);
  }

  #receive({ text, value }: RawMessage): void {
    for (const message of partsOf(value)) {
      const line = isObject(value) ? asLine(text) : JSON.stringify(message);
      if (isReply(message)) this.#reply(line, message);
      else if (message.method !== "notifications/progress") this.unaddressed(line, message);
      else {
        const token = idKey(paramsOf(message).progressToken);
        const caller = this.callers.values().find(({ tokens }) => tokens.includes(token));
        if (caller) caller.pass(line, message);
        else this.drop(line, "no request has its progress token");
      }
    }
  }

  #reply(line: string, reply: JsonObject): void {
    const hasId = (reply.id ?? null) !== null;
    const caller = hasId ? this.callerOf(reply.id) : this.#onlyCandidate();
    if (!caller) return this.drop(line, "no request is known to wait for it");
    caller.owed.remove(reply.id);
    if (caller.owed.size > 0 && hasId) return caller.pass(line, reply);
    this.release(caller);
    caller.finish(line, reply, hasId ? undefined : 400);
  }

  /** The one caller that an error without an id can be about. */
  #onlyCandidate(): Caller | undefined {
    const invalid = [...this.callers].filter(({ owed }) => owed.size === 0);
    const candidates = invalid.length > 0 ? invalid : [...this.callers];
    return candidates.length === 1 ? candidates[0] : undefined;
  }
}
