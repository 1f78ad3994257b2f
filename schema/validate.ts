import { isObject, type JsonObject, withDoubles } from "../protocol/json.ts";
import { suggestion } from "./nearest.ts";
import { isPlainlyValid } from "./plainly-valid.ts";
import type { Violation } from "./violation.ts";
import { isPattern, patternOf, shapeOf } from "./walk.ts";

const SHOWN = 8;

/** How `value` breaks `schema`. What is broken in the schema itself refuses nothing. */
export async function validate(schema: JsonObject, value: unknown): Promise<Violation[]> {
  if (isPlainlyValid(schema, withDoubles(value))) return [];
  return (await import("./ajv.ts")).violationsOf(schema, value);
}

function unlistedKeys(
  schema: unknown,
  root: JsonObject,
  value: unknown,
  path: string[],
): Violation[] {
  if (typeof value !== "object") return [];
  const { properties, required, extra, extraKeys, items, prefixItems } = shapeOf(schema, root);
  if (Array.isArray(value)) {
    return value.flatMap((item, index) =>
      unlistedKeys(prefixItems?.[index] ?? items, root, item, [...path, String(index)])
    );
  }
  // Below the top, an object that lists no keys at all is free-form.
  if (!isObject(value) || path.length > 0 && properties.size === 0 && !extra) return [];
  const mayBeExtra = (key: string): boolean =>
    extraKeys?.some((source) => !isPattern(source) || patternOf(source).test(key)) ?? true;
  return Object.entries(value).flatMap(([key, item]) => {
    const child = properties.get(key) ?? (mayBeExtra(key) ? extra : undefined);
    if (child !== undefined) return unlistedKeys(child, root, item, [...path, key]);
    if (required.includes(key)) return [];
    const guess = suggestion(key, properties.keys());
    return [{
      path: [...path, key].join("."),
      message: `is not in the schema${guess ? ` (did you mean ${guess}?)` : ""}`,
    }];
  });
}

/** Like `validate`, but an unlisted key is a mistake unless the schema expressly allows it. */
export async function validateTyped(schema: JsonObject, value: JsonObject): Promise<Violation[]> {
  const unlisted = unlistedKeys(schema, schema, value, []);
  const paths = new Set(unlisted.map(({ path }) => path));
  return [...unlisted, ...(await validate(schema, value)).filter(({ path }) => !paths.has(path))];
}

export function describeViolations(violations: Violation[]): string {
  const shown = violations.slice(0, SHOWN).map(({ path, message }) =>
    `${path || "the value"} ${message}`
  );
  if (violations.length > SHOWN) shown.push(`and ${violations.length - SHOWN} more`);
  return shown.join("; ");
}
