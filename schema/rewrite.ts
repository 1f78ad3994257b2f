/**
 * Rewrites a schema as one that Ajv can compile: in draft 2020-12, with a mark for each keyword that
 * cannot be used, and cut into parts at its references and wide unions. `ajv.ts` defines the keywords
 * `mcplab:skipped`, `mcplab:part` and `mcplab:union`.
 */
import { isObject, type JsonObject } from "../protocol/json.ts";
import { expectedOf, isSchema, shown, TYPE_NAMES } from "./keywords.ts";
import { backtracks, isPattern, MAX_BACKTRACKING_MS } from "./pattern.ts";
import { mapSubschemas, resolveRef } from "./walk.ts";

/** Ajv nests its code one level for each branch. */
const MAX_INLINE_BRANCHES = 16;
/** `unevaluated…` must see the schemas beside it, so they are copied in. */
const MAX_INLINE_SCHEMAS = 200;

const IGNORED = new Set(
  ("$schema $id id $async $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment $defs " +
    "definitions title description examples readOnly writeOnly format nullable additionalItems")
    .split(" "),
);
const SAME_VALUE = /^(?:(?:all|any|one)Of|if|then|else|dependentSchemas|dependencies)$/;
const UNEVALUATED = ["unevaluatedProperties", "unevaluatedItems"];

export interface Union {
  branches: unknown[];
  keyword: "anyOf" | "oneOf";
  /** A branch lets through more than was meant, so two may match where only one should. */
  isLoosened: boolean;
}

/** What an earlier attempt could not finish. */
export interface GivenUp {
  patterns: boolean;
  /** Parts and lists of branches, each with the reason. */
  parts: Map<unknown, string>;
}

/** In a list, where Ajv does not look for ids. */
const part = (schema: unknown): JsonObject => ({ "mcplab:part": [schema] });
const skipped = (what: string): JsonObject => ({ "mcplab:skipped": what });

/** More lenient than `expectedOf`, but for an empty enum, which no server means. */
function isWellFormed(keyword: string, rule: unknown): boolean {
  if (keyword === "enum") return Array.isArray(rule) && rule.length > 0;
  if (keyword === "type") {
    return [rule].flat().length > 0 && [rule].flat().every((t) => TYPE_NAMES.includes(t as string));
  }
  if (keyword === "required") {
    return Array.isArray(rule) && rule.every((name) => typeof name === "string");
  }
  // A faulty member is skipped by itself.
  if (/^(?:properties|patternProperties|dependentSchemas|dependencies)$/.test(keyword)) {
    return isObject(rule);
  }
  if (/^(?:(?:all|any|one)Of|prefixItems)$/.test(keyword)) {
    return Array.isArray(rule) && rule.length > 0;
  }
  return keyword === "items" && Array.isArray(rule) || !expectedOf(keyword, rule);
}

export class Rewriter {
  readonly #root: JsonObject;
  readonly #givenUp: GivenUp;
  #loosened: Set<unknown> | undefined;

  constructor(root: JsonObject, givenUp: GivenUp) {
    this.#root = root;
    this.#givenUp = givenUp;
  }

  #patternProblem(source: string): string | undefined {
    if (!isPattern(source)) return `the pattern ${shown(source)}, which JavaScript cannot read`;
    if (!this.#givenUp.patterns || !backtracks(source)) return undefined;
    return `the pattern ${shown(source)}, after ${MAX_BACKTRACKING_MS / 1000} s of matching`;
  }

  #problem(keyword: string, rule: unknown): string | undefined {
    if (IGNORED.has(keyword)) return undefined;
    if (!isWellFormed(keyword, rule)) return `${keyword}: ${shown(rule)}, which is not valid`;
    if (keyword === "pattern") return this.#patternProblem(rule as string);
    if (keyword === "$dynamicRef" || keyword === "$recursiveRef") {
      return `${keyword}, which mcplab does not follow`;
    }
    if (keyword === "$ref") {
      const target = resolveRef(rule as string, this.#root);
      const reason = isSchema(target) ? this.#givenUp.parts.get(target) : "is not in the schema";
      return reason && `the reference ${shown(rule)}, which ${reason}`;
    }
    const reason = this.#givenUp.parts.get(rule);
    return reason && `${keyword}, which ${reason}`;
  }

  #problems(schema: JsonObject): [keyword: string, problem: string][] {
    const { patternProperties } = schema;
    return [
      ...Object.entries(schema).map(([keyword, rule]) => [keyword, this.#problem(keyword, rule)]),
      ...Object.keys(isObject(patternProperties) ? patternProperties : {})
        .map((source) => ["", this.#patternProblem(source)]),
    ].filter((entry): entry is [string, string] => entry[1] !== undefined);
  }

  #children(schema: JsonObject, keywords: RegExp): unknown[] {
    const children = typeof schema.$ref === "string" ? [resolveRef(schema.$ref, this.#root)] : [];
    mapSubschemas(schema, (child, [keyword]) => keywords.test(keyword!) && children.push(child));
    return children;
  }

  /** Whether anything in `schema`, or in what it refers to, goes unchecked. Formats always do. */
  #isLoosened(schema: unknown): boolean {
    if (!this.#loosened) {
      const loosened = this.#loosened = new Set();
      const users = new Map<unknown, unknown[]>([[this.#root, []]]);
      for (const node of users.keys()) {
        if (!isObject(node)) {
          if (!isSchema(node)) loosened.add(node);
          continue;
        }
        const isUnchecked = "format" in node || UNEVALUATED.some((name) => name in node) &&
            !this.#canInline(node);
        if (isUnchecked || this.#problems(node).length > 0) loosened.add(node);
        for (const child of this.#children(node, /^(?!\$defs$|definitions$)/)) {
          users.getOrInsert(child, []).push(node);
        }
      }
      for (const node of loosened) for (const user of users.get(node)!) loosened.add(user);
    }
    return this.#loosened.has(schema);
  }

  #canInline(schema: JsonObject): boolean {
    const nodes: unknown[] = [schema];
    for (const node of nodes) {
      if (!isSchema(node) || nodes.length > MAX_INLINE_SCHEMAS) return false;
      if (!isObject(node)) continue;
      if (this.#problems(node).length > 0) return false;
      for (const child of this.#children(node, SAME_VALUE)) nodes.push(child);
    }
    return true;
  }

  rewrite(schema: unknown, isInline: boolean = false): unknown {
    if (typeof schema === "boolean") return schema;
    if (!isObject(schema)) return skipped(`${shown(schema)}, which is not a schema`);
    const problems = this.#problems(schema);
    const unusable = new Set(problems.map(([keyword]) => keyword));
    const added = problems.map(([, problem]): unknown => skipped(problem));
    const own = Object.fromEntries(
      Object.entries(asDraft2020(schema)).filter(([keyword]) =>
        !IGNORED.has(keyword) && !unusable.has(keyword) && !/^(?:mcplab:|x-)/.test(keyword)
      ),
    );
    const skip = (keyword: string, reason: string): void => {
      if (keyword in own) added.push(skipped(`${keyword}, which ${reason}`));
      delete own[keyword];
    };

    // A part that lets through more than was meant must not thereby refuse more.
    const depends = "depends on a part that is not checked";
    for (const keyword of ["not", "if"]) {
      if (keyword in own && this.#isLoosened(own[keyword])) skip(keyword, depends);
    }
    if ("contains" in own && this.#isLoosened(own.contains)) skip("maxContains", depends);
    if (isObject(own.patternProperties) && unusable.has("")) {
      own.patternProperties = Object.fromEntries(
        Object.entries(own.patternProperties).filter(([source]) => !this.#patternProblem(source)),
      );
    }
    if (["", "properties", "patternProperties"].some((keyword) => unusable.has(keyword))) {
      skip("additionalProperties", depends);
    }
    if (unusable.has("prefixItems")) skip("items", depends);
    if (!isInline && UNEVALUATED.some((keyword) => keyword in own)) {
      isInline = this.#canInline(schema);
      if (!isInline) { for (const keyword of UNEVALUATED) skip(keyword, depends); }
    }
    if (isInline && "if" in schema && !("if" in own)) {
      for (const keyword of UNEVALUATED) own[keyword] = true;
    }

    if ("$ref" in own) {
      const target = resolveRef(own.$ref as string, this.#root);
      added.push(isInline ? this.rewrite(target, true) : part(target));
      delete own.$ref;
    }
    for (const keyword of ["anyOf", "oneOf"] as const) {
      const branches = own[keyword];
      if (!Array.isArray(branches)) continue;
      const isLoosened = keyword === "oneOf" && branches.some((one) => this.#isLoosened(one));
      if (!isLoosened && (isInline || branches.length <= MAX_INLINE_BRANCHES)) continue;
      added.push({ "mcplab:union": { branches, keyword, isLoosened } satisfies Union });
      if (isInline) added.push({ anyOf: branches.map((one) => this.rewrite(one, true)) });
      delete own[keyword];
    }
    const copy = mapSubschemas(own, (child, [keyword]) => {
      if (isInline && SAME_VALUE.test(keyword!)) return this.rewrite(child, true);
      // Within a condition Ajv nests its code too, and what is copied in may hold itself.
      const isPart = isObject(child) && (isInline || /^(?:not|if|contains)$/.test(keyword!));
      return isPart ? part(child) : this.rewrite(child);
    });
    if (added.length > 0) copy.allOf = [copy.allOf ?? [], added].flat();
    return copy;
  }
}

/** The keywords of older drafts and of OpenAPI, in their present form. */
function asDraft2020(schema: JsonObject): JsonObject {
  const { dependencies, ...copy } = schema;
  if (schema.nullable === true && copy.type) copy.type = [copy.type, "null"].flat();
  if (Array.isArray(copy.items)) {
    [copy.prefixItems, copy.items] = [copy.items, schema.additionalItems ?? true];
  }
  if (isObject(dependencies)) {
    const byForm = Object.groupBy(
      Object.entries(dependencies),
      ([, rule]) => Array.isArray(rule) ? "dependentRequired" : "dependentSchemas",
    );
    for (const [form, rules] of Object.entries(byForm)) copy[form] ??= Object.fromEntries(rules);
  }
  for (const [flag, limit] of [["exclusiveMinimum", "minimum"], ["exclusiveMaximum", "maximum"]]) {
    if (typeof copy[flag!] !== "boolean") continue;
    if (copy[flag!] && typeof copy[limit!] === "number") copy[flag!] = copy[limit!];
    else delete copy[flag!];
  }
  return copy;
}
