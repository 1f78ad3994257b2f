import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import type { Invocation } from "../../cli/invocation.ts";
import { buildProgram } from "../../cli/program.ts";
import type { TargetFlags } from "../../cli/target-flags.ts";
import { connectOptions, serverSpecs } from "../../cli/targets.ts";
import { VERSION } from "../../version.ts";
import { mcplab, ROOT, scratch } from "../support/process.ts";

const COMMANDS =
  "ui init serve inspect call read prompt request ask check diff test load proxy view session shell servers config login logout completions"
    .split(" ");

Deno.test("--version agrees with the npm package", async () => {
  assert.equal((await mcplab(["--version"])).stdout, `${VERSION}\n`);
  assert.equal(JSON.parse(Deno.readTextFileSync(`${ROOT}package.json`)).version, VERSION);
});

Deno.test("every command has help with examples", async () => {
  const helps = await Promise.all(COMMANDS.map((command) => mcplab([command, "--help"])));
  helps.forEach(({ code, stdout }, index) => {
    assert.equal(code, 0);
    assert.match(stdout, new RegExp(`\nExamples:\n[^]*mcplab ${COMMANDS[index]}`));
  });
});

Deno.test("the top-level help groups the commands by task, with ui first", async () => {
  const { stdout } = await mcplab(["--help"]);
  assert.match(stdout, /\nStart here:\n {2}ui /);
  assert.doesNotMatch(stdout, /^Commands:/m);
  for (const command of COMMANDS) assert.match(stdout, new RegExp(`^ {2}${command} `, "m"));
});

Deno.test("a typo in a command or a flag is a usage error with a suggestion", async () => {
  const [command, flag] = await Promise.all([
    mcplab(["inspct"]),
    mcplab(["inspect", "--jsno", "--json"]),
  ]);
  assert.deepEqual([command.code, flag.code, flag.json.error.code], [2, 2, "usage"]);
  assert.match(command.stderr, /Did you mean inspect\?/);
  assert.match(flag.stderr, /Did you mean --json\?/);
});

Deno.test("no flag of any command drops a repeated value", async () => {
  const invocation = { workspace: {} } as Invocation;
  let refused = 0;
  for (const command of (await buildProgram(invocation)).commands) {
    for (const option of command.options.filter(({ required }) => required)) {
      const [first, second] = option.argChoices ?? ["1", "2"];
      const twice = () => command.parseOptions([option.long!, first!, option.long!, second!]);
      try {
        twice();
      } catch (error) {
        assert.equal(
          (error as Error).message,
          `${option.long} takes one value, and is given twice.`,
        );
        refused++;
        continue;
      }
      const values = command.getOptionValue(option.attributeName()) as unknown[];
      assert.equal(values.length, 2, `${command.name()} ${option.long}`);
    }
  }
  assert.ok(refused > 0);
  const { code, json } = await mcplab(["inspect", "--timeout=1", "--timeout", "2", "--json"]);
  assert.deepEqual([code, json.error.code], [2, "usage"]);
});

Deno.test("a header, a variable or an action is given once for a server", () => {
  const placed = (value: string, position: number) => ({ value, position });
  const header = [placed("X-Key: a", 1), placed("x-key: b", 3)];
  const specs = (flags: TargetFlags) => serverSpecs({ serverCommand: [] } as never, flags);
  assert.throws(() => specs({ header }), /-H gives x-key twice/);
  assert.equal(specs({ header, url: [placed("a", 0), placed("b", 2)] }).length, 2);
  assert.throws(() => specs({ env: ["A=1", "A=2"] }), /-e gives A twice/);
  assert.throws(() => connectOptions({ answer: ["accept", "decline"] }), /an action twice/);
});

/** Each prints what its shell offers at the end of the line in $LINE. */
const COMPLETERS = {
  bash:
    'source ./script; read -ra COMP_WORDS <<<"$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _mcplab; echo "${COMPREPLY[@]}"',
  fish: "source ./script; complete -C $LINE | cut -f1",
  zsh: `zmodload zsh/zpty; zpty inner zsh -fi
    zpty -w inner 'autoload compinit; compinit -uD; source ./script; mcplab() { echo "=$argv[-1]=" }; echo rea""dy'
    zpty -r inner seen '*ready*'; zpty -w inner "$LINE"$'\\t'; zpty -r inner seen '*=*=*'; echo \${\${seen%=*}##*=}`,
};

for (const [shell, completer] of Object.entries(COMPLETERS)) {
  const isInstalled = Deno.env.get("PATH")!.split(":").some((folder) =>
    existsSync(`${folder}/${shell}`)
  );
  Deno.test(
    `${shell} completes commands, flags and their values`,
    { ignore: !isInstalled },
    async () => {
      const cwd = scratch({ script: (await mcplab(["completions", shell])).stdout });
      for (
        const [LINE, word] of [["mcplab ins", "inspect"], ["mcplab call --no-v", "--no-validate"], [
          "mcplab read --protocol le",
          "legacy",
        ], ["mcplab serve ev", "everything"]]
      ) {
        const env = { LINE: LINE!, HOME: cwd, TERM: "dumb", PATH: Deno.env.get("PATH")! };
        const { stdout } = await new Deno.Command(shell, {
          args: ["-c", completer],
          cwd,
          env,
          clearEnv: true,
        }).output();
        assert.equal(new TextDecoder().decode(stdout).trim(), word);
      }
    },
  );
}
