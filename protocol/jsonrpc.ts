import { type ExactNumber, isExactNumber, isObject, type JsonObject } from "./json.ts";

export const ErrorCode = {
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internalError: -32603,
  /** For a failure that has no code of its own. */
  serverError: -32000,
  /** Not in the specification, but what the official SDKs send with a 404. */
  sessionNotFound: -32001,
  /** Before 2026-07-28, which uses `invalidParams`. */
  resourceNotFound: -32002,
  headerMismatch: -32020,
  missingClientCapability: -32021,
  unsupportedVersion: -32022,
  urlElicitationRequired: -32042,
} as const;

export type RequestId = string | number | ExactNumber;

export interface RpcError {
  code: number;
  message: string;
  data?: unknown;
}

export type Rpc =
  | { kind: "request"; id: RequestId; method: string; params: JsonObject }
  | { kind: "notification"; method: string; params: JsonObject }
  | { kind: "result"; id: RequestId; result: JsonObject }
  | { kind: "error"; id: RequestId | null; error: RpcError }
  | { kind: "invalid"; problem: string };

export function isRequestId(value: unknown): value is RequestId {
  return typeof value === "string" || typeof value === "number" || isExactNumber(value);
}

/** Says what kind of JSON-RPC message a value is, or why it is none. */
export function classify(message: unknown): Rpc {
  const invalid = (problem: string): Rpc => ({ kind: "invalid", problem });
  if (!isObject(message)) return invalid("it is not a JSON object");
  if (message.jsonrpc !== "2.0") return invalid('it lacks "jsonrpc": "2.0"');
  const { id, method, params = {}, result, error } = message;
  if (typeof method === "string") {
    if (!isObject(params)) return invalid('its "params" is not an object');
    if (id === undefined) return { kind: "notification", method, params };
    if (isRequestId(id)) return { kind: "request", id, method, params };
    return invalid('its "id" is not a string or a number');
  }
  if (error !== undefined && error !== null) {
    if (!isObject(error) || typeof error.code !== "number" || typeof error.message !== "string") {
      return invalid('its "error" lacks a numeric "code" or a "message"');
    }
    const { code, message, data } = error;
    return { kind: "error", id: isRequestId(id) ? id : null, error: { code, message, data } };
  }
  if (result === undefined) return invalid('it has no "method", "result" or "error"');
  if (!isRequestId(id)) return invalid('it has a "result" but no "id"');
  if (!isObject(result)) return invalid('its "result" is not an object');
  return { kind: "result", id, result };
}

// The functions below ask less than `classify`, because the proxy relays invalid messages too.

/** The objects in a message or a batch. */
export function partsOf(value: unknown): JsonObject[] {
  return (Array.isArray(value) ? value : [value]).filter(isObject);
}

export function wantsReply(part: JsonObject): boolean {
  return (part.id ?? null) !== null && !("result" in part || "error" in part);
}

export function isReply(part: JsonObject): boolean {
  return !("method" in part) && ("id" in part || "error" in part);
}

export function paramsOf(part: unknown): JsonObject {
  return isObject(part) && isObject(part.params) ? part.params : {};
}

export function errorCodeOf(part: unknown): unknown {
  return isObject(part) && isObject(part.error) ? part.error.code : undefined;
}

/** The id of the request that `part` cancels, if it is a cancellation. */
export function cancelledBy(part: JsonObject): unknown {
  return part.method === "notifications/cancelled" ? paramsOf(part).requestId ?? null : undefined;
}
