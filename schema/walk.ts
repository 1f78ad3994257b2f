import { isExactNumber, isObject, type JsonObject } from "../protocol/json.ts";
import { percentDecoded } from "../system/urls.ts";

const SINGLE = [
  "items",
  "additionalItems",
  "additionalProperties",
  "unevaluatedItems",
  "unevaluatedProperties",
  "contains",
  "propertyNames",
  "not",
  "if",
  "then",
  "else",
];
const LISTED = ["items", "prefixItems", "allOf", "anyOf", "oneOf"];
const NAMED = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

/** A copy of `schema` with `change` applied to each direct subschema; `path` leads to it. */
export function mapSubschemas(
  schema: JsonObject,
  change: (subschema: unknown, path: string[]) => unknown,
): JsonObject {
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => {
      if (Array.isArray(value) && LISTED.includes(keyword)) {
        return [keyword, value.map((item, index) => change(item, [keyword, String(index)]))];
      }
      if (isObject(value) && NAMED.includes(keyword)) {
        const named = Object.entries(value).map((
          [name, item],
        ) => [name, change(item, [keyword, name])]);
        return [keyword, Object.fromEntries(named)];
      }
      return [keyword, SINGLE.includes(keyword) ? change(value, [keyword]) : value];
    }),
  );
}

const anchors = new WeakMap<JsonObject, Map<unknown, JsonObject>>();

function findAnchor(root: unknown, ref: string): unknown {
  if (!isObject(root)) return undefined;
  return anchors.getOrInsertComputed(root, () => {
    const named = new Map<unknown, JsonObject>();
    const visit = (schema: unknown): void => {
      if (!isObject(schema)) return;
      if (typeof schema.$id === "string") named.getOrInsert(schema.$id, schema);
      if (typeof schema.$anchor === "string") named.getOrInsert(`#${schema.$anchor}`, schema);
      mapSubschemas(schema, visit);
    };
    visit(root);
    return named;
  }).get(ref);
}

/** The key that one step of a JSON pointer stands for. */
export function pointerKey(step: string): string {
  return step.replaceAll("~1", "/").replaceAll("~0", "~");
}

/** The schema that `ref` names within `root`. Anything elsewhere is `undefined`, never fetched. */
export function resolveRef(ref: string, root: unknown): unknown {
  if (ref !== "#" && !ref.startsWith("#/")) return findAnchor(root, ref);
  let node = root;
  for (const escaped of ref.split("/").slice(1)) {
    const key = pointerKey(percentDecoded(escaped));
    if (typeof node !== "object" || node === null || !Object.hasOwn(node, key)) return undefined;
    node = (node as JsonObject)[key];
  }
  return node;
}

export function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  if (isObject(value)) return "object";
  if (typeof value === "string" || typeof value === "boolean") return typeof value;
  const isWhole = isExactNumber(value) ? /^-?\d+$/.test(value.rawJSON) : Number.isInteger(value);
  return isWhole ? "integer" : "number";
}
