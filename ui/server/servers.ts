/** The servers that the workbench has open. */
import { z } from "zod";
import { completeArgument } from "../../app/calls/completions.ts";
import type { ServerSpec } from "../../app/targets/server-spec.ts";
import type { ConnectOptions } from "../../app/workspace.ts";
import type { Catalog } from "../../client/catalog.ts";
import { usage } from "../../failure.ts";
import { action, found } from "./action.ts";
import type { Context } from "./context.ts";
import { OpenServer } from "./open-server.ts";

export const MAX_SERVERS = 50;

const id = z.string();

export class Servers implements AsyncDisposable {
  readonly #context: Context;
  readonly #options: ConnectOptions;
  readonly #open = new Map<string, OpenServer>();
  /** The id of the server that last had each label. */
  readonly #labels = new Map<string, string>();

  readonly actions = {
    restart: action({ id }, ({ id }) => this.get(id).start()),
    disconnect: action({ id }, ({ id }) => this.close(id)),
    signIn: action({ id }, ({ id }) => this.get(id).signIn()),
    signOut: action({ id }, ({ id }) => this.get(id).signOut()),
    reloadCatalog: action({ id }, ({ id }) => this.get(id).readCatalog("announced")),
    dismissChanges: action({ id }, ({ id }) => this.get(id).update({ changes: undefined })),
    catalog: action({ id }, ({ id }) => this.catalogOf(id)),
    review: action({ id }, ({ id }) => this.get(id).review(this.catalogOf(id))),
    complete: action(
      {
        id,
        ref: z.union([
          z.object({ type: z.literal("ref/prompt"), name: z.string() }),
          z.object({ type: z.literal("ref/resource"), uri: z.string() }),
        ]),
        argument: z.object({ name: z.string(), value: z.string() }),
        others: z.record(z.string(), z.string()).optional(),
      },
      async ({ id, ...request }, signal) =>
        completeArgument(await this.get(id).managed.session(), request, { signal }),
    ),
  };

  /** `options` hold for every server, unless it is opened with its own. */
  constructor(context: Context, options: ConnectOptions) {
    this.#context = context;
    this.#options = options;
    context.eventListeners.add((event, owner) => {
      if (event.type !== "note" || !event.step) return;
      (this.#open.get(owner ?? "") ?? this.all().find(({ view }) => view.label === event.server))
        ?.noteSignIn(event);
    });
  }

  all(): OpenServer[] {
    return [...this.#open.values()];
  }

  get(id: string): OpenServer {
    return found(this.#open.get(id), "server");
  }

  catalogOf(id: string): Catalog {
    return found(this.get(id).catalog, "catalog");
  }

  /** Begins to connect. How that goes becomes part of the server's view. */
  open(spec: ServerSpec, own: ConnectOptions = {}, name?: string): OpenServer {
    if (this.#open.size >= MAX_SERVERS) {
      throw usage(`${MAX_SERVERS} servers are open, which is the limit.`, "Disconnect one.");
    }
    const server: OpenServer = new OpenServer(
      this.#context,
      spec,
      { ...this.#options, ...own },
      (label) => this.#freeLabel(name ?? label, server),
    );
    this.#open.set(server.view.id, server);
    server.start();
    return server;
  }

  async close(id: string): Promise<void> {
    const server = this.get(id);
    this.#open.delete(id);
    await server[Symbol.asyncDispose]();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#open.keys()].map((id) => this.close(id)));
  }

  #freeLabel(wanted: string, { view }: OpenServer): string {
    for (let count = 1;; count++) {
      const label = count === 1 ? wanted : `${wanted}-${count}`;
      if (this.#open.has(this.#labels.get(label) ?? "")) continue;
      this.#labels.set(label, view.id);
      return label;
    }
  }
}
