/** Every HTTP request that the direct path leaves, in the hands of the SDK. */
import {
  createMcpHandler,
  isInitializeRequest,
  isLegacyRequest,
  type McpHttpHandler,
} from "@modelcontextprotocol/server";
import { parseJson } from "../../protocol/json.ts";
import { cancelledBy, ErrorCode, paramsOf, partsOf } from "../../protocol/jsonrpc.ts";
import { allowsBatches, BATCH_REFUSAL, LAST_BATCH_VERSION } from "../batches.ts";
import type { Host } from "../host.ts";
import { refusal, relayed } from "../http/responses.ts";
import { type HttpSession, MAX_HANDSHAKE_LENGTH, type Sessions } from "../http/sessions.ts";
import { decodeLargeIds, encodeLargeIds } from "../large-ids.ts";
import { RecentEvents } from "./event-store.ts";
import { HostedServer } from "./server.ts";
import { SessionTransport } from "./session-transport.ts";

/** How long a client waits before it resumes a stream. */
const RETRY_MS = 500;

function refuseBatch(): Response {
  return refusal(400, BATCH_REFUSAL, { code: ErrorCode.invalidRequest });
}

/** The SDK writes a body or an event in one chunk, so no id is cut in two. */
function withLargeIds(response: Response): Response {
  const decoding = new TransformStream<string, string>({
    transform: (text, controller) => controller.enqueue(decodeLargeIds(text)),
  });
  const body = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(decoding)
    .pipeThrough(new TextEncoderStream());
  return new Response(body, response);
}

export class SdkRoutes {
  readonly #host: Host;
  readonly #sessions: Sessions;
  readonly #stateless: McpHttpHandler;

  constructor(host: Host, sessions: Sessions) {
    this.#host = host;
    this.#sessions = sessions;
    this.#stateless = createMcpHandler(({ era }) => new HostedServer(host, era), { bus: host });
  }

  /** `onEnd` runs when the response is complete or abandoned. */
  async respond(request: Request, message: unknown, onEnd: () => void): Promise<Response> {
    const encoded = encodeLargeIds(message);
    const relay = (response: Response, onEnd: () => void): Response =>
      relayed(encoded === message ? response : withLargeIds(response), onEnd);
    const isBatch = Array.isArray(message);
    // A client that names no version is taken to speak 2025-03-26, as the specification says.
    const version = request.headers.get("mcp-protocol-version") ?? LAST_BATCH_VERSION;
    if (isBatch && !allowsBatches(version)) return relay(refuseBatch(), onEnd);
    const id = request.headers.get("mcp-session-id");
    const opens = isInitializeRequest(encoded);
    if (!(id !== null || opens) || !await isLegacyRequest(request, encoded)) {
      return relay(await this.#stateless.fetch(request, { parsedBody: encoded }), onEnd);
    }
    const session = opens ? this.#open(message) : this.#sessions.use(id!) ??
      refusal(404, "Session not found", { code: ErrorCode.sessionNotFound });
    if (session instanceof Response) return relay(session, onEnd);
    if (opens) session.allowsBatches = allowsBatches(paramsOf(message).protocolVersion);
    if (isBatch && !session.allowsBatches) return relay(refuseBatch(), onEnd);
    session.streams++;
    const response = await (session.transport ??= this.#connect(session, !opens))
      .then((transport) => transport.respond(request, encoded))
      .catch((error) => {
        // It would otherwise count as busy, and keep its place for ever.
        this.#sessions.end(session);
        throw error;
      });
    if (opens && !response.ok) this.#sessions.end(session);
    for (const cancelled of response.ok ? partsOf(message).map(cancelledBy) : []) {
      if (cancelled !== undefined) session.calls.get(cancelled)?.cancel();
    }
    return relay(response, () => {
      session.streams--;
      onEnd();
    });
  }

  close(): Promise<void> {
    return this.#stateless.close();
  }

  #open(message: unknown): HttpSession | Response {
    if (JSON.stringify(message).length > MAX_HANDSHAKE_LENGTH) {
      return refusal(413, `An initialize request may be ${MAX_HANDSHAKE_LENGTH} characters long.`);
    }
    return this.#sessions.open("") ??
      refusal(503, "Every session is in use. Try again later.", {
        headers: { "retry-after": "5" },
      });
  }

  /** `late` is for a session that the direct path opened: the SDK hears its `initialize` now. */
  async #connect(session: HttpSession, late: boolean): Promise<SessionTransport> {
    const transport = new SessionTransport({
      sessionIdGenerator: () => session.id,
      onsessionclosed: () => this.#sessions.end(session),
      ...this.#host.registry.isResumable &&
        { eventStore: new RecentEvents(), retryInterval: RETRY_MS },
    });
    await new HostedServer(this.#host, "legacy").follow().connect(transport);
    if (late) {
      const request = new Request("http://localhost/", {
        method: "POST",
        headers: {
          accept: "application/json, text/event-stream",
          "content-type": "application/json",
        },
      });
      await (await transport.respond(request, encodeLargeIds(parseJson(session.handshake))))
        .text();
    }
    return transport;
  }
}
