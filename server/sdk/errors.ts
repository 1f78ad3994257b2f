/** The errors that the specification asks for and the SDK does not give. */
import {
  type JSONRPCMessage,
  ProtocolError,
  ResourceNotFoundError,
} from "@modelcontextprotocol/server";
import { isObject } from "../../protocol/json.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import type { Middleware } from "./request-state.ts";

/**
 * The SDK lists everything in one page and ignores a cursor. A `setup` may do its own paging, and
 * then judges its own cursors. Some clients ask for the first page with an empty cursor.
 */
export const refuseUnknownCursor: Middleware = async (request, context, next) => {
  const { cursor, ...params } = request.params ?? {};
  if (cursor === undefined || cursor === "") return await next(request, context);
  const firstPage = await next({ ...request, params }, context);
  if (typeof cursor === "string" && firstPage.nextCursor !== undefined) {
    return await next(request, context);
  }
  throw new ProtocolError(ErrorCode.invalidParams, "Invalid cursor: this server did not issue it.");
};

/** Gives a handler's own -32002 the form by which the SDK marks a missing resource. */
export const markMissingResource: Middleware = (request, context, next) =>
  next(request, context).catch((error) => {
    const isMissing = error instanceof ProtocolError && error.code === ErrorCode.resourceNotFound;
    if (!isMissing || error.data !== undefined) throw error;
    throw new ResourceNotFoundError(String(request.params?.uri), error.message);
  });

/** The SDK reports a missing resource as 2026-07-28 does, whatever version was agreed. */
export function withLegacyErrorCode(message: JSONRPCMessage): JSONRPCMessage {
  if (!("error" in message)) return message;
  const { code, data } = message.error;
  const isMissing = code === ErrorCode.invalidParams && isObject(data) &&
    Object.keys(data).join() === "uri";
  return isMissing
    ? { ...message, error: { ...message.error, code: ErrorCode.resourceNotFound } }
    : message;
}
