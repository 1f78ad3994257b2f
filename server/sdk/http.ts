/** Every HTTP request that the direct path leaves, in the hands of the SDK. */
import {
  createMcpHandler,
  isInitializeRequest,
  isLegacyRequest,
  type McpHttpHandler,
  WebStandardStreamableHTTPServerTransport as SessionTransport,
} from "@modelcontextprotocol/server";
import { parseJson } from "../../protocol/json.ts";
import { classify, type RequestId } from "../../protocol/jsonrpc.ts";
import type { Host } from "../host.ts";
import { refusal, relayed } from "../http/responses.ts";
import { type HttpSession, MAX_OPENING_LENGTH, type Sessions } from "../http/sessions.ts";
import { HostedServer } from "./server.ts";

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
    const id = request.headers.get("mcp-session-id");
    const opens = isInitializeRequest(message);
    if (!(id !== null || opens) || !await isLegacyRequest(request, message)) {
      return relayed(await this.#stateless.fetch(request, { parsedBody: message }), onEnd);
    }
    const session = opens ? this.#open(message) : this.#sessions.use(id!) ??
      refusal(404, "Session not found", { code: -32001 });
    if (session instanceof Response) return relayed(session, onEnd);
    session.streams++;
    const transport = await (session.transport ??= this.#connect(session, !opens));
    const response = await transport.handleRequest(request, { parsedBody: message });
    if (opens && !response.ok) this.#sessions.end(session);
    const rpc = classify(message);
    if (response.ok && rpc.kind === "notification" && rpc.method === "notifications/cancelled") {
      const cancelled = rpc.params.requestId as RequestId;
      session.calls.get(cancelled)?.cancel();
      // A cancelled request gets no reply, so nothing else would end its stream.
      transport.closeSSEStream(cancelled as string | number);
    }
    return relayed(response, () => {
      session.streams--;
      onEnd();
    });
  }

  close(): Promise<void> {
    return this.#stateless.close();
  }

  #open(message: unknown): HttpSession | Response {
    if (JSON.stringify(message).length > MAX_OPENING_LENGTH) {
      return refusal(413, `An initialize request may be ${MAX_OPENING_LENGTH} characters long.`);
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
    });
    await new HostedServer(this.#host, "legacy").follow().connect(transport);
    if (late) {
      const opening = new Request("http://localhost/", {
        method: "POST",
        headers: {
          accept: "application/json, text/event-stream",
          "content-type": "application/json",
        },
      });
      await (await transport.handleRequest(opening, { parsedBody: parseJson(session.opening) }))
        .text();
    }
    return transport;
  }
}
