/** Reads and checks the settings of a server that is to listen for HTTP. */
import { Failure } from "../../failure.ts";
import { shellWord } from "../../report/text.ts";
import type { GuardOptions } from "../../server/http/guards.ts";
import type { SessionLimits } from "../../server/http/sessions.ts";
import { isLoopback } from "../../system/urls.ts";
import type { Scope } from "../scope.ts";
import type { Endpoint } from "../settings.ts";
import { requireConsent } from "../trust.ts";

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
