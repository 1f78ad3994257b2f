/** stdin and stdout as a server has them. */
import { LineSplitter } from "../protocol/lines.ts";
import { notice } from "./output.ts";

/** Beside the console, a module has two more ways to stdout, where only messages belong. */
export async function reserveStdout(): Promise<void> {
  Object.assign(Deno, { stdout: Deno.stderr });
  const { default: process } = await import("node:process");
  Object.defineProperty(process, "stdout", { get: () => process.stderr });
}

/** Resolves at the end of stdin. A chunk is valid until `onChunk` has finished with it. */
export async function readInput(
  signal: AbortSignal,
  onChunk: (chunk: Uint8Array) => void | Promise<void>,
): Promise<void> {
  if (Deno.stdin.isTerminal()) notice("Reading JSON-RPC from stdin, one message a line.");
  const buffer = new Uint8Array(64 * 1024);
  for (let size; (size = await Deno.stdin.read(buffer)) !== null && !signal.aborted;) {
    await onChunk(buffer.subarray(0, size));
  }
}

export async function readLines(
  signal: AbortSignal,
  onLine: (line: string) => void,
): Promise<void> {
  const lines = new LineSplitter();
  await readInput(signal, (chunk) => lines.push(chunk).forEach((line) => onLine(line)));
  onLine(lines.flush());
}
