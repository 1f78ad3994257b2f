/** Follows each server's connection through a trace, so that a part of the trace can stand alone. */
import { classify } from "../../protocol/jsonrpc.ts";
import { ASKING_METHODS, CALL_METHODS } from "../../protocol/methods.ts";
import { PendingRequests } from "../../protocol/pending.ts";
import type { MessageEvent, TraceEvent } from "../../trace/event.ts";

const HANDSHAKES = ["server/discover", "initialize"];
const MOST_SETUP_EVENTS = 200;
/** Requests that are never answered must not pile up. */
const MOST_OPEN = 1000;

interface OpenCall {
  owner: string;
  questions: number;
}

/** One connection to one server. `Kept` is the form in which its user keeps an event. */
export class Connection<Kept> {
  /** What came before its first call: the start, the handshake, the lists and the roots. */
  readonly setup: Kept[] = [];
  hasCalled = false;
  hasListed = false;
  readonly #calls = new PendingRequests<OpenCall>();
  readonly #questions = new PendingRequests<OpenCall>();

  /** A 2025-era server's request does not name its call. It goes to the oldest that waits for none. */
  ownerOf({ from, message }: MessageEvent, owner: string | undefined): string | undefined {
    const rpc = classify(message);
    if (rpc.kind === "invalid") return owner;
    if (rpc.kind === "notification") {
      if (from === "client") this.#calls.remove(rpc.params.requestId);
      return owner;
    }
    if (rpc.kind !== "request") {
      if (from === "server") {
        this.#calls.remove(rpc.id);
        return owner;
      }
      const call = this.#questions.remove(rpc.id);
      if (call) call.questions--;
      return call?.owner ?? owner;
    }
    if (from === "client") {
      if (owner && ASKING_METHODS.includes(rpc.method) && this.#calls.size < MOST_OPEN) {
        this.#calls.add(rpc.id, { owner, questions: 0 });
      }
      return owner;
    }
    const calls = [...this.#calls.values()];
    const call = calls.find(({ questions }) => questions === 0) ?? calls[0];
    if (!call || rpc.method === "ping" || this.#questions.size >= MOST_OPEN) return owner;
    call.questions++;
    this.#questions.add(rpc.id, call);
    return call.owner;
  }
}

export class Connections<Kept> {
  readonly #current = new Map<string, Connection<Kept>>();
  /** Over HTTP, a request's exchange begins just before its message tells what it is. */
  #exchange: { kept: Kept; server: string } | undefined;

  /** Gives the connection to which `event` belongs. */
  add(event: TraceEvent, kept: Kept): Connection<Kept> | undefined {
    if (!("server" in event) || event.server === undefined) return undefined;
    const rpc = event.type === "message" && event.from === "client" && classify(event.message);
    const method = rpc && rpc.kind === "request" ? rpc.method : undefined;
    const exchange = this.#exchange?.server === event.server ? this.#exchange.kept : undefined;
    this.#exchange = event.type === "http-request" ? { kept, server: event.server } : undefined;
    const isHandshake = method !== undefined && HANDSHAKES.includes(method);
    let connection = this.#current.get(event.server);
    if (!connection || event.type === "spawn" || isHandshake && connection.hasListed) {
      this.#current.set(event.server, connection = new Connection());
      if (exchange) connection.setup.push(exchange);
    }
    const { setup } = connection;
    if (method !== undefined && !isHandshake) connection.hasListed = true;
    if (CALL_METHODS.includes(method) && !connection.hasCalled) {
      connection.hasCalled = true;
      if (exchange && setup.at(-1) === exchange) setup.pop();
    }
    const isOutput = event.type === "stderr" || event.type === "stray";
    if (!connection.hasCalled && !isOutput && setup.length < MOST_SETUP_EVENTS) setup.push(kept);
    return connection;
  }
}
