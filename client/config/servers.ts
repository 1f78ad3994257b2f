/** Reads the config files, and finds the entry that a name stands for. */
import { Failure, usage } from "../../failure.ts";
import { suggestion } from "../../schema/nearest.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { readTextFile } from "../../system/text-file.ts";
import { parseDocument } from "./document.ts";
import { meantKey, readEntry, type Reading } from "./entry.ts";
import {
  isProjectFile,
  knownSources,
  type Machine,
  shortPath,
  type Source,
  sourcesOf,
} from "./sources.ts";

export const MAX_FILE_MB = 100;
const SECTIONS = ["mcpServers", "servers", "mcp_servers"];

export type ConfiguredServer = Reading & {
  name: string;
  source: Source;
  /** The file, as a message names it. */
  origin: string;
  /** VS Code's descriptions of each `${input:id}`. */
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

function entriesIn(holder: JsonObject, origin: string): [string, unknown][] {
  const sections = SECTIONS.filter((key) => (holder[key] ?? null) !== null);
  for (const key of sections.length > 0 ? [] : Object.keys(holder)) {
    const meant = isObject(holder[key]) && meantKey(key, SECTIONS);
    if (meant) throw usage(`${origin}: "${key}" is not read.`, `Did you mean "${meant}"?`);
  }
  return sections.flatMap((key) => {
    if (isObject(holder[key])) return Object.entries(holder[key]);
    throw usage(`${origin}: "${key}" is not an object.`, 'Write it as {"NAME": {"command": "…"}}.');
  });
}

export function serversIn(document: JsonObject, source: Source, file: string): ConfiguredServer[] {
  const isSettings = source.app === "VS Code" && source.path.endsWith("settings.json");
  const inSettings = { servers: document["mcp.servers"], ...objectAt(document, "mcp") };
  const holder: JsonObject = source.isPerProject
    ? projectIn(document, source.folder)
    : isSettings || inSettings.servers
    ? inSettings
    : document;
  const origin = source.isPerProject ? `${file} (for this project)` : file;
  let entries = entriesIn(holder, origin);
  // A plugin's .mcp.json has its entries at the top.
  const mayBeBare = source.app === "other" || source.path.endsWith(".mcp.json");
  if (entries.length === 0 && holder === document && mayBeBare) {
    entries = Object.entries(document).filter(([, value]) =>
      isObject(value) && typeof (value.command ?? value.url) === "string"
    );
  }
  return entries.map(([name, settings]) => ({
    ...readEntry(settings, source.app),
    name,
    source,
    origin,
    inputs: holder.inputs,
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
  return parseDocument(readTextFile(path), app === "Codex" ? "toml" : "json", file);
}

/** Claude Code notes in its own file which servers are turned off in a project. */
function turnedOff(project: JsonObject): unknown[] {
  return [project.disabledMcpServers, project.disabledMcpjsonServers].flat();
}

/** A file that was named must be sound. Otherwise a broken one is noted, and the rest are read. */
export function readConfiguration(machine: Machine, named?: string): Configuration {
  const sources = named === undefined ? knownSources(machine) : sourcesOf(named, machine);
  const documents = new Map<string, JsonObject>();
  const disabled = new Set<unknown>();
  const found: Configuration["found"] = [];
  for (const source of sources) {
    const { path } = source;
    if (named === undefined && sizeOf(path) === undefined) continue;
    const file = shortPath(path, machine);
    try {
      const document = documents.get(path) ??
        readDocument(sources.findLast((other) => other.path === path)!, file);
      documents.set(path, document);
      if (source.isPerProject) {
        for (const name of turnedOff(projectIn(document, source.folder))) disabled.add(name);
      }
      for (const server of serversIn(document, source, file)) {
        server.isDisabled ||= source.app === "Claude Code" && disabled.has(server.name);
        found.push(server);
      }
    } catch (failure) {
      if (named !== undefined || !(failure instanceof Failure)) throw failure;
      const isKnown = found.some((item) => "failure" in item && item.source.path === path);
      if (!isKnown) found.push({ source, failure });
    }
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
    const guess = suggestion(name, [...servers.map((server) => server.name), ...others]);
    throw usage(
      `There is no server called ${name}.${guess ? ` Did you mean ${guess}?` : ""}`,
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
