/** What JSON Schema allows as the value of each keyword that it defines. */
import { canonicalJson, isNumber, isObject, withDoubles } from "../protocol/json.ts";

export const TYPE_NAMES = ["string", "number", "integer", "boolean", "array", "object", "null"];

type Form = [expected: string, holds: (value: unknown) => boolean];

const isText = (value: unknown): value is string => typeof value === "string";
export const isSchema = (value: unknown): boolean => isObject(value) || typeof value === "boolean";
const isTypeName = (value: unknown): boolean => isText(value) && TYPE_NAMES.includes(value);
const isSchemaList = (value: unknown): boolean => Array.isArray(value) && value.every(isSchema);

function isSetOf(holds: (value: unknown) => boolean, list: unknown): list is unknown[] {
  return Array.isArray(list) && list.every(holds) && new Set(list).size === list.length;
}

const FORMS: [keywords: string, ...Form][] = [
  ["$schema $ref $id $comment title description format pattern", "a string", isText],
  ["minimum maximum", "a number", isNumber],
  // Draft 4 had these two as switches.
  ["exclusiveMinimum exclusiveMaximum", "a number", (v) => isNumber(v) || typeof v === "boolean"],
  ["multipleOf", "a number above 0", (v) => isNumber(v) && Number(withDoubles(v)) > 0],
  [
    "minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains",
    "a whole number",
    (v) => Number.isInteger(withDoubles(v)) && Number(withDoubles(v)) >= 0,
  ],
  ["uniqueItems readOnly writeOnly", "true or false", (v) => typeof v === "boolean"],
  ["enum examples", "a list", Array.isArray],
  ["required", "a list of different property names", (v) => isSetOf(isText, v)],
  [
    "type",
    `one of ${TYPE_NAMES.join(", ")}`,
    (v) => isTypeName(v) || isSetOf(isTypeName, v) && v.length > 0,
  ],
  [
    "additionalProperties additionalItems unevaluatedProperties unevaluatedItems propertyNames " +
    "contains not if then else",
    "a schema",
    isSchema,
  ],
  ["items", "a schema", (v) => isSchema(v) || isSchemaList(v)],
  [
    "allOf anyOf oneOf prefixItems",
    "a list of at least one schema",
    (v) => isSchemaList(v) && (v as unknown[]).length > 0,
  ],
  [
    "properties patternProperties dependentSchemas $defs definitions",
    "an object whose every value is a schema",
    (v) => isObject(v) && Object.values(v).every(isSchema),
  ],
  [
    "dependentRequired",
    "an object of lists of property names",
    (v) => isObject(v) && Object.values(v).every((names) => isSetOf(isText, names)),
  ],
];

const FORM_OF = new Map(
  FORMS.flatMap(([keywords, ...form]) => keywords.split(" ").map((name) => [name, form] as const)),
);

/** What `keyword` must be, if `value` is not that. An unknown keyword may be anything. */
export function expectedOf(keyword: string, value: unknown): string | undefined {
  const form = FORM_OF.get(keyword);
  return form && !form[1](value) ? form[0] : undefined;
}

/** Allows for rounding, since in binary 19.99 / 0.01 is not a whole number. */
export function isMultipleOf(step: number, value: number): boolean {
  const times = value / step;
  return !Number.isFinite(times) ||
    Math.abs(times - Math.round(times)) <= 4 * Number.EPSILON * Math.abs(times);
}

/** A value as short JSON, for a message. */
export function shown(value: unknown, length: number = 80): string {
  const text = canonicalJson(value) ?? "nothing";
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

/** The first few of `items`, for a message. */
export function someOf(items: string[], most: number = 8): string {
  const more = items.length > most ? ` and ${items.length - most} more` : "";
  return items.slice(0, most).join(", ") + more;
}
