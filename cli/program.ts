import { Command, CommanderError } from "@commander-js/extra-typings";
import { targetAdvice } from "../app/targets/target-advice.ts";
import { EXIT_CODES, Failure, usage } from "../failure.ts";
import { escapeControls } from "../report/text.ts";
import { after } from "../system/timers.ts";
import { LOOPBACK_HOSTS } from "../system/urls.ts";
import { VERSION } from "../version.ts";
import { type CommandFactory, examples, Invocation } from "./invocation.ts";
import { printJson, showFailure, stderr, stdout, stdoutClosed } from "./output.ts";
import { shortenHelp } from "./short-help.ts";
import { refuseRepeatedFlags } from "./repeated-flags.ts";

const WIND_DOWN_MS = 2000;

type LoadCommand = () => Promise<{ default: CommandFactory }>;

// Start-up is mostly loading, so only the command that runs is imported.
const COMMANDS_BY_HEADING: Record<string, Record<string, LoadCommand>> = {
  "Start here:": {
    ui: () => import("./commands/ui.ts"),
    init: () => import("./commands/init.ts"),
  },
  "Talk to a server:": {
    inspect: () => import("./commands/inspect.ts"),
    call: () => import("./commands/call.ts"),
    read: () => import("./commands/read.ts"),
    prompt: () => import("./commands/prompt.ts"),
    request: () => import("./commands/request.ts"),
    task: () => import("./commands/task.ts"),
    ask: () => import("./commands/ask.ts"),
  },
  "Keep a connection open:": {
    shell: async () => ({
      default: (await import("./commands/shell.ts")).shellCommand({
        bare,
        build: buildProgram,
        run,
      }),
    }),
    session: () => import("./commands/session.ts"),
  },
  "Test a server:": {
    test: () => import("./commands/test.ts"),
    check: () => import("./commands/check.ts"),
    diff: () => import("./commands/diff.ts"),
    load: () => import("./commands/load.ts"),
  },
  "Serve, record and view:": {
    serve: () => import("./commands/serve.ts"),
    proxy: () => import("./commands/proxy.ts"),
    view: () => import("./commands/view.ts"),
  },
  "Set up hosts, sign-in and your shell:": {
    servers: () => import("./commands/servers.ts"),
    config: () => import("./commands/config.ts"),
    login: () => import("./commands/login.ts"),
    logout: () => import("./commands/logout.ts"),
    completions: async () => ({
      default: (await import("./commands/completions.ts")).completionsCommand(buildProgram),
    }),
  },
};

const COMMANDS = new Map(
  Object.entries(COMMANDS_BY_HEADING).flatMap(([heading, commands]) =>
    Object.entries(commands).map(([name, load]) => [name, { heading, load }] as const)
  ),
);

function bare(): Command {
  return new Command("mcplab")
    .description("Build, debug and learn Model Context Protocol servers.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stdout.write(text),
      outputError: () => {},
    })
    .addHelpText(
      "after",
      examples(
        "ui -- python server.py",
        "inspect --url https://example.com/mcp",
        'call find_user name="Anna Keller" --trace',
        "help call",
      ) + "\n\nIf you name no server, a command uses the built-in example servers.",
    );
}

/** The program with the command called `only`, or with all of them if there is no such command. */
export async function buildProgram(invocation: Invocation, only: string = ""): Promise<Command> {
  const program = bare();
  const named = COMMANDS.get(only);
  for (const { heading, load } of named ? [named] : COMMANDS.values()) {
    const command = (await load()).default(invocation) as Command;
    for (const one of [command, ...command.commands] as Command[]) {
      one.copyInheritedSettings(program);
      if (one.commands.length === 0) one.option("--debug", "show the stack trace of a failure");
    }
    refuseRepeatedFlags(command);
    program.addCommand(command.helpGroup(heading));
  }
  // Set last, so that the subcommands of a command keep their arguments in its help.
  program.configureHelp({ subcommandTerm: (command) => command.name() });
  program.commandsGroup("Help:").helpCommand(
    "help [command]",
    "Show a command's flags and examples.",
  );
  for (const command of program.commands.flatMap((one) => [one, ...one.commands])) {
    shortenHelp(command as Command);
  }
  return program;
}

/** Advice for `inspect python server.py`. A word after a flag may be that flag's value. */
function misplacedTarget({ code }: CommanderError, words: string[]): string | undefined {
  if (
    !/excessArguments|unknownOption/.test(code) || /^(?:init|serve|test|view|diff)$/.test(words[0]!)
  ) {
    return;
  }
  const adviceFrom = (index: number): string | undefined =>
    index === 0 || words[index - 1]!.startsWith("-") ? undefined : targetAdvice(words.slice(index));
  return words.keys().map(adviceFrom).find(Boolean);
}

function asFailure(error: unknown, invocation: Invocation, words: string[]): Failure {
  if (invocation.workspace.signal.aborted) return new Failure("interrupted", "Interrupted.");
  if (error instanceof CommanderError) {
    const message = error.message.replace(/^error: (.)/, (_, first) => first.toUpperCase());
    const command = words.find((word) => COMMANDS.has(word));
    const hint = command === undefined
      ? "See mcplab --help."
      : command === words[0]
      ? misplacedTarget(error, words) ?? `See mcplab ${command} --help.`
      : `The command comes first, and then its flags: mcplab ${command} …`;
    return usage(message.replaceAll("\n", " "), hint);
  }
  return Failure.from(error);
}

function reportFailure(error: unknown, invocation: Invocation, words: string[]): number {
  const failure = asFailure(error, invocation, words);
  const { redact } = invocation.workspace;
  const safe = (text: string): string => escapeControls(redact(text));
  showFailure(failure, redact);
  if (words.includes("--debug")) stderr.line(safe(Deno.inspect(error)));
  if (words.includes("--json")) {
    const message = [failure.message, ...failure.details].join("\n");
    try {
      printJson({ error: { code: failure.code, message: safe(message) } });
    } catch { /* Writing to stdout may be what failed. */ }
  }
  return EXIT_CODES[failure.code];
}

function listenForSignals(invocation: Invocation): void {
  Deno.addSignalListener("SIGINT", () => {
    // The second Ctrl-C is for a command that does not wind down.
    if (invocation.workspace.signal.aborted) Deno.exit(EXIT_CODES.interrupted);
    invocation.onInterrupt();
  });
  const endings: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGBREAK"] : ["SIGTERM", "SIGHUP"];
  for (const signal of endings) Deno.addSignalListener(signal, () => invocation.stop());
  stdoutClosed.addEventListener("abort", () => invocation.stop());
}

/** A proxy would reach its own loopback. Child processes get the variable as it was. */
function bypassProxyForLoopback(): void {
  const given = Deno.env.get("NO_PROXY") || Deno.env.get("no_proxy");
  Deno.env.set("NO_PROXY", given ? `${given},${LOOPBACK_HOSTS}` : LOOPBACK_HOSTS);
}

/** Rejects if a command has been told to stop and goes on waiting, as for a module that hangs. */
function windDownLimit({ workspace }: Invocation): Promise<never> {
  return new Promise((_, reject) => {
    const start = (): unknown => workspace.drains || after(WIND_DOWN_MS, reject);
    workspace.signal.addEventListener("abort", start);
    // In a shell, the listener would keep every command that has ended in memory.
    workspace.resources.defer(() => workspace.signal.removeEventListener("abort", start));
  });
}

async function run(
  invocation: Invocation,
  words: string[],
  build: () => Promise<Command>,
): Promise<number> {
  try {
    const program = await build();
    await Promise.race([windDownLimit(invocation), program.parseAsync(words, { from: "user" })])
      .finally(() => invocation.workspace.resources.disposeAsync());
    return invocation.exitCode || invocation.sideExitCode;
  } catch (error) {
    if (stdoutClosed.aborted) return invocation.exitCode;
    const showedHelp = error instanceof CommanderError && /help|version/.test(error.code);
    return showedHelp ? 0 : reportFailure(error, invocation, words);
  }
}

/** Runs one command line and gives its exit status. */
export async function main(args: string[]): Promise<number> {
  // No command need be loaded for this.
  if (args[0] === "--version") {
    try {
      stdout.line(VERSION);
      return 0;
    } catch { /* The usual path reports it. */ }
  }
  const split = args.includes("--") ? args.indexOf("--") : args.length;
  const words = args.slice(0, split);
  const invocation = new Invocation(args.slice(split + 1));
  listenForSignals(invocation);
  bypassProxyForLoopback();
  return await run(invocation, words, () => {
    // Otherwise an empty "$COMMAND" would reach the default target.
    if (split === args.length - 1 && split > 0) {
      throw usage(
        "There is no command after --.",
        "Write it as -- COMMAND ARGS..., or leave out --.",
      );
    }
    return buildProgram(invocation, words[0]);
  });
}
