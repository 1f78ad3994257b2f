import { Failure } from "../failure.ts";
import { readDotenv } from "../system/dotenv.ts";
import { isFile } from "../system/file-info.ts";
import type { Origin } from "./server-spec.ts";

export interface Endpoint {
  host: string;
  port: number;
  path: string;
}

/** The variables of the shell, and those of `.env` in the working folder. */
export class Settings {
  /** On Windows, where case does not count, the names are in upper case. */
  readonly shell: Readonly<Record<string, string | undefined>>;
  #dotenv: NodeJS.Dict<string> | undefined;

  constructor(shell: Record<string, string>) {
    this.shell = Object.assign(
      Object.create(null),
      Object.fromEntries(Object.entries(shell).map(([name, value]) => [platformName(name), value])),
    );
  }

  /** A folder called `.env` is Python's, and no fault. */
  get dotenv(): NodeJS.Dict<string> {
    return this.#dotenv ??= isFile(".env") ? readDotenv(".env") : {};
  }

  /** The shell beats `.env`. An empty value counts as unset. */
  find(name: string): { value: string; origin: Origin } | undefined {
    const fromShell = this.shell[platformName(name)];
    if (fromShell) return { value: fromShell, origin: "shell" };
    const fromFile = this.dotenv[name];
    return fromFile ? { value: fromFile, origin: "project" } : undefined;
  }

  get(name: string): string | undefined {
    return this.find(name)?.value;
  }

  /** Where `serve` listens, and where the other commands look for it. */
  endpoint(given: { host?: string; port?: string; path?: string } = {}): Endpoint {
    const port = given.port ?? this.get("MCP_PORT") ?? "8080";
    if (!/^\d+$/.test(port.trim()) || Number(port) > 65535) {
      const origin = given.port === undefined ? "MCP_PORT" : "--port";
      throw new Failure("usage", `${origin} is "${port}", which is not a port.`, {
        hint: "Give a whole number from 0 to 65535.",
      });
    }
    const path = given.path ?? this.get("MCP_PATH") ?? "/mcp";
    return {
      host: (given.host ?? this.get("MCP_HOST") ?? "127.0.0.1").replace(/^\[(.*)\]$/, "$1"),
      port: Number(port),
      path: path.startsWith("/") ? path : `/${path}`,
    };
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
