/** One command's worth of OAuth, in this process. */
import type { TraceEvent } from "../../../trace/event.ts";
import type { OAuthOptions } from "../../../client/oauth/options.ts";
import { OAuthSession } from "../../../client/oauth/session.ts";
import { TokenFile } from "../../../client/oauth/token-file.ts";
import { Session } from "../../../client/session.ts";
import { Trace } from "../../../trace/trace.ts";
import { browse } from "../../support/oauth-stand-in.ts";
import { scratch } from "../../support/process.ts";

export function newTokenFile() {
  return new TokenFile(`${scratch()}/mcplab/tokens.json`);
}

export function sessionFor(serverUrl: string, options: Partial<OAuthOptions> = {}) {
  return new OAuthSession({
    serverUrl,
    settings: {},
    tokens: newTokenFile(),
    trace: new Trace(),
    timeoutMs: 10_000,
    visit: browse,
    loginCommand: (scope) => `LOGIN ${scope ?? ""}`.trim(),
    variable: () => undefined,
    warn() {},
    ...options,
  });
}

/** Connects, and lists or calls. */
export async function use(
  url: string,
  options: Partial<OAuthOptions> = {},
  what: "list" | "call" = "list",
) {
  const session = sessionFor(url, options);
  const headers = { "x-tenant": "blue" };
  const connection = await Session.open(
    { kind: "http", label: "guarded", url, headers, authorize: session.authorize },
    { trace: options.trace ?? new Trace() },
  );
  try {
    const [tool] = await connection.listTools();
    if (what === "call") {
      await Promise.all([1, 2, 3].map(() => connection.callTool(tool!, { text: "hi" })));
    }
  } finally {
    await connection.close();
    await session.close();
  }
}

/** A trace that keeps what it is told. */
export function tracing() {
  const [trace, events] = [new Trace(), [] as TraceEvent[]];
  trace.subscribe((event) => events.push(event));
  const steps = () =>
    events.flatMap((one) =>
      one.type === "note" && one.step ? [`${one.step.name}: ${one.text}`] : []
    );
  return { trace, steps, text: () => JSON.stringify(events) };
}
