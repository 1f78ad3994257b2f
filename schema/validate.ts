import { isObject, type JsonObject, withDoubles } from "../protocol/json.ts";
import { suggestion } from "./nearest.ts";
import { isPattern, loadPatternEngine, matches, PatternTimeout } from "./pattern.ts";
import { isPlainlyValid } from "./plainly-valid.ts";
import type { OnSkipped, Violation } from "./violation.ts";
import { type Shape, shapeOf } from "./shape.ts";

const SHOWN = 8;

/** How `value` breaks `schema`. What cannot be checked refuses nothing, and is told to `onSkipped`. */
export async function validate(
  schema: JsonObject,
  value: unknown,
  onSkipped?: OnSkipped,
): Promise<Violation[]> {
  await loadPatternEngine(schema);
  if (isPlainlyValid(schema, withDoubles(value))) return [];
  return (await import("./ajv.ts")).violationsOf(schema, value, onSkipped);
}

function unlistedKeys(root: JsonObject, whole: JsonObject): Violation[] {
  const shapes = new Map<unknown, Shape>();
  const found: Violation[] = [];
  let isSlow = false;
  const mayMatch = (source: string, key: string): boolean => {
    try {
      return isSlow || !isPattern(source) || matches(source, key);
    } catch (error) {
      if (!(error instanceof PatternTimeout)) throw error;
      return isSlow = true;
    }
  };
  function visit(schema: unknown, value: unknown, path: string[]): void {
    if (typeof value !== "object") return;
    const { properties, required, extra, extraKeys, items, prefixItems } = shapes
      .getOrInsertComputed(schema, () => shapeOf(schema, root));
    if (Array.isArray(value)) {
      return value.forEach((item, index) =>
        visit(prefixItems?.[index] ?? items, item, [...path, String(index)])
      );
    }
    // Below the top, an object that lists no keys at all is free-form.
    if (!isObject(value) || path.length > 0 && properties.size === 0 && !extra) return;
    for (const [key, item] of Object.entries(value)) {
      if (properties.has(key)) visit(properties.get(key), item, [...path, key]);
      else if (extra !== undefined && (extraKeys?.some((one) => mayMatch(one, key)) ?? true)) {
        visit(extra, item, [...path, key]);
      } else if (!required.includes(key)) {
        const guess = found.length < SHOWN && suggestion(key, properties.keys());
        found.push({
          path: [...path, key].join("."),
          message: `is not in the schema${guess ? ` (did you mean ${guess}?)` : ""}`,
        });
      }
    }
  }
  visit(root, whole, []);
  return found;
}

/** Like `validate`, but an unlisted key is a mistake unless the schema expressly allows it. */
export async function validateTyped(
  schema: JsonObject,
  value: JsonObject,
  onSkipped?: OnSkipped,
): Promise<Violation[]> {
  const others = await validate(schema, value, onSkipped);
  const unlisted = unlistedKeys(schema, value);
  const paths = new Set(unlisted.map(({ path }) => path));
  return [...unlisted, ...others.filter(({ path }) => !paths.has(path))];
}

export function describeViolations(violations: Violation[]): string {
  const shown = violations.slice(0, SHOWN).map(({ path, message }) =>
    `${path || "the value"} ${message}`
  );
  if (violations.length > SHOWN) shown.push(`and ${violations.length - SHOWN} more`);
  return shown.join("; ");
}
