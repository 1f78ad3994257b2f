import type { JsonObject } from "../../protocol/json.ts";
import { cancelledBy, partsOf } from "../../protocol/jsonrpc.ts";
import type { RawMessage } from "../../protocol/message.ts";
import type { Connector } from "../../transport/transport.ts";
import { EventStream, refusal } from "../http/responses.ts";
import { Caller, Relay } from "./relay.ts";

const MAX_HELD = 100;
const OF_NO_REQUEST = /list_changed$|^notifications\/resources\/updated$/;

/** A 2025-era client has a conversation of its own, so its messages pass as they are. */
export class SessionRelay extends Relay {
  #listener: EventStream | undefined;
  /** What came while the client had no stream open. */
  readonly #held: [string, JsonObject][] = [];

  constructor(connect: Connector, note: (text: string) => void) {
    super(connect, note);
    this.ended.then(() => this.#listener?.close());
  }

  get isBusy(): boolean {
    return this.callers.size > 0 || this.#listener !== undefined;
  }

  post(message: RawMessage): Promise<Response> {
    const parts = partsOf(message.value);
    const caller = new Caller(parts);
    // In this era a lost connection is no cancellation.
    caller.onGone = () => this.release(caller);
    for (const id of parts.map(cancelledBy)) {
      const cancelled = this.callerOf(id);
      cancelled?.owed.remove(id);
      if (cancelled?.owed.size === 0 && this.release(cancelled)) cancelled.stream.close();
    }
    if (caller.owed.size > 0) { for (const held of this.#held.splice(0)) caller.pass(...held); }
    return this.enter(caller, message);
  }

  listen(): Response {
    if (this.#listener) return refusal(409, "This session has its stream open already.");
    const stream = this.#listener = new EventStream(() => this.#listener = undefined);
    stream.open();
    for (const [line] of this.#held.splice(0)) stream.send(line);
    return stream.response;
  }

  protected unaddressed(line: string, message: JsonObject): void {
    const caller = this.callers.values().find(({ owed }) => owed.size > 0);
    const prefersListener = this.#listener && OF_NO_REQUEST.test(String(message.method));
    if (caller && !prefersListener) caller.pass(line, message);
    else if (this.#listener && !this.#listener.congested) this.#listener.send(line);
    else if (this.#held.push([line, message]) > MAX_HELD) {
      this.drop(this.#held.shift()![0], "the client reads no stream");
    }
  }
}
