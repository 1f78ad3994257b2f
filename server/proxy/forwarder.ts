/** HTTP in front of HTTP: each request goes on as it came, and its response comes back as it goes. */
import { tryParseJson } from "../../protocol/json.ts";
import { partsOf } from "../../protocol/jsonrpc.ts";
import { parseMessage } from "../../protocol/message.ts";
import { readEvents } from "../../system/event-stream.ts";
import { HttpFailure, suggestsOldTransport } from "../../transport/failures.ts";
import { warnIfCallMayHaveRun } from "../../transport/http-transport.ts";
import { bodyText, type HttpChannel, type HttpResponse } from "../../transport/http.ts";
import { SseTransport } from "../../transport/sse.ts";
import type { Connector } from "../../transport/transport.ts";
import { Deadlines } from "../deadlines.ts";
import { refusal, watched } from "../http/responses.ts";
import type { SessionLimits } from "../http/sessions.ts";
import { InFlight } from "../in-flight.ts";
import { CallerCookies } from "./caller-cookies.ts";
import { gatewayError } from "./errors.ts";
import { HttpFront } from "./http-front.ts";

/** Headers about one hop, and those that a browser ties to the proxy's own address. */
const NOT_PASSED =
  /^(?:connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|host|content-(?:length|encoding)|accept-encoding|origin|referer|(?:set-)?cookie|access-control-.*|sec-.*|alt-svc)$/;
const HANDSHAKE = /"method"\s*:\s*"(initialize|server\\?\/discover)"/;
/** Watching for a caller who leaves costs too much to do for a quick request. */
const WATCH_AFTER_SECONDS = 0.05;

function passed(headers: Headers): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const [name, value] of headers) if (!NOT_PASSED.test(name)) kept[name] = value;
  return kept;
}

export interface ForwarderOptions extends SessionLimits {
  /** The Authorization header is the proxy's own token, which the server must not see. */
  ownsAuthorization: boolean;
  /** Connects by the old HTTP+SSE transport, which `isOld` says that the server speaks. */
  connectOld: Connector;
  isOld?: boolean;
  /** Hears of a failure, and gives it as a caller may see it. */
  report(failure: unknown): unknown;
}

export class Forwarder {
  readonly #channel: HttpChannel;
  readonly #options: ForwarderOptions;
  readonly #via = `1.1 mcplab-${crypto.randomUUID().slice(0, 8)}`;
  readonly #running = new InFlight();
  readonly #streams = new Set<() => void>();
  readonly #deadlines = new Deadlines(WATCH_AFTER_SECONDS);
  readonly #cookies: CallerCookies;
  #old: HttpFront | undefined;

  constructor(channel: HttpChannel, options: ForwarderOptions) {
    this.#channel = channel;
    this.#options = options;
    this.#cookies = new CallerCookies(channel.send);
    if (options.isOld) this.#old = new HttpFront(options.connectOld, channel.note, options);
  }

  async respond(request: Request, body: string): Promise<Response> {
    if (this.#old) return await this.#old.respond(request, body);
    const headers = passed(request.headers);
    if (headers.via?.includes(this.#via)) {
      return refusal(508, "The proxy's target is the proxy itself. Name the server with --url.");
    }
    const listens = request.method === "GET" || headers["mcp-method"] === "subscriptions/listen";
    const onEnd = (): void => listens ? undefined : this.#running.remove();
    if (!listens) this.#running.add();
    try {
      const response = await this.#forward(request, headers, body);
      if (!response?.events) onEnd();
      if (!response) return await this.respond(request, body);
      const head = { status: response.status, headers: passed(response.headers) };
      const { events, body: bytes } = response;
      if (!events) return new Response(bytes.length > 0 ? bytes : null, head);
      const stream = watched(events, () => {
        this.#streams.delete(stream.close);
        onEnd();
      });
      this.#streams.add(stream.close);
      return new Response(stream.body, head);
    } catch (error) {
      onEnd();
      const failure = warnIfCallMayHaveRun(error, parseMessage(body));
      return gatewayError(body, request.signal.aborted ? failure : this.#options.report(failure));
    }
  }

  async idle(): Promise<void> {
    await Promise.all([this.#running.idle(), this.#old?.idle()]);
  }

  async close(): Promise<void> {
    this.#deadlines.close();
    for (const close of this.#streams) close();
    await this.#old?.close();
  }

  /** Gives nothing if the response showed that the server speaks the old transport. */
  async #forward(
    request: Request,
    headers: Record<string, string>,
    body: string,
  ): Promise<HttpResponse | undefined> {
    const { url, note } = this.#channel;
    const { method } = request;
    if (this.#options.ownsAuthorization) delete headers.authorization;
    headers.via = headers.via ? `${headers.via}, ${this.#via}` : this.#via;
    const handshake = HANDSHAKE.exec(body)?.[1];
    // Once the response has begun, its stream tells that the caller has gone.
    const left = new AbortController();
    let hasResponse = false;
    const leave = (): unknown => hasResponse || left.abort();
    const watch = this.#deadlines.start(() =>
      request.signal.aborted ? leave() : request.signal.addEventListener("abort", leave)
    );
    try {
      const sent = { method, url, headers, signal: left.signal };
      const response = await this.#cookies.send(
        method === "POST" ? { ...sent, body } : sent,
        handshake === "initialize",
      );
      if (!handshake || !await this.#showsOldTransport(response, handshake, left.signal)) {
        return response;
      }
      note("Streamable HTTP was refused, so the old HTTP+SSE transport is used.");
      this.#old ??= new HttpFront(this.#options.connectOld, note, this.#options);
    } finally {
      hasResponse = true;
      watch.stop();
    }
  }

  async #showsOldTransport(
    response: HttpResponse,
    method: string,
    signal: AbortSignal,
  ): Promise<boolean> {
    if (response.events) {
      const [start, whole] = response.events.tee();
      const seen = new AbortController();
      response.events = whole;
      await readEvents(start, AbortSignal.any([signal, seen.signal]), {
        onMessage: () => seen.abort(),
        onEndpoint: () => seen.abort("endpoint"),
      });
      if (seen.signal.reason === "endpoint") await whole.cancel();
      return seen.signal.reason === "endpoint";
    }
    const isRpc = partsOf(tryParseJson(bodyText(response)))[0]?.jsonrpc;
    if (method !== "initialize" || isRpc || !suggestsOldTransport(new HttpFailure("", response))) {
      return false;
    }
    const probe = new SseTransport(this.#channel, { onMessage: () => {} });
    return await probe.endpoint.then(() => true, () => false).finally(() => probe.close());
  }
}
