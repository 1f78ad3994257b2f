/** One stdio connection of either era: the direct path first, and the SDK for all else. */
import type { JSONRPCMessage } from "@modelcontextprotocol/server";
import { isObject, tryParseJson } from "../protocol/json.ts";
import { classify, type RequestId } from "../protocol/jsonrpc.ts";
import { serialize } from "../protocol/message.ts";
import { VERSION_KEY } from "../protocol/meta.ts";
import { MODERN_VERSION, unsupportedVersion } from "../protocol/versions.ts";
import type { Trace } from "../trace/trace.ts";
import { callReply, isInitialized, plainReply, type PlainRequest, recognise } from "./direct.ts";
import type { Host } from "./host.ts";
import type { SdkConnection } from "./sdk/stdio.ts";
import { Tally } from "./tally.ts";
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

export class StdioConnection {
  readonly #host: Host;
  readonly #options: StdioOptions;
  readonly #running = new Tally();
  readonly #calls = new Map<RequestId, Call>();
  /** Requests that the SDK has yet to answer, and its own that the client has yet to. */
  readonly #owed = new Set<RequestId>();
  readonly #awaited = new Set<RequestId>();
  #modern: boolean | undefined;
  #opening: object | undefined;
  #sdk: Promise<SdkConnection> | undefined;
  #inputEnded = false;

  constructor(host: Host, options: StdioOptions) {
    this.#host = host;
    this.#options = options;
  }

  receive(line: string): void {
    if (line.trim() === "") return;
    const { trace, direct = true } = this.#options;
    const server = this.#host.registry.info.name;
    const message = tryParseJson(line);
    if (message === undefined) {
      trace.emit({ type: "stray", server, from: "client", text: line });
      return this.#refuse(null, -32700, "Parse error: the line is not valid JSON");
    }
    trace.emit({ type: "message", server, from: "client", message });
    if (!(direct && this.#directly(message))) this.#bySdk(message);
  }

  /** No more input will come. Resolves once every request has its reply. */
  drain(): Promise<void> {
    this.#inputEnded = true;
    for (const id of this.#awaited) this.#giveUpOn(id);
    return this.#running.idle();
  }

  async close(): Promise<void> {
    for (const call of this.#calls.values()) call.cancel();
    this.#host.deadlines.close();
    await (await this.#sdk)?.close();
  }

  #directly(message: unknown): boolean {
    const { registry } = this.#host;
    const plain = recognise(message, registry);
    if (!plain) return !this.#sdk && this.#modern === false && isInitialized(message);
    const { method, modern, params } = plain;
    if (this.#modern === undefined ? this.#sdk : this.#modern !== modern) return false;
    const greets = method === "initialize" || method === "server/discover";
    if (method === "initialize" && this.#sdk) return false;
    if (this.#modern === undefined || method === "initialize") {
      // For a request that is no greeting, a ping of its era stands in: a call must run only once.
      const ping = { jsonrpc: "2.0", method: "ping", params: { _meta: params._meta } };
      this.#opening = greets ? message as object : ping;
    }
    // A probe settles nothing: the client may still fall back to `initialize`.
    if (method !== "server/discover") this.#modern = modern;
    if (plain.tool) this.#call(message, plain);
    else this.#send(plainReply(plain, registry));
    return true;
  }

  async #call(message: unknown, plain: PlainRequest): Promise<void> {
    const { registry } = this.#host;
    const { id, params } = plain;
    const call = new Call(this.#host, plain.tool!, {
      id,
      progressToken: params._meta?.progressToken,
      notify: (notification) => this.#send(serialize({ jsonrpc: "2.0", ...notification })),
    });
    this.#running.add();
    this.#calls.set(id, call);
    const ending = await call.run(params.arguments ?? {});
    this.#calls.delete(id);
    if (ending === "asked") {
      plain.tool!.asks = true;
      this.#bySdk(message);
    } else if (ending !== "cancelled") this.#send(callReply(plain, registry, ending));
    this.#running.remove();
  }

  #bySdk(message: unknown): void {
    const rpc = classify(message);
    if (rpc.kind === "invalid") {
      const { id } = isObject(message) ? message : { id: null };
      return this.#refuse(id ?? null, -32600, `Invalid request: ${rpc.problem}`);
    }
    if (rpc.kind === "request") {
      // The SDK looks at the revision of a connection's first request alone.
      const revision = isObject(rpc.params._meta) && rpc.params._meta[VERSION_KEY];
      if (this.#modern && typeof revision === "string" && revision !== MODERN_VERSION) {
        const error = unsupportedVersion(revision);
        return this.#send(serialize({ jsonrpc: "2.0", id: rpc.id, error }));
      }
      if (rpc.method !== "subscriptions/listen" && !this.#owed.has(rpc.id)) {
        this.#owed.add(rpc.id);
        this.#running.add();
      }
    } else if (rpc.kind !== "notification") this.#awaited.delete(rpc.id!);
    else if (rpc.method === "notifications/cancelled") {
      const id = rpc.params.requestId as RequestId;
      this.#calls.get(id)?.cancel();
      this.#settle(id);
      if (!this.#sdk) return;
    }
    (this.#sdk ??= this.#startSdk()).then((sdk) => sdk.deliver(message));
  }

  async #startSdk(): Promise<SdkConnection> {
    const opening = this.#opening;
    const { serveConnection } = await import("./sdk/stdio.ts");
    const replayed = Promise.withResolvers<void>();
    const sdk = serveConnection(this.#host, (message) => {
      if ("id" in message && message.id === REPLAYED) replayed.resolve();
      else this.#fromSdk(message);
    });
    if (opening) {
      sdk.deliver({ ...opening, id: REPLAYED });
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
    this.#send(serialize(message));
    if (rpc.kind === "request") this.#awaited.add(rpc.id);
    else if (rpc.kind === "result" || rpc.kind === "error") this.#settle(rpc.id!);
  }

  #giveUpOn(id: RequestId): void {
    const error = { code: -32000, message: "The client closed its input before it answered." };
    this.#bySdk({ jsonrpc: "2.0", id, error });
  }

  #settle(id: RequestId): void {
    if (this.#owed.delete(id)) this.#running.remove();
  }

  #refuse(id: unknown, code: number, message: string): void {
    this.#send(serialize({ jsonrpc: "2.0", id, error: { code, message } }));
  }

  #send(text: string): void {
    const { trace, write } = this.#options;
    if (trace.active) {
      const server = this.#host.registry.info.name;
      trace.emit({ type: "message", server, from: "server", message: tryParseJson(text) });
    }
    write(`${text}\n`);
  }
}
