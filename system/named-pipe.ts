import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";
import { Duplex } from "node:stream";

type Streams = ReadableWritablePair<Uint8Array, Uint8Array>;

function streamsOf(socket: Socket): Streams {
  return Duplex.toWeb(socket) as Streams;
}

export function connectToPipe(path: string): Streams {
  return streamsOf(connect(path));
}

export async function listenOnPipe(
  path: string,
  onConnection: (streams: Streams) => void,
): Promise<Server> {
  const server = createServer((socket) => onConnection(streamsOf(socket))).listen(path);
  await once(server, "listening");
  return server;
}
