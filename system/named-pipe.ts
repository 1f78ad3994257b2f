import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";

export interface Duplex {
  /** A chunk is valid until the next is asked for. */
  chunks: AsyncIterable<Uint8Array>;
  write(bytes: Uint8Array): Promise<void>;
  close(): void;
}

function duplexOf(socket: Socket): Duplex {
  return {
    // An error also ends the chunks, which is where it is handled.
    chunks: socket.on("error", () => {}),
    write: (bytes) => new Promise((resolve) => socket.write(bytes, () => resolve())),
    close: () => socket.destroy(),
  };
}

export function connectToPipe(path: string): Duplex {
  return duplexOf(connect(path));
}

export async function listenOnPipe(
  path: string,
  onConnection: (connection: Duplex) => void,
): Promise<Server> {
  const server = createServer((socket) => onConnection(duplexOf(socket))).listen(path);
  await once(server, "listening");
  return server;
}
