/** Compares what a server gave with a pattern: a subset of it, with `$` operators. */
import {
  comparable,
  isNumber,
  isObject,
  type JsonObject,
  tryParseJson,
} from "../../protocol/json.ts";
import { suggestion } from "../../schema/nearest.ts";
import { type Shape, shapeOf } from "../../schema/shape.ts";
import { typeOf } from "../../schema/walk.ts";
import { mistakeIn } from "./absent-field.ts";
import { search } from "./regex.ts";
import { type Path, StepFailure } from "./result.ts";
import { asText, asValue, isMapping, readUnquoted, UnquotedScalar } from "./unquoted.ts";

export interface MatchContext {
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

/** Says what is wrong with the value, or gives the mismatches within it. */
type Operator = (
  operand: unknown,
  actual: unknown,
  context: MatchContext,
) => string | StepFailure[];

/** The same text for equal numbers, however many digits they have and however they are spelt. */
function digitsOf(value: unknown): string {
  const [, sign, whole, fraction = "", exponent = 0] = /^(-?)(\d+)\.?(\d+)?(?:e(.+))?$/i
    .exec(JSON.stringify(value))!;
  const digits = (whole + fraction).replace(/^0+/, "");
  const power = Number(exponent) + digits.length - fraction.length;
  return digits && `${sign}${digits.replace(/0+$/, "")}e${power}`;
}

function isSame(pattern: unknown, actual: unknown, { isText }: MatchContext): boolean {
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
  return isNumber(value) ? comparable(value) : NaN;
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

function within(
  context: MatchContext,
  key: string | number,
  written: string | number = key,
): MatchContext {
  const name = /^\d+$/.test(String(key)) ? `${context.name}[${key}]` : `${context.name}.${key}`;
  return { ...context, at: [...context.at, written], name, trail: [...context.trail ?? [], key] };
}

/** Under `$not`, text must not escape a search because JSON or Unicode spells it another way. */
function checkSpelling(
  text: string,
  context: MatchContext,
  finds: (plain: string) => unknown,
): void {
  if (!context.isNegated) return;
  const isJson = text.includes("\\") && tryParseJson(text) !== undefined;
  const plain = isJson
    ? text.replace(/\\(?:u.{4}|.)/g, (escape) => JSON.parse(`"${escape}"`))
    : text;
  if (!finds(plain.normalize())) return;
  throw new StepFailure(
    context.at,
    `${context.name} holds what it must not, in another spelling.`,
    {
      actual: text,
      hint: "It is written with JSON's escapes, or its accents are composed in another way.",
    },
  );
}

const OPERATORS = {
  $contains: (operand, actual, context) => {
    if (typeof actual !== "string" && !Array.isArray(actual)) return "is neither text nor a list";
    const has = (wanted: unknown): boolean => {
      if (Array.isArray(actual)) return actual.some((item) => fits(wanted, item, context));
      const part = String(isNumber(wanted) ? JSON.stringify(wanted) : asText(wanted));
      if (actual.includes(part)) return true;
      checkSpelling(actual, context, (plain) => plain.includes(part.normalize()));
      return false;
    };
    const all = [operand].flat();
    if (typeof actual === "string" && all.some((one) => isMapping(one) || Array.isArray(one))) {
      return "is not a list";
    }
    const lacking = all.filter((wanted) => !has(wanted));
    if (lacking.length === 0) return [];
    if (context.isNegated && lacking.length < all.length) {
      throw new StepFailure(context.at, `${context.name} contains some of what it must not.`, {
        actual,
        hint: "$not of several $contains passes if any one is absent. Forbid each by itself.",
      });
    }
    const [first] = typeof actual === "string" ? lacking.map(asText) : lacking;
    return isMapping(first) ? "has no such item" : `does not contain ${JSON.stringify(first)}`;
  },
  $matches: (operand, actual, context) => {
    if (typeof actual !== "string") return "is not text";
    const [written, { at }] = [String(asText(operand)), context];
    if (search(written, actual, at)) return [];
    checkSpelling(actual, context, (plain) => plain !== actual && search(written, plain, at));
    const [, source, flags = ""] = /^\/(.+)(?<!\\)\/([gimsu]{0,5})$/s.exec(written) ?? [];
    const bare = `${flags.includes("i") ? "(?i)" : ""}${source}`;
    if (context.isNegated && source && /^[^*+?{]/.test(source) && search(bare, actual, at)) {
      throw new StepFailure(at, `${context.name} would match, but for the slashes.`, {
        actual,
        hint: `Write ${bare} or, if slashes are meant, write each as \\/.`,
      });
    }
    return "does not match";
  },
  $length: (operand, actual, { at, name }) => {
    if (typeof actual !== "string" && !Array.isArray(actual)) return "is neither text nor a list";
    const { length } = typeof actual === "string" ? [...actual] : actual;
    return mismatches(operand, length, { at, name: `the length of ${name}` });
  },
  $exact: (operand, actual, context) => mismatches(operand, actual, { ...context, isExact: true }),
  $each: (operand, actual, context) => {
    if (!Array.isArray(actual)) return "is not a list";
    const { at } = context;
    return actual.flatMap((item, index) =>
      mismatches(operand, item, { ...within(context, index), at })
    );
  },
  $not: (operand, actual, context) =>
    fits(operand, actual, { ...context, isNegated: true, isExact: false })
      ? "is what it must not be"
      : [],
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

function mismatch(
  context: MatchContext,
  problem: string,
  expected: unknown,
  actual: unknown,
  hint?: string,
): StepFailure[] {
  const found = new StepFailure(context.at, `${context.name} ${problem}.`, {
    expected,
    actual,
    hint,
  });
  if (context.isNegated && actual !== null && WRONG_KIND.test(problem)) throw found;
  return [found];
}

/** The fields that the schema gives the value at `context`. */
function listedFields({ schema, trail = [] }: MatchContext): string[] {
  const { properties } = trail.reduce(
    (shape: Shape, step) =>
      shapeOf(shape.properties.get(String(step)) ?? shape.items ?? shape.extra, schema),
    shapeOf(schema),
  );
  return [...properties.keys()];
}

/** The same value in another type, as 104 and "104" are. Two texts are only ever equal or not. */
function isAlike(pattern: unknown, actual: unknown): boolean {
  const mayBeText = typeof pattern === "string" ||
    pattern instanceof UnquotedScalar && pattern.leaning !== "value";
  if (mayBeText && typeof actual === "string") return false;
  const read = (value: unknown): unknown =>
    value === "null" ? null : asValue(typeof value === "string" ? readUnquoted(value) : value);
  return isSame(read(pattern), read(actual), { at: [], name: "" });
}

function holdsScalar(pattern: unknown, value: unknown): boolean {
  return isObject(value) || Array.isArray(value)
    ? Object.values(value).some((item) => holdsScalar(pattern, item))
    : isSame(pattern, value, { at: [], name: "" }) || isAlike(pattern, value);
}

const WHOLE_OR_PART =
  "$not compares the whole value. Under it, write $contains for a part, or $exact for the whole.";

/** "Anna Keller" holds "Anna", but "inactive" does not hold "active", nor "1.5" "1". */
function holdsWords(text: string, part: string): boolean {
  const joined = String.raw`[\p{L}\p{N}_]`;
  const words = RegExp.escape(part.normalize());
  return part.trim() !== "" &&
    new RegExp(`(?<!${joined}[.-]?)${words}(?![.-]?${joined})`, "u").test(text.normalize());
}

/** Under `$not`, a single value must not differ from `actual` by its type or nesting alone. */
function checkNegatedScalar(pattern: unknown, actual: unknown, context: MatchContext): void {
  const refuse = (problem: string, hint: string): never => {
    throw new StepFailure(context.at, `${context.name} ${problem}.`, { actual, hint });
  };
  if (!context.isText && isAlike(pattern, actual)) {
    refuse(
      `is what it must not be, but of type ${typeOf(actual)}`,
      'Write text in quotes, as in "104", and other values without.',
    );
  }
  if (pattern === null) return;
  if (isObject(actual) || Array.isArray(actual)) {
    refuse(
      `is ${Array.isArray(actual) ? "a list" : "an object"}, so this $not could never fail`,
      "Name the field, as in { name: Anna }, or look for an item with $contains.",
    );
  }
  if (
    typeof actual === "string" &&
    holdsScalar(pattern, tryParseJson(actual.match(/^\s*[[{"].*/s)?.[0] ?? ""))
  ) {
    refuse("is JSON that holds what it must not be", "To look within text, write $contains.");
  }
  const part = String(isNumber(pattern) ? JSON.stringify(pattern) : asText(pattern));
  if (
    typeof actual === "string" && !context.isExact && part !== actual && holdsWords(actual, part)
  ) {
    refuse("has what it must not be as a part", WHOLE_OR_PART);
  }
}

function fieldMismatches(
  written: string,
  fields: JsonObject,
  parent: object,
  outer: MatchContext,
): StepFailure[] {
  const [key, pattern] = [written.replace(/^\$/, ""), fields[written]];
  const context = within(outer, key, written);
  if (Object.hasOwn(parent, key)) return mismatches(pattern, (parent as JsonObject)[key], context);
  const mustLack = isMapping(pattern) && asValue(pattern.$exists) === false;
  const mistake = (mustLack || context.isNegated) &&
    mistakeIn(key, fields, parent, listedFields(outer), context.isExact);
  if (mistake) {
    const { problem, hint } = mistake;
    throw new StepFailure(context.at, `${context.name} ${problem}, and would always pass.`, {
      hint,
    });
  }
  if (mustLack) return [];
  const keys = Object.keys(parent);
  const guess = suggestion(key, keys);
  const hint = Array.isArray(parent)
    ? `The list has ${keys.length} items.`
    : guess
    ? `Did you mean ${guess}?`
    : `${outer.name} has ${keys.slice(0, 20).join(", ") || "no fields"}.`;
  return mismatch(context, "is missing", pattern, undefined, hint);
}

function mappingMismatches(
  pattern: JsonObject,
  actual: unknown,
  context: MatchContext,
): StepFailure[] {
  const keys = Object.keys(pattern);
  const fields = keys.filter((key) => !isOperator(key));
  const found = keys.filter(isOperator).flatMap((key) => {
    const inner = { ...context, at: [...context.at, key] };
    const outcome = OPERATORS[key as OperatorName](pattern[key], actual, inner);
    return Array.isArray(outcome)
      ? outcome
      : mismatch(inner, outcome, { [key]: pattern[key] }, actual);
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
    return mismatch(context, "is not an object", pattern, actual, hint);
  }
  const extra = context.isExact &&
    Object.keys(actual).find((key) => !Object.hasOwn(pattern, key.replace(/^\$/, "$$$$")));
  return [
    ...found,
    ...fields.flatMap((key) => fieldMismatches(key, pattern, actual, context)),
    ...typeof extra === "string" ? mismatch(context, `also has ${extra}`, pattern, actual) : [],
  ];
}

/** Every way in which `actual` departs from `pattern`, whose references are filled in. */
export function mismatches(
  pattern: unknown,
  actual: unknown,
  context: MatchContext,
): StepFailure[] {
  if (isMapping(pattern)) return mappingMismatches(pattern, actual, context);
  if (!Array.isArray(pattern)) {
    if (isSame(pattern, actual, context)) return [];
    if (context.isNegated) checkNegatedScalar(pattern, actual, context);
    const isPart = typeof actual === "string" && actual !== asText(pattern) &&
      actual.includes(String(asText(pattern)));
    const hint = isPart ? "To look for a part of the text, write $contains." : undefined;
    return mismatch(context, "differs", context.isText ? asText(pattern) : pattern, actual, hint);
  }
  if (!Array.isArray(actual)) return mismatch(context, "is not a list", pattern, actual);
  const found = listMismatches(pattern, actual, context);
  const isThere = (item: unknown): boolean => actual.some((one) => fits(item, one, context));
  if (found.length > 0 && context.isNegated && !context.isExact && pattern.some(isThere)) {
    throw new StepFailure(context.at, `${context.name} has an item of what it must not be.`, {
      actual,
      hint: WHOLE_OR_PART,
    });
  }
  return found;
}

function listMismatches(
  pattern: unknown[],
  actual: unknown[],
  context: MatchContext,
): StepFailure[] {
  if (pattern.length === 0 && actual.length > 0) {
    return mismatch(context, "is not empty", pattern, actual);
  }
  if (actual.length !== pattern.length) {
    const hint = "A list is compared item by item. To look for some items, write $contains.";
    return mismatch(
      context,
      `has a length of ${actual.length}, not ${pattern.length}`,
      pattern,
      actual,
      hint,
    );
  }
  return pattern.flatMap((item, index) => mismatches(item, actual[index], within(context, index)));
}

export function fits(pattern: unknown, actual: unknown, context: MatchContext): boolean {
  return mismatches(pattern, actual, context).length === 0;
}
