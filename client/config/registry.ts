/** A registry's `server.json`, as one entry for each of its URLs and packages. */
import * as z from "zod";
import { usage } from "../../failure.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";

const text = z.union([z.string(), z.boolean().transform(String)]).nullish()
  .transform((value) => value ?? undefined);
const VARIABLE = z.object({
  value: text,
  default: text,
  description: text,
  format: text,
  isRequired: z.boolean().nullish(),
  isSecret: z.boolean().nullish(),
  choices: z.array(z.string()).nullish(),
});
const variables = z.record(z.string(), z.preprocess(inCamelCase, VARIABLE)).nullish();
const ITEM = VARIABLE.extend({
  type: z.enum(["named", "positional"]).optional(),
  name: text,
  valueHint: text,
  variables,
});
const listOf = (isSound: (item: Item) => boolean): z.ZodType<Item[]> =>
  z.array(z.preprocess(inCamelCase, ITEM.refine(isSound))).nullish().transform((list) =>
    list ?? []
  );
const pairs = listOf(({ name }) => Boolean(name));
const words = listOf(({ type, name }) => type === "positional" || Boolean(type && name));
const REMOTE = z.object({
  type: text,
  transportType: text,
  url: z.string(),
  headers: pairs,
  variables,
});
const PACKAGE = z.object({
  registryType: z.string(),
  registryBaseUrl: text,
  identifier: z.string(),
  version: text,
  transport: z.object({ type: text, url: text }).nullish(),
  runtimeArguments: words,
  packageArguments: words,
  environmentVariables: pairs,
});

type Item = Partial<z.infer<typeof ITEM>>;

interface Runner {
  command: string[];
  /** Stands between a package's name and its version. */
  at: string;
  /** Matches the registry that the command uses by itself. */
  registry: RegExp;
  /** Stands before the package's own arguments. */
  separator?: string;
  /** A variable reaches the server only if this flag names it. */
  envFlag?: string;
}

const RUNNERS = new Map<string, Runner>([
  ["npm", { command: ["npx", "-y"], at: "@", registry: /^https:\/\/registry\.npmjs\.org\/?$/ }],
  ["pypi", { command: ["uvx"], at: "@", registry: /^https:\/\/pypi\.org\/?$/ }],
  ["oci", {
    command: ["docker", "run", "-i", "--rm"],
    at: ":",
    registry: /^https:\/\/docker\.io\/?$/,
    envFlag: "-e",
  }],
  ["nuget", {
    command: ["dnx", "--yes"],
    at: "@",
    registry: /^https:\/\/api\.nuget\.org(?:\/|$)/,
    separator: "--",
  }],
]);

/** Earlier versions of the schema have `is_required` for `isRequired`, and so on. */
function inCamelCase(value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase()),
      item,
    ]),
  );
}

function inputFor(id: string, item: Item, inputs: JsonObject[]): string {
  const { description, isSecret, choices } = item;
  const options = choices?.map((value) => ({ value }));
  inputs.push({ id, description, default: item.default, password: Boolean(isSecret), options });
  return `\${input:${id}}`;
}

/** What must be given becomes an input. `undefined` leaves out what is optional and has no value. */
function valueOf(item: Item, id: string, inputs: JsonObject[]): string | undefined {
  if (item.value === undefined) return item.isRequired ? inputFor(id, item, inputs) : item.default;
  let isWhole = true;
  const value = item.value.replace(/\{([^{}]+)\}/g, (written, name) => {
    if (!item.variables || !Object.hasOwn(item.variables, name)) return written;
    const variable = item.variables[name]!;
    if (variable.value !== undefined) return variable.value;
    isWhole &&= Boolean(item.isRequired || variable.isRequired) || variable.default !== undefined;
    return inputFor(name, variable, inputs);
  });
  return isWhole ? value : undefined;
}

function wordsOf(list: Item[], inputs: JsonObject[]): string[] {
  return list.flatMap((item, index) => {
    const flag = item.type === "named" ? item.name : undefined;
    const isSwitch = item.format === "boolean" && (item.value ?? item.default) === undefined;
    if (flag && isSwitch) return item.isRequired ? [flag] : [];
    const id = item.valueHint ?? flag?.replace(/^-+/, "") ?? `argument-${index + 1}`;
    const value = valueOf(item, id, inputs);
    return value === undefined ? [] : flag ? [flag, value] : [value];
  });
}

function remoteSettings(remote: z.infer<typeof REMOTE>, inputs: JsonObject[]): JsonObject {
  const headers = remote.headers.map((item) => [item.name, valueOf(item, item.name!, inputs)]);
  return {
    type: remote.type ?? remote.transportType,
    url: valueOf(
      { value: remote.url, variables: remote.variables, isRequired: true },
      "url",
      inputs,
    ),
    headers: Object.fromEntries(headers.filter(([, value]) => value !== undefined)),
  };
}

/** Text is the problem. */
function packageSettings(
  found: z.infer<typeof PACKAGE>,
  inputs: JsonObject[],
): JsonObject | string {
  const { registryType, registryBaseUrl: base, identifier, version, transport } = found;
  const runner = RUNNERS.get(registryType);
  if (!runner) return `it is a package of the type ${registryType}, which must be installed first`;
  if (transport?.type && transport.type !== "stdio") {
    return `it is a package that listens for ${transport.type}; start it, and give --url`;
  }
  // The usual registry may have a stranger's package of the same name.
  if (base && !runner.registry.test(base)) {
    return `its package is at ${base}, not in the usual registry`;
  }
  const env = new Map<string, string>();
  const optional: string[] = [];
  for (const item of found.environmentVariables) {
    const name = item.name!;
    const fromShell = item.default !== undefined
      ? `\${${name}:-${item.default}}`
      : item.isRequired
      ? `\${${name}}`
      : undefined;
    const value = item.value === undefined ? fromShell : valueOf(item, name, inputs);
    if (value === undefined) optional.push(name);
    else env.set(name, value);
  }
  const [command, ...first] = runner.command;
  const { envFlag, separator, at } = runner;
  const own = wordsOf(found.packageArguments, inputs);
  const hasVersion = /[^/][:@][^/]*$/.test(identifier);
  const args = [
    ...first,
    ...wordsOf(found.runtimeArguments, inputs).filter((word) => !first.includes(word)),
    ...envFlag ? [...env.keys(), ...optional].flatMap((name) => [envFlag, name]) : [],
    version && !hasVersion ? identifier + at + version : identifier,
    ...separator && own.length > 0 ? [separator] : [],
    ...own,
  ];
  return { command, args, env: Object.fromEntries(env), env_vars: optional };
}

export interface RegistryEntry {
  name: string;
  /** Text is the problem. */
  settings: JsonObject | string;
  inputs: JsonObject[];
}

function entriesOf<Found>(
  list: unknown,
  schema: z.ZodType<Found>,
  kindOf: (found: Found) => string,
  settingsOf: (found: Found, inputs: JsonObject[]) => JsonObject | string,
): RegistryEntry[] {
  return [list ?? []].flat().map((item) => {
    const inputs: JsonObject[] = [];
    const { data, error } = schema.safeParse(inCamelCase(item));
    if (!error) return { name: kindOf(data), settings: settingsOf(data, inputs), inputs };
    const settings = `its "${
      error.issues[0]!.path.join(".")
    }" does not follow the registry's schema`;
    return { name: "invalid", settings, inputs };
  });
}

/** The first has the server's own name, and each other one its kind after that. */
export function registryEntries(document: JsonObject, file: string): RegistryEntry[] {
  // The registry's API wraps the file in this way.
  const server = isObject(document.server) ? document.server : document;
  const entries = [
    ...entriesOf(
      server.remotes,
      REMOTE,
      ({ type }) => type === "sse" ? "sse" : "http",
      remoteSettings,
    ),
    ...entriesOf(server.packages, PACKAGE, (found) => found.registryType, packageSettings),
  ];
  if (entries.length === 0 || typeof server.name !== "string") {
    throw usage(
      `${file} is a registry's server.json, and names no package or URL of a server.`,
      "Give the server with --url or -- COMMAND.",
    );
  }
  const base = server.name.replace(/^.*\//s, "");
  const counts = new Map<string, number>();
  return entries.map((entry, index) => {
    const name = index === 0 ? base : `${base}-${entry.name}`;
    const count = counts.set(name, (counts.get(name) ?? 0) + 1).get(name)!;
    return { ...entry, name: count === 1 ? name : `${name}-${count}` };
  });
}
