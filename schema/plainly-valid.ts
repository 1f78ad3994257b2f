import { isObject, type JsonObject } from "../protocol/json.ts";
import { patternOf, resolveRef, typeOf } from "./walk.ts";

interface Place {
  schema: JsonObject;
  /** Checks a value against a subschema. */
  passes(schema: unknown, value: unknown): boolean;
  root: unknown;
}

type Check = (rule: unknown, value: unknown, place: Place) => boolean;

const NOTES = new Set([
  "$schema",
  "$defs",
  "definitions",
  "$comment",
  "title",
  "description",
  "default",
  "examples",
  "format",
  "deprecated",
]);

function bound(
  holds: (size: number, limit: number) => boolean,
  sizeOf: (value: unknown) => unknown,
): Check {
  return (limit, value) => {
    const size = sizeOf(value);
    return typeof limit === "number" && (typeof size !== "number" || holds(size, limit));
  };
}

const atLeast = (size: number, limit: number): boolean => size >= limit;
const atMost = (size: number, limit: number): boolean => size <= limit;
const itself = (value: unknown): unknown => value;
const itemCount = (value: unknown): unknown => Array.isArray(value) && value.length;
const textLength = (value: unknown): unknown => typeof value === "string" && [...value].length;

function hasType(value: unknown, type: unknown): boolean {
  return type === "number" ? typeof value === "number" : type === typeOf(value);
}

const CHECKS = new Map<string, Check>(Object.entries<Check>({
  type: (types, value) =>
    Array.isArray(types) ? types.some((type) => hasType(value, type)) : hasType(value, types),
  const: (only, value) => only === value,
  enum: (values, value) => Array.isArray(values) && values.includes(value),
  anyOf: (branches, value, { passes }) =>
    Array.isArray(branches) && branches.some((branch) => passes(branch, value)),
  required: (names, value) =>
    !isObject(value) || Array.isArray(names) && names.every((name) => Object.hasOwn(value, name)),
  properties: (listed, value, { passes }) =>
    !isObject(value) || isObject(listed) &&
      Object.keys(value).every((key) =>
        !Object.hasOwn(listed, key) || passes(listed[key], value[key])
      ),
  additionalProperties: (extra, value, { schema: { properties = {} }, passes }) =>
    !isObject(value) || isObject(properties) &&
      Object.keys(value).every((key) =>
        Object.hasOwn(properties, key) || passes(extra, value[key])
      ),
  items: (items, value, { passes }) =>
    !Array.isArray(value) || value.every((item) => passes(items, item)),
  $ref: (ref, value, { passes, root }) =>
    typeof ref === "string" && passes(resolveRef(ref, root), value),
  pattern: (pattern, value) =>
    typeof value !== "string" || typeof pattern === "string" && patternOf(pattern).test(value),
  exclusiveMinimum: bound((size, limit) => size > limit, itself),
  minimum: bound(atLeast, itself),
  maximum: bound(atMost, itself),
  minItems: bound(atLeast, itemCount),
  maxItems: bound(atMost, itemCount),
  minLength: bound(atLeast, textLength),
  maxLength: bound(atMost, textLength),
}));

/**
 * True if `value` is certain to be valid. False says nothing, and leaves the verdict to Ajv, which
 * takes longer to load than most calls take to run.
 */
export function isPlainlyValid(root: unknown, whole: unknown): boolean {
  function passes(schema: unknown, value: unknown): boolean {
    if (!isObject(schema)) return schema === true;
    for (const keyword in schema) {
      if (NOTES.has(keyword) || keyword.startsWith("x-")) continue;
      if (!CHECKS.get(keyword)?.(schema[keyword], value, { schema, passes, root })) return false;
    }
    return true;
  }
  try {
    return passes(root, whole);
  } catch {
    // A pattern that is none, or a reference to itself.
    return false;
  }
}
