import assert from "node:assert/strict";
import * as fc from "fast-check";
import { canonicalJson, type JsonObject, parseJson } from "../../protocol/json.ts";
import { Cell, jsonTextOf, valueOf } from "../../ui/page/forms/cell.ts";
import { draftOf, markedSecrets, restore } from "../../ui/page/forms/drafts.ts";
import { FormState } from "../../ui/page/forms/form-state.ts";
import { keysOf, type Plan, Planner } from "../../ui/page/forms/plan.ts";
import { formCases } from "../support/form-cases.ts";

const object = (properties: JsonObject, ...required: string[]) => ({
  type: "object",
  properties,
  required,
});
const member = (cell: Cell, key: string) => cell.members([key]).listed[0]!;
const reloaded = (cell: Cell, marked: string[] = []) =>
  restore(new Cell(), JSON.parse(JSON.stringify(draftOf(cell, new Set(marked)))));

/** Goes through the cells as the page does, and gives the keys of those that only JSON can show. */
function draw(planner: Planner, plan: Plan, cell: Cell): string[] {
  cell.fields = 1;
  const variant = planner.variantFor(plan, cell);
  if (!variant) return [cell.key.value];
  const { control, shape } = variant;
  const below = (schema: unknown, child: Cell) => draw(planner, planner.planOf(schema), child);
  if (control === "array") {
    return cell.cells.flatMap((item, index) =>
      below(shape.prefixItems?.[index] ?? shape.items, item)
    );
  }
  if (control !== "object" || cell.content.value.type !== "object") return [];
  const { listed, others } = cell.members(keysOf(shape));
  return [
    ...listed.flatMap((one) => below(shape.properties.get(one.key.value), one)),
    ...others.flatMap((one) => shape.extra ? below(shape.extra, one) : [one.key.value]),
  ];
}

function drawn(form: FormState) {
  return draw(form.planner.value, form.planner.value.top, form.root);
}

function assertKept(form: FormState, value: JsonObject) {
  const expected = JSON.stringify(value);
  assert.equal(JSON.stringify(form.read()), expected);
  form.switchView();
  form.root.set({ type: "json", text: jsonTextOf(form.root) });
  assert.equal(JSON.stringify(form.read()), expected);
  form.switchView();
  drawn(form);
  assert.equal(JSON.stringify(form.read()), expected);
}

Deno.test("a value that fits has a control for each part, and outlasts JSON, a reload and another schema", async () => {
  await fc.assert(
    fc.property(formCases, formCases, ({ schema, value }, other) => {
      const form = new FormState(schema);
      form.fill(value);
      assert.deepEqual(drawn(form), []);
      assertKept(form, value);
      assert.equal(JSON.stringify(valueOf(reloaded(form.root))), JSON.stringify(value));
      form.useSchema(other.schema);
      drawn(form);
      assertKept(form, value);
    }),
    { seed: 3, numRuns: 300 },
  );
});

Deno.test("keys and values that the schema does not allow are kept", async () => {
  await fc.assert(
    fc.property(
      formCases,
      fc.array(fc.jsonValue(), { minLength: 5 }),
      ({ schema, value }, wrong) => {
        const keys = [...Object.keys(value).slice(0, 4), "unlisted"];
        const given = Object.fromEntries(keys.map((key, index) => [key, wrong[index]]));
        const form = new FormState(schema);
        form.fill(given);
        drawn(form);
        assertKept(form, given);
      },
    ),
    { seed: 3, numRuns: 200 },
  );
});

Deno.test("a new form holds only required objects and constants, and defaults where asked", () => {
  const schema = object(
    {
      limit: { default: 5 },
      version: { const: 2 },
      to: object({ zip: {} }, "zip"),
      self: { $ref: "#" },
    },
    ...["version", "to", "self"],
  );
  assert.equal(canonicalJson(new FormState(schema).read()?.to), "{}");
  assert.deepEqual(Object.keys(new FormState(schema).read()!), ["version", "to", "self"]);
  const asked = object({ a: { default: 1 }, b: { default: 2 }, c: {} });
  assert.deepEqual(new FormState(asked, { withDefaults: true, given: { b: 3 } }).read(), {
    a: 1,
    b: 3,
  });
});

Deno.test("a number is read as people type it, and other text is refused and kept", () => {
  const form = new FormState(object({ n: { type: "number" } }));
  drawn(form);
  const cell = member(form.root, "n");
  for (
    const [text, json] of [[" +007 ", "7"], [".5", "0.5"], ["1e999", "1e999"], [" ", undefined]]
  ) {
    cell.set({ type: "number", text: text! });
    assert.equal(JSON.stringify(form.read()!.n), json);
  }
  for (const text of ["1,5", "1 000", "0x10", "NaN", "null", '"1"', "-"]) {
    cell.set({ type: "number", text });
    form.switchView();
    assert.deepEqual(
      [
        form.read(),
        cell.problems.value,
        form.isJson.value,
        member(reloaded(form.root), "n").content.value,
      ],
      [undefined, ["This is not a number."], false, { type: "number", text }],
    );
  }
});

Deno.test("each kind of union gets the choices that a person would expect", () => {
  const labels = (schema: JsonObject) => {
    const { variants, tag } = new Planner(schema).planOf(schema);
    return [variants.map(({ label }) => label), tag].flat().filter(Boolean).join("; ");
  };
  const pet = (kind: string) => object({ name: { type: "string" }, kind: { const: kind } });
  const expected: [JsonObject, string][] = [
    [{ anyOf: [{ type: "string" }, { type: "null" }] }, "string"],
    [{ type: ["string", "integer", "null"] }, "string; integer"],
    [{ anyOf: [{ type: "string", format: "uri" }, { type: "string", maxLength: 0 }] }, "string"],
    [{ anyOf: [{ const: "auto" }, { type: "integer" }, { const: "max" }] }, "enum; integer"],
    [{ anyOf: [{ oneOf: [pet("cat"), pet("dog")] }, { type: "null" }] }, "cat; dog; kind"],
    [{ ...object({ kind: { enum: ["a", "b"] } }), oneOf: [pet("a"), pet("b")] }, "a; b; kind"],
    [{ ...object({ a: {}, b: {} }), anyOf: [{ required: ["a"] }, { required: ["b"] }] }, "object"],
    [{ anyOf: [object({ a: {} }), { title: "B", ...object({ b: {} }) }] }, "{ a }; B"],
    [{ anyOf: [{ $ref: "#" }, { $ref: "#/nowhere" }] }, "any"],
  ];
  assert.deepEqual(expected.map(([schema]) => labels(schema)), expected.map(([, text]) => text));
});

Deno.test("a violation goes to the deepest field that is drawn, until that is edited", () => {
  const form = new FormState(object({ a: object({ c: {} }), "a.b": { type: "array" }, free: {} }));
  form.fill({ a: {}, "a.b": [1, 2], free: { x: [1] } });
  drawn(form);
  const paths = ["a.c", "a.b.1", "free.x.0", "other"];
  form.showViolations(paths.map((path) => ({ path, message: "is wrong" })));
  const { root } = form;
  const cells = [
    member(member(root, "a"), "c"),
    member(root, "a.b").cells[1]!,
    member(root, "free"),
    root,
  ];
  const shown = () => cells.map(({ problems }) => problems.value.join());
  assert.deepEqual(shown(), [
    "This is wrong.",
    "This is wrong.",
    "x.0 is wrong.",
    "other is wrong.",
  ]);
  cells[0]!.setValue(1);
  assert.deepEqual(shown(), ["", "This is wrong.", "x.0 is wrong.", ""]);
});

Deno.test("a draft holds no secret, whether it was typed in a field or as JSON", () => {
  const marked = markedSecrets(object({
    word: { anyOf: [{ type: "string", format: "password" }, { type: "null" }] },
    deep: object({ words: { type: "array", items: { writeOnly: true } } }),
  }));
  const text = `{"query": "kept", "max_tokens": 5, "word": "hush", "deep": {"words": ["hush"]},
    "env": {"GITHUB_TOKEN": "hush"}, "headers": [{"name": "Authorization", "value": "hush"}]}`;
  const kept = {
    query: "kept",
    max_tokens: 5,
    deep: {},
    env: {},
    headers: [{ name: "Authorization" }],
  };
  const cell = new Cell(undefined, "", parseJson(text));
  assert.deepEqual(valueOf(reloaded(cell, marked)), kept);
  cell.set({ type: "json", text });
  assert.deepEqual(valueOf(reloaded(cell, marked)), kept);
  for (
    const unfinished of [
      '{"apiKey": "hush',
      '{"word" "hush',
      "{password: hush",
      '{"password" "hush"}',
    ]
  ) {
    cell.set({ type: "json", text: unfinished });
    assert.equal(jsonTextOf(reloaded(cell, marked)), "");
  }
  cell.set({ type: "json", text: '{"query": "kept' });
  assert.equal(jsonTextOf(reloaded(cell, marked)), '{"query": "kept');
});
