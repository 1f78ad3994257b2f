/** The servers that the config files of other apps name. */
import { resolve } from "node:path";
import { withoutSecrets } from "../../client/config/hiding.ts";
import { launchOf } from "../../client/config/launch.ts";
import {
  type BrokenFile,
  type Choice,
  chooseServer,
  type ConfiguredServer,
  readConfiguration,
} from "../../client/config/servers.ts";
import type { Machine } from "../../client/config/sources.ts";
import { realPath } from "../../system/file-info.ts";
import type { ToolFilter } from "../../transport/target.ts";
import { type EntrySources, originsOf } from "./entry-origins.ts";
import type { Scope } from "../scope.ts";
import { BUILT_IN_SERVERS, isServerSource } from "../targets/server-names.ts";
import type { CommandSpec, UrlSpec } from "../targets/server-spec.ts";
import type { Settings } from "../settings.ts";
import { targetAdvice } from "../targets/target-advice.ts";

/** Without links, as the working folder is, so that the two can be compared. */
function homeFolder({ shell }: Settings): string {
  const home = shell[Deno.build.os === "windows" ? "USERPROFILE" : "HOME"] ||
    process.getBuiltinModule("node:os").homedir();
  return realPath(home) ?? home;
}

export function thisMachine(settings: Settings): Machine {
  const env = new Map(Object.entries(settings.shell as Record<string, string>));
  return { os: Deno.build.os, cwd: resolve(settings.folder), home: homeFolder(settings), env };
}

export function chooseEntry(settings: Settings, name: string, config: string | undefined): Choice {
  return chooseServer(
    readConfiguration(thisMachine(settings), config),
    name,
    config === undefined ? BUILT_IN_SERVERS : [],
    targetAdvice([name]),
  );
}

/** Fills in the entry's references, and notes where each value came from. */
export async function specOfEntry(
  scope: Scope,
  choice: Choice,
  warn: (text: string) => void,
): Promise<UrlSpec | CommandSpec> {
  const { settings, trace, signal, interaction: { prompts } } = scope;
  const machine = thisMachine(settings);
  const sources: EntrySources = { variables: [], files: [] };
  const launch = await launchOf(choice.server, {
    machine,
    secrets: trace.secrets,
    ask: prompts && ((input) => prompts.input(choice.server.name, input, signal)),
    warn,
    onVariable: (variable) => sources.variables.push(variable),
    onFile: (path) => sources.files.push(path),
  });
  return { ...launch, origins: originsOf(choice, launch, sources, machine) };
}

export async function configuredSpec(
  scope: Scope,
  name: string,
  config: string | undefined,
): Promise<UrlSpec | CommandSpec> {
  const choice = chooseEntry(scope.settings, name, config);
  const { server: { origin, entry: { tools } }, shadowed } = choice;
  const others = shadowed.map(({ origin }) => origin).join(", ");
  scope.notice(`Using ${name} from ${origin}${others && `, not from ${others}`}.`);
  if (tools) scope.notice(`The entry ${describeTools(tools)}.`);
  const warn = (text: string): void =>
    scope.warn(`${name}: ${text}${text.endsWith("?") ? "" : "."}`);
  const { origins, ...spec } = await specOfEntry(scope, choice, warn);
  // To name the file is to consent to it.
  return config === undefined ? { ...spec, origins } : spec;
}

export function describeTools({ only, except = [] }: ToolFilter): string {
  if (!only) return `turns off these tools: ${except.join(", ")}`;
  const on = only.filter((name) => !except.includes(name));
  return on.length === 0 ? "turns off every tool" : `turns on only these tools: ${on.join(", ")}`;
}

export type ListedServer = ConfiguredServer & { shadowedBy?: string };

export interface ServerList {
  /** Their entries are without secrets. */
  servers: ListedServer[];
  broken: BrokenFile[];
  searched: string[];
}

/** The entries of `config`, or of every config file that is known. */
export function listServers(settings: Settings, config?: string): ServerList {
  const { found, searched } = readConfiguration(thisMachine(settings), config);
  const winners = new Map<string, string>();
  const servers = found.filter((item) => "name" in item).map((server): ListedServer => {
    const shadowedBy = config === undefined && isServerSource(server.name)
      ? "the built-in server or file of that name"
      : winners.get(server.name);
    if (!shadowedBy) winners.set(server.name, server.origin);
    return server.entry
      ? { ...server, shadowedBy, entry: withoutSecrets(server.entry, server.source.app) }
      : { ...server, shadowedBy };
  });
  return { servers, broken: found.filter((item) => "failure" in item), searched };
}
