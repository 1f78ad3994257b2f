import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseAssignment } from "../../cli/arguments.ts";
import { Failure } from "../../failure.ts";
import { signature } from "../../report/signature.ts";
import { violationsOf } from "../../schema/ajv.ts";
import { assign } from "../../schema/coerce.ts";
import { isPlainlyValid } from "../../schema/plainly-valid.ts";
import { describeViolations, validate, validateTyped } from "../../schema/validate.ts";

const SCHEMA = {
  type: "object",
  $defs: {
    Id: { type: "integer" },
    Node: {
      type: "object",
      properties: { size: { $ref: "#/$defs/Id" }, child: { $ref: "#/$defs/Node" } },
    },
    Loop: { anyOf: [{ $ref: "#/$defs/Loop" }, { type: "boolean" }] },
  },
  properties: {
    text: { type: "string" },
    int: { $ref: "#/$defs/Id" },
    num: { type: ["number", "null"] },
    flag: { anyOf: [{ type: "boolean" }, { type: "null" }] },
    maybeText: { anyOf: [{ type: "string" }, { type: "null" }] },
    either: { type: ["string", "integer"] },
    level: { enum: [1, 2, "3"] },
    tags: { type: "array", items: { type: "string" } },
    ints: {
      anyOf: [{ type: "array", items: { allOf: [{ $ref: "#/$defs/Id" }] } }, { type: "null" }],
    },
    rows: { type: "array", items: { $ref: "#/$defs/Node" } },
    tree: { $ref: "#/$defs/Node" },
    loop: { $ref: "#/$defs/Loop" },
    remote: { $ref: "http://127.0.0.1:1/never.json" },
    labels: { type: "object", additionalProperties: { type: "string" } },
    notes: { type: "object", additionalProperties: { $ref: "#/properties/text" } },
    "a.b": { type: "integer" },
  },
};
const typed = (...words: string[]) => assign(SCHEMA, words.map(parseAssignment));

Deno.test("types each value by its schema", () => {
  for (
    const [words, json] of [
      ["text=007", '{"text":"007"}'],
      ["text=true", '{"text":"true"}'],
      ['text={"a":1}', '{"text":"{\\"a\\":1}"}'],
      ["text=a=b", '{"text":"a=b"}'],
      ["text=\\@me", '{"text":"@me"}'],
      ["maybeText=1.10", '{"maybeText":"1.10"}'],
      ["maybeText=null", '{"maybeText":"null"}'],
      ["maybeText:=null", '{"maybeText":null}'],
      ["int=007", '{"int":7}'],
      ["int=9007199254740993", '{"int":9007199254740993}'],
      ["num=-.5 flag=False", '{"num":-0.5,"flag":false}'],
      ["num=null", '{"num":null}'],
      ["either=007", '{"either":"007"}'],
      ["either=7", '{"either":7}'],
      ["level=2", '{"level":2}'],
      ["level=3", '{"level":"3"}'],
      ["tags=1", '{"tags":["1"]}'],
      ["tags=a,b tags=[c]", '{"tags":["a,b","[c]"]}'],
      ["tags=[]", '{"tags":[]}'],
      ["ints=1 ints=2", '{"ints":[1,2]}'],
      ["tree.child.child.size=3 tree.size=1", '{"tree":{"child":{"child":{"size":3}},"size":1}}'],
      ["rows.1.size=2 rows.0.size=1", '{"rows":[{"size":1},{"size":2}]}'],
      ["rows[1].size=2 rows.0.size=1", '{"rows":[{"size":1},{"size":2}]}'],
      ["tags[0]=1 remote[0][0]=2 remote[1].a=3", '{"tags":["1"],"remote":[[2],{"a":3}]}'],
      ["labels.a[0]=1 page[size]=2", '{"labels":{"a[0]":"1"},"page[size]":2}'],
      ['rows={"size":1}', '{"rows":[{"size":1}]}'],
      ["loop=true remote=5", '{"loop":true,"remote":5}'],
      ["notes.app.name=1", '{"notes":{"app.name":"1"}}'],
      ["labels.app.name=1 a.b=2", '{"labels":{"app.name":"1"},"a.b":2}'],
      ["__proto__.x=1", '{"__proto__":{"x":1}}'],
    ]
  ) assert.equal(JSON.stringify(typed(...words!.split(" "))), json, words);
  assert.match(
    signature("t", SCHEMA),
    /^t\(text\?: string, int\?: integer, num\?: number \| null,/,
  );
});

Deno.test("names the mistake", async () => {
  assert.throws(() => typed("text=a", "text=b"), /text is given 2 times/);
  assert.throws(() => typed("rows.1.size=1"), /rows.0 is missing/);
  assert.throws(() => typed("tags:=[a]"), /tags is not JSON/);
  assert.throws(() => typed('tags=["a",'), /tags is not JSON/);
  assert.throws(() => typed("Anna"), /not of the form key=value/);
  const said = async (...words: string[]) =>
    describeViolations(await validateTyped(SCHEMA, typed(...words)));
  assert.equal(await said("int=seven"), 'int must be integer, not "seven"');
  assert.equal(await said("flag=maybe"), 'flag must be boolean, not "maybe"');
  assert.equal(await said("txet=a"), "txet is not in the schema (did you mean text?)");
  assert.equal(
    await said("rows.0.sise=1"),
    "rows.0.sise is not in the schema (did you mean size?)",
  );
  assert.equal(await said("labels.any=1", "remote=x", "int=9007199254740993"), "");
});

Deno.test("validates both drafts, and ignores what it does not know", async () => {
  const odd = { type: "string", format: "colour", "x-unit": "m", frobnicate: 1, pattern: "^\\_" };
  for (
    const [$schema, pair] of [
      ["http://json-schema.org/draft-07/schema#", { items: [odd, { type: "integer" }] }],
      ["https://json-schema.org/draft/2020-12/schema", { prefixItems: [odd, { type: "integer" }] }],
    ] as const
  ) {
    const schema = { $schema, $id: "urn:same", type: "object", properties: { pair } };
    assert.deepEqual(await validate(schema, { pair: ["_a", 1] }), []);
    assert.deepEqual((await validate(schema, { pair: ["a", "b"] })).map(({ path }) => path), [
      "pair.0",
      "pair.1",
    ]);
  }
});

Deno.test("text arrives as typed and integers with every digit", async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: "binary" }).filter((text) => !/^\\?@/.test(text)),
      fc.bigInt(),
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      (text, int, num) => {
        const sent = JSON.stringify(
          typed(`text=${text}`, `maybeText=${text}`, `int=${int}`, `num=${num}`),
        );
        assert.equal(
          sent,
          `{"text":${JSON.stringify(text)},"maybeText":${
            JSON.stringify(text)
          },"int":${int},"num":${num}}`,
        );
      },
    ),
    { seed: 3, numRuns: 500 },
  );
});

Deno.test("any words give arguments or a usage error", async () => {
  const word = fc.string({
    unit: fc.constantFrom(
      "tree",
      "rows",
      "tags",
      "int",
      "size",
      "0",
      "9",
      "e",
      ".",
      "=",
      ":",
      "[",
      "{",
      '"',
      "-",
    ),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(word, { maxLength: 3 }), async (words) => {
      try {
        await validateTyped(SCHEMA, typed(...words));
      } catch (error) {
        assert.ok(error instanceof Failure && error.code === "usage", String(error));
      }
    }),
    { seed: 3, numRuns: 2000 },
  );
});

Deno.test("what passes without Ajv, Ajv passes too", async () => {
  const small = fc.integer({ min: 0, max: 2 });
  const key = fc.constantFrom("a", "b");
  const { schema, value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      small,
      fc.constantFrom(null, true, 1.5, "", "é😀"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value")),
    ),
    child: fc.oneof({ maxDepth: 2 }, fc.boolean(), tie("schema")),
    schema: fc.record({
      type: fc.constantFrom("object", "array", "string", "integer", "number", ["null", "boolean"]),
      required: fc.uniqueArray(key),
      properties: fc.dictionary(key, tie("child")),
      additionalProperties: tie("child"),
      items: tie("child"),
      $ref: fc.constant("#/$defs/Short"),
      exclusiveMinimum: small,
      minimum: small,
      maxLength: small,
      minItems: small,
    }, { requiredKeys: [] }).map((made) => ({ ...made, $defs: { Short: { pattern: "^.{2}$" } } })),
  }));
  let accepted = 0;
  await fc.assert(
    fc.property(schema, fc.array(value, { minLength: 20, maxLength: 20 }), (made, values) => {
      for (const one of values.filter((one) => isPlainlyValid(made, one))) {
        accepted++;
        assert.deepEqual(violationsOf(made as Record<string, unknown>, one), []);
      }
    }),
    { seed: 3, numRuns: 100 },
  );
  assert.ok(accepted > 100);
});

Deno.test("refuses what the schema refuses, and nothing else", async () => {
  const said = async (field: object, value: unknown) =>
    describeViolations(await validateTyped({ properties: { a: field } }, { a: value }));
  const remote = { $ref: "http://127.0.0.1:1/never.json" };
  const dated = (format: string) => ({ type: "string", format });
  const cases: [object, unknown, string][] = [
    [{ multipleOf: 0.01 }, 19.99, ""],
    [{ multipleOf: 0.01 }, 1234567.07, ""],
    [{ multipleOf: 0.01 }, 19.995, "a must be a multiple of 0.01"],
    [{ multipleOf: 2 }, 1e12 + 1, "a must be a multiple of 2"],
    [{ type: "string", pattern: "(?i)^abc$" }, 1, "a must be string, not 1"],
    [{ properties: { b: { type: "str" } }, required: ["b"] }, {}, "a.b is required"],
    [{ type: "integer", minimum: "1", enum: null }, "x", 'a must be integer, not "x"'],
    [{ oneOf: [dated("date"), dated("date-time")] }, "2026-07-28", ""],
    [{ oneOf: [dated("date"), dated("date-time")] }, 1, "a must be string, not 1"],
    [{ oneOf: [remote, remote] }, 1, ""],
    [{ not: { pattern: "(?i)^abc$" } }, "x", ""],
    [{ properties: { b: {} }, required: ["c"] }, { c: 1 }, ""],
    [{ patternProperties: { "^x_": {} } }, { x_1: 1 }, ""],
    [{ anyOf: [{ patternProperties: { "^x_": {} } }] }, { y: 1 }, "a.y is not in the schema"],
    [{ patternProperties: { "^x_": {} }, additionalProperties: true }, { y: 1 }, ""],
  ];
  for (const [field, value, expected] of cases) {
    assert.equal(await said(field, value), expected, JSON.stringify(field));
  }
});
