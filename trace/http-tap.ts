import { createParser } from "eventsource-parser";
import { messageOf } from "../failure.ts";
import { isObject, tryParseJson } from "../protocol/json.ts";
import type { Side } from "./event.ts";
import { cutBetweenWords } from "./secrets.ts";
import type { Trace } from "./trace.ts";

export type FetchFunction = (request: Request) => Promise<Response>;

const MAX_FOREIGN_BODY = 16 * 1024;

function messagesIn(text: string): unknown[] | undefined {
  const value = tryParseJson(text);
  const values: unknown[] = Array.isArray(value) ? value : [value];
  const isRpc = (item: unknown): boolean =>
    isObject(item) && ("jsonrpc" in item || "method" in item || "result" in item);
  return values.some(isRpc) ? values : undefined;
}

function foreignBody(text: string): { body?: string } {
  return text === "" ? {} : { body: cutBetweenWords(text, MAX_FOREIGN_BODY) };
}

export function isEventStream(response: Response): boolean {
  return /^\s*text\/event-stream/i.test(response.headers.get("content-type") ?? "");
}

export interface TapOptions {
  trace: Trace;
  server: string;
  /** Set where several clients share `send`, so that their ids are kept apart. */
  shared?: boolean;
}

/**
 * Traces the exchanges of a client's `fetch` or a server's handler, and changes nothing. It reads
 * JSON bodies whole, so their size is limited on its outer side. Event streams pass as they come.
 */
export function tapHttp(send: FetchFunction, { trace, server, shared }: TapOptions): FetchFunction {
  return async (request) => {
    if (!trace.active) return await send(request);
    const exchange = trace.nextExchange();
    const channel = shared ? request.headers.get("mcp-session-id") ?? `#${exchange}` : undefined;
    const emitMessage = (from: Side, message: unknown): void =>
      trace.emit({ type: "message", server, from, message, ...(channel && { channel }) });
    const emitError = (error: unknown): void => {
      if (request.signal.aborted) return;
      const cause = error instanceof Error && error.cause ? error.cause : error;
      trace.emit({ type: "http-error", server, exchange, error: messageOf(cause) });
    };

    const sentText = request.body ? await request.clone().text() : "";
    const sent = messagesIn(sentText);
    trace.emit({
      type: "http-request",
      server,
      exchange,
      method: request.method,
      url: request.url,
      headers: Object.fromEntries(request.headers),
      ...(sent ? {} : foreignBody(sentText)),
    });
    sent?.forEach((message) => emitMessage("client", message));

    try {
      const response = await send(request);
      const stream = isEventStream(response) ? response.body : null;
      const text = stream || !response.body ? "" : await response.clone().text();
      const received = messagesIn(text);
      trace.emit({
        type: "http-response",
        server,
        exchange,
        status: response.status,
        headers: Object.fromEntries(response.headers),
        ...(received ? {} : foreignBody(text)),
      });
      received?.forEach((message) => emitMessage("server", message));
      if (!stream) return response;
      const onData = (data: string): void => {
        const messages = messagesIn(data);
        if (messages) messages.forEach((message) => emitMessage("server", message));
        else trace.emit({ type: "stray", server, from: "server", text: data });
      };
      return new Response(tapEvents(stream, onData, emitError), response);
    } catch (error) {
      emitError(error);
      throw error;
    }
  };
}

function tapEvents(
  stream: ReadableStream<Uint8Array>,
  onData: (data: string) => void,
  onError: (error: unknown) => void,
): ReadableStream<Uint8Array> {
  const reader = stream.getReader();
  const decoder = new TextDecoder();
  const parser = createParser({
    onEvent: ({ event = "message", data }) => {
      if (event === "message" && data !== "") onData(data);
    },
  });
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await reader.read().catch((error: unknown) => {
        onError(error);
        throw error;
      });
      if (done) return controller.close();
      parser.feed(decoder.decode(value, { stream: true }));
      controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
}
