/** Makes docs/commands.md from the commands' own definitions. Run by itself, this writes the file. */
import type { CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import { Invocation } from "../cli/invocation.ts";
import { buildProgram } from "../cli/program.ts";

export const REFERENCE_FILE = new URL("../docs/commands.md", import.meta.url);

const GENERAL = "General";
const FIRST_GROUPS = [GENERAL, "Target", "Connection", "Tracing"];
/** A flag outside any group is shared once this many commands have it. */
const MIN_GENERAL_USES = 8;

const INTRODUCTION = `<!-- deno-fmt-ignore-file -->
<!-- Generated from the commands' definitions. Edit those in cli/, and run: deno task docs:commands -->

# Commands

\`mcplab COMMAND --help\` prints the same facts in the terminal. The target is the server that a command
talks to. Flags that many commands take are listed once, under [Shared flags](#shared-flags).`;

interface Flag {
  name: string;
  /** Its heading in the help, such as "Target (default: …)". */
  heading: string;
  /** Its row in a table. Two commands share a flag if their rows are the same. */
  row: string;
}

const code = (text: string): string => `\`${text}\``;
const link = (title: string): string => `[${title}](#${title.toLowerCase().replaceAll(" ", "-")})`;
const titleOf = (heading: string): string => heading.replace(/ \(.*|,.*/, "");

function row(term: string, description: string): string {
  const text = description.replace(/[*<[\\]/g, "\\$&")
    .replace(/(?<![\w-])--[a-z][a-z\d-]*/g, code);
  return `| ${[code(term), text].map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function table(headings: [string, string], rows: string[]): string[] {
  if (rows.length === 0) return [];
  return [[`| ${headings.join(" | ")} |`, "| --- | --- |", ...rows].join("\n")];
}

function flagsOf(command: CommandUnknownOpts): Flag[] {
  const help = command.createHelp();
  return command.options.filter(({ hidden }) => !hidden).map((option: Option) => ({
    name: option.long!,
    heading: (option.helpGroupHeading ?? "Options:").slice(0, -1).replace(/^Options$/, GENERAL),
    row: row(option.flags, help.optionDescription(option)),
  }));
}

/** The shared flags, under the title of the group that each first appears in. */
function sharedFlags(commands: CommandUnknownOpts[]): Map<string, Flag[]> {
  const uses = [...Map.groupBy(commands.flatMap(flagsOf), ({ row }) => row).values()];
  const shared = uses.filter((same) =>
    same.length >= (same[0]!.heading === GENERAL ? MIN_GENERAL_USES : 2)
  );
  // Of two meanings of one name, the rarer stays with its commands.
  const commonest = [...Map.groupBy(shared, ([flag]) => flag!.name).values()]
    .map((meanings) => meanings.toSorted((a, b) => b.length - a.length)[0]![0]!);
  const groups = [...Map.groupBy(commonest, ({ heading }) => titleOf(heading))];
  const rank = (title: string): number => FIRST_GROUPS.toReversed().indexOf(title);
  return new Map(groups.sort(([a], [b]) => rank(b) - rank(a)));
}

/** Says which flags of a group a command takes, in the shortest way. */
function partTaken(title: string, group: Flag[], flags: Flag[]): string[] {
  const taken = group.filter(({ row }) => flags.some((flag) => flag.row === row));
  const lacking = group.filter(({ name }) => !flags.some((flag) => flag.name === name));
  const names = (some: Flag[]): string => some.map(({ name }) => code(name)).join(", ");
  if (taken.length === 0) return [];
  if (title === GENERAL) return [names(taken)];
  if (lacking.length === 0) return [link(title)];
  return taken.length <= lacking.length
    ? [`${link(title)} (only ${names(taken)})`]
    : [`${link(title)} (without ${names(lacking)})`];
}

/** What the help prints after the flags: any notes, and the examples. */
function closingOf(command: CommandUnknownOpts): string[] {
  let printed = "";
  command.configureOutput({ writeOut: (text) => printed += text }).outputHelp();
  const [notes = "", examples] = printed.replace(command.helpInformation(), "").split(
    "Examples:\n",
  );
  return [
    ...notes.trim() ? [`\`\`\`text\n${notes.trim()}\n\`\`\``] : [],
    ...examples ? [`\`\`\`sh\n${examples.replace(/^ +/gm, "").trim()}\n\`\`\``] : [],
  ];
}

function section(command: CommandUnknownOpts, shared: Map<string, Flag[]>): string[] {
  const help = command.createHelp();
  const flags = flagsOf(command);
  const sharedRows = new Set([...shared.values()].flat().map(({ row }) => row));
  const own = flags.filter(({ row }) => !sharedRows.has(row));
  const taken = [...shared].flatMap(([title, group]) => partTaken(title, group, flags));
  const byHeading = Map.groupBy(
    own,
    ({ heading }) => shared.has(titleOf(heading)) ? GENERAL : heading,
  );
  const general = [
    ...help.visibleArguments(command).map((one) => row(one.name(), help.argumentDescription(one))),
    ...(byHeading.get(GENERAL) ?? []).map(({ row }) => row),
  ];
  byHeading.delete(GENERAL);
  const isTopLevel = !command.parent!.parent;
  return [
    isTopLevel ? `## ${command.name()}` : `### ${command.parent!.name()} ${command.name()}`,
    code(help.commandUsage(command)),
    command.description(),
    ...table(["Argument or flag", "Meaning"], general),
    ...[...byHeading].flatMap(([heading, some]) =>
      table([heading, "Meaning"], some.map(({ row }) => row))
    ),
    ...taken.length > 0 ? [`Shared flags: ${taken.join(", ")}.`] : [],
    ...closingOf(command),
  ];
}

export async function commandReference(): Promise<string> {
  const program: CommandUnknownOpts = await buildProgram(new Invocation([]));
  const commands = program.commands.flatMap((command) => [
    command,
    ...command.createHelp().visibleCommands(command).filter((one) => one.name() !== "help"),
  ]);
  const shared = sharedFlags(commands);
  const index = [...Map.groupBy(program.commands, (command) => command.helpGroup())].map((
    [heading, group],
  ) => `- ${heading} ${group.map((command) => link(command.name())).join(", ")}`);
  return [
    INTRODUCTION,
    index.join("\n"),
    ...commands.flatMap((command) => section(command, shared)),
    "## Shared flags",
    ...[...shared].flatMap(([title, group]) => [
      `### ${title}`,
      ...table([group[0]!.heading, "Meaning"], group.map(({ row }) => row)),
    ]),
  ].join("\n\n") + "\n";
}

if (import.meta.main) Deno.writeTextFileSync(REFERENCE_FILE, await commandReference());
