/** What can be done with an earlier call. */
import { z } from "zod";
import { usage } from "../../failure.ts";
import { canonicalJson } from "../../protocol/json.ts";
import { action } from "./action.ts";
import type { Calls } from "./calls.ts";
import type { Call } from "./call.ts";
import type { Context } from "./context.ts";
import type { OpenServer } from "./open-server.ts";
import type { Servers } from "./servers.ts";

const id = z.string();

export class History {
  readonly #context: Context;
  readonly #servers: Servers;
  readonly #calls: Calls;

  readonly actions = {
    runAgain: action({ id }, ({ id }) => {
      const call = this.#calls.get(id);
      const { kind, name, reads } = call.view;
      const server = this.#serverOf(call);
      const entry = this.#calls.entryOf(server.view.id, kind, name);
      return this.#calls.start(server, entry, call.details.arguments, reads !== undefined).view;
    }),
    formOfCall: action({ id }, ({ id }) => {
      const call = this.#calls.get(id);
      const { id: serverId, label } = this.#serverOf(call).view;
      const entry = this.#calls.entryOf(serverId, call.view.kind, call.view.name);
      return { serverId, server: label, entry };
    }),
    callArguments: action({ id }, ({ id }) => this.#calls.get(id).details.arguments),
    /** A form that was filled with redacted arguments would send them so. */
    typedArguments: {
      ...action({ id }, ({ id }) => this.#calls.get(id).details.arguments),
      isUnredacted: true as const,
    },
    callCommand: action({ id }, async ({ id }) => {
      const { repeatCommand } = await import("../../app/calls/command-line.ts");
      const { entry, details, server, view } = this.#calls.get(id);
      return await repeatCommand(
        { ...details, entry, isFollowing: view.reads !== undefined },
        server.spec,
        { secrets: this.#context.workspace.trace.secrets, connect: server.options },
      );
    }),
  };

  constructor(context: Context, servers: Servers, calls: Calls) {
    this.#context = context;
    this.#servers = servers;
    this.#calls = calls;
  }

  /** A server that was disconnected may have been connected again, with the same credentials. */
  #serverOf({ server }: Call): OpenServer {
    const open = this.#servers.all();
    const same = open.includes(server)
      ? server
      : open.find(({ spec }) => canonicalJson(spec) === canonicalJson(server.spec));
    if (same) return same;
    throw usage(`${server.view.label} is no longer connected.`, "Add the server again.");
  }
}
