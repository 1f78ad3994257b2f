/** All that some schemas together demand of a value of one JSON type. */
import { canonicalJson, isObject, type JsonObject, withDoubles } from "../../protocol/json.ts";
import { BranchIndex, ITSELF } from "../branch-index.ts";
import { expectedOf, isMultipleOf } from "../keywords.ts";
import { isPattern, matches } from "../pattern.ts";
import { typeOf } from "../walk.ts";

/** An upper bound is stored negated, so that the greater of two bounds is always the tighter. */
export interface Bound {
  limit: number;
  exclusive: boolean;
  /** The number as it was written. */
  text: string;
}

/** What a case needs of the document that its schemas stand in. */
interface SchemaReader {
  keyOf(schemas: unknown[]): string;
  print(schema: JsonObject, keywords: string[]): string;
  listedValues(schema: unknown): string[] | undefined;
}

export interface Case {
  /** The same for a case that is reached again, by whatever references and unions. */
  id: string;
  /** "integer" is kept in `isWhole`. */
  type: string;
  isWhole: boolean;
  parts: JsonObject[];
  /** By their JSON text. */
  values?: Map<string, unknown>;
  /** Of a number, or of the size of anything else. */
  bounds: [lower: Bound | undefined, upper: Bound | undefined];
  patterns: string[];
  multiples: number[];
  isUnique: boolean;
  required: Set<string>;
  /** The keys that are named, as properties or as required. */
  keys: Set<string>;
  /** The required keys whose values are listed, which tell the variants of a union apart. */
  tags: Map<string, string[]>;
  /** Demands that are not understood, and can only be recognised: from their text to a name. */
  opaque: Map<string, string>;
}

/** Keywords that say nothing about a value. */
export const IGNORED_KEYWORD =
  /^(?:title|examples?|\$(?:schema|id|anchor|comment|defs)|definitions|discriminator)$/;

export const BOUND_NAMES: Record<string, [string, string]> = {
  number: ["minimum", "maximum"],
  string: ["minLength", "maxLength"],
  array: ["minItems", "maxItems"],
  object: ["minProperties", "maxProperties"],
};
const EXCLUSIVE = ["exclusiveMinimum", "exclusiveMaximum"];
const UNDERSTOOD = new Set([
  ...Object.values(BOUND_NAMES).flat(),
  ...EXCLUSIVE,
  ..."type nullable enum const pattern multipleOf uniqueItems required properties".split(" "),
  ..."additionalProperties items prefixItems additionalItems $ref allOf anyOf oneOf".split(" "),
]);
const COMBINING = ["$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas", "dependencies"];

/** The types that each opaque keyword bears on, and the neighbours that give it its meaning. */
const OPAQUE = new Map<string, [types: RegExp, neighbours?: string[]]>([
  ["format", [/string|number/]],
  ["not", [/./]],
  ["if", [/./, ["then", "else"]]],
  ["contains", [/array/, ["minContains", "maxContains"]]],
  ["unevaluatedItems", [/array/, [...COMBINING, "items", "prefixItems", "contains"]]],
  ["unevaluatedProperties", [/object/, [
    ...COMBINING,
    "properties",
    "patternProperties",
    "additionalProperties",
  ]]],
  ["patternProperties", [/object/, ["properties", "additionalProperties"]]],
  ["propertyNames", [/object/]],
  ["dependentRequired", [/object/]],
  ["dependentSchemas", [/object/]],
  ["dependencies", [/object/]],
  ["$dynamicRef", [/./]],
  ["$recursiveRef", [/./]],
  ["unresolved $ref", [/./]],
  ["overlapping oneOf", [/./]],
]);
const NEIGHBOURS = new Set([...OPAQUE.values()].flatMap(([, neighbours = []]) => neighbours));

/** Whether a keyword is a remark to the reader, such as a description or a default. */
export function isRemark(keyword: string): boolean {
  return ![UNDERSTOOD, OPAQUE, NEIGHBOURS].some((set) => set.has(keyword)) &&
    !IGNORED_KEYWORD.test(keyword);
}

export function valuesIn(schema: JsonObject): unknown[] | undefined {
  const listed = Array.isArray(schema.enum) ? schema.enum : undefined;
  if (!("const" in schema)) return listed;
  const only = canonicalJson(schema.const);
  return listed?.filter((value) => canonicalJson(value) === only) ?? [schema.const];
}

function wellFormed(parts: JsonObject[], keyword: string): unknown[] {
  return parts.map((part) => part[keyword])
    .filter((value) => value !== undefined && !expectedOf(keyword, value));
}

export function isTighter(a: Bound, b: Bound | undefined): boolean {
  return !b || a.limit > b.limit || a.limit === b.limit && a.exclusive && !b.exclusive;
}

function boundOf(type: string, parts: JsonObject[], side: 0 | 1): Bound | undefined {
  const keyword = BOUND_NAMES[type === "integer" ? "number" : type]?.[side];
  const isNumber = type === "number" || type === "integer";
  let tightest: Bound | undefined;
  for (const part of keyword ? parts : []) {
    const strict = isNumber ? part[EXCLUSIVE[side]!] : undefined;
    for (
      const [written, exclusive] of [[part[keyword!], strict === true], [strict, true]] as const
    ) {
      const value = withDoubles(written);
      if (typeof value !== "number" || !isNumber && side === 0 && value === 0) continue;
      const limit = side ? -value : value;
      const text = `${JSON.stringify(written)}${exclusive ? " (exclusive)" : ""}`;
      const bound = type === "integer" && Math.abs(limit) < 2 ** 53
        ? { limit: exclusive ? Math.floor(limit) + 1 : Math.ceil(limit), exclusive: false, text }
        : { limit, exclusive, text };
      if (isTighter(bound, tightest)) tightest = bound;
    }
  }
  return tightest;
}

const malformed = new WeakMap<JsonObject, Set<string>>();

/** Remembered, since the holder of a union is a part of each of its cases. */
function malformedIn(part: JsonObject): Set<string> {
  return malformed.getOrInsertComputed(
    part,
    () =>
      new Set(Object.keys(part).filter((key) => UNDERSTOOD.has(key) && expectedOf(key, part[key]))),
  );
}

function opaqueDemands(
  type: string,
  parts: JsonObject[],
  reader: SchemaReader,
): Map<string, string> {
  const demands = new Map<string, string>();
  for (const part of parts) {
    for (const [keyword, value] of Object.entries(part)) {
      const [types, neighbours = []] = OPAQUE.get(keyword) ?? [];
      if (!malformedIn(part).has(keyword) && !types?.test(type)) continue;
      const text = keyword === "overlapping oneOf"
        ? reader.print(value as JsonObject, ["oneOf"])
        : reader.print(part, [keyword, ...neighbours]);
      if (text === '{"propertyNames":{"type":"string"}}') continue;
      demands.set(text, typeof value === "string" ? `${keyword} "${value}"` : keyword);
    }
  }
  return demands;
}

/** Whether a string, number, boolean or null meets every demand that is understood. */
export function admits(own: Case, json: string, value: unknown): boolean {
  if (own.values && !own.values.has(json)) return false;
  if (own.isWhole && typeOf(value) !== "integer") return false;
  const size = typeof value === "string" ? [...value].length : Number(withDoubles(value));
  return own.bounds.every((bound, side) =>
    !bound || !isTighter(bound, { limit: side ? -size : size, exclusive: false, text: "" })
  ) && own.multiples.every((step) => isMultipleOf(step, size)) &&
    own.patterns.every((pattern) => matches(pattern, value as string));
}

function listedValuesOf(own: Case): Case["values"] {
  const fixed = own.type === "null" ? [[null]] : own.type === "boolean" ? [[true, false]] : [];
  const [first, ...others] = [...fixed, ...own.parts.map(valuesIn)].filter((list) =>
    list !== undefined
  )
    .map((list) => new Map<string, unknown>(list.map((value) => [canonicalJson(value), value])));
  return first &&
    new Map(
      [...first].filter(([json, value]) =>
        typeOf(value).replace("integer", "number") === own.type &&
        others.every((other) => other.has(json)) && (hasChildren(own) || admits(own, json, value))
      ),
    );
}

export function hasChildren({ type }: Case): boolean {
  return type === "object" || type === "array";
}

/** Gives nothing if no value of this type can fit. */
export function caseOf(
  stated: string,
  parts: JsonObject[],
  reader: SchemaReader,
): Case | undefined {
  // zod 3 writes "never" so, and an optional value as a union with it.
  if (parts.some(({ not }) => not === true || isObject(not) && Object.keys(not).length === 0)) {
    return;
  }
  const type = stated === "integer" ? "number" : stated;
  const all = (keyword: string, forType: string): unknown[] =>
    type === forType ? wellFormed(parts, keyword) : [];
  const required = new Set(all("required", "object").flat() as string[]);
  const patterns = all("pattern", "string") as string[];
  const opaque = opaqueDemands(type, parts, reader);
  const demanding = parts.filter((part) =>
    Object.keys(part).some((keyword) =>
      UNDERSTOOD.has(keyword) && !COMBINING.includes(keyword) || OPAQUE.has(keyword)
    )
  );
  const own: Case = {
    id: reader.keyOf([type, ...demanding, ...opaque.keys()]),
    type,
    isWhole: stated === "integer",
    parts,
    bounds: [boundOf(stated, parts, 0), boundOf(stated, parts, 1)],
    patterns: patterns.filter(isPattern),
    multiples: all("multipleOf", "number").map(withDoubles) as number[],
    isUnique: all("uniqueItems", "array").includes(true),
    required,
    keys: new Set([...all("properties", "object").flatMap((p) => Object.keys(p!)), ...required]),
    tags: new Map(),
    opaque,
  };
  for (const pattern of patterns) {
    if (!isPattern(pattern)) own.opaque.set(pattern, `pattern ${pattern}`);
  }
  for (const key of required) {
    const values = childrenAt(own, key).map((child) => reader.listedValues(child)).find(Boolean);
    if (values) own.tags.set(key, values);
  }
  own.values = listedValuesOf(own);
  return own.values?.size === 0 ? undefined : own;
}

/** The schemas of one key or index; without `at`, of every key or index that is not named. */
export function childrenAt({ type, parts }: Case, at?: string | number): unknown[] {
  return parts.map((part) => {
    if (type === "array") {
      const rest = Array.isArray(part.items) ? part.additionalItems : part.items;
      return tupleOf(part)[at as number] ?? rest;
    }
    const { properties, patternProperties, additionalProperties } = part;
    if (at !== undefined && isObject(properties) && Object.hasOwn(properties, at)) {
      return properties[at];
    }
    // Beside patterns, the other keys are part of an opaque demand.
    return patternProperties ? true : additionalProperties;
  }).filter((child) => child !== undefined);
}

export function tupleOf({ prefixItems, items }: JsonObject): unknown[] {
  return [items, prefixItems].find(Array.isArray) ?? [];
}

/** True if no object can be of both cases, because they require different values of one key. */
export function tagsClash(a: Case, b: Case): boolean {
  return a.tags.entries().some(([key, values]) =>
    b.tags.has(key) && new Set(values).isDisjointFrom(new Set(b.tags.get(key)))
  );
}

/** Cases of one type, by their listed values or their tags. */
export class CaseIndex {
  readonly #index: BranchIndex<Case>;

  constructor(cases: Case[]) {
    this.#index = new BranchIndex(
      cases,
      (own) =>
        own.values && !hasChildren(own) ? new Map([[ITSELF, [...own.values.keys()]]]) : own.tags,
    );
  }

  /** Those that may admit a string, number, boolean or null. */
  withValue(json: string): readonly Case[] {
    return this.#index.allowing([json]);
  }

  /** Those that may share a value with `own`. */
  near(own: Case): readonly Case[] {
    const { key } = this.#index;
    if (key === ITSELF) return this.#index.allowing(own.values && [...own.values.keys()]);
    return this.#index.allowing(typeof key === "string" ? own.tags.get(key) : undefined);
  }
}
