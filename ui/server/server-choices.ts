/** The ways to add a server. Listing or pasting starts none. */
import { z } from "zod";
import { BUILT_IN_SERVERS } from "../../app/targets/server-names.ts";
import type { ServerSpec } from "../../app/targets/server-spec.ts";
import { parseHeaders, parseVariables, specOfLine } from "../../app/targets/typed-spec.ts";
import { entryLines } from "../../client/config/entry-lines.ts";
import { action, found } from "./action.ts";
import type { Context } from "./context.ts";
import type { Servers } from "./servers.ts";

/** The owner of the inputs that a pasted config asks for. */
const PASTING = "pasting";
const MOST_OFFERS = 5000;

export interface Offer {
  /** Absent if it cannot be used. The spec stays in the process, since it may hold secrets. */
  key?: string;
  name: string;
  /** Where it was found. */
  group: string;
  /** Its command or URL, and its settings, without secrets. */
  lines: string[];
  problem?: string;
}

const protocol = z.enum(["auto", "modern", "legacy"]).optional();
const lines = z.string().default("").transform((text) =>
  text.split("\n").map((line) => line.trim()).filter(Boolean)
);

export class ServerChoices {
  readonly #context: Context;
  readonly #servers: Servers;
  readonly #options: { config?: string; self: string[] };
  readonly #offered = new Map<string, { name: string; spec: ServerSpec }>();

  readonly actions = {
    listOffers: action({}, () => this.#known()),
    readPasted: action({ text: z.string() }, ({ text }, signal) => this.#pasted(text, signal)),
    connectOffer: action({ key: z.string(), protocol }, ({ key, protocol }) => {
      const { spec, name } = found(this.#offered.get(key), "entry");
      return this.#servers.open(spec, protocol && { protocol }, name).view.id;
    }),
    connectTyped: action({
      line: z.string(),
      headers: lines,
      env: lines,
      cwd: z.string().trim().default(""),
      oauth: z.object({
        clientId: z.string(),
        clientSecret: z.string(),
        scope: z.string(),
        oauthResource: z.string(),
        oauthLenient: z.literal(true),
      }).partial().optional(),
      protocol,
    }, ({ line, headers, env, cwd, oauth, protocol }) => {
      const spec = specOfLine(line, {
        headers: parseHeaders(headers),
        env: parseVariables(env),
        cwd: cwd || undefined,
        oauth,
      });
      return this.#servers.open(spec, protocol && { protocol }).view.id;
    }),
    hostEntry: action({ id: z.string(), host: z.string() }, async ({ id, host }) => {
      const { configEntry } = await import("../../app/config/config-entry.ts");
      const { spec, view } = this.#servers.get(id);
      const name = /^[\w-]+$/.test(view.label) ? view.label : undefined;
      const { text, files, warnings, variables } = await configEntry(
        this.#context.workspace,
        host,
        spec,
        { self: this.#options.self, name },
      );
      return { text, files, warnings, variables };
    }),
    listHosts: action({}, async () => {
      const { hostCalled } = await import("../../app/config/config-entry.ts");
      const { HOST_IDS } = await import("../../client/config/hosts.ts");
      return HOST_IDS.map((id) => ({ id, name: hostCalled(id) as string }));
    }),
  };

  constructor(context: Context, servers: Servers, options: { config?: string; self: string[] }) {
    this.#context = context;
    this.#servers = servers;
    this.#options = options;
  }

  #keyFor(name: string, spec: ServerSpec): string {
    const key = this.#context.store.newId("offer");
    this.#offered.set(key, { name, spec });
    if (this.#offered.size > MOST_OFFERS) this.#offered.delete(this.#offered.keys().next().value!);
    return key;
  }

  async #known(): Promise<{ offers: Offer[]; warnings: string[] }> {
    const { settings } = this.#context.workspace;
    const { config } = this.#options;
    const [{ listServers }, { isProjectFile }, { listSessions }] = await Promise.all([
      import("../../app/config/configured-servers.ts"),
      import("../../client/config/sources.ts"),
      import("../../app/sessions/control.ts"),
    ]);
    const { servers, broken } = listServers(settings, config);
    const sessions = (await listSessions(settings)).filter(({ state }) => state === "open")
      .map(({ name, server }): Offer => ({
        name,
        group: "Open sessions",
        lines: [server],
        key: this.#keyFor(name, { session: name }),
      }));
    const configured = servers.map(
      ({ name, origin, source, entry, isDisabled, shadowedBy, problem }): Offer => {
        // To name a file is to consent to it, which a click on a project's entry must not do.
        const why = problem ??
          (isDisabled
            ? "it is disabled"
            : shadowedBy && isProjectFile(source) && !config
            ? `it is shadowed by ${shadowedBy}`
            : undefined);
        const spec = { name, config: config ?? (shadowedBy && source.path) };
        const group = source.app === "other" ? origin : `${source.app} · ${origin}`;
        return {
          name,
          group,
          lines: entry ? entryLines(entry) : [],
          problem: why,
          key: why ? undefined : this.#keyFor(name, spec),
        };
      },
    );
    const builtIn = BUILT_IN_SERVERS.map((name): Offer => ({
      name,
      group: "Built-in examples",
      lines: [],
      key: this.#keyFor(name, { name }),
    }));
    return {
      offers: [...sessions, ...configured, ...builtIn],
      warnings: broken.map(({ failure }) => failure.message),
    };
  }

  async #pasted(text: string, signal: AbortSignal): Promise<Offer[]> {
    const { serversInText } = await import("../../app/config/pasted-config.ts");
    await using workspace = this.#context.workspaceFor(PASTING, {}, signal);
    return (await serversInText(workspace, text)).map(({ name, entry, spec, problem }) => (
      {
        name,
        group: "In the pasted text",
        lines: entry ? entryLines(entry) : [],
        problem,
        key: spec && this.#keyFor(name, spec),
      }
    ));
  }
}
