import assert from "node:assert/strict";
import { renderFindings } from "../../report/findings.ts";
import { textStyle } from "../../report/text-style.ts";
import { reviewCatalog } from "../../verify/check/review.ts";
import { RULES } from "../../verify/check/rules.ts";
import { similarTools } from "../../verify/check/similar.ts";
import { ROOT } from "../support/process.ts";
import { checkWith, GOOD_TOOL } from "./check-setup.ts";

const tool = (changes: object) => [{ ...GOOD_TOOL, ...changes }];
const input = (changes: object) => tool({ inputSchema: { ...GOOD_TOOL.inputSchema, ...changes } });
const parameter = (schema: object, more = {}) =>
  input({ properties: { p: { description: "P", ...schema } }, ...more });
const described = (description: string) => tool({ description });
const many = (count: number, words: string = "") =>
  Array.from(
    { length: count },
    (_, n) => ({ ...GOOD_TOOL, name: `t_${n}`, description: `Tool ${n}. ${words}` }),
  );
const said = async (tools: object[]) =>
  (await checkWith({ "tools/list": () => ({ tools }) }, { protocol: "legacy" })).said;

Deno.test("each fault of a catalog gives one finding, at its place", async () => {
  const P = String.raw`tool find_user inputSchema\.properties\.p`;
  const rows: [object[], string][] = [
    [tool({ inputSchema: {} }), "error invalid-item .*inputSchema.type"],
    [
      tool({ annotations: { readOnlyHint: "true" } }),
      "error invalid-item .*annotations.readOnlyHint",
    ],
    [tool({ outputSchema: { type: "array" } }), "error invalid-item .*outputSchema.type"],
    [[GOOD_TOOL, GOOD_TOOL], "error duplicate-name tool find_user"],
    [parameter({ type: "str" }), `error invalid-schema ${P}.type`],
    [parameter({ type: "string", required: true }), `error invalid-schema ${P}.required`],
    [parameter({ $ref: "#/$defs/gone" }), `error invalid-schema ${P}.\\$ref`],
    [parameter({ type: "string", pattern: "[a" }), `error invalid-schema ${P}.pattern`],
    [
      tool({ outputSchema: { type: "object", properties: { a: "string" } } }),
      "error invalid-schema .*outputSchema.properties",
    ],
    [parameter({ type: "string", pattern: "(?P<a>.)" }), "warning unportable-schema"],
    [parameter({ $ref: "https://example.com/p.json" }), "warning unportable-schema"],
    [parameter({ type: "integer", minimum: 2, maximum: 1 }), "warning impossible-schema"],
    [parameter({ type: "string", enum: [1, 2] }), "warning impossible-schema"],
    [input({ required: ["nmae"] }), "warning unknown-required .*did you mean name"],
    [input({ required: ["id"], additionalProperties: false }), "error unknown-required"],
    [parameter({ type: "integer", default: "10" }), `warning invalid-default ${P}.default`],
    [
      parameter({ $ref: "#/$defs/e", default: "c" }, { $defs: { e: { enum: ["a"] } } }),
      "warning invalid-default",
    ],
    [
      parameter({ type: "string", default: "a" }, { required: ["p"] }),
      `warning required-with-default ${P}`,
    ],
    [
      input({ $defs: { a: { $ref: "#/$defs/b" }, b: { $ref: "#/$defs/a" } } }),
      "warning unused-definitions tool find_user inputSchema: .*which is \\d\\d%",
    ],
    [
      [{ ...input({ definitions: { a: {} } })[0], description: "word ".repeat(100) }],
      "note unused-definitions",
    ],
    [parameter({}), `warning untyped-parameter ${P}`],
    [
      parameter({ type: "array", items: { type: "object", properties: { q: {} } } }),
      `warning untyped-parameter ${P}.items.properties.q`,
    ],
    [parameter({ type: "string", description: " " }), `note undescribed-parameter ${P}`],
    [described(" "), "warning missing-description"],
    [
      [GOOD_TOOL, ...tool({ name: "lookup", description: "Finds the user by name" })],
      "warning similar-descriptions .*lookup",
    ],
    [tool({ annotations: { title: "Find" } }), "note missing-annotations"],
    [
      described("Add.\u{e0068}\u{e0069}"),
      'error hidden-characters tool find_user description: .*hidden text "hi"',
    ],
    [
      parameter({ type: "string", description: "a\u202eb" }),
      `error hidden-characters ${P}.description`,
    ],
    [described("a\u200bb"), "warning hidden-characters .*U\\+200B"],
    [tool({ name: "users.find" }), "warning tool-name .*users_find"],
    [tool({ name: "x".repeat(65) }), "warning tool-name"],
    [parameter({ type: "array" }), `warning openai-schema ${P}`],
    [input({ anyOf: [{ required: ["name"] }] }), "warning openai-schema .*anyOf at the root"],
    [tool({ inputSchema: { type: "object" } }), "warning openai-schema .*without properties"],
    [many(129), "warning too-many-tools"],
    [described("word ".repeat(2000)), "note token-cost tool find_user"],
    [many(20, "word ".repeat(600)), "warning token-cost tools/list"],
  ];
  for (const [tools, expected] of rows) {
    assert.match(await said(tools), new RegExp(`^${expected}.*$`));
  }
});

Deno.test("what only looks like a fault gives none", async () => {
  const pair = (
    a: string,
    first: string,
    b: string,
    second: string,
  ) => [...tool({ name: a, description: first }), ...tool({ name: b, description: second })];
  const rows = [
    described(
      "👩‍👩‍👧 ❤️ 1️⃣ 🏳️‍🌈 👩🏽‍💻 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f} می\u200cخواهم \u200f\r\n\t",
    ),
    tool({ inputSchema: { type: "object", additionalProperties: false } }),
    tool({
      description: "Find.\n\nArgs:\n    q (str): The words",
      inputSchema: { type: "object", properties: { q: { type: "string" } } },
    }),
    input({
      properties: {
        required: { type: "string", description: "R" },
        type: { enum: [1], description: "T" },
      },
    }),
    parameter({ anyOf: [{ type: "string" }, { type: "null" }], default: null }),
    parameter({
      type: "string",
      nullable: true,
      default: null,
      pattern: "^\\-\\_$",
      format: "odd",
      "x-own": 1,
    }),
    parameter({ type: "object", default: { type: "str", required: 1 } }),
    parameter({
      type: "object",
      properties: { a: { type: "string" } },
      oneOf: [{ required: ["a"], properties: { a: { minLength: 1 } } }, {
        not: { required: ["a"] },
      }],
    }),
    parameter({ type: "object", additionalProperties: { type: "string" }, required: ["en"] }),
    parameter({ type: "array", items: { $ref: "#" }, default: [{}] }),
    pair(
      "to_f",
      "Convert from Celsius to Fahrenheit.",
      "to_c",
      "Convert from Fahrenheit to Celsius.",
    ),
    pair("get_user", "Get a user.", "get_users", "Get the users."),
    pair(
      "list_open",
      "List all open issues of one repository, newest first.",
      "list_closed",
      "List all closed issues of one repository, newest first.",
    ),
    parameter({ $ref: "#/$defs/a/properties/b" }, {
      $defs: { a: { properties: { b: { $ref: "#/$defs/c~1d" } } }, "c/d": { type: "string" } },
    }),
    parameter({ $ref: "#a" }, { $defs: { b: { $anchor: "a", type: "string" } } }),
    many(128),
  ];
  for (const tools of rows) assert.equal(await said(tools), "");
});

async function report(tools: object[]) {
  const result = await checkWith({ "tools/list": () => ({ tools }) }, { protocol: "legacy" });
  return { ...result, text: renderFindings(result, textStyle(false, 100)) };
}

Deno.test("one fact in 104 places is one entry, and is counted once", async () => {
  const { text, findings } = await report(
    many(104).map((one, n) => ({
      ...one,
      inputSchema: parameter({ type: n % 2 ? "string" : "integer", default: null })[0]!.inputSchema,
    })),
  );
  assert.equal(findings.length, 104);
  assert.match(text, /warning invalid-default \(104\)\n.*t_0.*\n.*\n.*t_2.*, and 101 more\n/);
  assert.match(text, /\n0 errors, 1 warning, 0 notes, in 104 places/);
  assert.ok(text.split("\n").length < 15, text);
});

Deno.test("a long report is shortened to 60 lines, and its errors last", async () => {
  const { text } = await report(
    many(100).map((one, n) => ({
      ...one,
      name: `t.${n}`,
      inputSchema: parameter({ type: n < 8 ? `bad${n}` : "string", default: n })[0]!.inputSchema,
    })),
  );
  assert.ok(text.split("\n").length <= 60, text);
  assert.equal(text.match(/It is "bad\d"/g)?.length, 8);
  assert.match(text, /^error invalid-schema \(8\).*^warning tool-name \(100\).*^8 errors/ms);
});

Deno.test("a catalog alone gives each tool its findings and its cost", async () => {
  const tools = [GOOD_TOOL, { ...GOOD_TOOL, name: "a b", description: "" }];
  const review = await reviewCatalog({ tools, prompts: [{ name: "p" }] });
  assert.deepEqual(review.tools.map(({ findings }) => findings.map(({ rule }) => rule)), [
    [],
    ["tool-name", "missing-description"],
  ]);
  assert.deepEqual(review.findings.map(({ subject }) => subject), ["prompt p"]);
  // The two definitions are 157 and 130 bytes long.
  assert.deepEqual([review.tools.map(({ tokens }) => tokens), review.tokens], [[36, 30], 65]);
});

Deno.test("twins are found among 5,000 tools that share most of their words", () => {
  const tools = Array.from({ length: 5000 }, (_, n) => ({
    name: `t${n}`,
    description: `Gives the record of kind k${n} from store s${n} in region r${n} for one account`,
  }));
  tools.push({ name: "twin", description: `${tools[7]!.description} quickly` });
  assert.deepEqual(similarTools(tools), [["t7", "twin"]]);
});

Deno.test("a verb's ending makes no difference, and a name's word does in the plural too", () => {
  const groups = (tools: Record<string, string>) =>
    similarTools(Object.entries(tools).map(([name, description]) => ({ name, description })));
  assert.deepEqual(groups({ a: "List all invoices", b: "Lists all the invoices." }), [["a", "b"]]);
  assert.deepEqual(groups({ a: "Creates a note", b: "Create a note" }), [["a", "b"]]);
  assert.deepEqual(groups({ get_user: "Get user", get_users: "Get users" }), []);
  const told = (what: string) => `Tell every client that the list of ${what} has changed.`;
  assert.deepEqual(groups({ tool_change: told("tools"), prompt_change: told("prompts") }), []);
});

Deno.test("the manual has every rule with its usual severity, and some test trips each", () => {
  const rows = Deno.readTextFileSync(`${ROOT}docs/check.md`).matchAll(
    /^\| `([a-z-]+)` +\| (error|warning|note)/gm,
  );
  const rules = Object.entries(RULES).map(([rule, [severity]]) => `${severity} ${rule}`);
  assert.deepEqual([...rows].map(([, rule, severity]) => `${severity} ${rule}`), rules);
  const tests = ["design", "protocol", "probe", "apps"].map((name) =>
    Deno.readTextFileSync(`${ROOT}tests/verify/check-${name}.test.ts`)
  ).join();
  assert.deepEqual(rules.filter((rule) => !tests.includes(rule)), []);
});
