/** From a tool's zod schemas to what is advertised and what is enforced. */
import { z } from "zod";
import { isObject, type JsonObject } from "../../protocol/json.ts";

/** The fields of a zod definition that hold schemas. The sides of an intersection share keys. */
const PARTS = ["innerType", "element", "options", "items", "rest", "valueType", "in"];
const TAKES_ANYTHING = new Set(["transform", "unknown", "any"]);

const TOO_MANY_DIGITS = "This integer has more digits than the tool can hold exactly";

/** A copy that refuses unlisted keys at any depth, and keeps integers exact or refuses them. */
export function enforced(schema: z.ZodType, seen = new Map<z.ZodType, z.ZodType>()): z.ZodType {
  if (seen.has(schema)) return seen.get(schema)!;
  // A schema that contains itself meets this stand-in.
  seen.set(schema, z.lazy(() => copy));
  const copy: z.ZodType = rebuilt(schema, (part) => enforced(part, seen));
  seen.set(schema, copy);
  return copy;
}

function rebuilt(schema: z.ZodType, enforce: (part: z.ZodType) => z.ZodType): z.ZodType {
  const def = schema.def as z.ZodType["def"] & JsonObject;
  const changed = (changes: JsonObject): z.ZodType =>
    z.clone(schema, z.util.mergeDefs(def, changes));
  if (def.type === "bigint") {
    return z.preprocess((v) => Number.isSafeInteger(v) ? BigInt(v as number) : v, schema);
  }
  if (def.type === "number" && def.coerce) {
    const fits = (value: unknown): boolean =>
      typeof value !== "bigint" && !/^\s*[-+]?\d{16,}\s*$/.test(String(value)) ||
      Number.isSafeInteger(Number(value));
    return z.unknown().refine(fits, TOO_MANY_DIGITS).pipe(schema);
  }
  if (def.type === "lazy") return enforce((schema as z.ZodLazy<z.ZodType>).unwrap());
  if (def.type === "object") {
    const fields = Object.entries((schema as z.ZodObject).shape);
    return changed({
      shape: Object.fromEntries(fields.map(([key, field]) => [key, enforce(field)])),
      catchall: def.catchall ? enforce(def.catchall as z.ZodType) : z.never(),
    });
  }
  // Where the first half of a pipe takes anything, as in z.preprocess, the second says what is listed.
  if (schema instanceof z.ZodPipe && TAKES_ANYTHING.has(schema.in._zod.def.type)) {
    return changed({ out: enforce(schema.out as z.ZodType) });
  }
  const parts = PARTS.filter((key) => def[key]).map((key) => {
    const part = def[key] as z.ZodType | z.ZodType[];
    return [key, Array.isArray(part) ? part.map(enforce) : enforce(part)];
  });
  return parts.length === 0 ? schema : changed(Object.fromEntries(parts));
}

const NO_JSON_FORM = new Set(
  ["date", "map", "set", "symbol", "nan", "function", "custom", "transform", "undefined", "void"],
);

/** Throws for a schema that has no JSON form. */
export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): JsonObject {
  return z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override({ zodSchema, jsonSchema, path }): void {
      const { type } = zodSchema._zod.def;
      if (NO_JSON_FORM.has(type) && !jsonSchema.type && !jsonSchema.$ref) {
        const field = path.filter((_, index) => path[index - 1] === "properties").join(".");
        throw new Error(`${field ? `"${field}"` : "it"} is a ${type}, which JSON does not have`);
      }
      if (type === "bigint") jsonSchema.type = "integer";
      if (type === "object" && !path.includes("allOf")) jsonSchema.additionalProperties ??= false;
    },
  });
}

/** Whether every value that fits is an object, which is all that the 2025 era can carry. */
export function describesObjects(schema: JsonObject): boolean {
  const members = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  return schema.type === "object" ||
    Array.isArray(members) && members.every((item) => isObject(item) && describesObjects(item));
}

const MAX_ISSUES = 10;

/** What is wrong with a value, in words that a model can act on. */
export function describeIssues(issues: readonly { message: string; path?: unknown }[]): string {
  const shown = issues.slice(0, MAX_ISSUES).map(({ message, path }) => {
    const where = Array.isArray(path) && path.length > 0 ? `${path.join(".")}: ` : "";
    const tooLong = /expected (?:number|int), received bigint$/.test(message);
    return where + (tooLong ? TOO_MANY_DIGITS : message.slice(0, 500));
  });
  if (issues.length > MAX_ISSUES) shown.push(`and ${issues.length - MAX_ISSUES} more`);
  return shown.join("; ");
}
