import { type SpecTypes, specTypeSchemas } from "@modelcontextprotocol/server";
import { describeIssues } from "../tools/schemas.ts";

/** A result that a module wrote out itself, as the protocol defines it. Throws if it is none. */
export function validResult<
  Type extends "CallToolResult" | "GetPromptResult" | "ReadResourceResult",
>(
  type: Type,
  result: unknown,
): SpecTypes[Type] {
  const parsed = specTypeSchemas[type]["~standard"].validate(result);
  if (!parsed.issues) return parsed.value as SpecTypes[Type];
  throw new TypeError(`The result is not valid MCP content: ${describeIssues(parsed.issues)}`);
}
