/** Compares what a server gave with a pattern: a subset of it, with `$` operators. */
import { editDistance, suggestion } from "../../schema/nearest.ts";
import { type Shape, shapeOf, typeOf } from "../../schema/walk.ts";
import { isExactNumber, isObject, type JsonObject } from "../../protocol/json.ts";
import { asText, asValue, isMapping, UnquotedScalar } from "./unquoted.ts";
import { search } from "./regex.ts";
import { type Path, StepFailure } from "./result.ts";

export interface Spot {
  /** Where the pattern stands in the file. */
  at: Path;
  /** What the value is called, such as `result.devices[0]`. */
  name: string;
  /** No field may be left out. */
  isExact?: boolean;
  /** The value is always text, so 42 means "42". */
  isText?: boolean;
  /** Under `$not`, where a pattern that can never match would pass. */
  isNegated?: boolean;
  /** The schema of the whole value, and the way from there to this part. */
  schema?: JsonObject;
  trail?: Path;
}

/** What is said of a value to which a pattern does not apply at all. */
const WRONG_KIND = /^is (?:neither|not (?:text|a list|a number|an object))/;

/** Says what is wrong with the value, or gives the misses within it. */
type Operator = (operand: unknown, actual: unknown, spot: Spot) => string | StepFailure[];

export function isNumber(value: unknown): boolean {
  return typeof value === "number" || isExactNumber(value);
}

/** The same text for equal numbers, however many digits they have and however they are spelt. */
function digitsOf(value: unknown): string {
  const [, sign, whole, fraction = "", exponent = 0] = /^(-?)(\d+)\.?(\d+)?(?:e(.+))?$/i
    .exec(JSON.stringify(value))!;
  const digits = (whole + fraction).replace(/^0+/, "");
  const power = Number(exponent) + digits.length - fraction.length;
  return digits && `${sign}${digits.replace(/0+$/, "")}e${power}`;
}

function isSame(pattern: unknown, actual: unknown, { isText }: Spot): boolean {
  if (!(pattern instanceof UnquotedScalar)) {
    if (isText && isNumber(pattern)) return JSON.stringify(pattern) === actual;
    return pattern === actual ||
      isNumber(pattern) && isNumber(actual) && digitsOf(pattern) === digitsOf(actual);
  }
  const { text, value, leaning } = pattern;
  if (typeof actual === "string") return actual === text && (isText || leaning !== "value");
  // A server that turns 007 into 7 has a fault.
  return !/^(?:\+|-?0\d)/.test(text) && isSame(value, actual, { at: [], name: "" });
}

function magnitude(value: unknown): number | bigint {
  if (!isExactNumber(value)) return typeof value === "number" ? value : NaN;
  return /^-?\d+$/.test(value.rawJSON) ? BigInt(value.rawJSON) : Number(value.rawJSON);
}

function comparison(
  words: string,
  holds: (a: number | bigint, b: number | bigint) => boolean,
): Operator {
  return (bound, actual) =>
    holds(magnitude(actual), magnitude(asValue(bound)))
      ? []
      : `is not ${isNumber(actual) ? `${words} ${JSON.stringify(asValue(bound))}` : "a number"}`;
}

function within(spot: Spot, key: string | number, written: string | number = key): Spot {
  const name = /^\d+$/.test(String(key)) ? `${spot.name}[${key}]` : `${spot.name}.${key}`;
  return { ...spot, at: [...spot.at, written], name, trail: [...spot.trail ?? [], key] };
}

const OPERATORS = {
  $contains: (operand, actual, spot) => {
    if (typeof actual !== "string" && !Array.isArray(actual)) return "is neither text nor a list";
    const has = (wanted: unknown): boolean => {
      if (Array.isArray(actual)) return actual.some((item) => fits(wanted, item, spot));
      return actual.includes(String(isNumber(wanted) ? JSON.stringify(wanted) : asText(wanted)));
    };
    const lacking = [operand].flat().filter((wanted) =>
      typeof actual === "string" && isMapping(wanted) || !has(wanted)
    );
    if (lacking.length === 0) return [];
    const [first] = typeof actual === "string" ? lacking.map(asText) : lacking;
    return isMapping(first) ? "has no such item" : `does not contain ${JSON.stringify(first)}`;
  },
  $matches: (operand, actual, { at }) => {
    if (typeof actual !== "string") return "is not text";
    return search(String(asText(operand)), actual, at) ? [] : "does not match";
  },
  $length: (operand, actual, { at, name }) => {
    if (typeof actual !== "string" && !Array.isArray(actual)) return "is neither text nor a list";
    const { length } = typeof actual === "string" ? [...actual] : actual;
    return misses(operand, length, { at, name: `the length of ${name}` });
  },
  $exact: (operand, actual, spot) => misses(operand, actual, { ...spot, isExact: true }),
  $each: (operand, actual, spot) => {
    if (!Array.isArray(actual)) return "is not a list";
    const { at } = spot;
    return actual.flatMap((item, index) => misses(operand, item, { ...within(spot, index), at }));
  },
  $not: (operand, actual, spot) =>
    fits(operand, actual, { ...spot, isNegated: true }) ? "is what it must not be" : [],
  $type: (operand, actual) => {
    const [wanted, type] = [String(operand), typeOf(actual)];
    return type === wanted || type === "integer" && wanted === "number" ? [] : `is of type ${type}`;
  },
  $exists: (operand) => asValue(operand) ? [] : "is there",
  $gt: comparison("above", (a, b) => a > b),
  $gte: comparison("at least", (a, b) => a >= b),
  $lt: comparison("below", (a, b) => a < b),
  $lte: comparison("at most", (a, b) => a <= b),
} satisfies Record<string, Operator>;

export type OperatorName = keyof typeof OPERATORS;

export function isOperator(key: string): boolean {
  return /^\$(?!\$)/.test(key);
}

function miss(
  spot: Spot,
  problem: string,
  expected: unknown,
  actual: unknown,
  hint?: string,
): StepFailure[] {
  const found = new StepFailure(spot.at, `${spot.name} ${problem}.`, { expected, actual, hint });
  if (spot.isNegated && actual !== null && WRONG_KIND.test(problem)) throw found;
  return [found];
}

/** The field that an absent `key` is a slip for. A pattern that names both means both. */
function meantField(
  key: string,
  fields: JsonObject,
  parent: object,
  spot: Spot,
): string | undefined {
  const { schema, trail = [] } = spot;
  const { properties } = trail.reduce(
    (shape: Shape, step) =>
      shapeOf(shape.properties.get(String(step)) ?? shape.items ?? shape.extra, schema),
    shapeOf(schema),
  );
  if (properties.has(key) || key.length < 4 || /\d/.test(key)) return undefined;
  return [...properties.keys(), ...Object.keys(parent)].find((other) =>
    !Object.hasOwn(fields, other) && Math.abs(other.length - key.length) <= 2 &&
    editDistance(key.toLowerCase(), other.toLowerCase()) <= (key.length < 10 ? 1 : 2)
  );
}

function fieldMisses(
  written: string,
  fields: JsonObject,
  parent: object,
  outer: Spot,
): StepFailure[] {
  const [key, pattern] = [written.replace(/^\$/, ""), fields[written]];
  const spot = within(outer, key, written);
  if (Object.hasOwn(parent, key)) return misses(pattern, (parent as JsonObject)[key], spot);
  const mustLack = isMapping(pattern) && asValue(pattern.$exists) === false;
  const meant = (mustLack || spot.isNegated) && meantField(key, fields, parent, outer);
  if (meant) {
    throw new StepFailure(
      spot.at,
      `${spot.name} looks like a slip for ${meant}, and would always pass.`,
      {
        hint: `Correct it or, if both are meant, put an expectation of ${meant} beside it.`,
      },
    );
  }
  if (mustLack) return [];
  const keys = Object.keys(parent);
  const guess = suggestion(key, keys);
  const hint = Array.isArray(parent)
    ? `The list has ${keys.length} items.`
    : guess
    ? `Did you mean ${guess}?`
    : `${outer.name} has ${keys.slice(0, 20).join(", ") || "no fields"}.`;
  return miss(spot, "is missing", pattern, undefined, hint);
}

function mappingMisses(pattern: JsonObject, actual: unknown, spot: Spot): StepFailure[] {
  const keys = Object.keys(pattern);
  const fields = keys.filter((key) => !isOperator(key));
  const found = keys.filter(isOperator).flatMap((key) => {
    const inner = { ...spot, at: [...spot.at, key] };
    const outcome = OPERATORS[key as OperatorName](pattern[key], actual, inner);
    return Array.isArray(outcome) ? outcome : miss(inner, outcome, { [key]: pattern[key] }, actual);
  });
  if (fields.length === 0 && keys.length > 0) return found;
  const areIndexes = fields.length > 0 && fields.every((key) => /^\d+$/.test(key));
  if (!isObject(actual) && !(Array.isArray(actual) && areIndexes)) {
    const operator = fields.find((key) => Object.hasOwn(OPERATORS, `$${key}`));
    const hint = operator
      ? `Did you mean $${operator}?`
      : Array.isArray(actual)
      ? "To look for an item, write $contains."
      : undefined;
    return miss(spot, "is not an object", pattern, actual, hint);
  }
  const extra = spot.isExact &&
    Object.keys(actual).find((key) => !Object.hasOwn(pattern, key.replace(/^\$/, "$$$$")));
  return [
    ...found,
    ...fields.flatMap((key) => fieldMisses(key, pattern, actual, spot)),
    ...typeof extra === "string" ? miss(spot, `also has ${extra}`, pattern, actual) : [],
  ];
}

/** Every way in which `actual` departs from `pattern`, whose references are filled in. */
export function misses(pattern: unknown, actual: unknown, spot: Spot): StepFailure[] {
  if (isMapping(pattern)) return mappingMisses(pattern, actual, spot);
  if (!Array.isArray(pattern)) {
    if (isSame(pattern, actual, spot)) return [];
    const isPart = typeof actual === "string" && actual !== asText(pattern) &&
      actual.includes(String(asText(pattern)));
    const hint = isPart ? "To look for a part of the text, write $contains." : undefined;
    return miss(spot, "differs", spot.isText ? asText(pattern) : pattern, actual, hint);
  }
  if (!Array.isArray(actual)) return miss(spot, "is not a list", pattern, actual);
  if (actual.length !== pattern.length) {
    const hint = "A list is compared item by item. To look for some items, write $contains.";
    return miss(
      spot,
      `has a length of ${actual.length}, not ${pattern.length}`,
      pattern,
      actual,
      hint,
    );
  }
  return pattern.flatMap((item, index) => misses(item, actual[index], within(spot, index)));
}

export function fits(pattern: unknown, actual: unknown, spot: Spot): boolean {
  return misses(pattern, actual, spot).length === 0;
}
