/** The `_meta` keys that the specification reserves. */
import { isObject, type JsonObject } from "./json.ts";
import { paramsOf } from "./jsonrpc.ts";

export const RESERVED_PREFIX = "io.modelcontextprotocol/";
export const VERSION_KEY = `${RESERVED_PREFIX}protocolVersion`;
export const CAPABILITIES_KEY = `${RESERVED_PREFIX}clientCapabilities`;
export const CLIENT_INFO_KEY = `${RESERVED_PREFIX}clientInfo`;
export const SERVER_INFO_KEY = `${RESERVED_PREFIX}serverInfo`;
export const LOG_LEVEL_KEY = `${RESERVED_PREFIX}logLevel`;
export const SUBSCRIPTION_KEY = `${RESERVED_PREFIX}subscriptionId`;

/** The `_meta` of a request or a notification. */
export function metaOf(message: unknown): JsonObject {
  const { _meta } = paramsOf(message);
  return isObject(_meta) ? _meta : {};
}

/** Whether a message says that it belongs to 2026-07-28 or later, rightly or not. */
export function claimsModern(message: unknown): boolean {
  return VERSION_KEY in metaOf(message);
}

export function isInitialize(message: unknown): boolean {
  return isObject(message) && message.method === "initialize" && !claimsModern(message);
}

/** Asks a lasting session's `tools/list` for one tool. No other server is sent it. */
export const ONLY_KEY = "mcplab/only";
