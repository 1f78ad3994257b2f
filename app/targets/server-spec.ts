import { type Failure, usage } from "../../failure.ts";
import { isServerSource } from "./server-names.ts";
import type { OAuthSettings } from "../../client/oauth/options.ts";
import type { ToolFilter } from "../../transport/target.ts";

export type Variables = Record<string, string>;

/** What a file of a project chose. The project may be a stranger's. */
export interface ProjectChoice {
  file: string;
  /** The project's folder. */
  folder: string;
  /** Tells this choice from the file's others, as an entry's name does. */
  key: string;
  /** The choice as the file has it. Consent ends when this changes. */
  written: string;
  /** Begins a sentence, as in "The entry github in .mcp.json". */
  subject: string;
  /** The host or the command that it chose. */
  destination: string;
  /** What it would do apart from being given secrets. Each completes "It would …". */
  effects?: string[];
  /** The flags by which the user makes the same choice. */
  flags: string;
}

/** Where the values of a spec came from. `trust.ts` decides on this alone. */
export interface Origins {
  /** Absent if the user chose the server, by a flag, the shell or a file of their own. */
  project?: ProjectChoice;
  /** The user's own values that go to the server, each by its name, as in "$GITHUB_TOKEN". */
  secrets?: string[];
  /** The test file that names the server. */
  testFile?: string;
}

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
  tools?: ToolFilter;
  /** The config file that holds the entry called `name`. */
  config?: string;
  origins?: Origins;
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

/** A lasting session, by its name. */
export interface SessionSpec extends ServerOptions {
  session: string;
}

/** Plain JSON that says how to reach a server. */
export type ServerSpec = UrlSpec | CommandSpec | NamedSpec | SessionSpec;

export function namesServer(spec: ServerSpec): boolean {
  return "url" in spec || "command" in spec || "session" in spec ||
    (spec.name ?? spec.config) !== undefined;
}

/** Gives the name if it is that of a config entry. Throws for a config file with no name. */
export function entryNameOf({ name, config }: NamedSpec): string | undefined {
  if (name !== undefined) return config !== undefined || !isServerSource(name) ? name : undefined;
  if (config === undefined) return undefined;
  throw usage(
    "--config needs --server NAME.",
    `mcplab servers --config ${config} lists the names.`,
  );
}

/** Whether one of a spec's options has any value. */
export function isUsed(option: object | string | undefined): boolean {
  return Object.values(option ?? {}).some((one) => one !== undefined);
}

export function needsCommand(): Failure {
  return usage(
    "-e and --cwd are for a server that is started as a command.",
    "Put the command after --.",
  );
}
