/** The SDK's server for one request or one connection. It is never shared between callers. */
import {
  type CallToolResult,
  completable,
  type InputRequiredResult,
  type ListToolsResult,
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
import type { ServerRegistry } from "../registry.ts";
import { Call } from "../tools/call.ts";
import { errorResult, type HostedTool } from "../tools/hosted-tool.ts";
import { fromWire } from "../tools/values.ts";
import { Elicitations } from "./elicitations.ts";
import { markMissingResource, refuseUnknownCursor, withLegacyErrorCode } from "./errors.ts";
import { afterEach } from "./validate-setups.ts";
import { type Middleware, sealingState, STATE_SECONDS } from "./request-state.ts";
import { supervise } from "./supervision.ts";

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
  readonly #registered: { remove(): void }[] = [];
  readonly #subscribed = new Set<string>();
  #registry: ServerRegistry;
  #quiet = false;

  constructor(host: Host, era: Era) {
    const { registry } = host;
    super(registry.info, {
      capabilities: registry.capabilities,
      instructions: registry.instructions,
      inputRequired: { maxRounds: MAX_ELICITATIONS, roundTimeoutMs: STATE_SECONDS * 1000 },
    });
    this.#host = host;
    this.#era = era;
    this.#registry = registry;
    if (!seals.has(host)) seals.set(host, sealingState(host.stateSecret));
    for (const method of CALL_METHODS) this.server.use(String(method), seals.get(host)!);
    for (const { method } of Object.values(LISTINGS)) this.server.use(method, refuseUnknownCursor);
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
    for (const method of ["registerResource", "registerPrompt"] as const) {
      afterEach(this as McpServer, method, (_, item) => this.#registered.push(item));
    }
    afterEach(this as McpServer, "registerTool", (name, tool: RegisteredTool) => {
      this.#registered.push(tool);
      if (!this.#adopted.has(name)) supervise(host, name, tool);
    });
    this.#setUp();
    this.server.use("tools/list", async (request, context, next) => {
      const { tools, ...rest } = await next(request, context) as ListToolsResult;
      const added = tools.filter(({ name }) => !this.#adopted.has(name));
      return { ...rest, tools: [...this.#registry.listing(), ...added] };
    });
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
    // The SDK announces every registration while this is true.
    return !this.#quiet && super.isConnected();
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
        (args, context) => this.#call(tool, args, context),
      )
    );
  }

  async #call(
    tool: HostedTool,
    args: JsonObject,
    context: ServerContext,
  ): Promise<CallToolResult | InputRequiredResult> {
    const { mcpReq } = context;
    const elicitations = new Elicitations(context);
    const call = new Call(this.#host, tool, {
      id: decodeId(mcpReq.id),
      progressToken: mcpReq._meta?.progressToken,
      notify: (notification) => mcpReq.notify(notification).catch(() => {}),
      left: () => mcpReq.signal,
      answer: (message, form) => elicitations.answer(message, form),
    });
    call.watchCaller();
    const outcome = await call.run(args);
    if (outcome === "asked") return elicitations.open!;
    return outcome === "cancelled" ? errorResult("The call was cancelled.") : outcome;
  }
}
