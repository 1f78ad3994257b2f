/** A negative expectation never passes while the forbidden value is there. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mismatches } from "../../verify/test/match.ts";
import { StepFailure } from "../../verify/test/result.ts";
import { YamlFile } from "../../verify/test/yaml.ts";

const RUNS = { seed: 20270104, numRuns: 500 };

/** The pattern is read as a test file's is. A refusal does not pass. */
function passes(pattern: string, actual: unknown) {
  const { value } = new YamlFile("a", `pattern: ${pattern}`) as { value: { pattern: unknown } };
  try {
    return mismatches(value.pattern, actual, { at: [], name: "result" }).length === 0;
  } catch (error) {
    if (error instanceof StepFailure) return false;
    throw error;
  }
}

const scalar = fc.oneof(
  fc.integer(),
  fc.integer().map((cents) => cents / 100),
  fc.boolean(),
  fc.constantFrom("Anna", "Größe", "a b"),
);
const step = fc.constantFrom("user", "items", "x", 0);
const nested = (value: unknown, steps: (string | number)[]) =>
  steps.reduceRight(
    (inner, step) => step === 0 ? [inner, { filler: "-" }] : { filler: "-", [step]: inner },
    value,
  );

Deno.test("$not fails for the forbidden value in any type and at any depth", async () => {
  const forms = fc.constantFrom(
    (value: string) => `{ $not: ${value} }`,
    (value: string) => `{ $not: { $exact: ${value} } }`,
    (value: string) => `{ $not: { $contains: ${value} } }`,
    (value: string) => `{ $each: { $not: ${value} } }`,
    (value: string) => `{ $not: { owner: ${value} } }`,
    (value: string) => `{ $not: { $contains: { owner: ${value} } } }`,
    (value: string) => `{ owner: { $not: ${value} } }`,
  );
  const steps = fc.array(step, { maxLength: 3 });
  const booleans = fc.tuple(fc.boolean(), fc.boolean(), fc.boolean());
  await fc.assert(
    fc.property(scalar, forms, steps, steps, booleans, (value, form, outer, inner, choices) => {
      const [isQuoted, isText, isJson] = choices;
      const pattern = form(isQuoted ? `"${value}"` : String(value));
      const way = pattern.includes("owner") ? [...outer, "owner", ...inner] : inner;
      const actual = nested(isText ? String(value) : value, way);
      assert.ok(!passes(pattern, isJson ? JSON.stringify(actual) : actual));
    }),
    RUNS,
  );
});

Deno.test("$exists: false fails for the field at any depth, however its path is written", async () => {
  const forms = fc.constantFrom<((steps: (string | number)[]) => string)[]>(
    () => "password",
    (steps) => [...steps, "password"].join("."),
    (steps) => ["result", ...steps, "password"].join(".").replaceAll(".0", "[0]"),
    (steps) => [...steps, "password"].join("/"),
  );
  await fc.assert(
    fc.property(
      fc.jsonValue(),
      fc.array(step, { maxLength: 4 }),
      forms,
      (password, steps, form) => {
        assert.ok(!passes(`{ "${form(steps)}": { $exists: false } }`, nested({ password }, steps)));
      },
    ),
    RUNS,
  );
});

Deno.test("a negative expectation at the right place passes for any other value", async () => {
  await fc.assert(
    fc.property(scalar, scalar, (forbidden, other) => {
      fc.pre(forbidden !== other);
      const not = `{ $not: { $contains: { owner: ${forbidden} } } }`;
      const pattern = `{ a: { $not: ${forbidden} }, list: ${not}, password: { $exists: false } }`;
      assert.ok(passes(pattern, { a: other, list: [{ owner: other }] }));
    }),
    RUNS,
  );
});

Deno.test("a negative expectation does not pass for a part, a spelling or a slip", () => {
  const rows: [string, unknown, boolean][] = [
    ["{ $not: Anna }", "Anna Keller", false],
    ["{ $not: { $exact: Anna } }", "Anna Keller", true],
    ["{ $not: Anna }", "Annabel", true],
    ["{ $not: 1 }", "1.5", true],
    ['{ $not: "" }', "a b", true],
    ["{ $not: { $contains: Anna } }", ["Anna Keller"], false],
    ["{ $not: [admin] }", ["admin", "user"], false],
    ["{ $not: { $exact: [admin] } }", ["admin", "user"], true],
    ["{ $not: [] }", ["admin"], true],
    ["{ $exact: { a: { $not: { role: admin } } } }", { a: { role: "admin", id: 1 } }, false],
    ["{ $not: { $contains: { rol: admin } } }", [{ role: "admin" }], false],
    ["{ password: { $exists: false } }", { body: '{"password":"x"}' }, false],
    ["{ $not: { $contains: Zo\u00eb } }", "Zoe\u0308 left", false],
    ["{ $not: { $contains: Zo\u00eb } }", String.raw`{"name": "Zo\u00eb"}`, false],
    ["{ $not: { $matches: Zo\u00eb } }", String.raw`{"name": "Zo\u00eb"}`, false],
    [
      String.raw`{ $not: { $contains: 'C:\Users' } }`,
      JSON.stringify([String.raw`C:\Users`]),
      false,
    ],
    ["{ $not: { $matches: /error/i } }", "An Error came", false],
    [String.raw`{ $not: { $matches: '\/tmp\/' } }`, "tmp", true],
  ];
  for (const [pattern, actual, expected] of rows) {
    assert.equal(passes(pattern, actual), expected, pattern);
  }
});
