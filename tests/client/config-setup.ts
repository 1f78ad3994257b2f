import { launchOf } from "../../client/config/launch.ts";
import { chooseServer, readConfiguration } from "../../client/config/servers.ts";
import type { Machine } from "../../client/config/sources.ts";
import type { ExpansionContext } from "../../client/config/variables.ts";
import { Secrets } from "../../trace/secrets.ts";
import { scratch } from "../support/process.ts";

export const SAMPLES = Object.fromEntries(
  ["vscode.json", "claude.json", "codex.toml"].map((name) => [
    name,
    Deno.readTextFileSync(new URL(`fixtures/config/${name}`, import.meta.url)),
  ]),
) as Record<"vscode.json" | "claude.json" | "codex.toml", string>;

export const servers = (entries: object) => JSON.stringify({ mcpServers: entries });

/** A home folder that holds `files`, with a project in `app/`. */
export function machineWith(
  files: Record<string, string | Uint8Array>,
  env: Record<string, string> = {},
  os: Machine["os"] = "linux",
): Machine {
  const home = scratch({ "app/.git/HEAD": "", ...files });
  return { os, home, cwd: `${home}/app`, env: new Map(Object.entries(env)) };
}

export async function load(
  machine: Machine,
  name: string,
  { config, ask }: { config?: string; ask?: ExpansionContext["ask"] } = {},
) {
  const { server, shadowed } = chooseServer(readConfiguration(machine, config), name, ["assets"]);
  const secrets = new Secrets();
  const warnings: string[] = [];
  const launch: Record<string, unknown> = await launchOf(server, {
    machine,
    secrets,
    ask,
    warn: (text) => warnings.push(text),
  });
  return { launch, origins: [server, ...shadowed].map(({ origin }) => origin), secrets, warnings };
}

export const HOST_SAMPLES = Object.fromEntries(
  ["gemini", "opencode", "zed", "windsurf", "cline", "registry"].map((host) => [
    host,
    Deno.readTextFileSync(new URL(`fixtures/config/${host}.json`, import.meta.url)),
  ]),
);
