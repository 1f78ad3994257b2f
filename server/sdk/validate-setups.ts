import {
  completable,
  type Implementation,
  McpServer,
  type RegisteredTool,
  ResourceTemplate,
  type ServerCapabilities,
} from "@modelcontextprotocol/server";
import { Failure, messageOf } from "../../failure.ts";
import type { LISTINGS } from "../../protocol/methods.ts";
import type { LoadedSource } from "../definition.ts";
import type { HostedPrompt } from "../hosted-prompt.ts";
import { normalUri, type ResourceTable } from "../resources/resource-table.ts";

const DIALECT = { target: "draft-2020-12" } as const;

/** Calls `after` whenever `object[name]` has been called. */
export function afterEach<Name extends string>(
  object: Record<Name, unknown>,
  name: Name,
  after: (first: string, result: never, second: unknown) => void,
): void {
  const method = object[name] as (...args: unknown[]) => never;
  object[name] = (...args: unknown[]): unknown => {
    const result = method.apply(object, args);
    after(String(args[0]), result, args[1]);
    return result;
  };
}

interface Registry {
  info: Implementation;
  capabilities: ServerCapabilities;
  setups: LoadedSource[];
  prompts: Map<string, HostedPrompt>;
  resources: ResourceTable;
  sdkMethods: Set<string>;
}

/**
 * Runs every `setup` once, so that a faulty one is refused at the start and not at a request.
 * Tells the registry what they leave to the SDK.
 */
export function validateSetups(
  registry: Registry,
  claim: (kind: keyof typeof LISTINGS, name: string, source: string) => void,
): void {
  const { sdkMethods, prompts, resources } = registry;
  const server = new McpServer(registry.info, { capabilities: registry.capabilities });
  const leaveTools = (): void => void sdkMethods.add("tools/call").add("tools/list");
  let source = "";
  for (const method of ["use", "setRequestHandler"] as const) {
    afterEach(
      server.server,
      method,
      (request) => request.startsWith("tools/") ? leaveTools() : sdkMethods.add(request),
    );
  }
  afterEach(server.server, "setRequestHandler", (method) => {
    if (method === "resources/read" ? resources.size : method === "prompts/get" && prompts.size) {
      throw new Error(`its handler of ${method} would hide what the modules declare`);
    }
  });
  afterEach(server, "registerPrompt", (name) => claim("prompts", name, source));
  afterEach(server, "registerResource", (_name, _resource, uri) => {
    if (typeof uri !== "string") return;
    claim("resources", uri, source);
    resources.reserved.add(normalUri(uri));
  });
  afterEach(server, "registerTool", (name, tool: RegisteredTool) => {
    leaveTools();
    claim("tools", name, source);
    try {
      tool.inputSchema?.["~standard"].jsonSchema.input(DIALECT);
      tool.outputSchema?.["~standard"].jsonSchema.output(DIALECT);
    } catch (error) {
      throw new Error(`a schema of the tool "${name}" has no JSON form: ${messageOf(error)}`);
    }
  });
  for (const loadedSource of registry.setups) {
    source = loadedSource.source;
    try {
      const returned: unknown = loadedSource.definition.setup!(server, {
        announce: () => {},
        ResourceTemplate,
        completable,
      });
      if (returned instanceof Promise) throw new Error("it is async; await in the default export");
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure("usage", `The setup of ${source} failed: ${messageOf(error)}`, {
        hint: "Fix the module and start again.",
        cause: error,
      });
    }
  }
}
