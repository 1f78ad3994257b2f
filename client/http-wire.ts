import {
  type FetchLike,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { Failure, messageOf } from "../failure.ts";
import { parseJson, tryParseJson } from "../protocol/json.ts";
import { classify } from "../protocol/jsonrpc.ts";
import { finishesWithin } from "../system/timers.ts";
import { type FetchFunction, isEventStream } from "../trace/http-tap.ts";
import { HttpFailure, networkFailure, quote, RefusedWithError, SEE_TRACE } from "./failures.ts";
import type { HttpTarget } from "./target.ts";
import { Cloakroom, jsonOf, ticketedEvents, unreadable } from "./tickets.ts";
import type { Wire, WireListener } from "./wire.ts";

const GOODBYE_MS = 1000;

function refusal(request: Request, response: Response, text: string): HttpFailure {
  const reply = tryParseJson(text);
  const failure = new HttpFailure(request, response, text);
  const speaksForItself = classify(reply).kind === "error" && !failure.sessionLost &&
    failure.code !== "unauthorized";
  return speaksForItself
    ? Object.assign(new RefusedWithError(request, response, text), { reply })
    : failure;
}

function ticketedFetch(
  target: HttpTarget,
  send: FetchFunction,
  cloakroom: Cloakroom,
  listener: WireListener,
): FetchLike {
  return async (url, init) => {
    const request = new Request(url, init);
    const sentKind = (): string => classify(tryParseJson(String(init?.body))).kind;
    const response = await send(request);
    if (response.ok && response.body && isEventStream(response)) {
      const onEndpoint = (): void => {
        // Some servers of the old transport open their stream for a POST as well.
        if (request.method === "POST") {
          listener.onEnd(new HttpFailure(request, response, "event: endpoint"));
        }
      };
      return await ticketedEvents(response, {
        cloakroom,
        listener,
        onEndpoint,
        answersRequest: sentKind() === "request",
      });
    }
    const location = URL.parse(response.headers.get("location") ?? "", request.url);
    const isFollowed = [307, 308].includes(response.status) &&
      location?.host === new URL(request.url).host;
    if (isFollowed || request.method === "DELETE" || request.method === "GET" && !target.sse) {
      return response;
    }
    const text = await response.text();
    if (!response.ok || request.method === "GET") throw refusal(request, response, text);
    const accepted = (): Response => new Response(null, { status: 202, headers: response.headers });
    if (target.sse || text === "" || response.status === 202) return accepted();
    let value: unknown;
    try {
      value = parseJson(text);
    } catch (error) {
      if (!(error instanceof RangeError)) {
        const kind = sentKind();
        if (kind === "request") throw new HttpFailure(request, response, text);
        const message = `The server answered a ${kind === "notification" ? kind : "reply"} with ${
          quote(text)
        }, where HTTP 202 and no body belong.`;
        listener.onFault({ rule: "invalid-message", subject: "HTTP", message });
        return accepted();
      }
      throw new Failure("protocol", `A message is refused: ${unreadable(error, text)}.`, {
        hint: "Send a flatter structure.",
      });
    }
    const { headers } = response;
    if (!/^\s*application\/json/i.test(headers.get("content-type") ?? "")) {
      const message = `The server sent JSON as ${
        headers.get("content-type") ?? "no content type"
      }.`;
      listener.onFault({ rule: "invalid-message", subject: "Content-Type", message });
    }
    return jsonOf(cloakroom.deposit(value), response);
  };
}

export function openHttp(target: HttpTarget, send: FetchFunction, listener: WireListener): Wire {
  const cloakroom = new Cloakroom();
  const ticketed = ticketedFetch(target, send, cloakroom, listener);
  let streamFailure: unknown;
  /** The bodies of the requests that were answered with a stream, until their sender has looked. */
  const streamed = new Set<unknown>();
  const fetch: FetchLike = async (url, init) => {
    try {
      const response = await ticketed(url, init);
      if (init?.body && isEventStream(response)) streamed.add(init.body);
      return response;
    } catch (error) {
      // The old transport's stream reports its failures as bare text.
      throw streamFailure = error;
    }
  };
  const options = { requestInit: { headers: target.headers }, fetch };
  const url = new URL(target.url);
  const streamable = target.sse ? undefined : new StreamableHTTPClientTransport(url, options);
  const transport = streamable ?? new SSEClientTransport(url, options);
  transport.onmessage = (stub) => listener.onMessage(cloakroom.collect(stub));
  transport.onerror = (error) => {
    if (!error.message.startsWith("SSE error")) return;
    // A new stream would be a new session, in which nothing that is waiting can be answered.
    listener.onEnd(
      streamFailure
        ? networkFailure(target.url, streamFailure)
        : new Failure("unreachable", `${target.url} closed its event stream.`, {
          hint: SEE_TRACE,
          cause: messageOf(error),
        }),
    );
  };
  const started = transport.start();
  started.catch(() => {});
  const notifying = new Set<Promise<void>>();

  return {
    hasPerRequestStream: !target.sse,
    async send(message, sendOptions): Promise<void> {
      const sending = started.then(() =>
        streamable ? streamable.send(message, sendOptions) : transport.send(message)
      );
      if (!("id" in message)) notifying.add(sending);
      try {
        await sending;
        const isStreamed = streamed.size > 0 && streamed.delete(JSON.stringify(message));
        if (streamable && !isStreamed) sendOptions?.onNoStream?.();
      } catch (error) {
        throw networkFailure(target.url, error);
      } finally {
        notifying.delete(sending);
      }
    },
    setProtocolVersion: (version) => transport.setProtocolVersion(version),
    async close(): Promise<void> {
      // A cancellation must be out before the session ends.
      await finishesWithin(
        GOODBYE_MS,
        Promise.allSettled(notifying).then(() => streamable?.terminateSession()),
      );
      await transport.close();
    },
  };
}
