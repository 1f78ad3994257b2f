import { elicitationHandler } from "../../client/handlers.ts";
import type { SessionOptions } from "../../client/session.ts";
import { Trace } from "../../trace/trace.ts";
import type { Target } from "../../transport/target.ts";
import { type CheckOptions, checkServer } from "../../verify/check/check.ts";
import { type Incoming, resultFor } from "../support/plain-replies.ts";
import { testEnv } from "../support/process.ts";
import { httpServer, type Script, stdioServer } from "../support/scripted-server.ts";

export const GOOD_TOOL = {
  name: "find_user",
  description: "Find a user by name.",
  inputSchema: {
    type: "object",
    properties: { name: { type: "string", description: "A full name" } },
  },
  annotations: { readOnlyHint: true },
};

export type Handlers = Record<string, (message: Incoming, request: Request) => unknown>;

export const refusal = ({ id }: Incoming, code: number, message = "No") =>
  Response.json({ jsonrpc: "2.0", id, error: { code, message } });

export const isModern = (request: Request) =>
  request.headers.get("mcp-protocol-version") === "2026-07-28";

/** A server of both eras that has no findings, but for what `handlers` change. */
export function soundServer(handlers: Handlers = {}, capabilities: object = { tools: {} }) {
  const usual: Handlers = {
    "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities }),
    initialize: ({ params }) => ({
      protocolVersion: params!.protocolVersion,
      capabilities,
      serverInfo: { name: "s", version: "1" },
    }),
    ping: () => ({}),
    "tools/list": () => ({ tools: [GOOD_TOOL] }),
    "tools/call": (message) =>
      message.params!.name === "mcplab_no_such_tool" ? refusal(message, -32602) : { content: [] },
  };
  return httpServer({
    "*": async (message, request) => {
      if (request.headers.has("origin") && !handlers.origin) {
        return new Response(null, { status: 403 });
      }
      if (request.headers.get("mcp-method") !== message.method && isModern(request)) {
        if (!handlers.mismatch) return refusal(message, -32020);
      }
      const isUnknown = message.params?.name === "mcplab_no_such_tool";
      const made =
        await handlers[isUnknown ? "unknown tool" : message.method!]?.(message, request) ??
          usual[message.method!]?.(message, request);
      if (made instanceof Response || !made) return made as Response | undefined;
      const hints = isModern(request) &&
        { resultType: "complete", ttlMs: 0, cacheScope: "private" };
      return Response.json(resultFor(message, { ...hints, ...made }));
    },
  });
}

/** The same over stdio, in the older era alone. */
export function soundProcess(script: Script) {
  return stdioServer({
    ping: {},
    "tools/list": { tools: [GOOD_TOOL] },
    "tools/call":
      "(m, io) => io.send({ jsonrpc: '2.0', id: m.id, error: { code: -32602, message: 'No' } })",
    ...script,
  });
}

/** The result, and its findings as lines. */
export async function check(
  to: string | string[],
  options: CheckOptions & Partial<SessionOptions> = {},
) {
  const target: Target = typeof to === "string"
    ? { kind: "http", label: "test", url: to, headers: {} }
    : { kind: "stdio", label: "test", command: to, env: testEnv() };
  const result = await checkServer(target, {
    trace: new Trace(),
    handlers: [elicitationHandler()],
    ...options,
  }, options);
  return {
    ...result,
    said: result.findings.map((f) =>
      `${f.severity} ${f.rule} ${f.subject}: ${f.message.replaceAll("\n", " ")}`
    ).join("\n"),
  };
}

export async function checkWith(
  handlers: Handlers,
  options: Parameters<typeof check>[1] = {},
  capabilities?: object,
) {
  using server = soundServer(handlers, capabilities);
  const result = await check(server.url, options);
  const calls = server.seen.filter(({ method }) => method === "tools/call").map(({ message }) =>
    message.params!
  );
  return { ...result, calls };
}
