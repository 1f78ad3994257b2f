/** A schema as a union of cases, each of one JSON type and free of references and combinators. */
import { canonicalJson, isObject, type JsonObject } from "../../protocol/json.ts";
import { expectedOf, TYPE_NAMES } from "../keywords.ts";
import { mapSubschemas, resolveRef } from "../walk.ts";
import {
  type Case,
  CaseIndex,
  caseOf,
  childrenAt,
  IGNORED_KEYWORD,
  tagsClash,
  valuesIn,
} from "./case.ts";

const MAX_CASES = 5000;
const MAX_STEPS = 500_000;

/** The schemas whose own keywords all hold for a value. */
type Branch = JsonObject[];

const UNORDERED = /^(?:required|enum|type|(?:all|any|one)Of)$/;

/** Reads the schemas under one root. Throws a RangeError for one that would take too long. */
export class Reader {
  readonly #root: unknown;
  readonly #branches = new Map<unknown, Branch[]>();
  readonly #cases = new Map<string, Case[]>();
  readonly #ids = new Map<unknown, number>();
  readonly #prints = new Map<string, string>();
  #hasIds: boolean | undefined;
  #steps = 0;

  constructor(root: unknown) {
    this.#root = root;
  }

  spend(steps: number = 1): void {
    if ((this.#steps += steps) > MAX_STEPS) throw new RangeError("too many steps");
  }

  keyOf(schemas: unknown[]): string {
    return schemas.map((schema) => this.#ids.getOrInsert(schema, this.#ids.size)).join();
  }

  /** The cases of a value for which all of `schemas` hold. */
  cases(schemas: unknown[]): Case[] {
    return this.#cases.getOrInsertComputed(
      this.keyOf(schemas),
      () => this.#casesOf(this.#product(schemas.map((schema) => this.#branchesOf(schema)))),
    );
  }

  /** Some keywords as text, which order, titles and the use of `$ref` do not change. */
  print(schema: JsonObject, keywords: string[]): string {
    return this.#prints.getOrInsertComputed(`${this.keyOf([schema])} ${keywords}`, () => {
      const picked = keywords.filter((name) => name in schema).map((name) => [name, schema[name]]);
      return canonicalJson(this.#inlined(Object.fromEntries(picked), []));
    });
  }

  #target(schema: JsonObject): unknown {
    if (typeof schema.$ref !== "string") return undefined;
    const target = resolveRef(schema.$ref, this.#root);
    // By way of an `$id`, it may lead to a part of this very schema that has changed.
    if (target === undefined && (this.#hasIds ??= JSON.stringify(this.#root).includes('"$id":'))) {
      throw new RangeError("a reference by id");
    }
    return target;
  }

  #inlined(schema: unknown, above: unknown[]): unknown {
    this.spend();
    if (!isObject(schema)) return schema;
    if (schema.$dynamicRef || schema.$recursiveRef) throw new RangeError("a dynamic reference");
    if (above.includes(schema)) return { $up: above.length - above.indexOf(schema) };
    const inline = (child: unknown): unknown => this.#inlined(child, [...above, schema]);
    const kept = Object.entries(schema).filter(([keyword]) => !IGNORED_KEYWORD.test(keyword));
    const target = this.#target(schema);
    if (target !== undefined && kept.length === 1) return inline(target);
    const copy = mapSubschemas(Object.fromEntries(kept), inline);
    if (target !== undefined) copy.$ref = inline(target);
    for (const [keyword, list] of Object.entries(copy)) {
      if (!UNORDERED.test(keyword) || !Array.isArray(list)) continue;
      const texts = list.map((item) => [canonicalJson(item), item] as const);
      copy[keyword] = texts.sort(([a], [b]) => a < b ? -1 : 1).map(([, item]) => item);
    }
    return copy;
  }

  #product(factors: Branch[][]): Branch[] {
    return factors.reduce((branches, factor) => {
      const count = branches.length * factor.length;
      if (count > MAX_CASES) throw new RangeError("too many cases");
      this.spend(count);
      return branches.flatMap((left) => factor.map((right) => [...new Set([...left, ...right])]));
    }, [[]]);
  }

  /** A schema that is made of itself overflows the stack, which is a RangeError as well. */
  #branchesOf(schema: unknown): Branch[] {
    if (!isObject(schema)) return schema === false ? [] : [[]];
    return this.#branches.getOrInsertComputed(schema, () => {
      const each = (keyword: string): Branch[][] | undefined =>
        expectedOf(keyword, schema[keyword])
          ? undefined
          : (schema[keyword] as unknown[]).map((item) => this.#branchesOf(item));
      const [all = [], any, one] = ["allOf", "anyOf", "oneOf"].map(each);
      const target = this.#target(schema);
      const factors = [[[schema]], ...all, ...[any, one].flatMap((u) => u ? [u.flat()] : [])];
      if (target !== undefined) factors.push(this.#branchesOf(target));
      else if ("$ref" in schema) factors.push([[{ "unresolved $ref": schema.$ref }]]);
      // Where no value fits two branches, "one of" is "any of".
      if (one && this.#mayOverlap(schema, one)) factors.push([[{ "overlapping oneOf": schema }]]);
      return this.#product(factors);
    });
  }

  #mayOverlap(holder: JsonObject, branches: Branch[][]): boolean {
    if (branches.length > MAX_CASES) throw new RangeError("too many cases");
    const cases = branches.map((own) => this.#casesOf(own.map((parts) => [holder, ...parts])));
    const forbids = (a: Case, b: Case): boolean =>
      b.required.values().some((key) => childrenAt(a, key).includes(false));
    const meet = (a: Case, b: Case): boolean =>
      a.type === b.type && !tagsClash(a, b) && !forbids(a, b) && !forbids(b, a) &&
      !(a.values && b.values && a.values.keys().every((value) => !b.values!.has(value)));
    const branchOf = new Map(cases.flatMap((own, index) => own.map((one) => [one, index])));
    return Map.groupBy(branchOf.keys(), ({ type }) => type).values().some((alike) => {
      const index = new CaseIndex(alike);
      return alike.some((a) => {
        const others = index.near(a);
        this.spend(others.length);
        return others.some((b) => branchOf.get(a) !== branchOf.get(b) && meet(a, b));
      });
    });
  }

  #casesOf(branches: Branch[]): Case[] {
    return branches.flatMap((parts) => {
      this.spend(parts.length);
      const stated = parts.filter(({ type }) => !expectedOf("type", type))
        .map(({ type, nullable }) => [type, nullable === true && "null"].flat());
      const allows = (type: string): boolean =>
        stated.every((types) =>
          types.includes(type) || type === "integer" && types.includes("number")
        );
      return TYPE_NAMES.filter((type) => allows(type) && !(type === "integer" && allows("number")))
        .flatMap((type) => caseOf(type, parts, this) ?? []);
    });
  }

  /** The only values that a schema allows, as JSON, if it lists them at its surface. */
  listedValues(schema: unknown, depth: number = 8): string[] | undefined {
    if (!isObject(schema) || depth === 0) return undefined;
    return valuesIn(schema)?.map(canonicalJson) ??
      this.listedValues(this.#target(schema), depth - 1);
  }
}
