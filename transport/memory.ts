import type { Failure } from "../failure.ts";
import type { RawMessage } from "../protocol/message.ts";
import { closedFailure } from "./failures.ts";
import type { Connector } from "./transport.ts";

/** A server in this process, for one connection. It answers through the function that it is given. */
type MemoryServer = (send: (message: RawMessage) => void) => (message: RawMessage) => void;

export function inMemory(server: MemoryServer): Connector {
  return (receiver) => {
    const end = Promise.withResolvers<Failure>();
    const receive = server((message) => receiver.onMessage(message));
    return {
      ended: end.promise,
      send: (message) => Promise.try(receive, message),
      close: () => Promise.resolve(end.resolve(closedFailure())),
    };
  };
}
