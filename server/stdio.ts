/** One stdio connection of either era: the direct path first, and the SDK for all else. */
import type { JSONRPCMessage } from "@modelcontextprotocol/server";
import { isObject, tryParseJson } from "../protocol/json.ts";
import { classify, ErrorCode, type RequestId, type RpcError } from "../protocol/jsonrpc.ts";
import { serialize } from "../protocol/message.ts";
import { claimsModern, isInitialize, VERSION_KEY } from "../protocol/meta.ts";
import { idKey, PendingRequests } from "../protocol/pending.ts";
import { MODERN_VERSION, unsupportedVersion } from "../protocol/versions.ts";
import type { Trace } from "../trace/trace.ts";
import { allowsBatches, BATCH_REFUSAL, PendingBatches } from "./batches.ts";
import { callReply, isInitialized, plainReply, type PlainRequest, recognise } from "./direct.ts";
import type { Host } from "./host.ts";
import { decodeId, decodeLargeIds, encodeLargeIds } from "./large-ids.ts";
import type { SdkConnection } from "./sdk/stdio.ts";
import { InFlight } from "./in-flight.ts";
import { Call } from "./tools/call.ts";

export interface StdioOptions {
  /** Takes one line, with its newline. */
  write(line: string): void;
  trace: Trace;
  /** False sends every message through the SDK, which is what the direct path is held against. */
  direct?: boolean;
}

/** The id under which the SDK hears, late, how the connection began. */
const REPLAYED = "mcplab/replayed";

function errorReply(id: unknown, error: RpcError): string {
  return serialize({ jsonrpc: "2.0", id, error });
}

function invalidRequest(message: unknown, problem: string): string {
  const id = isObject(message) ? message.id ?? null : null;
  return errorReply(id, { code: ErrorCode.invalidRequest, message: `Invalid request: ${problem}` });
}

export class StdioConnection {
  readonly #host: Host;
  readonly #options: StdioOptions;
  readonly #running = new InFlight();
  readonly #calls = new PendingRequests<Call>();
  /** The methods of the client's requests that the SDK has yet to answer. */
  readonly #clientRequests = new PendingRequests<string>();
  /** The ids of the SDK's requests that the client has yet to answer. */
  readonly #serverRequests = new PendingRequests<RequestId>();
  readonly #batches = new PendingBatches();
  #allowsBatches = false;
  #modern: boolean | undefined;
  #handshake: object | undefined;
  #sdk: Promise<SdkConnection> | undefined;
  #inputEnded = false;

  constructor(host: Host, options: StdioOptions) {
    this.#host = host;
    this.#options = options;
  }

  receive(line: string): void {
    if (line.trim() === "") return;
    const { trace } = this.#options;
    const server = this.#host.registry.info.name;
    const message = tryParseJson(line);
    if (message === undefined) {
      trace.emit({ type: "stray", server, from: "client", text: line });
      return this.#send(
        errorReply(null, {
          code: ErrorCode.parseError,
          message: "Parse error: the line is not valid JSON",
        }),
      );
    }
    const isBatch = Array.isArray(message) && message.length > 0;
    if (isBatch && this.#allowsBatches) return this.#receiveBatch(message);
    trace.emit({ type: "message", server, from: "client", message });
    if (!isBatch) return this.#dispatch(message);
    this.#send(errorReply(null, { code: ErrorCode.invalidRequest, message: BATCH_REFUSAL }));
  }

  /** No more input will come. Resolves once every request has its reply. */
  drain(): Promise<void> {
    this.#inputEnded = true;
    for (const id of this.#serverRequests.values()) this.#giveUpOn(id);
    return this.#running.idle();
  }

  async close(): Promise<void> {
    for (const call of this.#calls.values()) call.cancel();
    this.#host.close();
    await (await this.#sdk)?.close();
  }

  /** The trace gets each part as a message of its own, so that its readers can pair them. */
  #receiveBatch(parts: unknown[]): void {
    const { trace, write } = this.#options;
    const server = this.#host.registry.info.name;
    const ids = new Map<string, RequestId>();
    const accepted: unknown[] = [];
    const refusals: string[] = [];
    for (const message of parts) {
      trace.emit({ type: "message", server, from: "client", message });
      const rpc = classify(message);
      const problem = rpc.kind === "invalid"
        ? rpc.problem
        : rpc.kind !== "request"
        ? undefined
        : rpc.method === "initialize" || claimsModern(message)
        ? "it cannot be part of a batch"
        : ids.has(idKey(rpc.id)) || this.#batches.has(rpc.id)
        ? 'its "id" is already in use'
        : undefined;
      if (problem) refusals.push(invalidRequest(message, problem));
      else {
        accepted.push(message);
        if (rpc.kind === "request") ids.set(idKey(rpc.id), rpc.id);
      }
    }
    this.#batches.add([...ids.values()], (replies) => {
      const all = [...refusals, ...replies];
      for (const text of all) this.#traceSent(text);
      if (all.length > 0) write(`[${all.join(",")}]\n`);
    });
    for (const message of accepted) this.#dispatch(message);
  }

  #dispatch(message: unknown): void {
    if (this.#options.direct === false || !this.#directly(message)) this.#bySdk(message);
  }

  #directly(message: unknown): boolean {
    const { registry } = this.#host;
    const plain = recognise(message, registry);
    if (!plain) return !this.#sdk && this.#modern === false && isInitialized(message);
    const { method, modern, params } = plain;
    if (this.#modern === undefined ? this.#sdk : this.#modern !== modern) return false;
    const isHandshake = method === "initialize" || method === "server/discover";
    if (method === "initialize" && this.#sdk) return false;
    if (this.#modern === undefined || method === "initialize") {
      // For a request that is no handshake, a ping of its era stands in: a call must run only once.
      const ping = { jsonrpc: "2.0", method: "ping", params: { _meta: params._meta } };
      this.#handshake = isHandshake ? message as object : ping;
    }
    // A probe settles nothing: the client may still fall back to `initialize`.
    if (method !== "server/discover") this.#modern = modern;
    if (method === "initialize") this.#allowsBatches = allowsBatches(params.protocolVersion);
    if (plain.callee) this.#call(message, plain);
    else this.#reply(plain.id, plainReply(plain, registry));
    return true;
  }

  async #call(message: unknown, plain: PlainRequest): Promise<void> {
    const { registry } = this.#host;
    const { id, params } = plain;
    const call = new Call(this.#host, plain.callee!, {
      id,
      progressToken: params._meta?.progressToken,
      notify: (notification) => this.#send(serialize({ jsonrpc: "2.0", ...notification })),
    });
    this.#running.add();
    this.#calls.add(id, call);
    const outcome = await call.run(params.arguments ?? {});
    this.#calls.remove(id);
    if (outcome === "asked") {
      plain.callee!.elicits = true;
      this.#bySdk(message);
    } else if (outcome !== "cancelled") this.#reply(id, callReply(plain, registry, outcome));
    this.#running.remove();
  }

  #bySdk(message: unknown): void {
    const rpc = classify(message);
    if (rpc.kind === "invalid") return this.#send(invalidRequest(message, rpc.problem));
    if (rpc.kind === "request") {
      // The SDK looks at the protocol version of a connection's first request alone.
      const version = isObject(rpc.params._meta) && rpc.params._meta[VERSION_KEY];
      if (this.#modern && typeof version === "string" && version !== MODERN_VERSION) {
        return this.#send(errorReply(rpc.id, unsupportedVersion(version)));
      }
      // A batch may be read before the SDK has replied. It agrees to any version that it knows.
      if (isInitialize(message) && !this.#modern) {
        this.#allowsBatches = allowsBatches(rpc.params.protocolVersion);
      }
      const staysOpen = rpc.method === "subscriptions/listen" && claimsModern(message);
      if (!staysOpen && this.#clientRequests.get(rpc.id) === undefined) {
        this.#clientRequests.add(rpc.id, rpc.method);
        this.#running.add();
      }
    } else if (rpc.kind !== "notification") this.#serverRequests.remove(rpc.id);
    else if (rpc.method === "notifications/cancelled") {
      const id = rpc.params.requestId;
      this.#calls.get(id)?.cancel();
      this.#batches.settle(id);
      this.#settle(id);
      if (!this.#sdk) return;
    }
    (this.#sdk ??= this.#startSdk()).then((sdk) => sdk.deliver(encodeLargeIds(message)));
  }

  async #startSdk(): Promise<SdkConnection> {
    const handshake = this.#handshake;
    const { serveConnection } = await import("./sdk/stdio.ts");
    const replayed = Promise.withResolvers<void>();
    const sdk = serveConnection(this.#host, (message) => {
      if ("id" in message && message.id === REPLAYED) replayed.resolve();
      else this.#fromSdk(message);
    });
    if (handshake) {
      sdk.deliver({ ...handshake, id: REPLAYED });
      await replayed.promise;
    }
    return sdk;
  }

  #fromSdk(message: JSONRPCMessage): void {
    const rpc = classify(message);
    if (rpc.kind === "request" && this.#inputEnded) return this.#giveUpOn(rpc.id);
    // Any result but a probe's shows which era the SDK has settled on.
    if (rpc.kind === "result" && !rpc.result.supportedVersions) {
      this.#modern ??= "resultType" in rpc.result;
    }
    const text = decodeLargeIds(serialize(message));
    if (rpc.kind === "request") this.#serverRequests.add(rpc.id, rpc.id);
    if (rpc.kind !== "result" && rpc.kind !== "error" || rpc.id === null) return this.#send(text);
    const id = decodeId(rpc.id);
    if (rpc.kind === "error" && this.#clientRequests.get(id) === "initialize") {
      this.#allowsBatches = false;
    }
    this.#reply(id, text);
    this.#settle(id);
  }

  #giveUpOn(id: RequestId): void {
    const message = "The client closed its input before it answered.";
    this.#bySdk({ jsonrpc: "2.0", id, error: { code: ErrorCode.serverError, message } });
  }

  #settle(id: unknown): void {
    if (this.#clientRequests.remove(id) !== undefined) this.#running.remove();
  }

  #reply(id: RequestId, text: string): void {
    if (!this.#batches.settle(id, text)) this.#send(text);
  }

  #send(text: string): void {
    this.#traceSent(text);
    this.#options.write(`${text}\n`);
  }

  #traceSent(text: string): void {
    const { trace } = this.#options;
    if (!trace.active) return;
    const server = this.#host.registry.info.name;
    trace.emit({ type: "message", server, from: "server", message: tryParseJson(text) });
  }
}
