/** Shell completion scripts, made from the commands' own definitions. */
import type { CommandUnknownOpts, Option } from "@commander-js/extra-typings";

export const SHELLS = ["bash", "zsh", "fish"] as const;

interface Completable {
  name: string;
  summary: string;
  flags: { names: string[]; summary: string; takesValue: boolean; values: readonly string[] }[];
  /** What its arguments may be, beside files. */
  words: readonly string[];
}

function summaryOf(description: string): string {
  return description.replace(/(?:\.(?: |$)|[;:] | \().*/s, "").replace(/['\\[\]]/g, "");
}

function completable(command: CommandUnknownOpts, servers: string[]): Completable {
  const valuesOf = (option: Option): readonly string[] =>
    option.argChoices ?? (option.long === "--server" ? servers : []);
  const help = command.createHelp();
  const subcommands = help.visibleCommands(command);
  const options = new Map(
    [command, ...subcommands].flatMap((one) => help.visibleOptions(one)).map((
      option,
    ) => [option.flags, option]),
  );
  return {
    name: command.name(),
    summary: summaryOf(command.description()),
    flags: [...options.values()].map((option) => ({
      names: [option.short, option.long].filter((name) => name !== undefined),
      summary: summaryOf(option.description),
      takesValue: option.required,
      values: valuesOf(option),
    })),
    words: command.name() === "serve"
      ? servers
      : command.registeredArguments[0]?.argChoices ?? subcommands.map((one) => one.name()),
  };
}

function bash(commands: Completable[]): string {
  const cases = commands.flatMap(({ name, flags, words }) => [
    ...flags.filter(({ takesValue }) => takesValue).map(({ names, values }) =>
      `${names.map((flag) => `"${name} ${flag} "*`).join("|")}) words="${values.join(" ")}" ;;`
    ),
    `"${name} "*" -"*) words="${flags.flatMap(({ names }) => names).join(" ")}" ;;`,
    `"${name} "*) words="${words.join(" ")}" ;;`,
  ]);
  return `_mcplab() {
  local current=\${COMP_WORDS[COMP_CWORD]} words="${
    commands.map(({ name }) => name).join(" ")
  } --help --version"
  [ "$COMP_CWORD" -gt 1 ] && case "\${COMP_WORDS[1]} \${COMP_WORDS[COMP_CWORD - 1]} $current" in
    ${cases.join("\n    ")}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _mcplab mcplab`;
}

function zsh(commands: Completable[]): string {
  const action = (values: readonly string[]): string =>
    values.length > 0 ? `{compadd ${values.join(" ")} || _files}` : "_files";
  const cases = commands.map(({ name, flags, words }) => {
    const specs = flags.flatMap(({ names, summary, takesValue, values }) =>
      names.map((flag) => `'*${flag}[${summary}]${takesValue ? `:value:${action(values)}` : ""}'`)
    );
    return `${name}) _arguments -S ${
      [...specs, `'*:argument:${action(words)}'`].join(" \\\n      ")
    } ;;`;
  });
  return `#compdef mcplab
_mcplab() {
  local -a subcommands=(${commands.map(({ name, summary }) => `'${name}:${summary}'`).join(" ")})
  (( CURRENT == 2 )) && { _describe command subcommands; return }
  shift words
  (( CURRENT-- ))
  case $words[1] in
    ${cases.join("\n    ")}
  esac
}
if [ "$funcstack[1]" = _mcplab ]; then _mcplab "$@"; else compdef _mcplab mcplab; fi`;
}

function fish(commands: Completable[]): string {
  const offer = (values: readonly string[]): string =>
    values.length > 0 ? ` -a '${values.join(" ")}'` : "";
  return commands.flatMap(({ name, summary, flags, words }) => {
    const within = `complete -c mcplab -n '__fish_seen_subcommand_from ${name}'`;
    return [
      `complete -c mcplab -f -n __fish_use_subcommand -a ${name} -d '${summary}'`,
      ...words.length > 0 ? [within + offer(words)] : [],
      ...flags.map((flag) => {
        const names = flag.names.map((one) =>
          one.startsWith("--") ? `-l ${one.slice(2)}` : `-s ${one.slice(1)}`
        );
        return `${within} ${names.join(" ")}${flag.takesValue ? " -r" : ""}${
          offer(flag.values)
        } -d '${flag.summary}'`;
      }),
    ];
  }).join("\n");
}

export function completionScript(
  shell: typeof SHELLS[number],
  program: CommandUnknownOpts,
  servers: string[],
): string {
  return { bash, zsh, fish }[shell](
    program.commands.map((command) => completable(command, servers)),
  );
}
