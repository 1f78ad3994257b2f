/** The workbench can start commands, so only its own page, with the secret of this run, may use it. */
import type { MiddlewareHandler } from "hono";
import { secretMatcher } from "../../server/http/guards.ts";
import { isLoopback } from "../../system/urls.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src data: blob:",
  "media-src data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

const HEADERS = {
  "content-security-policy": POLICY,
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

export function refusal(status: number, message: string, hint?: string): Response {
  return Response.json({
    failure: { code: status === 401 ? "unauthorized" : "usage", message, hint },
  }, { status });
}

/** `frameOrigin` gives the one origin that the page may show in a frame. */
export function pageHeaders(frameOrigin?: () => string): MiddlewareHandler {
  return async (context, next) => {
    await next();
    const { headers, ok } = context.res;
    for (const [name, value] of Object.entries(HEADERS)) headers.set(name, value);
    if (frameOrigin && ok && context.req.path === "/") {
      headers.set("content-security-policy", `${POLICY}; frame-src ${frameOrigin()}`);
    }
  };
}

/** Stricter than `serve`: a page on another loopback port is another origin too. */
export const ownOriginOnly: MiddlewareHandler = async ({ req }, next) => {
  const [host = "", origin] = [req.header("host"), req.header("origin")];
  if (!isLoopback(host.toLowerCase().replace(/:\d*$/, ""))) {
    return refusal(403, `The Host "${host}" is not allowed.`);
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    return refusal(403, `The Origin "${origin}" is not allowed.`);
  }
  await next();
};

export function newSecret(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}

export function requireSecret(secret: string): MiddlewareHandler {
  const matches = secretMatcher(`Bearer ${secret}`);
  return async ({ req }, next) => {
    if (matches(req.header("authorization") ?? "")) return await next();
    return refusal(
      401,
      "This page does not have the secret of the workbench.",
      "Open the whole address that mcplab ui printed.",
    );
  };
}
