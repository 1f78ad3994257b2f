import { Failure, messageOf, usage } from "../failure.ts";
import { infoOf } from "../system/file-info.ts";
import { LineSplitter } from "../system/lines.ts";
import { finishesWithin } from "../system/timers.ts";
import { cutBetweenWords } from "../trace/secrets.ts";
import type { Trace } from "../trace/trace.ts";
import type { StdioTarget } from "./target.ts";

const KEPT_STDERR_LINES = 20;
const LONGEST_STDERR_LINE = 16 * 1024;
const EXIT_AFTER_EOF_MS = 500;
const EXIT_AFTER_TERM_MS = 1500;
/** A child of the server can keep its pipes open after it has gone. */
const LAST_OUTPUT_MS = 200;

const isWindows = Deno.build.os === "windows";
const encoder = new TextEncoder();

function startFailure({ command: [program = ""], cwd }: StdioTarget, error: unknown): Failure {
  if (cwd !== undefined && !infoOf(cwd)?.isDirectory) {
    return usage(
      `The working folder ${cwd} does not exist.`,
      'Check --cwd, or "cwd" in the config entry.',
    );
  }
  const isMissing = error instanceof Deno.errors.NotFound;
  const reason = isMissing ? "command not found" : messageOf(error).replace(/^Failed .*?': /, "");
  const hint = !isMissing
    ? "Make it executable, or put its interpreter in front."
    : /\s/.test(program)
    ? "Give the command and its arguments as separate words, without quotes around them all."
    : "Check its spelling and PATH, and a script's #! line.";
  return new Failure("unreachable", `Cannot start ${program}: ${reason}.`, { hint, cause: error });
}

function spawn(target: StdioTarget): Deno.ChildProcess {
  const [program = "", ...args] = target.command;
  try {
    return new Deno.Command(program, {
      args,
      cwd: target.cwd,
      clearEnv: true,
      env: target.env,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
      // In a group of its own, all of it can be ended, and Ctrl-C reaches it as a cancellation.
      detached: !isWindows,
    }).spawn();
  } catch (error) {
    throw startFailure(target, error);
  }
}

/** A stdio server's process: its pipes, its last lines on stderr and its end. */
export class ServerProcess {
  /** Settles once the process has ended and its output has been read. */
  readonly ended: Promise<Deno.CommandStatus>;
  /** Settles when stdout closes, and rejects with whatever `onOutput` threw. */
  readonly outputClosed: Promise<void>;
  readonly #child: Deno.ChildProcess;
  readonly #stdin: WritableStreamDefaultWriter<Uint8Array>;
  readonly #lastStderr: string[] = [];
  readonly #killAtExit = (): boolean => this.#signal("SIGKILL");
  #stopping: Promise<void> | undefined;

  constructor(
    target: StdioTarget,
    trace: Trace,
    onOutput: (chunk: Uint8Array) => void,
    onStderr?: (line: string) => void,
  ) {
    const server = target.label;
    const child = this.#child = spawn(target);
    addEventListener("unload", this.#killAtExit);
    const { command, tracedEnv: env = {}, cwd } = target;
    trace.emit({ type: "spawn", server, command, pid: child.pid, env, ...cwd && { cwd } });
    this.#stdin = child.stdin.getWriter();
    this.outputClosed = (async (): Promise<void> => {
      for await (const chunk of child.stdout) onOutput(chunk);
    })();
    const stderrClosed = this.#readStderr((text) => {
      trace.emit({ type: "stderr", server, text });
      onStderr?.(text);
    });
    const drained = Promise.allSettled([this.outputClosed, stderrClosed]);
    this.ended = child.status.then(async (status) => {
      await finishesWithin(LAST_OUTPUT_MS, drained);
      const { signal, code } = status;
      trace.emit({ type: "exit", server, code: signal ? null : code, signal });
      return status;
    });
  }

  get pid(): number {
    return this.#child.pid;
  }

  get lastStderr(): string[] {
    return [...this.#lastStderr];
  }

  /** A failed write is ignored, because `ended` tells the cause better. */
  async write(content: string | Uint8Array): Promise<void> {
    const bytes = typeof content === "string" ? encoder.encode(content) : content;
    await this.#stdin.write(bytes).catch(() => {});
  }

  /** Whether a process of its group is running or reading the disk. Without `ps`, it is not. */
  async isBusy(): Promise<boolean> {
    try {
      const threads = Deno.build.os === "linux" ? ["-L"] : [];
      const args = ["-A", ...threads, "-o", "pgid=,stat="];
      const { stdout } = await new Deno.Command("ps", { args }).output();
      return new RegExp(`^ *${this.#child.pid} +[RDU]`, "m").test(new TextDecoder().decode(stdout));
    } catch {
      return false;
    }
  }

  endInput(): void {
    this.#stdin.close().catch(() => {});
  }

  /** Closes stdin, then sends TERM, then KILL, to the whole group. */
  stop(): Promise<void> {
    return this.#stopping ??= this.#stop();
  }

  async #stop(): Promise<void> {
    this.endInput();
    await finishesWithin(EXIT_AFTER_EOF_MS, this.#child.status);
    if (this.#signal("SIGTERM")) {
      // The pipes close when the last member of the group that holds them has gone.
      await finishesWithin(EXIT_AFTER_TERM_MS, Promise.allSettled([this.ended, this.outputClosed]));
      this.#signal("SIGKILL");
    }
    await this.ended;
    removeEventListener("unload", this.#killAtExit);
  }

  /** False if nothing is left to signal. */
  #signal(signal: "SIGTERM" | "SIGKILL"): boolean {
    try {
      if (isWindows) {
        const args = ["/pid", String(this.#child.pid), "/t", "/f"];
        return new Deno.Command("taskkill", { args }).outputSync().success;
      }
      Deno.kill(-this.#child.pid, signal);
      return true;
    } catch {
      return false;
    }
  }

  async #readStderr(onLine: (line: string) => void): Promise<void> {
    const splitter = new LineSplitter();
    const take = (line: string): void => {
      if (line.trim() === "") return;
      const text = cutBetweenWords(line, LONGEST_STDERR_LINE).trimEnd();
      if (this.#lastStderr.push(text) > KEPT_STDERR_LINES) this.#lastStderr.shift();
      onLine(text);
    };
    for await (const chunk of this.#child.stderr) {
      splitter.push(chunk).forEach(take);
      if (splitter.unfinished.length > LONGEST_STDERR_LINE) take(splitter.flush());
    }
    take(splitter.flush());
  }
}

export function describeExit({ code, signal }: Deno.CommandStatus): string {
  return signal ? `was killed by ${signal}` : `exited with status ${code}`;
}
