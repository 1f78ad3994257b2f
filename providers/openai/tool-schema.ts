/** Adapts a copy of a tool's schema to what the APIs accept. The original still judges the call. */
import { isObject, type JsonObject, objectsOf } from "../../protocol/json.ts";
import { lacksItems, lacksProperties, REFUSED_AT_THE_ROOT } from "../../schema/openai.ts";
import { mapSubschemas, shapeOf } from "../../schema/walk.ts";
import type { ToolSpec } from "../../trace/conversation.ts";

const NOT_AT_THE_ROOT = new Set([...REFUSED_AT_THE_ROOT, "$schema", "$ref", "required"]);

/** Gives every object its `properties` and every array one schema of `items`, at any depth. */
function completed(schema: unknown): unknown {
  if (!isObject(schema)) return schema;
  const copy = mapSubschemas(schema, completed);
  if (lacksProperties(copy)) {
    copy.properties = {};
    // A server that makes a grammar of the schema would otherwise allow only {}.
    copy.additionalProperties ??= true;
  }
  if (lacksItems(copy)) {
    const places = objectsOf(copy.items);
    copy.items = places.length > 0 ? { anyOf: places } : {};
  }
  return copy;
}

/** The root must be a plain object, so the fields of its unions and references are pooled. */
export function functionOf({ name, description, inputSchema }: ToolSpec): JsonObject {
  const { properties, required } = shapeOf(inputSchema);
  const kept = Object.entries(inputSchema).filter(([keyword]) => !NOT_AT_THE_ROOT.has(keyword));
  const parameters = completed({
    ...Object.fromEntries(kept),
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  });
  return { name, description, parameters };
}
