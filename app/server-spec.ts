import type { OAuthSettings } from "../client/oauth/options.ts";

export type Variables = Record<string, string>;

/** Who chose a value: the user here and now, the shell, a file of the user's, or one of a project. */
export type Origin = "flag" | "shell" | "user" | "project";

/** The paths of PEM files. */
export interface TlsFiles {
  cacert?: string;
  cert?: string;
  key?: string;
}

/** Each holds only for the kind of server that it is for, and adds to a config entry's own. */
export interface ServerOptions {
  headers?: Variables;
  /** A null value is taken from the variable of the same name. */
  env?: Record<string, string | null>;
  cwd?: string;
  oauth?: OAuthSettings;
  tls?: TlsFiles;
  /** The config file that holds the entry called `name`. */
  config?: string;
  /** By the value's path, such as `url` or `headers.authorization`. Any other is from a flag. */
  origins?: Record<string, Origin>;
}

export interface UrlSpec extends ServerOptions {
  url: string;
  /** It is known to speak the old HTTP+SSE transport. */
  sse?: boolean;
}

export interface CommandSpec extends ServerOptions {
  command: string[];
}

/** A built-in server, a module, a recording or a config entry. No name means the default target. */
export interface NamedSpec extends ServerOptions {
  name?: string;
}

/** Plain JSON that says how to reach a server. */
export type ServerSpec = UrlSpec | CommandSpec | NamedSpec;

export function namesServer(spec: ServerSpec): boolean {
  return "url" in spec || "command" in spec || (spec.name ?? spec.config) !== undefined;
}
