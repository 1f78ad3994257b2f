import { Failure, messageOf } from "../failure.ts";
import {
  isObject,
  type JsonObject,
  MAX_NESTING,
  parseJson,
  tryParseJson,
} from "../protocol/json.ts";
import { type Shape, shapeOf } from "./shape.ts";
import { typeOf } from "./walk.ts";

/** A key with text that the schema will type, or with a value that is typed already. */
export type Assignment = { key: string; text: string } | { key: string; value: unknown };

const NUMBER = /^([+-]?)0*(\d+|(?=\.\d))(\.\d+)?\.?(e[+-]?\d+)?$/i;
const BOOLEANS = new Map([["true", true], ["yes", true], ["1", true], ["false", false], [
  "no",
  false,
], ["0", false]]);

function numberIn(text: string): unknown {
  const [found, sign, whole, fraction = "", exponent = ""] = NUMBER.exec(text.trim()) ?? [];
  return found && parseJson(`${sign === "-" ? "-" : ""}${whole || 0}${fraction}${exponent}`);
}

/** The value that `text` stands for. Text that fits no type stays text, for validation to name. */
export function coerce(text: string, shape: Shape): unknown {
  const { types, values, nullable } = shape;
  if (values?.includes(text)) return text;
  const allows = (type: string): boolean =>
    types.length === 0 || types.includes(type) || type === "integer" && types.includes("number");
  const json = types.length === 1 && types[0] === "string" ? undefined : tryParseJson(text);
  if (json !== undefined && allows(typeOf(json))) {
    // Where text would do as well, 007 and 1.10 stay text, since a number would change them.
    const isContainer = Array.isArray(json) || isObject(json);
    if (!allows("string") || isContainer || JSON.stringify(json) === text) return json;
  }
  if (allows("string")) return text;
  if (nullable && text === "null") return null;
  return (allows("integer") ? numberIn(text) : undefined) ??
    (allows("boolean") ? BOOLEANS.get(text.toLowerCase()) : undefined) ?? text;
}

function mistake(message: string): Failure {
  return new Failure("usage", message, {
    hint: "Give each key once, or write the value as JSON with key:=JSON.",
  });
}

function leafValue(given: Assignment[], shape: Shape, root: JsonObject, name: string): unknown {
  const typed = (one: Assignment, as: Shape): unknown =>
    "text" in one ? coerce(one.text, as) : one.value;
  const [first] = given as [Assignment];
  const listOnly = shape.types.length === 1 && shape.types[0] === "array";
  if (given.length === 1) {
    const value = typed(first, shape);
    if (!listOnly || typeof value !== "string" || "value" in first) return value;
    if (/^\s*\[\s*["{[]/.test(value)) jsonArgument(name, value);
  } else if (shape.types.length > 0 && !shape.types.includes("array")) {
    throw mistake(`${name} is given ${given.length} times, but it is not a list.`);
  }
  return given.map((one, index) =>
    typed(one, shapeOf(shape.prefixItems?.[index] ?? shape.items, root))
  );
}

/** Splits `a.b`, `a[0].b` or `[0].b` after its first step. A listed name may hold dots and brackets. */
function firstStep(key: string, shape: Shape, root: JsonObject): [string, string | undefined] {
  if (shape.properties.has(key)) return [key, undefined];
  const [, index, after] = /^\[(\d+)\](?:\.(.*)|(?=\[)|$)/s.exec(key) ?? [];
  if (index) return [index, after ?? (key.slice(index.length + 2) || undefined)];
  const dot = key.indexOf(".");
  const isListed = dot > 0 && shape.properties.has(key.slice(0, dot));
  const end = isListed ? dot : key.search(/\.|\[\d+\](?=[.[]|$)/);
  if (end <= 0) return [key, undefined];
  const head = key.slice(0, end);
  const valuesAreFlat = !shape.properties.has(head) && shape.extra !== undefined &&
    shapeOf(shape.extra, root).types.includes("string");
  return valuesAreFlat ? [key, undefined] : [head, key.slice(end === dot ? end + 1 : end)];
}

function fill(
  base: unknown,
  given: Assignment[],
  shape: Shape,
  root: JsonObject,
  path: string[],
): unknown {
  if (path.length > MAX_NESTING) {
    throw mistake(`A key is nested more than ${MAX_NESTING} levels deep.`);
  }
  // Where the schema names no type, brackets make a list and dots an object.
  const position = shape.types.includes("array")
    ? /^(?:\d+|\[\d+\])(?:[.[]|$)/
    : shape.types.length === 0 && /^\[\d+\]/;
  const isList = path.length > 0 && position && given.every(({ key }) => position.test(key));
  const filled = new Map(isObject(base) || Array.isArray(base) ? Object.entries(base) : []);
  const steps = given.map((one) => ({ one, step: firstStep(one.key, shape, root) }));
  for (const [head, group] of Map.groupBy(steps, ({ step }) => step[0])) {
    const name = [...path, head].join(".");
    const child = shapeOf(
      isList
        ? shape.prefixItems?.[Number(head)] ?? shape.items
        : shape.properties.get(head) ?? shape.extra,
      root,
    );
    const whole = group.filter(({ step }) => step[1] === undefined).map(({ one }) => one);
    const parts = group.flatMap(({ one, step }) =>
      step[1] === undefined ? [] : [{ ...one, key: step[1] }]
    );
    if (whole.length > 0 && parts.length > 0) {
      throw mistake(`${name} is given both whole and in parts.`);
    }
    filled.set(
      head,
      whole.length > 0
        ? leafValue(whole, child, root, name)
        : fill(filled.get(head), parts, child, root, [...path, head]),
    );
  }
  if (!isList) return Object.fromEntries(filled);
  return Array.from({ length: filled.size }, (_, index) => {
    if (!filled.has(String(index))) {
      throw mistake(`${path.join(".")}.${index} is missing from the list.`);
    }
    return filled.get(String(index));
  });
}

/** Builds an object of `schema` from assignments, on top of `base`. */
export function assign(
  schema: JsonObject,
  assignments: Assignment[],
  base: JsonObject = {},
): JsonObject {
  return fill(base, assignments, shapeOf(schema), schema, []) as JsonObject;
}

/** Parses JSON that the user wrote for `name`. */
export function jsonArgument(name: string, text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    throw new Failure("usage", `The value of ${name} is not JSON: ${messageOf(error)}.`, {
      hint: `Put it in single quotes, so that the shell keeps its double quotes: '{"a": "b"}'.`,
    });
  }
}
