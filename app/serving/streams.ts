/** A client that speaks in lines, such as a host that has started mcplab. */
import { LineSplitter } from "../../system/lines.ts";
import { StdioFront } from "../../server/proxy/stdio-front.ts";
import type { Connector } from "../../transport/transport.ts";
import { drain, untilStopped } from "./draining.ts";
import type { Scope } from "../scope.ts";

export interface ClientStreams {
  /** Resolves at the end of the input. A chunk is valid until `onChunk` has finished with it. */
  read(onChunk: (chunk: Uint8Array) => void | Promise<void>): Promise<void>;
  write(content: string | Uint8Array): void;
}

export async function readLines(
  streams: ClientStreams,
  onLine: (line: string) => void,
): Promise<void> {
  const lines = new LineSplitter();
  await streams.read((chunk) => lines.push(chunk).forEach((line) => onLine(line)));
  onLine(lines.flush());
}

/** Runs until the input ends and all is answered. Throws if the server ends first. */
export async function relayLines(
  scope: Scope,
  streams: ClientStreams,
  connect: Connector,
  drainSeconds: number,
): Promise<void> {
  const front = new StdioFront(connect, (line) => streams.write(line));
  const finished = Promise.race([
    readLines(streams, (line) => front.receive(line)),
    untilStopped(scope),
  ])
    .then(() => drain(scope, drainSeconds, front.idle()));
  const failure = await Promise.race([front.transport.ended, finished]).finally(() =>
    front.transport.close()
  );
  if (!failure) return;
  front.fail(failure);
  throw failure;
}
