/** Adapts a copy of a tool's schema to what the APIs accept. The original still judges the call. */
import { isObject, type JsonObject, objectsOf, withDoubles } from "../../protocol/json.ts";
import { lacksItems, lacksProperties, REFUSED_AT_THE_ROOT } from "../../schema/openai.ts";
import { shapeOf } from "../../schema/shape.ts";
import { mapSubschemas } from "../../schema/walk.ts";
import type { ToolSpec } from "../../trace/conversation.ts";
import { type Extra, objectOf } from "./dialect.ts";
import { inlined } from "./references.ts";

const NOT_AT_THE_ROOT = new Set([...REFUSED_AT_THE_ROOT, "$ref", "required"]);
const COUNTS = ["minLength", "maxLength", "minItems", "maxItems"];
/** llama.cpp makes a grammar of the schema, and refuses one that repeats a part this often. */
const MAX_REPETITIONS = 2000;

/** Ollama refuses a boolean in place of a schema, and drops `oneOf` and `const`. */
function inPlainKeywords(schema: JsonObject): JsonObject {
  const { oneOf, const: only, ...copy } = schema;
  if (oneOf) copy[copy.anyOf ? "oneOf" : "anyOf"] = oneOf;
  if (only !== undefined) copy.enum = [only];
  if (Array.isArray(copy.anyOf)) {
    copy.anyOf = copy.anyOf.filter((branch) => branch !== false).map(objectOf);
  }
  if (isObject(copy.properties)) {
    const allowed = Object.entries(copy.properties).filter(([, property]) => property !== false);
    copy.properties = Object.fromEntries(allowed.map(([name, one]) => [name, objectOf(one)]));
  }
  if (!Array.isArray(copy.required)) delete copy.required;
  return copy;
}

/** Gives every object its `properties` and every array one schema of `items`, at any depth. */
function completed(schema: unknown, without: ReadonlySet<Extra>): unknown {
  if (!isObject(schema)) return schema;
  const copy = inPlainKeywords(mapSubschemas(schema, (child) => completed(child, without)));
  for (const keyword of COUNTS) {
    const isLarge = Number(withDoubles(copy[keyword])) >= MAX_REPETITIONS;
    if (isLarge || without.has("constraints")) delete copy[keyword];
  }
  if (without.has("constraints")) delete copy.pattern;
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
export function functionOf(
  { name, description, inputSchema }: ToolSpec,
  without: ReadonlySet<Extra>,
): JsonObject {
  const { properties, required } = shapeOf(inputSchema);
  const kept = Object.entries(inputSchema).filter(([keyword]) => !NOT_AT_THE_ROOT.has(keyword));
  const pooled = {
    ...Object.fromEntries(kept),
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
  return { name, description, parameters: completed(inlined(pooled, inputSchema), without) };
}
