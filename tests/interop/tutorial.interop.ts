/** Follows docs/tutorial.md: saves its files, runs its commands and compares what they print. */
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { parse } from "yaml";
import { MCPLAB, ROOT, scratch, testEnv } from "../support/process.ts";
import { pythonWith } from "./toolchains.ts";

const PAGE = Deno.readTextFileSync(`${ROOT}docs/tutorial.md`);
const INSTALLED = /pip install .*?(\S+==\S+)/.exec(PAGE)![1];

/** A lone "…" stands for any lines. Within a line, so may a folder, a time and a count of frames. */
function patternOf(printed: string) {
  const lines = printed.trimEnd().split("\n").map((line) =>
    line === "…"
      ? "(?:.*\\n)*"
      : `${line.split(/…(?=\/)|\d+ ms|\d+(?= lines left out)/).map(RegExp.escape).join(".+")}\\n`
  );
  return new RegExp(`^${lines.join("")}$`);
}

async function readerShell() {
  // This takes the place of the page's pip install, so that every dependency is pinned and cached.
  const python = await pythonWith(`${INSTALLED}\n-c ${ROOT}tests/interop/peers/requirements.txt`);
  const bin = scratch({
    mcplab: `#!/bin/sh\nexec ${MCPLAB.map((word) => `'${word}'`).join(" ")} "$@"\n`,
  });
  Deno.chmodSync(`${bin}/mcplab`, 0o755);
  const cwd = scratch();
  const env = testEnv({ PATH: `${bin}:${dirname(python)}:${Deno.env.get("PATH")}` });
  return {
    cwd,
    async run(script: string, status = 0) {
      const args = ["-ec", `exec 2>&1\n${script}`];
      const { code, stdout } = await new Deno.Command("sh", { args, cwd, env, clearEnv: true })
        .output();
      const output = new TextDecoder().decode(stdout);
      assert.equal(code, status, `${script}\n${output}`);
      return output;
    },
  };
}

Deno.test("the tutorial runs as printed, and its workflow catches the bug", async () => {
  const { cwd, run } = await readerShell();
  let output = "";
  let compared = 0;
  for (const [, prose, language, block] of PAGE.matchAll(/(.*?)```(\w+)\n(.*?)```/gs)) {
    const file = /Save this as `(.+?)`/.exec(prose!)?.[1];
    if (language === "text") {
      assert.match(output, patternOf(block!));
      output = "";
      compared++;
      continue;
    }
    assert.equal(output, "", "The page leaves out this output.");
    if (file) {
      Deno.mkdirSync(dirname(`${cwd}/${file}`), { recursive: true });
      Deno.writeTextFileSync(`${cwd}/${file}`, block!);
    } else if (!block!.includes("pip install")) {
      output = await run(block!, Number(/# exits with (\d+)/.exec(block!)?.[1] ?? 0));
    }
  }
  assert.equal(compared, PAGE.match(/^```text$/gm)!.length);

  const workflow = parse(Deno.readTextFileSync(`${cwd}/.github/workflows/mcp.yml`));
  const steps: string[] = workflow.jobs.mcplab.steps.flatMap(({ run = [] }) => run);
  assert.equal(steps[0], `pip install ${INSTALLED}`);
  const gates = steps.flatMap((step) => /^npx --no (mcplab .*)/.exec(step)?.[1] ?? []);
  assert.deepEqual(gates.map((gate) => gate.split(" ")[1]), ["test", "check", "diff"]);
  await run(gates.join("\n"));
  await run("sed -i.bak 's/(author,))/(author))/' server.py");
  assert.match(await run(gates.join("\n"), 1), /Incorrect number of bindings[^]*2 failed/);
});
