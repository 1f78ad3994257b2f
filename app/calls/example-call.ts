import { inputSchemaOf, type ToolInfo } from "../../client/catalog.ts";
import { loadPatternEngine } from "../../schema/pattern.ts";
import { sampleArguments } from "../../schema/sample.ts";
import { callCommand } from "./command-line.ts";
import type { Scope } from "../scope.ts";
import type { ServerSpec } from "../targets/server-spec.ts";

/** A command with made-up values for the required arguments, if the schema lets any be made. */
export async function exampleCall(
  { trace: { secrets } }: Scope,
  tool: ToolInfo,
  spec: ServerSpec,
): Promise<string | undefined> {
  const schema = inputSchemaOf(tool);
  await loadPatternEngine(schema);
  const values = sampleArguments(schema, "least");
  return values && callCommand(tool, values, spec, { secrets });
}
