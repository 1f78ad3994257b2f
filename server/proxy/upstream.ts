/** An HTTP server behind the proxy, and the reading of its event streams. */
import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Failure } from "../../failure.ts";
import { MAX_MESSAGE_BYTES, tooLarge } from "../../protocol/lines.ts";

export interface Sending {
  method: string;
  headers?: HeadersInit;
  body?: string;
  signal?: AbortSignal;
}

export interface Upstream {
  url: string;
  /** Adds the target's headers and credentials. Rejects with a `Failure`. */
  send(sending: Sending, url?: string): Promise<Response>;
  /** Words a response that holds no MCP message. */
  refusal(response: Response, body: string): Failure;
  /** Hears of each failure that a client is told of. */
  onFailure(failure: Failure): void;
  note(text: string): void;
}

/** The statuses with which a server of the old HTTP+SSE transport refuses a POST to its stream. */
export const OLD_TRANSPORT_STATUSES: readonly number[] = [400, 404, 405, 406, 415];

export interface EventListener {
  onEvent(event: EventSourceMessage): void;
  onRetry?(ms: number): void;
}

/** Resolves when the stream ends, breaks off or is aborted. Rejects beyond the size limit. */
export async function readEvents(
  response: Response,
  signal: AbortSignal,
  listener: EventListener,
): Promise<void> {
  const reader = response.body?.getReader();
  if (!reader) return;
  const cancel = (): void => void reader.cancel().catch(() => {});
  const decoder = new TextDecoder();
  const parser = createParser({
    ...listener,
    maxBufferSize: MAX_MESSAGE_BYTES,
    onError(error): void {
      if (error.type === "max-buffer-size-exceeded") throw tooLarge(MAX_MESSAGE_BYTES);
    },
  });
  signal.addEventListener("abort", cancel);
  try {
    while (!signal.aborted) {
      const chunk = (await reader.read().catch(() => undefined))?.value;
      if (!chunk) break;
      parser.feed(decoder.decode(chunk, { stream: true }));
    }
  } finally {
    signal.removeEventListener("abort", cancel);
    cancel();
  }
}

export function isMessageEvent({ event = "message", data }: EventSourceMessage): boolean {
  return event === "message" && data !== "";
}
