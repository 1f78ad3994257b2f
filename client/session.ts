import { Failure } from "../failure.ts";
import { headerMarkProblem } from "../protocol/headers.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { LOG_LEVEL_KEY } from "../protocol/meta.ts";
import { CALL_METHODS, LISTINGS } from "../protocol/methods.ts";
import { MODERN_VERSION } from "../protocol/versions.ts";
import { finishesWithin, sleep } from "../system/timers.ts";
import type { Trace } from "../trace/trace.ts";
import { connectorFor } from "../transport/connect.ts";
import { SEE_TRACE } from "../transport/failures.ts";
import type { Target } from "../transport/target.ts";
import type { Connector, Fault } from "../transport/transport.ts";
import type { Catalog, Listings, ToolInfo } from "./catalog.ts";
import { Connection } from "./connection.ts";
import { contentProblems } from "./content.ts";
import { RpcFailure } from "./failures.ts";
import { type Handshake, handshake, type ProtocolChoice } from "./handshake.ts";
import { IdleTimer } from "./idle-timer.ts";
import { InputRequests } from "./input-requests.ts";
import { listOffered } from "./listing.ts";
import { Operation, type RequestOptions } from "./operation.ts";
import type { TaskChannel } from "./tasks.ts";

export interface SessionOptions extends RequestOptions {
  trace: Trace;
  protocol?: ProtocolChoice;
  /** The version that `initialize` asks for, in place of the newest. */
  version?: string;
  /** The least severe log messages that are wanted. */
  logLevel?: string;
  onFault?(fault: Fault): void;
  /** The server speaks 2026-07-28, though a slow start may leave this session in the older era. */
  onDiscovery?(): void;
}

type NotificationListener = (method: string, params: JsonObject) => void;

const ROOTS_MS = 250;

/** A conversation with one server, in whatever version it speaks, for many callers at once. */
export class Session implements Handshake, AsyncDisposable {
  readonly label: string;
  server!: Handshake["server"];
  protocolVersion!: string;
  capabilities!: JsonObject;
  instructions?: string;
  /** Each hears every notification. */
  readonly listeners: Set<NotificationListener> = new Set();
  readonly #target: Target;
  readonly #options: SessionOptions;
  readonly #inputs: InputRequests;
  /** By progress token. */
  readonly #operations = new Map<unknown, Operation>();
  readonly #timers = new Set<IdleTimer>();
  /** The sign-ins that are under way. */
  readonly #pauses = new Set<Promise<unknown>>();
  #connection!: Connection;
  #tokens = 0;
  #closing: Promise<void> | undefined;

  private constructor(target: Target, options: SessionOptions) {
    this.label = target.label;
    this.#target = target;
    this.#options = options;
    this.#inputs = new InputRequests(options.handlers ?? []);
  }

  static async open(target: Target, options: SessionOptions): Promise<Session> {
    const session = new Session(target, options);
    try {
      await session.#open(await connectorFor(target, options.trace));
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  get isModern(): boolean {
    return this.protocolVersion === MODERN_VERSION;
  }

  /** Why nothing more can be sent, once that is so. */
  get ended(): Failure | undefined {
    return this.#connection.ended;
  }

  get whenEnded(): Promise<Failure> {
    return this.#connection.transport.ended;
  }

  /** The result as the server sent it. A JSON-RPC error is thrown as an `RpcFailure`. */
  request(
    method: string,
    params: JsonObject = {},
    options: RequestOptions = {},
  ): Promise<JsonObject> {
    const what = method === "tools/call" ? `the call of ${params.name}` : method;
    return this.#run(what, options, (operation, progressToken) => {
      const { logLevel = "info" } = this.#options;
      const _meta = {
        progressToken,
        ...this.isModern && this.capabilities.logging ? { [LOG_LEVEL_KEY]: logLevel } : {},
        ...isObject(params._meta) && params._meta,
      };
      const whole = CALL_METHODS.includes(method) ? { ...params, _meta } : params;
      return this.#inputs.fulfil((inputs) => {
        operation.timer.reset();
        return this.#connection.request(method, { ...whole, ...inputs }, operation);
      }, operation);
    });
  }

  list<Kind extends keyof Listings>(kind: Kind, options?: RequestOptions): Promise<Listings[Kind]> {
    return listOffered(
      kind,
      this.capabilities,
      (params) => this.request(LISTINGS[kind].method, params, options),
      this.#fault,
    );
  }

  /** The tools that may be called. */
  async listTools(options?: RequestOptions): Promise<ToolInfo[]> {
    return (await this.list("tools", options)).filter((tool) => this.isCallable(tool));
  }

  async catalog(options?: RequestOptions): Promise<Catalog> {
    const [tools, resources, resourceTemplates, prompts] = await Promise.all([
      this.list("tools", options),
      this.list("resources", options),
      this.list("resourceTemplates", options),
      this.list("prompts", options),
    ]);
    tools.forEach((tool) => this.isCallable(tool));
    const { server, protocolVersion, capabilities, instructions = null } = this;
    return {
      server,
      protocolVersion,
      capabilities,
      instructions,
      tools,
      resources,
      resourceTemplates,
      prompts,
    };
  }

  /** False, with a fault, for a tool whose arguments cannot be put into HTTP headers as it asks. */
  isCallable({ name, inputSchema }: ToolInfo): boolean {
    const problem = this.isModern && this.#target.kind === "http" && headerMarkProblem(inputSchema);
    if (!problem) return true;
    const message = `The tool ${name} cannot be called: ${problem}.`;
    this.#fault({ rule: "invalid-item", subject: `tool ${name}`, message });
    return false;
  }

  async callTool(
    tool: ToolInfo,
    args: JsonObject,
    options: RequestOptions = {},
  ): Promise<JsonObject> {
    const { name, execution } = tool;
    const call = { name, arguments: args };
    const result = !this.isModern && isObject(execution) && execution.taskSupport === "required"
      ? await (await import("./tasks.ts")).callAsTask(call, this.#taskChannel(options))
      : await this.request("tools/call", call, options);
    for (const problem of contentProblems(result)) {
      const message = `The result of ${name} is faulty: ${problem}.`;
      this.#fault({ rule: "invalid-result", subject: `tool ${name}`, message });
    }
    return result;
  }

  readResource(uri: string, options?: RequestOptions): Promise<JsonObject> {
    return this.#requestList("resources/read", { uri }, "contents", options);
  }

  getPrompt(name: string, args: JsonObject, options?: RequestOptions): Promise<JsonObject> {
    return this.#requestList("prompts/get", { name, arguments: args }, "messages", options);
  }

  close(): Promise<void> {
    return this.#closing ??= this.#connection?.close() ?? Promise.resolve();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  readonly #fault = (fault: Fault): void => this.#options.onFault?.(fault);

  async #open(connect: Connector): Promise<void> {
    const { protocol = "auto", logLevel, handlers = [], trace } = this.#options;
    const isSse = this.#target.kind === "http" && this.#target.sse;
    const capabilities = Object.assign({}, ...handlers.map((handler) => handler.capabilities));
    const connection = this.#connect(connect);
    const found = await this.#run("the handshake", {}, (operation) =>
      handshake({
        ...this.#options,
        connection,
        operation,
        capabilities,
        protocol: isSse && protocol === "auto" ? "legacy" : protocol,
        reconnect: async () => {
          await connection.close();
          if (this.#closing) throw connection.ended;
          return this.#connect(connect);
        },
        within: (ms, work) => {
          const silence = Promise.withResolvers<undefined>();
          return this.#timed(
            new IdleTimer(ms, () => silence.resolve(undefined)),
            Promise.race([work, silence.promise]),
          );
        },
        note: (text) => trace.emit({ type: "note", server: this.label, text }),
      }));
    Object.assign(this, found);
    if (this.isModern) return;
    if (logLevel && this.capabilities.logging) {
      await this.request("logging/setLevel", { level: logLevel }).catch((error) => {
        if (!(error instanceof RpcFailure)) throw error;
        this.#fault({ rule: "broken-capability", subject: "logging", message: error.message });
      });
    }
    // An older server fetches the roots by itself and never says when it has taken them in. A call
    // that came sooner would meet its old folders, or none.
    if (capabilities.roots && await finishesWithin(ROOTS_MS, this.#inputs.rootsListed)) {
      await sleep(ROOTS_MS);
    }
  }

  #connect(connect: Connector): Connection {
    const connection: Connection = new Connection(connect, {
      onFault: this.#fault,
      onRequest: (request, candidates) => this.#inputs.answer(connection, request, candidates),
      onNotification: (method, params, about) => {
        const progressing = method === "notifications/progress"
          ? this.#operations.get(Number(params.progressToken))
          : undefined;
        progressing?.timer.reset();
        // A subscription that has begun may stay silent for as long as it likes.
        if (method === "notifications/subscriptions/acknowledged") about?.timer.stop();
        if (method === "notifications/cancelled") this.#inputs.withdraw(params.requestId);
        for (const listener of this.listeners) listener(method, params);
        ((progressing ?? about)?.options.onNotification ?? this.#options.onNotification)?.(
          method,
          params,
        );
      },
      pauseTimeout: (waiting) => {
        for (const timer of this.#timers) timer.pauseFor(waiting);
        this.#pauses.add(waiting);
        return waiting.finally(() => this.#pauses.delete(waiting));
      },
    });
    return this.#connection = connection;
  }

  #run<T>(
    what: string,
    options: RequestOptions,
    work: (operation: Operation, token: number) => Promise<T>,
  ): Promise<T> {
    const stderr = (): string[] => this.#connection.transport.process?.lastStderr ?? [];
    const operation = new Operation(what, options, this.#options, stderr);
    const token = ++this.#tokens;
    this.#operations.set(token, operation);
    return this.#timed(operation.timer, operation.run(() => work(operation, token)))
      .finally(() => this.#operations.delete(token));
  }

  /** Keeps `timer` among those that a sign-in pauses, until `work` ends. */
  #timed<T>(timer: IdleTimer, work: Promise<T>): Promise<T> {
    this.#timers.add(timer);
    for (const pause of this.#pauses) timer.pauseFor(pause);
    return work.finally(() => (timer.stop(), this.#timers.delete(timer)));
  }

  #taskChannel(options: RequestOptions): TaskChannel {
    const { onNotification = this.#options.onNotification } = options;
    return {
      request: (method, params) => this.request(method, params, options),
      cancel: (taskId, timeoutMs) => {
        const operation = new Operation("tasks/cancel", { timeoutMs }, {}, () => []);
        return operation.run(() => this.#connection.request("tasks/cancel", { taskId }, operation));
      },
      onStatus: (progress, message) =>
        onNotification?.("notifications/progress", { progress, message }),
      signal: AbortSignal.any([this.#options.signal ?? [], options.signal ?? []].flat()),
    };
  }

  async #requestList(
    method: string,
    params: JsonObject,
    list: string,
    options?: RequestOptions,
  ): Promise<JsonObject> {
    const result = await this.request(method, params, options);
    if (Array.isArray(result[list])) return result;
    throw new Failure("protocol", `The reply to ${method} has no list called "${list}".`, {
      hint: SEE_TRACE,
    });
  }
}
