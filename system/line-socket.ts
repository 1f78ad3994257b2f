/**
 * Lines over a Unix socket, or a named pipe on Windows. Only named pipes go through `node:net`,
 * whose sockets a child process would inherit and keep open.
 */
import { LineSplitter } from "./lines.ts";

export interface Duplex {
  readable: ReadableStream<Uint8Array>;
  writable: WritableStream<Uint8Array>;
}

const isWindows = Deno.build.os === "windows";
const encoder = new TextEncoder();

export class LineSocket {
  /** Also resolves if the connection could not be made. */
  readonly closed: Promise<void>;
  readonly #writer: Promise<WritableStreamDefaultWriter<Uint8Array>>;

  constructor(connection: Duplex | Promise<Duplex>, onLine: (line: string) => void) {
    const opened = Promise.resolve(connection);
    this.#writer = opened.then(({ writable }) => writable.getWriter());
    this.closed = Promise.all([opened, this.#writer]).then(async ([{ readable }]) => {
      const lines = new LineSplitter(Infinity);
      for await (const chunk of readable) lines.push(chunk).forEach((line) => onLine(line));
    }).catch(() => {});
  }

  static connect(path: string, onLine: (line: string) => void): LineSocket {
    const connection = isWindows
      ? import("./named-pipe.ts").then(({ connectToPipe }) => connectToPipe(path))
      : Deno.connect({ transport: "unix", path });
    return new LineSocket(connection, onLine);
  }

  /** A write that fails is followed by `closed`. */
  write(line: string): void {
    this.#writer.then((writer) => writer.write(encoder.encode(`${line}\n`))).catch(() => {});
  }

  /** Closes it once what was written has left. */
  close(): void {
    this.#writer.then((writer) => writer.close()).catch(() => {});
  }
}

export async function listenAt(
  path: string,
  onConnection: (connection: Duplex) => void,
): Promise<{ close(): void }> {
  if (isWindows) return await (await import("./named-pipe.ts")).listenOnPipe(path, onConnection);
  const listener = Deno.listen({ transport: "unix", path });
  (async (): Promise<void> => {
    for await (const connection of listener) onConnection(connection);
  })();
  return listener;
}
