/** Nothing here is timed: an input either would never end, or has its reads counted. */
import assert from "node:assert/strict";
import { Ajv2020 } from "ajv/dist/2020.js";
import * as fc from "fast-check";
import type { JsonObject } from "../../protocol/json.ts";
import { sampleArguments } from "../../schema/sample.ts";
import { describeViolations, validate, validateTyped } from "../../schema/validate.ts";
import { schemaChanges } from "../../verify/diff/schema-changes.ts";
import { mcplab, scratch } from "../support/process.ts";
import { GOOD_TOOL, soundServer } from "../verify/check-setup.ts";

const range = (length: number) => [...Array(length).keys()];
const ref = (name: string) => ({ $ref: `#/$defs/${name}` });
const beside = (a: unknown, more = {}) => ({
  type: "object",
  properties: { a, n: { type: "integer" } },
  ...more,
});
const N = 'n must be integer, not "x"';
const TITLE = `${"a".repeat(59)}!`;
const WORDS = "^([A-Za-z0-9]+ ?)*$";

/** What is said of `a`, and what was skipped. The fault in `n` must always be found. */
async function said(field: unknown, a: unknown, more = {}) {
  const skipped: string[] = [];
  const found = await validateTyped(beside(field, more), { a, n: "x" }, (one) => skipped.push(one));
  assert.equal(describeViolations(found.filter(({ path }) => path === "n")), N);
  return [describeViolations(found.filter(({ path }) => path !== "n")), skipped.join("; ")];
}

function counted<T extends object>(items: T[]) {
  const counter = { reads: 0 };
  const get = (target: object, key: PropertyKey) => (counter.reads++, Reflect.get(target, key));
  return [new Proxy(items.map((item) => new Proxy(item, { get })), { get }), counter] as const;
}

Deno.test("a keyword that cannot be used is named, and the rest holds", async () => {
  const python = { "(?P<k>x)": { type: "string" }, "^y": { type: "string" } };
  const rows: [field: unknown, value: unknown, RegExp, skipped: RegExp][] = [
    [
      { patternProperties: python, additionalProperties: false },
      { x: "", y: 1 },
      /^a\.y must be string, not 1$/,
      /the pattern "\(\?P<k>x\)".*additionalProperties/,
    ],
    [null, 1, /^$/, /null, which is not a schema/],
    [{ pattern: "\\Aab\\Z" }, "ab", /^$/, /JavaScript cannot read/],
    [{ anyOf: [null, { type: "string" }] }, 1, /^$/, /not a schema/],
    [{ anyOf: [], minimum: 2 }, 1, /must be >= 2/, /anyOf: \[\]/],
    [{ required: true, type: "object" }, 1, /must be object/, /required: true/],
    [{ not: { $ref: "urn:elsewhere" } }, 1, /^$/, /not, which depends/],
    [{ $dynamicRef: "#a" }, 1, /^$/, /\$dynamicRef/],
    [{ $ref: "#/properties/a" }, 1, /^$/, /leads back to itself/],
    [{ $id: "no uri", $anchor: "1", enum: [{ valueOf: 1 }] }, { valueOf: 2 }, /one of/, /^$/],
    [{ properties: { unused: { type: "str" } } }, {}, /^$/, /^$/],
  ];
  for (const [field, value, violations, skipped] of rows) {
    const [found, told] = await said(field, value);
    assert.match(found!, violations, JSON.stringify(field));
    assert.match(told!, skipped, JSON.stringify(field));
  }
});

Deno.test("a union of thousands is checked", async () => {
  const consts = { oneOf: range(4000).map((n) => ({ const: `v${n}`, title: `${n}` })) };
  assert.deepEqual(await said(consts, "v3999"), ["", ""]);
  assert.match((await said(consts, "w"))[0]!, /^a must be one of "v0",.{0,300}…, not "w"$/);
  const anyOf = range(4000).map((n) => ({
    properties: { kind: { const: n } },
    required: [`k${n}`],
  }));
  assert.deepEqual(await said({ anyOf }, { kind: 7 }), ["a.k7 is required", ""]);
});

Deno.test("a pattern that backtracks gives its verdict, or is given up aloud", async () => {
  assert.deepEqual(await said({ pattern: WORDS }, TITLE), [`a must match pattern "${WORDS}"`, ""]);
  const keyed = await said({ patternProperties: { [WORDS]: {} } }, { [TITLE]: 1 });
  assert.deepEqual(keyed, [`a.${TITLE} is not in the schema`, ""]);
  for (const [pattern, good] of [["^(?!x)", "a"], ["^(.)\\1", "aa"], ["(?<=a)b", "ab"]]) {
    assert.deepEqual(await said({ pattern }, good), ["", ""]);
    assert.match((await said({ pattern }, "xb"))[0]!, /must match pattern/);
  }
  const [found, skipped] = await said({ pattern: `(?!x)${WORDS}` }, TITLE);
  assert.equal(found, "");
  assert.match(skipped!, /the pattern .* after 2 s/);

  const [old, now] = [beside({ enum: [TITLE] }), beside({ type: "string", pattern: WORDS })];
  assert.match(schemaChanges("", "input", old, now)[0]!.message, /no longer accepts "a+!"/);
  for (const pattern of ["^(x+x+)+y$", "(((a{999}){999}){999}){999}", "a{1,2000000000}"]) {
    const schema = beside({ type: "string", minLength: 90, pattern });
    assert.equal(typeof sampleArguments(schema, "full")?.a, "string", pattern);
  }
});

Deno.test("references and unions that double at each level give their verdict", async () => {
  for (const keyword of ["anyOf", "allOf", "oneOf"]) {
    const levels = range(60).map((
      n,
    ) => [`d${n}`, { [keyword]: [ref(`d${n + 1}`), ref(`d${n + 1}`)] }]);
    const d60 = { type: "object", patternProperties: { "^x": {} } };
    const $defs = { ...Object.fromEntries(levels), d60 };
    assert.deepEqual(await said(ref("d0"), 1, { $defs }), ["a must be object, not 1", ""]);
  }
  const node = (op: string) => ({
    properties: { of: ref("e"), op: { const: op } },
    type: "object",
  });
  const $defs = { e: { anyOf: [node("not"), node("neg")] } };
  const deep = range(60).reduce((of: object) => ({ of, op: "neg" }), { op: "neg" });
  assert.deepEqual(await said(ref("e"), deep, { $defs }), ["", ""]);
  const chain = Object.fromEntries(range(20_000).map((n) => [`d${n}`, ref(`d${n + 1}`)]));
  assert.equal(sampleArguments({ ...ref("d0"), $defs: chain }, "full"), undefined);
});

Deno.test("uniqueItems, an enum and the diff of a union read each item a few times", async () => {
  const size = 4000;
  const [rows, ofRows] = counted(range(size).map((id) => ({ id })));
  assert.deepEqual(await validate({ uniqueItems: true }, rows), []);
  assert.ok(ofRows.reads < 50 * size, `${ofRows.reads}`);
  assert.match((await said({ uniqueItems: true }, [{ a: 1, b: 2 }, { b: 2, a: 1 }]))[0]!, /twice/);

  const [values, ofValues] = counted(range(size).map((id) => ({ id })));
  assert.deepEqual(
    await validate({ items: { enum: values } }, range(size).map((id) => ({ id }))),
    [],
  );
  assert.ok(ofValues.reads < 50 * size, `${ofValues.reads}`);

  const tagged = (n: number) => ({
    type: "object",
    properties: { k: { const: n } },
    required: ["k"],
  });
  for (const branch of [(n: number): object => ({ const: n }), tagged]) {
    const [oneOf, ofBranches] = counted(range(size).map(branch));
    const changes = schemaChanges(
      "",
      "input",
      beside({ oneOf }),
      beside({ oneOf: oneOf.slice(1) }),
    );
    assert.match(
      changes.map(({ message }) => message).join(),
      /^It no longer accepts (.* k=)?0\.$/,
    );
    assert.ok(ofBranches.reads < 1000 * size, `${ofBranches.reads}`);
  }
});

Deno.test("cutting a schema into parts changes no verdict", async () => {
  const ajv = new Ajv2020({ strict: false, meta: false, validateSchema: false });
  const atom = fc.constantFrom(null, 1, 2, "a", "b");
  const key = fc.constantFrom("a", "b");
  const { schema, value } = fc.letrec((tie) => {
    const child = fc.oneof(
      { maxDepth: 1 },
      fc.constantFrom(ref("D"), { type: "object" }),
      tie("schema"),
    );
    const union = fc.tuple(fc.array(child, { minLength: 1, maxLength: 2 }), fc.constantFrom(0, 20))
      .map(([some, count]) => [...some, ...range(count).map((n) => ({ const: n }))]);
    const keywords = {
      const: atom,
      enum: fc.array(atom, { minLength: 1, maxLength: 3 }),
      uniqueItems: fc.boolean(),
      required: fc.uniqueArray(key),
      properties: fc.dictionary(key, child),
      items: child,
      not: child,
      anyOf: union,
      oneOf: union,
      unevaluatedProperties: fc.constant(false),
      $ref: fc.constant("#/$defs/D"),
    };
    const entry = fc.oneof(
      ...Object.entries(keywords).map(([k, v]) => fc.tuple(fc.constant(k), v)),
    );
    return {
      schema: fc.array(entry, { minLength: 1, maxLength: 3 }).map(Object.fromEntries),
      value: fc.oneof(
        { maxDepth: 2 },
        atom,
        fc.array(tie("value"), { maxLength: 2 }),
        fc.dictionary(key, tie("value"), { noNullPrototype: true }),
      ),
    };
  });
  await fc.assert(
    fc.asyncProperty(
      schema,
      fc.array(value, { minLength: 20, maxLength: 20 }),
      async (made, all) => {
        const whole = { ...made as JsonObject, $defs: { D: { properties: { a: { const: 1 } } } } };
        const check = ajv.compile(whole);
        for (const one of all) assert.equal((await validate(whole, one)).length === 0, check(one));
      },
    ),
    { seed: 3, numRuns: Number(Deno.env.get("MCPLAB_RUNS") ?? 150) },
  );
});

Deno.test("call, ask, test and check say what they skipped", async () => {
  const name = { type: "string", description: "A full name", pattern: "(?i)^[a-z]+$" };
  const inputSchema = { type: "object", properties: { name }, required: ["name"] };
  const outputSchema = { type: "object", patternProperties: { "(?P<k>x)": {} } };
  using server = soundServer({
    "tools/list": () => ({ tools: [{ ...GOOD_TOOL, inputSchema, outputSchema }] }),
    "tools/call": () => ({ content: [], structuredContent: { x: 1 } }),
  });
  const cwd = scratch({
    "a.mcp.yaml":
      "tests:\n  - name: a\n    steps:\n      - call: find_user\n        with: { name: Ada }\n",
  });
  const run = (...args: string[]) => mcplab([...args, "--url", server.url], { cwd });
  const [call, ask, test, check] = await Promise.all([
    run("call", "find_user", "name=Ada"),
    run("ask", 'Find the user "Ada"'),
    run("test", "a.mcp.yaml"),
    run("check", "--probe"),
  ]);
  for (const { code, stderr } of [call, ask, test]) {
    assert.match(stderr, /input schema of find_user, this was not checked: the pattern "\(\?i\)/);
    assert.equal(code, 0);
  }
  for (const text of [call.stderr, test.stderr, check.stdout]) {
    assert.match(text.replace(/\s+/g, " "), /output schema of find_user, this was not checked/);
  }
  assert.match(check.stdout, /unportable-schema.*patternProperties/s);
  assert.match(check.stdout, /note +unchecked-schema/);
});
