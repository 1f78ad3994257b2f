/** The reading of server-sent events. */
import { createParser } from "eventsource-parser";
import { MAX_MESSAGE_BYTES, tooLarge } from "./lines.ts";

export interface EventListener {
  onMessage(data: string): void;
  /** The old HTTP+SSE transport names the address to post to. */
  onEndpoint?(address: string): void;
  /** An event of any other type. */
  onOther?(data: string): void;
  onId?(id: string): void;
  onRetry?(ms: number): void;
}

/** Gives the function that takes the stream's content. That throws beyond the size limit. */
export function eventParser(listener: EventListener): (chunk: Uint8Array | string) => void {
  const decoder = new TextDecoder();
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onRetry: listener.onRetry,
    onEvent({ event = "message", data, id }): void {
      if (id) listener.onId?.(id);
      if (event === "endpoint") listener.onEndpoint?.(data);
      else if (data !== "") (event === "message" ? listener.onMessage : listener.onOther)?.(data);
    },
    onError(error): void {
      if (error.type === "max-buffer-size-exceeded") throw tooLarge(MAX_MESSAGE_BYTES);
    },
  });
  return (chunk) =>
    parser.feed(typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true }));
}

/** Resolves when the stream ends, breaks off or is aborted. Rejects with what the listener throws. */
export async function readEvents(
  stream: ReadableStream<Uint8Array>,
  signal: AbortSignal,
  listener: EventListener,
): Promise<void> {
  const reader = stream.getReader();
  const feed = eventParser(listener);
  const cancel = (): Promise<void> => reader.cancel().catch(() => {});
  signal.addEventListener("abort", cancel);
  try {
    while (!signal.aborted) {
      const chunk = (await reader.read().catch(() => undefined))?.value;
      if (!chunk) break;
      feed(chunk);
    }
  } finally {
    signal.removeEventListener("abort", cancel);
    cancel();
  }
}
