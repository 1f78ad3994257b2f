import type { Command, OptionValues } from "@commander-js/extra-typings";
import { EXIT_CODES, type Failure } from "../failure.ts";
import type { Invocation } from "./invocation.ts";
import { complain, warn } from "./output.ts";

export interface TraceFlags {
  trace?: true;
  traceFull?: true;
  record?: string;
  force?: true;
}

export function withTraceFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & TraceFlags> {
  return command.optionsGroup("Tracing:")
    .option("--trace", "print each protocol message on stderr as it happens")
    .option("--trace-full", "like --trace, with full bodies and headers")
    .option("--record <file>", "save all messages and events in a file, for view or test --from")
    .option("--force", "overwrite an existing file")
    .optionsGroup("Options:") as unknown as Command<Args, Flags & TraceFlags>;
}

/** Attaches the readers that the flags ask for. */
export async function startTracing(
  invocation: Invocation,
  flags: TraceFlags & { out?: string; junit?: string },
): Promise<void> {
  const { trace, resources } = invocation.workspace;
  if (flags.record !== undefined) {
    const { checkSpares } = await import("../system/new-file.ts");
    checkSpares(flags.record, flags.out ?? flags.junit);
    const { startRecording } = await import("../trace/recorder.ts");
    const onFailure = ({ message, hint, code }: Failure): void => {
      complain(message, hint);
      invocation.sideExitCode = EXIT_CODES[code];
    };
    resources.defer(
      startRecording(trace, flags.record, { overwrite: flags.force === true, onFailure, warn }),
    );
  }
  if (flags.trace || flags.traceFull) {
    const { showTrace } = await import("./trace-printer.ts");
    showTrace(trace, { full: flags.traceFull === true });
  }
}
