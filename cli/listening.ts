/** The flags and the life of a command that listens for HTTP: bind, guard, trace, drain. */
import type { Command, OptionValues } from "@commander-js/extra-typings";
import { Failure, messageOf } from "../failure.ts";
import { escapeControls } from "../report/text.ts";
import { DEFAULT_MAX_BODY_BYTES, guarded, type GuardOptions } from "../server/http/guards.ts";
import type { BodyHandler } from "../server/http/responses.ts";
import { DEFAULT_SESSION_IDLE_SECONDS, type SessionLimits } from "../server/http/sessions.ts";
import { streamingSlowCalls } from "../server/http/slow-calls.ts";
import { finishesWithin } from "../system/timers.ts";
import { isLoopback } from "../system/urls.ts";
import { collect, type Invocation, positiveInteger, positiveNumber } from "./invocation.ts";
import { notice, printJson, stderr, warn } from "./output.ts";
import { type Endpoint, endpointOf, setting, urlOf } from "./settings.ts";

export type ListenFlags = {
  host?: string;
  port?: string;
  path?: string;
  allowHost?: string[];
  allowOrigin?: string[];
  auth: boolean;
  maxBody?: number;
  drain: number;
  maxSessions: number;
  sessionIdle: number;
  json?: boolean;
};

/** What is served behind the guards. */
export interface Service {
  /** Its name in the trace, and in the line that gives the URL. */
  label: string;
  respond: BodyHandler;
  /** Resolves when no request is waiting for its reply. */
  idle(): Promise<void>;
  /** Ends its streams and sessions. */
  close(): Promise<void>;
}

export function serviceOf(label: string, endpoint: Omit<Service, "label">): Service {
  return {
    label,
    respond: (request, body) => endpoint.respond(request, body),
    idle: () => endpoint.idle(),
    close: () => endpoint.close(),
  };
}

export function withListenFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
  maxSessions: number,
): Command<Args, Flags & ListenFlags> {
  return command.optionsGroup("Listening:")
    .option("--host <host>", "address to bind (MCP_HOST; default: 127.0.0.1)")
    .option("--port <port>", "port; 0 picks a free one (MCP_PORT; default: 8080)")
    .option("--path <path>", "path of the endpoint (MCP_PATH; default: /mcp)")
    .option("--allow-host <name>", "accept this Host too (MCP_ALLOWED_HOSTS)", collect)
    .option("--allow-origin <url>", "let this origin's pages call (MCP_ALLOWED_ORIGINS)", collect)
    .option("--no-auth", "listen beyond loopback without a token in MCP_TOKEN")
    .option(
      "--max-body <MB>",
      `largest request (default: ${DEFAULT_MAX_BODY_BYTES / 2 ** 20})`,
      positiveNumber,
    )
    .option("--drain <seconds>", "time that running calls get after SIGTERM", positiveNumber, 25)
    .optionsGroup("Sessions of 2025-era clients:")
    .option("--max-sessions <n>", "how many are kept", positiveInteger, maxSessions)
    .option(
      "--session-idle <seconds>",
      "when an idle one ends",
      positiveNumber,
      DEFAULT_SESSION_IDLE_SECONDS,
    )
    .optionsGroup("Options:") as unknown as Command<Args, Flags & ListenFlags>;
}

/** Hosts or origins as a request spells them, however they were typed. */
function allowed(kind: "host" | "origin", flag: string[] | undefined): string[] {
  const typed = flag ?? [setting(`MCP_ALLOWED_${kind.toUpperCase()}S`) ?? ""];
  return typed.flatMap((text) => text.split(/[\s,;]+/)).filter(Boolean).map((text) => {
    if (text === "*") return text;
    const url = URL.parse(kind === "host" && !text.includes("://") ? `http://${text}` : text);
    if (url?.host && !text.includes("*")) {
      return kind === "host" ? url.hostname : `${url.protocol}//${url.host}`;
    }
    throw new Failure("usage", `"${text}" cannot be an allowed ${kind}.`, {
      hint: `Write it as ${
        kind === "host" ? "mcp.example.com" : "https://app.example.com"
      }, or * for any.`,
    });
  });
}

export interface Listener {
  endpoint: Endpoint;
  guards: GuardOptions;
  sessions: SessionLimits;
  flags: ListenFlags;
}

/** Reads and checks the settings. Call it before any slow start, so that a mistake shows at once. */
export function listenerOf(invocation: Invocation, flags: ListenFlags): Listener {
  const endpoint = endpointOf(flags);
  const token = setting("MCP_TOKEN")?.trim();
  const isPublic = !isLoopback(endpoint.host);
  if (token !== undefined) {
    invocation.trace.secrets.add(token);
    if (!/^[\x20-\x7e]+$/.test(token)) {
      throw new Failure(
        "usage",
        "MCP_TOKEN is blank, or has characters that a header cannot carry.",
        {
          hint: "Use ASCII, such as the output of: openssl rand -hex 32",
        },
      );
    }
  } else if (isPublic && flags.auth) {
    throw new Failure(
      "usage",
      `Listening on ${endpoint.host} would let other machines in without a token.`,
      {
        hint: "Set MCP_TOKEN, or pass --no-auth if something else guards this server.",
      },
    );
  }
  if (token !== undefined && !flags.auth) warn("MCP_TOKEN is set, so --no-auth has no effect.");
  const guards: GuardOptions = {
    path: endpoint.path,
    hosts: [endpoint.host.toLowerCase(), ...allowed("host", flags.allowHost)],
    anyAddress: isPublic,
    origins: allowed("origin", flags.allowOrigin),
    token,
    maxBodyBytes: flags.maxBody && Math.ceil(flags.maxBody * 2 ** 20),
    onRefusal: ({ method, url }, reason) =>
      invocation.trace.emit({ type: "note", text: `Refused ${method} ${url}: ${reason}` }),
  };
  const sessions = { maxSessions: flags.maxSessions, sessionIdleSeconds: flags.sessionIdle };
  return { endpoint, guards, sessions, flags };
}

function bindFailure({ host, port }: Endpoint, error: unknown): Failure {
  return error instanceof Deno.errors.AddrInUse
    ? new Failure("usage", `Port ${port} on ${host} is already in use.`, {
      hint: "Stop what listens there, or choose another with --port (0 picks a free one).",
    })
    : new Failure("usage", `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`, {
      hint: "Give an address of this machine, and a port that you may use.",
      cause: error,
    });
}

async function traced({ trace }: Invocation, { label, respond }: Service): Promise<BodyHandler> {
  if (!trace.active) return respond;
  const { tapHttp } = await import("../trace/http-tap.ts");
  return (request, body) => {
    const { url, method, headers } = request;
    const copy = new Request(url, { method, headers, body: method === "POST" ? body : null });
    return tapHttp(() => respond(request, body), { trace, server: label, shared: true })(copy);
  };
}

/** Deno remarks on the first use of `request.signal`, about a behaviour that does no harm here. */
function muteSignalRemark(): void {
  const { warn } = console;
  console.warn = (...args) =>
    String(args[0]).startsWith("Deno.serve: request.signal") || warn(...args);
}

/** For a command that then drains. */
export function stopped(invocation: Invocation): Promise<unknown> {
  const { signal } = invocation;
  invocation.drains = true;
  return new Promise((resolve) =>
    signal.aborted ? resolve(null) : signal.addEventListener("abort", resolve)
  );
}

export async function drain(seconds: number, idle: Promise<void>): Promise<void> {
  if (await finishesWithin(200, idle)) return;
  notice(`Waiting up to ${seconds} s for running calls. Ctrl-C ends them now.`);
  if (!await finishesWithin(seconds * 1000 - 200, idle)) {
    warn(`Calls were still running after ${seconds} s.`);
  }
}

/** Serves until Ctrl-C or SIGTERM, then lets the calls in flight finish. */
export async function listen(
  invocation: Invocation,
  listener: Listener,
  service: Service,
): Promise<void> {
  const { endpoint, guards, flags } = listener;
  const handler = guarded(streamingSlowCalls(await traced(invocation, service)), guards);
  muteSignalRemark();
  let server: Deno.HttpServer<Deno.NetAddr>;
  try {
    server = Deno.serve(
      { hostname: endpoint.host, port: endpoint.port, onListen: () => {} },
      handler,
    );
  } catch (error) {
    throw bindFailure(endpoint, error);
  }
  const url = urlOf({ ...endpoint, port: server.addr.port });
  stderr.line(`Serving ${escapeControls(service.label)} at ${url}`);
  if (flags.json) printJson({ url });
  await stopped(invocation);
  const closed = server.shutdown();
  await drain(flags.drain, service.idle());
  await service.close();
  // Time for the last bytes to leave, which a client that has stopped reading cannot stretch.
  await finishesWithin(2000, closed);
}
