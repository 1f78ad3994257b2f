/** The fields that each type of event must have in a recording. */
import { z } from "zod";
import { isObject } from "../protocol/json.ts";
import type { UntimedEvent } from "./event.ts";

const text = z.string();
const count = z.int().nonnegative();
const object = z.custom(isObject, "expected an object");
const side = z.enum(["client", "server"]);
const http = {
  server: text,
  exchange: count,
  headers: z.record(text, text),
  body: text.optional(),
};
const ofApp = { server: text, app: text, channel: text };
const calls = z.array(z.object({ id: text, name: text, arguments: text }));
const message = z.discriminatedUnion("role", [
  z.object({ role: z.literal("user"), text }),
  z.object({ role: z.literal("assistant"), text, calls }),
  z.object({
    role: z.literal("tool"),
    callId: text,
    name: text,
    text,
    images: z.array(z.object({ mimeType: text, data: text })).optional(),
    isError: z.boolean(),
  }),
]);
const tool = z.object({
  name: text,
  description: text,
  inputSchema: object,
  outputSchema: object.optional(),
  readOnly: z.boolean(),
});
const signInStep = z.object({
  name: text,
  exchanges: z.array(z.object({ sent: text, received: text.optional() })),
});

const FIELDS: Record<UntimedEvent["type"], z.ZodRawShape> = {
  "message": { server: text, from: side, message: z.unknown(), channel: text.optional() },
  "http-request": { ...http, method: text, url: text },
  "http-response": { ...http, status: count },
  "http-error": { server: text, exchange: count, error: text },
  "spawn": {
    server: text,
    command: z.array(text),
    pid: count,
    env: z.record(text, text).optional(),
    cwd: text.optional(),
  },
  "stderr": { server: text, text },
  "stray": { server: text, from: side, text },
  "exit": { server: text, code: z.int().nullable(), signal: text.nullable() },
  "note": {
    server: text.optional(),
    text,
    step: signInStep.optional(),
    ungrounded: z.object({ call: text, names: z.array(text) }).optional(),
    upstream: z.object({ url: text, headers: http.headers }).optional(),
  },
  "model-request": {
    provider: text,
    offset: count,
    messages: z.array(message),
    system: text.optional(),
    tools: z.array(tool).optional(),
  },
  "model-reply": {
    provider: text,
    text,
    calls,
    usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }).optional(),
    reason: text.optional(),
    reasoning: text.optional(),
  },
  "model-error": { provider: text, error: text },
  "app-message": { ...ofApp, from: z.enum(["app", "host"]), message: z.unknown() },
  "app-problem": { ...ofApp, text, hint: text.optional(), declaration: text.optional() },
};
export const EVENT_SCHEMAS: ReadonlyMap<string, z.ZodType> = new Map(
  Object.entries(FIELDS).map(([type, fields]) => [type, z.object({ at: z.number(), ...fields })]),
);
