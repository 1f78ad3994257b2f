import assert from "node:assert/strict";
import {
  annotationLine,
  markdownBlock,
  markdownTable,
  withoutCommands,
} from "../../report/github.ts";
import { mcplab, scratch } from "../support/process.ts";

/** The lines that GitHub's runner would obey. */
const commandsIn = (text: string) => text.split("\n").filter((line) => /^\s*::|##\[/.test(line));

async function inWorkflow(args: string[], files: Record<string, string>) {
  const root = scratch({ "summary.md": "Earlier.\n", ...files });
  const env = {
    GITHUB_ACTIONS: "true",
    GITHUB_WORKSPACE: root,
    GITHUB_STEP_SUMMARY: `${root}/summary.md`,
  };
  const run = await mcplab(args, { cwd: `${root}/sub`, env });
  const summary = Deno.readTextFileSync(env.GITHUB_STEP_SUMMARY);
  return Object.assign(run, { summary, commands: commandsIn(`${run.stdout}\n${run.stderr}`) });
}

const SERVER = `export default ({ tool }) => ({ name: "m", tools: [
  tool({ name: "say", description: "Say.", run() { console.error("::add-mask::a"); return "50% ##[error]b"; } }),
  tool({ name: "other", description: "", run: () => "" }),
] });`;

Deno.test("test, check and diff write annotations and a summary, and a server's text is no command", async () => {
  const snapshot = (name: string) =>
    JSON.stringify({ tools: [{ name, inputSchema: {} }] }, null, 2);
  const [test, mistake, check, diff] = await Promise.all([
    inWorkflow(["test", "--min-coverage", "80"], {
      "sub/m.js": SERVER,
      "sub/a,b.mcp.yaml":
        "server: ./m.js\ntests:\n  - name: 'a: <b>'\n    steps:\n      - call: say\n        expect: { text: x }",
    }),
    inWorkflow(["test", "--json"], { "sub/a.mcp.yaml": "server: kb\ntest: []" }),
    inWorkflow(["check", "--server", "./m.js", "--fail-on", "warning"], { "sub/m.js": SERVER }),
    inWorkflow(["diff", "old.json", "new.json", "--json"], {
      "sub/old.json": snapshot("gone"),
      "sub/new.json": JSON.stringify({ tools: [] }),
    }),
  ]);
  assert.equal(test.commands.length, 2, test.commands.join("\n"));
  assert.match(
    test.commands[0]!,
    /^::error title=Too few.*::The tests called 1 of 2 tools \(50%25\)/,
  );
  assert.match(
    test.commands[1]!,
    /^::error file=sub\/a%2Cb\.mcp\.yaml,line=6,col=\d+,title=a%3A <b>.*::text .*%0Aactual: "50%25/,
  );
  assert.match(
    test.summary,
    /^Earlier\.\n\n### mcplab test: 0 passed, 1 failed\n[^]*#### a: \\<b\\>/,
  );
  assert.match(mistake.commands[0]!, /^::error file=sub\/a\.mcp\.yaml,line=2,.*::Unknown key test/);
  assert.equal(mistake.json.error.code, "usage");
  assert.match(check.commands.join("\n"), /^::error title=.*%3A tool other/m);
  assert.match(check.summary, /### mcplab check: [^]*\| tool other/);
  assert.match(
    diff.commands[0]!,
    /^::error file=sub\/old\.json,line=4,title=breaking%3A tool gone::/,
  );
  assert.deepEqual([test.code, check.code, diff.code, diff.json.changes.length], [1, 1, 1, 1]);
});

Deno.test("outside text stays text in an annotation, the log and the summary", () => {
  assert.equal(
    annotationLine({ level: "error", title: "a\n::b", message: "%0A\r\n::c\rd" }),
    "::error title=a %3A%3Ab::%250A%0A::c\\u000dd",
  );
  const json = JSON.stringify(["##[error]", "\n::a"], null, 2);
  assert.deepEqual(JSON.parse(withoutCommands(json)), JSON.parse(json));
  assert.deepEqual(commandsIn(withoutCommands(`${json}\n \t::a\n:::b`)), []);
  assert.match(markdownTable([["h"], ["a|b\n![c](d)"]]), /\| a\\\|b \\!\\\[c\\\]\(d\) \|$/);
  assert.equal(markdownBlock("```\n<a>"), "````text\n```\n<a>\n````");
});
