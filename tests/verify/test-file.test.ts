import assert from "node:assert/strict";
import { Ajv } from "ajv";
import * as fc from "fast-check";
import { parse } from "yaml";
import { textStyle } from "../../report/text-style.ts";
import { excerpt } from "../../report/tests.ts";
import { editorSchema } from "../../verify/test/format.ts";
import { parseSuite } from "../../verify/test/suite.ts";
import { ROOT } from "../support/process.ts";

const EXAMPLES = ["assets", "kb", "release"].map((name) =>
  Deno.readTextFileSync(`${ROOT}examples/${name}.mcp.yaml`)
);
/** The first step's keys begin on line 4. */
const steps = (...lines: string[]) =>
  `tests:\n  - name: t\n    steps:\n      - ${lines.join("\n        ")}\n`;

function problemIn(text: string) {
  const problems = parseSuite("a.yaml", text);
  assert.ok(Array.isArray(problems), `accepted:\n${text}`);
  const { place, message, hint = "" } = problems[0]!;
  return `${place.line}:${place.column} ${message} ${hint}`;
}

const SHAPE_MISTAKES: [string, RegExp][] = [
  ["test: []", /^1:1 Unknown key test\. Did you mean tests\?/],
  ["tests: []", /^1:1 tests is empty/],
  ["- a", /^1:1 The file must be a mapping/],
  ["tests:\n  - name: t", /^2:5 steps is missing/],
  [steps("cal: a"), /^4:9 Unknown key cal\. Did you mean call\?/],
  [steps("with: { a: 1 }"), /^4:9 One of call, read, prompt, list, ask is missing/],
  [steps("call: a", "read: b"), /^5:9 Unknown key read/],
  [
    steps("call: a", "expect: { iserror: true }"),
    /^5:19 Unknown key iserror\. Did you mean isError/,
  ],
  [steps("call: a", "expect: { answer: x }"), /^5:19 Unknown key answer/],
  [steps("call: a", "with: 5"), /^5:9 with must be a mapping/],
  [
    steps("call: a", "expect: { result: [{ a: { $contain: x } }] }"),
    /^5:35 Unknown operator \$contain\. Did you mean \$contains/,
  ],
  [steps("call: a", "expect: { text: { $not: { $regex: x } } }"), /Unknown operator \$regex/],
  [steps("call: a", "expect: { text: { $type: str } }"), /\$type must be string or number/],
  [steps("call: a", "expect: { error: { cod: 1 } }"), /Unknown key cod\. Did you mean code/],
  [steps("call: a", "save: { a b: id }"), /a b cannot name a value/],
  [
    steps("ask: a", "expect: { calls: [{ call: a, wiht: {} }] }"),
    /Unknown key wiht\. Did you mean with/,
  ],
  [steps("ask: a", "expect: { calls: { $exakt: [a] } }"), /\$exakt\. Did you mean \$exact/],
  [
    `server: { command: { node: a.js } }\n${steps("call: a")}`,
    /^1:11 command must be text or a list/,
  ],
];

Deno.test("a mistake is named with its line and column", () => {
  const others: [string, RegExp][] = [
    ["", /^1:1 The file is empty/],
    ["# tests:\n---\n", /^1:1 The file is empty/],
    [steps("call: a", "expect:"), /^5:9 A value is missing/],
    [steps("call: a", "call: b"), /^5:9 The key call is given twice/],
    [steps("call: a", "expect: { text: { $matches: ( } }"), /\$matches is wrong.*Unterminated/],
    [steps("call: a", 'expect: { text: { $contains: "" } }'), /would always pass/],
    [steps("call: a", "expect: { text: { $length: two } }"), /\$length must be a number/],
    [steps("call: a", "expect: { error: true, text: x }"), /text cannot go with error/],
    [
      steps("call: a", 'with: { a: "${id}" }', "save: { id: id }"),
      /^5:17 No earlier step of the test saves id/,
    ],
    [
      `${steps("call: a", "save: { id: id }")}  - { name: u, steps: [{ read: "a/\${id}" }] }`,
      /^6:\d+ No earlier step/,
    ],
    [steps('read: "${id"'), /\$\{id is not a reference/],
    [steps("call: a", "with: { a: ${id} }"), /^5:.*put a reference in quotes/],
    [steps("call: a", "with: { name: Keller, Anna }"), /^5:31 A value is missing/],
    [steps("ask: Show issue #42"), /^4:25 YAML drops this as a comment/],
    [steps("ask: !important now"), /^4:.*begins with !/],
    [steps("ask: ! now"), /^4:.*begins with !/],
    [steps("ask: *all*"), /^4:14 No anchor/],
    [steps("ask: Note: this"), /^4:.*in quotes/],
    [steps('read: "C:\\dir"'), /^4:.*single quotes/],
    ["tests:\n\t- name: t", /^2:1 .*Indent with spaces/],
    [`${steps("call: a")}---\n${steps("call: b")}`, /^5:1 A second document/],
    [`\`\`\`yaml\n${steps("call: a")}\`\`\``, /^1:1 .*Markdown fence/],
    [`server:\u00a0kb\n${steps("call: a")}`, /^1:1 .*no-break space/],
    ["shared: &a [*a]", /No anchor &a is complete/],
    [`shared: ${"[".repeat(5000)}${"]".repeat(5000)}`, /nested more than 100/],
    [`model: gpt\n${steps("ask: a")}`, /^1:1 The mock provider has no models/],
  ];
  for (const [text, problem] of [...SHAPE_MISTAKES, ...others]) {
    assert.match(problemIn(text), problem);
  }
});

Deno.test("$not of several $contains is refused, since one absence would pass it", () => {
  const step = "{ call: a, expect: { text: { $not: { $contains: [x, y] } } } }";
  const problems = parseSuite("a", `tests: [{ name: t, steps: [${step}] }]`);
  assert.match(Array.isArray(problems) ? problems[0]!.message : "", /^\$not of several/);
});

Deno.test("an alias bomb is refused", () => {
  const levels = Array.from(
    { length: 30 },
    (_, n) => `  - &a${n + 1} [${Array(9).fill(`*a${n}`)}]\n`,
  );
  assert.match(problemIn(`shared:\n  - &a0 x\n${levels.join("")}`), /aliases expand to more than/);
});

Deno.test("anchors, merges, line ends and unquoted names read as they are meant", () => {
  const text = "---\nserver: { command: [node, 1.10, no], env: { PIN: 007 } }\n" +
    "shared: { a: &base { call: a, with: { x: y } } }\n" +
    "tests: [{ name: 2024, steps: [*base, { <<: *base, call: !!str 007 }] }]\n---\n";
  for (const end of ["\n", "\r\n", "\r"]) {
    const suite = parseSuite("a.yaml", text.replaceAll("\n", end));
    assert.ok(!Array.isArray(suite));
    assert.deepEqual(suite.server, { command: ["node", "1.10", "no"], env: { PIN: "007" } });
    assert.deepEqual(suite.tests, [
      { name: "2024", steps: [{ call: "a", with: { x: "y" } }, { call: "007", with: { x: "y" } }] },
    ]);
    assert.equal(suite.yaml.placeOf(["tests", 0, "steps", 1, "with"]).line, 3);
  }
});

Deno.test("the schema for editors takes the examples and refuses the same shapes", () => {
  const isValid = new Ajv({ strict: false }).compile(editorSchema());
  for (const text of EXAMPLES) assert.ok(isValid(parse(text)), JSON.stringify(isValid.errors));
  for (const [text] of SHAPE_MISTAKES) assert.ok(!isValid(parse(text)), text);
});

Deno.test("a damaged file gives a suite or a place within it, never a crash", async () => {
  const pieces = [
    ..."\t\n :-#&*!|>?%@`'\"{}[],$\\\0\x1b漢",
    "&a ",
    "*a",
    "<<: ",
    "${",
    "---\n",
    "? ",
    "null",
    "007",
    "$not: ",
    "__proto__: ",
    "\n  ",
    ": []",
    ": {}",
  ];
  const edit = fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom("", ...pieces));
  const seeds = [
    ...EXAMPLES.map((text) => text.slice(0, text.indexOf("\n\n"))),
    ...SHAPE_MISTAKES.map(([text]) => text),
  ];
  await fc.assert(
    fc.property(
      fc.constantFrom(...seeds),
      fc.array(edit, { minLength: 1, maxLength: 4 }),
      (seed, edits) => {
        const text = edits.reduce((text, [spot, cut, piece]) => {
          const at = spot % (text.length + 1);
          return text.slice(0, at) + piece + text.slice(at + cut);
        }, seed);
        const parsed = parseSuite("a.yaml", text);
        if (!Array.isArray(parsed)) return assert.ok(parsed.tests.length > 0);
        assert.ok(parsed.length > 0);
        for (const { place, message } of parsed) {
          assert.equal(place.source, text.split("\n")[place.line - 1]!.trimEnd());
          assert.doesNotMatch(message, /undefined|Invalid input/);
          assert.ok(!excerpt(place, textStyle(false, 80)).includes("\x1b"));
        }
      },
    ),
    { seed: 7, numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 1000) },
  );
});

Deno.test("no misspelt key of the format passes", () => {
  const text = EXAMPLES[0]!;
  const keys =
    /^ *(?:- )?(?:server|tests|name|steps|call|ask|with|expect|save|calls|notCalled|answer)(?=:)|\$[a-z]+(?=:)/gm;
  const ends = [...text.matchAll(keys)].map(({ index, 0: key }) => index + key.length);
  assert.ok(ends.length > 50);
  for (const end of ends) {
    const line = text.slice(0, end).split("\n").length;
    assert.match(
      problemIn(`${text.slice(0, end)}x${text.slice(end)}`),
      new RegExp(`^${line}:\\d+ Unknown`),
    );
  }
});
