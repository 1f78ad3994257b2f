import { Failure } from "../failure.ts";
import { readDotenv } from "../system/dotenv.ts";
import { isFile } from "../system/file-info.ts";

export interface Setting {
  value: string;
  source: "shell" | ".env";
}

let dotenv: NodeJS.Dict<string> | undefined;

/** The variables of `.env` in the working folder. A folder of that name is Python's, and no fault. */
export function dotenvSettings(): NodeJS.Dict<string> {
  return dotenv ??= isFile(".env") ? readDotenv(".env") : {};
}

/** The environment beats `.env` in the working folder. An empty value counts as unset. */
export function findSetting(name: string): Setting | undefined {
  const fromShell = Deno.env.get(name);
  if (fromShell) return { value: fromShell, source: "shell" };
  const fromFile = dotenvSettings()[name];
  return fromFile ? { value: fromFile, source: ".env" } : undefined;
}

export function setting(name: string): string | undefined {
  return findSetting(name)?.value;
}

export interface Endpoint {
  host: string;
  port: number;
  path: string;
}

/** Where `serve` listens, and where the other commands look for it. */
export function endpointOf(flags: { host?: string; port?: string; path?: string } = {}): Endpoint {
  const port = flags.port ?? setting("MCP_PORT") ?? "8080";
  if (!/^\d+$/.test(port.trim()) || Number(port) > 65535) {
    const origin = flags.port === undefined ? "MCP_PORT" : "--port";
    throw new Failure("usage", `${origin} is "${port}", which is not a port.`, {
      hint: "Give a whole number from 0 to 65535.",
    });
  }
  const path = flags.path ?? setting("MCP_PATH") ?? "/mcp";
  return {
    host: (flags.host ?? setting("MCP_HOST") ?? "127.0.0.1").replace(/^\[(.*)\]$/, "$1"),
    port: Number(port),
    path: path.startsWith("/") ? path : `/${path}`,
  };
}

export function urlOf({ host, port, path }: Endpoint): string {
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}${path}`;
}
