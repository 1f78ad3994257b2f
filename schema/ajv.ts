/**
 * Validation by Ajv. Each part of a schema is compiled when a value first reaches it, and gives its
 * verdict on one value once, so nested references and unions do not multiply the work.
 */
import {
  Ajv2020,
  type ErrorObject,
  type FuncKeywordDefinition,
  type ValidateFunction,
} from "ajv/dist/2020.js";
import { canonicalJson, isObject, type JsonObject, withDoubles } from "../protocol/json.ts";
import { BranchIndex, ITSELF, type Tags } from "./branch-index.ts";
import { isMultipleOf, shown } from "./keywords.ts";
import { matches, PatternTimeout, withPatternsOf } from "./pattern.ts";
import { type GivenUp, Rewriter, type Union } from "./rewrite.ts";
import type { OnSkipped, Violation } from "./violation.ts";
import { pointerKey, resolveRef, typeOf } from "./walk.ts";

/** Of the wide unions that have nothing to tell their branches apart, for one value. */
const MAX_BRANCH_TRIES = 500_000;
const MAX_ATTEMPTS = 10;
const SHOWN_VALUES = 30;

const regExp = Object.assign(
  // Ajv tells patterns apart by their text.
  (source: string) => ({ test: (text: string) => matches(source, text), toString: () => source }),
  { code: "regExp" },
);

const valueSets = new WeakMap<unknown[], Set<string>>();
const jsonOf = (value: unknown): string =>
  typeof value === "object" ? canonicalJson(value) : JSON.stringify(value);

function createAjv(): Ajv2020 {
  const ajv = new Ajv2020({
    strict: false,
    allErrors: true,
    verbose: true,
    meta: false,
    validateSchema: false,
    addUsedSchema: false,
    ownProperties: true,
    passContext: true,
    loopRequired: 20,
    logger: false,
    code: { regExp, optimize: false },
  });
  const define = (keyword: string, validate: FuncKeywordDefinition["validate"]): unknown =>
    ajv.removeKeyword(keyword).addKeyword({ keyword, errors: false, validate });
  define(
    "multipleOf",
    (step: number, value: unknown) => typeof value !== "number" || isMultipleOf(step, value),
  );
  // Ajv's own compare each item with each other.
  define(
    "uniqueItems",
    (isUnique: boolean, value: unknown) =>
      !isUnique || !Array.isArray(value) || new Set(value.map(jsonOf)).size === value.length,
  );
  define(
    "enum",
    (values: unknown[], value: unknown) =>
      valueSets.getOrInsertComputed(values, () => new Set(values.map(jsonOf))).has(jsonOf(value)),
  );
  define(
    "const",
    (only: unknown, value: unknown) =>
      typeof only === "object" ? jsonOf(only) === jsonOf(value) : only === value,
  );
  define("mcplab:skipped", function (this: Attempt, what: string): boolean {
    return Boolean(this.skipped.add(what));
  });
  define("mcplab:part", function (this: Attempt, [part]: unknown[], value: unknown): boolean {
    return this.errorsOf(part, value).length === 0;
  });
  define("mcplab:union", function (this: Attempt, union: Union, value: unknown): boolean {
    return this.fits(union, value);
  });
  return ajv;
}

/** Ends an attempt. The next one does without `part`. */
class Unfinished extends Error {
  constructor(readonly part: unknown, reason: string) {
    super(reason);
  }
}

/** A schema with what has been compiled of it. */
class CompiledSchema {
  readonly root: JsonObject;
  readonly #rewriter: Rewriter;
  readonly #ajv = createAjv();
  readonly #parts = new Map<unknown, ValidateFunction>();
  readonly #indexes = new Map<unknown[], BranchIndex<unknown>>();

  constructor(root: JsonObject, givenUp: GivenUp) {
    this.root = root;
    this.#rewriter = new Rewriter(root, givenUp);
  }

  validatorOf(part: unknown): ValidateFunction {
    return this.#parts.getOrInsertComputed(part, () => {
      try {
        return this.#ajv.compile(this.#rewriter.rewrite(part) as JsonObject);
      } catch {
        throw new Unfinished(part, "could not be compiled");
      }
    });
  }

  indexOf({ branches }: Union): BranchIndex<unknown> {
    return this.#indexes.getOrInsertComputed(
      branches,
      () => new BranchIndex(branches, (branch) => this.#tagsOf(branch)),
    );
  }

  #tagsOf(branch: unknown): Tags {
    const behind = (schema: unknown): JsonObject => {
      const ref = isObject(schema) && schema.$ref;
      const target = typeof ref === "string" ? resolveRef(ref, this.root) : schema;
      return isObject(target) ? target : {};
    };
    const { properties } = behind(branch);
    const places = [[ITSELF, branch] as const, ...Object.entries(behind(properties))];
    return new Map(places.flatMap(([key, schema]) => {
      const own = behind(schema);
      const values = "const" in own ? [own.const] : own.enum;
      return Array.isArray(values) && values.length > 0 ? [[key, values.map(jsonOf)]] : [];
    }));
  }
}

const RUNNING: ErrorObject[] = [];

/** One validation of one value. */
class Attempt {
  readonly skipped: Set<string> = new Set();
  readonly #schema: CompiledSchema;
  readonly #errors = new Map<unknown, Map<unknown, ErrorObject[]>>();
  #tries = 0;

  constructor(schema: CompiledSchema) {
    this.#schema = schema;
  }

  errorsOf(part: unknown, value: unknown): ErrorObject[] {
    const known = this.#errors.getOrInsertComputed(part, () => new Map());
    let errors = known.get(value);
    if (errors === RUNNING) throw new Unfinished(part, "leads back to itself");
    if (errors) return errors;
    known.set(value, RUNNING);
    const check = this.#schema.validatorOf(part);
    errors = check.call(this, value) ? [] : check.errors!;
    known.set(value, errors);
    return errors;
  }

  #candidates(union: Union, value: unknown): readonly unknown[] {
    const index = this.#schema.indexOf(union);
    const { key } = index;
    if (key === ITSELF) return index.allowing([jsonOf(value)]);
    const isTagged = typeof key === "string" && isObject(value) && Object.hasOwn(value, key);
    return index.allowing(isTagged ? [jsonOf(value[key])] : undefined);
  }

  fits(union: Union, value: unknown): boolean {
    let count = 0;
    for (const [index, branch] of this.#candidates(union, value).entries()) {
      if (index > 0 && ++this.#tries > MAX_BRANCH_TRIES) {
        throw new Unfinished(union.branches, "has too many branches to try on this much data");
      }
      if (this.errorsOf(branch, value).length > 0) continue;
      if (union.keyword === "anyOf") return true;
      if (++count < 2) continue;
      if (union.isLoosened) this.skipped.add("that only one branch of a oneOf fits");
      return union.isLoosened;
    }
    return count === 1;
  }

  /** `said` holds the errors that are told already, which a shared part would tell many times. */
  *violations(
    errors: ErrorObject[],
    above: string[] = [],
    said: Map<unknown, Set<string>> = new Map(),
  ): Generator<Violation & { isEcho?: boolean }> {
    const places = said.getOrInsert(errors, new Set());
    if (places.has(above.join("."))) return;
    places.add(above.join("."));
    for (const error of errors) {
      const { keyword, schema, data, instancePath } = error;
      const keys = above.concat(instancePath.split("/").slice(1).map(pointerKey));
      if (keyword === "mcplab:part") {
        yield* this.violations(this.errorsOf((schema as unknown[])[0], data), keys, said);
      } else if (keyword === "mcplab:union") {
        yield* this.#ofUnion(schema as Union, data, keys, said);
      } else {
        // A union's own error, and "must be null" for an optional field, only repeat the others.
        const isEcho = /^(?:anyOf|oneOf|if)$/.test(keyword) || error.params.type === "null";
        yield { ...violationOf(error, keys), isEcho };
      }
    }
  }

  *#ofUnion(
    union: Union,
    value: unknown,
    keys: string[],
    said: Map<unknown, Set<string>>,
  ): Generator<Violation> {
    const candidates = this.#candidates(union, value);
    if (candidates.length === 0) {
      const { key, values } = this.#schema.indexOf(union);
      const [path, given] = typeof key === "string"
        ? [[...keys, key], (value as JsonObject)[key]]
        : [keys, value];
      return yield { path: path.join("."), message: notListed(values, given) };
    }
    const lists = candidates.map((branch) => this.errorsOf(branch, value));
    const nearest = lists.reduce((best, list) => list.length < best.length ? list : best);
    if (nearest.length > 0) return yield* this.violations(nearest, keys, said);
    yield { path: keys.join("."), message: "must match exactly one schema in oneOf" };
  }
}

function described(value: unknown): string {
  return typeof value === "object" ? typeOf(value) : JSON.stringify(value).slice(0, 60);
}

function notListed(allowed: Iterable<string>, value: unknown): string {
  const first = [...Iterator.from(allowed).take(SHOWN_VALUES + 1)];
  const list = first.length > SHOWN_VALUES ? first.with(-1, "…") : first;
  return `must be one of ${list.join(",")}, not ${described(value)}`;
}

function violationOf(error: ErrorObject, keys: string[]): Violation {
  const { keyword, params, message, schema, data } = error;
  const at = (text: string, ...more: string[]): Violation => ({
    path: [...keys, ...more].join("."),
    message: text,
  });
  switch (keyword) {
    case "required":
      return at("is required", params.missingProperty);
    case "additionalProperties":
      return at("is not allowed", params.additionalProperty);
    case "type":
      return at(`must be ${[params.type].flat().join(" or ")}, not ${described(data)}`);
    case "enum":
      return at(notListed(valueSets.get(schema as unknown[])!, data));
    case "const":
      return at(`must be ${shown(schema, 200)}, not ${described(data)}`);
    case "multipleOf":
      return at(`must be a multiple of ${schema}`);
    case "uniqueItems":
      return at(`must not hold an item twice, as it does ${shown(firstRepeat(data as unknown[]))}`);
    default:
      return at(message ?? `breaks "${keyword}"`);
  }
}

function firstRepeat(items: unknown[]): unknown {
  const seen = new Set<string>();
  return items.find((item, index) => seen.add(jsonOf(item)).size === index);
}

const compiled = new WeakMap<JsonObject, CompiledSchema>();

/** What cannot be checked refuses nothing, and is told to `onSkipped`. */
export function violationsOf(
  schema: JsonObject,
  value: unknown,
  onSkipped?: OnSkipped,
): Violation[] {
  const givenUp: GivenUp = { patterns: false, parts: new Map() };
  const compile = (root: JsonObject): CompiledSchema =>
    new CompiledSchema(root, { ...givenUp, parts: new Map(givenUp.parts) });
  let current = compiled.getOrInsertComputed(
    schema,
    () => compile(withDoubles(schema) as JsonObject),
  );
  const { root } = current;
  const rounded = withDoubles(value);
  for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++, current = compile(root)) {
    const attempt = new Attempt(current);
    const run = (): ErrorObject[] => attempt.errorsOf(root, rounded);
    try {
      const found = [...attempt.violations(givenUp.patterns ? run() : withPatternsOf(root, run))];
      for (const what of attempt.skipped) onSkipped?.(what);
      const telling = found.filter(({ isEcho }) => !isEcho);
      const distinct = (telling.length > 0 ? telling : found)
        .map(({ path, message }) => [`${path} ${message}`, { path, message }] as const);
      return [...new Map(distinct).values()];
    } catch (error) {
      if (error instanceof PatternTimeout) {
        givenUp.patterns = true;
        // The time limit may have stopped Ajv in the middle of compiling.
        compiled.delete(schema);
      } else if (error instanceof Unfinished && !givenUp.parts.has(error.part)) {
        givenUp.parts.set(error.part, error.message);
      } else if (error instanceof Unfinished || error instanceof RangeError) break;
      else throw error;
    }
  }
  onSkipped?.("all of it, since it is too large or its references are too tangled");
  return [];
}
