import {
  type HttpRequest,
  type HttpResponse,
  type HttpSend,
  keepingCookies,
} from "../../transport/http.ts";
import { DEFAULT_MAX_SESSIONS } from "../http/sessions.ts";

/** Any other header may be a credential. */
const ABOUT_ONE_REQUEST = /^(?:mcp-.*|accept|content-type|traceparent|tracestate|baggage)$/;

/** A 2026-era caller has no session, so only its own headers tell it from another. */
function callerOf({ headers }: HttpRequest): string | undefined {
  if ("mcp-session-id" in headers || !("mcp-method" in headers)) return headers["mcp-session-id"];
  // No header can hold a line break, so no session id can pass for this.
  return `\n${
    JSON.stringify(Object.entries(headers).filter(([name]) => !ABOUT_ONE_REQUEST.test(name)))
  }`;
}

/** Keeps a server's cookies for each caller apart, since a cookie may stand for a sign-in. */
export class CallerCookies {
  readonly #send: HttpSend;
  /** Of the callers that were given cookies. The one that has been idle longest comes first. */
  readonly #senders = new Map<string | undefined, HttpSend>();

  constructor(send: HttpSend) {
    this.#send = send;
  }

  async send(request: HttpRequest, isInitialize: boolean): Promise<HttpResponse> {
    const known = !isInitialize && this.#senders.size > 0 && this.#senders.get(callerOf(request));
    const send = known || keepingCookies(this.#send);
    const response = await send(request);
    if (!known && !response.headers.has("set-cookie")) return response;
    const caller = isInitialize ? response.headers.get("mcp-session-id") : callerOf(request);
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
