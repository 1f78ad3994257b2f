import { isObject, type JsonObject, MAX_NESTING } from "../protocol/json.ts";
import { resolveRef, typeOf } from "./walk.ts";

/** What a schema lets through, seen past its `$ref`s and unions. It does not look into children. */
export interface Shape {
  /** Without "null". Empty means that any type will do. */
  types: string[];
  nullable: boolean;
  /** The only values allowed, from `enum` and `const`. */
  values?: unknown[];
  /** What to call each of `values`, where the schema says. */
  titles?: Map<unknown, string | undefined>;
  properties: Map<string, unknown>;
  required: string[];
  /** The schema of unlisted keys, if it allows them in so many words. */
  extra?: unknown;
  /** The patterns of which an unlisted key must match one, if it may not be just any. */
  extraKeys?: string[];
  items?: unknown;
  /** The schemas of a tuple's first items. */
  prefixItems?: unknown[];
  title?: string;
  description?: string;
  format?: string;
  default?: unknown;
  examples?: unknown[];
  minimum?: unknown;
  maximum?: unknown;
  maxLength?: unknown;
  writeOnly?: unknown;
}

function anything(): Shape {
  return { types: [], nullable: false, properties: new Map(), required: [] };
}

function textOr(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function ownShape(schema: JsonObject): Shape {
  const values = "const" in schema ? [schema.const] : schema.enum;
  const stated = [schema.type].flat().filter((type) => typeof type === "string");
  const implied = Array.isArray(values)
    ? values.map(typeOf)
    : [...schema.properties ? ["object"] : [], ...schema.items ? ["array"] : []];
  const types = stated.length > 0 ? stated : implied;
  const patterns = isObject(schema.patternProperties) ? schema.patternProperties : {};
  const anyKey = schema.additionalProperties || schema.unevaluatedProperties;
  const tuple = [schema.prefixItems, schema.items].find(Array.isArray);
  const { enumNames } = schema;
  return {
    types: [...new Set(types)].filter((type) => type !== "null"),
    nullable: types.includes("null") || schema.nullable === true,
    values: Array.isArray(values) ? values.filter((value) => value !== null) : undefined,
    titles: Array.isArray(values) && Array.isArray(enumNames)
      ? new Map(values.map((value, index) => [value, textOr(enumNames[index])]))
      : undefined,
    properties: new Map(isObject(schema.properties) ? Object.entries(schema.properties) : []),
    required: Array.isArray(schema.required)
      ? schema.required.filter((name) => typeof name === "string")
      : [],
    extra: anyKey || combined("anyOf", Object.values(patterns)),
    extraKeys: anyKey ? undefined : Object.keys(patterns),
    items: Array.isArray(schema.items) ? schema.additionalItems : schema.items,
    prefixItems: tuple,
    title: textOr(schema.title),
    description: textOr(schema.description),
    format: textOr(schema.format),
    default: schema.default,
    examples: Array.isArray(schema.examples) ? schema.examples : undefined,
    minimum: schema.minimum,
    maximum: schema.maximum,
    maxLength: schema.maxLength,
    writeOnly: schema.writeOnly,
  };
}

function combined(keyword: "anyOf" | "allOf", schemas: unknown[]): unknown {
  const present = [...new Set(schemas)].filter((schema) => schema !== undefined);
  return present.length > 1 ? { [keyword]: present } : present[0];
}

/** What unions and intersections have in common: children are pooled, the first words win. */
function pooled(keyword: "anyOf" | "allOf", shapes: Shape[]): Shape {
  const first = <Key extends keyof Shape>(key: Key): Shape[Key] | undefined =>
    shapes.find((shape) => shape[key] !== undefined)?.[key];
  const byName = Map.groupBy(shapes.flatMap((shape) => [...shape.properties]), ([name]) => name);
  return {
    ...anything(),
    properties: new Map(
      [...byName].map((
        [name, entries],
      ) => [name, combined(keyword, entries.map((entry) => entry[1]))]),
    ),
    extra: combined(keyword, shapes.map((shape) => shape.extra)),
    extraKeys: shapes.some((shape) => shape.extra !== undefined && !shape.extraKeys)
      ? undefined
      : [...new Set(shapes.flatMap((shape) => shape.extraKeys ?? []))],
    items: combined(keyword, shapes.map((shape) => shape.items)),
    prefixItems: first("prefixItems"),
    title: first("title"),
    description: first("description"),
    format: first("format"),
    default: first("default"),
    titles: first("titles"),
    examples: first("examples"),
    writeOnly: first("writeOnly"),
    ...(keyword === "allOf" || shapes.length === 1) &&
      { minimum: first("minimum"), maximum: first("maximum"), maxLength: first("maxLength") },
  };
}

function allowsMoreThanNull({ types, nullable }: Shape): boolean {
  return types.length > 0 || !nullable;
}

function titlesIn({ values, titles, title }: Shape): [unknown, string | undefined][] {
  return titles ? [...titles] : values?.length === 1 ? [[values[0], title]] : [];
}

/** What any of `branches` lets through. */
export function union(branches: Shape[]): Shape {
  const real = branches.filter(allowsMoreThanNull);
  const isChoice = real.length > 1 && real.every((shape) => shape.values);
  return {
    ...pooled("anyOf", real),
    // The words of one choice are not those of the field.
    ...isChoice &&
      { title: undefined, description: undefined, titles: new Map(real.flatMap(titlesIn)) },
    types: real.every((shape) => shape.types.length > 0)
      ? [...new Set(real.flatMap((shape) => shape.types))]
      : [],
    nullable: branches.some((shape) => shape.nullable),
    values: real.length > 0 && real.every((shape) => shape.values)
      ? [...new Set(real.flatMap((shape) => shape.values))]
      : undefined,
    required:
      real[0]?.required.filter((name) => real.every((shape) => shape.required.includes(name))) ??
        [],
  };
}

function intersection(parts: Shape[]): Shape {
  const typed = parts.filter((shape) => shape.types.length > 0);
  return {
    ...pooled("allOf", parts),
    types: typed.toSorted((a, b) => a.types.length - b.types.length)[0]?.types ?? [],
    nullable: parts.some((shape) => shape.nullable),
    values: parts.map(({ values }) => values).filter((values) => values !== undefined)
      .sort((a, b) => a.length - b.length)[0],
    required: [...new Set(parts.flatMap((shape) => shape.required))],
  };
}

/** `known` stops a schema that refers to itself, and one that refers to another many times. */
function shapeWithin(
  schema: unknown,
  root: unknown,
  known: Map<unknown, Shape>,
  depth: number,
): Shape {
  if (!isObject(schema)) return anything();
  if (!(schema.$ref || schema.allOf || schema.anyOf || schema.oneOf)) return ownShape(schema);
  const seen = known.get(schema);
  if (seen) return seen;
  if (depth > MAX_NESTING) return { ...anything(), extra: true };
  known.set(schema, anything());
  const shapesOf = (list: unknown): Shape[] =>
    Array.isArray(list) ? list.map((item) => shapeWithin(item, root, known, depth + 1)) : [];
  const shape = intersection([
    ownShape(schema),
    ...shapesOf(typeof schema.$ref === "string" && [resolveRef(schema.$ref, root)]),
    ...shapesOf(schema.allOf),
    ...[schema.anyOf, schema.oneOf].filter(Array.isArray).map((list) => union(shapesOf(list))),
  ]);
  known.set(schema, shape);
  return shape;
}

export function shapeOf(schema: unknown, root: unknown = schema): Shape {
  return shapeWithin(schema, root, new Map(), 0);
}

/**
 * The branches that `shapeOf` pools, each with what the rest of the schema says, and without one
 * that is only null. A schema with no union has one. Of two unions side by side, the first is split.
 */
export function branchesOf(schema: unknown, root: unknown = schema): Shape[] {
  const known = new Map<unknown, Shape>();
  const seen = new Set<unknown>();
  function split(part: unknown, depth: number): Shape[] {
    if (!isObject(part) || seen.has(part) || depth > MAX_NESTING) {
      return [shapeWithin(part, root, known, depth)];
    }
    seen.add(part);
    const each = (list: unknown): Shape[][] =>
      Array.isArray(list) ? list.map((item) => split(item, depth + 1)) : [];
    const factors = [
      [ownShape(part)],
      ...each(typeof part.$ref === "string" && [resolveRef(part.$ref, root)]),
      ...each(part.allOf),
      ...[part.anyOf, part.oneOf].map((list) => each(list).flat().filter(allowsMoreThanNull)),
    ].filter((factor) => factor.length > 0);
    const choice = factors.find((factor) => factor.length > 1);
    const rest = intersection(
      factors.filter((factor) => factor !== choice).map((factor) =>
        factor.length > 1 ? union(factor) : factor[0]!
      ),
    );
    return choice?.map((branch) => ({
      ...intersection([rest, branch]),
      title: branch.title,
      description: branch.description,
    })) ?? [rest];
  }
  return split(schema, 0);
}
