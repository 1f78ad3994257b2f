/** HTTP exchanges as plain data, so that a layer can read or repeat one without changing it. */
import type { CookieJar } from "tough-cookie";
import { MAX_MESSAGE_BYTES, tooLarge } from "../system/lines.ts";

export interface HttpRequest {
  method: string;
  url: string;
  /** With names in lower case. */
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
  /** It changes nothing, so it may be sent again if a reused connection has closed. */
  isRepeatable?: boolean;
}

export interface HttpResponse {
  status: number;
  statusText: string;
  headers: Headers;
  /** Empty for an event stream. */
  body: Uint8Array<ArrayBuffer>;
  events?: ReadableStream<Uint8Array>;
  /** The HTTP proxy that the request went through. */
  proxy?: string;
}

/** Rejects with a `Failure`, or with the reason of the request's signal. */
export type HttpSend = (request: HttpRequest) => Promise<HttpResponse>;

/** An MCP endpoint as the HTTP transports use it. */
export interface HttpChannel {
  url: string;
  send: HttpSend;
  /** Tells the trace of a decision. */
  note(text: string): void;
}

const MAX_REDIRECTS = 5;
const decoder = new TextDecoder();

export function isOk({ status }: HttpResponse): boolean {
  return status >= 200 && status < 300;
}

export function bodyText({ body }: HttpResponse): string {
  return decoder.decode(body);
}

export function isJsonType(headers: Headers): boolean {
  return /^\s*application\/json/i.test(headers.get("content-type") ?? "");
}

export function isEventStream(headers: Headers): boolean {
  return /^\s*text\/event-stream/i.test(headers.get("content-type") ?? "");
}

/** Reads a response whole, within the size limit, unless it is an event stream. */
export async function readResponse(response: Response): Promise<HttpResponse> {
  const { status, statusText, headers } = response;
  if (response.ok && isEventStream(headers) && response.body) {
    return { status, statusText, headers, body: new Uint8Array(), events: response.body };
  }
  // Compressed content can be any size, whatever its header says.
  const length = headers.has("content-encoding") ? null : headers.get("content-length");
  if (length !== null && Number(length) <= MAX_MESSAGE_BYTES) {
    return { status, statusText, headers, body: await response.bytes() };
  }
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (Math.max(size, Number(length)) > MAX_MESSAGE_BYTES) throw tooLarge(MAX_MESSAGE_BYTES);
  }
  return { status, statusText, headers, body: await new Blob(chunks).bytes() };
}

export function toResponse({ status, statusText, headers, body, events }: HttpResponse): Response {
  return new Response(events ?? (body.length > 0 ? body : null), { status, statusText, headers });
}

/** Credentials go with each request, so a redirect is followed only within a host. */
export function followingRedirects(send: HttpSend): HttpSend {
  return async (request) => {
    for (let redirects = 0;; redirects++) {
      const response = await send(request);
      if (response.status !== 307 && response.status !== 308) return response;
      const from = new URL(request.url);
      const to = URL.parse(response.headers.get("location") ?? "", from);
      const isSafe = to?.host === from.host && [from.protocol, "https:"].includes(to.protocol);
      if (!isSafe || redirects === MAX_REDIRECTS) return response;
      request = { ...request, url: to.href };
    }
  };
}

/** Returns the cookies that the server sets, by which a load balancer finds the same replica. */
export function keepingCookies(send: HttpSend): HttpSend {
  let jar: Promise<CookieJar> | undefined;
  return async (request) => {
    const cookie = jar && await (await jar).getCookieString(request.url);
    const response = await send(
      cookie ? { ...request, headers: { ...request.headers, cookie } } : request,
    );
    for (const line of response.headers.getSetCookie()) {
      jar ??= import("tough-cookie").then(({ CookieJar }) => new CookieJar());
      await (await jar).setCookie(line, request.url, { ignoreError: true });
    }
    return response;
  };
}
