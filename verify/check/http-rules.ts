/** Connects with a wrong header, which a server over HTTP must refuse. */
import type { SessionOptions } from "../../client/session.ts";
import { isLoopback } from "../../system/urls.ts";
import type { HttpTarget } from "../../transport/target.ts";
import type { Finding } from "../finding.ts";
import { connects } from "./connects.ts";
import { finding, MILD } from "./rules.ts";

const FOREIGN_ORIGIN = "https://mcplab-check.invalid";

function connectsWith(
  target: HttpTarget,
  headers: Record<string, string>,
  options: SessionOptions,
): Promise<boolean> {
  return connects({ ...target, headers: { ...target.headers, ...headers } }, options);
}

export async function originFindings(
  target: HttpTarget,
  options: SessionOptions,
): Promise<Finding[]> {
  if (!await connectsWith(target, { origin: FOREIGN_ORIGIN }, options)) return [];
  const message =
    `It serves a request from the Origin ${FOREIGN_ORIGIN}. That check is what keeps web pages out.`;
  // A public server may mean to serve every page.
  const unusual = isLoopback(new URL(target.url).hostname) ? {} : MILD;
  return [finding("origin-not-checked", "Origin header", message, unusual)];
}

export async function headerFindings(
  target: HttpTarget,
  options: SessionOptions,
): Promise<Finding[]> {
  const modern = { ...options, protocol: "modern" } as const;
  if (!await connectsWith(target, { "mcp-method": "tools/list" }, modern)) return [];
  const message = "It answers server/discover when the header says tools/list. " +
    "A gateway that goes by the header would let the wrong request through.";
  return [finding("headers-not-checked", "Mcp-Method header", message)];
}
