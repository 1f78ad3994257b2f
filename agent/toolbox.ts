/** The tools of several servers, as one set under the names that a model sees. */
import { globPattern } from "../system/glob.ts";
import {
  descriptionOf,
  inputSchemaOf,
  isReadOnly,
  outputSchemaOf,
  type ToolInfo,
} from "../client/catalog.ts";
import type { Session } from "../client/session.ts";
import { Failure } from "../failure.ts";
import { qualifiedName } from "../protocol/names.ts";
import { suggestion } from "../schema/nearest.ts";
import type { ToolSpec } from "../trace/conversation.ts";
import { modelNames } from "./naming.ts";

export type ToolServer =
  & Pick<Session, "label" | "instructions" | "listTools" | "callTool">
  & Partial<Pick<Session, "onSkipped">>;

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
export function matching(globs: readonly string[]): (tool: OfferedTool) => boolean {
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

function chosen(tools: OfferedTool[], globs: readonly string[]): OfferedTool[] {
  const idle = patternsIn(globs).find((glob) => !tools.some(matching([glob])));
  if (idle === undefined) return tools.filter(matching(globs));
  const guess = suggestion(idle, tools.map(({ spec }) => spec.name));
  throw new Failure("usage", `No tool matches "${idle}".`, {
    hint: guess ? `Did you mean ${guess}?` : "mcplab inspect lists the tools.",
  });
}

/** Lists every server's tools, and keeps those that match `globs` if there are any. */
export async function openToolbox(
  servers: readonly ToolServer[],
  globs: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Toolbox> {
  const listed = (await Promise.all(
    servers.map(async (server) =>
      (await server.listTools({ signal })).map((info) => ({ server, info }))
    ),
  )).flat();
  const names = modelNames(
    listed.map(({ server, info }) => ({ server: server.label, tool: info.name })),
  );
  const tools = listed.map(({ server, info }, index): OfferedTool => {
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
  const offered = globs.length > 0 ? chosen(tools, globs) : tools;
  return new Map(offered.map((tool) => [tool.spec.name, tool]));
}
