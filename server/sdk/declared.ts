/** Gives the SDK's server the prompts and resources that modules declare. */
import {
  completable,
  type McpServer,
  ProtocolError,
  ResourceTemplate,
  type ServerContext,
  UriTemplate,
  type Variables,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import type { JsonObject } from "../../protocol/json.ts";
import type { ServerRegistry } from "../registry.ts";
import type { HostedResource } from "../resources/hosted-resource.ts";
import type { CallOutcome } from "../tools/call.ts";
import { type Callee, ErrorReply } from "../tools/callee.ts";

export type Run = (
  callee: Callee,
  args: JsonObject,
  context: ServerContext,
) => Promise<Exclude<CallOutcome<JsonObject | ErrorReply>, "asked">>;

/** The SDK's own matching decodes no value, and demands every variable of a query. */
class DeclaredTemplate extends UriTemplate {
  readonly #resource: HostedResource;

  constructor(resource: HostedResource) {
    super(resource.definition.uri);
    this.#resource = resource;
  }

  override match(uri: string): Variables | null {
    return this.#resource.pattern.match(uri) ?? null;
  }
}

async function resultOf<Result>(running: ReturnType<Run>): Promise<Result> {
  const ended = await running;
  const outcome = ended === "cancelled" ? ErrorReply.of("It was cancelled.", false) : ended;
  if (!(outcome instanceof ErrorReply)) return outcome as Result;
  const { code, message, data } = outcome.error;
  throw new ProtocolError(code, message, data);
}

/** Their lists come from the registry, so the SDK is told only what it needs to route and complete. */
export function registerResource(
  server: McpServer,
  { resources }: ServerRegistry,
  resource: HostedResource,
  run: Run,
): void {
  const { uri } = resource.definition;
  const read = <Result>({ href }: URL, context: ServerContext): Promise<Result> =>
    resultOf(run(resources.find(href)!, {}, context));
  if (!resource.isTemplate) {
    server.registerResource(uri, uri, {}, read);
    return;
  }
  const complete = Object.fromEntries(resource.arguments.completers);
  const template = new ResourceTemplate(new DeclaredTemplate(resource), {
    list: undefined,
    complete,
  });
  server.registerResource(uri, template, {}, (url, _, context) => read(url, context));
}

export function registerPrompts(server: McpServer, { prompts }: ServerRegistry, run: Run): void {
  for (const prompt of prompts.values()) {
    const completed = Array.from(
      prompt.arguments.completers,
      ([name, complete]) => [name, completable(z.string(), complete).optional()],
    );
    const argsSchema = z.looseObject(Object.fromEntries(completed));
    server.registerPrompt(
      prompt.name,
      { argsSchema },
      (args, context) => resultOf(run(prompt, args, context)),
    );
  }
}
