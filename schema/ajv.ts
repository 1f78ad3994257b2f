import { Ajv2020, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import { isObject, type JsonObject, withDoubles } from "../protocol/json.ts";
import type { Violation } from "./violation.ts";
import { isPattern, mapSubschemas, patternOf, resolveRef, typeOf } from "./walk.ts";

const regExp = Object.assign((pattern: string) => patternOf(pattern), { code: "regExp" });

const ajv = new Ajv2020({
  strict: false,
  allErrors: true,
  verbose: true,
  meta: false,
  validateSchema: false,
  addUsedSchema: false,
  ownProperties: true,
  logger: false,
  code: { regExp, optimize: false },
});

/** In binary, 19.99 / 0.01 is not a whole number. */
ajv.removeKeyword("multipleOf").addKeyword({
  keyword: "multipleOf",
  type: "number",
  errors: false,
  error: { message: ({ schema }) => `must be a multiple of ${schema}` },
  validate: (step: number, value: number): boolean => {
    const times = value / step;
    return !Number.isFinite(times) ||
      Math.abs(times - Math.round(times)) <= 4 * Number.EPSILON * Math.abs(times);
  },
});

const TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];

/** Formats are not checked. Over any other unusable keyword, Ajv would refuse the whole schema. */
function isUsable(keyword: string, rule: unknown, root: unknown): boolean {
  if (keyword === "format") return false;
  if (keyword === "$ref") return typeof rule === "string" && resolveRef(rule, root) !== undefined;
  if (keyword === "type") return [rule].flat().every((type) => TYPES.includes(type as string));
  if (keyword === "pattern") return typeof rule === "string" && isPattern(rule);
  if (keyword === "enum") return Array.isArray(rule) && rule.length > 0;
  const known = ajv.getKeyword(keyword);
  const kinds: string[] = typeof known === "object" ? known.schemaType : [];
  return kinds.length === 0 || kinds.includes(typeOf(rule).replace("integer", "number"));
}

/** Whether anything in `schema`, or in what it refers to, goes unchecked. */
function isLoosened(schema: unknown, root: unknown, seen: Set<unknown> = new Set()): boolean {
  if (!isObject(schema) || seen.has(schema)) return false;
  seen.add(schema);
  const parts = typeof schema.$ref === "string" ? [resolveRef(schema.$ref, root)] : [];
  mapSubschemas(schema, (child) => parts.push(child));
  return Object.entries(schema).some((entry) => !isUsable(...entry, root)) ||
    parts.some((part) => isLoosened(part, root, seen));
}

/** Rewrites older drafts as 2020-12, and drops what cannot be followed. */
function asDraft2020(schema: unknown, root: unknown): unknown {
  if (!isObject(schema)) return schema;
  const { $schema: _dialect, $async: _async, id: _id, nullable, ...copy } = mapSubschemas(
    schema,
    (child) => asDraft2020(child, root),
  );
  // Generators write ids that repeat or are no URIs. Only one that is referred to matters.
  if (copy.$id && !JSON.stringify(root).includes(`"$ref":${JSON.stringify(copy.$id)}`)) {
    delete copy.$id;
  }
  if (nullable === true && copy.type) copy.type = [copy.type, "null"].flat();
  if (Array.isArray(copy.items)) {
    copy.prefixItems = copy.items;
    copy.items = copy.additionalItems ?? true;
  }
  for (
    const [exclusive, limit] of [["exclusiveMinimum", "minimum"], [
      "exclusiveMaximum",
      "maximum",
    ]] as const
  ) {
    if (typeof copy[exclusive] === "boolean") {
      copy[exclusive] = copy[exclusive] ? copy[limit] : undefined;
    }
  }
  // A part that lets through more than was meant must not thereby refuse more.
  for (const keyword of ["not", "if"]) if (isLoosened(schema[keyword], root)) delete copy[keyword];
  if (Array.isArray(schema.oneOf) && schema.oneOf.some((branch) => isLoosened(branch, root))) {
    copy.allOf = [copy.allOf ?? [], { anyOf: copy.oneOf }].flat();
    delete copy.oneOf;
  }
  return Object.fromEntries(Object.entries(copy).filter((entry) => isUsable(...entry, root)));
}

const compiled = new WeakMap<JsonObject, ValidateFunction>();

function compile(schema: JsonObject): ValidateFunction {
  return compiled.getOrInsertComputed(schema, () => {
    const rounded = withDoubles(schema);
    const usable = asDraft2020(rounded, rounded) as JsonObject;
    try {
      return ajv.compile(usable);
    } finally {
      ajv.removeSchema(usable);
    }
  });
}

function violationOf({ instancePath, keyword, params, message, data }: ErrorObject): Violation {
  const keys = instancePath.split("/").slice(1).map((key) =>
    key.replaceAll("~1", "/").replaceAll("~0", "~")
  );
  const at = (text: string, ...more: string[]): Violation => ({
    path: [...keys, ...more].join("."),
    message: text,
  });
  const given = typeof data === "object" ? typeOf(data) : JSON.stringify(data).slice(0, 60);
  switch (keyword) {
    case "required":
      return at("is required", params.missingProperty);
    case "additionalProperties":
      return at("is not allowed", params.additionalProperty);
    case "type":
      return at(`must be ${[params.type].flat().join(" or ")}, not ${given}`);
    case "enum":
      return at(
        `must be one of ${JSON.stringify(params.allowedValues).slice(1, -1)}, not ${given}`,
      );
    case "const":
      return at(`must be ${JSON.stringify(params.allowedValue)}, not ${given}`);
    default:
      return at(message ?? `breaks "${keyword}"`);
  }
}

/** A schema that is too broken to be used refuses nothing. */
function errorsOf(schema: JsonObject, value: unknown): ErrorObject[] {
  try {
    const check = compile(schema);
    return check(value) ? [] : check.errors ?? [];
  } catch {
    return [];
  }
}

export function violationsOf(schema: JsonObject, value: unknown): Violation[] {
  const errors = errorsOf(schema, withDoubles(value));
  // A union's own error, and "must be null" for an optional field, only repeat the others.
  const telling = errors.filter(({ keyword, params }) =>
    !["anyOf", "oneOf", "if"].includes(keyword) && !(keyword === "type" && params.type === "null")
  );
  const violations = (telling.length > 0 ? telling : errors).map(violationOf);
  return [...new Map(violations.map((item) => [`${item.path} ${item.message}`, item])).values()];
}
