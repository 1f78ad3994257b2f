import { isObject, type JsonObject } from "../protocol/json.ts";
import { matches, withPatternsOf } from "./pattern.ts";
import { resolveRef, typeOf } from "./walk.ts";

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

/** Nested unions may take exponential time here, and do not in `ajv.ts`. */
const FREE_STEPS = 10_000;
const STEPS_PER_CHARACTER = 10;

const valueSets = new WeakMap<unknown[], Set<unknown>>();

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
  enum: (values, value) =>
    Array.isArray(values) &&
    valueSets.getOrInsertComputed(values, () => new Set(values)).has(value),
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
    typeof value !== "string" || typeof pattern === "string" && matches(pattern, value),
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
export function isPlainlyValid(root: JsonObject, whole: unknown): boolean {
  let steps = 0;
  let allowed: number | undefined;
  function passes(schema: unknown, value: unknown): boolean {
    if (++steps > FREE_STEPS) {
      allowed ??= FREE_STEPS + STEPS_PER_CHARACTER * JSON.stringify(whole).length;
      if (steps > allowed) throw new RangeError("too many steps");
    }
    if (!isObject(schema)) return schema === true;
    for (const keyword in schema) {
      if (NOTES.has(keyword) || keyword.startsWith("x-")) continue;
      if (!CHECKS.get(keyword)?.(schema[keyword], value, { schema, passes, root })) return false;
    }
    return true;
  }
  try {
    return withPatternsOf(root, () => passes(root, whole));
  } catch {
    // A pattern that is none or is slow, a reference to itself, or too many steps.
    return false;
  }
}
