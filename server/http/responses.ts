import type { RequestId } from "../../protocol/jsonrpc.ts";
import { escapeSeparators } from "../../protocol/message.ts";
import { isEventStream } from "../../transport/http.ts";

/** A handler whose request has been let in, and whose body has been read. */
export type BodyHandler = (request: Request, body: string) => Promise<Response>;

export const JSON_REPLY: ResponseInit = { headers: { "content-type": "application/json" } };
const STREAM_REPLY: ResponseInit = {
  headers: {
    "content-type": "text/event-stream",
    "cache-control": "no-cache, no-transform",
    "x-accel-buffering": "no",
  },
};

export interface RefusalOptions {
  code?: number;
  id?: RequestId | null;
  headers?: Record<string, string>;
}

export function refusal(status: number, message: string, options: RefusalOptions = {}): Response {
  const { code = -32000, id = null, headers } = options;
  return Response.json({ jsonrpc: "2.0", error: { code, message }, id }, { status, headers });
}

const encoder = new TextEncoder();
const MAX_UNREAD_EVENTS = 1000;
/** The first bytes also flush the headers of a stream that stays silent for long. */
const OPENING = ": open\n\n";
const SILENCE_MS = 20;
/** Gateways close a stream that stays silent for a minute or so. */
const KEEP_ALIVE_MS = 15_000;

/** A response of server-sent events. */
export class EventStream {
  readonly response: Response;
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  #source: ReadableStreamDefaultReader<Uint8Array> | undefined;
  readonly #keepAlive = setInterval(() => {
    // Another stream that is being passed on may be in the middle of an event.
    if (!this.congested && !this.#source) {
      this.#controller?.enqueue(encoder.encode(": keep-alive\n\n"));
    }
  }, KEEP_ALIVE_MS);

  constructor(onReaderGone: () => void = () => {}) {
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        this.#controller = controller;
      },
      cancel: () => {
        clearInterval(this.#keepAlive);
        this.#controller = undefined;
        this.#source?.cancel().catch(() => {});
        onReaderGone();
      },
    }, { highWaterMark: MAX_UNREAD_EVENTS });
    this.response = new Response(body, STREAM_REPLY);
  }

  /** True while the client is too far behind to be sent what it can do without. */
  get congested(): boolean {
    return (this.#controller?.desiredSize ?? 0) <= 0;
  }

  open(): void {
    this.#controller?.enqueue(encoder.encode(OPENING));
  }

  send(json: string): void {
    this.#controller?.enqueue(encoder.encode(`event: message\ndata: ${json}\n\n`));
  }

  /** Sends the rest of the stream from `response`, and closes it. */
  async finishWith(response: Response): Promise<void> {
    if (!isEventStream(response.headers)) {
      this.send((await response.text()).trim().replace(/\r\n?|\n/g, "\ndata: "));
    } else {
      const reader = this.#source = response.body!.getReader();
      for (let chunk; this.#controller && (chunk = (await reader.read()).value);) {
        this.#controller?.enqueue(chunk);
      }
      await reader.cancel();
    }
    this.close();
  }

  close(): void {
    clearInterval(this.#keepAlive);
    this.#controller?.close();
    this.#controller = undefined;
  }
}

/** The SDK's response with its line separators escaped. `onEnd` runs once, however it ends. */
export function relayed(response: Response, onEnd: () => void): Response {
  if (response.headers.get("content-type") !== "text/event-stream") {
    onEnd();
    return response;
  }
  const reader = response.body!.getReader();
  const decoder = new TextDecoder();
  reader.closed.then(onEnd, onEnd);
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(encoder.encode(OPENING)),
    async pull(controller): Promise<void> {
      const { done, value } = await reader.read();
      if (done) return controller.close();
      controller.enqueue(encoder.encode(escapeSeparators(decoder.decode(value, { stream: true }))));
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}

/** Another server's event stream, as it comes. `onEnd` runs once, however it ends. */
export function watched(
  source: ReadableStream<Uint8Array>,
  onEnd: () => void,
): { body: ReadableStream<Uint8Array>; close(): void } {
  const reader = source.getReader();
  let silence: ReturnType<typeof setTimeout> | undefined;
  let isCancelled = false;
  const close = (): void => void reader.cancel().catch(() => {});
  reader.closed.then(onEnd, onEnd);
  const body = new ReadableStream<Uint8Array>({
    start(controller): void {
      silence = setTimeout(() => controller.enqueue(encoder.encode(OPENING)), SILENCE_MS);
    },
    async pull(controller): Promise<void> {
      const chunk = (await reader.read().catch(() => undefined))?.value;
      clearTimeout(silence);
      if (chunk) controller.enqueue(chunk);
      else if (!isCancelled) controller.close();
    },
    cancel(): void {
      isCancelled = true;
      clearTimeout(silence);
      close();
    },
  });
  return { body, close };
}
