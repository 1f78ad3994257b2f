import {
  completable,
  type Implementation,
  McpServer,
  type RegisteredTool,
  ResourceTemplate,
  type ServerCapabilities,
} from "@modelcontextprotocol/server";
import { Failure, messageOf } from "../../failure.ts";
import type { Member } from "../definition.ts";

const DIALECT = { target: "draft-2020-12" } as const;

/** Calls `after` whenever `object[name]` has been called. */
export function afterEach<Name extends string>(
  object: Record<Name, unknown>,
  name: Name,
  after: (first: string, result: never) => void,
): void {
  const method = object[name] as (...args: unknown[]) => never;
  object[name] = (...args: unknown[]): unknown => {
    const result = method.apply(object, args);
    after(String(args[0]), result);
    return result;
  };
}

/**
 * Runs every `setup` once, so that a faulty one is refused at the start and not at a request.
 * Says whether they leave the tools alone.
 */
export function validateSetups(
  registry: { info: Implementation; capabilities: ServerCapabilities; setups: Member[] },
  claim: (tool: string, source: string) => void,
): boolean {
  const server = new McpServer(registry.info, { capabilities: registry.capabilities });
  let plain = true;
  let source = "";
  for (const method of ["use", "setRequestHandler"] as const) {
    afterEach(server.server, method, (request) => plain &&= !request.startsWith("tools/"));
  }
  afterEach(server, "registerTool", (name, tool: RegisteredTool) => {
    plain = false;
    claim(name, source);
    try {
      tool.inputSchema?.["~standard"].jsonSchema.input(DIALECT);
      tool.outputSchema?.["~standard"].jsonSchema.output(DIALECT);
    } catch (error) {
      throw new Error(`a schema of the tool "${name}" has no JSON form: ${messageOf(error)}`);
    }
  });
  for (const member of registry.setups) {
    source = member.source;
    try {
      const returned: unknown = member.definition.setup!(server, {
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
  return plain;
}
