import assert from "node:assert/strict";
import { checkSave, saveTests } from "../../app/tests/save.ts";
import { scratch } from "../support/process.ts";
import { workspaceWith } from "../support/workspace.ts";

const DRAFT = `# A note
server: assets
tests:
  - name: new
    steps:
      - call: b # why
        with: { zip: 007, id: 9007199254740993, text: "a, b" }
        expect:
          text: |
            two
              lines
`;
const BLOCK = (indent: string) =>
  `# A note\n${DRAFT.split("tests:\n")[1]!.replace(/^ {2}/gm, "")}`.replace(/^(?=.)/gm, indent);
const FLOW =
  '{ name: new, steps: [ { call: b, with: { zip: 007, id: 9007199254740993, text: "a, b" }, expect: { text: "two\\n  lines\\n" } } ] }';
const OLD = "  - name: old\n    steps: [{ call: a }]";

function saved(before: string, draft = DRAFT) {
  const path = `${scratch({ "t.mcp.yaml": before })}/t.mcp.yaml`;
  const text = () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(path));
  try {
    saveTests(workspaceWith(), path, draft);
  } catch (error) {
    assert.equal(text(), before);
    throw error;
  }
  return text();
}

Deno.test("a test is added to a file, whose own text stays as it is", () => {
  const head = "# Mine\nserver:   assets # odd\ntests:\n";
  const cases: [before: string, added: string, rest?: string][] = [
    [`${head}${OLD}\n`, BLOCK("  ")],
    [`${head}${OLD} # no line end`, `\n${BLOCK("  ")}`],
    [`${head}${OLD}\n\n    # of old\n`, BLOCK("  "), "\n# Of the timeout\ntimeout: 5\n"],
    [`${head}${OLD}\n\n${OLD}\n`, `\n${BLOCK("  ")}`],
    [`---\n${head}${OLD}\n`, BLOCK("  "), "...\n"],
    [`${head}- name: old\n  steps:\n  - call: a\n`, BLOCK("")],
    [`${head}    -   name: old\n        steps:\n            -   call: a\n`, BLOCK("    ")],
    [`${head}  - name: old\n    steps:\n      - ask: |+\n          a\n\n`, BLOCK("  ")],
    [`shared: [&s { call: a }]\n${head}  - name: old\n    steps:\n      - *s\n`, BLOCK("  ")],
    [head, BLOCK("  ")],
    ["server: assets\ntests: # none yet\n", BLOCK("  "), "timeout: 5\n"],
    ["server: assets\n", `tests:\n${BLOCK("  ")}`],
    ["", DRAFT],
    ["# Only a comment", `\n${DRAFT}`],
    ["server: assets\ntests: [{ name: old, steps: [{ call: a }] }", `, ${FLOW}`, ", # end\n ]\n"],
    ['{"server": "assets",\n "tests": [', FLOW, "]}"],
  ];
  for (const [before, added, rest = ""] of cases) {
    assert.equal(saved(before + rest), before + added + rest);
    if (!before.includes("\n")) continue;
    const windows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    assert.equal(saved(windows(before + rest)), windows(before + added + rest));
  }
});

Deno.test("a file with no test yet takes the draft's server", () => {
  for (const nothing of ["[]", "null", "[ ]"]) {
    assert.equal(
      saved(`timeout: 5\ntests: ${nothing} # soon\n`),
      `timeout: 5\nserver: assets\ntests: # soon\n${BLOCK("  ")}`,
    );
  }
});

Deno.test("a file is left alone if it is for another server, or has mistakes", () => {
  const tests = `tests:\n${OLD}\n`;
  assert.throws(() => saved(`server: kb\n${tests}`), /is for another server/);
  assert.throws(() => saved("server: kb\ntests: []\n"), /is for another server/);
  assert.throws(() => saved(tests), /is for another server/);
  assert.throws(() => saved(`server: assets\nsever: 1\n${tests}`), /:2:1: Unknown key sever/);
  assert.throws(() => saved("server: [assets\n"), /not valid YAML/);
  assert.throws(() => saved("some words\n"), /not valid YAML|must be a mapping/);
  assert.throws(
    () => saved("server: assets\nshared: &t [{ name: a, steps: [{ call: a }] }]\ntests: *t\n"),
    /cannot be added to/,
  );
  const asks = "server: assets\nprovider: ./a.jsonl\ntests: [{ name: q, steps: [{ ask: Hi }] }]";
  assert.throws(() => saved(`server: assets\n${tests}`, asks), /another provider/);
  assert.throws(() => saved(`server: [kb, assets]\n${tests}`, asks), /another server/);
});

Deno.test("a server is the same, however it is spelt", () => {
  for (
    const [written, drafted] of [
      ["shop.ts", "./shop.ts"],
      ["{ command: node, args: [./s.js], cwd: . }", "{ command: [node, s.js] }"],
      ["'${env:NOT_SET:-http://127.0.0.1:1/mcp}'", "{ url: http://127.0.0.1:1/mcp }"],
      ["[kb, assets]", "assets"],
    ]
  ) {
    const text = saved(`server: ${written}\ntests:\n${OLD}\n`, DRAFT.replace("assets", drafted!));
    assert.ok(text.endsWith(BLOCK("  ")));
  }
});

Deno.test("a mistake in the draft is given at its place", () => {
  const { problems, text } = checkSave(
    workspaceWith(),
    `${scratch()}/t.mcp.yaml`,
    DRAFT.replace("expect", "expct"),
  );
  assert.deepEqual([text, problems[0]!.message, problems[0]!.place.line], [
    undefined,
    "Unknown key expct.",
    8,
  ]);
});
