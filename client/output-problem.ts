import type { JsonObject } from "../protocol/json.ts";
import { describeViolations, validate } from "../schema/validate.ts";
import type { OnSkipped } from "../schema/violation.ts";
import { outputSchemaOf, type ToolInfo } from "./catalog.ts";

/** How a result breaks its tool's output schema, if it does. */
export async function outputProblem(
  tool: ToolInfo,
  result: JsonObject,
  onSkipped?: OnSkipped,
): Promise<string | undefined> {
  const schema = outputSchemaOf(tool);
  if (!schema || result.isError === true) return undefined;
  if (result.structuredContent === undefined) return "it has no structuredContent";
  return describeViolations(await validate(schema, result.structuredContent, onSkipped)) ||
    undefined;
}
