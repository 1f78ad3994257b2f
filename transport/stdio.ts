/** The stdio transport: a child process, and one message a line. */
import { Failure } from "../failure.ts";
import { partsOf } from "../protocol/jsonrpc.ts";
import { asLine, type RawMessage } from "../protocol/message.ts";
import { after, finishesWithin } from "../system/timers.ts";
import type { Trace } from "../trace/trace.ts";
import { LineReader } from "./line-reader.ts";
import { describeExit, ServerProcess } from "./server-process.ts";
import type { StdioTarget } from "./target.ts";
import type { Receiver, Transport } from "./transport.ts";

/** How long output may pause in the middle of a line before that line is looked at. */
const UNFINISHED_LINE_MS = 150;
const EXIT_AFTER_STDOUT_MS = 500;
const MAX_REMEMBERED_METHODS = 100;

export function openStdio(target: StdioTarget, trace: Trace, receiver: Receiver): Transport {
  const reader = new LineReader();
  const sentMethods = new Set<unknown>();
  let cancelPause = (): void => {};

  function deliver(line: RawMessage[]): void {
    const hasStray = line.some(({ value }) => value === undefined);
    for (const { text, value } of line) {
      // A request behind a prefix is the server logging what it was sent.
      const isEcho = hasStray && partsOf(value).some(({ method }) => sentMethods.has(method));
      receiver.onMessage({ text, value: isEcho ? undefined : value });
    }
  }

  function takeUnfinished(isLast: boolean): void {
    cancelPause();
    const line = reader.takeUnfinished(isLast);
    if (line.some(({ value }) => value !== undefined)) {
      const message = "The server did not end a message with a newline.";
      receiver.onFault?.({ rule: "stray-output", subject: "stdout", message });
    }
    deliver(line);
  }

  const process = new ServerProcess(target, trace, (chunk) => {
    cancelPause();
    reader.push(chunk).forEach(deliver);
    if (reader.hasUnfinishedLine) {
      cancelPause = after(UNFINISHED_LINE_MS, () => takeUnfinished(false));
    }
  }, receiver.onStderr);

  async function causeOfEnd(): Promise<Failure> {
    await Promise.race([process.outputClosed, process.ended]);
    takeUnfinished(true);
    const what = await finishesWithin(EXIT_AFTER_STDOUT_MS, process.ended)
      ? describeExit(await process.ended)
      : "closed its stdout";
    const details = process.lastStderr;
    const more = details.length > 0 ? ". Its last lines on stderr:" : ", with nothing on stderr.";
    const hint =
      "Check that its command runs by itself. Environment variables that it needs are passed with -e KEY=VALUE.";
    return new Failure("unreachable", `The server ${what}${more}`, { details, hint });
  }

  return {
    process,
    ended: causeOfEnd().catch((failure: Failure) => failure),
    send({ text, value }): Promise<void> {
      const method = partsOf(value)[0]?.method;
      if (method && sentMethods.size < MAX_REMEMBERED_METHODS) sentMethods.add(method);
      // Not awaited: a server that has stopped reading must meet the timeout, not block the client.
      process.write(`${asLine(text)}\n`);
      return Promise.resolve();
    },
    close: () => process.stop().then(cancelPause),
  };
}
