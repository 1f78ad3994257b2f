/** A module runs inside mcplab, and must not spoil the output of the command that loads it. */
import assert from "node:assert/strict";
import { mcplab, scratch } from "../support/process.ts";

function callModule(onLoad: string, onRun: string) {
  const source = `
    import process from "node:process";
    const noise = (when) => {
      console.log("console " + when);
      process.stdout.write("process " + when + "\\n");
      Deno.stdout.writeSync(new TextEncoder().encode("Deno " + when + "\\n"));
    };
    ${onLoad};
    const run = async () => {
      ${onRun};
      await new Promise((resolve) => setTimeout(resolve, 10));
      return "finished";
    };
    export default ({ tool }) => ({
      name: "m",
      tools: [tool({ name: "work", description: "Does the work.", run })],
    });`;
  return mcplab(["call", "work", "--server", "./m.ts", "--json"], {
    cwd: scratch({ "m.ts": source }),
  });
}

Deno.test("what a module writes to stdout goes to stderr, and the JSON stays whole", async () => {
  const run = await callModule('noise("loading")', 'noise("running")');
  assert.equal(run.code, 0, run.stderr);
  assert.match(JSON.stringify(run.json), /finished/);
  for (const way of ["console", "process", "Deno"]) {
    assert.match(run.stderr, new RegExp(`${way} loading[^]*${way} running`));
  }
});

Deno.test("a promise that a module leaves rejected is reported, with no raw stack", async () => {
  const run = await callModule("", 'Promise.reject(new Error("left behind"))');
  assert.doesNotMatch(run.stderr, /Uncaught/);
  assert.match(run.stderr, /left behind/);
  assert.match(JSON.stringify(run.json), /finished/);
});

Deno.test("a module that exits with 0 does not make check pass", async () => {
  const cwd = scratch({ "m.js": "process.exit(0);" });
  const { code, stderr } = await mcplab(["check", "--server", "./m.js"], { cwd });
  assert.equal(code, 4);
  assert.match(stderr, /exited with status 0/);
});

Deno.test("a module that exits in a probe was probed, and has refused no era", async () => {
  const cwd = scratch({
    "m.js": `export default ({ tool }) => ({ name: "m", tools: [
      tool({ name: "get_a", description: "Gets a.", readOnly: true, run: () => process.exit(0) }),
    ] });`,
  });
  const { json, stderr } = await mcplab(["check", "--probe", "--json", "--server", "./m.js"], {
    cwd,
  });
  const rules = json.findings.map(({ rule }: { rule: string }) => rule);
  assert.deepEqual([rules, json.tools.probed], [["crash", "not-checked"], 1]);
  assert.doesNotMatch(stderr, /No tool was probed/);
});
