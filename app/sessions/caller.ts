/** One command that is attached to a lasting session, which answers it as the server would. */
import { RpcFailure } from "../../client/failures.ts";
import type { Handler } from "../../client/handlers.ts";
import type { Session } from "../../client/session.ts";
import { Failure } from "../../failure.ts";
import { asText, type JsonObject } from "../../protocol/json.ts";
import { classify, ErrorCode, type RequestId, type Rpc } from "../../protocol/jsonrpc.ts";
import { createMessage } from "../../protocol/message.ts";
import { metaOf, ONLY_KEY, SUBSCRIPTION_KEY } from "../../protocol/meta.ts";
import { LOG_LEVELS } from "../../protocol/methods.ts";
import { PendingRequests } from "../../protocol/pending.ts";
import { toModernResult, unsupportedVersion } from "../../protocol/versions.ts";
import type { LineSocket } from "../../system/line-socket.ts";
import { abortable } from "../../system/timers.ts";
import type { Secrets } from "../../trace/secrets.ts";
import type { HolderControl } from "../../transport/session-socket.ts";

export interface HeldSession {
  secrets: Secrets;
  session(): Promise<Session>;
  /** The tool from the last listing, if that may still be trusted. */
  findTool(name: string): Promise<JsonObject | undefined>;
  forgetTools(): void;
  /** The level of a caller that has set none, once another caller has. */
  readonly logLevel: string | undefined;
  /** Has the server send every log message, so that each caller can have a level of its own. */
  askForAllLogs(): Promise<JsonObject>;
}

type Request = Rpc & { kind: "request" };

const ASKED_OF_CALLER = ["elicitation/create", "sampling/createMessage"];

/** The session made its handshake when it was opened, and repeats what it learnt. */
function handshakeReply(session: Session, { method, params }: Request): JsonObject {
  const { protocolVersion, capabilities, server, instructions, isModern } = session;
  if (method === "initialize") {
    if (isModern) return { error: unsupportedVersion(params.protocolVersion) };
    return { result: { protocolVersion, capabilities, serverInfo: server, instructions } };
  }
  if (!isModern) return { error: { code: ErrorCode.methodNotFound, message: "Method not found" } };
  return {
    result: toModernResult(
      { supportedVersions: [protocolVersion], capabilities, instructions },
      method,
      server,
    ),
  };
}

export class Caller {
  isTraced = false;
  readonly #socket: LineSocket;
  readonly #held: HeldSession;
  readonly #running = new PendingRequests<AbortController>();
  readonly #asked = new PendingRequests<(reply: Rpc) => void>();
  readonly #handlers: Handler[] = ASKED_OF_CALLER.map((method) => (
    { method, capabilities: {}, handle: (params, signal) => this.#ask(method, params, signal) }
  ));
  #questions = 0;
  #hasSubscribed = false;
  #logLevel: string | undefined;

  constructor(socket: LineSocket, held: HeldSession) {
    this.#socket = socket;
    this.#held = held;
    socket.closed.then(() => this.#running.values().forEach((stop) => stop.abort()));
  }

  get isWaiting(): boolean {
    return this.#running.size > 0;
  }

  control(line: HolderControl): void {
    this.#socket.write(JSON.stringify(line));
  }

  /** The caller does not know the session's secrets, so what it may print is redacted here. */
  notify(method: string, params: JsonObject, own: JsonObject = {}): void {
    const rank = LOG_LEVELS.indexOf(method === "notifications/message" ? asText(params.level) : "");
    if (rank >= 0 && rank < LOG_LEVELS.indexOf(this.#logLevel ?? this.#held.logLevel ?? "")) return;
    this.#write({ method, params: { ...this.#held.secrets.redactValue(params), ...own } });
  }

  /** A subscription of before 2026-07-28 has no request that would fail with its server. */
  endSubscriptions(): void {
    if (!this.#hasSubscribed) return;
    const failure = new Failure(
      "unreachable",
      "The subscription ended, because the server lost its state.",
      {
        hint: "Run the command again.",
      },
    );
    this.control({ mcplab: "failure", failure: failure.toData() });
    this.close();
  }

  close(): void {
    this.#socket.close();
  }

  receive(message: unknown): void {
    const rpc = classify(message);
    if (rpc.kind === "request") this.#serve(rpc);
    else if (rpc.kind === "invalid") {
      this.#write({
        id: null,
        error: { code: ErrorCode.invalidRequest, message: `Invalid request: ${rpc.problem}` },
      });
    } else if (rpc.kind !== "notification") this.#asked.takeReply(rpc.id)?.(rpc);
    else if (rpc.method === "notifications/cancelled") {
      this.#running.get(rpc.params.requestId)?.abort();
    }
  }

  async #serve(request: Request): Promise<void> {
    const { id } = request;
    const stop = new AbortController();
    this.#running.add(id, stop);
    try {
      const reply = await this.#replyTo(request, stop.signal);
      if (this.isTraced) this.control({ mcplab: "secrets", values: this.#held.secrets.given() });
      this.#write({ id, ...reply });
    } catch (error) {
      if (stop.signal.aborted) return;
      const { secrets } = this.#held;
      if (error instanceof RpcFailure) this.#write({ id, error: secrets.redactValue(error.error) });
      else {
        const failure = secrets.redactValue(Failure.from(error).toData());
        this.control({ mcplab: "failure", id, failure });
      }
    } finally {
      this.#running.remove(id);
    }
  }

  async #replyTo(request: Request, signal: AbortSignal): Promise<JsonObject> {
    const { id, method, params } = request;
    const session = await this.#held.session();
    if (method === "initialize" || method === "server/discover") {
      return handshakeReply(session, request);
    }
    if (method === "logging/setLevel" && LOG_LEVELS.includes(asText(params.level))) {
      const result = await this.#held.askForAllLogs();
      this.#logLevel = asText(params.level);
      return { result };
    }
    this.#hasSubscribed ||= method === "resources/subscribe";
    const { progressToken, [ONLY_KEY]: only, ...meta } = metaOf(request);
    if (method === "tools/list") {
      if (typeof only === "string") {
        return { result: { tools: [await this.#held.findTool(only) ?? []].flat() } };
      }
      this.#held.forgetTools();
    }
    const _meta = Object.keys(meta).length > 0 ? meta : undefined;
    const result = await session.request(method, { ...params, _meta }, {
      signal,
      // The caller keeps the time, and answers the input requests of 2026-07-28 by itself.
      timeoutMs: Infinity,
      isOneRound: true,
      handlers: this.#handlers,
      onNotification: (name, news) => this.#passOn(name, news, id, progressToken),
    });
    return { result };
  }

  #passOn(method: string, params: JsonObject, id: RequestId, progressToken: unknown): void {
    const meta = metaOf({ params });
    if (method !== "notifications/progress") {
      this.notify(
        method,
        params,
        SUBSCRIPTION_KEY in meta ? { _meta: { ...meta, [SUBSCRIPTION_KEY]: id } } : {},
      );
    } else if (progressToken !== undefined) this.notify(method, params, { progressToken });
  }

  async #ask(method: string, params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const id = ++this.#questions;
    const reply = Promise.withResolvers<Rpc>();
    this.#asked.add(id, reply.resolve);
    this.#write({ id, method, params });
    const rpc = await abortable(reply.promise, signal).finally(() => {
      if (this.#asked.remove(id)) {
        this.#write({ method: "notifications/cancelled", params: { requestId: id } });
      }
    });
    if (rpc.kind === "result") return rpc.result;
    throw new Failure(
      "usage",
      `The server asked for ${method}, and got: ${
        asText(rpc.kind === "error" && rpc.error.message)
      }`,
    );
  }

  #write(fields: JsonObject): void {
    this.#socket.write(createMessage(fields).text);
  }
}
