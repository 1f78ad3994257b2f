/** The SDK's server for one request or one connection. It is never shared between callers. */
import {
  completable,
  type InputRequiredResult,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type RegisteredTool,
  ResourceTemplate,
  type ServerContext,
  type ServerEvent,
  type Transport,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import type { JsonObject } from "../../protocol/json.ts";
import { CALL_METHODS, LISTINGS } from "../../protocol/methods.ts";
import type { Host } from "../host.ts";
import { decodeId } from "../large-ids.ts";
import { DECLARED_KINDS, type ServerRegistry } from "../registry.ts";
import { Call, type Caller, type CallOutcome } from "../tools/call.ts";
import type { Callee } from "../tools/callee.ts";
import { errorResult, HostedTool } from "../tools/hosted-tool.ts";
import { fromWire } from "../tools/values.ts";
import { registerPrompts, registerResource, type Run } from "./declared.ts";
import { Elicitations } from "./elicitations.ts";
import { markMissingResource, refuseUnknownCursor, withLegacyErrorCode } from "./errors.ts";
import { type Middleware, sealingState, STATE_SECONDS } from "./request-state.ts";
import { supervise } from "./supervision.ts";
import { TaskCalls } from "./tasks/calls.ts";
import { taskStoreOf } from "./tasks/store.ts";
import { afterEach } from "./validate-setups.ts";

const ANY_ARGUMENTS = z.looseObject({});
const MAX_ELICITATIONS = 32;
const MAX_SUBSCRIPTIONS = 1000;
const SETUP_METHODS = ["prompts/get", "resources/read", "resources/list", "completion/complete"];
const seals = new WeakMap<Host, Middleware>();

type Era = "modern" | "legacy";

export class HostedServer extends McpServer {
  readonly #host: Host;
  readonly #era: Era;
  /** Registering 5,000 tools for each request is slow, so a tool is registered when called. */
  readonly #adopted = new Set<string>();
  /** The same goes for a resource with a fixed URI. */
  readonly #adoptedUris = new Set<string>();
  readonly #registered: { remove(): void }[] = [];
  readonly #subscribed = new Set<string>();
  readonly #tasks: TaskCalls | undefined;
  #registry: ServerRegistry;
  #quiet = false;
  readonly #run: Run = (...call) => this.#call(...call);

  constructor(host: Host, era: Era) {
    const { registry } = host;
    super(registry.info, {
      capabilities: registry.capabilities,
      instructions: registry.instructions,
      extensions: [
        ...registry.skills ? [registry.skills.catalog] : [],
        ...era === "modern" && registry.offersTasks ? [taskStoreOf(host).extension] : [],
      ],
      inputRequired: { maxRounds: MAX_ELICITATIONS, roundTimeoutMs: STATE_SECONDS * 1000 },
    });
    this.#host = host;
    this.#era = era;
    this.#registry = registry;
    if (registry.offersTasks) this.#tasks = new TaskCalls(host, this.server, era === "modern");
    if (!seals.has(host)) seals.set(host, sealingState(host.stateSecret));
    for (const method of CALL_METHODS) this.server.use(String(method), seals.get(host)!);
    for (const kind of DECLARED_KINDS) this.server.use(LISTINGS[kind].method, refuseUnknownCursor);
    this.server.use("resources/read", markMissingResource);
    for (const method of SETUP_METHODS) {
      this.server.use(method, (request, context, next) =>
        next(request, context).catch((error) => {
          if (error instanceof ProtocolError) throw error;
          throw new ProtocolError(ProtocolErrorCode.InternalError, host.explain(error, method));
        }));
    }
    this.server.use("tools/call", (request, context, next) => {
      const { params } = request;
      this.#adopt(String(params?.name));
      return next(
        { ...request, params: { ...params, arguments: fromWire(params?.arguments) } },
        context,
      );
    });
    this.server.use("resources/read", (request, context, next) => {
      this.#adoptResource(String(request.params?.uri));
      return next(request, context);
    });
    for (const method of ["registerResource", "registerPrompt"] as const) {
      afterEach(this as McpServer, method, (_, item) => this.#registered.push(item));
    }
    afterEach(this as McpServer, "registerTool", (name, tool: RegisteredTool) => {
      this.#registered.push(tool);
      if (!this.#adopted.has(name)) supervise(host, name, tool);
    });
    this.#setUp();
    for (const kind of DECLARED_KINDS) {
      const { method, key } = LISTINGS[kind];
      this.server.use(method, async (request, context, next) => {
        const page = await next(request, context);
        const declared = this.#registry.listing(kind);
        const names = new Set(declared.map((item) => item[key]));
        const added = (page[kind] as JsonObject[]).filter((item) => !names.has(item[key]));
        return { ...page, [kind]: request.params?.cursor ? added : [...declared, ...added] };
      });
    }
  }

  override toolInputSchemaJson(name: string): JsonObject | undefined {
    return this.#registry.tools.get(name)?.listing.inputSchema ?? super.toolInputSchemaJson(name);
  }

  override connect(transport: Transport): Promise<void> {
    if (this.#era === "legacy") {
      const send = transport.send.bind(transport);
      transport.send = (message, options) => send(withLegacyErrorCode(message), options);
    }
    return super.connect(transport);
  }

  override isConnected(): boolean {
    // The SDK announces every registration while this is true. An extension registers before
    // this class has its fields, so the SDK is asked first.
    return super.isConnected() && !this.#quiet;
  }

  /** For a server that outlives a request: it keeps up with reloads and passes changes on. */
  follow(): this {
    this.server.onclose = this.#host.subscribe((change) => this.#onChange(change));
    return this;
  }

  #onChange(change: ServerEvent): void {
    if (this.#registry !== this.#host.registry) {
      this.#registry = this.#host.registry;
      this.#quietly(() => {
        for (const item of this.#registered.splice(0)) item.remove();
        this.#adopted.clear();
        this.#adoptedUris.clear();
        // They were all declared at the start, and the SDK refuses to hear of them again.
        this.server.registerCapabilities = () => {};
        this.#setUp();
      });
    }
    const isUpdate = change.kind === "resource_updated";
    // For a 2026 client, the SDK does this filtering.
    if (isUpdate && this.#era === "legacy" && !this.#subscribed.has(change.uri)) return;
    const sent = isUpdate
      ? this.server.sendResourceUpdated({ uri: change.uri })
      : this.server.notification({ method: `notifications/${change.kind.replace("_", "/")}` });
    // The client has left, or this kind of list is not offered.
    sent.catch(() => {});
  }

  #quietly(register: () => void): void {
    this.#quiet = true;
    try {
      register();
    } finally {
      this.#quiet = false;
    }
  }

  #setUp(): void {
    const context = {
      announce: (change: ServerEvent) => this.#host.publish(change),
      ResourceTemplate,
      completable,
    };
    registerPrompts(this, this.#registry, this.#run);
    for (const template of this.#registry.resources.templates) {
      registerResource(this, this.#registry, template, this.#run);
    }
    for (const { definition } of this.#registry.setups) definition.setup!(this, context);
    if (this.#era === "modern" || !this.server.getCapabilities().resources?.subscribe) return;
    this.server.setRequestHandler("resources/subscribe", ({ params: { uri } }) => {
      if (this.#subscribed.size >= MAX_SUBSCRIPTIONS || uri.length > 2048) {
        const limit = `The limit is ${MAX_SUBSCRIPTIONS} subscriptions to URIs of 2048 characters.`;
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, limit);
      }
      this.#subscribed.add(uri);
      return {};
    });
    this.server.setRequestHandler("resources/unsubscribe", ({ params }) => {
      this.#subscribed.delete(params.uri);
      return {};
    });
  }

  #adopt(name: string): void {
    const tool = this.#registry.tools.get(name);
    if (!tool || this.#adopted.has(name)) return;
    this.#adopted.add(name);
    this.#quietly(() =>
      this.registerTool(
        name,
        { inputSchema: ANY_ARGUMENTS },
        async (args, context) => {
          const outcome = await this.#call(tool, args, context);
          return outcome === "cancelled" ? errorResult("The call was cancelled.") : outcome;
        },
      )
    );
  }

  #adoptResource(uri: string): void {
    const reading = this.#registry.resources.find(uri);
    if (!reading || reading.resource.isTemplate || this.#adoptedUris.has(reading.name)) return;
    this.#adoptedUris.add(reading.name);
    this.#quietly(() => registerResource(this, this.#registry, reading.resource, this.#run));
  }

  async #call<Result extends object>(
    callee: Callee<Result>,
    args: JsonObject,
    context: ServerContext,
  ): Promise<Result | InputRequiredResult | "cancelled"> {
    const { mcpReq } = context;
    const elicitations = new Elicitations(context);
    const caller: Caller = {
      id: decodeId(mcpReq.id),
      progressToken: mcpReq._meta?.progressToken,
      notify: (notification) => mcpReq.notify(notification).catch(() => {}),
      left: () => mcpReq.signal,
      answer: (message, form) => elicitations.answer(message, form),
    };
    const run = (): Promise<CallOutcome<Result>> => {
      if (callee instanceof HostedTool && this.#tasks?.isTask(callee, context)) {
        return this.#tasks.run(callee, args, caller, context) as Promise<CallOutcome<Result>>;
      }
      const call = new Call(this.#host, callee, caller);
      call.watchCaller();
      return call.run(args);
    };
    const outcome = await run();
    return outcome === "asked" ? elicitations.open! : outcome;
  }
}
