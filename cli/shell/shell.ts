/** Runs commands one after another on one connection. */
import { Argument, Command, type OptionValues } from "@commander-js/extra-typings";
import { namesServer, type ServerSpec } from "../../app/targets/server-spec.ts";
import { CallLog } from "../../app/shell/call-log.ts";
import { History } from "../../app/shell/history.ts";
import { ShellServer } from "../../app/shell/server.ts";
import type { Session } from "../../client/session.ts";
import { EXIT_CODES, usage } from "../../failure.ts";
import { oneLine, shellWord } from "../../report/text.ts";
import { didYouMean } from "../../schema/nearest.ts";
import { abortable } from "../../system/timers.ts";
import { Invocation, type Program } from "../invocation.ts";
import { HISTORY_LINES } from "../line-reader.ts";
import { type ModelFlags, modelOptions } from "../model-flags.ts";
import { notice, showFailure, stderr, stdout } from "../output.ts";
import type { TargetFlags } from "../target-flags.ts";
import { connectOptions, oneSpec } from "../targets.ts";
import { startTracing } from "../trace-flags.ts";
import { hideTrace, showTrace } from "../trace-printer.ts";
import { completeLine } from "./completion.ts";
import { commandsFrom, promptLines, scriptLines } from "./input.ts";
import { fitToShell, SERVER_COMMANDS } from "./server-commands.ts";

export type ShellFlags = TargetFlags & ModelFlags & { watch?: true; allow?: string[] };

export class Shell {
  readonly #invocation: Invocation;
  readonly #program: Program;
  readonly #flags: ShellFlags;
  readonly #spec: ServerSpec;
  readonly #server: ShellServer;
  readonly #log: CallLog;
  /** The flags that each command has unless it gives its own. */
  readonly #defaults: OptionValues;
  #session: Session | undefined;
  /** While a command runs, it reports the end of the server by itself. */
  #isBusy = true;
  #hasLeft = false;

  constructor(invocation: Invocation, program: Program, flags: ShellFlags) {
    const { workspace } = invocation;
    const { trace, traceFull, timeout, answer, allow } = flags;
    this.#invocation = invocation;
    this.#program = program;
    this.#flags = flags;
    this.#defaults = { trace, traceFull, timeout, answer, allow, ...modelOptions(flags) };
    this.#spec = oneSpec(invocation, flags);
    this.#log = new CallLog(workspace);
    const connect = { ...connectOptions(flags), answers: undefined };
    this.#server = new ShellServer(workspace, this.#spec, connect);
    this.#server.managed.onChange = (session) => {
      this.#session = session;
      if (this.#server.managed.state === "starting") this.#log.clear();
      if (this.#isBusy) return;
      if (session) notice("The server was restarted.");
      else if (this.#server.failure) showFailure(this.#server.failure, workspace.redact);
    };
  }

  async run(): Promise<void> {
    await this.#start();
    await (Deno.stdin.isTerminal() ? this.#converse() : this.#runScript());
    if (this.#invocation.workspace.signal.aborted) {
      this.#invocation.exitCode = EXIT_CODES.interrupted;
    }
  }

  async #start(): Promise<void> {
    const { managed } = this.#server;
    const { watch } = this.#flags;
    await startTracing(this.#invocation, this.#flags);
    await managed.start().catch((error) => {
      // Its author is about to correct it, and to save.
      if (!watch || !managed.canWatch || !Deno.stdin.isTerminal()) throw error;
      this.#invocation.workspace.signal.throwIfAborted();
    }).finally(hideTrace);
    if (watch) managed.watch(() => notice("A source file changed. The server's state is gone."));
  }

  async #runScript(): Promise<void> {
    const { signal } = this.#invocation.workspace;
    for await (const { words, lineNumber } of commandsFrom(scriptLines(signal), signal)) {
      this.#invocation.exitCode = await this.#runCommand(words);
      if (this.#hasLeft) return;
      // A commit must not follow a write that failed.
      if (this.#invocation.exitCode !== 0) return notice(`Stopped at line ${lineNumber}.`);
    }
  }

  async #converse(): Promise<void> {
    const { workspace } = this.#invocation;
    const { signal } = workspace;
    const history = new History(workspace, HISTORY_LINES);
    const commands = await this.#allCommands(new Invocation([], this.#invocation));
    const label = oneLine(this.#server.managed.target?.label ?? "mcplab", 30);
    const pasted: string[] = [];
    const lines = promptLines(
      (isContinued) => stderr.style.paint.cyan(isContinued ? "… " : `${label}> `),
      {
        signal,
        history: history.lines,
        complete: (line) => completeLine(commands, this.#session, line),
      },
      pasted,
    );
    if (this.#session) notice(`Connected, in protocol version ${this.#session.protocolVersion}.`);
    else if (this.#server.failure) showFailure(this.#server.failure, workspace.redact);
    notice("help lists the commands. Tab completes, Ctrl-C cancels a call, and Ctrl-D leaves.");
    this.#isBusy = false;
    for await (const { text, words } of commandsFrom(lines, signal)) {
      const wasOpen = this.#session !== undefined;
      this.#isBusy = true;
      const status = await this.#runCommand(words);
      this.#isBusy = false;
      if (this.#hasLeft) return;
      // Afterwards, since the call may have shown a value to be a secret.
      history.save(text, words);
      if (wasOpen && this.#server.failure && words[0] !== "restart") {
        notice("The server has ended, and its state is gone. Type restart to start it again.");
      }
      if (status !== 0 && pasted.splice(0).some(Boolean)) {
        notice("The lines after it were not run.");
      }
    }
  }

  async #runCommand([first = "", ...rest]: string[]): Promise<number> {
    const name = /^(?:--help|-h|\?)$/.test(first) ? "help" : first;
    const isJson = this.#flags.json && SERVER_COMMANDS.includes(name);
    const words = [name, ...isJson ? ["--json"] : [], ...rest];
    const { onInterrupt } = this.#invocation;
    const invocation = new Invocation([], this.#invocation);
    invocation.shellSession = (options) => this.#server.sessionFor(invocation.workspace, options);
    if (Deno.stdin.isTerminal()) this.#invocation.onInterrupt = () => invocation.onInterrupt();
    try {
      return await this.#program.run(invocation, words, () => this.#programFor(invocation, name));
    } finally {
      this.#invocation.onInterrupt = onInterrupt;
      hideTrace();
    }
  }

  async #programFor(invocation: Invocation, name: string): Promise<Command> {
    const own = this.#ownCommands(invocation);
    const names = [...SERVER_COMMANDS, ...own.flatMap((one) => [one.name(), ...one.aliases()])];
    if (!names.includes(name)) {
      throw usage(
        `The shell has no command ${name}.${didYouMean(name, names)}`,
        "A tool is run with: call TOOL key=value. help lists the commands.",
      );
    }
    const program = SERVER_COMMANDS.includes(name)
      ? await this.#program.build(invocation, name)
      : this.#program.bare();
    for (const command of program.commands) {
      fitToShell(command as Command, invocation, this.#defaults);
    }
    for (const command of own) program.addCommand(command.copyInheritedSettings(program));
    return program;
  }

  async #allCommands(invocation: Invocation): Promise<Command[]> {
    const programs = await Promise.all(
      SERVER_COMMANDS.map((name) => this.#programFor(invocation, name)),
    );
    return [
      ...programs.map(({ commands }) => commands[0]),
      ...programs[0]!.commands.slice(1),
    ] as Command[];
  }

  #ownCommands(invocation: Invocation): Command[] {
    const { signal, trace } = invocation.workspace;
    const defaults = this.#defaults;
    return [
      new Command("trace").description("Show or hide the protocol messages of each command.")
        .addArgument(new Argument("[level]").choices(["on", "full", "off"] as const))
        .action((level = defaults.trace || defaults.traceFull ? "off" : "on") => {
          [defaults.trace, defaults.traceFull] = [level === "on", level === "full"];
          notice(`The trace is ${level === "full" ? "on, in full" : level}.`);
        }),
      new Command("restart").description("Restart the server, or reconnect to a remote one.")
        .action(async () => {
          if (defaults.trace || defaults.traceFull) {
            showTrace(trace, { full: defaults.traceFull === true });
          }
          await abortable(this.#server.restart(), signal);
          notice(this.#server.isRemote ? "Reconnected." : "The server was restarted.");
        }),
      new Command("save").description("Write the calls since the server started as a test file.")
        .argument("<file>", "such as orders.mcp.yaml")
        .option("--force", "overwrite an existing file, instead of adding to it")
        .action((file, { force }) => this.#save(file, force === true)),
      new Command("help").description("List the commands, or explain one.").argument("[command]")
        .action(async (name) => {
          const commands = await this.#allCommands(invocation);
          commands.find((command) => command.name() === name)?.help();
          for (const command of commands) {
            stdout.line(`  ${command.name().padEnd(8)} ${command.description()}`);
          }
        }),
      new Command("exit").alias("quit").description("Leave, as Ctrl-D does.")
        .action(() => {
          this.#hasLeft = true;
        }),
    ] as Command[];
  }

  async #save(file: string, overwrite: boolean): Promise<void> {
    const { protocol, ...connect } = connectOptions(this.#flags);
    // `mcplab test` finds only files that end like this.
    const path = /\.\w+$/.test(file) ? file : `${file}.mcp.yaml`;
    const { target } = this.#server.managed;
    const spec = target?.kind === "session" ? { session: target.name } : this.#spec;
    const written = await this.#log.save(path, overwrite, {
      servers: namesServer(spec) ? [spec] : undefined,
      protocol,
      connect,
    });
    notice(
      `Saved ${written.join(" and ")}. Outside the shell, run: mcplab test ${shellWord(path)}`,
    );
  }
}
