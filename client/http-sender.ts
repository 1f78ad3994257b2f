import { MAX_MESSAGE_BYTES, tooLarge } from "../protocol/lines.ts";
import { type FetchFunction, isEventStream, tapHttp } from "../trace/http-tap.ts";
import type { Trace } from "../trace/trace.ts";
import type { Hold, HttpTarget } from "./target.ts";

async function fetchWithinLimit(request: Request): Promise<Response> {
  const response = await fetch(request);
  const length = response.headers.get("content-length");
  if (Number(length) > MAX_MESSAGE_BYTES) {
    await response.body?.cancel();
    throw tooLarge(MAX_MESSAGE_BYTES);
  }
  if (length !== null || !response.body || isEventStream(response)) return response;
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      if ((size += chunk.length) > MAX_MESSAGE_BYTES) throw tooLarge(MAX_MESSAGE_BYTES);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}

/** The way to an HTTP target: authorized, traced and limited in size. */
export function httpSender(target: HttpTarget, trace: Trace, hold: Hold): FetchFunction {
  const traced = tapHttp(target.fetch ?? fetchWithinLimit, { trace, server: target.label });
  return target.authorize?.(traced, hold) ?? traced;
}
