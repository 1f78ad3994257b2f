/** Streamable HTTP of both eras in front of a server on any transport. */
import { ErrorCode, partsOf, type RequestId, wantsReply } from "../../protocol/jsonrpc.ts";
import { parseMessage, type RawMessage } from "../../protocol/message.ts";
import { claimsModern, isInitialize, VERSION_KEY } from "../../protocol/meta.ts";
import { MODERN_VERSION } from "../../protocol/versions.ts";
import { isJsonType } from "../../transport/http.ts";
import type { Connector } from "../../transport/transport.ts";
import { refusal } from "../http/responses.ts";
import { type HttpSession, type SessionLimits, Sessions } from "../http/sessions.ts";
import { gatewayError } from "./errors.ts";
import type { Relay } from "./relay.ts";
import { SessionRelay } from "./session-relay.ts";
import { SharedRelay } from "./shared-relay.ts";

export class HttpFront {
  readonly #connect: Connector;
  readonly #note: (text: string) => void;
  readonly #sessions: Sessions;
  readonly #bySession = new WeakMap<HttpSession, SessionRelay>();
  readonly #relays = new Set<Relay>();
  #shared: SharedRelay | undefined;

  constructor(connect: Connector, note: (text: string) => void, limits: SessionLimits = {}) {
    this.#connect = connect;
    this.#note = note;
    this.#sessions = new Sessions(limits);
  }

  async respond(request: Request, body: string): Promise<Response> {
    try {
      return await this.#route(request, parseMessage(body));
    } catch (error) {
      return gatewayError(body, error);
    }
  }

  async idle(): Promise<void> {
    await Promise.all([...this.#relays].map((relay) => relay.idle()));
  }

  async close(): Promise<void> {
    this.#sessions.close();
    await Promise.all([...this.#relays].map((relay) => relay.stop()));
  }

  #route(request: Request, message: RawMessage): Response | Promise<Response> {
    const { method, headers } = request;
    const { value } = message;
    const id = claimsModern(value) ? null : headers.get("mcp-session-id");
    if (!["POST", ...id === null ? [] : ["GET", "DELETE"]].includes(method)) {
      return refusal(405, "Method not allowed.", { headers: { allow: "POST" } });
    }
    // A page can post other types without asking first.
    if (method === "POST" && !isJsonType(headers)) {
      return refusal(415, "The Content-Type must be application/json.");
    }
    if (isInitialize(value)) return this.#open(message);
    if (id === null) return this.#withoutSession(request, message);
    const session = this.#sessions.use(id);
    const relay = session && this.#bySession.get(session);
    if (!relay) return refusal(404, "Session not found", { code: ErrorCode.sessionNotFound });
    if (method !== "DELETE") return method === "GET" ? relay.listen() : relay.post(message);
    this.#sessions.end(session);
    return new Response(null);
  }

  #withoutSession(request: Request, message: RawMessage): Response | Promise<Response> {
    const parts = partsOf(message.value);
    // One such request would settle the shared conversation in the 2025 era for every caller.
    const asking = parts.find((part) => "method" in part && wantsReply(part));
    if (asking && !claimsModern(message.value)) {
      const id = asking.id as RequestId;
      return request.headers.get("mcp-protocol-version") === MODERN_VERSION
        ? refusal(400, `The request lacks "${VERSION_KEY}" in its _meta.`, {
          code: ErrorCode.invalidParams,
          id,
        })
        : refusal(400, "There is no Mcp-Session-Id. Begin with initialize.", { id });
    }
    this.#shared ??= this.#keep(new SharedRelay(this.#connect, this.#note));
    return this.#shared.post(request, message);
  }

  async #open(message: RawMessage): Promise<Response> {
    // A server that has only refused a probe is not left running beside the one that is used.
    if (this.#shared && !this.#shared.isInUse) {
      const probed = this.#shared;
      this.#shared = undefined;
      await probed.stop();
    }
    const session = this.#sessions.open("");
    if (!session) {
      return refusal(503, "Every session is in use. Try again later, or raise --max-sessions.", {
        headers: { "retry-after": "5" },
      });
    }
    try {
      const relay = this.#keep(new SessionRelay(this.#connect, this.#note));
      this.#bySession.set(session, session.relay = relay);
      relay.ended.then(() => this.#sessions.end(session));
      const response = await relay.post(message);
      response.headers.set("mcp-session-id", session.id);
      return response;
    } catch (error) {
      this.#sessions.end(session);
      throw error;
    }
  }

  #keep<Kind extends Relay>(relay: Kind): Kind {
    this.#relays.add(relay);
    relay.ended.then(async () => {
      if (this.#shared === relay as Relay) this.#shared = undefined;
      await relay.stop();
      this.#relays.delete(relay);
    });
    return relay;
  }
}
