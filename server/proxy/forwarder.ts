/** HTTP in front of HTTP: each request goes on as it came, and its response comes back as it goes. */
import { tryParseJson } from "../../protocol/json.ts";
import { partsOf } from "../../protocol/jsonrpc.ts";
import { isEventStream } from "../../trace/http-tap.ts";
import { refusal, watched } from "../http/responses.ts";
import type { SessionLimits } from "../http/sessions.ts";
import { Tally } from "../tally.ts";
import { gatewayFailure, HttpFront, opensSession } from "./http-front.ts";
import { OldSsePeer } from "./old-sse.ts";
import { asFailure } from "./peer.ts";
import { OLD_TRANSPORT_STATUSES, type Upstream } from "./upstream.ts";

/** Headers about one hop, and those that a browser ties to the proxy's own address. */
const NOT_PASSED =
  /^(?:connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|host|content-(?:length|encoding)|accept-encoding|origin|referer|(?:set-)?cookie|access-control-.*|sec-.*|alt-svc)$/;

function passed(headers: Headers): Headers {
  return new Headers([...headers].filter(([name]) => !NOT_PASSED.test(name)));
}

export interface ForwarderOptions extends SessionLimits {
  /** The Authorization header is the proxy's own token, which the server must not see. */
  ownsAuthorization: boolean;
  /** The server is known to speak the old HTTP+SSE transport. */
  isOld?: boolean;
}

export class Forwarder {
  readonly #upstream: Upstream;
  readonly #options: ForwarderOptions;
  readonly #via = `1.1 mcplab-${crypto.randomUUID().slice(0, 8)}`;
  readonly #running = new Tally();
  readonly #streams = new Set<() => void>();
  #old: HttpFront | undefined;

  constructor(upstream: Upstream, options: ForwarderOptions) {
    this.#upstream = upstream;
    this.#options = options;
    if (options.isOld) this.#useOldTransport();
  }

  async respond(request: Request, body: string): Promise<Response> {
    if (this.#old) return await this.#old.respond(request, body);
    if (request.headers.get("via")?.includes(this.#via)) {
      return refusal(508, "The proxy's target is the proxy itself. Name the server with --url.");
    }
    const listens = request.method === "GET" ||
      request.headers.get("mcp-method") === "subscriptions/listen";
    const onEnd = (): void => listens ? undefined : this.#running.remove();
    if (!listens) this.#running.add();
    try {
      const response = await this.#forward(request, body);
      const head = { status: response.status, headers: passed(response.headers) };
      if (response.body && isEventStream(response)) {
        const stream = watched(response.body, () => {
          this.#streams.delete(stream.close);
          onEnd();
        });
        this.#streams.add(stream.close);
        return new Response(stream.body, head);
      }
      const bytes = response.body && await response.bytes();
      const isOld = await this.#revealsOldTransport(body, response.status, bytes);
      onEnd();
      return isOld ? await this.respond(request, body) : new Response(bytes, head);
    } catch (error) {
      onEnd();
      if (!request.signal.aborted) this.#upstream.onFailure(asFailure(error));
      return gatewayFailure(body, error);
    }
  }

  async idle(): Promise<void> {
    await Promise.all([this.#running.idle(), this.#old?.idle()]);
  }

  async close(): Promise<void> {
    for (const close of this.#streams) close();
    await this.#old?.close();
  }

  async #forward({ method, headers: given, signal }: Request, body: string): Promise<Response> {
    const headers = passed(given);
    if (this.#options.ownsAuthorization) headers.delete("authorization");
    headers.append("via", this.#via);
    // Once the response has begun, its stream tells that the caller has gone.
    const left = new AbortController();
    const leave = (): void => left.abort();
    signal.addEventListener("abort", leave);
    try {
      const sending = { method, headers, signal: left.signal };
      return await this.#upstream.send(method === "POST" ? { ...sending, body } : sending);
    } finally {
      signal.removeEventListener("abort", leave);
    }
  }

  async #revealsOldTransport(
    body: string,
    status: number,
    bytes: Uint8Array | null,
  ): Promise<boolean> {
    if (!OLD_TRANSPORT_STATUSES.includes(status) || !opensSession(tryParseJson(body))) return false;
    if (partsOf(tryParseJson(new TextDecoder().decode(bytes ?? undefined)))[0]?.jsonrpc) {
      return false;
    }
    const probe = new OldSsePeer(this.#upstream, () => {});
    if (!await probe.opened) return false;
    await probe.stop();
    this.#upstream.note("Streamable HTTP was refused, so the old HTTP+SSE transport is used.");
    this.#useOldTransport();
    return true;
  }

  #useOldTransport(): void {
    const upstream = this.#upstream;
    this.#old ??= new HttpFront(
      (onLine) => new OldSsePeer(upstream, onLine),
      upstream.note,
      this.#options,
    );
  }
}
