import { type FetchLike, OAuthError } from "@modelcontextprotocol/client";
import { Failure, messageOf } from "../../failure.ts";
import { isObject, tryParseJson } from "../../protocol/json.ts";
import { LONGEST_WAIT_MS } from "../../system/timers.ts";
import { isLoopback } from "../../system/urls.ts";
import { bodyText, type HttpResponse, type HttpSend, toResponse } from "../../transport/http.ts";
import { unauthorized } from "./failures.ts";
import type { OAuthOptions } from "./options.ts";
import { Steps } from "./steps.ts";

const MAX_REASON_LENGTH = 500;

function isLocal(url: string | URL): boolean {
  return isLoopback(new URL(url).hostname);
}

/** Plain HTTP is for a server on this machine, so a remote one cannot steer mcplab at local ports. */
export function assertSecure(address: string | URL, serverUrl: string): void {
  const url = new URL(address);
  const { protocol } = url;
  if (protocol === "https:" || protocol === "http:" && isLocal(url) && isLocal(serverUrl)) return;
  url.search = "";
  throw unauthorized(
    `OAuth would use ${url.href.slice(0, 200)}, which is not an https address.`,
    "Use https (plain http is for a server on this machine), or send a token with -H.",
  );
}

/** Hydra and others write an absent field as null or "", which the SDK takes for a faulty value. */
function withoutEmptyFields(response: HttpResponse): HttpResponse {
  const reply = tryParseJson(bodyText(response));
  if (!isObject(reply)) return response;
  const filled = Object.entries(reply).filter(([, value]) => value !== null && value !== "");
  return {
    ...response,
    body: new TextEncoder().encode(JSON.stringify(Object.fromEntries(filled))),
  };
}

/** The way out for OAuth's own requests, which are built here and so hold no header of the user's. */
export interface Channel {
  fetchFn: FetchLike;
  steps: Steps;
}

export function oauthChannel(
  send: HttpSend,
  { serverUrl, timeoutMs, trace }: OAuthOptions,
  signal: AbortSignal,
): Channel {
  const steps = new Steps(trace, new URL(serverUrl).host);
  const fetchFn: FetchLike = async (url, init) => {
    signal.throwIfAborted();
    // The server's own metadata may be read, to tell one that has no OAuth from one that has.
    const isOwnMetadata = !init?.body && new URL(url).origin === new URL(serverUrl).origin;
    if (!isOwnMetadata) assertSecure(url, serverUrl);
    const timeout = AbortSignal.timeout(Math.ceil(Math.min(timeoutMs, LONGEST_WAIT_MS)));
    const isForTokens = init?.body instanceof URLSearchParams;
    // The SDK leaves it to `Request` to encode a form and to name its type.
    const request = new Request(url, init);
    const headers = Object.fromEntries(request.headers);
    trace.secrets.addNamed("authorization", headers.authorization ?? "");
    const body = init?.body ? await request.text() : undefined;
    const plain = { method: request.method, url: request.url, headers, body };
    const receive = steps.sentRequest(plain);
    try {
      const response = await send({
        ...plain,
        signal: isForTokens ? timeout : AbortSignal.any([timeout, signal]),
      });
      receive(response);
      return toResponse(withoutEmptyFields(response));
    } catch (error) {
      signal.throwIfAborted();
      if (!timeout.aborted) throw error;
      throw new Failure("unreachable", `${url} did not answer within ${timeoutMs / 1000} s.`, {
        hint: "Raise the timeout with --timeout SECONDS.",
      });
    }
  };
  return { fetchFn, steps };
}

/** Words an error of the SDK's OAuth functions. A reply that cannot be read is never quoted. */
export function reasonOf(error: unknown): string {
  if (error instanceof SyntaxError) return "the reply is not JSON";
  const { issues } = error as { issues?: { path: unknown[] }[] };
  const fields = issues?.map(({ path }) => path.join(".") || "object");
  if (fields) return `the reply has no valid ${fields.join(", ")}`;
  // Entra's descriptions have line breaks.
  const message = messageOf(error).replace(/\s+/g, " ").replace(
    /Invalid OAuth error response: .*?Raw body: |^Token exchange failed: /s,
    "",
  );
  const isCoded = error instanceof OAuthError && error.code !== message;
  const reason = isCoded ? `${error.code}: ${message}` : message;
  // Cut between words, because half a secret would no longer be recognised and hidden.
  const isLong = reason.length > MAX_REASON_LENGTH;
  return isLong
    ? reason.slice(0, MAX_REASON_LENGTH).replace(/\S*$/, "…")
    : reason.replace(/\.$/, "");
}
