/** Ollama drops `$ref` and `allOf`, which leaves `{}` of a parameter. So both are written out. */
import { isObject, type JsonObject, objectsOf } from "../../protocol/json.ts";
import { shapeOf } from "../../schema/shape.ts";
import { mapSubschemas, resolveRef } from "../../schema/walk.ts";
import { objectOf } from "./dialect.ts";

/** References within references can double a schema at each level. */
const MAX_INLINED_CHARACTERS = 50_000;
const MAX_INLINED_DEPTH = 16;
const FOR_REFERENCES = /^(?:\$(?:ref|defs|id|anchor|schema)|definitions)$/;

/** One schema for several that all hold. Where they differ, the last one wins. */
function merged(parts: JsonObject[]): JsonObject {
  if (parts.length === 1) return parts[0]!;
  const properties = Map.groupBy(
    parts.flatMap((part) => Object.entries(objectOf(part.properties))),
    ([name]) => name,
  ).entries().map(([name, entries]) => {
    const schemas = entries.map(([, schema]) => schema);
    return [name, schemas.includes(false) ? false : merged(schemas.map(objectOf))];
  }).toArray();
  const required = parts.flatMap((part) => Array.isArray(part.required) ? part.required : []);
  return {
    ...Object.fromEntries(parts.flatMap(Object.entries)),
    ...properties.length > 0 && { properties: Object.fromEntries(properties) },
    ...required.length > 0 && { required: [...new Set(required)] },
  };
}

/**
 * A copy of `schema` with its references into `root` inlined. One that is recursive or too large
 * stays, beside its type, and leads into the copy's own `$defs`. One that leads nowhere is dropped.
 */
export function inlined(schema: JsonObject, root: JsonObject): JsonObject {
  const kept = new Map<JsonObject, { $ref: string; type?: string }>();
  const sizes = new Map<JsonObject, number>();
  let room = MAX_INLINED_CHARACTERS;

  function follow(target: JsonObject, above: JsonObject[]): JsonObject {
    const size = sizes.getOrInsertComputed(target, () => JSON.stringify(target).length);
    if (size <= room && above.length < MAX_INLINED_DEPTH && !above.includes(target)) {
      room -= size;
      return copy(target, [...above, target]);
    }
    return kept.getOrInsertComputed(target, () => {
      const { types, nullable } = shapeOf(target, root);
      const isPlain = types.length === 1 && !nullable;
      return { $ref: `#/$defs/d${kept.size + 1}`, ...isPlain && { type: types[0] } };
    });
  }

  function copy(original: JsonObject, above: JsonObject[]): JsonObject {
    const { allOf, ...own } = mapSubschemas(
      Object.fromEntries(Object.entries(original).filter(([key]) => !FOR_REFERENCES.test(key))),
      (child) => isObject(child) ? copy(child, above) : child,
    );
    const target = typeof original.$ref === "string" && resolveRef(original.$ref, root);
    return merged([...isObject(target) ? [follow(target, above)] : [], ...objectsOf(allOf), own]);
  }

  const result = copy(schema, []);
  room = 0;
  const definitions: JsonObject = {};
  // Copying one definition may add another, which the loop then reaches.
  for (const [target, { $ref }] of kept) definitions[$ref.split("/").at(-1)!] = copy(target, []);
  return kept.size > 0 ? { ...result, $defs: definitions } : result;
}
