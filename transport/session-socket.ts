/** The way to a lasting session: MCP messages on a socket, with control lines between them. */
import { Failure, type FailureData } from "../failure.ts";
import { isObject } from "../protocol/json.ts";
import { cancelledBy, isReply, partsOf, wantsReply } from "../protocol/jsonrpc.ts";
import { asLine, parseMessage } from "../protocol/message.ts";
import { PendingRequests } from "../protocol/pending.ts";
import { LineSocket } from "../system/line-socket.ts";
import type { UntimedEvent } from "../trace/event.ts";
import type { Trace } from "../trace/trace.ts";
import { VERSION } from "../version.ts";
import type { SessionTarget } from "./target.ts";
import type { Receiver, Transport } from "./transport.ts";

/** The first line of a connection is one of the first four. Those three never change their form. */
export type CallerControl =
  | { mcplab: "status" | "restart" | "close" }
  | { mcplab: "attach"; version: string }
  | { mcplab: "trace"; isActive: boolean };

export type HolderControl =
  | { mcplab: "event"; event: UntimedEvent }
  /** What the caller must hide in its own events, such as a result that it passes to a model. */
  | { mcplab: "secrets"; values: string[] }
  | { mcplab: "stderr" | "notice"; text: string }
  /** Without an id, it ends the connection. */
  | { mcplab: "failure"; id?: unknown; failure: FailureData };

export function isControl(value: unknown): boolean {
  return isObject(value) && "mcplab" in value && !("jsonrpc" in value);
}

/** The holder traces the real messages, so those on the socket are not traced. */
export function openSessionSocket(
  target: SessionTarget,
  trace: Trace,
  receiver: Receiver,
): Transport {
  const waiting = new PendingRequests<PromiseWithResolvers<void>>();
  const end = Promise.withResolvers<Failure>();
  let isTraced = false;

  function onControl(control: HolderControl): void {
    if (control.mcplab === "event") trace.emit(control.event);
    else if (control.mcplab === "secrets") {
      control.values.forEach((value) => trace.secrets.add(value));
    } else if (control.mcplab === "failure") {
      const failure = Failure.fromData(control.failure);
      if ("id" in control) waiting.remove(control.id)?.reject(failure);
      else end.resolve(failure);
    } else (control.mcplab === "stderr" ? receiver.onStderr : target.onNotice)?.(control.text);
  }

  const socket = LineSocket.connect(target.address, (line) => {
    const message = parseMessage(line);
    if (isControl(message.value)) return onControl(message.value as HolderControl);
    for (const { id } of partsOf(message.value).filter(isReply)) waiting.remove(id)?.resolve();
    receiver.onMessage(message);
  });
  const control = (line: CallerControl): void => socket.write(JSON.stringify(line));
  control({ mcplab: "attach", version: VERSION });
  socket.closed.then(() => end.resolve(target.gone));

  return {
    ended: end.promise,
    send({ text, value }): Promise<void> {
      if (isTraced !== trace.active) {
        isTraced = trace.active;
        control({ mcplab: "trace", isActive: isTraced });
      }
      socket.write(asLine(text));
      const sent = Promise.withResolvers<void>();
      if (isObject(value)) waiting.remove(cancelledBy(value))?.resolve();
      if (isObject(value) && wantsReply(value)) waiting.add(value.id, sent);
      else sent.resolve();
      return sent.promise;
    },
    close(): Promise<void> {
      socket.close();
      return socket.closed;
    },
  };
}
