import { Failure } from "../failure.ts";
import { Dotenv } from "../system/dotenv.ts";
import { isFile } from "../system/file-info.ts";
import { parsePort } from "../system/urls.ts";
import type { ProjectChoice } from "./targets/server-spec.ts";

export interface Endpoint {
  host: string;
  port: number;
  path: string;
}

/** The variables of the shell, and those of `.env` in the working folder. */
export class Settings {
  /** On Windows, where case does not count, the names are in upper case. */
  readonly shell: Readonly<Record<string, string | undefined>>;
  /** The working folder. */
  readonly folder: string;
  #dotenv: Dotenv | undefined;

  constructor(shell: Record<string, string>, folder: string = ".") {
    this.folder = folder;
    this.shell = Object.assign(
      Object.create(null),
      Object.fromEntries(Object.entries(shell).map(([name, value]) => [platformName(name), value])),
    );
  }

  get #dotenvPath(): string {
    return `${this.folder}/.env`.replace(/^\.\//, "");
  }

  /** A folder called `.env` is Python's, and no fault. */
  get dotenv(): Dotenv {
    const path = this.#dotenvPath;
    return this.#dotenv ??= isFile(path) ? new Dotenv(path) : new Dotenv(path, "");
  }

  /** The shell beats `.env`. An empty value counts as unset. */
  get(name: string): string | undefined {
    return this.shell[platformName(name)] || this.dotenv.get(name) || undefined;
  }

  isFromShell(name: string): boolean {
    return Boolean(this.shell[platformName(name)]);
  }

  isFromDotenv(name: string): boolean {
    return !this.isFromShell(name) && this.get(name) !== undefined;
  }

  /** The choice that `.env` makes, if it gives any of `names`. */
  dotenvChoice(
    names: string[],
    choice: Pick<ProjectChoice, "destination" | "effects" | "flags">,
  ): ProjectChoice | undefined {
    const chosen = [...new Set(names)].filter((name) => this.isFromDotenv(name));
    return chosen.length === 0 ? undefined : {
      ...choice,
      file: this.#dotenvPath,
      folder: this.folder,
      key: chosen.join(),
      written: JSON.stringify(chosen.map((name) => this.get(name))),
      subject: `The setting of ${chosen.join(", ")} in .env`,
    };
  }

  /** Where `serve` listens, and where the other commands look for it. */
  endpoint(given: { host?: string; port?: string; path?: string } = {}): Endpoint {
    const port = given.port ?? this.get("MCP_PORT") ?? "8080";
    if (parsePort(port) === undefined) {
      const origin = given.port === undefined ? "MCP_PORT" : "--port";
      throw new Failure("usage", `${origin} is "${port}", which is not a port.`, {
        hint: "Give a whole number from 0 to 65535.",
      });
    }
    const path = given.path ?? this.get("MCP_PATH") ?? "/mcp";
    const typed = given.host ?? this.get("MCP_HOST") ?? "127.0.0.1";
    const host = typed.trim().replace(/^\[(.*)\]$/, "$1");
    // Otherwise the host could pass for one address, and lead to another once it is in a URL.
    const url = urlOf({ host: host.replace(/%[\w.-]+$/, ""), port: 80, path: "/" });
    if (/[\s/\\?#@[\]]/.test(host) || !URL.canParse(url)) {
      const origin = given.host === undefined ? "MCP_HOST" : "--host";
      throw new Failure("usage", `${origin} is "${typed}", which is not a host.`, {
        hint:
          "Give only a name or an address, such as 127.0.0.1. The port and the path have their own settings.",
      });
    }
    return { host, port: Number(port), path: path.startsWith("/") ? path : `/${path}` };
  }

  /** mcplab's own folder. Never from `.env`, by which a project could have tokens written into it. */
  get configFolder(): string {
    const isWindows = Deno.build.os === "windows";
    const chosen = [this.shell.XDG_CONFIG_HOME, isWindows ? this.shell.APPDATA : ""]
      .find((path = "") => /^(?:[a-z]:)?[/\\]/i.test(path));
    const usual = Deno.build.os === "darwin" ? "Library/Application Support" : ".config";
    // A container's user may have no home, and must still reach a server that needs no token.
    const home = this.shell[isWindows ? "USERPROFILE" : "HOME"] ?? "";
    return `${chosen ?? `${home}/${usual}`}/mcplab`;
  }
}

function platformName(name: string): string {
  return Deno.build.os === "windows" ? name.toUpperCase() : name;
}

export function urlOf({ host, port, path }: Endpoint): string {
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}${path}`;
}
