/**
 * An id or a progress token may be any integer, but the SDK takes only safe ones. It is given a
 * larger one as a string, and the number is put back into whatever it sends.
 */
import { isExactNumber, isObject, type JsonObject, parseJson } from "../protocol/json.ts";
import { cancelledBy, paramsOf, type RequestId } from "../protocol/jsonrpc.ts";
import { metaOf } from "../protocol/meta.ts";
import { idKey } from "../protocol/pending.ts";

let randomPrefix: string | undefined;

/** It is random, so that no string of a client or a tool is taken for one of ours. */
const prefix = (): string => randomPrefix ??= `${crypto.randomUUID()}:`;

export function isLargeInteger(value: unknown): boolean {
  return isExactNumber(value)
    ? /^-?\d+$/.test(value.rawJSON)
    : Number.isInteger(value) && !Number.isSafeInteger(value);
}

/** `object` itself, unless `key` holds a large integer. */
function encodeField(object: JsonObject, key: string): JsonObject {
  return isLargeInteger(object[key]) ? { ...object, [key]: prefix() + idKey(object[key]) } : object;
}

/** A message or a batch as the SDK can take it. It is the same value if nothing had to change. */
export function encodeLargeIds(message: unknown): unknown {
  if (!Array.isArray(message)) return encodePart(message);
  const parts = message.map(encodePart);
  return parts.some((part, index) => part !== message[index]) ? parts : message;
}

function encodePart(part: unknown): unknown {
  if (!isObject(part)) return part;
  let params = paramsOf(part);
  if (isLargeInteger(metaOf(part).progressToken)) {
    params = { ...params, _meta: encodeField(metaOf(part), "progressToken") };
  } else if (isLargeInteger(cancelledBy(part))) params = encodeField(params, "requestId");
  else return encodeField(part, "id");
  return encodeField({ ...part, params }, "id");
}

/** The JSON text that the SDK wrote, with the client's own numbers. */
export function decodeLargeIds(json: string): string {
  if (!randomPrefix || !json.includes(randomPrefix)) return json;
  return json.replace(new RegExp(`"${randomPrefix}([-+.e\\d]+)"`, "g"), "$1");
}

/** An id that the SDK holds, as the client sent it. */
export function decodeId(id: RequestId): RequestId {
  const isEncoded = randomPrefix && typeof id === "string" && id.startsWith(randomPrefix);
  return isEncoded ? parseJson(id.slice(prefix().length)) as RequestId : id;
}
