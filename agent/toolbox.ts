/** The tools of several servers, as one set under the names that a model sees. */
import { globPattern } from "../system/glob.ts";
import { isVisibleTo } from "../client/apps.ts";
import {
  descriptionOf,
  inputSchemaOf,
  isReadOnly,
  outputSchemaOf,
  type ToolInfo,
} from "../client/catalog.ts";
import type { Session } from "../client/session.ts";
import { Failure } from "../failure.ts";
import { isObject } from "../protocol/json.ts";
import { qualifiedName } from "../protocol/names.ts";
import { suggestion } from "../schema/nearest.ts";
import type { ToolSpec } from "../trace/conversation.ts";
import { modelNames } from "./naming.ts";

export type ToolServer =
  & Pick<Session, "label" | "instructions" | "listTools" | "callTool">
  & Partial<Pick<Session, "onSkipped" | "capabilities" | "listeners">>;

export interface OfferedTool {
  spec: ToolSpec;
  server: ToolServer;
  info: ToolInfo;
}

export type Toolbox = ReadonlyMap<string, OfferedTool>;

/** Stays the same when the name that the model sees changes. */
export function identityOf({ server, info }: OfferedTool): string {
  return JSON.stringify([server.label, info.name]);
}

function patternsIn(globs: readonly string[]): string[] {
  return globs.flatMap((glob) => glob.split(",")).map((pattern) => pattern.trim()).filter(Boolean);
}

/**
 * A test for globs with `*` and `?`, several to a string if commas part them. A tool matches by its
 * own name or the model's name for it; a glob that holds `__` is also tried on `SERVER__NAME`.
 */
export function matching(
  globs: readonly string[],
): (tool: Omit<OfferedTool, "spec"> & { spec: { name: string } }) => boolean {
  const patterns = patternsIn(globs).map((glob) => ({
    shape: globPattern(glob),
    namesServer: glob.includes("__"),
  }));
  return ({ spec, server, info }) => {
    const qualified = qualifiedName(server.label, info.name);
    // Otherwise `get*` would match every prefixed tool of a server that is called "getter".
    return patterns.some(({ shape, namesServer }) =>
      shape.test(info.name) || (namesServer && shape.test(qualified)) ||
      (namesServer || !spec.name.includes("__")) && shape.test(spec.name)
    );
  };
}

export function specsOf(toolbox: Toolbox): ToolSpec[] {
  return [...toolbox.values()].map(({ spec }) => spec);
}

function refuseUnmatchedGlobs(tools: OfferedTool[], globs: readonly string[]): void {
  const unmatched = patternsIn(globs).find((glob) => !tools.some(matching([glob])));
  if (unmatched === undefined) return;
  const guess = suggestion(unmatched, tools.map(({ spec }) => spec.name));
  throw new Failure("usage", `No tool matches "${unmatched}".`, {
    hint: guess ? `Did you mean ${guess}?` : "mcplab inspect lists the tools.",
  });
}

function named(listed: Omit<OfferedTool, "spec">[]): OfferedTool[] {
  const names = modelNames(
    listed.map(({ server, info }) => ({ server: server.label, tool: info.name })),
  );
  return listed.map(({ server, info }, index): OfferedTool => {
    const outputSchema = outputSchemaOf(info);
    const spec = {
      name: names[index]!,
      description: descriptionOf(info),
      inputSchema: inputSchemaOf(info),
      ...(outputSchema && { outputSchema }),
      readOnly: isReadOnly(info),
    };
    return { spec, server, info };
  });
}

/** Each server's tools for the length of a question, during which they may change. */
export class ToolLists implements Disposable {
  readonly #lists: Map<ToolServer, ToolInfo[]>;
  readonly #globs: readonly string[];
  readonly #isOffered: (tool: OfferedTool) => boolean;
  readonly #notified = new Set<ToolServer>();
  readonly #listening = new DisposableStack();

  /** With any `globs`, only the tools that match are offered. */
  constructor(
    servers: readonly ToolServer[],
    globs: readonly string[] = [],
    isOffered: (tool: OfferedTool) => boolean = () => true,
  ) {
    this.#isOffered = isOffered;
    this.#lists = new Map(servers.map((server) => [server, []]));
    this.#globs = globs;
    for (const server of servers) {
      const listener = (method: string): void => {
        if (method === "notifications/tools/list_changed") this.#notified.add(server);
      };
      server.listeners?.add(listener);
      this.#listening.defer(() => void server.listeners?.delete(listener));
    }
  }

  async open(signal?: AbortSignal): Promise<Toolbox> {
    await Promise.all([...this.#lists.keys()].map((server) => this.#list(server, signal)));
    const tools = this.#all();
    refuseUnmatchedGlobs(tools, this.#globs);
    return this.#chosen(tools);
  }

  /**
   * The new toolbox, if any list has changed. A server that declares `listChanged` is asked without
   * waiting for its notification, which may come late, and since 2026-07-28 only to a subscriber.
   */
  async refresh(signal?: AbortSignal): Promise<Toolbox | undefined> {
    const stale = [...this.#lists.keys()].filter((server) => {
      const tools = server.capabilities?.tools;
      return this.#notified.delete(server) || isObject(tools) && tools.listChanged === true;
    });
    // A server that has failed keeps its last list. A call to it reports the failure.
    const changes = await Promise.allSettled(stale.map((server) => this.#list(server, signal)));
    const hasChanged = changes.some((change) => change.status === "fulfilled" && change.value);
    return hasChanged ? this.#chosen(this.#all()) : undefined;
  }

  [Symbol.dispose](): void {
    this.#listening.dispose();
  }

  /** True if the list is not what it was. */
  async #list(server: ToolServer, signal?: AbortSignal): Promise<boolean> {
    const old = this.#lists.get(server);
    const now = (await server.listTools({ signal })).filter((tool) => isVisibleTo("model", tool));
    this.#lists.set(server, now);
    return JSON.stringify(old) !== JSON.stringify(now);
  }

  #all(): OfferedTool[] {
    return named(
      [...this.#lists].flatMap(([server, list]) => list.map((info) => ({ server, info }))),
    );
  }

  #chosen(tools: OfferedTool[]): Toolbox {
    const offered = this.#globs.length > 0 ? tools.filter(matching(this.#globs)) : tools;
    return new Map(offered.filter(this.#isOffered).map((tool) => [tool.spec.name, tool]));
  }
}

/** Lists every server's tools, and keeps those that match `globs` if there are any. */
export async function openToolbox(
  servers: readonly ToolServer[],
  globs: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Toolbox> {
  using lists = new ToolLists(servers, globs);
  return await lists.open(signal);
}
