/** What stands between a socket and a handler: path, Host, Origin, token and body limits. */
import { isLoopback } from "../../system/urls.ts";
import { Deadlines } from "../deadlines.ts";
import { readBody } from "./body.ts";
import { type BodyHandler, refusal } from "./responses.ts";

export interface GuardOptions {
  path: string;
  /** Host names accepted beside the loopback ones; `*` is any. */
  hosts: string[];
  /** Accepts any IP address as the Host. An address cannot be rebound, as a name can. */
  anyAddress: boolean;
  /** Origins whose pages may call and read; `*` is any. */
  origins: string[];
  token?: string;
  maxBodyBytes?: number;
  bodySeconds?: number;
  onRefusal?(request: Request, reason: string): void;
}

const HEALTH_PATHS = ["/health", "/healthz"];
export const DEFAULT_MAX_BODY_BYTES = 4 * 2 ** 20;
const BODY_SECONDS = 30;

const ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:.]+\])$/;

/** A comparison that takes the same time wherever the two differ. */
export function secretMatcher(secret: string): (given: string) => boolean {
  // Loading this module is slow, and most servers have no token.
  const { timingSafeEqual } = process.getBuiltinModule("node:crypto");
  const encoder = new TextEncoder();
  const expected = encoder.encode(secret);
  return (given) => {
    const bytes = encoder.encode(given);
    const sameLength = bytes.length === expected.length;
    return timingSafeEqual(sameLength ? bytes : expected, expected) && sameLength;
  };
}

function pathOf(url: string): string {
  const start = url.indexOf("/", 8);
  const query = url.indexOf("?", start);
  return url.slice(start, query === -1 ? undefined : query);
}

export function guarded(
  handler: BodyHandler,
  options: GuardOptions,
): (request: Request) => Promise<Response> {
  const { token, maxBodyBytes = DEFAULT_MAX_BODY_BYTES } = options;
  const path = new URL(`http://localhost${options.path}`).pathname.replace(/\/+$/, "");
  const deadlines = new Deadlines(options.bodySeconds ?? BODY_SECONDS);
  const listed = (list: string[], item: string): boolean =>
    list.includes(item) || list.includes("*");
  const refuse = (request: Request, status: number, reason: string, headers = {}): Response => {
    options.onRefusal?.(request, reason);
    return refusal(status, reason, { headers });
  };
  const matchesToken = token === undefined ? undefined : secretMatcher(token);
  let lastGoodHost: string | undefined;

  function allowsHost(header: string): boolean {
    if (header === lastGoodHost) return true;
    const name = header.toLowerCase().replace(/:\d*$/, "");
    const allowed = isLoopback(name) || listed(options.hosts, name) ||
      options.anyAddress && ADDRESS.test(name);
    if (allowed) lastGoodHost = header;
    return allowed;
  }

  async function admit(request: Request): Promise<Response> {
    if (matchesToken) {
      const given = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
      if (given === undefined || !matchesToken(given)) {
        const challenge = given === undefined ? "Bearer" : 'Bearer error="invalid_token"';
        const reason = `The bearer token is ${given === undefined ? "missing" : "wrong"}.`;
        return refuse(request, 401, reason, { "www-authenticate": challenge });
      }
    }
    const body = request.method === "POST"
      ? await readBody(request, maxBodyBytes, deadlines)
      : { text: "" };
    if (typeof body !== "string") return await handler(request, body.text);
    const close = { connection: "close" };
    return body === "large"
      ? refuse(request, 413, `The body is larger than the limit of ${maxBodyBytes} bytes.`, close)
      : refuse(request, body === "late" ? 408 : 400, "The body did not arrive in full.", close);
  }

  async function admitPage(request: Request, origin: string): Promise<Response> {
    const answer = request.method === "OPTIONS"
      ? new Response(null, {
        status: 204,
        headers: {
          "access-control-allow-methods": "GET, POST, DELETE",
          "access-control-allow-headers": request.headers.get("access-control-request-headers") ??
            "",
          "access-control-max-age": "600",
        },
      })
      : await admit(request);
    const response = new Response(answer.body, answer);
    response.headers.set("access-control-allow-origin", origin);
    response.headers.set("access-control-expose-headers", "mcp-session-id, www-authenticate");
    response.headers.append("vary", "origin");
    return response;
  }

  function route(request: Request): Response | Promise<Response> {
    const asked = pathOf(request.url);
    const isEndpoint = asked === path || asked === `${path}/`;
    // A balancer's probe has no token, and whatever Host it likes.
    if (!isEndpoint && HEALTH_PATHS.includes(asked)) return Response.json({ status: "ok" });
    const host = request.headers.get("host") ?? URL.parse(request.url)?.host ?? "";
    if (!allowsHost(host)) {
      return refuse(request, 403, `The Host "${host}" is not allowed. See --allow-host.`);
    }
    const origin = request.headers.get("origin");
    const isListed = origin !== null && listed(options.origins, origin);
    if (origin !== null && !isListed && !isLoopback(URL.parse(origin)?.hostname ?? "")) {
      return refuse(request, 403, `The Origin "${origin}" is not allowed. See --allow-origin.`);
    }
    if (!isEndpoint) return refuse(request, 404, `The MCP endpoint is at ${path || "/"}.`);
    return isListed ? admitPage(request, origin) : admit(request);
  }

  return (request) => Promise.resolve(route(request));
}
