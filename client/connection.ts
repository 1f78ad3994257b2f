import type { ElicitResult, Tool } from "@modelcontextprotocol/client";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../failure.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { LISTINGS } from "../protocol/methods.ts";
import { MODERN_VERSION } from "../protocol/versions.ts";
import { finishesWithin } from "../system/timers.ts";
import type { Trace } from "../trace/trace.ts";
import type { Catalog, Listings, ToolInfo } from "./catalog.ts";
import { contentProblems } from "./content.ts";
import { type Fault, HttpFailure, RpcFailure, SEE_TRACE } from "./failures.ts";
import type { Greeting, ProtocolChoice } from "./handshake.ts";
import { httpSender } from "./http-sender.ts";
import { Link } from "./link.ts";
import { listOffered } from "./listing.ts";
import { type Answerer, type Question, Requests, type Sender } from "./requests.ts";
import type { Root, SdkClient } from "./sdk-client.ts";
import { openStdio } from "./stdio-wire.ts";
import { subscribe, type Subscription } from "./subscription.ts";
import type { Target } from "./target.ts";
import { callAsTask, needsTask } from "./tasks.ts";

export interface ConnectOptions {
  trace: Trace;
  protocol?: ProtocolChoice;
  /** The revision that `initialize` asks for, in place of the newest. */
  revision?: string;
  /** How long the server may stay silent. Progress starts it anew. */
  timeoutMs?: number;
  /** Ends the handshake and every request. */
  signal?: AbortSignal;
  roots?: Root[];
  /** The least severe log messages that are wanted. */
  logLevel?: string;
  answer?: Answerer;
  onNotification?(method: string, params: JsonObject): void;
  onFault?(fault: Fault): void;
  /** The server speaks 2026-07-28, though a slow start may leave this connection in the older era. */
  onDiscovery?(): void;
}

export interface RequestOptions {
  /** In place of the connection's own. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export const DEFAULT_TIMEOUT_MS = 60_000;
const URL_VISIT_REQUIRED = -32042;
const ROOTS_MS = 250;
const TASK_CANCEL_MS = 500;

/** A conversation with one server, in whatever revision it speaks. */
export class Connection {
  readonly label: string;
  readonly #options: ConnectOptions;
  readonly #requests: Requests;
  readonly #watchers = new Set<(uri: unknown) => void>();
  #client!: SdkClient;
  #link!: Link;
  #greeting!: Greeting;
  #renewal: Promise<void> | undefined;
  #closed = false;

  private constructor(label: string, options: ConnectOptions) {
    this.label = label;
    this.#options = options;
    this.#requests = new Requests(
      options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
      () => this.#link.lastWords(),
    );
  }

  static async open(target: Target, options: ConnectOptions): Promise<Connection> {
    const connection = new Connection(target.label, options);
    try {
      await connection.#greet(target);
      return connection;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  get server(): Greeting["server"] {
    return this.#greeting.server;
  }

  get protocolVersion(): string {
    return this.#greeting.protocolVersion;
  }

  get capabilities(): JsonObject {
    return this.#greeting.capabilities;
  }

  get instructions(): string | undefined {
    return this.#greeting.instructions;
  }

  /** Why nothing more can be sent, once that is so. */
  get ended(): Failure | undefined {
    return this.#link.ended;
  }

  get #isModern(): boolean {
    return this.protocolVersion === MODERN_VERSION;
  }

  /** The result as the server sent it. A JSON-RPC error is thrown as an `RpcFailure`. */
  request(
    method: string,
    params: JsonObject = {},
    options: RequestOptions = {},
  ): Promise<JsonObject> {
    return this.#attempt(
      method,
      options,
      (signal) => this.#client.request({ method, params }, { signal }),
    );
  }

  list<Kind extends keyof Listings>(kind: Kind, options?: RequestOptions): Promise<Listings[Kind]> {
    return listOffered(
      kind,
      this.capabilities,
      (params) => this.request(LISTINGS[kind].method, params, options),
      (fault) => this.#fault(fault),
    );
  }

  /** The tools that may be called. */
  async listTools(options?: RequestOptions): Promise<ToolInfo[]> {
    return (await this.list("tools", options)).filter((tool) => this.isCallable(tool));
  }

  async catalog(): Promise<Catalog> {
    const [tools, resources, resourceTemplates, prompts] = await Promise.all([
      this.list("tools"),
      this.list("resources"),
      this.list("resourceTemplates"),
      this.list("prompts"),
    ]);
    tools.forEach((tool) => this.isCallable(tool));
    const { server, protocolVersion, capabilities, instructions = null } = this.#greeting;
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

  async callTool(
    tool: ToolInfo,
    args: JsonObject,
    options: RequestOptions = {},
  ): Promise<JsonObject> {
    const { name } = tool;
    const toolDefinition = { name, inputSchema: tool.inputSchema } as Tool;
    const result = needsTask(tool) && !this.#isModern
      ? await this.#runTask({ name, arguments: args }, options)
      : await this.#attempt(
        `the call of ${name}`,
        options,
        (signal, token) =>
          this.#client.callTool({ name, arguments: args, _meta: this.#meta(token) }, {
            signal,
            toolDefinition,
          }),
      );
    for (const problem of contentProblems(result)) {
      this.#fault({
        rule: "invalid-result",
        subject: `tool ${name}`,
        message: `The result of ${name} is faulty: ${problem}.`,
      });
    }
    return result;
  }

  readResource(uri: string, options: RequestOptions = {}): Promise<JsonObject> {
    return this.#fetch("resources/read", { uri }, "contents", options);
  }

  getPrompt(name: string, args: JsonObject, options: RequestOptions = {}): Promise<JsonObject> {
    return this.#fetch("prompts/get", { name, arguments: args }, "messages", options);
  }

  watch(uri: string, onUpdate: () => void): Promise<Subscription> {
    this.#watchers.add((updated) => String(updated).startsWith(uri) && onUpdate());
    return this.#attempt(
      "the subscription",
      {},
      () => subscribe(uri, this.#greeting, this.#client, this.#link),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#link?.close();
    await this.#client?.close();
  }

  async #greet(target: Target): Promise<void> {
    const { protocol = "auto", logLevel, roots = [], revision } = this.#options;
    // A server's process is started first, so that it starts while the SDK loads.
    const link = await this.#openLink(target);
    const { SdkClient, shakeHands } = await import("./sdk-parts.ts");
    this.#client = new SdkClient({
      roots,
      revision,
      elicit: (question, signal) => this.#answer(question, signal),
    });
    this.#greeting = await this.#timed("the handshake", {}, () =>
      shakeHands({
        target,
        link,
        protocol,
        client: this.#client,
        clock: this.#requests.clock,
        onDiscovery: this.#options.onDiscovery,
        openLink: (next) => this.#openLink(next),
        note: (text) => this.#note(text),
      }));
    if (logLevel && !this.#isModern && this.capabilities.logging) {
      await this.request("logging/setLevel", { level: logLevel }).catch((error) => {
        if (!(error instanceof RpcFailure)) throw error;
        this.#fault({ rule: "broken-capability", subject: "logging", message: error.message });
      });
    }
    // A 2025-era server fetches the roots by itself and never says when it has taken them in.
    // A call that came sooner would meet its old folders, or none.
    const awaitsRoots = !this.#isModern && roots.length > 0;
    if (awaitsRoots && await finishesWithin(ROOTS_MS, this.#client.rootsAsked)) {
      await sleep(ROOTS_MS);
    }
  }

  async #openLink(target: Target): Promise<Link> {
    const { trace } = this.#options;
    const open = target.kind === "stdio"
      ? openStdio.bind(null, target, trace)
      : (await import("./sdk-parts.ts")).openHttp.bind(
        null,
        target,
        httpSender(target, trace, this.#requests.clock.hold),
      );
    await this.#link?.close();
    if (this.#closed) throw this.#link.ended;
    return this.#link = new Link(open, {
      onFault: (fault) => this.#fault(fault),
      onStreamClosed: (request) =>
        this.#note(`${request} is cancelled by closing its stream. ${this.#requests.lastStop}`),
      onNotification: (method, params) => {
        if (method === "notifications/progress") this.#requests.progressed(params.progressToken);
        if (method === "notifications/resources/updated") {
          this.#watchers.forEach((watcher) => watcher(params.uri));
        }
        this.#options.onNotification?.(method, params);
      },
    });
  }

  #note(text: string): void {
    this.#options.trace.emit({ type: "note", server: this.label, text });
  }

  #fault(fault: Fault): void {
    this.#options.onFault?.(fault);
  }

  /** False, with a fault, for a tool that this transport must leave out. */
  isCallable(tool: ToolInfo): boolean {
    const problem = this.#client.transport?.hasPerRequestStream && this.#client.headerProblem(tool);
    if (problem) {
      this.#fault({
        rule: "invalid-item",
        subject: `tool ${tool.name}`,
        message: `The tool ${tool.name} cannot be called: ${problem}.`,
      });
    }
    return !problem;
  }

  #runTask(call: JsonObject, options: RequestOptions): Promise<JsonObject> {
    return callAsTask(call, {
      request: (method, params) => this.request(method, params, options),
      cancel: (taskId) =>
        finishesWithin(
          TASK_CANCEL_MS,
          this.#client.request({ method: "tasks/cancel", params: { taskId } }).catch(() => {}),
        ),
      onStatus: (progress, message) =>
        this.#options.onNotification?.("notifications/progress", { progress, message }),
      signal: AbortSignal.any([this.#options.signal ?? [], options.signal ?? []].flat()),
    });
  }

  async #fetch(
    method: string,
    params: JsonObject,
    list: string,
    options: RequestOptions,
  ): Promise<JsonObject> {
    const result = await this.#attempt<JsonObject>(
      method,
      options,
      (signal, token) =>
        this.#client.request({ method, params: { ...params, _meta: this.#meta(token) } }, {
          signal,
        }),
    );
    if (Array.isArray(result[list])) return result;
    throw new Failure("protocol", `The reply to ${method} has no list called "${list}".`, {
      hint: SEE_TRACE,
    });
  }

  async #answer(question: Question, withdrawn: AbortSignal): Promise<ElicitResult> {
    const { answer } = this.#options;
    return answer ? await this.#requests.ask(answer, question, withdrawn) : { action: "decline" };
  }

  /** Sends a request again only after the two refusals which say that it did not run. */
  async #attempt<T>(what: string, options: RequestOptions, send: Sender<T>): Promise<T> {
    try {
      return await this.#timed(what, options, send);
    } catch (error) {
      if (error instanceof HttpFailure && error.sessionLost) {
        this.#renewal ??= this.#timed("the handshake", options, async () => {
          this.#note("The session has expired, so a new one is opened.");
          const { initialize } = await import("./sdk-parts.ts");
          this.#greeting = await initialize(this.#link, this.#client);
        }).finally(() => this.#renewal = undefined);
        await this.#renewal;
      } else if (!await this.#visitRequiredUrls(error, options)) throw error;
      return await this.#timed(what, options, send);
    }
  }

  async #visitRequiredUrls(error: unknown, options: RequestOptions): Promise<boolean> {
    const data = error instanceof RpcFailure && error.error.code === URL_VISIT_REQUIRED &&
      error.error.data;
    const visits = isObject(data) && Array.isArray(data.elicitations)
      ? data.elicitations.filter(isObject)
      : [];
    for (const { message, url } of visits) {
      const question = {
        mode: "url",
        message: String(message),
        url: String(url),
        elicitationId: "",
      } as const;
      const { action } = await this.#timed(
        "the question",
        options,
        (signal) => this.#answer(question, signal),
      );
      if (action !== "accept") return false;
    }
    return visits.length > 0;
  }

  #timed<T>(what: string, options: RequestOptions, send: Sender<T>): Promise<T> {
    return this.#requests.run(
      what,
      [this.#options.signal, options.signal],
      send,
      options.timeoutMs,
    );
  }

  /** Asks for progress and, where a 2026-era server has them, for log messages. */
  #meta(progressToken: number): JsonObject {
    const { logLevel = "info" } = this.#options;
    const hasLogs = this.#isModern && this.capabilities.logging;
    return { progressToken, ...(hasLogs ? { "io.modelcontextprotocol/logLevel": logLevel } : {}) };
  }
}
