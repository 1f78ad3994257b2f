import { allowedDomains, type AppDomains, appPolicy } from "../../app/apps/policy.ts";
import { answerApp, type AppReply, type AppServer, refusal } from "../../app/apps/requests.ts";
import { readApp } from "../../app/apps/resource.ts";
import { elicitFrom } from "../../app/calls/elicitation.ts";
import { plannedSampling } from "../../app/models/sampling-plan.ts";
import type { ToolInfo } from "../../client/catalog.ts";
import { elicitationHandler } from "../../client/handlers.ts";
import { APP_PERMISSIONS } from "../../protocol/apps.ts";
import { isObject, type JsonObject, tryParseJson } from "../../protocol/json.ts";
import { abortable } from "../../system/timers.ts";
import type { AppMessageEvent, AppProblem } from "../../trace/event.ts";
import { found } from "./action.ts";
import type { Context } from "./context.ts";
import type { OpenServer } from "./open-server.ts";
import type { Sandbox } from "./sandbox.ts";

const MAX_APP_REQUESTS = 64;

/** The call whose result an app shows. */
export interface AppCall {
  server: OpenServer;
  uri: string;
  tool: ToolInfo;
  arguments: JsonObject;
  result: JsonObject;
}

/** What a page needs to run an app. */
export interface AppStart extends Pick<AppCall, "tool" | "arguments" | "result"> {
  id: string;
  /** That of its sandbox page. */
  url: string;
  html: string;
  meta: JsonObject;
  domains: AppDomains;
  policy: string;
  mayWriteClipboard: boolean;
  problems: AppProblem[];
}

/** A message as JSON text, or a problem. */
export type AppEvent = { from: AppMessageEvent["from"]; json: string } | { problem: AppProblem };

/** An app that one page shows, from its loading until it is closed. */
export class OpenApp {
  readonly id: string;
  readonly #context: Context;
  readonly #sandbox: Sandbox;
  readonly #call: AppCall;
  readonly #alwaysAllowed: Set<string>;
  readonly #closed = new AbortController();
  readonly #requests = new Map<string, { stop: AbortController; reply?: AppReply }>();
  #url = "";

  /** `alwaysAllowed` has the tools that the apps of its server may call without a question. */
  constructor(context: Context, sandbox: Sandbox, call: AppCall, alwaysAllowed: Set<string>) {
    this.id = context.store.newId("app");
    this.#context = context;
    this.#sandbox = sandbox;
    this.#call = call;
    this.#alwaysAllowed = alwaysAllowed;
  }

  async load(hostOrigin: string, signal: AbortSignal): Promise<AppStart> {
    const { server, uri, ...call } = this.#call;
    const session = await abortable(server.managed.session(), signal);
    const listed = server.catalog?.resources.find((resource) => resource.uri === uri);
    const { html, meta } = await this.#asOwn(() => readApp(session, uri, listed, signal));
    const ports = [hostOrigin, this.#sandbox.origin].map((one) => Number(new URL(one).port || 80));
    const { domains, problems } = allowedDomains(meta.csp, ports);
    const policy = appPolicy(domains);
    const wanted = APP_PERMISSIONS.filter((name) =>
      isObject(meta.permissions) && meta.permissions[name]
    );
    for (const name of wanted.filter((name) => name !== "clipboardWrite")) {
      problems.push({ text: `The workbench does not grant the permission "${name}".` });
    }
    const text = `${uri} runs under this policy: ${policy}`;
    this.#asOwn(() => this.#context.workspace.trace.emit({ type: "note", text }));
    const url = this.#url = this.#sandbox.add(policy, hostOrigin);
    const mayWriteClipboard = wanted.includes("clipboardWrite");
    return { ...call, id: this.id, url, html, meta, domains, policy, mayWriteClipboard, problems };
  }

  record(event: AppEvent): void {
    const { trace } = this.#context.workspace;
    const about = { server: this.#call.server.view.label, app: this.#call.uri, channel: this.id };
    this.#asOwn(() =>
      trace.emit(
        "problem" in event ? { type: "app-problem", ...about, ...event.problem } : {
          type: "app-message",
          ...about,
          from: event.from,
          message: tryParseJson(event.json) ?? event.json,
        },
      )
    );
  }

  /**
   * Gives an id, which appears in `appReplies` once the reply can be taken. A browser has six
   * connections, and requests that held theirs would leave none for an approval.
   */
  startRequest(method: string, params: JsonObject): string {
    const { store } = this.#context;
    const [id, stop] = [store.newId("reply"), new AbortController()];
    const answering = this.#requests.size < MAX_APP_REQUESTS
      ? this.#asOwn(() => this.#answer(method, params, stop.signal))
      : Promise.resolve(refusal(`An app may have ${MAX_APP_REQUESTS} requests open at once.`));
    this.#requests.set(id, { stop });
    answering.then((reply) => {
      if (!this.#requests.has(id)) return;
      this.#requests.set(id, { stop, reply });
      store.set("appReplies", { id });
    });
    return id;
  }

  /** Gives its reply. A request that has none yet is cancelled. */
  endRequest(id: string): AppReply {
    const { stop, reply } = found(this.#requests.get(id), "request");
    this.#forget(id);
    if (!reply) stop.abort();
    return reply ?? refusal("The request was cancelled.");
  }

  /** Its requests for approval are withdrawn. A call that has been sent goes on, since it may be saving work. */
  close(): void {
    this.#closed.abort();
    this.#sandbox.remove(this.#url);
    for (const id of this.#requests.keys()) this.#forget(id);
  }

  #forget(id: string): void {
    this.#requests.delete(id);
    this.#context.store.remove("appReplies", id);
  }

  #asOwn<Result>(work: () => Result): Result {
    return this.#context.owners.workFor(this.id, work);
  }

  async #answer(method: string, params: JsonObject, signal: AbortSignal): Promise<AppReply> {
    const { server } = this.#call;
    await using workspace = this.#context.workspaceFor(this.id, { notice: () => {} });
    const own: AppServer = {
      session: () => abortable(server.managed.session(), signal),
      catalog: () => found(server.catalog, "catalog"),
      approve: (tool, values) => this.#approve(tool.name, values, signal),
    };
    const handlers = [
      elicitationHandler(elicitFrom(workspace, server.view.label)),
      plannedSampling(workspace, server.view.label, this.#context.sampling),
    ];
    return await answerApp(own, method, params, { signal, handlers });
  }

  async #approve(tool: string, values: JsonObject, signal: AbortSignal): Promise<boolean> {
    if (this.#alwaysAllowed.has(tool)) return true;
    const { choice } = await this.#context.prompts.ask(this.id, {
      kind: "approve",
      server: this.#call.server.view.label,
      tool,
      arguments: values,
      isRepeat: false,
      ungrounded: [],
      isForApp: true,
    }, AbortSignal.any([signal, this.#closed.signal]));
    if (choice === "always") this.#alwaysAllowed.add(tool);
    return choice === "accept" || choice === "always";
  }
}
