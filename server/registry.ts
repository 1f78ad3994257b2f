/** Several server definitions as the one server that a client sees. */
import type { Implementation, ServerCapabilities, Tool } from "@modelcontextprotocol/server";
import { Failure } from "../failure.ts";
import { VERSION } from "../version.ts";
import type { Member } from "./definition.ts";
import { type HostedTool, hostedTool } from "./tools/hosted-tool.ts";

export interface ServerRegistry {
  info: Implementation;
  instructions: string | undefined;
  /** What is offered before any `setup` has run. */
  capabilities: ServerCapabilities;
  tools: Map<string, HostedTool>;
  /** The members that have a `setup`. */
  setups: Member[];
  /** False where a `setup` adds or wraps tools, which only the SDK can then answer for. */
  toolsArePlain: boolean;
  /** False where a client can be told of changes, or the SDK must say what is offered. */
  handshakeIsPlain: boolean;
  listing(): Tool[];
}

const RELOADABLE = { listChanged: true };

/** `reloadable` declares all that a later version may add, since a client asks only once. */
export async function createRegistry(
  members: Member[],
  reloadable: boolean = false,
): Promise<ServerRegistry> {
  const sources = new Map<string, string>();
  const claim = (name: string, source: string): void => {
    const first = sources.get(name);
    if (first !== undefined) {
      const where = first === source ? `twice in ${source}` : `in both ${first} and ${source}`;
      throw new Failure("usage", `The tool "${name}" is defined ${where}.`, {
        hint: "Rename one of them, or serve them apart.",
      });
    }
    sources.set(name, source);
  };
  const tools = new Map<string, HostedTool>();
  for (const { source, definition } of members) {
    for (const tool of definition.tools ?? []) {
      claim(tool.name, source);
      tools.set(tool.name, hostedTool(tool));
    }
  }
  const definitions = members.map((member) => member.definition);
  const setups = members.filter((member) => member.definition.setup);
  const only = definitions.length === 1 ? definitions[0] : undefined;
  const changes = reloadable || setups.length > 0;
  const registry: ServerRegistry = {
    info: { name: only?.name ?? "mcplab", version: only?.version ?? VERSION },
    instructions: definitions.flatMap((item) => item.instructions || []).join("\n\n") || undefined,
    capabilities: {
      tools: { listChanged: changes },
      ...(reloadable && { resources: RELOADABLE, prompts: RELOADABLE, completions: {} }),
    },
    tools,
    setups,
    toolsArePlain: true,
    handshakeIsPlain: !changes,
    listing: () => Array.from(tools.values(), (tool) => tool.listing),
  };
  if (setups.length > 0) {
    registry.toolsArePlain = (await import("./sdk/validate-setups.ts")).validateSetups(
      registry,
      claim,
    );
  }
  return registry;
}
