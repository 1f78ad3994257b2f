/** Sends HTTP over the network, each request at most once, and names the cause of a failure. */
import { Failure, messageOf } from "../failure.ts";
import { CHECK_PROXY, NetworkFailure, SEE_LOG, SEE_TRACE } from "./failures.ts";
import { type HttpSend, readResponse } from "./http.ts";

export interface NetworkOptions {
  /** The text of PEM files: more CAs to trust, and a client certificate with its key. */
  tls?: { caCerts?: string[]; cert?: string; key?: string };
  /** The HTTP proxy that Deno uses for a URL, to be named in errors. */
  proxyFor?(url: string): string | undefined;
}

/** Servers close an idle connection after about 5 s, and a call that meets that would be lost. */
const IDLE_CONNECTION_MS = 4000;
const NEW_CERTIFICATE =
  "Make one with: openssl req -x509 … -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:HOST";
const CAUSES: [RegExp, cause: string, hint: string][] = [
  [/refused/i, "nothing is listening there", "Start the server, or check the host and port."],
  [/port \d+ are blocked/, "the Fetch standard reserves that port", "Serve on 8080, for example."],
  [/dns error|lookup address/i, "the host name is unknown", "Check the spelling of the host."],
  [/alert: CertificateRequired/, "it wants a TLS client certificate", "Give --cert and --key."],
  [/alert: (?:UnknownCA|\w*Certificate)/, "it refuses the TLS client certificate", "Check --cert."],
  [
    /alert: HandshakeFailure|tls handshake eof/,
    "it ended the TLS handshake",
    "It may want a client certificate. Give --cert and --key.",
  ],
  [/CaUsedAsEndEntity/, "its TLS certificate is marked as a CA, not a server", NEW_CERTIFICATE],
  [/not ?valid ?for ?name/i, "its TLS certificate is for another name", NEW_CERTIFICATE],
  [/certificate.*expired/i, "its TLS certificate has expired", "Renew the certificate."],
  [/UnknownIssuer|BadSignature/, "its TLS certificate is not trusted", "Give --cacert FILE."],
  [/corrupt message|InvalidContentType/i, "it does not speak TLS", "Try http:// for https://."],
  [/closed before|reset|end of file|pipe|reading a body/i, "it closed the connection", SEE_LOG],
];

function networkFailure(url: string, error: unknown, proxy?: string): Failure {
  if (error instanceof Failure) return error;
  const text = messageOf(error instanceof Error && error.cause ? error.cause : error);
  const withoutUrl = text.replace(/https?:\/\/\S+/g, "");
  const [, cause = text, hint = SEE_TRACE] = CAUSES.find(([sign]) => sign.test(withoutUrl)) ?? [];
  // Only the proxy is connected to, so only the TLS inside its tunnel is the server's own.
  const isProxy = proxy && !cause.includes("TLS");
  const message = `Cannot reach ${url}${isProxy ? ` through the proxy ${proxy}` : ""}: ${cause}.`;
  const wasSent = !/\(Connect\)|are blocked|alert: /.test(text);
  return new NetworkFailure(message, { hint: isProxy ? CHECK_PROXY : hint, cause: error }, wasSent);
}

const clients = new WeakMap<NetworkOptions, Deno.HttpClient>();
const NO_OPTIONS: NetworkOptions = {};

/** One pool of connections for each set of options. Certificates are read only for https. */
export function httpClient(url: string, given: NetworkOptions = NO_OPTIONS): Deno.HttpClient {
  return clients.getOrInsertComputed(url.startsWith("https:") ? given : NO_OPTIONS, ({ tls }) => {
    try {
      return Deno.createHttpClient({ ...tls, poolIdleTimeout: IDLE_CONNECTION_MS });
    } catch (error) {
      const hint = "--cacert and --cert take PEM certificates, and --key the PEM key of --cert.";
      throw new Failure("usage", `The TLS files cannot be used: ${messageOf(error)}.`, { hint });
    }
  });
}

export function sendOverNetwork(options?: NetworkOptions): HttpSend {
  return async ({ method, url, headers, body: text, signal, isRepeatable }) => {
    // Deno sends a string a second time when a reused connection closes. It sends a Blob once.
    const body = text === undefined || isRepeatable ? text : new Blob([text]);
    const client = httpClient(url, options);
    try {
      const init = { method, headers, body, signal, client, redirect: "manual" } as const;
      const response = await readResponse(await fetch(url, init));
      if (response.status >= 400) response.proxy = options?.proxyFor?.(url);
      return response;
    } catch (error) {
      signal?.throwIfAborted();
      throw networkFailure(url, error, options?.proxyFor?.(url));
    }
  };
}
