/** JSON-RPC on one transport. Every request ends, with the server's own result or the true cause. */
import { Failure, messageOf } from "../failure.ts";
import { asText, isObject, type JsonObject, parseJson } from "../protocol/json.ts";
import { classify, ErrorCode, type RequestId, type Rpc } from "../protocol/jsonrpc.ts";
import { createMessage, type RawMessage } from "../protocol/message.ts";
import { metaOf, SUBSCRIPTION_KEY } from "../protocol/meta.ts";
import { idKey, PendingRequests } from "../protocol/pending.ts";
import { after } from "../system/timers.ts";
import { closedFailure, InvalidReply, quote } from "../transport/failures.ts";
import type { Connector, Receiver, Transport } from "../transport/transport.ts";
import { RpcFailure } from "./failures.ts";
import type { Operation } from "./operation.ts";
import { type Pending, Unclaimed } from "./unclaimed.ts";

/** How long a good reply may still take after one that cannot be used. */
const GRACE_MS = 1000;

interface ConnectionListener extends Required<Omit<Receiver, "onMessage">> {
  /** `candidates` are the requests that the server may be asking for. */
  onRequest(request: Rpc & { kind: "request" }, candidates: Pending[]): void;
  onNotification(method: string, params: JsonObject, about?: Operation): void;
}

function whyUnreadable(text: string): string {
  try {
    parseJson(text);
  } catch (error) {
    if (error instanceof RangeError) return `its ${error.message}`;
  }
  return `it is not JSON on one line: ${quote(text)}`;
}

export class Connection {
  readonly transport: Transport;
  readonly unclaimed: Unclaimed = new Unclaimed();
  /** Why nothing more can be sent, once that is so. */
  ended: Failure | undefined;
  /** What every request and notification carries in `_meta`, from 2026-07-28 on. */
  meta: JsonObject | undefined;
  readonly #listener: ConnectionListener;
  readonly #pending = new PendingRequests<Pending>();
  #nextId = 0;
  /** A notification has been sent since the last reply. */
  #hasNotified = false;

  constructor(connect: Connector, listener: ConnectionListener) {
    this.#listener = listener;
    this.transport = connect({ ...listener, onMessage: (...args) => this.#receive(...args) });
    this.transport.ended.then((failure) => this.#end(failure));
  }

  /** `given` is the id of a probe. A JSON-RPC error is thrown as an `RpcFailure`. */
  request(
    method: string,
    params: JsonObject,
    operation: Operation,
    given?: string,
  ): Promise<JsonObject> {
    const { signal } = operation;
    if (signal.aborted || this.ended) return Promise.reject(signal.reason ?? this.ended);
    const id = given ?? this.#nextId++;
    const { promise, resolve, reject } = Promise.withResolvers<JsonObject>();
    const cancel = (): void => {
      if (!this.#pending.get(id)) return;
      pending.settle(signal.reason);
      // The specification does not let a client cancel its handshake.
      if (method === "initialize" || method === "server/discover") return;
      const reason = messageOf(signal.reason);
      this.notify("notifications/cancelled", { requestId: id, reason }).catch(() => {});
    };
    const pending: Pending = {
      method,
      operation,
      reply: promise,
      settle: (outcome) => {
        if (!this.#pending.remove(id)) return;
        signal.removeEventListener("abort", cancel);
        pending.isSettled = true;
        (outcome instanceof Error ? reject : resolve)(outcome as JsonObject);
        this.unclaimed.assign();
      },
    };
    this.#pending.add(id, pending);
    signal.addEventListener("abort", cancel);
    this.transport.send(createMessage({ id, method, params: this.#withMeta(params) }))
      .catch((failure) => pending.settle(pending.problem ?? failure));
    return promise;
  }

  notify(method: string, params?: JsonObject): Promise<void> {
    this.#hasNotified = true;
    return this.transport.send(createMessage({ method, params: this.#withMeta(params) }));
  }

  /** If this cannot be delivered, the requests that wait for it fail with the cause. */
  reply(id: RequestId, outcome: JsonObject, candidates: Pending[] = []): void {
    if (this.ended) return;
    this.transport.send(createMessage({ id, ...outcome }))
      .catch((failure) => this.unclaimed.add(candidates, ({ settle }) => settle(failure)));
  }

  async close(): Promise<void> {
    this.#end(closedFailure());
    await this.transport.close();
  }

  #withMeta(params: JsonObject | undefined): JsonObject | undefined {
    const own = isObject(params?._meta) && params._meta;
    return this.meta ? { ...params, _meta: { ...this.meta, ...own } } : params;
  }

  #end(failure: Failure): void {
    this.ended ??= failure;
    for (const pending of [...this.#pending.values()]) pending.settle(this.ended);
  }

  #receive({ text, value }: RawMessage, request: RawMessage | undefined): void {
    const carrier = isObject(request?.value) ? this.#pending.get(request.value.id) : undefined;
    // Only where a message may be about any request is the list of them needed.
    const candidates = (): Pending[] =>
      request ? [carrier ?? []].flat() : [...this.#pending.values()];
    if (value === undefined) return this.#receiveText(text, candidates);
    for (const part of Array.isArray(value) ? value : [value]) {
      const rpc = classify(part);
      if (rpc.kind === "request") this.#listener.onRequest(rpc, candidates());
      else if (rpc.kind === "notification") {
        const about = carrier ?? this.#pending.get(metaOf(part)[SUBSCRIPTION_KEY]);
        this.#listener.onNotification(rpc.method, rpc.params, about?.operation);
      } else if (rpc.kind !== "invalid") this.#receiveReply(rpc, candidates);
      else this.#receiveInvalid(part, rpc.problem, candidates);
    }
  }

  #receiveInvalid(part: unknown, problem: string, candidates: () => Pending[]): void {
    const isReply = isObject(part) && !("method" in part);
    const pending = isReply && this.#pending.get(part.id);
    if (pending) return pending.settle(new InvalidReply(pending.method, problem));
    this.#invalid(`${problem}: ${quote(JSON.stringify(part))}`, isReply ? candidates() : []);
  }

  #receiveText(text: string, candidates: () => Pending[]): void {
    const isReply = /["']jsonrpc["']\s*:/.test(text) && !/["']method["']\s*:/.test(text);
    if (!this.transport.process) {
      return this.#invalid(whyUnreadable(text), isReply ? candidates() : []);
    }
    const message = `The server wrote ${quote(text)} to stdout, which is only for MCP messages.`;
    this.#listener.onFault({ rule: "stray-output", subject: "stdout", message });
    if (isReply) this.#failAfterGrace(candidates(), whyUnreadable(text));
  }

  #receiveReply(rpc: Rpc & { kind: "result" | "error" }, candidates: () => Pending[]): void {
    const { id } = rpc;
    const settle = ({ method, settle }: Pending): void =>
      settle(rpc.kind === "result" ? rpc.result : new RpcFailure(method, rpc.error));
    const error = id === null && rpc.kind === "error" ? rpc.error : undefined;
    const pending = this.#pending.forReply(id);
    const written = asText(id);
    const wasSent = /^\d+$/.test(written)
      ? Number(written) < this.#nextId
      : written.startsWith("probe:");
    if (pending) settle(pending);
    else if (this.#hasNotified && error?.code === ErrorCode.methodNotFound) {
      this.#invalid(`it answers a notification, with ${quote(error.message)}`);
    } else if (error) this.unclaimed.add(candidates(), settle);
    else if (!wasSent) this.#invalid(`its id ${idKey(id)} belongs to no request`, candidates());
    this.#hasNotified = false;
  }

  #invalid(problem: string, candidates: Pending[] = []): void {
    const message = `The server sent an invalid message: ${problem}.`;
    this.#listener.onFault({ rule: "invalid-message", subject: "JSON-RPC", message });
    this.#failAfterGrace(candidates, problem);
  }

  #failAfterGrace(candidates: Pending[], problem: string): void {
    const [first, second] = candidates;
    if (!first) return;
    if (!second) first.problem ??= new InvalidReply(first.method, problem);
    const fail = ({ method, settle }: Pending): void => settle(new InvalidReply(method, problem));
    after(GRACE_MS, () => this.unclaimed.add(candidates, fail));
  }
}
