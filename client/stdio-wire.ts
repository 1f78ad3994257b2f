import { Failure } from "../failure.ts";
import type { Trace } from "../trace/trace.ts";
import { isObject } from "../protocol/json.ts";
import { finishesWithin } from "../system/timers.ts";
import { quote } from "./failures.ts";
import { describeExit, ServerProcess } from "./server-process.ts";
import { type Piece, StdoutReader } from "./stdout-reader.ts";
import type { StdioTarget } from "./target.ts";
import type { Wire, WireListener } from "./wire.ts";

/** How long output may pause in the middle of a line before that line is looked at. */
const UNFINISHED_LINE_MS = 150;
const EXIT_AFTER_STDOUT_MS = 500;

function looksLikeReply(text: string): boolean {
  return /["']jsonrpc["']\s*:/.test(text) && !/["']method["']\s*:/.test(text);
}

export function openStdio(target: StdioTarget, trace: Trace, listener: WireListener): Wire {
  const server = target.label;
  const reader = new StdoutReader();
  let pause: ReturnType<typeof setTimeout> | undefined;

  const fault = (message: string): void =>
    listener.onFault({ rule: "stray-output", subject: "stdout", message });

  function deliver(pieces: Piece[]): void {
    const hasStray = pieces.some((piece) => "stray" in piece);
    for (const piece of pieces) {
      // A request behind a prefix is the server logging what it was sent.
      const isEcho = hasStray && "message" in piece && isObject(piece.message) &&
        typeof piece.message.method === "string" && sentMethods.has(piece.message.method);
      if ("message" in piece && !isEcho) {
        trace.emit({ type: "message", server, from: "server", message: piece.message });
        listener.onMessage(piece.message);
        continue;
      }
      const text = "stray" in piece ? piece.stray : JSON.stringify(piece.message);
      trace.emit({ type: "stray", server, from: "server", text });
      fault(`The server wrote ${quote(text)} to stdout, where only messages belong.`);
      if (looksLikeReply(text)) {
        listener.onMangledReply(`it is not JSON on one line: ${quote(text)}`);
      }
    }
  }

  function takeUnfinished(isLast: boolean): void {
    clearTimeout(pause);
    const pieces = reader.takeUnfinished(isLast);
    if (pieces.some((piece) => "message" in piece)) {
      fault("The server did not end a message with a newline.");
    }
    deliver(pieces);
  }

  const sentMethods = new Set<string>();
  const process = new ServerProcess(target, trace, (chunk) => {
    clearTimeout(pause);
    deliver(reader.push(chunk));
    if (reader.hasUnfinishedLine) pause = setTimeout(takeUnfinished, UNFINISHED_LINE_MS, false);
  });

  async function fate(): Promise<Failure> {
    await Promise.race([process.outputClosed, process.ended]);
    takeUnfinished(true);
    const what = await finishesWithin(EXIT_AFTER_STDOUT_MS, process.ended)
      ? describeExit(await process.ended)
      : "closed its stdout";
    const details = process.lastStderr;
    return new Failure(
      "unreachable",
      `The server ${what}${
        details.length > 0 ? ". Its last lines on stderr:" : ", with nothing on stderr."
      }`,
      {
        details,
        hint:
          "Run its command by itself to see why. Variables that it needs are passed with -e KEY=VALUE.",
      },
    );
  }
  fate().catch((failure: Failure) => failure).then(listener.onEnd);

  return {
    hasPerRequestStream: false,
    send(message): Promise<void> {
      if ("method" in message) sentMethods.add(message.method);
      trace.emit({ type: "message", server, from: "client", message });
      // Not awaited: a server that has stopped reading must meet the timeout, not block the client.
      void process.write(`${JSON.stringify(message)}\n`);
      return Promise.resolve();
    },
    lastWords: () => process.lastStderr,
    isBusy: () => process.isBusy(),
    async close(): Promise<void> {
      await process.stop();
      clearTimeout(pause);
    },
  };
}
