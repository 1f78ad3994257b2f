import { Failure, type FailureCode, messageOf } from "../failure.ts";
import { cutBetweenWords } from "../trace/secrets.ts";
import type { RpcError } from "../protocol/jsonrpc.ts";

export const SEE_TRACE = "Run it again with --trace to see every message.";

/** Something that a server did wrong, and that the client could work around. */
export interface Fault {
  rule:
    | "stray-output"
    | "invalid-message"
    | "invalid-item"
    | "duplicate-name"
    | "invalid-result"
    | "broken-paging"
    | "broken-capability";
  /** The method or item at fault. */
  subject: string;
  message: string;
}

export function quote(text: string, length: number = 200): string {
  return JSON.stringify(cutBetweenWords(text, length));
}

/** The server answered with a JSON-RPC error. */
export class RpcFailure extends Failure {
  readonly error: RpcError;

  constructor(method: string, error: RpcError) {
    super("protocol", `The server refused ${method} with error ${error.code}: ${error.message}`, {
      details: error.data === undefined ? [] : [cutBetweenWords(JSON.stringify(error.data), 1000)],
      hint: SEE_TRACE,
    });
    this.error = error;
  }
}

/** The server stayed silent for longer than it may. */
export class TimeoutFailure extends Failure {}

function adviceFor(status: number): [FailureCode, string] {
  if (status === 401) {
    return [
      "unauthorized",
      "Check the credentials, or send some with -H 'Authorization: Bearer …'.",
    ];
  }
  if (status === 403) {
    return ["unauthorized", "Check the credentials, and the hosts that the server allows."];
  }
  if (status >= 502 && status <= 504) {
    return ["unreachable", "Check that the server behind the gateway is running."];
  }
  if (status === 404) return ["unreachable", "Check the URL's path: most servers answer at /mcp."];
  if (status >= 300 && status < 400) {
    return ["unreachable", "If you trust the new address, give it as --url."];
  }
  return [
    "protocol",
    status < 300 || status === 405
      ? "Check the URL's path: most servers answer at /mcp."
      : SEE_TRACE,
  ];
}

/** The server answered at the level of HTTP, with no MCP message. */
export class HttpFailure extends Failure {
  readonly status: number;
  /** The server no longer knows the session, so the request did not run. */
  readonly sessionLost: boolean;

  constructor(request: Request, response: Response, body: string) {
    const { status, statusText, headers } = response;
    const [code, hint] = adviceFor(status);
    const what = response.ok
      ? `with ${headers.get("content-type") ?? "a body"} that is not an MCP message`
      : `HTTP ${status} ${statusText}`.trim();
    const location = headers.has("location") ? ` to ${headers.get("location")}` : "";
    super(code, `${request.url} answered ${what}${location}.`, {
      details: body.trim() === "" ? [] : [quote(body.trim())],
      hint,
    });
    this.status = status;
    this.sessionLost = status === 404 && request.headers.has("mcp-session-id");
  }
}

/** A JSON-RPC error that came with an HTTP error status, perhaps without an id. */
export class RefusedWithError extends HttpFailure {
  reply: unknown;
}

const NETWORK_CAUSES: [RegExp, string, string][] = [
  [/refused/i, "nothing is listening there", "Start the server, or check the host and port."],
  [
    /port \d+ are blocked/,
    "the Fetch standard reserves that port",
    "Serve on another, such as 8080.",
  ],
  [/dns error|lookup address/i, "the host name is unknown", "Check the spelling of the host."],
  [/certificate/i, "its TLS certificate is not trusted", "Name your CA's PEM file in DENO_CERT."],
  [
    /corrupt message|InvalidContentType/i,
    "it does not speak TLS",
    "Try http:// in place of https://.",
  ],
  [
    /closed before|reset|end of file|reading a body/i,
    "it closed the connection",
    "Look at the server's own log: it may have crashed.",
  ],
];

export function networkFailure(url: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  const text = messageOf(error instanceof Error && error.cause ? error.cause : error);
  const [, reason = text, hint = SEE_TRACE] =
    NETWORK_CAUSES.find(([pattern]) => pattern.test(text)) ?? [];
  return new Failure("unreachable", `Cannot reach ${url}: ${reason}.`, { hint, cause: error });
}
