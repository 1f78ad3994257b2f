/** The protocol versions, and how a result is written for each. */
import { isObject, type JsonObject } from "./json.ts";
import { ErrorCode, type RpcError } from "./jsonrpc.ts";
import { SERVER_INFO_KEY } from "./meta.ts";

export const MODERN_VERSION = "2026-07-28";
/** The versions that begin with `initialize`, the newest first. */
export const LEGACY_VERSIONS: readonly string[] = [
  "2025-11-25",
  "2025-06-18",
  "2025-03-26",
  "2024-11-05",
  "2024-10-07",
];

const CACHEABLE = /^(?:server\/discover|resources\/(?:directory\/)?read|skills\/get|.*\/list)$/;

export function unsupportedVersion(requested: unknown): RpcError {
  const data = { supported: [MODERN_VERSION], requested };
  return { code: ErrorCode.unsupportedVersion, message: "Unsupported protocol version", data };
}

/** Adds the fields that 2026-07-28 requires of a result. */
export function toModernResult(
  result: JsonObject,
  method: string,
  serverInfo: unknown,
): JsonObject {
  return {
    ...result,
    ...!("ttlMs" in result) && CACHEABLE.test(method) && { ttlMs: 0, cacheScope: "private" },
    resultType: result.resultType ?? "complete",
    _meta: { [SERVER_INFO_KEY]: serverInfo, ...isObject(result._meta) && result._meta },
  };
}

function withObjectOutput(tool: unknown): unknown {
  if (!isObject(tool) || !isObject(tool.outputSchema)) return tool;
  const { outputSchema, ...rest } = tool;
  return (outputSchema as JsonObject).type === "object" ? tool : rest;
}

/** Removes those fields. Structured content that is no object is wrapped, and loses its schema. */
export function toLegacyResult(modern: JsonObject): JsonObject {
  if (!("resultType" in modern)) return modern;
  const { resultType: _type, ttlMs: _ttl, cacheScope: _scope, _meta, ...result } = modern;
  const { [SERVER_INFO_KEY]: _info, ...meta } = isObject(_meta) ? _meta : {};
  const { tools, structuredContent } = result;
  return {
    ...result,
    ...Array.isArray(tools) && { tools: tools.map(withObjectOutput) },
    ...structuredContent !== undefined && !isObject(structuredContent) &&
      { structuredContent: { result: structuredContent } },
    ...Object.keys(meta).length > 0 && { _meta: meta },
  };
}
