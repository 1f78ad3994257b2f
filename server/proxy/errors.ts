import { Failure, messageOf } from "../../failure.ts";
import { tryParseJson } from "../../protocol/json.ts";
import { ErrorCode, partsOf, wantsReply } from "../../protocol/jsonrpc.ts";
import { createMessage, type RawMessage } from "../../protocol/message.ts";
import { JSON_REPLY } from "../http/responses.ts";

/** The reply to a request that the server will never answer. */
export function errorReply(id: unknown, error: unknown): RawMessage {
  const more = error instanceof Failure ? [...error.details, error.hint ?? ""] : [];
  const message = ["mcplab proxy:", messageOf(error), ...more].join(" ").trim();
  return createMessage({ id: id ?? null, error: { code: ErrorCode.internalError, message } });
}

export function gatewayError(body: string, error: unknown): Response {
  const status = error instanceof Failure && error.code === "unauthorized" ? 401 : 502;
  const sent = tryParseJson(body);
  const batch = Array.isArray(sent) ? partsOf(sent).filter(wantsReply) : [];
  const text = batch.length > 0
    ? `[${batch.map(({ id }) => errorReply(id, error).text)}]`
    : errorReply(partsOf(sent)[0]?.id, error).text;
  return new Response(text, { ...JSON_REPLY, status });
}
