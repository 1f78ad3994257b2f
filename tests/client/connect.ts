import { type Elicit, elicitationHandler } from "../../client/handlers.ts";
import { Session, type SessionOptions } from "../../client/session.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { Trace } from "../../trace/trace.ts";
import type { Target } from "../../transport/target.ts";
import type { Fault } from "../../transport/transport.ts";
import { testEnv } from "../support/process.ts";

/** Connects to a URL or a command, and keeps what the client saw. */
export async function connect(
  to: string | string[],
  { elicit, ...options }: Partial<SessionOptions> & { elicit?: Elicit } = {},
) {
  const target: Target = typeof to === "string"
    ? { kind: "http", label: "test", url: to, headers: {} }
    : { kind: "stdio", label: "test", command: to, env: testEnv() };
  const trace = new Trace();
  const events: TraceEvent[] = [];
  const faults: Fault[] = [];
  trace.subscribe((event) => events.push(event));
  const session = await Session.open(target, {
    trace,
    timeoutMs: 20_000,
    onFault: (fault) => faults.push(fault),
    handlers: [elicitationHandler(elicit)],
    ...options,
  });
  return Object.assign(session, {
    events,
    faults,
    said: () => faults.map(({ message }) => message).join("\n"),
    starts: () => events.filter(({ type }) => type === "spawn").length,
    echo: (args = {}) => session.callTool({ name: "echo" }, args),
  });
}

/** Runs cases that mostly wait at the same time, and names the one that fails. */
export async function together<T>(cases: Record<string, T>, run: (value: T) => Promise<void>) {
  const settled = await Promise.allSettled(Object.values(cases).map(run));
  settled.forEach((outcome, index) => {
    if (outcome.status === "rejected") {
      throw new Error(`Case: ${Object.keys(cases)[index]}`, { cause: outcome.reason });
    }
  });
}
