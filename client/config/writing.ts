/** A server as the text of an entry in one host's config file. */
import { stringify as toToml } from "smol-toml";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import type { Variables } from "./entry.ts";
import { type App, HOSTS, type Spelling } from "./hosts.ts";
import type { Launch } from "./launch.ts";
import { STAND_IN, standIn, variableIn } from "./stand-ins.ts";
import { referencesOf } from "./variables.ts";

export interface WrittenEntry {
  /** A whole file that holds only this entry. */
  document: JsonObject;
  text: string;
  /** What the host cannot be told, and what the user must fill in. */
  warnings: string[];
}

function put(holder: JsonObject, path: string, value: unknown): JsonObject {
  const [key = "", ...rest] = path.split(".");
  const inner = holder[key];
  holder[key] = rest.length === 0
    ? value
    : put(isObject(inner) ? inner : {}, rest.join("."), value);
  return holder;
}

/** Takes out the values that match, and gives each one's key with its variable. */
function takeVariables(
  values: Variables,
  matches: (key: string, variable: string, value: string) => boolean,
): [string, string][] {
  return Object.entries(values).flatMap(([key, value]): [string, string][] => {
    const variable = variableIn(value);
    if (variable === undefined || !matches(key, variable, value)) return [];
    delete values[key];
    return [[key, variable]];
  });
}

function commandSettings(
  server: Extract<Launch, { command: string[] }>,
  app: App,
  spelling: Spelling,
): JsonObject {
  const [command, ...args] = server.command;
  const env = { ...server.env };
  const passed = spelling.hasVariableKeys
    ? takeVariables(env, (key, _, value) => value === standIn(key)).map(([key]) => key)
    : [];
  return {
    type: spelling.types?.stdio,
    ...HOSTS[app].commandAs === "list" ? { command: server.command } : { command, args },
    [spelling.env ?? "env"]: Object.keys(env).length > 0 ? env : undefined,
    env_vars: passed.length > 0 ? passed : undefined,
    cwd: server.cwd || undefined,
  };
}

function urlSettings(
  server: Extract<Launch, { url: string }>,
  spelling: Spelling,
  omit: (what: string) => void,
): JsonObject {
  const headers = { ...server.headers };
  const take: typeof takeVariables = spelling.hasVariableKeys ? takeVariables : () => [];
  const [bearer] = take(
    headers,
    (key, variable, value) =>
      /^authorization$/i.test(key) && value === `Bearer ${standIn(variable)}`,
  );
  const whole = take(headers, (_, variable, value) => value === standIn(variable));
  const settings: JsonObject = {
    type: spelling.types?.[server.sse ? "sse" : "http"],
    [spelling.url!]: server.url,
    [spelling.headers ?? "headers"]: Object.keys(headers).length > 0 ? headers : undefined,
    bearer_token_env_var: bearer?.[1],
    env_http_headers: whole.length > 0 ? Object.fromEntries(whole) : undefined,
  };
  for (const [key, value] of Object.entries(server.oauth ?? {})) {
    if (value === undefined) continue;
    const path = spelling.oauth?.[key as "scope"];
    if (path === undefined) omit(`the OAuth setting ${key}`);
    else put(settings, path.replace("[]", ""), path.endsWith("[]") ? `${value}`.split(" ") : value);
  }
  return settings;
}

/** mcplab's proxy reaches what the host's file cannot describe: a URL, or a command in a folder. */
function throughProxy(server: Launch, self: string[], omit: (what: string) => void): Launch {
  const proxy = [...self, "proxy"];
  if ("command" in server) {
    const passed = Object.keys(server.env).flatMap((name) => ["-e", name]);
    return {
      ...server,
      command: [...proxy, "--cwd", server.cwd, ...passed, "--", ...server.command],
      cwd: "",
    };
  }
  if (Object.values(server.oauth ?? {}).some(Boolean)) {
    omit("the OAuth client; run mcplab login with it once");
  }
  const headers = Object.entries(server.headers).flatMap((
    [name, value],
  ) => ["-H", `${name}: ${value}`]);
  return {
    command: [...proxy, "--url", server.url, ...headers],
    env: {},
    cwd: "",
    tools: server.tools,
  };
}

/** The server's secrets are stand-ins, and an empty `cwd` is left to the host. `self` starts mcplab. */
export function writeEntry(app: App, name: string, given: Launch, self: string[]): WrittenEntry {
  const { writes: spelling = {}, references: [form], sections, tools, format } = HOSTS[app];
  const warnings = new Set<string>();
  const omit = (what: string): void =>
    void warnings.add(`An entry for ${app} cannot hold ${what}.`);
  const needsProxy = "url" in given ? !spelling.url : given.cwd !== "" && !spelling.hasCwd;
  const server = needsProxy ? throughProxy(given, self, omit) : given;
  const settings = {
    ..."url" in server
      ? urlSettings(server, spelling, omit)
      : commandSettings(server, app, spelling),
    ...spelling.always,
  };
  for (const [kind, names] of Object.entries(server.tools ?? {})) {
    const key = tools?.[kind as "only"];
    if (key) put(settings, key, names);
    else omit("this list of tools, so those that were turned off will be on");
  }
  const spell = (text: string): string => {
    const [misread] = form && text.replace(STAND_IN, "").match(referencesOf(app)) || [];
    if (misread) warnings.add(`${app} may take ${misread} for a variable of its own.`);
    return text.replace(STAND_IN, (_, variable) => {
      if (form) return form.replace("NAME", variable);
      warnings.add(`${app} fills in no variable there, so replace <${variable}> with its value.`);
      return `<${variable}>`;
    });
  };
  const entry = JSON.parse(
    JSON.stringify(settings, (_, value) => typeof value === "string" ? spell(value) : value),
  );
  const document = put({}, sections[0]!, { [name]: entry });
  const text = format === "toml" ? toToml(document).trim() : JSON.stringify(document, null, 2);
  return { document, text, warnings: [...warnings] };
}
