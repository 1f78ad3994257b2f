/** The life of a server that listens for HTTP: bind, guard, trace, drain. */
import { Failure, messageOf } from "../failure.ts";
import { shellWord } from "../report/text.ts";
import { guarded, type GuardOptions } from "../server/http/guards.ts";
import type { BodyHandler } from "../server/http/responses.ts";
import type { SessionLimits } from "../server/http/sessions.ts";
import { streamingSlowCalls } from "../server/http/slow-calls.ts";
import { finishesWithin } from "../system/timers.ts";
import { isLoopback } from "../system/urls.ts";
import { drain, untilStopped } from "./draining.ts";
import type { Scope } from "./scope.ts";
import { type Endpoint, urlOf } from "./settings.ts";
import { requireConsent } from "./trust.ts";

export type ListenOptions = {
  host?: string;
  port?: string;
  path?: string;
  allowHost?: string[];
  allowOrigin?: string[];
  auth: boolean;
  /** In megabytes. */
  maxBody?: number;
  /** In seconds, as is `sessionIdle`. */
  drain: number;
  maxSessions: number;
  sessionIdle: number;
};

/** What is served behind the guards. */
export interface Service {
  respond: BodyHandler;
  /** Resolves when no request is waiting for its reply. */
  idle(): Promise<void>;
  /** Ends its streams and sessions. */
  close(): Promise<void>;
}

/** Hosts or origins as a request spells them, however they were typed. */
function allowed(
  { settings }: Scope,
  kind: "host" | "origin",
  given: string[] | undefined,
): string[] {
  const typed = given ?? [settings.get(`MCP_ALLOWED_${kind.toUpperCase()}S`) ?? ""];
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
  drainSeconds: number;
  /** Hears the URL and the label of what is served there, once it can be reached. */
  onListening(url: string, label: string): void;
}

/** `.env` lets others in only with consent, unless a token from the shell keeps them out. */
async function checkOpening(
  scope: Scope,
  options: ListenOptions,
  { host }: Endpoint,
): Promise<void> {
  const { settings } = scope;
  if (settings.isFromShell("MCP_TOKEN")) return;
  const openings = [
    ["MCP_HOST", "--host", "listen on", options.host === undefined ? [host] : []],
    ...(["host", "origin"] as const).map((kind) => {
      const given = kind === "host" ? options.allowHost : options.allowOrigin;
      return [
        `MCP_ALLOWED_${kind.toUpperCase()}S`,
        `--allow-${kind}`,
        `accept the ${kind}`,
        given ? [] : allowed(scope, kind, given),
      ] as const;
    }),
  ] as const;
  const chosen = openings.flatMap(([name, flag, verb, values]) =>
    values.filter((value) =>
      settings.isFromDotenv(name) && !isLoopback(URL.parse(value)?.hostname || value)
    ).map((value) => ({ name, flag: `${flag} ${shellWord(value)}`, effect: `${verb} ${value}` }))
  );
  const project = settings.dotenvChoice(chosen.map(({ name }) => name), {
    destination: host,
    effects: chosen.map(({ effect }) => `${effect}, which lets others reach the server`),
    flags: chosen.map(({ flag }) => flag).join(" "),
  });
  await requireConsent(scope, { project });
}

/** Reads and checks the settings. Call it before any slow start, so that a mistake shows at once. */
export async function listenerOf(
  scope: Scope,
  options: ListenOptions,
  onListening: Listener["onListening"],
): Promise<Listener> {
  const endpoint = scope.settings.endpoint(options);
  const token = scope.settings.get("MCP_TOKEN")?.trim();
  const isPublic = !isLoopback(endpoint.host);
  const hosts = allowed(scope, "host", options.allowHost);
  // A reverse proxy brings other machines to a loopback address, under a name of its own.
  const publicName = hosts.find((host) => !isLoopback(host));
  if (token !== undefined) {
    scope.trace.secrets.add(token);
    if (!/^[\x20-\x7e]+$/.test(token)) {
      throw new Failure(
        "usage",
        "MCP_TOKEN is blank, or has characters that a header cannot carry.",
        {
          hint: "Use ASCII, such as the output of: openssl rand -hex 32",
        },
      );
    }
  } else if ((isPublic || publicName) && options.auth) {
    const opening = isPublic ? `Listening on ${endpoint.host}` : `Accepting the host ${publicName}`;
    throw new Failure(
      "usage",
      `${opening} would let other machines in without a token.`,
      {
        hint: "Set MCP_TOKEN, or pass --no-auth if something else guards this server.",
      },
    );
  }
  if (token !== undefined && !options.auth) {
    scope.warn("MCP_TOKEN is set, so --no-auth has no effect.");
  }
  await checkOpening(scope, options, endpoint);
  if ((isPublic || publicName) && scope.settings.isFromDotenv("MCP_TOKEN")) {
    scope.notice("MCP_TOKEN is from .env, so anyone who has that file can call this server.");
  }
  const guards: GuardOptions = {
    path: endpoint.path,
    hosts: [endpoint.host.toLowerCase(), ...hosts],
    anyAddress: isPublic,
    origins: allowed(scope, "origin", options.allowOrigin),
    token,
    maxBodyBytes: options.maxBody && Math.ceil(options.maxBody * 2 ** 20),
    onRefusal: ({ method, url }, reason) =>
      scope.trace.emit({ type: "note", text: `Refused ${method} ${url}: ${reason}` }),
  };
  const sessions = { maxSessions: options.maxSessions, sessionIdleSeconds: options.sessionIdle };
  return { endpoint, guards, sessions, drainSeconds: options.drain, onListening };
}

export function bindFailure(
  { host, port }: Pick<Endpoint, "host" | "port">,
  error: unknown,
): Failure {
  return error instanceof Deno.errors.AddrInUse
    ? new Failure("usage", `Port ${port} on ${host} is already in use.`, {
      hint: "Stop what listens there, or choose another with --port (0 picks a free one).",
    })
    : new Failure("usage", `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`, {
      hint: "Give an address of this machine, and a port that you may use.",
      cause: error,
    });
}

async function traced({ trace }: Scope, label: string, service: Service): Promise<BodyHandler> {
  if (!trace.active) return (request, body) => service.respond(request, body);
  const [{ readResponse, toResponse }, { tracedHttp }] = await Promise.all([
    import("../transport/http.ts"),
    import("../transport/traced.ts"),
  ]);
  return async (request, body) => {
    const { url, method, headers } = request;
    const respond = tracedHttp(
      () => service.respond(request, body).then(readResponse),
      trace,
      label,
      true,
    );
    return toResponse(await respond({ url, method, headers: Object.fromEntries(headers), body }));
  };
}

/** Serves until the scope is told to stop, then lets the calls in flight finish. */
export async function listen(
  scope: Scope,
  listener: Listener,
  label: string,
  service: Service,
): Promise<void> {
  const { endpoint, guards, drainSeconds } = listener;
  const handler = guarded(streamingSlowCalls(await traced(scope, label, service)), guards);
  let server: Deno.HttpServer<Deno.NetAddr>;
  try {
    server = Deno.serve(
      { hostname: endpoint.host, port: endpoint.port, onListen: () => {} },
      handler,
    );
  } catch (error) {
    throw bindFailure(endpoint, error);
  }
  listener.onListening(urlOf({ ...endpoint, port: server.addr.port }), label);
  await untilStopped(scope);
  const closed = server.shutdown();
  await drain(scope, drainSeconds, service.idle());
  await service.close();
  // Time for the last bytes to leave, which a client that has stopped reading cannot stretch.
  await finishesWithin(2000, closed);
}
