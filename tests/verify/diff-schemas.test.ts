import assert from "node:assert/strict";
import * as fc from "fast-check";
import { z } from "zod";
import { sampleArguments } from "../../schema/sample.ts";
import { schemaFindings } from "../../verify/check/schema-rules.ts";
import { type Role, schemaChanges } from "../../verify/diff/schema-changes.ts";
import { type JsonObject, parseJson } from "../../protocol/json.ts";

const S = { type: "string" };
const I = { type: "integer" };
const NULL = { type: "null" };
const object = (properties: object, required: string[] = [], more = {}) => ({
  type: "object",
  properties,
  required,
  ...more,
});
const of = (a: unknown, more = {}) => object({ a }, [], more);
const ref = (name: string) => ({ $ref: `#/$defs/${name}` });
const CLOSED = { additionalProperties: false };
const tree = (name: string, value: object) =>
  of(ref(name), {
    $defs: {
      [name]: object({ value, children: { type: "array", items: ref(name) } }, [], { title: name }),
    },
  });
const variant = (kind: string, more = {}, required: string[] = []) =>
  object({ kind: { const: kind }, ...more }, ["kind", ...required]);

const said = (role: Role, old: object, now: object) =>
  schemaChanges("", role, old as JsonObject, now as JsonObject).map((c) =>
    `${c.severity} ${c.subject}: ${c.message}`
  );

function table(role: Role, rows: [old: object, now: object, ...expected: RegExp[]][]) {
  for (const [old, now, ...expected] of rows) {
    const changes = said(role, old, now).sort();
    const context = JSON.stringify({ old, now, changes });
    assert.equal(changes.length, expected.length, context);
    expected.forEach((pattern, index) => assert.match(changes[index]!, pattern, context));
  }
}

Deno.test("another way of writing the same schema is no change", () => {
  const same: [object, object][] = [
    [object({ a: S, b: I }, ["a", "b"]), object({ b: I, a: S }, ["b", "a"])],
    [of({ enum: ["x", "y"] }), of({ type: "string", enum: ["y", "x"] })],
    [of({ enum: ["x", "y"] }), of({ oneOf: [{ const: "y" }, { const: "x" }] })],
    [of({ type: ["null", "string"] }), of({ anyOf: [S, NULL], default: null, title: "A" })],
    [of({ type: "string", nullable: true }), of({ anyOf: [NULL, S] })],
    [of({ anyOf: [{ not: {} }, S] }), of(S)],
    [of({ ...I, exclusiveMinimum: 0 }), of({ ...I, minimum: 1 })],
    [of({ ...I, minimum: 1, maximum: 3 }), of({ ...I, enum: [1, 2, 3] })],
    [of(object({ b: S })), of({ allOf: [ref("B")] }, { $defs: { B: object({ b: S }) } })],
    [of({ allOf: [object({ b: S }, ["b"]), object({ c: I })] }), of(object({ b: S, c: I }, ["b"]))],
    [tree("Node", S), tree("Branch", S)],
    [of({ type: "array", items: [S, I] }), of({ type: "array", prefixItems: [S, I] })],
    [
      of({ type: "object", additionalProperties: I }),
      of({ type: "object", propertyNames: S, additionalProperties: I }),
    ],
    [of({ oneOf: [variant("x"), variant("y")] }), of({ anyOf: [variant("y"), variant("x")] })],
    [of({ not: ref("B") }, { $defs: { B: { enum: [1, 2] } } }), of({ not: { enum: [2, 1] } })],
    [{ type: "object" }, { $schema: "http://json-schema.org/draft-07/schema#", ...object({}) }],
  ];
  for (const role of ["input", "output"] as const) {
    table(role, [
      ...same,
      ...same.map(([a, b]) => [b, a] as [object, object]),
    ]);
  }
});

Deno.test("inputs may not narrow", () =>
  table("input", [
    [of(S), object({ a: S, b: I }), /^safe \.b: .*optional/],
    [of(S, CLOSED), object({ a: S, b: I }, [], CLOSED), /^safe \.b: /],
    [{ type: "object" }, of(S), /^safe \.a: /],
    [of(S), object({ a: S, b: I }, ["b"]), /^breaking \.b: It was added, and is required/],
    [of(S), object({ a: S }, ["a"]), /^breaking \.a: It is now required/],
    [object({ a: S }, ["a"]), of(S), /^safe \.a: It is no longer required/],
    [object({ a: S, b: I }, ["b"]), of(S), /^breaking \.b: It was removed/],
    [of(S), of(I), /^breaking \.a: The type changed from string to integer/],
    [of(I), of({ type: "number" }), /^safe \.a: The type changed from integer to number/],
    [of({ type: "number" }), of(I), /^breaking \.a: The type/],
    [of({}), of(S), /^breaking \.a: The type changed from any to string/],
    [of({ anyOf: [S, NULL] }), of(S), /^breaking \.a: .*null \| string to string/],
    [
      of({ enum: ["x", "y"] }),
      of({ enum: ["x", "z"] }),
      /^breaking .*no longer accepts "y"/,
      /^safe .*also accepts "z"/,
    ],
    [of(S), of({ enum: ["x"] }), /^breaking \.a: The enum was added/],
    [of({ enum: ["x"] }), of(S), /^safe \.a: The enum was removed/],
    [
      of({ ...I, maximum: 100 }),
      of({ ...I, maximum: 50 }),
      /^breaking .*maximum changed from 100 to 50/,
    ],
    [
      of({ ...S, minLength: 3 }),
      of({ ...S, minLength: 1 }),
      /^safe .*minLength changed from 3 to 1/,
    ],
    [of({ type: "number", minimum: 0 }), of({ type: "number", exclusiveMinimum: 0 }), /^breaking /],
    [of({ enum: [0.3, 0.7] }), of({ type: "number", multipleOf: 0.1 }), /^safe /],
    [of({ type: "number", multipleOf: 0.3 }), of({ type: "number", multipleOf: 0.1 }), /^safe /],
    [of({ ...I, multipleOf: 4 }), of({ ...I, multipleOf: 2 }), /^safe /],
    [of(S), of({ ...S, pattern: "^x" }), /^breaking .*pattern was added/],
    [of(S), of(S, CLOSED), /^breaking : It now forbids keys/],
    [of(S, CLOSED), of(S), /^safe : It now allows keys/],
    [
      of({ type: "object", additionalProperties: S }),
      of({ type: "object", additionalProperties: I }),
      /^breaking \.a\.\*: /,
    ],
    [
      of({ ...I, default: 10 }),
      of({ ...I, default: 20 }),
      /^notable \.a: The default changed from 10 to 20/,
    ],
    [
      of({ ...S, description: "A full name" }),
      of({ ...S, description: "A short name" }),
      /^notable .*A \[-full-\] \{\+short\+\} name/,
    ],
    [tree("Node", { type: ["string", "integer"] }), tree("Tree", S), /^breaking \.a\.value: /],
    [
      of({ anyOf: [{ type: "array", items: of(S) }, NULL] }),
      of({ anyOf: [{ type: "array", items: of(I) }, NULL] }),
      /^breaking \.a\[\]\.a: /,
    ],
    [
      of({ oneOf: [variant("x"), variant("y")] }),
      of(variant("x")),
      /^breaking .*no longer accepts the variant kind="y"/,
    ],
    [
      of({ anyOf: [object({ b: S }, ["b"])] }),
      of({ anyOf: [object({ b: S }, ["b"]), object({ c: S }, ["c"])] }),
      /^safe .*the variant \{c\}/,
    ],
    [
      of({ oneOf: [variant("x"), variant("y")] }),
      of({ oneOf: [variant("x"), variant("y", { r: I }, ["r"])] }),
      /^breaking \.a\(kind="y"\)\.r: /,
    ],
    [
      object({ a: ref("B"), b: ref("B") }, [], { $defs: { B: of(S) } }),
      object({ a: ref("B"), b: ref("B") }, [], { $defs: { B: of(I) } }),
      /^breaking \.a\.a: /,
      /^breaking \.b\.a: /,
    ],
  ]));

Deno.test("outputs may not widen", () =>
  table("output", [
    [of(S), object({ a: S, b: I }, ["b"]), /^safe \.b: It was added/],
    [of(S, CLOSED), object({ a: S, b: I }, ["b"], CLOSED), /^notable \.b: It was added/],
    [object({ a: S, b: I }, ["b"]), of(S), /^breaking \.b: It was removed/],
    [object({ a: S, b: I }), of(S), /^notable \.b: It was removed/],
    [object({ a: S }, ["a"]), of(S), /^breaking \.a: It may now be missing/],
    [of(S), of({ type: ["string", "null"] }), /^breaking \.a: The type/],
    [of({ type: "number" }), of(I), /^safe /],
    [of({ enum: ["x"] }), of({ enum: ["x", "y"] }), /^breaking .*may now return "y"/],
    [of({ enum: ["x", "y"] }), of({ enum: ["x"] }), /^safe .*no longer returns "y"/],
  ]));

Deno.test("what cannot be decided is notable", () => {
  const loop = (type: string) => of(ref("A"), { $defs: { A: { anyOf: [ref("A"), { type }] } } });
  const byId = (b: object) => of({ $ref: "urn:a#/$defs/b" }, { $id: "urn:a", $defs: { b } });
  const choices = (last: object) =>
    of({ allOf: [...Array(30).keys()].map((n) => ({ anyOf: [{ minimum: n }, last] })) });
  table("input", [
    [of({ ...S, pattern: "^a" }), of({ ...S, pattern: "^[ab]" }), /^notable .*pattern changed/],
    [of(S), of({ ...S, format: "email" }), /^notable .*format was added: "email"/],
    [of({ ...S, format: "uuid" }), of(z.toJSONSchema(z.uuid())), /^notable .*pattern was added/],
    [of(S), of({ ...S, not: { const: "x" } }), /^notable /],
    [of({ $ref: "https://example.com/a" }), of({ $ref: "https://example.com/b" }), /^notable /],
    [of({ type: "object" }), of(of(S)), /^notable \.a\.a: .*took any value/],
    [of({ anyOf: [I, { type: "number" }] }), of({ oneOf: [I, { type: "number" }] }), /^notable /],
    [
      of({ type: "number" }),
      of({ anyOf: [{ type: "number", minimum: 0 }, { type: "number", maximum: 0 }] }),
      /^notable /,
    ],
    [byId(S), byId(I), /^notable .*too tangled/],
    [loop("string"), loop("integer"), /^notable .*too tangled/],
    [choices(S), choices(I), /^notable .*too large/],
  ]);
});

Deno.test("a new variant breaks no input, and one that is dropped no output", () => {
  // Pydantic leaves a tag that has a default out of `required`.
  const model = (tag: string) => object({ kind: { const: tag, default: tag }, [tag]: S }, [tag]);
  const only = (key: string) => object({ [key]: S }, [key], CLOSED);
  for (
    const [keyword, ...variants] of [
      ["anyOf", model("x"), model("y"), model("z")],
      ["anyOf", only("x"), object({ x: S, w: I }, ["x", "w"], CLOSED)],
      ["oneOf", only("x"), only("y"), only("z")],
    ] as [string, ...object[]][]
  ) {
    const [fewer, more] = [variants.slice(0, -1), variants].map((list) => of({ [keyword]: list }));
    table("input", [[fewer!, more!, /^safe .*the variant/], [
      more!,
      fewer!,
      /^breaking .*the variant/,
    ]]);
    table("output", [[more!, fewer!, /^safe .*the variant/]]);
  }
});

Deno.test("a narrowed variant is breaking where no other can make up for it", () => {
  const beside = (other: object) => (own: object) => of({ anyOf: [own, other] });
  const [auto, closed] = [beside({ const: "automatic" }), beside(object({ y: S }, [], CLOSED))];
  table("input", [
    [auto({ ...S, maxLength: 5 }), auto({ ...S, maxLength: 3 }), /^breaking .*maxLength/],
    [closed(of(S, CLOSED)), closed(of(I, CLOSED)), /^breaking \.a\.a: The type/],
  ]);
});

Deno.test("a definition that is used 2^40 times is compared once", () => {
  const doubling = (leaf: object) => {
    const levels = [...Array(40).keys()].map((
      n,
    ) => [`d${n}`, object({ l: ref(`d${n + 1}`), r: ref(`d${n + 1}`) })]);
    return of(ref("d0"), { $defs: { ...Object.fromEntries(levels), d40: leaf } });
  };
  const changes = said("input", doubling(S), doubling(I));
  assert.ok(changes.length > 0 && changes.every((change) => change.startsWith("breaking")));
});

Deno.test("zod's own schemas, with a recursive type and a discriminated union", () => {
  const schemaOf = (radius: z.ZodType, more = {}) => {
    const Shape: z.ZodType = z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("circle"), radius }),
      z.object({ kind: z.literal("group"), parts: z.array(z.lazy(() => Shape)), ...more }),
    ]);
    return z.toJSONSchema(z.object({ shape: Shape.nullable() }), { io: "input" });
  };
  table("input", [
    [
      schemaOf(z.number()),
      schemaOf(z.number().max(9)),
      /^breaking \.shape\(kind="circle"\)\.radius: The maximum was added: 9/,
      /^breaking \.shape\(kind="group"\)\.parts\[\]\(kind="circle"\)\.radius/,
    ],
    [
      schemaOf(z.int()),
      schemaOf(z.int(), { name: z.string().optional() }),
      /^safe \.shape\(kind="group"\)\.name: /,
    ],
  ]);
});

Deno.test("any JSON in a schema's place is compared and judged without an error", async () => {
  const key = fc.constantFrom(
    ..."type enum const $ref allOf oneOf anyOf not if properties required items prefixItems additionalProperties pattern minimum maxItems multipleOf default description format $defs a toString __proto__"
      .split(" "),
  );
  const leaf = fc.constantFrom(
    null,
    true,
    false,
    0,
    -1.5,
    "",
    "#",
    "#/$defs/a",
    "(",
    "string",
    "object",
    "array",
    parseJson("9007199254740993"),
  );
  const { schema } = fc.letrec<{ schema: JsonObject; value: unknown }>((tie) => ({
    schema: fc.dictionary(key, tie("value"), { maxKeys: 4, noNullPrototype: true }),
    value: fc.oneof({ maxDepth: 4 }, leaf, tie("schema"), fc.array(tie("value"), { maxLength: 2 })),
  }));
  await fc.assert(
    fc.asyncProperty(schema, schema, async (a, b) => {
      said("output", a, b);
      assert.deepEqual(
        said("input", a, { ...a, title: "Other" }).filter((one) => !one.startsWith("notable")),
        [],
      );
      await schemaFindings(a, "", true, new Map());
      sampleArguments(a, "full");
    }),
    { seed: 7, numRuns: Number(Deno.env.get("MCPLAB_RUNS") ?? 250) },
  );
});
