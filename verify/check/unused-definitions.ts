import { isObject, type JsonObject } from "../../protocol/json.ts";
import { mapSubschemas, resolveRef } from "../../schema/walk.ts";

const HOLDERS = ["$defs", "definitions"];

/** `root` without the definitions that nothing leads to; `root` itself if it has none. */
export function withoutUnusedDefinitions(root: JsonObject): JsonObject {
  const holders = HOLDERS.filter((keyword) => isObject(root[keyword]));
  if (holders.length === 0) return root;
  const { $defs: _defs, definitions: _definitions, ...body } = root;
  const used = new Set<unknown>();
  // A set is iterated with what is added on the way, so a chain of any length needs no recursion.
  const reached = new Set<unknown>([body]);
  for (const schema of reached) {
    if (!isObject(schema)) continue;
    const { $ref, $dynamicRef, discriminator, dependencies, contentSchema } = schema;
    const mapped = isObject(discriminator) && isObject(discriminator.mapping)
      ? Object.values(discriminator.mapping)
      : [];
    for (const ref of [$ref, $dynamicRef, ...mapped]) {
      if (typeof ref !== "string" || ref === "#") continue;
      // An anchor or an id may lie within any of them.
      if (!ref.startsWith("#/")) return root;
      used.add(resolveRef(ref.split("/", 3).join("/"), root));
      reached.add(resolveRef(ref, root));
    }
    mapSubschemas(schema, (child) => reached.add(child));
    reached.add(contentSchema);
    for (const child of isObject(dependencies) ? Object.values(dependencies) : []) {
      reached.add(child);
    }
  }
  const all = holders.map((keyword) => Object.entries(root[keyword] as JsonObject));
  if (all.flat().every(([, schema]) => used.has(schema))) return root;
  const kept = all.map((entries) => entries.filter(([, schema]) => used.has(schema)));
  return {
    ...body,
    ...Object.fromEntries(holders.map((key, index) => [key, Object.fromEntries(kept[index]!)])),
  };
}
