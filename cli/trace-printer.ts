import { TraceLines } from "../report/trace.ts";
import type { Trace } from "../trace/trace.ts";
import { stderr } from "./output.ts";

/** A log file can hold longer lines than a terminal. */
const PIPED_WIDTH = 200;

let unsubscribe: (() => void) | undefined;

export function hideTrace(): void {
  unsubscribe?.();
}

/** Prints the trace as it happens, until `hideTrace`, which it returns, is called. */
export function showTrace(trace: Trace, { full }: { full: boolean }): () => void {
  const lines = new TraceLines(
    stderr.isTerminal ? stderr.style : { ...stderr.style, width: PIPED_WIDTH },
    full,
  );
  hideTrace();
  unsubscribe = trace.subscribe((event) => stderr.line(lines.render(event)));
  return hideTrace;
}
