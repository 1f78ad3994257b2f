import type { Command } from "@commander-js/extra-typings";
import { Settings } from "../app/settings.ts";
import { type ConnectOptions, Workspace } from "../app/workspace.ts";
import type { Session } from "../client/session.ts";
import { Terminal } from "./terminal.ts";

/** One run of the program: its workspace, its Ctrl-C and its exit status. */
export class Invocation {
  readonly workspace: Workspace;
  /** The words after `--`: a server's command line. */
  readonly serverCommand: string[];
  /** A command that ran, and whose answer is no, sets this. */
  exitCode = 0;
  /** The status for a side task that failed, such as the recording, unless `exitCode` says more. */
  sideExitCode = 0;
  /** What Ctrl-C does. A conversation replaces it for the length of a turn. */
  onInterrupt: () => void = () => this.stop();
  /** In a shell, this gives its connection, which takes the place of a target. */
  shellSession: ((options?: ConnectOptions) => Promise<Session>) | undefined;
  readonly #stopped = new AbortController();

  /** A command that is typed in a `shell` shares its trace, and stops when it does. */
  constructor(serverCommand: string[], shell?: Invocation) {
    this.serverCommand = serverCommand;
    this.workspace = new Workspace(
      shell
        ? {
          ...shell.workspace.options,
          signal: AbortSignal.any([shell.workspace.signal, this.#stopped.signal]),
        }
        : {
          settings: new Settings(Deno.env.toObject()),
          interaction: new Terminal(() => this.onInterrupt()),
          signal: this.#stopped.signal,
          beforeUserCode: async () => (await import("./module-guards.ts")).guardAgainstModules(),
        },
    );
  }

  /** Fires the workspace's signal, as Ctrl-C and SIGTERM do. A command then winds down by itself. */
  stop(): void {
    this.#stopped.abort();
  }
}

/** The default export of each file in `commands/`. Each command has its own type of flags. */
export type CommandFactory = (invocation: Invocation) => { name(): string };

/** What the shell needs of the program in order to run its commands. */
export interface Program {
  /** With no command. */
  bare(): Command;
  build(invocation: Invocation, only: string): Promise<Command>;
  /** Reports any failure, and gives the exit status. */
  run(invocation: Invocation, words: string[], build: () => Promise<Command>): Promise<number>;
}

/** The closing section of a command's `--help`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  mcplab ${line}`).join("\n")}`;
}
