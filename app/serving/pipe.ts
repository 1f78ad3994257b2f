/** The proxy with stdio on both sides: the bytes pass as they come. */
import { constants } from "node:os";
import { messageOf } from "../../failure.ts";
import { LineSplitter } from "../../system/lines.ts";
import { isObject } from "../../protocol/json.ts";
import { parseMessage } from "../../protocol/message.ts";
import { finishesWithin } from "../../system/timers.ts";
import type { Side } from "../../trace/event.ts";
import type { Trace } from "../../trace/trace.ts";
import { messagesIn } from "../../transport/line-reader.ts";
import { ServerProcess } from "../../transport/server-process.ts";
import type { StdioTarget } from "../../transport/target.ts";
import { untilStopped } from "./draining.ts";
import type { Scope } from "../scope.ts";
import type { ClientStreams } from "./streams.ts";

/** Puts the lines of one side on the trace, whatever they hold. No chunk means the end. */
function tap(trace: Trace, server: string, from: Side): (chunk?: Uint8Array) => void {
  const lines = new LineSplitter();
  return (chunk) => {
    if (!trace.active) return;
    try {
      for (const line of chunk ? lines.push(chunk) : [lines.flush()]) {
        const whole = parseMessage(line);
        for (const message of isObject(whole.value) ? [whole] : messagesIn(line)) {
          trace.message({ server, from }, message);
        }
      }
    } catch (error) {
      lines.flush();
      trace.emit({
        type: "note",
        server,
        text: `${messageOf(error)} It is relayed, but not traced.`,
      });
    }
  };
}

/** Gives the server's exit status, as a shell would. */
export async function pipeThrough(
  scope: Scope,
  target: StdioTarget,
  streams: ClientStreams,
  processTrace: Trace,
  drainSeconds: number,
): Promise<number> {
  const fromClient = tap(scope.trace, target.label, "client");
  const fromServer = tap(scope.trace, target.label, "server");
  const process = new ServerProcess(target, processTrace, (chunk) => {
    fromServer(chunk);
    streams.write(chunk);
  });
  const fed = streams.read((chunk) => {
    fromClient(chunk);
    return process.write(chunk);
  }).then(() => {
    fromClient();
    process.endInput();
    return finishesWithin(drainSeconds * 1000, process.ended);
  });
  const closed = process.outputClosed.then(() => fromServer());
  await Promise.race([fed, closed, process.ended, untilStopped(scope)]).finally(() =>
    process.stop()
  );
  const { code, signal } = await process.ended;
  return signal ? 128 + (constants.signals[signal as "SIGTERM"] ?? 0) : code;
}
