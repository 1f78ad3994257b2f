/** Reads the config files, and finds the entry that a name stands for. */
import { basename } from "node:path";
import { Failure, usage } from "../../failure.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { didYouMean } from "../../schema/nearest.ts";
import { readTextFile } from "../../system/text-file.ts";
import { parseDocument, valueAt } from "./document.ts";
import { meantKey, readEntry, type Reading } from "./entry.ts";
import { appOfContent, HOSTS } from "./hosts.ts";
import { registryEntries } from "./registry.ts";
import {
  isProjectFile,
  knownSources,
  type Machine,
  shortPath,
  type Source,
  sourcesOf,
} from "./sources.ts";

export const MAX_FILE_MB = 100;

export type ConfiguredServer = Reading & {
  name: string;
  source: Source;
  /** The file, as a message names it. */
  origin: string;
  /** The descriptions of each `${input:id}`. */
  inputs: unknown;
};

export interface BrokenFile {
  source: Source;
  failure: Failure;
}

export interface Configuration {
  /** The first of a name wins. */
  found: (ConfiguredServer | BrokenFile)[];
  /** Every path that was tried. */
  searched: string[];
}

function objectAt(value: unknown, key: string): JsonObject {
  return isObject(value) && isObject(value[key]) ? value[key] : {};
}

function projectIn(document: unknown, folder: string): JsonObject {
  const projects = objectAt(document, "projects");
  return { ...objectAt(projects, folder.replaceAll("\\", "/")), ...objectAt(projects, folder) };
}

function entriesIn(holder: JsonObject, { app, path }: Source, origin: string): [string, unknown][] {
  const { sections, sectionsIn, otherKeys = [] } = HOSTS[app];
  const known = sectionsIn?.[basename(path)] ?? sections;
  const present = known.filter((key) => valueAt(holder, key) !== undefined);
  for (const key of present.length > 0 ? [] : Object.keys(holder)) {
    const meant = isObject(holder[key]) && meantKey(key, known);
    if (meant) throw usage(`${origin}: "${key}" is not read.`, `Did you mean "${meant}"?`);
  }
  return present.flatMap((key) => {
    const section = valueAt(holder, key);
    if (isObject(section)) {
      return Object.entries(section).filter(([name]) => !otherKeys.includes(name));
    }
    throw usage(`${origin}: "${key}" is not an object.`, 'Write it as {"NAME": {"command": "…"}}.');
  });
}

/** Whether a value has a command or a URL, in the spelling of any host. */
export function looksLikeEntry(value: unknown): boolean {
  return isObject(value) &&
    (Array.isArray(value.command) ||
      ["command", "command.path", "url", "serverUrl", "httpUrl", "transport.type"]
        .some((key) => typeof valueAt(value, key) === "string"));
}

/** A file that has a name of its own describes a package, and its `repository` is no server. */
function bareEntries(document: JsonObject): [string, unknown][] {
  if (typeof document.name === "string") return [];
  return Object.entries(document).filter(([, value]) => looksLikeEntry(value));
}

export function serversIn(
  document: JsonObject,
  source: Source,
  file: string,
  mayBeBare: boolean = Boolean(HOSTS[source.app].mayBeBare) && source.scope !== "user",
): ConfiguredServer[] {
  const { app, isPerProject } = source;
  const origin = isPerProject ? `${file} (for this project)` : file;
  if (HOSTS[app].isManifest) {
    return registryEntries(document, file).map(({ name, settings, inputs }) => ({
      ...typeof settings === "string"
        ? { problem: settings, isDisabled: false, warnings: [] }
        : readEntry(settings, app),
      name,
      source,
      origin,
      inputs,
    }));
  }
  const holder = isPerProject ? projectIn(document, source.folder) : document;
  let entries = entriesIn(holder, source, origin);
  if (entries.length === 0 && !isPerProject && mayBeBare) entries = bareEntries(document);
  const inputs = valueAt(holder, "mcp.inputs") ?? holder.inputs;
  return entries.map(([name, settings]) => ({
    ...readEntry(settings, app),
    name,
    source,
    origin,
    inputs,
  }));
}

/** `undefined` if there is no such file. */
function sizeOf(path: string): number | undefined {
  try {
    const info = Deno.statSync(path);
    return info.isFile ? info.size : undefined;
  } catch (error) {
    return error instanceof Deno.errors.PermissionDenied ? 0 : undefined;
  }
}

function readDocument({ path, app }: Source, file: string): JsonObject {
  if ((sizeOf(path) ?? 0) > MAX_FILE_MB * 1e6) {
    throw usage(
      `${file} is larger than ${MAX_FILE_MB} MB.`,
      "Move the entry to a file of its own.",
    );
  }
  return parseDocument(readTextFile(path), HOSTS[app].format ?? "json", file);
}

/** Says whether a list of names, outside the entries, turns a server off. */
type Switch = (server: ConfiguredServer) => boolean;

function projectSwitch(document: JsonObject, { app, folder }: Source): Switch {
  const project = projectIn(document, folder);
  const names = new Set(HOSTS[app].perProject!.except.flatMap((key) => project[key]));
  return ({ name, source }) => source.app === app && names.has(name);
}

function settingsSwitch(document: JsonObject, { app }: Source): Switch {
  const { except, only, file } = HOSTS[app].switches!;
  const [off, on] = [except, only].map((key) =>
    new Set([key && valueAt(document, key) || []].flat())
  );
  return ({ name, source }) =>
    source.app === app && (!file || basename(source.path) === file) &&
    (off!.has(name) || on!.size > 0 && !on!.has(name));
}

/** A file that was named must be sound. Otherwise a broken one is noted, and the rest are read. */
export function readConfiguration(machine: Machine, named?: string): Configuration {
  const sources = named === undefined ? knownSources(machine) : sourcesOf(named, machine);
  const documents = new Map<string, JsonObject>();
  const switches: Switch[] = [];
  const found: Configuration["found"] = [];
  const read = (
    source: Source,
    use: (document: JsonObject, file: string) => void,
    brokenAt: number = found.length,
  ): void => {
    const { path } = source;
    if (named === undefined && sizeOf(path) === undefined) return;
    const file = shortPath(path, machine);
    const whole = sources.findLast((other) => other.path === path) ?? source;
    try {
      use(documents.getOrInsertComputed(path, () => readDocument(whole, file)), file);
    } catch (failure) {
      if (named !== undefined || !(failure instanceof Failure)) throw failure;
      const isKnown = found.some((item) => "failure" in item && item.source.path === path);
      if (!isKnown) found.splice(brokenAt, 0, { source, failure });
    }
  };
  for (const source of sources) {
    read(source, (document, file) => {
      if (source.isPerProject) switches.push(projectSwitch(document, source));
      const app = source.app === "other" && appOfContent(document, ["mark"]) || source.app;
      for (const server of serversIn(document, { ...source, app }, file)) found.push(server);
    });
  }
  for (const source of knownSources(machine, (app) => HOSTS[app].switches ?? {})) {
    const first = found.findIndex((item) => item.source.app === source.app);
    const isWanted = named === undefined || source.path === sources[0]!.path;
    if (source.isPerProject || first < 0 || !isWanted) continue;
    // A broken file may turn a server off, so it stands before the app's entries.
    read(source, (document) => switches.push(settingsSwitch(document, source)), first);
  }
  for (const item of found) {
    if ("name" in item) item.isDisabled ||= switches.some((isOff) => isOff(item));
  }
  return { found, searched: [...new Set(sources.map(({ path }) => path))] };
}

/** Only a file that can be seen not to mention the name is ruled out. */
export function mayHold({ source: { path } }: BrokenFile, name: string): boolean {
  try {
    if (sizeOf(path)! > MAX_FILE_MB * 1e6) return true;
    // ASCII letters look the same in every encoding, apart from UTF-16's zeros.
    const text = Deno.readTextFileSync(path).replaceAll("\0", "");
    return name.split(/[^\w-]+/).every((part) =>
      part === "" || new RegExp(`(?<![a-z_-])${part}${/^[\w-]+$/.test(name) ? "(?![\\w-])" : ""}`)
        .test(text)
    );
  } catch {
    return true;
  }
}

export interface Choice {
  server: ConfiguredServer & { problem?: undefined };
  shadowed: ConfiguredServer[];
  /** The user's own files that have, or may have, an entry of this name. */
  ownFiles: string[];
}

/** Never falls through to a later entry: that would run something other than what was meant. */
export function chooseServer(
  { found }: Configuration,
  name: string,
  others: string[],
  advice?: string,
): Choice {
  const servers = found.filter((item) => "name" in item);
  const first = found.find((item) => "name" in item ? item.name === name : mayHold(item, name));
  if (first === undefined) {
    throw usage(
      `There is no server called ${name}.${
        didYouMean(name, [...servers.map((server) => server.name), ...others])
      }`,
      advice ?? "mcplab servers lists the names, and takes --config FILE too.",
      found.flatMap((item) => "failure" in item ? [`Not read: ${item.failure.message}`] : []),
    );
  }
  const shadowed = servers.filter((server) => server.name === name && server !== first);
  const orElse = shadowed[0] ? `, or use the one in ${shadowed[0].origin} with --config.` : ".";
  if ("failure" in first) {
    throw usage(`A file that may define ${name} is broken.`, `Correct it${orElse}`, [
      first.failure.message,
    ]);
  }
  if (first.isDisabled) {
    throw usage(`${name} in ${first.origin} is disabled.`, `Turn it on again${orElse}`);
  }
  if (first.problem !== undefined) {
    throw usage(
      `${name} in ${first.origin} cannot be used: ${first.problem}.`,
      `Correct the entry${orElse}`,
      first.warnings,
    );
  }
  const ownFiles = found.filter((item) =>
    !isProjectFile(item.source) && ("name" in item ? item.name === name : mayHold(item, name))
  ).map(({ source }) => source.path);
  return { server: first, shadowed, ownFiles: [...new Set(ownFiles)] };
}
