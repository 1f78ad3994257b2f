/** The calls that were made in the workbench, which are its history. */
import { z } from "zod";
import { argumentViolations } from "../../app/calls/items.ts";
import { entriesOf, type Entry } from "../../client/catalog.ts";
import type { JsonObject } from "../../protocol/json.ts";
import type { Violation } from "../../schema/violation.ts";
import { action, found, itemKind, jsonObject } from "./action.ts";
import { Call } from "./call.ts";
import type { Context } from "./context.ts";
import type { OpenServer } from "./open-server.ts";
import type { Servers } from "./servers.ts";

/** Beyond either, the oldest calls that have ended are forgotten. */
export const MAX_CALLS = 1000;
export const MAX_HISTORY_MB = 256;

const id = z.string();

export class Calls {
  readonly #context: Context;
  readonly #servers: Servers;
  readonly #calls = new Map<string, Call>();
  readonly #sizes = new Map<Call, number>();

  readonly actions = {
    run: action({
      serverId: id,
      kind: itemKind,
      name: z.string(),
      arguments: jsonObject,
      validate: z.boolean().default(true),
      follow: z.boolean().default(false),
    }, async (input): Promise<{ id?: string; violations: Violation[] }> => {
      const entry = this.entryOf(input.serverId, input.kind, input.name);
      const violations = input.validate ? await argumentViolations(entry, input.arguments) : [];
      if (violations.length > 0) return { violations };
      const call = this.start(
        this.#servers.get(input.serverId),
        entry,
        input.arguments,
        input.follow,
      );
      return { id: call.view.id, violations };
    }),
    cancel: action({ id }, ({ id }) => this.get(id).cancel()),
    callDetails: action({ id }, ({ id }) => this.get(id).details),
    forgetCalls: action({ ids: z.array(id) }, ({ ids }) => ids.forEach((id) => this.#forget(id))),
  };

  constructor(context: Context, servers: Servers) {
    this.#context = context;
    this.#servers = servers;
  }

  start(server: OpenServer, entry: Entry, values: JsonObject, isFollowing: boolean): Call {
    const call = new Call(this.#context, server, entry, values);
    this.#calls.set(call.view.id, call);
    call.run(isFollowing).then(() => this.#keepWithinLimits(call));
    return call;
  }

  find(id: string): Call | undefined {
    return this.#calls.get(id);
  }

  get(id: string): Call {
    return found(this.#calls.get(id), "call");
  }

  /** A result may link to a resource that the catalog does not list. */
  entryOf(serverId: string, kind: Entry["kind"], name: string): Entry {
    const listed = entriesOf({ [kind]: this.#servers.catalogOf(serverId)[kind] }).find((entry) =>
      entry.name === name
    );
    return kind === "resources"
      ? listed ?? { kind, name, item: { uri: name } }
      : found(listed, "item");
  }

  #forget(id: string): void {
    const call = this.#calls.get(id);
    call?.forget();
    this.#calls.delete(id);
    if (call) this.#sizes.delete(call);
  }

  #keepWithinLimits(ended: Call): void {
    if (this.#calls.has(ended.view.id)) {
      this.#sizes.set(ended, JSON.stringify(ended.details).length);
    }
    let bytes = this.#sizes.values().reduce((sum, size) => sum + size, 0);
    for (const [call, size] of this.#sizes) {
      if (call === ended || this.#calls.size <= MAX_CALLS && bytes <= MAX_HISTORY_MB * 2 ** 20) {
        break;
      }
      bytes -= size;
      this.#forget(call.view.id);
    }
  }
}
