/** Tracing, as wrappers that pass everything on unchanged. */
import { messageOf } from "../failure.ts";
import { partsOf } from "../protocol/jsonrpc.ts";
import { parseMessage, type RawMessage } from "../protocol/message.ts";
import { cutBetweenWords } from "../trace/secrets.ts";
import type { Trace } from "../trace/trace.ts";
import { eventParser } from "../system/event-stream.ts";
import { bodyText, type HttpSend } from "./http.ts";
import type { Connector } from "./transport.ts";

const MAX_FOREIGN_BODY = 16 * 1024;

export function traced(connect: Connector, trace: Trace, server: string): Connector {
  return (receiver) => {
    const transport = connect({
      ...receiver,
      onMessage(message, request): void {
        trace.message({ server, from: "server" }, message);
        receiver.onMessage(message, request);
      },
    });
    return {
      ended: transport.ended,
      process: transport.process,
      close: () => transport.close(),
      send(message): Promise<void> {
        trace.message({ server, from: "client" }, message);
        return transport.send(message);
      },
    };
  };
}

function isMcp({ value }: RawMessage): boolean {
  return partsOf(value).some((part) => "jsonrpc" in part || "method" in part || "result" in part);
}

/** A body that is not MCP, such as OAuth's, is part of its HTTP event. */
function foreignBody(body: RawMessage): { body?: string } {
  return body.text === "" || isMcp(body)
    ? {}
    : { body: cutBetweenWords(body.text, MAX_FOREIGN_BODY) };
}

function watching(
  stream: ReadableStream<Uint8Array>,
  onChunk: (chunk: Uint8Array) => void,
  onError: (error: unknown) => never,
): ReadableStream<Uint8Array> {
  const reader = stream.getReader();
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await reader.read().catch(onError);
      if (done) return controller.close();
      onChunk(value);
      controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
}

/** `isShared` is for a server with several clients, whose ids must be kept apart. */
export function tracedHttp(
  send: HttpSend,
  trace: Trace,
  server: string,
  isShared = false,
): HttpSend {
  return (request) => trace.active ? exchangeOnTrace(request) : send(request);

  async function exchangeOnTrace(...[request]: Parameters<HttpSend>): ReturnType<HttpSend> {
    const { method, url, headers, signal } = request;
    const origin = { server, exchange: trace.nextExchange() };
    const channel = isShared ? headers["mcp-session-id"] ?? `#${origin.exchange}` : undefined;
    const fail = (error: unknown): never => {
      let cause = error;
      while (cause instanceof Error && cause.cause) cause = cause.cause;
      if (!signal?.aborted) trace.emit({ type: "http-error", ...origin, error: messageOf(cause) });
      throw error;
    };
    const sent = parseMessage(request.body ?? "");
    trace.emit({ type: "http-request", ...origin, method, url, headers, ...foreignBody(sent) });
    if (isMcp(sent)) trace.message({ server, from: "client", channel }, sent);

    const response = await send(request).catch(fail);
    const received = parseMessage(bodyText(response));
    const head = { status: response.status, headers: Object.fromEntries(response.headers) };
    trace.emit({ type: "http-response", ...origin, ...head, ...foreignBody(received) });
    const onMessage = (message: RawMessage): void =>
      trace.message({ server, from: "server", channel }, message);
    if (isMcp(received)) onMessage(received);
    if (!response.events) return response;
    const feed = eventParser({
      onMessage(text): void {
        const message = parseMessage(text);
        onMessage(isMcp(message) ? message : { text, value: undefined });
      },
    });
    return { ...response, events: watching(response.events, feed, fail) };
  }
}
