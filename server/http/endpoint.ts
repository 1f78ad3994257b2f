/** Streamable HTTP for both eras: the direct path first, and the SDK for all else. */
import { messageOf } from "../../failure.ts";
import { isObject, parseJson } from "../../protocol/json.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import { serialize } from "../../protocol/message.ts";
import { LEGACY_VERSIONS, MODERN_VERSION } from "../../protocol/versions.ts";
import { allowsBatches } from "../batches.ts";
import { callReply, isInitialized, plainReply, type PlainRequest, recognise } from "../direct.ts";
import type { Host } from "../host.ts";
import type { SdkRoutes } from "../sdk/http.ts";
import { InFlight } from "../in-flight.ts";
import { Call } from "../tools/call.ts";
import { EventStream, JSON_REPLY, refusal } from "./responses.ts";
import {
  type HttpSession,
  MAX_HANDSHAKE_LENGTH,
  type SessionLimits,
  Sessions,
} from "./sessions.ts";

export interface EndpointOptions extends SessionLimits {
  /** False sends every request through the SDK, which is what the direct path is held against. */
  direct?: boolean;
}

const JSON_TYPE = /^application\/json(?:; ?charset=utf-8)?$/i;

export class HttpEndpoint {
  readonly #host: Host;
  readonly #sessions: Sessions;
  readonly #direct: boolean;
  readonly #running = new InFlight();
  #sdk: Promise<SdkRoutes> | undefined;

  constructor(host: Host, options: EndpointOptions = {}) {
    this.#host = host;
    this.#sessions = new Sessions(options);
    this.#direct = options.direct ?? true;
  }

  respond(request: Request, body: string): Promise<Response> {
    if (request.method !== "POST") {
      return Promise.resolve(this.#endSession(request) ?? this.#bySdk(request, undefined));
    }
    let message: unknown;
    try {
      message = parseJson(body);
    } catch (error) {
      const cause = error instanceof RangeError ? messageOf(error) : "the body is not valid JSON";
      return Promise.resolve(refusal(400, `Parse error: ${cause}`, { code: ErrorCode.parseError }));
    }
    const direct = this.#direct ? this.#directly(request, body, message) : undefined;
    return Promise.resolve(direct ?? this.#bySdk(request, message));
  }

  /** Resolves when no request is waiting for its reply. Streams that only listen do not count. */
  idle(): Promise<void> {
    return this.#running.idle();
  }

  async close(): Promise<void> {
    this.#sessions.close();
    this.#host.close();
    await (await this.#sdk)?.close();
  }

  #endSession({ method, headers }: Request): Response | undefined {
    if (!this.#direct || method !== "DELETE" || !hasLegacyVersion(headers)) return undefined;
    const session = this.#sessions.use(headers.get("mcp-session-id") ?? "");
    if (session) this.#sessions.end(session);
    return session && new Response(null);
  }

  #directly(
    request: Request,
    body: string,
    message: unknown,
  ): Response | Promise<Response> | undefined {
    const { headers } = request;
    const { registry } = this.#host;
    if (!JSON_TYPE.test(headers.get("content-type") ?? "")) return undefined;
    const plain = recognise(message, registry);
    let session: HttpSession | undefined;
    if (plain?.modern) {
      if (!mirrorsBody(headers, plain)) return undefined;
    } else {
      const accept = headers.get("accept") ?? "";
      const acceptsBoth = accept.includes("application/json") &&
        accept.includes("text/event-stream");
      if (!acceptsBoth || !hasLegacyVersion(headers)) return undefined;
      if (plain?.method === "initialize") return this.#open(plain, body);
      const id = headers.get("mcp-session-id");
      if (id !== null && !(session = this.#sessions.use(id))) return undefined;
      if (!plain) {
        const settles = !session?.transport && isInitialized(message);
        return settles ? new Response(null, { status: 202 }) : undefined;
      }
    }
    if (!plain.callee) return new Response(plainReply(plain, registry), JSON_REPLY);
    return new Promise((resolve) => this.#call(request, message, plain, session, resolve));
  }

  #open(plain: PlainRequest, body: string): Response | undefined {
    const session = body.length <= MAX_HANDSHAKE_LENGTH ? this.#sessions.open(body) : undefined;
    if (session) session.allowsBatches = allowsBatches(plain.params.protocolVersion);
    return session && new Response(plainReply(plain, this.#host.registry), {
      headers: { ...JSON_REPLY.headers, "mcp-session-id": session.id },
    });
  }

  /** The reply is plain JSON, unless progress comes first and turns it into a stream. */
  async #call(
    request: Request,
    message: unknown,
    plain: PlainRequest,
    session: HttpSession | undefined,
    respond: (response: Response) => void,
  ): Promise<void> {
    const { registry } = this.#host;
    const { id, params } = plain;
    let stream: EventStream | undefined;
    const streamed = (): EventStream => {
      // In a session, a lost connection is not a cancellation.
      stream ??= new EventStream(() => session || call.cancel());
      respond(stream.response);
      return stream;
    };
    const call: Call = new Call(this.#host, plain.callee!, {
      id,
      progressToken: params._meta?.progressToken,
      notify: (notification) =>
        streamed().congested || streamed().send(serialize({ jsonrpc: "2.0", ...notification })),
      left: session ? undefined : () => request.signal,
    });
    this.#running.add();
    session?.calls.add(id, call);
    const outcome = await call.run(params.arguments ?? {});
    session?.calls.remove(id);
    if (outcome === "asked") {
      plain.callee!.elicits = true;
      const response = await this.#bySdk(request, message);
      if (stream) await stream.finishWith(response).catch(() => stream?.close());
      else respond(response);
    } else if (outcome === "cancelled") streamed().close();
    else if (stream) {
      stream.send(callReply(plain, registry, outcome));
      stream.close();
    } else respond(new Response(callReply(plain, registry, outcome), JSON_REPLY));
    this.#running.remove();
  }

  async #bySdk(request: Request, message: unknown): Promise<Response> {
    const listens = request.method === "GET" ||
      isObject(message) && message.method === "subscriptions/listen";
    const onEnd = (): void => listens ? undefined : this.#running.remove();
    if (!listens) this.#running.add();
    try {
      this.#sdk ??= import("../sdk/http.ts").then((sdk) =>
        new sdk.SdkRoutes(this.#host, this.#sessions)
      );
      return await (await this.#sdk).respond(request, message, onEnd);
    } catch (error) {
      onEnd();
      return refusal(500, this.#host.explain(error, "The request"), {
        code: ErrorCode.internalError,
      });
    }
  }
}

function hasLegacyVersion(headers: Headers): boolean {
  const version = headers.get("mcp-protocol-version");
  return version === null || LEGACY_VERSIONS.includes(version);
}

function mirrorsBody(headers: Headers, { method, params }: PlainRequest): boolean {
  const name = params.name ?? params.uri;
  return headers.get("mcp-protocol-version") === MODERN_VERSION &&
    headers.get("mcp-method") === method &&
    (name === undefined || headers.get("mcp-name") === name && !name.startsWith("=?"));
}
