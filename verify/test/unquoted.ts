/** Unquoted YAML values, whose type is settled only where it is known what they are for. */
import { coerce } from "../../schema/coerce.ts";
import { shapeOf } from "../../schema/shape.ts";
import { typeOf } from "../../schema/walk.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { type Path, StepFailure } from "./result.ts";

const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;
const SWITCH = /^(?:(true|yes|on)|false|no|off)$/i;
const NUMERIC = shapeOf({ type: "number" });

/** `007`, `1.10` or `no`: as written, and as the number or boolean that it can stand for. */
export class UnquotedScalar {
  readonly text: string;
  readonly value: unknown;
  /** Which of the two it is, if nothing else tells: 42 is its value, 007 its text, 1.10 either. */
  readonly leaning: "value" | "text" | "either";

  constructor(text: string, value: unknown, leaning: UnquotedScalar["leaning"]) {
    this.text = text;
    this.value = value;
    this.leaning = leaning;
  }

  toJSON(): unknown {
    return this.leaning === "text" ? this.text : this.value;
  }
}

/** Text from outside YAML stays text unless it is wanted as something else. */
export function readUnquoted(text: string, isText: boolean = false): UnquotedScalar | string {
  const word = SWITCH.exec(text);
  if (!word && !NUMBER.test(text)) return text;
  const value = word ? word[1] !== undefined : coerce(text, NUMERIC);
  const spelt = JSON.stringify(value);
  if (isText) return new UnquotedScalar(text, value, "text");
  if (spelt === text || word && spelt === text.toLowerCase()) {
    return new UnquotedScalar(text, value, "value");
  }
  return new UnquotedScalar(text, value, word || /^(?:\+|-?0\d)/.test(text) ? "text" : "either");
}

export function isMapping(value: unknown): value is JsonObject {
  return isObject(value) && !(value instanceof UnquotedScalar);
}

export function asText(value: unknown): unknown {
  return value instanceof UnquotedScalar ? value.text : value;
}

export function asValue(value: unknown): unknown {
  return value instanceof UnquotedScalar ? value.value : value;
}

/**
 * Arguments as JSON, each unquoted value typed by `root`. With `asWritten`, 42 stays a number and
 * yes stays text even where that breaks the schema, as a test of bad input needs.
 */
export function typed(given: unknown, root: JsonObject, at: Path, asWritten: boolean): unknown {
  function settle(scalar: UnquotedScalar, schema: unknown, at: Path): unknown {
    const { text, value, leaning } = scalar;
    if (asWritten && (leaning === "value" || typeof value === "boolean")) return scalar.toJSON();
    const { types } = shapeOf(schema, root);
    const allows = (type: string): boolean =>
      types.length === 0 || types.includes(type) || type === "integer" && types.includes("number");
    if (allows("string") !== allows(typeOf(value))) return allows("string") ? text : value;
    if (leaning !== "either" || !allows("string")) return scalar.toJSON();
    throw new StepFailure(
      at,
      `${text} can be text or a number, and the schema does not say which.`,
      {
        hint: `Write "${text}" or ${JSON.stringify(value)}.`,
      },
    );
  }

  function walk(value: unknown, schema: unknown, at: Path): unknown {
    if (value instanceof UnquotedScalar) return settle(value, schema, at);
    if (!Array.isArray(value) && !isObject(value)) return value;
    const { properties, extra, items, prefixItems } = shapeOf(schema, root);
    if (Array.isArray(value)) {
      return value.map((item, index) => walk(item, prefixItems?.[index] ?? items, [...at, index]));
    }
    return Object.fromEntries(
      Object.entries(value).map((
        [key, item],
      ) => [key, walk(item, properties.get(key) ?? extra, [...at, key])]),
    );
  }

  return walk(given, root, at);
}
