/** The line editor of the shell, of a conversation and of one-line questions. */
import process from "node:process";
import { createInterface } from "node:readline";
import { keepBelowOutput } from "./output.ts";

export const INTERRUPTED: unique symbol = Symbol("interrupted");
export const HISTORY_LINES = 1000;

/** The texts that may take the place of `typed`, which is the end of the line. */
export interface Completions {
  texts: string[];
  typed: string;
}

export interface LineOptions {
  signal: AbortSignal;
  /** Newest first. The line that is read is added to it. */
  history?: string[];
  /** Gets the line up to the cursor. */
  complete?(line: string): Completions | Promise<Completions>;
  /** Stands on the line already. */
  initial?: string;
}

/** Pasted lines arrive together. The last of them may not have been ended. */
export interface Typed {
  lines: string[];
  unfinished: string;
}

/**
 * Reads with editing, or gives `undefined` at the end of input. The terminal is held only for that
 * long, so that Ctrl-C and a server's own questions work in between.
 */
export async function readTyped(
  prompt: string,
  { signal, history = [], complete, initial = "" }: LineOptions,
): Promise<Typed | typeof INTERRUPTED | undefined> {
  if (signal.aborted) return INTERRUPTED;
  const editor = createInterface({
    input: process.stdin,
    output: process.stderr,
    prompt,
    history,
    historySize: HISTORY_LINES,
    completer: (line: string, done: (error: null, found: [string[], string]) => void) =>
      Promise.resolve(complete?.(line))
        .then((found) => done(null, [found?.texts ?? [], found?.typed ?? line])),
  });
  const { promise, resolve } = Promise.withResolvers<Typed | typeof INTERRUPTED | undefined>();
  const lines: string[] = [];
  const leave = (value?: typeof INTERRUPTED): void => {
    if (lines.length > 0) return;
    process.stderr.write("\n");
    resolve(value);
  };
  const interrupt = (): void => leave(INTERRUPTED);
  editor.on("line", (line) => {
    if (lines.push(line) === 1) setTimeout(() => resolve({ lines, unfinished: editor.line }));
  });
  editor.on("SIGINT", () => {
    if (editor.line === "") return interrupt();
    editor.write(null, { ctrl: true, name: "e" });
    editor.write(null, { ctrl: true, name: "u" });
  });
  editor.on("close", leave);
  signal.addEventListener("abort", interrupt);
  using _prompt = keepBelowOutput((write) => {
    if (lines.length > 0 || !editor.terminal) return write();
    const { rows } = editor.getCursorPos();
    process.stderr.write(`${"\x1b[A".repeat(rows)}\r\x1b[J`);
    write();
    // The editor goes up by the rows that it had, before it draws them again.
    process.stderr.write("\n".repeat(rows));
    editor.prompt(true);
  });
  editor.prompt();
  editor.write(initial);
  try {
    return await promise;
  } finally {
    signal.removeEventListener("abort", interrupt);
    editor.off("close", leave).close();
    if (editor.line !== "" && lines.length > 0) process.stderr.write("\n");
  }
}

/** As `readTyped`, with all that was pasted as one text. */
export async function readLine(
  prompt: string,
  options: LineOptions,
): Promise<string | typeof INTERRUPTED | undefined> {
  const typed = await readTyped(prompt, options);
  return typeof typed === "object" ? [...typed.lines, typed.unfinished].join("\n").trim() : typed;
}
