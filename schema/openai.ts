/** What OpenAI's APIs demand of tools, beyond JSON Schema. */
import { isObject, type JsonObject } from "../protocol/json.ts";

export const MAX_TOOLS = 128;

export const REFUSED_AT_THE_ROOT = ["anyOf", "oneOf", "allOf", "enum", "const", "not"];

export function lacksProperties(schema: JsonObject): boolean {
  return [schema.type].flat().includes("object") && !schema.properties;
}

/** A tuple's list of schemas does not count. */
export function lacksItems(schema: JsonObject): boolean {
  return [schema.type].flat().includes("array") && !isObject(schema.items);
}
