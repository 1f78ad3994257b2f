/** One server's settings, from any app's spelling to one shape. Nothing is expanded here. */
import * as z from "zod";
import { editDistance } from "../../schema/nearest.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import type { ToolFilter } from "../../transport/target.ts";
import { type App, type Host, HOSTS } from "./hosts.ts";

export type Variables = Record<string, string>;

export interface CommandEntry {
  transport: "stdio";
  command: string;
  args: string[];
  env: Variables;
  /** The names of variables that are passed on if they are set. */
  envVars?: string[];
  envFile?: string;
  cwd?: string;
}

export interface UrlEntry {
  transport: "http" | "sse";
  url: string;
  headers: Variables;
  /** From a header to the variable that holds its value. */
  envHeaders?: Variables;
  bearerVariable?: string;
  oauth?: { clientId?: string; clientSecret?: string; scope?: string; callbackPort?: number };
}

export type Entry = (CommandEntry | UrlEntry) & { tools?: ToolFilter };

/** An entry or what is wrong with it, and what its owner should know either way. */
export type Reading =
  & { isDisabled: boolean; warnings: string[] }
  & ({ entry: Entry; problem?: undefined } | { entry?: undefined; problem: string });

/** Programs that write these files put null where there is no value; VS Code, to leave one out. */
function withoutNulls(value: unknown, levels: number = 2): unknown {
  if (levels === 0 || !isObject(value)) return value;
  const given = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(given.map(([key, item]) => [key, withoutNulls(item, levels - 1)]));
}

const text = z.string("must be text");
const scalar = z.union([z.string(), z.number(), z.bigint(), z.boolean()], "must be text")
  .transform(String);
const flag = z.boolean("must be true or false");
const OBJECT = "must be an object";
const LIST = "must be a list";
const variables = z.record(z.string(), scalar, OBJECT);
const scopes = z.union([z.string(), z.array(z.string())], "must be text or a list")
  .transform((value) => [value].flat().join(" "));
const port = scalar.transform(Number).refine(
  (value) => Number.isInteger(value) && value >= 0 && value <= 65535,
  "must be a port",
);

const FIELDS = z.object({
  type: text,
  command: text,
  args: z.array(scalar, LIST),
  env: variables,
  envFile: text,
  env_vars: z.array(z.union([text, z.object({ name: text })], "must be a name"), LIST),
  cwd: text,
  url: text,
  serverUrl: text,
  httpUrl: text,
  headers: variables,
  http_headers: variables,
  env_http_headers: variables,
  bearer_token_env_var: text,
  scopes,
  oauth: z.preprocess(
    (value) => value === false ? {} : value,
    z.object({
      clientId: text,
      client_id: text,
      clientSecret: text,
      client_secret: text,
      scope: scopes,
      scopes,
      callbackPort: port,
      callback_port: port,
    }, OBJECT).partial(),
  ),
  auth: z.union([
    z.object({ CLIENT_ID: text, CLIENT_SECRET: text, scopes }).partial(),
    // Other apps name a method here.
    z.string().transform(() => undefined),
  ], OBJECT),
  disabled: flag,
  enabled: flag,
  sandboxEnabled: flag,
}).partial();

type Fields = z.infer<typeof FIELDS>;

const TRANSPORTS = new Map<string, Entry["transport"]>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["remote", "http"],
  ["streamablehttp", "http"],
  ["sse", "sse"],
]);

function commandEntry(fields: Fields, host: Host): Entry | string {
  const { command = "", args = [], env = {}, env_vars, envFile, cwd } = fields;
  if (command.trim() === "") return 'it has no "command"';
  if (fields.sandboxEnabled) return "it is meant to run in VS Code's sandbox, and mcplab has none";
  const [program = command, ...first] = host.commandAs === "line" && /^[\w.-]+ /.test(command)
    ? command.match(/(?:"[^"]*"|\S)+/g)!.map((word) => word.replaceAll('"', ""))
    : [];
  const envVars = env_vars?.map((item) => typeof item === "string" ? item : item.name);
  const words = { command: program, args: [...first, ...args] };
  return { transport: "stdio", ...words, env, envVars, envFile, cwd };
}

function urlEntry(fields: Fields, transport: "http" | "sse", url: string = ""): Entry | string {
  if (url.trim() === "") return 'it has no "url"';
  const { oauth: given, auth } = fields;
  const oauth = {
    clientId: given?.clientId ?? given?.client_id ?? auth?.CLIENT_ID,
    clientSecret: given?.clientSecret ?? given?.client_secret ?? auth?.CLIENT_SECRET,
    scope: given?.scopes ?? given?.scope ?? auth?.scopes ?? fields.scopes,
    callbackPort: given?.callbackPort ?? given?.callback_port,
  };
  return {
    transport,
    url,
    headers: { ...fields.headers, ...fields.http_headers },
    envHeaders: fields.env_http_headers,
    bearerVariable: fields.bearer_token_env_var,
    oauth: Object.values(oauth).some((value) => value !== undefined) ? oauth : undefined,
  };
}

/** The settings under the keys that most hosts use. */
function inUsualKeys(written: JsonObject, host: Host): JsonObject {
  const nested = host.nestedIn && written[host.nestedIn];
  const settings = { ...written, ...isObject(nested) && nested };
  for (const key of Object.keys(host.ignores ?? {})) delete settings[key];
  for (const [own, usual] of Object.entries(host.aliases ?? {})) {
    settings[usual] = settings[own] ?? settings[usual] ?? null;
  }
  if (host.commandAs !== "list" || !Array.isArray(settings.command)) return settings;
  const [command = "", ...args] = settings.command;
  return { ...settings, command, args };
}

/** Text is the problem. */
function toolsOf(settings: JsonObject, host: Host): ToolFilter | string | undefined {
  const filter: ToolFilter = {};
  for (const [kind, key] of Object.entries(host.tools ?? {})) {
    const { data: names, error } = z.array(z.string()).nullish().safeParse(settings[key]);
    if (error) return `"${key}" must be a list of names`;
    // Gemini CLI lets arguments follow a name.
    const plain = names?.map((name) => name.replace(/\(.*/s, ""));
    if (kind === "only" && plain && !plain.includes("*")) filter.only = plain;
    if (kind === "except" && plain?.length) filter.except = plain;
  }
  return filter.only || filter.except ? filter : undefined;
}

/** Text is the problem. */
function entryOf(settings: JsonObject, host: Host): Entry | string {
  const { data: fields, error } = FIELDS.safeParse(withoutNulls(settings));
  if (error) return `"${error.issues[0]!.path.join(".")}" ${error.issues[0]!.message}`;
  const url = fields.url ?? fields.serverUrl ?? fields.httpUrl;
  if (fields.type === undefined) {
    if (url && fields.command) return 'it has both "command" and "url", and no "type"';
    if (!url && !fields.command) return host.withoutTarget ?? 'it has neither "command" nor "url"';
  }
  const type = fields.type ?? (url ? host.untyped ?? "http" : "stdio");
  const transport = TRANSPORTS.get(type.toLowerCase().replace(/[-_ ]/g, ""));
  if (!transport) return `its "type" is "${type}", and mcplab speaks stdio, http and sse`;
  const entry = transport === "stdio"
    ? commandEntry(fields, host)
    : urlEntry(fields, transport, url);
  const tools = toolsOf(settings, host);
  if (typeof entry === "string" || tools === undefined) return entry;
  return typeof tools === "string" ? tools : { ...entry, tools };
}

/** Apps ignore keys that they do not know, so a slip in one is otherwise invisible. */
export function meantKey(key: string, known: string[]): string | undefined {
  const plain = (name: string): string => name.slice(0, 40).toLowerCase().replace(/[-_\s]/g, "");
  if (known.includes(key)) return undefined;
  return known.find((name) => editDistance(plain(key), plain(name)) <= 1);
}

/** Keys whose meaning mcplab does not carry out. */
const UNSUPPORTED = new Map([
  ["headersHelper", "is not run; give its headers with -H"],
  ["authProviderType", "is not followed; sign in with mcplab login, or give a token with -H"],
]);

function warningsOf(settings: JsonObject, host: Host): string[] {
  const ignored = new Map(Object.entries(host.ignores ?? {}));
  const known = [
    ...Object.keys({ ...FIELDS.shape, ...host.aliases }),
    ...Object.values(host.tools ?? {}),
  ];
  return Object.keys(settings).flatMap((key) => {
    if (UNSUPPORTED.has(key)) return [`"${key}" ${UNSUPPORTED.get(key)}`];
    const meant = ignored.get(key) ?? meantKey(key, known);
    return meant ? [`"${key}" is ignored; did you mean "${meant}"?`] : [];
  });
}

/** They are passed on, as the app would pass them, but are hard to see. */
function straySpaces(entry: Entry): string[] {
  if (entry.transport === "stdio") {
    return entry.command === entry.command.trim() ? [] : ['"command" begins or ends with a space'];
  }
  return Object.keys(entry.headers).filter((name) => /[^\S \t\r\n]/.test(entry.headers[name]!))
    .map((name) => `the header ${name} holds a special space, as pasted from a web page`);
}

export function readEntry(settings: unknown, app: App): Reading {
  if (!isObject(settings)) {
    return { problem: "it is not an object", isDisabled: false, warnings: [] };
  }
  const entry = entryOf(inUsualKeys(settings, HOSTS[app]), HOSTS[app]);
  return {
    ...typeof entry === "string" ? { problem: entry } : { entry },
    isDisabled: settings.disabled === true || settings.enabled === false,
    warnings: [
      ...warningsOf(settings, HOSTS[app]),
      ...typeof entry === "string" ? [] : straySpaces(entry),
    ],
  };
}
