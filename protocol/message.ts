import { type JsonObject, tryParseJson } from "./json.ts";

/** One JSON-RPC message or batch, valid or not. `value` is undefined if `text` is not JSON. */
export interface RawMessage {
  readonly text: string;
  readonly value: unknown;
}

/** JSON allows a tab exactly where it allows a line break, so invalid text stays invalid. */
export function asLine(text: string): string {
  return text.trim().replace(/[\r\n]/g, "\t");
}

export function parseMessage(text: string): RawMessage {
  return { text, value: tryParseJson(text) };
}

/** Some clients take U+2028 and U+2029 for the end of a line, and wait for ever. */
export function escapeSeparators(json: string): string {
  return json.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

export function serialize(value: unknown): string {
  return escapeSeparators(JSON.stringify(value));
}

export function createMessage(fields: JsonObject): RawMessage {
  const value = { jsonrpc: "2.0", ...fields };
  return { text: serialize(value), value };
}
