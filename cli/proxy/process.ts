/** A stdio server behind the proxy. */
import { constants } from "node:os";
import { describeExit, ServerProcess } from "../../client/server-process.ts";
import type { StdioTarget } from "../../client/target.ts";
import { Failure } from "../../failure.ts";
import { LineSplitter } from "../../protocol/lines.ts";
import { asLine } from "../../protocol/message.ts";
import { escapeControls } from "../../report/text.ts";
import { asFailure, type Dial, type Peer } from "../../server/proxy/peer.ts";
import { finishesWithin } from "../../system/timers.ts";
import { Trace } from "../../trace/trace.ts";
import type { Invocation } from "../invocation.ts";
import { stopped } from "../listening.ts";
import { stderr, stdout } from "../output.ts";
import { readInput } from "../standard-streams.ts";
import { LineTap, piecesIn } from "./line-tap.ts";

export interface ProcessOptions {
  /** False where the live trace shows the server's stderr already. */
  showsStderr: boolean;
  drainSeconds: number;
}

/** A host keeps a server's stderr in its log, so it goes on there, traced or not. */
function processTrace({ trace }: Invocation, { showsStderr }: ProcessOptions): Trace {
  const own = new Trace(trace.secrets);
  own.subscribe(({ at: _at, ...event }) => {
    if (event.type === "stderr" && showsStderr) stderr.line(escapeControls(event.text));
    trace.emit(event);
  });
  return own;
}

function exitCodeOf({ code, signal }: Deno.CommandStatus): number {
  return signal ? 128 + (constants.signals[signal as "SIGTERM"] ?? 0) : code;
}

/** stdio on both sides: the bytes pass as they come, and the server's exit status is the proxy's. */
export async function pipeThrough(
  target: StdioTarget,
  invocation: Invocation,
  options: ProcessOptions,
): Promise<void> {
  const fromClient = new LineTap(invocation.trace, target.label, "client");
  const fromServer = new LineTap(invocation.trace, target.label, "server");
  const process = new ServerProcess(target, processTrace(invocation, options), (chunk) => {
    fromServer.chunk(chunk);
    stdout.write(chunk);
  });
  const fed = readInput(invocation.signal, (chunk) => {
    fromClient.chunk(chunk);
    return process.write(chunk);
  }).then(() => {
    fromClient.end();
    process.endInput();
    return finishesWithin(options.drainSeconds * 1000, process.ended);
  });
  const closed = process.outputClosed.then(() => fromServer.end());
  await Promise.race([fed, closed, process.ended, stopped(invocation)])
    .finally(() => process.stop());
  invocation.exitCode = exitCodeOf(await process.ended);
}

class ProcessPeer implements Peer {
  readonly ended: Promise<Failure>;
  readonly #process: ServerProcess;
  readonly #early: string[] = [];
  #onLine = (line: string): void => void this.#early.push(line);

  constructor(target: StdioTarget, trace: Trace) {
    const lines = new LineSplitter();
    const take = (line: string): void => {
      const pieces = piecesIn(line);
      for (const piece of pieces) {
        if ("message" in piece) {
          const isWhole = pieces.length === 1 && line.trimStart().startsWith("{");
          this.#onLine(isWhole ? asLine(line) : JSON.stringify(piece.message));
        } else {trace.emit({
            type: "stray",
            server: target.label,
            from: "server",
            text: piece.stray,
          });}
      }
    };
    const process = new ServerProcess(target, trace, (chunk) => lines.push(chunk).forEach(take));
    this.#process = process;
    this.ended = Promise.race([process.outputClosed, process.ended]).then(async () => {
      take(lines.flush());
      await process.stop();
      return new Failure("unreachable", `The server ${describeExit(await process.ended)}.`, {
        hint: "The proxy's stderr has its last words.",
      });
    }, asFailure);
  }

  attach(onLine: (line: string) => void): this {
    this.#onLine = onLine;
    // The listener is still being built.
    queueMicrotask(() => this.#early.splice(0).forEach((line) => onLine(line)));
    return this;
  }

  send(line: string): void {
    this.#process.write(`${line}\n`);
  }

  stop(): Promise<void> {
    return this.#process.stop();
  }
}

/**
 * Starts a process for each conversation. The first is started at once, so that a server that
 * cannot run is known before any client comes: `failed` then gives the reason.
 */
export function processDial(
  target: StdioTarget,
  invocation: Invocation,
  options: ProcessOptions,
): { dial: Dial; failed: Promise<Failure> } {
  const trace = processTrace(invocation, options);
  let spare: ProcessPeer | undefined = new ProcessPeer(target, trace);
  const failed = Promise.withResolvers<Failure>();
  spare.ended.then((failure) => spare && failed.resolve(failure));
  invocation.defer(() => spare?.stop());
  const dial: Dial = (onLine) => {
    const peer = spare ?? new ProcessPeer(target, trace);
    spare = undefined;
    return peer.attach(onLine);
  };
  return { dial, failed: failed.promise };
}
