/** Tells a field that is rightly absent from one that a negative expectation looks for in vain. */
import { isObject, jsonIn, type JsonObject } from "../../protocol/json.ts";
import { editDistance } from "../../schema/nearest.ts";
import { isMapping } from "./unquoted.ts";

/** Why the expectation would pass even if the field that it means were there. */
export interface Mistake {
  problem: string;
  hint: string;
}

/** The way to the first field called `key` within a value or a pattern. */
function wayTo(key: string, value: unknown): string[] | undefined {
  if (typeof value === "string") return wayTo(key, jsonIn(value));
  if (!isMapping(value) && !Array.isArray(value)) return undefined;
  if (isObject(value) && Object.hasOwn(value, key)) return [key];
  for (const [step, item] of Object.entries(value)) {
    const rest = wayTo(key, item);
    if (rest) return [step, ...rest];
  }
}

function isMisspelt(key: string, other: string): boolean {
  const letters = (name: string): string => name.toLowerCase().replace(/[_ -]/g, "");
  return letters(key) === letters(other) ||
    Math.max(key.length, other.length) >= 4 && !/\d/.test(key) &&
      Math.abs(other.length - key.length) <= 2 &&
      editDistance(key.toLowerCase(), other.toLowerCase()) <= (key.length < 10 ? 1 : 2);
}

/**
 * `key` is one of the pattern's `fields`, and `parent` lacks it. `listed` are the fields that the
 * schema gives `parent`. A pattern that names both the mistake and what it resembles means both.
 */
export function mistakeIn(
  key: string,
  fields: JsonObject,
  parent: object,
  listed: string[],
  isExact: boolean = false,
): Mistake | undefined {
  if (listed.includes(key) || Array.isArray(parent)) return undefined;
  const known = [...listed, ...Object.keys(parent)];
  const meant = known.find((other) => !Object.hasOwn(fields, other) && isMisspelt(key, other));
  if (meant !== undefined) {
    return {
      problem: `looks like a typo for ${meant}`,
      hint: `Correct it or, if both are meant, put an expectation of ${meant} beside it.`,
    };
  }
  if (isExact) return undefined;
  const steps = key.match(/[^./[\]]+/g) ?? [];
  if (steps.length > 1 && (known.includes(steps[0]!) || wayTo(steps.at(-1)!, parent))) {
    return {
      problem: "is read as the name of one field, not as a path",
      hint: `Nest it: ${steps.join(": { ")}: …${" }".repeat(steps.length - 1)}`,
    };
  }
  const way = wayTo(key, parent);
  return way && !wayTo(key, Object.values(fields))
    ? {
      problem: `is not at this level but at ${way.join(".")}`,
      hint: `Nest it or, if both are meant, add an expectation of the inner ${key}.`,
    }
    : undefined;
}
