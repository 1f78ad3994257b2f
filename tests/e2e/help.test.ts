import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { VERSION } from "../../version.ts";
import { mcplab, ROOT, scratch } from "../support/process.ts";

const COMMANDS =
  "serve inspect call read prompt ask check diff test proxy view session servers login logout completions"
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

Deno.test("a slip in a command or a flag is a usage error with a suggestion", async () => {
  const [command, flag] = await Promise.all([
    mcplab(["inspct"]),
    mcplab(["inspect", "--jsno", "--json"]),
  ]);
  assert.deepEqual([command.code, flag.code, flag.json.error.code], [2, 2, "usage"]);
  assert.match(command.stderr, /Did you mean inspect\?/);
  assert.match(flag.stderr, /Did you mean --json\?/);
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
