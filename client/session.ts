import { Failure } from "../failure.ts";
import { headerMarkProblem } from "../protocol/headers.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { CAPABILITIES_KEY, LOG_LEVEL_KEY, ONLY_KEY } from "../protocol/meta.ts";
import { CALL_METHODS, LISTINGS } from "../protocol/methods.ts";
import { offersSkills } from "../protocol/skills.ts";
import {
  createdTask,
  hasTasksExtension,
  takesTaskParam,
  withTasksExtension,
} from "../protocol/tasks.ts";
import { MODERN_VERSION } from "../protocol/versions.ts";
import type { OnSkipped } from "../schema/violation.ts";
import { finishesWithin, sleep } from "../system/timers.ts";
import type { Trace } from "../trace/trace.ts";
import { connectorFor } from "../transport/connect.ts";
import { closedFailure } from "../transport/failures.ts";
import type { Target } from "../transport/target.ts";
import type { Connector, Fault } from "../transport/transport.ts";
import type { Catalog, Listings, ToolInfo } from "./catalog.ts";
import { Connection } from "./connection.ts";
import { contentProblems } from "./content.ts";
import { RpcFailure } from "./failures.ts";
import { HOW_TO_SAMPLE } from "./handlers.ts";
import { type Handshake, handshake, type ProtocolChoice } from "./handshake.ts";
import { InputRequests } from "./input-requests.ts";
import { listOffered, withList } from "./listing.ts";
import { Operation, type RequestOptions } from "./operation.ts";
import { Operations } from "./operations.ts";
import type { SkillServer, SkillVerifier } from "./skills.ts";
import type { Tasks } from "./tasks.ts";

export interface SessionOptions extends RequestOptions {
  trace: Trace;
  protocol?: ProtocolChoice;
  /** The version that `initialize` asks for, in place of the newest. */
  version?: string;
  /** The least severe log messages that are wanted. */
  logLevel?: string;
  /** The extensions to declare that need no handler, each with its settings. */
  extensions?: JsonObject;
  onFault?(fault: Fault): void;
  /** The server speaks 2026-07-28, though a slow start may leave this session in the older era. */
  onDiscovery?(): void;
  onStderr?(line: string): void;
  onRenewal?(): void;
  /** The server wants something that the user could offer it. */
  onAdvice?(text: string): void;
}

const ROOTS_MS = 250;

/** A conversation with one server, in whatever version it speaks, for many callers at once. */
export class Session implements Handshake, AsyncDisposable {
  readonly label: string;
  server!: Handshake["server"];
  protocolVersion!: string;
  capabilities!: JsonObject;
  instructions?: string;
  /** Each hears every notification. */
  readonly listeners = new Set<(method: string, params: JsonObject) => void>();
  /** Each hears every line of the server's stderr. */
  readonly stderrListeners = new Set<(line: string) => void>();
  readonly #target: Target;
  readonly #options: SessionOptions;
  readonly #inputs: InputRequests;
  readonly #operations: Operations;
  #connection!: Connection;
  #skills: SkillVerifier | undefined;
  #tasks: Promise<Tasks> | undefined;
  #closing: Promise<void> | undefined;

  private constructor(target: Target, options: SessionOptions) {
    this.label = target.label;
    this.#target = target;
    this.#options = options;
    this.#operations = new Operations(
      options,
      () => this.#connection.transport.process?.lastStderr,
    );
    this.#inputs = new InputRequests(
      options.handlers ?? [],
      (message) => this.#fault({ rule: "invalid-result", subject: "elicitation", message }),
      (message) => options.onAdvice?.(message),
    );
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

  /** Where the server is a child of this process. */
  get serverPid(): number | undefined {
    return this.#connection.transport.process?.pid;
  }

  /** The server runs on this process's own thread. */
  get isInProcess(): boolean {
    return this.#target.kind === "http" && this.#target.inProcess !== undefined;
  }

  /** False for a server whose stderr cannot be heard. */
  get mayHaveStderr(): boolean {
    return this.#target.kind !== "http";
  }

  /** For callers that take turns: until it is disposed of, every request has these options too. */
  useDefaults(options: RequestOptions): Disposable {
    return this.#operations.useDefaults(options);
  }

  /** The result as the server sent it. A JSON-RPC error is thrown as an `RpcFailure`. */
  request(
    method: string,
    params: JsonObject = {},
    options: RequestOptions = {},
  ): Promise<JsonObject> {
    const what = method === "tools/call" ? `the call of ${params.name}` : method;
    return this.#operations.run(what, options, (operation, progressToken) => {
      const { logLevel = "info" } = this.#options;
      const _meta = {
        progressToken,
        ...this.isModern && this.capabilities.logging ? { [LOG_LEVEL_KEY]: logLevel } : {},
        ...isObject(params._meta) && params._meta,
      };
      const whole = CALL_METHODS.includes(method)
        ? { ...params, _meta }
        : method.startsWith("tasks/") && !params._meta
        ? { ...params, ...this.#tasksMeta() }
        : params;
      let rounds = 0;
      return this.#inputs.fulfil((inputs) => {
        // The first round has the timer that the operation has just started.
        if (rounds++ > 0) operation.resetTimer();
        return this.#connection.request(method, { ...whole, ...inputs }, operation);
      }, operation);
    });
  }

  list<Kind extends keyof Listings>(kind: Kind, options?: RequestOptions): Promise<Listings[Kind]> {
    const fetchPage = (params: JsonObject): Promise<JsonObject> =>
      this.request(LISTINGS[kind].method, params, options);
    return listOffered(kind, this.capabilities, fetchPage, this.#fault);
  }

  /** The tools that may be called. */
  async listTools(options?: RequestOptions): Promise<ToolInfo[]> {
    return (await this.list("tools", options)).filter((tool) => this.isCallable(tool));
  }

  /** A lasting session knows its tools, and spares a caller the whole list. It may be out of date. */
  async rememberedTool(name: string, options?: RequestOptions): Promise<ToolInfo | undefined> {
    if (this.#target.kind !== "session") return undefined;
    const { tools } = await this.request("tools/list", { _meta: { [ONLY_KEY]: name } }, options);
    return (tools as ToolInfo[])[0];
  }

  async catalog(options?: RequestOptions): Promise<Catalog> {
    const [tools, resources, resourceTemplates, prompts, skills] = await Promise.all([
      this.list("tools", options),
      this.list("resources", options),
      this.list("resourceTemplates", options),
      this.list("prompts", options),
      this.list("skills", options),
    ]);
    tools.forEach((tool) => this.isCallable(tool));
    const { server, protocolVersion, capabilities, instructions = null } = this;
    const listings = {
      tools,
      resources,
      resourceTemplates,
      prompts,
      ...offersSkills(capabilities) && { skills },
    };
    return { server, protocolVersion, capabilities, instructions, ...listings };
  }

  /** Tells, as a fault, of each part of a tool's schema that validation had to skip. */
  onSkipped(tool: string, role: "input" | "output"): OnSkipped {
    return (what) => {
      const message = `In the ${role} schema of ${tool}, this was not checked: ${what}.`;
      this.#fault({ rule: "unchecked-schema", subject: `tool ${tool}`, message });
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
    const { name } = tool;
    const { allowsTask = true, isDetached } = options;
    const asksForTask = allowsTask && !this.isModern && takesTaskParam(this.capabilities, tool);
    const first = await this.request("tools/call", {
      name,
      arguments: args,
      ...asksForTask ? { task: {} } : allowsTask && this.#tasksMeta(),
    }, options);
    const task = (asksForTask || this.isModern) && createdTask(first);
    if (task && isDetached) return first;
    const result = task ? await (await this.tasks()).resultOfCall(task, options) : first;
    if (result.isError === true && this.#inputs.lacksSampling(result.content, options)) {
      this.#options.onAdvice?.(HOW_TO_SAMPLE);
    }
    for (const problem of contentProblems(result)) {
      const message = `The result of ${name} is faulty: ${problem}.`;
      this.#fault({ rule: "invalid-result", subject: `tool ${name}`, message });
    }
    return result;
  }

  /** The handler of tasks, which is loaded when the first one is met. */
  tasks(): Promise<Tasks> {
    return this.#tasks ??= import("./tasks.ts").then(({ Tasks }) =>
      new Tasks({
        isModern: this.isModern,
        capabilities: this.capabilities,
        listeners: this.listeners,
        whenEnded: this.whenEnded,
        request: (...args) => this.request(...args),
        answer: (requests, options) =>
          this.#operations.wait(options, (operation) =>
            this.#inputs.responsesTo(requests, operation)),
        wait: (work, options) =>
          this.#operations.wait({ ...options, timeoutMs: Infinity }, work),
        onTask: (task, { onTask = this.#options.onTask }) => onTask?.(task),
      })
    );
  }

  /** A file of a skill is verified against the skill's entry. */
  async readResource(uri: string, options?: RequestOptions): Promise<JsonObject> {
    const method = "resources/read";
    const result = withList("contents", method, await this.request(method, { uri }, options));
    if (!offersSkills(this.capabilities)) return result;
    this.#skills ??= new (await import("./skills.ts")).SkillVerifier();
    const server: SkillServer = {
      list: () => this.list("skills", options),
      request: (method, params) => this.request(method, params, options),
      onFault: this.#fault,
    };
    await this.#skills.verify(server, uri, result.contents as unknown[]);
    return result;
  }

  async getPrompt(name: string, args: JsonObject, options?: RequestOptions): Promise<JsonObject> {
    const result = await this.request("prompts/get", { name, arguments: args }, options);
    return withList("messages", "prompts/get", result);
  }

  close(): Promise<void> {
    return this.#closing ??= this.#connection?.close() ?? Promise.resolve();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  readonly #fault = (fault: Fault): void => this.#options.onFault?.(fault);

  /** Declares the tasks extension for one request, to a server that has it. */
  #tasksMeta(): { _meta: JsonObject } | undefined {
    if (!this.isModern || !hasTasksExtension(this.capabilities)) return undefined;
    const own = this.#connection.meta![CAPABILITIES_KEY] as JsonObject;
    return { _meta: { [CAPABILITIES_KEY]: withTasksExtension(own) } };
  }

  async #open(connect: Connector): Promise<void> {
    const { protocol = "auto", logLevel, handlers = [], extensions, trace } = this.#options;
    const isSse = this.#target.kind === "http" && this.#target.sse;
    const capabilities = Object.assign({}, ...handlers.map((handler) => handler.capabilities));
    if (extensions) capabilities.extensions = { ...capabilities.extensions, ...extensions };
    const connection = this.#connect(connect);
    let handshaking: Operation | undefined;
    const found = await this.#operations.run("the handshake", {}, (operation) =>
      handshake({
        ...this.#options,
        connection,
        operation: handshaking = operation,
        capabilities,
        protocol: isSse && protocol === "auto" ? "legacy" : protocol,
        isLasting: this.#target.kind === "session",
        reconnect: async () => {
          await connection.close();
          if (this.#closing) throw connection.ended;
          return this.#connect(connect);
        },
        within: (timeoutMs, work) =>
          this.#operations.wait({ timeoutMs }, () => work).catch(() => undefined),
        // The handshake with a lasting session says nothing about its server.
        note: (text) => {
          if (this.#target.kind !== "session") {
            trace.emit({ type: "note", server: this.label, text });
          }
        },
      }));
    Object.assign(this, found);
    // A probe that got no reply must not be taken for a request that waits.
    handshaking?.fail(closedFailure());
    if (this.isModern) return;
    if (logLevel && this.capabilities.logging) {
      await this.request("logging/setLevel", { level: logLevel }).catch((error) => {
        if (!(error instanceof RpcFailure)) throw error;
        this.#fault({ rule: "broken-capability", subject: "logging", message: error.message });
      });
    }
    // An older server fetches the roots by itself and never says when it has taken them in. A call
    // that came sooner would meet its old folders, or none.
    if (capabilities.roots && await finishesWithin(ROOTS_MS, this.#inputs.rootsListed.promise)) {
      await sleep(ROOTS_MS);
    }
  }

  #connect(connect: Connector): Connection {
    const connection: Connection = new Connection(connect, {
      onFault: this.#fault,
      onRenewal: () => this.#options.onRenewal?.(),
      onStderr: (line) => {
        this.#options.onStderr?.(line);
        for (const listener of this.stderrListeners) listener(line);
      },
      onRequest: (request, candidates) => this.#inputs.answer(connection, request, candidates),
      onNotification: (...args) => this.#hear(...args),
      pauseTimeout: (waiting) => this.#operations.pauseTimers(waiting),
    });
    return this.#connection = connection;
  }

  #hear(method: string, params: JsonObject, about?: Operation): void {
    const isProgress = method === "notifications/progress";
    const progressing = isProgress ? this.#operations.withToken(params.progressToken) : undefined;
    progressing?.resetTimer();
    // A subscription that has begun may stay silent for as long as it likes.
    if (method === "notifications/subscriptions/acknowledged") about?.pauseTimer();
    if (method === "notifications/cancelled") this.#inputs.withdraw(params.requestId);
    for (const listener of this.listeners) listener(method, params);
    const own = (progressing ?? about)?.options.onNotification;
    (own ?? this.#options.onNotification)?.(method, params);
  }
}
