import type { ToolCall } from "../app/calls/calls.ts";
import { EXIT_CODES, Failure } from "../failure.ts";
import { renderResult } from "../report/content.ts";
import type { Invocation } from "./invocation.ts";
import { complain, showFailure } from "./output.ts";
import { deliver, deliverStructured, type ResultFlags } from "./results.ts";
import type { TraceFlags } from "./trace-flags.ts";

export const STRUCTURED_FLAG = [
  "--structured",
  "print only the structured result, or the JSON in its text",
] as const;

/** Prints a tool's result, and sets the exit status by it. */
export function showCall(
  invocation: Invocation,
  name: string,
  { result, outputProblem: problem, stderr }: Pick<ToolCall, "result" | "outputProblem" | "stderr">,
  flags: ResultFlags & TraceFlags & { structured?: true },
): void {
  if (result.isError === true) invocation.exitCode = EXIT_CODES.refused;
  if (problem || !Array.isArray(result.content ?? [])) {
    invocation.exitCode = EXIT_CODES.protocol;
  }
  (flags.structured ? deliverStructured : deliver)(result, renderResult, flags);
  if (result.isError === true) {
    // The trace has shown these lines already.
    const details = flags.trace || flags.traceFull ? [] : stderr;
    const more = details.length > 0 ? " During the call, the server wrote on stderr:" : "";
    showFailure(
      new Failure("refused", `${name} reported an error.${more}`, { details }),
      invocation.workspace.redact,
    );
  }
  if (problem) {
    complain(
      invocation.workspace.redact(
        `The result of ${name} breaks its output schema: ${problem}.`,
      ),
      "The tool did run. Correct its result or its schema.",
    );
  }
}
