/** From a `ServerSpec` to the `Target` that a transport connects to. */
import type { OAuthOptions, OAuthSettings } from "../../client/oauth/options.ts";
import { usage } from "../../failure.ts";
import { HEADER_NAME } from "../../protocol/headers.ts";
import { shellWord } from "../../report/text.ts";
import { isLoopback, percentDecoded } from "../../system/urls.ts";
import { isSetting, secretsInValue } from "../../trace/given-secrets.ts";
import { REDACTED } from "../../trace/secrets.ts";
import type { HttpTarget, SessionTarget, StdioTarget } from "../../transport/target.ts";
import { oauthOptions, startOAuth } from "./authorization.ts";
import { childEnvironment, isInherited } from "./child-environment.ts";
import { networkOptions } from "./network.ts";
import { checkOptions } from "./option-checks.ts";
import type { Scope } from "../scope.ts";
import {
  type CommandSpec,
  entryNameOf,
  type NamedSpec,
  type Origins,
  type ServerSpec,
  type UrlSpec,
  type Variables,
} from "./server-spec.ts";
import { sessionTarget } from "../sessions/store.ts";
import { type Settings, urlOf } from "../settings.ts";

/** `oauth` is present where the server may be signed in to. */
export type ResolvedTarget = StdioTarget | SessionTarget | HttpTarget & { oauth?: OAuthOptions };

export interface ResolveOptions {
  /** How long each of OAuth's own requests may take. */
  timeoutMs?: number;
}

/** The words of a command line that only start the server. */
const RUNNERS =
  /^(?:-.*|npx|uvx?|run|exec|dlx|node|deno|bunx?|pnpm|python[\d.]*|pipx|docker|go|java|dotnet|env|sh|bash|\.)$/;

export function commandLabel(command: string[]): string {
  // A word such as KEY=/a/path is a setting.
  const names = command.filter((word, index) => index === 0 || !word.includes("=")).map((word) =>
    word.replace(/^.*[/\\]/, "").replace(/(?:@[\w.-]+|\.\w{1,3})$/, "")
  );
  return names.find((name) => /^[\w.-]+$/.test(name) && !RUNNERS.test(name)) ?? names[0]!;
}

/** Only the settings in `typed` are traced. Those of the shell or a config file may be any secret. */
function stdioTarget(
  scope: Scope,
  { command, env: given = {}, cwd, tools }: CommandSpec,
  typed: CommandSpec["env"] = given,
): StdioTarget {
  const { secrets } = scope.trace;
  const env: Variables = {};
  secrets.addCommand(command);
  for (const [name, written] of Object.entries(given)) {
    const value = written ?? scope.settings.get(name);
    if (value === undefined) {
      throw usage(`-e ${name} has no value.`, "Write it as -e KEY=VALUE, or set KEY first.");
    }
    secrets.addNamed(name, env[name] = value);
  }
  const label = commandLabel(secrets.redactCommand(command));
  const tracedEnv = Object.fromEntries(
    Object.entries(env).map((
      [name, value],
    ) => [name, typed[name] === value && isSetting(name, value) ? value : REDACTED]),
  );
  return {
    kind: "stdio",
    label,
    command,
    env: childEnvironment(scope, command, env),
    tracedEnv,
    cwd,
    tools,
  };
}

export function serverUrl({ trace }: Scope, typed: string): URL {
  // A local address may be typed without its scheme.
  const withScheme = URL.parse(`http://${typed}`);
  const url = withScheme && !withScheme.username && isLoopback(withScheme.hostname)
    ? withScheme
    : URL.parse(typed);
  trace.secrets.addUrl(url?.href ?? typed);
  if (url && ["http:", "https:"].includes(url.protocol)) return url;
  throw usage(
    `${typed} is not an http(s) URL.`,
    "Give the full URL, as in https://example.com/mcp.",
  );
}

/** `given` is the spec as the user wrote it, and `configured` the OAuth settings of its entry. */
function httpTarget(
  scope: Scope,
  spec: UrlSpec,
  { timeoutMs }: ResolveOptions,
  given: ServerSpec = spec,
  configured?: OAuthSettings,
): ResolvedTarget {
  const { secrets } = scope.trace;
  const url = serverUrl(scope, spec.url);
  const headers: Variables = {};
  if (url.username || url.password) {
    const credentials = percentDecoded(`${url.username}:${url.password}`);
    headers.authorization = `Basic ${new TextEncoder().encode(credentials).toBase64()}`;
    url.username = url.password = "";
  }
  for (const [name, value] of Object.entries(spec.headers ?? {})) {
    if (!/^[\t -~\x80-\xff]*$/.test(value) || !HEADER_NAME.test(name)) {
      throw usage(
        `The header ${name} holds a character that HTTP does not allow.`,
        "Remove line breaks and non-Latin letters.",
      );
    }
    headers[name.toLowerCase()] = value;
  }
  for (const [name, value] of Object.entries(headers)) secrets.addHeader(name, value);
  const oauth = "authorization" in headers
    ? undefined
    : oauthOptions(scope, url.href, given, { configured, timeoutMs });
  return {
    kind: "http",
    label: url.host,
    url: url.href,
    headers,
    sse: spec.sse,
    tools: spec.tools,
    network: networkOptions(scope.settings, spec.tls),
    oauth,
    authorize: oauth && startOAuth(scope, oauth).authorize,
  };
}

/** Those of the user's options that are secret, by their names. */
function secretsIn(settings: Settings, { headers = {}, env = {}, oauth }: ServerSpec): string[] {
  // The name counts, so that a secret which is an ordinary word is one too.
  const isSecret = ([name, value]: [string, string | null]): boolean =>
    value === null
      ? settings.isFromShell(name) && !isInherited(name)
      : secretsInValue(name, value).length > 0;
  const hasProof = oauth?.clientSecret || oauth?.clientKey || oauth?.jwtBearer || oauth?.jwtFile ||
    oauth?.idp ||
    oauth?.clientId && settings.isFromShell("MCP_CLIENT_SECRET");
  return [
    ...Object.entries(headers).filter(isSecret).map(([name]) => `your ${name} header`),
    ...Object.entries(env).filter(isSecret).map(([name]) => `$${name}`),
    ...hasProof ? ["your OAuth client's credentials"] : [],
  ];
}

/** `given` holds the user's options, which go to the server that `origins` describe. */
async function checkTrust(scope: Scope, given: ServerSpec, origins: Origins = {}): Promise<void> {
  if (!origins.project) return;
  const secrets = [...origins.secrets ?? [], ...secretsIn(scope.settings, given)];
  const { requireConsent } = await import("../trust.ts");
  await requireConsent(scope, { ...given.origins, ...origins, secrets });
}

const ENDPOINT_VARIABLES = ["MCP_HOST", "MCP_PORT", "MCP_PATH"];

/** The server that `serve` would start under the same settings, if any are set. */
export function specFromSettings(
  { settings, notice }: Scope,
  given: NamedSpec,
): UrlSpec | undefined {
  if (!ENDPOINT_VARIABLES.some((name) => settings.get(name))) return undefined;
  const endpoint = settings.endpoint();
  const host = endpoint.host.replace(/^0\.0\.0\.0$/, "127.0.0.1").replace(/^::$/, "::1");
  const url = urlOf({ ...endpoint, host });
  const { hostname, origin: destination = url } = URL.parse(url) ?? {};
  // The default target is on this machine, so its port and path lead to no stranger.
  const project = ["127.0.0.1", "localhost", "[::1]"].includes(hostname ?? "")
    ? undefined
    : settings.dotenvChoice(ENDPOINT_VARIABLES, { destination, flags: `--url ${shellWord(url)}` });
  // Nobody asked for the token to be sent, so it is left out, as the model's key is.
  const isWithheld = project && settings.isFromShell("MCP_TOKEN");
  if (isWithheld) {
    notice(
      `MCP_TOKEN is not sent to ${destination}, which .env chose. ` +
        `Set ${project.key} in the shell to send it.`,
    );
  }
  const token = !isWithheld && settings.get("MCP_TOKEN");
  const headers = { ...token && { authorization: `Bearer ${token}` }, ...given.headers };
  return { ...given, url, headers, origins: { project } };
}

async function configuredTarget(
  scope: Scope,
  given: NamedSpec & { name: string },
  options: ResolveOptions,
): Promise<ResolvedTarget> {
  const entry = await (await import("../config/configured-servers.ts")).configuredSpec(
    scope,
    given.name,
    given.config,
  );
  await checkTrust(scope, given, entry.origins);
  const { headers, env, cwd = entry.cwd, tls } = given;
  const target = "url" in entry
    ? httpTarget(
      scope,
      { ...entry, headers: { ...entry.headers, ...headers }, tls },
      options,
      given,
      entry.oauth,
    )
    : stdioTarget(scope, { ...entry, env: { ...entry.env, ...env }, cwd }, env ?? {});
  return { ...target, label: given.name };
}

/** Also tells the trace which of the spec's values are secret. */
export async function resolveTarget(
  scope: Scope,
  spec: ServerSpec,
  options: ResolveOptions = {},
): Promise<ResolvedTarget> {
  await checkTrust(scope, spec, spec.origins);
  if ("url" in spec) return httpTarget(scope, spec, options);
  if ("command" in spec) return stdioTarget(scope, spec);
  if ("session" in spec) return sessionTarget(scope, spec.session);
  const entry = entryNameOf(spec);
  if (entry !== undefined) return await configuredTarget(scope, { ...spec, name: entry }, options);
  const { name } = spec;
  if (name === undefined) {
    const session = scope.settings.shell.MCPLAB_SESSION;
    if (session) return sessionTarget(scope, session);
    const fromSettings = specFromSettings(scope, spec);
    if (fromSettings) {
      await checkTrust(scope, spec, fromSettings.origins);
      return httpTarget(scope, fromSettings, options, { ...spec, url: fromSettings.url });
    }
    scope.notice(
      "No server was given, so the built-in example servers are used. Name yours with --url, --server or -- COMMAND.",
    );
  }
  return await (await import("../serving/in-process.ts")).hostInProcess(scope, name);
}

/** The targets of servers that are used together. Their labels differ. */
export async function resolveTargets(
  scope: Scope,
  specs: ServerSpec[],
  options?: ResolveOptions,
): Promise<ResolvedTarget[]> {
  const targets: ResolvedTarget[] = [];
  // One after another, because each may ask for an input.
  for (const spec of specs) targets.push(await resolveTarget(scope, spec, options));
  checkOptions(specs, targets);
  const taken = new Set<string>();
  return targets.map((target) => {
    let { label } = target;
    for (let count = 2; taken.has(label); count++) label = `${target.label}-${count}`;
    taken.add(label);
    return { ...target, label };
  });
}
