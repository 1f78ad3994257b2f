import type {
  JSONRPCMessage,
  JSONRPCRequest,
  Transport,
  TransportSendOptions,
} from "@modelcontextprotocol/client";
import { Failure } from "../failure.ts";
import { isObject, type JsonObject, withDoubles } from "../protocol/json.ts";
import { classify } from "../protocol/jsonrpc.ts";
import { type Fault, quote, RefusedWithError, RpcFailure, SEE_TRACE } from "./failures.ts";
import type { Wire, WireListener } from "./wire.ts";

export type Outcome = { result: JsonObject; failure?: undefined } | { failure: Failure };

/** The result type under which an `Outcome` passes through the SDK unopened. */
export const SEALED = "mcplab/sealed";

/** How long a good reply may still take after one that was mangled. */
const GOOD_REPLY_MS = 1000;

export interface LinkListener {
  onNotification(method: string, params: JsonObject): void;
  onFault(fault: Fault): void;
  /** A request was cancelled by closing its stream, so no message tells of it. */
  onStreamClosed(request: string): void;
}

interface Waiting {
  method: string;
  settle(outcome: Outcome): void;
}

/**
 * Stands between the SDK and a wire, and sees to it that every request ends, with the server's own
 * result or with the true cause. The SDK alone would drop a faulty reply and wait.
 */
export class Link {
  /** Why nothing more can be sent, once that is so. */
  ended: Failure | undefined;
  readonly #wire: Wire;
  readonly #listener: LinkListener;
  readonly #waiting = new Map<string, Waiting>();
  readonly #doubts = new Set<ReturnType<typeof setTimeout>>();
  readonly #end = Promise.withResolvers<Failure>();
  #highestId = -1;
  /** A notification has been sent since the last reply. */
  #hasNotified = false;
  #transport: Transport | undefined;

  constructor(open: (listener: WireListener) => Wire, listener: LinkListener) {
    this.#listener = listener;
    this.#wire = open({
      onMessage: (message) => this.#receive(message),
      onFault: listener.onFault,
      onMangledReply: (problem) => this.#doubt([...this.#waiting.keys()], problem),
      onEnd: (failure) => this.#finish(failure),
    });
  }

  get whenEnded(): Promise<Failure> {
    return this.#end.promise;
  }

  lastWords(): string[] {
    return this.#wire.lastWords?.() ?? [];
  }

  async isBusy(): Promise<boolean> {
    return await this.#wire.isBusy?.() ?? false;
  }

  /** Sends a request that the SDK does not know of. */
  request(message: JSONRPCRequest, options?: TransportSendOptions): Promise<Outcome> {
    return new Promise((settle) => this.#request(message, options, settle));
  }

  /** The link as the SDK sees it. Closing this leaves the wire open for another handshake. */
  transport(): Transport {
    const transport: Transport = {
      hasPerRequestStream: this.#wire.hasPerRequestStream,
      start: () => Promise.resolve(),
      close: () => Promise.resolve(transport.onclose?.()),
      setProtocolVersion: (version) => this.#wire.setProtocolVersion?.(version),
      send: async (message, options) => {
        if ("method" in message && "id" in message) {
          const { id, method } = message;
          return this.#request(
            message,
            options,
            (outcome) => transport.onmessage?.(forSdk(id, method, outcome)),
          );
        }
        if ("method" in message && message.method === "notifications/cancelled") {
          this.#waiting.delete(String(message.params?.requestId));
        }
        this.#hasNotified ||= "method" in message;
        await this.#wire.send(message, options);
      },
    };
    return this.#transport = transport;
  }

  async close(): Promise<void> {
    this.#finish(new Failure("unreachable", "The connection is closed."));
    await this.#wire.close();
  }

  #finish(failure: Failure): void {
    this.#end.resolve(this.ended ??= failure);
    this.#doubts.forEach(clearTimeout);
    for (const id of this.#waiting.keys()) this.#settle(id, { failure });
  }

  #request(
    message: JSONRPCRequest,
    options: TransportSendOptions | undefined,
    settle: Waiting["settle"],
  ): void {
    if (this.ended) return settle({ failure: this.ended });
    const { method } = message;
    const id = String(message.id);
    if (typeof message.id === "number") this.#highestId = message.id;
    this.#waiting.set(id, { method, settle });
    options?.requestSignal?.addEventListener("abort", () => {
      if (this.#waiting.delete(id)) this.#listener.onStreamClosed(`${method} #${id}`);
    });
    const onRequestStreamEnd = (): void =>
      this.#settle(id, {
        failure: new Failure(
          "unreachable",
          `The server ended its response to ${method} without a reply.`,
          {
            hint: "Look at the server's own log: it may have crashed.",
          },
        ),
      });
    this.#wire.send(message, {
      ...options,
      onRequestStreamEnd,
      onNoStream: () => this.#doubt([id], "the response held none"),
    })
      .catch((failure: Failure) => {
        const reply = failure instanceof RefusedWithError ? classify(failure.reply) : undefined;
        this.#settle(id, {
          failure: reply?.kind === "error" ? new RpcFailure(method, reply.error) : failure,
        });
      });
  }

  #settle(id: string, outcome: Outcome): void {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    waiting?.settle(outcome);
  }

  #breach(id: string, problem: string): void {
    const method = this.#waiting.get(id)?.method;
    if (method === undefined) return;
    const failure = new Failure(
      "protocol",
      `The reply to ${method} breaks the protocol: ${problem}.`,
      { hint: SEE_TRACE },
    );
    this.#settle(id, { failure });
  }

  #doubt(ids: string[], problem: string): void {
    if (this.ended || !ids.some((id) => this.#waiting.has(id))) return;
    const timer = setTimeout(() => {
      this.#doubts.delete(timer);
      for (const id of ids) this.#breach(id, problem);
    }, GOOD_REPLY_MS);
    this.#doubts.add(timer);
  }

  #receive(message: unknown): void {
    const rpc = classify(message);
    if (rpc.kind === "request" || rpc.kind === "notification") {
      const { kind: _kind, ...fields } = withDoubles(rpc) as JsonObject;
      if (rpc.kind === "notification") this.#listener.onNotification(rpc.method, rpc.params);
      if (rpc.kind === "request" || /cancelled|acknowledged/.test(rpc.method)) {
        this.#transport?.onmessage?.({ jsonrpc: "2.0", ...fields } as JSONRPCMessage);
      }
    } else if (rpc.kind === "invalid") {
      const id = isObject(message) && !("method" in message) ? String(message.id) : "";
      if (this.#waiting.has(id)) return this.#breach(id, rpc.problem);
      this.#unusable(`${rpc.problem}: ${quote(JSON.stringify(message))}`, id !== "");
    } else if (
      rpc.id === null && this.#hasNotified && rpc.kind === "error" && rpc.error.code === -32601
    ) {
      this.#hasNotified = false;
      this.#unusable(`it answers a notification, with ${quote(rpc.error.message)}`, false);
    } else {
      this.#hasNotified = false;
      // An error without an id is about a request that the server could not read: the oldest.
      const id = rpc.id === null ? this.#waiting.keys().next().value ?? "" : String(rpc.id);
      const method = this.#waiting.get(id)?.method;
      if (method !== undefined) {
        this.#settle(
          id,
          rpc.kind === "result" ? rpc : { failure: new RpcFailure(method, rpc.error) },
        );
      } else if (rpc.id !== null && !this.#wasSent(id)) {
        this.#unusable(`its id ${JSON.stringify(rpc.id)} belongs to no request`, true);
      }
    }
  }

  /** The SDK counts its ids up, and ids that are words have a colon. */
  #wasSent(id: string): boolean {
    return Number(id) <= this.#highestId || id.includes(":");
  }

  #unusable(problem: string, mayBeReply: boolean): void {
    const message = `The server sent an invalid message: ${problem}.`;
    this.#listener.onFault({ rule: "invalid-message", subject: "JSON-RPC", message });
    if (mayBeReply) this.#doubt([...this.#waiting.keys()], problem);
  }
}

/** The SDK opens only what it must act on: a request for input, and the end of a subscription. */
function forSdk(id: string | number, method: string, outcome: Outcome): JSONRPCMessage {
  if (outcome.failure && method === "subscriptions/listen") {
    return { jsonrpc: "2.0", id, error: { code: -32603, message: outcome.failure.message } };
  }
  const result = !outcome.failure && outcome.result.resultType === "input_required"
    ? withDoubles(outcome.result) as JsonObject
    : { resultType: SEALED, outcome };
  return { jsonrpc: "2.0", id, result };
}
