import { Failure, type FailureCode, type FailureOptions } from "../failure.ts";
import { cutBetweenWords } from "../trace/secrets.ts";
import { bodyText, type HttpResponse, isOk } from "./http.ts";

export const SEE_TRACE = "Run it again with --trace to see every message.";
export const SEE_LOG = "Look at the server's own log: it may have crashed.";
export const CHECK_PROXY = "Check HTTP_PROXY and HTTPS_PROXY, or add the host to NO_PROXY.";
const CHECK_PATH = "Check the URL's path: most servers answer at /mcp.";

export function quote(text: string, length: number = 200): string {
  return JSON.stringify(cutBetweenWords(text, length));
}

export function closedFailure(): Failure {
  return new Failure("unreachable", "The connection is closed.");
}

/** The connection failed. Unless `wasSent`, it was never made, and the server has seen nothing. */
export class NetworkFailure extends Failure {
  readonly wasSent: boolean;

  constructor(message: string, options: FailureOptions, wasSent: boolean = true) {
    super("unreachable", message, options);
    this.wasSent = wasSent;
  }
}

/** The server's reply to a request cannot be used. */
export class InvalidReply extends Failure {
  constructor(method: string, problem: string) {
    super("protocol", `The reply to ${method} breaks the protocol: ${problem}.`, {
      hint: SEE_TRACE,
    });
  }
}

function adviceFor({ status, proxy }: HttpResponse): [FailureCode, string] {
  if (status === 401) return ["unauthorized", "Check the credentials, or send some with -H."];
  if (status === 403) return ["unauthorized", "Check the credentials, and the hosts it allows."];
  if (proxy && (status === 407 || status >= 502)) return ["unreachable", CHECK_PROXY];
  if (status >= 502 && status <= 504) {
    return ["unreachable", "Check the server behind the gateway."];
  }
  if (status === 404) return ["unreachable", CHECK_PATH];
  if (status >= 300 && status < 400) return ["unreachable", "If you trust it, give that as --url."];
  return ["protocol", status < 300 || status === 405 ? CHECK_PATH : SEE_TRACE];
}

/** The server answered at the level of HTTP, with no MCP message. */
export class HttpFailure extends Failure {
  readonly status: number;

  constructor(url: string, response: HttpResponse, body: string = bodyText(response).trim()) {
    const { status, statusText, headers, proxy } = response;
    const [code, hint] = adviceFor(response);
    const what = isOk(response)
      ? `with ${headers.get("content-type") ?? "a body"} that is not an MCP message`
      : `HTTP ${status} ${statusText}`.trim();
    const location = headers.has("location") ? ` to ${headers.get("location")}` : "";
    super(
      code,
      `${url}${proxy ? `, through the proxy ${proxy},` : ""} answered ${what}${location}.`,
      {
        details: body === "" ? [] : [quote(body)],
        hint,
      },
    );
    this.status = status;
  }
}

/** Whether this is how a server of the old HTTP+SSE transport answers a POST to its stream. */
export function suggestsOldTransport(error: unknown): error is HttpFailure {
  return error instanceof HttpFailure && [200, 400, 404, 405, 406, 415].includes(error.status);
}
