/** Joins HTTP callers to one conversation in lines, and finds the caller that each line is for. */
import type { Failure } from "../../failure.ts";
import { isObject, type JsonObject, tryParseJson } from "../../protocol/json.ts";
import { classify, isReply, paramsOf, partsOf, wantsReply } from "../../protocol/jsonrpc.ts";
import { metaOf } from "../../protocol/meta.ts";
import { idKey } from "../../protocol/pending.ts";
import { EventStream, JSON_REPLY } from "../http/responses.ts";
import { type Dial, failureLine, type Peer } from "./peer.ts";

/** How long a server gets to object to an invalid message that has no id. */
const OBJECTION_MS = 1000;

/** One POST that waits. Its response is plain JSON, unless something comes before the reply. */
export class Caller {
  readonly #response = Promise.withResolvers<Response>();
  readonly response: Promise<Response> = this.#response.promise;
  /** The ids that it waits for and its progress tokens, as the server knows them. */
  readonly owed: Set<string>;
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
    this.owed = new Set(parts.filter(wantsReply).map(({ id }) => idKey(id)));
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
  protected readonly peer: Peer;
  protected readonly note: (text: string) => void;

  constructor(dial: Dial, note: (text: string) => void) {
    this.note = note;
    this.peer = dial((line) => this.#receive(line));
    this.ended = this.peer.ended.then((failure) => {
      for (const caller of this.callers) {
        const [key = "null"] = caller.owed;
        caller.finish(failureLine(key, failure), { error: {} }, 502);
        this.release(caller);
      }
      return failure;
    });
  }

  async idle(): Promise<void> {
    const waiting = [...this.callers].filter(({ listens }) => !listens);
    await Promise.all(waiting.map(({ released }) => released.promise));
  }

  stop(): Promise<void> {
    return this.peer.stop();
  }

  /** Takes a request or a notification that names no caller. */
  protected abstract unaddressed(line: string, message: JsonObject): void;

  protected enter(caller: Caller, line: string, value: unknown): Promise<Response> {
    const isValid = [value].flat().every((part) => classify(part).kind !== "invalid");
    if (caller.owed.size === 0 && isValid) caller.accept();
    else this.callers.add(caller);
    if (caller.owed.size === 0 && !isValid) {
      setTimeout(() => this.release(caller) && caller.accept(), OBJECTION_MS);
    }
    this.peer.send(line);
    return caller.response;
  }

  /** False if it had been released before. */
  protected release(caller: Caller): boolean {
    caller.released.resolve();
    return this.callers.delete(caller);
  }

  protected callerOf(id: unknown): Caller | undefined {
    const key = idKey(id);
    return this.callers.values().find(({ owed }) => owed.has(key));
  }

  protected drop(line: string, why: string): void {
    this.note(`A message of the server is not passed on, because ${why}: ${line.slice(0, 200)}`);
  }

  #receive(line: string): void {
    const value = tryParseJson(line);
    for (const message of partsOf(value)) {
      const text = isObject(value) ? line : JSON.stringify(message);
      if (isReply(message)) this.#reply(text, message);
      else if (message.method !== "notifications/progress") this.unaddressed(text, message);
      else {
        const token = idKey(paramsOf(message).progressToken);
        const caller = this.callers.values().find(({ tokens }) => tokens.includes(token));
        if (caller) caller.pass(text, message);
        else this.drop(text, "no request has its token");
      }
    }
  }

  #reply(line: string, reply: JsonObject): void {
    const isNameless = (reply.id ?? null) === null;
    const caller = isNameless ? this.#suspect() : this.callerOf(reply.id);
    if (!caller) return this.drop(line, "no request is known to wait for it");
    caller.owed.delete(idKey(reply.id));
    if (caller.owed.size > 0 && !isNameless) return caller.pass(line, reply);
    this.release(caller);
    caller.finish(line, reply, isNameless ? 400 : undefined);
  }

  /** The one caller that an error without an id can be about. */
  #suspect(): Caller | undefined {
    const invalid = [...this.callers].filter(({ owed }) => owed.size === 0);
    const suspects = invalid.length > 0 ? invalid : [...this.callers];
    return suspects.length === 1 ? suspects[0] : undefined;
  }
}
