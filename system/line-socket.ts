/**
 * Lines over a Unix socket, or a named pipe on Windows. Only named pipes go through `node:net`,
 * whose sockets a child process would inherit and keep open.
 */
import { LineSplitter } from "./lines.ts";
import type { Duplex } from "./named-pipe.ts";

export type { Duplex };

const isWindows = Deno.build.os === "windows";
const encoder = new TextEncoder();

/** Without web streams, which take 2 ms to load. */
function duplexOf(connection: Deno.Conn): Duplex {
  return {
    chunks: (async function* (): AsyncGenerator<Uint8Array> {
      const buffer = new Uint8Array(64 * 1024);
      for (let size; (size = await connection.read(buffer)) !== null;) {
        yield buffer.subarray(0, size);
      }
    })(),
    async write(bytes): Promise<void> {
      for (let done = 0; done < bytes.length;) done += await connection.write(bytes.subarray(done));
    },
    close: () => connection[Symbol.dispose](),
  };
}

export class LineSocket {
  /** Also resolves if the connection could not be made. */
  readonly closed: Promise<void>;
  /** Resolves when all that was written has left, or has failed to. */
  #idle: Promise<Duplex | undefined>;

  constructor(connection: Duplex | Promise<Duplex>, onLine: (line: string) => void) {
    this.#idle = Promise.resolve(connection).catch(() => undefined);
    this.closed = this.#idle.then(async (duplex) => {
      const lines = new LineSplitter(Infinity);
      for await (const chunk of duplex?.chunks ?? []) {
        lines.push(chunk).forEach((line) => onLine(line));
      }
    }).catch(() => {}).then(() => this.close());
  }

  static connect(path: string, onLine: (line: string) => void): LineSocket {
    const connection = isWindows
      ? import("./named-pipe.ts").then(({ connectToPipe }) => connectToPipe(path))
      : Deno.connect({ transport: "unix", path }).then(duplexOf);
    return new LineSocket(connection, onLine);
  }

  /** A write that fails is followed by `closed`. */
  write(line: string): void {
    this.#inTurn((duplex) => duplex.write(encoder.encode(`${line}\n`)));
  }

  /** Closes it once what was written has left. */
  close(): void {
    this.#inTurn((duplex) => duplex.close());
  }

  #inTurn(step: (duplex: Duplex) => void | Promise<void>): void {
    const idle = this.#idle;
    this.#idle = idle.then((duplex) => duplex && step(duplex)).then(() => idle, () => idle);
  }
}

export async function listenAt(
  path: string,
  onConnection: (connection: Duplex) => void,
): Promise<{ close(): void }> {
  if (isWindows) return await (await import("./named-pipe.ts")).listenOnPipe(path, onConnection);
  const listener = Deno.listen({ transport: "unix", path });
  (async (): Promise<void> => {
    for await (const connection of listener) onConnection(duplexOf(connection));
  })();
  return listener;
}
