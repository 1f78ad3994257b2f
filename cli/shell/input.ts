/** Where the shell's commands come from: a person at a prompt, or a script on stdin. */
import { splitWords } from "../../app/shell/words.ts";
import { usage } from "../../failure.ts";
import { LineSplitter } from "../../system/lines.ts";
import { INTERRUPTED, type LineOptions, readTyped } from "../line-reader.ts";
import { notice } from "../output.ts";

/** Gives `undefined` at the end. `isContinued` says that the line is not a command's first. */
export type LineSource = (isContinued: boolean) => Promise<string | typeof INTERRUPTED | undefined>;

export interface ShellCommand {
  text: string;
  words: string[];
  /** Of its first line, from 1. */
  lineNumber: number;
}

export function scriptLines(signal: AbortSignal): LineSource {
  const lines = (async function* (): AsyncGenerator<string, undefined> {
    const splitter = new LineSplitter();
    for await (const chunk of Deno.stdin.readable.pipeThrough(new TransformStream(), { signal })) {
      yield* splitter.push(chunk);
    }
    if (splitter.unfinished) yield splitter.flush();
  })();
  return async () => (await lines.next()).value?.replace(/\r$/, "");
}

/** `pasted` holds the lines that wait for their turn. */
export function promptLines(
  prompt: (isContinued: boolean) => string,
  options: LineOptions,
  pasted: string[],
): LineSource {
  let initial = "";
  return async (isContinued) => {
    if (pasted.length > 0) return pasted.shift();
    const typed = await readTyped(prompt(isContinued), { ...options, initial });
    if (typed === INTERRUPTED && !isContinued && !options.signal.aborted) notice("Ctrl-D leaves.");
    initial = typeof typed === "object" ? typed.unfinished : "";
    if (typeof typed !== "object") return typed;
    pasted.push(...typed.lines);
    return pasted.shift();
  };
}

/** A command goes on for as long as a quote is open, or its line ends with a backslash. */
export async function* commandsFrom(
  next: LineSource,
  signal: AbortSignal,
): AsyncGenerator<ShellCommand> {
  let lines: string[] = [];
  for (let count = 1; !signal.aborted; count++) {
    const line = await next(lines.length > 0);
    if (line === undefined && lines.length > 0) {
      throw usage(
        `The command on line ${count - lines.length} does not end.`,
        "Close its quote, or remove its last backslash.",
      );
    }
    if (line === undefined) return;
    lines = line === INTERRUPTED ? [] : [...lines, line];
    const text = lines.join("\n");
    const { words, isOpen } = splitWords(text);
    if (isOpen) continue;
    // Hints and examples name whole commands, which can then be pasted.
    if (words[0] === "mcplab") words.shift();
    if (words.length > 0) yield { text, words, lineNumber: count - lines.length + 1 };
    lines = [];
  }
}
