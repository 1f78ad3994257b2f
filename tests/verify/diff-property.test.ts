import assert from "node:assert/strict";
import { Ajv2020 } from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { mapSubschemas } from "../../schema/walk.ts";
import { schemaChanges } from "../../verify/diff/schema-changes.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";

const RUNS = Number(Deno.env.get("MCPLAB_RUNS") ?? 250);
const KEYS = ["a", "b", "c"];
const ATOMS = [null, true, false, -1, 0, 1, 2, 3, 0.5, 2.5, "", "a", "b", "ab", "abc", "1"];
const TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"];

type Pick = <T>(items: T[]) => T;

/** One or two keywords. The small alphabet makes schemas and values meet often. */
function keywords(pick: Pick, depth: number, mayRefer: boolean): JsonObject {
  const child = () => schemaFrom(pick, depth - 1, true);
  const peer = () => schemaFrom(pick, depth - 1, mayRefer);
  const size = pick([0, 1, 2, 3]);
  const flat = [
    () => ({ type: pick(TYPES) }),
    () => ({ type: [...new Set([pick(TYPES), pick(TYPES)])] }),
    () => ({ enum: [...new Set([pick(ATOMS), pick(ATOMS), pick<unknown>([...ATOMS, {}, [1]])])] }),
    () => ({ const: pick(ATOMS) }),
    () => ({
      [pick(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"])]: size / pick([1, 2]),
    }),
    () => ({ [pick(["min", "max"]) + pick(["Length", "Items", "Properties"])]: size }),
    () =>
      pick<JsonObject>([{ multipleOf: pick([0.5, 1, 2]) }, { uniqueItems: true }, {
        pattern: pick(["^a", "b$"]),
      }]),
    () => ({ required: [pick(KEYS)] }),
    () => ({ additionalProperties: pick([true, false]) }),
    () => mayRefer ? { $ref: pick(["#", "#/$defs/shared"]) } : {},
  ];
  const object = () => ({
    type: "object",
    properties: { [pick(KEYS)]: child(), [pick(KEYS)]: child() },
  });
  const tagged = (tag: string) => ({
    type: "object",
    properties: { a: { const: tag }, b: child() },
    required: ["a"],
  });
  const nested = [
    object,
    object,
    () => ({ type: "array", items: child() }),
    () => ({ prefixItems: [child()] }),
    () => ({ additionalProperties: child() }),
    () => ({ [pick(["anyOf", "oneOf", "allOf"])]: [peer(), peer()] }),
    () => ({
      [pick(["anyOf", "oneOf"])]: pick([[tagged("a"), tagged(pick(["a", "b"]))], [
        object(),
        object(),
      ]]),
    }),
    () =>
      pick<() => JsonObject>([
        () => ({ not: peer() }),
        () => ({ if: peer(), then: peer() }),
        () => ({ patternProperties: { "^[ab]": child() } }),
        () => ({ unevaluatedProperties: false }),
        () => ({ dependentRequired: { a: ["b"] } }),
        // Ajv lets an empty list pass `contains` beside `prefixItems`.
        () => ({ contains: child(), allOf: [{ minItems: 1 }] }),
      ])(),
  ];
  return pick<() => JsonObject>(depth > 0 ? pick([flat, nested, nested]) : flat)();
}

function schemaFrom(pick: Pick, depth: number, mayRefer: boolean): JsonObject {
  return { ...keywords(pick, depth, mayRefer), ...pick([0, 1]) ? keywords(pick, 0, false) : {} };
}

/** A copy with one keyword dropped or added, somewhere. */
function mutated(pick: Pick, root: JsonObject) {
  const copy = structuredClone(root);
  const nodes: JsonObject[] = [];
  const visit = (node: unknown) => isObject(node) && nodes.push(node) && mapSubschemas(node, visit);
  visit(copy);
  const node = pick(nodes.slice(1));
  const dropped = pick([undefined, ...Object.keys(node).filter((key) => key !== "$defs")]);
  if (dropped) delete node[dropped];
  else if (isObject(node.properties) && pick([0, 1])) {
    node.properties[pick(KEYS)] = schemaFrom(pick, 0, true);
  } else Object.assign(node, keywords(pick, 1, false));
  return copy;
}

function valueFrom(pick: Pick, depth: number): unknown {
  const kind = depth > 0 ? pick(["atom", "atom", "array", "object", "object"]) : "atom";
  if (kind === "array") {
    return Array.from({ length: pick([0, 1, 2, 3]) }, () => valueFrom(pick, depth - 1));
  }
  if (kind === "atom") return pick(ATOMS);
  return Object.fromEntries(
    KEYS.filter(() => pick([0, 1])).map((key) => [key, valueFrom(pick, depth - 1)]),
  );
}

/** Nobody sends a key that an object neither names nor expressly allows. */
function closed(schema: unknown): unknown {
  if (!isObject(schema)) return schema;
  const copy = mapSubschemas(schema, closed);
  const isOpen = (copy.properties || copy.required) && !("additionalProperties" in copy);
  if (!isOpen) return copy;
  const required = Object.fromEntries((copy.required as string[] ?? []).map((key) => [key, true]));
  return {
    ...copy,
    properties: { ...required, ...copy.properties as object },
    additionalProperties: false,
  };
}

function picker(seed: number): Pick {
  return (items) => items[(seed = seed * 48271 % 2147483647) % items.length]!;
}

const pickValue = picker(1);
const VALUES = [...ATOMS, ...Array.from({ length: 1500 }, () => valueFrom(pickValue, 3))].map((
  v,
) => ({ v }));

for (const role of ["input", "output"] as const) {
  Deno.test(`an ${role} change that is called safe refuses no value that was good`, async () => {
    const ajv = new Ajv2020({
      strict: false,
      validateSchema: false,
      meta: false,
      code: { optimize: false },
    });
    let [safe, tried] = [0, 0];
    await fc.assert(
      fc.property(fc.noBias(fc.integer({ min: 1, max: 2 ** 31 - 2 })), (seed) => {
        const pick = picker(seed);
        const first = {
          properties: { v: schemaFrom(pick, 2, true) },
          $defs: { shared: schemaFrom(pick, 1, false) },
        };
        const second = mutated(pick, first);
        const [old, now] = pick([[first, second], [second, first]]) as [JsonObject, JsonObject];
        if (schemaChanges("", role, old, now).some(({ severity }) => severity !== "safe")) return;
        const [from, to] = role === "input" ? [old, now] : [now, old];
        const [fits, namesItsKeys, stillFits] = [from, closed(from), to].map((one) =>
          ajv.compile(one as JsonObject)
        );
        const good = VALUES.filter((value) => fits!(value) && namesItsKeys!(value));
        const refused = good.find((value) => !stillFits!(value));
        assert.ok(!refused, JSON.stringify({ from, to, refused }));
        safe++;
        tried += good.length;
      }),
      { seed: 7, numRuns: RUNS, endOnFailure: true },
    );
    assert.ok(
      safe > RUNS / 4 && safe < RUNS * 0.9 && tried > 50 * safe,
      `${safe} safe, ${tried} values`,
    );
  });
}
