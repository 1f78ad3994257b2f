/** The names and forms that the MCP Apps extension fixes. */

const APPS_EXTENSION = "io.modelcontextprotocol/ui";
export const APP_SCHEME = "ui://";
export const APP_MIME_TYPE = "text/html;profile=mcp-app";
/** What a client declares among its `extensions`. A server may hide its apps from any other client. */
export const HOSTS_APPS = { [APPS_EXTENSION]: { mimeTypes: [APP_MIME_TYPE] } };
/** The deprecated place of `_meta.ui.resourceUri`. */
export const APP_URI_KEY = "ui/resourceUri";

/** The values of a tool's `visibility`. */
export const AUDIENCES = ["model", "app"] as const;
export type Audience = typeof AUDIENCES[number];

/** The lists of `_meta.ui.csp`. */
export const DOMAIN_LISTS = [
  "connectDomains",
  "resourceDomains",
  "frameDomains",
  "baseUriDomains",
] as const;
export const APP_PERMISSIONS = ["camera", "microphone", "geolocation", "clipboardWrite"] as const;

const DOMAIN =
  /^(?:https?|wss?):\/\/(?:(?:\*\.)?[a-z\d-]+(?:\.[a-z\d-]+)*|\[[\da-f:]+\])(?::(?:\d{1,5}|\*))?(?:\/[\w.~%@/-]*)?$/i;

/** An origin, perhaps with `*.` before its host or a path after it. It is safe to put into a policy. */
export function isAppDomain(value: unknown): value is string {
  return typeof value === "string" && DOMAIN.test(value);
}
