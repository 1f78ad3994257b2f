/** Several server definitions as the one server that a client sees. */
import type { Implementation, ServerCapabilities } from "@modelcontextprotocol/server";
import { Failure } from "../failure.ts";
import type { JsonObject } from "../protocol/json.ts";
import { LISTINGS } from "../protocol/methods.ts";
import { VERSION } from "../version.ts";
import type { LoadedSource } from "./definition.ts";
import type { HostedPrompt } from "./hosted-prompt.ts";
import { appResources } from "./resources/apps.ts";
import { normalUri, ResourceTable } from "./resources/resource-table.ts";
import { type HostedTool, hostedTool } from "./tools/hosted-tool.ts";
import type { PublishedSkills } from "./skills.ts";

export const DECLARED_KINDS = ["tools", "resources", "resourceTemplates", "prompts"] as const;
export type DeclaredKind = typeof DECLARED_KINDS[number];

/** Refuses a name that is taken. */
type Claim = (kind: keyof typeof LISTINGS, name: string, source: string) => void;

export interface ServerRegistry {
  info: Implementation;
  instructions: string | undefined;
  /** What is offered before any `setup` has run. */
  capabilities: ServerCapabilities;
  tools: Map<string, HostedTool>;
  prompts: Map<string, HostedPrompt>;
  resources: ResourceTable;
  skills: PublishedSkills | undefined;
  /** The sources that have a `setup`. */
  setups: LoadedSource[];
  /** The methods that only the SDK can answer, as when a `setup` adds to them or wraps them. */
  sdkMethods: Set<string>;
  /** Some tool can run as a task, or may after a reload. */
  offersTasks: boolean;
  isResumable: boolean;
  listing(kind: DeclaredKind): JsonObject[];
}

const HANDSHAKE_METHODS = ["initialize", "server/discover", "ping"];

function claims(): Claim {
  const sources = new Map<string, string>();
  return (kind, name, source) => {
    const key = `${kind} ${kind === "resources" ? normalUri(name) : name}`;
    const first = sources.get(key);
    if (first !== undefined) {
      const where = first === source ? `twice in ${source}` : `in both ${first} and ${source}`;
      throw new Failure("usage", `The ${LISTINGS[kind].noun} "${name}" is defined ${where}.`, {
        hint: "Rename one of them, or serve them separately.",
      });
    }
    sources.set(key, source);
  };
}

/**
 * `reloadable` declares all that a later version may add, since a client asks only once. `earlier`
 * is the version that this one replaces.
 */
export async function createRegistry(
  loadedSources: LoadedSource[],
  reloadable: boolean = false,
  earlier?: ServerRegistry,
): Promise<ServerRegistry> {
  const claim = claims();
  const tools = new Map<string, HostedTool>();
  const prompts = new Map<string, HostedPrompt>();
  const resources = new ResourceTable();
  for (const { source, definition } of loadedSources) {
    for (const tool of definition.tools ?? []) {
      claim("tools", tool.name, source);
      tools.set(tool.name, hostedTool(tool));
    }
    const given = [...definition.resources ?? [], ...appResources(definition.tools ?? [])];
    if (given.length === 0 && !definition.prompts) continue;
    const { HostedPrompt, HostedResource } = await import("./hosted-items.ts");
    for (const prompt of definition.prompts ?? []) {
      claim("prompts", prompt.name, source);
      prompts.set(prompt.name, new HostedPrompt(prompt));
    }
    for (const resource of given.map((one) => new HostedResource(one))) {
      claim(
        resource.isTemplate ? "resourceTemplates" : "resources",
        resource.definition.uri,
        source,
      );
      resources.add(resource);
    }
  }
  const definitions = loadedSources.map((loadedSource) => loadedSource.definition);
  const setups = loadedSources.filter((loadedSource) => loadedSource.definition.setup);
  const named = definitions.filter(({ name }) => name);
  const only = named.length === 1 ? named[0] : undefined;
  const skillSources = definitions.flatMap(({ skills }) => skills === undefined ? [] : [skills]);
  const hasSkills = skillSources.length > 0 || earlier?.skills !== undefined;
  const listChanged = reloadable || setups.length > 0 || hasSkills;
  const completes = [...prompts.values(), ...resources.templates].some((item) =>
    item.arguments.completers.size > 0
  );
  const capabilities: ServerCapabilities = {
    tools: { listChanged },
    ...(reloadable || resources.size > 0) && { resources: { listChanged } },
    ...(reloadable || prompts.size > 0) && { prompts: { listChanged } },
    ...(reloadable || completes) && { completions: {} },
  };
  const listings: Record<DeclaredKind, () => JsonObject[]> = {
    tools: () => Array.from(tools.values(), (tool) => tool.listing),
    prompts: () => Array.from(prompts.values(), (prompt) => prompt.listing),
    resources: () =>
      Array.from(resources.fixed.values(), (one) => ({ uri: one.definition.uri, ...one.listing })),
    resourceTemplates: () =>
      resources.templates.map((one) => ({ uriTemplate: one.definition.uri, ...one.listing })),
  };
  // Only the SDK knows the resources of skills, and what a `setup` registers each time it runs.
  const unlisted = DECLARED_KINDS.map((kind) => LISTINGS[kind]).filter(({ capability }) =>
    capability !== "tools" && (setups.length > 0 || hasSkills || !capabilities[capability])
  );
  const offersTasks = reloadable || tools.values().some(({ definition }) => definition.task);
  const registry: ServerRegistry = {
    info: { name: only?.name ?? "mcplab", version: only?.version ?? VERSION },
    instructions: definitions.flatMap((item) => item.instructions || []).join("\n\n") || undefined,
    capabilities,
    tools,
    prompts,
    resources,
    skills: undefined,
    setups,
    offersTasks,
    isResumable: definitions.some(({ resumable }) => resumable),
    sdkMethods: new Set([
      ...listChanged || offersTasks ? HANDSHAKE_METHODS : [],
      ...unlisted.map(({ method }) => method),
    ]),
    listing: (kind) => listings[kind](),
  };
  if (setups.length > 0) (await import("./sdk/validate-setups.ts")).validateSetups(registry, claim);
  if (hasSkills) {
    const skills = earlier?.skills ?? new (await import("./skills.ts")).PublishedSkills();
    registry.skills = await skills.load(skillSources);
  }
  return registry;
}
