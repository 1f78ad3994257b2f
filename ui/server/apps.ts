/** The MCP Apps that pages show. A page only passes an app's requests on, and they are judged here. */
import { z } from "zod";
import { appUriOf } from "../../client/apps.ts";
import { usage } from "../../failure.ts";
import { isObject } from "../../protocol/json.ts";
import { isLoopback } from "../../system/urls.ts";
import { action, found, jsonObject } from "./action.ts";
import type { Calls } from "./calls.ts";
import type { Chat } from "./chat.ts";
import type { Context } from "./context.ts";
import type { AppCall, AppStart, OpenApp } from "./open-app.ts";
import type { OpenServer } from "./open-server.ts";
import { Sandbox } from "./sandbox.ts";
import type { Servers } from "./servers.ts";

/** Beyond it, the one that was opened first is closed. */
const MAX_APPS = 200;

const id = z.string();
const text = z.string();
/** A call, or a call of a model with its turn. */
const source = z.object({ id, turnId: id.optional() });
export type AppSource = z.output<typeof source>;

const hostOrigin = text.refine((origin) => {
  const url = URL.parse(origin);
  return url?.origin === origin && isLoopback(url.hostname);
});
const appEvent = z.union([
  z.object({ from: z.enum(["app", "host"]), json: text }),
  z.object({ problem: z.object({ text, hint: text.optional(), declaration: text.optional() }) }),
]);

interface Sources {
  servers: Servers;
  calls: Calls;
  chat: Chat;
}

export class Apps implements Disposable {
  readonly sandbox: Sandbox = new Sandbox();
  readonly #context: Context;
  readonly #sources: Sources;
  readonly #open = new Map<string, OpenApp>();
  readonly #alwaysAllowed = new WeakMap<OpenServer, Set<string>>();

  readonly actions = {
    openApp: action(
      { source, hostOrigin },
      ({ source, hostOrigin }, signal) => this.#start(source, hostOrigin, signal),
    ),
    closeApp: action({ id }, ({ id }) => this.#close(id)),
    recordAppEvents: action({ id, events: z.array(appEvent) }, ({ id, events }) => {
      for (const event of events) this.#get(id).record(event);
    }),
    startAppRequest: action(
      { id, method: text, params: jsonObject },
      ({ id, method, params }) => this.#get(id).startRequest(method, params),
    ),
    endAppRequest: action(
      { id, requestId: id },
      ({ id, requestId }) => this.#get(id).endRequest(requestId),
    ),
  };

  constructor(context: Context, sources: Sources) {
    this.#context = context;
    this.#sources = sources;
  }

  [Symbol.dispose](): void {
    for (const id of this.#open.keys()) this.#close(id);
    this.sandbox[Symbol.dispose]();
  }

  #get(id: string): OpenApp {
    return found(this.#open.get(id), "app");
  }

  #close(id: string): void {
    this.#open.get(id)?.close();
    this.#open.delete(id);
  }

  async #start(source: AppSource, hostOrigin: string, signal: AbortSignal): Promise<AppStart> {
    const call = this.#callOf(source);
    const allowed = this.#alwaysAllowed.getOrInsertComputed(call.server, () => new Set());
    const { OpenApp } = await import("./open-app.ts");
    const app = new OpenApp(this.#context, this.sandbox, call, allowed);
    const start = await app.load(hostOrigin, signal);
    this.#open.set(app.id, app);
    if (this.#open.size > MAX_APPS) this.#close(this.#open.keys().next().value!);
    return start;
  }

  #callOf({ id, turnId }: AppSource): AppCall {
    const { servers, calls, chat } = this.#sources;
    const { managed, name, details } = turnId === undefined
      ? {
        managed: calls.get(id).server.managed,
        name: calls.get(id).entry.name,
        details: calls.get(id).details,
      }
      : chat.turn(turnId).callOf(id);
    // Another server may have taken its label since.
    const server = servers.all().find((one) => one.managed === managed);
    if (!server) {
      throw usage("The app's server has been disconnected.", "Connect it and call the tool again.");
    }
    const tool = found(server.catalog?.tools.find((one) => one.name === name), "tool");
    return {
      server,
      tool,
      uri: found(appUriOf(tool), "app"),
      arguments: isObject(details.arguments) ? details.arguments : {},
      result: found(details.result, "result"),
    };
  }
}
