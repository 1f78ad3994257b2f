/** Makes up values that fit a schema. They are a best effort, so validate them before use. */
import RandExp from "randexp";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { admits, type Case, childrenAt, tupleOf } from "./compare/case.ts";
import { Reader } from "./compare/reader.ts";
import { withPatternsOf } from "./pattern.ts";

/**
 * `least` has only what is required, `full` every parameter, `absent` names things that do not
 * exist, and `edge` has empty texts and lists, nulls and zeros.
 */
export const STYLES = ["least", "full", "absent", "edge"] as const;
export type Style = typeof STYLES[number];

const OPTIONAL_DEPTH = 3;
const LONGEST = 10_000;
export const MISSING = "mcplab-no-such-item";

// A tool may go where it is sent, so every address is one that is reserved for leading nowhere.
const ADDRESSES: [RegExp, string][] = [
  [/\b(?:ur[li]s?|iri|links?|href|endpoint|website)\b/, "https://mcplab.invalid/"],
  [/\be?mail\b/, "nobody@mcplab.invalid"],
  [/\b(?:host(?:name)?|domain)\b/, "mcplab.invalid"],
  [/\bipv6\b/, "2001:db8::1"],
  [/\bip(?:v4)?\b/, "192.0.2.1"],
];
const FORMATS = new Map([
  ["date-time", "2024-01-15T12:00:00Z"],
  ["date", "2024-01-15"],
  ["time", "12:00:00Z"],
  ["duration", "PT1S"],
  ["uuid", "00000000-0000-4000-8000-000000000000"],
]);

function matching(pattern: string): string[] {
  try {
    const generator = Object.assign(new RandExp(pattern), { max: 8 });
    let [seed, work] = [1, 0];
    generator.randInt = (from, to) => {
      // Repetitions within repetitions multiply.
      if (from > LONGEST || (work += 1 + from) > 50 * LONGEST) throw new RangeError("too long");
      to = Math.min(to, from + LONGEST);
      return from + (seed = seed * 48271 % 2147483647) % (to - from + 1);
    };
    return Array.from({ length: 20 }, () => generator.gen())
      .filter((text) => text.length <= LONGEST && !/:\/\/|\w\.[a-z]{2}|(?:\d+\.){3}/i.test(text));
  } catch {
    return [];
  }
}

function limitsOf({ bounds: [lower, upper] }: Case): [number, number] {
  return [lower?.limit ?? -Infinity, -(upper?.limit ?? -Infinity)];
}

function* textsFor(own: Case, name: string, style: Style): Generator<string> {
  const format = own.parts.map((part) => part.format).find((one) => typeof one === "string") ?? "";
  const words = `${format} ${name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ")}`.toLowerCase();
  const special = FORMATS.get(format) ?? ADDRESSES.find(([hint]) => hint.test(words))?.[1];
  const [least, most] = limitsOf(own);
  const plain = (style === "absent" ? MISSING : "test").padEnd(Math.min(least, LONGEST), "x");
  if (special) yield special;
  else if (style === "edge" && !format) yield "";
  yield plain.slice(0, most);
  for (const pattern of own.patterns) yield* matching(pattern);
}

function numbersFor(own: Case, name: string, style: Style): number[] {
  const [least, most] = limitsOf(own);
  const isUnknownId = style === "absent" && /(?:^|_)id$|Id$|ID$/.test(name);
  const wanted = style === "edge" ? 0 : isUnknownId ? 987_654_321 : 1;
  const near = Math.min(Math.max(wanted, least), most);
  const [step = 1] = own.multiples;
  const steps = Math.floor(near / step);
  return [near, (steps + 1) * step, (steps - 1) * step, steps * step, (least + most) / 2];
}

function sample(
  reader: Reader,
  schemas: unknown[],
  name: string,
  style: Style,
  depth: number,
): unknown {
  reader.spend(10);
  const cases = reader.cases(schemas);
  const isNull = ({ type }: Case): boolean => type === "null";
  const own = (style === "edge" || depth > OPTIONAL_DEPTH) && cases.find(isNull) ||
    cases.find((one) => !isNull(one)) || cases[0];
  if (!own) return null;
  const child = (at: string | number): unknown =>
    sample(reader, childrenAt(own, at), typeof at === "string" ? at : name, style, depth + 1);
  const offered = own.parts.flatMap(({ examples, default: usual }) => [examples, [usual]].flat())
    .find((value) => value !== undefined && value !== null);
  if (depth > 0 && offered !== undefined && (style === "least" || style === "full")) return offered;
  if (own.values) return [...own.values.values()].at(style === "edge" ? -1 : 0);
  const hasOptionalKeys = style !== "least" && depth < OPTIONAL_DEPTH;
  if (own.type === "object") {
    const keys = [...hasOptionalKeys ? own.keys : own.required];
    return Object.fromEntries(keys.map((key) => [key, child(key)]));
  }
  if (own.type === "array") {
    const [least, most] = limitsOf(own);
    const usual = style === "edge" || depth > OPTIONAL_DEPTH ? 0 : 1;
    const length = Math.max(least, usual, ...own.parts.map((part) => tupleOf(part).length));
    return Array.from({ length: Math.min(length, most, LONGEST) }, (_, index) => child(index));
  }
  let first: unknown;
  for (const value of (own.type === "string" ? textsFor : numbersFor)(own, name, style)) {
    const json = JSON.stringify(value);
    reader.spend(json.length);
    if (admits(own, json, value)) return value;
    first ??= value;
  }
  return first;
}

/** Gives nothing for a schema that has no end, or whose patterns take too long. */
export function sampleArguments(schema: JsonObject, style: Style): JsonObject | undefined {
  try {
    const value = withPatternsOf(
      schema,
      () => sample(new Reader(schema), [schema, { type: "object" }], "", style, 0),
    );
    return isObject(value) ? value : undefined;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
}
