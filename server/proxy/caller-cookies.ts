import {
  type HttpRequest,
  type HttpResponse,
  type HttpSend,
  keepingCookies,
} from "../../transport/http.ts";
import { DEFAULT_MAX_SESSIONS } from "../http/sessions.ts";

/**
 * Keeps a server's cookies for each session apart, since a cookie may stand for a sign-in. A request
 * without a session gets none, because nothing tells its caller from another.
 */
export class CallerCookies {
  readonly #send: HttpSend;
  /** Of the callers that were given cookies. The one that has been idle longest comes first. */
  readonly #senders = new Map<string | undefined, HttpSend>();

  constructor(send: HttpSend) {
    this.#send = send;
  }

  async send(request: HttpRequest, isInitialize: boolean): Promise<HttpResponse> {
    const session = request.headers["mcp-session-id"];
    const known = !isInitialize && this.#senders.get(session);
    const send = known || keepingCookies(this.#send);
    const response = await send(request);
    if (!known && !response.headers.has("set-cookie")) return response;
    const caller = isInitialize ? response.headers.get("mcp-session-id") : session;
    if (!caller) return response;
    this.#senders.delete(caller);
    if (
      request.method !== "DELETE" && this.#senders.set(caller, send).size > DEFAULT_MAX_SESSIONS
    ) {
      this.#senders.delete(this.#senders.keys().next().value);
    }
    return response;
  }
}
