/** A redacted number is recorded as text, which a client would refuse under the output schema. */
import { orderedObject } from "../../protocol/json-text.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { REDACTED } from "../../trace/secrets.ts";

function isNumeric(schema: unknown): boolean {
  if (!isObject(schema)) return false;
  return [schema.type].flat().some((type) => type === "number" || type === "integer") ||
    [schema.anyOf, schema.oneOf].flat().some(isNumeric);
}

/** The names of the numeric properties, at any depth. */
function numericFields(schema: unknown, names: Set<string> = new Set()): Set<string> {
  if (!isObject(schema) && !Array.isArray(schema)) return names;
  for (const [name, inner] of Object.entries(schema)) {
    if (isNumeric(inner)) names.add(name);
    numericFields(inner, names);
  }
  return names;
}

function withZeros(value: unknown, names: Set<string>): unknown {
  if (Array.isArray(value)) return value.map((item) => withZeros(item, names));
  if (!isObject(value)) return value;
  return orderedObject(
    Object.entries(value).map((
      [name, item],
    ) => [name, item === REDACTED && names.has(name) ? 0 : withZeros(item, names)]),
  );
}

/** Gives 0 for each redacted field of the structured content that `outputSchema` calls a number. */
export function withNumbers(result: JsonObject, outputSchema: unknown): JsonObject {
  const names = numericFields(outputSchema);
  if (names.size === 0 || result.structuredContent === undefined) return result;
  return { ...result, structuredContent: withZeros(result.structuredContent, names) };
}
