/** Puts the layers of a transport together for a target. */
import type { Trace } from "../trace/trace.ts";
import { followingRedirects, type HttpSend, keepingCookies } from "./http.ts";
import { HttpTransport } from "./http-transport.ts";
import { sendOverNetwork } from "./network.ts";
import { openSessionSocket } from "./session-socket.ts";
import type { HttpTarget, Target } from "./target.ts";
import { traced, tracedHttp } from "./traced.ts";
import type { Connector, PauseTimeout } from "./transport.ts";

/** Sends requests as they are given, with no header or credential of the target. */
export function plainSender({ inProcess, network, label }: HttpTarget, trace: Trace): HttpSend {
  return tracedHttp(inProcess ?? sendOverNetwork(network), trace, label);
}

/** Adds the target's headers and credentials, and follows its redirects. */
export function targetSender(target: HttpTarget, trace: Trace, pause?: PauseTimeout): HttpSend {
  const plain = plainSender(target, trace);
  const send = followingRedirects(target.authorize?.(plain, pause ?? ((work) => work)) ?? plain);
  // The transport decides the media types. A cookie joins those that the server sets.
  const { accept: _accept, "content-type": _type, cookie, ...own } = target.headers;
  return (request) => {
    const headers = { ...request.headers, ...own };
    if (cookie) headers.cookie = [cookie, headers.cookie].filter(Boolean).join("; ");
    return send({ ...request, headers });
  };
}

/** `processTrace` hears of a process's start, stderr and end, where `trace` should not. */
export async function connectorFor(
  target: Target,
  trace: Trace,
  processTrace: Trace = trace,
): Promise<Connector> {
  if (target.kind !== "session" && target.tools) {
    const { filteringTools } = await import("./tool-filter.ts");
    // The trace lies below the filter, and so shows what the server really sent.
    const whole = await connectorFor({ ...target, tools: undefined }, trace, processTrace);
    return filteringTools(whole, target.tools, target.label);
  }
  if (target.kind === "stdio") {
    const { openStdio } = await import("./stdio.ts");
    return traced((receiver) => openStdio(target, processTrace, receiver), trace, target.label);
  }
  if (target.kind === "session") {
    return (receiver) => openSessionSocket(target, trace, receiver);
  }
  const note = (text: string): void => trace.emit({ type: "note", server: target.label, text });
  return (receiver) => {
    const send = keepingCookies(targetSender(target, trace, receiver.pauseTimeout));
    return new HttpTransport({ url: target.url, send, note }, receiver, target.sse);
  };
}
