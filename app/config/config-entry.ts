/** The config entry by which a host reaches a server. Nothing is started, and no file is written. */
import { basename, delimiter, join, resolve } from "node:path";
import { type App, APPS, HOST_IDS, HOSTS } from "../../client/config/hosts.ts";
import { type Launch, launchOf } from "../../client/config/launch.ts";
import { type Machine, shortPath, userPaths } from "../../client/config/sources.ts";
import { standIn, withStandIns } from "../../client/config/stand-ins.ts";
import { writeEntry, type WrittenEntry } from "../../client/config/writing.ts";
import { usage } from "../../failure.ts";
import { didYouMean } from "../../schema/nearest.ts";
import { infoOf, isFile } from "../../system/file-info.ts";
import { Secrets } from "../../trace/secrets.ts";
import { isInherited } from "../targets/child-environment.ts";
import { chooseEntry, thisMachine } from "./configured-servers.ts";
import { originsOf } from "./entry-origins.ts";
import type { Scope } from "../scope.ts";
import { BUILT_IN_SERVERS } from "../targets/server-names.ts";
import {
  entryNameOf,
  isUsed,
  needsCommand,
  type ServerSpec,
  type Variables,
} from "../targets/server-spec.ts";
import { commandLabel, serverUrl, specFromSettings } from "../targets/targets.ts";
import { requireConsent } from "../trust.ts";

export interface ConfigEntry extends WrittenEntry {
  host: App;
  name: string;
  /** Where the entry may go: the project's file, if the host reads one, and the user's. */
  files: string[];
  /** From each variable that the user must set to the place of the secret that it holds. */
  variables: Variables;
}

export interface EntryOptions {
  /** The command that starts mcplab. */
  self: string[];
  name?: string;
}

export function hostCalled(id: string): App {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");
  const app = APPS.find((one) =>
    HOSTS[one].writes && [one, HOSTS[one].id].map(plain).includes(plain(id))
  );
  if (app) return app;
  throw usage(
    `There is no host called ${id}.${didYouMean(id, HOST_IDS)}`,
    `Give one of ${HOST_IDS.join(", ")}.`,
  );
}

/** The paths in their arguments may be those of another file system. */
const RUNS_ELSEWHERE = /^(?:docker|podman|kubectl|ssh|wsl)(?:\.exe)?$/;

/** A host starts a server in a folder of its own choice, so a relative path would lead nowhere. */
function withWholePaths(command: string[], folder: string, { env }: Machine): string[] {
  if (RUNS_ELSEWHERE.test(basename(command[0]!))) return command;
  return command.map((word, index) => {
    const [, flag = "", path = ""] = /^(--[\w-]+=)?(.*)$/s.exec(word)!;
    const isProgram = index === 0 && !/[/\\]/.test(word);
    if (isProgram) {
      // A program of an activated virtual environment is on no other process's PATH.
      const active = env.get("VIRTUAL_ENV");
      const found = env.get("PATH")?.split(delimiter).map((at) => join(at, word)).find(isFile);
      return active && found?.startsWith(active) ? found : word;
    }
    return /[./\\]/.test(path) && infoOf(resolve(folder, path))
      ? flag + resolve(folder, path)
      : word;
  });
}

/** Another host's entry, with its references kept as references. */
async function configuredLaunch(
  scope: Scope,
  name: string,
  config: string | undefined,
  machine: Machine,
): Promise<Launch> {
  const choice = chooseEntry(scope.settings, name, config);
  const { server } = choice;
  const launch = await launchOf(server, {
    machine,
    secrets: new Secrets(),
    warn: (text) => scope.warn(`${name}: ${text}`),
    standIn: (variable) => isInherited(variable) && machine.env.get(variable) || standIn(variable),
  });
  // No secret is filled in, but a project's entry may still be taken for the user's own.
  const origins = originsOf(choice, launch, { variables: [], files: [] }, machine);
  if (config === undefined) await requireConsent(scope, origins);
  if ("url" in launch || "cwd" in server.entry && server.entry.cwd) return launch;
  return { ...launch, command: withWholePaths(launch.command, launch.cwd, machine), cwd: "" };
}

/** The server without the options that `spec` adds to it, and a name for it. */
async function plainLaunch(
  scope: Scope,
  spec: ServerSpec,
  self: string[],
  machine: Machine,
): Promise<[string, Launch]> {
  if ("session" in spec) {
    throw usage(
      "A config entry cannot name a session, because a session is temporary.",
      "Give the server that the session was opened with.",
    );
  }
  if ("url" in spec) {
    const url = serverUrl(scope, spec.url);
    const name = /([a-z][\w-]*)\.[a-z]+$/.exec(url.hostname)?.[1] ?? "local";
    return [name, { url: url.href, headers: spec.headers ?? {}, sse: Boolean(spec.sse) }];
  }
  if ("command" in spec) {
    const name = commandLabel(new Secrets().redactCommand(spec.command));
    const command = spec.cwd ? spec.command : withWholePaths(spec.command, machine.cwd, machine);
    return [name, { command, env: {}, cwd: "" }];
  }
  const { name, config } = spec;
  const entry = entryNameOf(spec);
  if (entry !== undefined) return [entry, await configuredLaunch(scope, entry, config, machine)];
  const fromSettings = name === undefined && specFromSettings(scope, spec);
  if (fromSettings) return plainLaunch(scope, fromSettings, self, machine);
  const isFileName = name !== undefined && !BUILT_IN_SERVERS.includes(name);
  const source = isFileName ? resolve(machine.cwd, name) : name;
  if (isFileName && !isFile(source!.replace(/(?<=\.jsonl)#.*/i, ""))) {
    throw usage(`There is no file called ${name}.`, "Check its path.");
  }
  const command = [...self, "serve", ...source === undefined ? [] : [source], "--stdio"];
  return [basename(name ?? "lab").replace(/\..*/, ""), { command, env: {}, cwd: "" }];
}

function withOptions(scope: Scope, launch: Launch, spec: ServerSpec, { cwd }: Machine): Launch {
  const { clientId, clientSecret, scope: scopes, callbackPort, ...others } = spec.oauth ?? {};
  if (isUsed(others) || isUsed(spec.tls)) {
    scope.warn(
      "A config entry cannot hold TLS files. Its only OAuth settings are the client, the scopes and the port.",
    );
  }
  const tools = spec.tools ?? launch.tools;
  if ("url" in launch) {
    if (isUsed(spec.env) || spec.cwd) {
      throw needsCommand();
    }
    const given = Object.entries({ clientId, clientSecret, scope: scopes, callbackPort }).filter((
      [, value],
    ) => value);
    const replaced = new Set(Object.keys(spec.headers ?? {}).map((name) => name.toLowerCase()));
    const kept = Object.entries(launch.headers).filter(([name]) =>
      !replaced.has(name.toLowerCase())
    );
    const headers = { ...Object.fromEntries(kept), ...spec.headers };
    return { ...launch, tools, headers, oauth: { ...launch.oauth, ...Object.fromEntries(given) } };
  }
  if (isUsed(spec.headers) || isUsed(spec.oauth)) {
    throw usage(
      "-H and the OAuth flags are for a server at a URL.",
      "Add --url, or pass a variable to a command with -e.",
    );
  }
  const env = Object.entries(spec.env ?? {}).map(([name, value]) => [name, value ?? standIn(name)]);
  return {
    ...launch,
    tools,
    env: { ...launch.env, ...Object.fromEntries(env) },
    cwd: spec.cwd ? resolve(cwd, spec.cwd) : launch.cwd,
  };
}

/** It holds no secret's value, but the host's own way to name a variable. */
export async function configEntry(
  scope: Scope,
  hostId: string,
  spec: ServerSpec,
  options: EntryOptions,
): Promise<ConfigEntry> {
  const host = hostCalled(hostId);
  const machine = thisMachine(scope.settings);
  const [usualName, launch] = await plainLaunch(scope, spec, options.self, machine);
  const name = options.name ?? usualName;
  const { server, variables } = withStandIns(
    name,
    withOptions(scope, launch, spec, machine),
    machine.env,
  );
  const own = userPaths(HOSTS[host], machine);
  const files = [
    ...HOSTS[host].projectFiles?.slice(0, 1) ?? [],
    shortPath(own.find(isFile) ?? own[0]!, machine),
  ];
  return { host, name, files, variables, ...writeEntry(host, name, server, options.self) };
}
