/** Recordings written by hand, for the tests of every view. */
import type { TraceEvent, UntimedEvent } from "../../trace/event.ts";
import { RECORDING_FORMAT } from "../../trace/recorder.ts";

export const HOSTILE = [
  "</script><script>globalThis.pwned = 1</script>",
  '<img src="x" onerror="globalThis.pwned = 1">',
  "<!--<script>",
  "\x1b[2J\x1b]0;title\x07\u202eevil\x9b",
  "\n  L0->>L1: forged; end %%{init: {}}%% $$x$$ ``` #60; \\u003c",
];

const rpc = (from: "client" | "server", server: string, fields: object): UntimedEvent => ({
  type: "message",
  server,
  from,
  message: { jsonrpc: "2.0", ...fields },
});

export const ask = (id: unknown, method: string, params: object = {}, server = "lab") =>
  rpc("client", server, { id, method, params });
export const call = (id: unknown, name: string, args: object = {}, server = "lab") =>
  ask(id, "tools/call", { name, arguments: args }, server);
export const result = (id: unknown, value: object = {}, server = "lab") =>
  rpc("server", server, { id, result: value });
export const say = (id: unknown, text: string, server = "lab") =>
  result(id, { content: [{ type: "text", text }] }, server);
export const refuse = (id: unknown, code: number, message: string, server = "lab") =>
  rpc("server", server, { id, error: { code, message } });
export const notify = (from: "client" | "server", method: string, params: object) =>
  rpc(from, "lab", { method, params });
export const post = (exchange: number, headers = {}, method = "POST"): UntimedEvent => ({
  type: "http-request",
  server: "lab",
  exchange,
  method,
  url: "http://127.0.0.1/mcp",
  headers,
});
export const respond = (exchange: number, status: number, headers = {}): UntimedEvent => ({
  type: "http-response",
  server: "lab",
  exchange,
  status,
  headers,
});
export const question = (text: string, provider = "mock"): UntimedEvent => ({
  type: "model-request",
  provider,
  offset: 0,
  messages: [{ role: "user", text }],
});
export const answer = (text: string): UntimedEvent => ({
  type: "model-reply",
  provider: "mock",
  text,
  calls: [],
  usage: { inputTokens: 30, outputTokens: 12 },
});

/** `text` in every place where a recording holds someone else's words. */
export const everywhere = (text: string): UntimedEvent[] => [
  question(text, text),
  post(1, { [text]: text }),
  call(text, text, { [text]: text }),
  respond(1, 200, { "content-type": text }),
  say(text, text),
  ask(2, text, {}, text),
  refuse(2, 1, text, text),
  { type: "stderr", server: text, text },
  { type: "stray", server: text, from: "server", text },
  { type: "note", text },
  answer(text),
];

/** Ten milliseconds apart. */
export function timed(happenings: UntimedEvent[]): TraceEvent[] {
  return happenings.map((untimed, index) => ({ at: 10 * index, ...untimed }));
}

export function recordingOf(happenings: UntimedEvent[]) {
  return [{ format: RECORDING_FORMAT, version: 1 }, ...timed(happenings)]
    .map((line) => `${JSON.stringify(line)}\n`).join("");
}
