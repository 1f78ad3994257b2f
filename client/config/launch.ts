/** From the one entry that was named to what is started or called. */
import { delimiter, resolve } from "node:path";
import { Dotenv } from "../../system/dotenv.ts";
import type { CommandEntry, UrlEntry, Variables } from "./entry.ts";
import type { Choice } from "./servers.ts";
import type { Source } from "./sources.ts";
import { HOSTS } from "./hosts.ts";
import type { ToolFilter } from "../../transport/target.ts";
import { Expander, type ExpansionContext, withHome } from "./variables.ts";

export type Launch =
  & { tools?: ToolFilter }
  & (
    | { url: string; headers: Variables; sse: boolean; oauth?: UrlEntry["oauth"] }
    | { command: string[]; env: Variables; cwd: string }
  );

/** One value after another, because each may ask a question. */
async function expandAll(values: Variables, expand: Expander["expand"]): Promise<Variables> {
  const pairs: [string, string][] = [];
  for (const [name, value] of Object.entries(values)) pairs.push([name, await expand(value)]);
  return Object.fromEntries(pairs);
}

async function commandLaunch(
  entry: CommandEntry,
  { app, folder, startIn }: Source,
  { machine, onFile, standIn }: ExpansionContext,
  expander: Expander,
): Promise<Launch> {
  const { folderVariable, appendsPath, expandsHome } = HOSTS[app];
  const pathOf = async (text: string): Promise<string> =>
    resolve(folder, withHome(await expander.expand(text), machine));
  const env: Variables = folderVariable && !standIn ? { [folderVariable]: folder } : {};
  for (const name of entry.envVars ?? []) {
    const value = expander.optional(name);
    if (value !== undefined) env[name] = value;
  }
  if (entry.envFile) {
    const path = await pathOf(entry.envFile);
    const file = new Dotenv(path);
    onFile?.(path);
    for (const name of file.names) {
      if (!Object.hasOwn(entry.env, name)) env[name] = standIn?.(name) ?? file.get(name)!;
    }
  }
  Object.assign(env, await expandAll(entry.env, (text) => expander.expand(text)));
  if (appendsPath && entry.env.PATH && machine.env.has("PATH")) {
    env.PATH = machine.env.get("PATH") + delimiter + env.PATH;
  }
  const command: string[] = [];
  for (const text of [entry.command, ...entry.args]) {
    const word = await expander.expand(text, { own: env });
    command.push(expandsHome ? withHome(word, machine) : word);
  }
  return { command, env, cwd: entry.cwd ? await pathOf(entry.cwd) : startIn };
}

async function urlLaunch(
  entry: UrlEntry,
  context: ExpansionContext,
  expander: Expander,
): Promise<Launch> {
  const secret = (text: string): Promise<string> => expander.expand(text, { isSecret: true });
  const [, place = "", query = ""] = /^((?:\$\{[^}]*\}|[^?])*)(.*)$/s.exec(entry.url)!;
  const url = (await expander.expand(place) + await secret(query)).trim();
  const headers = await expandAll(entry.headers, secret);
  for (const [header, name] of Object.entries(entry.envHeaders ?? {})) {
    const value = expander.optional(name);
    if (value?.trim()) context.secrets.add(headers[header] = value);
    else context.warn(`${name} is not set, so the header ${header} is left out, as Codex does`);
  }
  if (entry.bearerVariable) {
    headers.Authorization = `Bearer ${expander.required(entry.bearerVariable)}`;
  }
  const oauth = entry.oauth && { ...entry.oauth };
  for (const key of ["clientId", "clientSecret", "scope"] as const) {
    if (oauth?.[key]) oauth[key] = await expander.expand(oauth[key]);
  }
  if (oauth?.clientSecret) context.secrets.add(oauth.clientSecret);
  return { url, headers, sse: entry.transport === "sse", ...oauth && { oauth } };
}

export async function launchOf(
  server: Choice["server"],
  context: ExpansionContext,
): Promise<Launch> {
  const { entry, source, warnings } = server;
  const expander = new Expander(server, context);
  for (const warning of warnings) context.warn(warning);
  const launch = entry.transport === "stdio"
    ? await commandLaunch(entry, source, context, expander)
    : await urlLaunch(entry, context, expander);
  if ("url" in launch) context.secrets.addUrl(launch.url);
  else context.secrets.addCommand(launch.command);
  return entry.tools ? { ...launch, tools: entry.tools } : launch;
}
