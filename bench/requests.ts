/** MCP over HTTP with no client library, so that the load is cheap and owes nothing to mcplab. */
import assert from "node:assert/strict";
import { MODERN_VERSION } from "../protocol/versions.ts";
import type { Wire as Reply } from "../tests/support/model-stand-in.ts";

export type { Reply };

export const LEGACY_REVISION = "2025-11-25";
const clientInfo = { name: "bench", version: "1" };
export const OPENING = { protocolVersion: LEGACY_REVISION, capabilities: {}, clientInfo };

export interface Post {
  headers: Record<string, string>;
  body: string;
}

type Params = { name?: string; uri?: string; _meta?: object; [key: string]: unknown };
/** Writes a request in one era's terms. Without an id it is a notification. */
export type Wire = (id: number | string | undefined, method: string, params?: Params) => Post;

const HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/clientCapabilities": {},
};

export const wireWith = (headers: Post["headers"]): Wire => (id, method, params) => ({
  headers: { ...HEADERS, ...headers },
  body: JSON.stringify({ jsonrpc: "2.0", id, method, params }),
});

export const modern: Wire = (id, method, params = {}) => {
  const name = params.name ?? params.uri;
  const mirrored = { "mcp-protocol-version": MODERN_VERSION, "mcp-method": method };
  return wireWith(name ? { ...mirrored, "mcp-name": name } : mirrored)(id, method, {
    ...params,
    _meta: { ...ENVELOPE, ...params._meta },
  });
};

export interface Answer {
  response: Response;
  /** The notifications of a stream, and then the reply. */
  messages: Reply[];
  result: Reply;
}

export async function post(url: string, request: Post, client?: Deno.HttpClient): Promise<Answer> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(new Error("No reply in 30 s.")), 30_000);
  try {
    const response = await fetch(url, { method: "POST", ...request, client, signal: limit.signal });
    const texts = (await response.text()).match(/(?<=^|^data: ?)\{.*/gm) ?? [];
    const messages = texts.map((text) => JSON.parse(text));
    return { response, messages, result: messages.at(-1)?.result };
  } finally {
    clearTimeout(timer);
  }
}

/** Shakes hands as a 2025-era client, and keeps the session if the server opens one. */
export async function legacy(url: string, client?: Deno.HttpClient): Promise<Wire> {
  const { response, result } = await post(url, wireWith({})(0, "initialize", OPENING), client);
  assert.equal(result?.protocolVersion, LEGACY_REVISION);
  const session = response.headers.get("mcp-session-id");
  const wire = wireWith({
    "mcp-protocol-version": LEGACY_REVISION,
    ...(session && { "mcp-session-id": session }),
  });
  await post(url, wire(undefined, "notifications/initialized"), client);
  return wire;
}
