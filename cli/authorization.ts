/** From flags, settings and the terminal to the OAuth of one server. */
import { resolve } from "node:path";
import { DEFAULT_TIMEOUT_MS } from "../client/connection.ts";
import type { OAuthOptions, OAuthSettings } from "../client/oauth/options.ts";
import { OAuthSession } from "../client/oauth/session.ts";
import { TokenFile } from "../client/oauth/token-file.ts";
import type { Authorizer, HttpTarget, Target } from "../client/target.ts";
import { usage } from "../failure.ts";
import { escapeControls } from "../report/text.ts";
import { openInBrowser } from "./browser.ts";
import type { Invocation } from "./invocation.ts";
import { notice, stderr, warn } from "./output.ts";
import { canPrompt } from "./prompts.ts";
import { setting } from "./settings.ts";
import type { TargetFlags } from "./target-flags.ts";

const OAUTH_FLAGS = [
  "clientId",
  "clientSecret",
  "clientKey",
  "clientMetadataUrl",
  "clientCredentials",
  "scope",
  "callbackPort",
] as const;

const optionsByAuthorizer = new WeakMap<Authorizer, OAuthOptions>();

/** Never by .env, with which someone else's project could have the tokens written into it. */
export function tokenFile(): TokenFile {
  const [chosen] = ["XDG_CONFIG_HOME", ...Deno.build.os === "windows" ? ["APPDATA"] : []]
    .map((name) => Deno.env.get(name) ?? "").filter((path) => /^(?:[a-z]:)?[/\\]/i.test(path));
  const usual = Deno.build.os === "darwin" ? "Library/Application Support" : ".config";
  // A container's user may have no home, and must still reach a server that needs no token.
  const home = Deno.env.get(Deno.build.os === "windows" ? "USERPROFILE" : "HOME") ?? "";
  // Joined by hand, because every command comes here and node:path is slow to load.
  return new TokenFile(`${chosen ?? `${home}/${usual}`}/mcplab/tokens.json`);
}

/** The address is always printed, because no browser may open, or not the right one. */
export function showSignInPage(url: string): void {
  stderr.line(`To sign in, open this address:\n\n  ${escapeControls(url)}\n`);
  notice(`${openInBrowser(url) ? "Waiting for the browser" : "Waiting"}. Ctrl-C stops.`);
}

function givenIn(flags: OAuthSettings): OAuthSettings {
  return Object.fromEntries(
    OAUTH_FLAGS.filter((name) => flags[name] !== undefined).map((name) => [name, flags[name]]),
  );
}

/** A client's secret is for one server, and must not reach the others of a command. */
export function checkOAuthFlags(targets: Target[], flags: TargetFlags): void {
  const count = targets.filter((target) => target.kind === "http" && target.authorize).length;
  if (count === 1 || Object.keys(givenIn(flags)).length === 0) return;
  throw count === 0
    ? usage(
      "The OAuth flags are for a server at a URL that is sent no Authorization header.",
      "Leave them out, or give --url without that header.",
    )
    : usage(
      "It is not clear which server the OAuth flags are for.",
      "Run mcplab login for each server first, and leave the flags out here.",
    );
}

function settingsOf(configured: OAuthSettings, flags: TargetFlags): OAuthSettings {
  const isOtherClient = flags.clientId !== undefined && flags.clientId !== configured.clientId;
  const settings = {
    ...configured,
    ...isOtherClient && { clientSecret: undefined },
    ...givenIn(flags),
  };
  const { clientId, clientKey, clientMetadataUrl, clientCredentials, scope } = settings;
  // Only for a client named on the command line: a config file may be someone else's.
  if (flags.clientId && !clientKey) settings.clientSecret ??= setting("MCP_CLIENT_SECRET");
  const hasProof = Boolean(settings.clientSecret || clientKey);
  if (!clientId && (hasProof || clientCredentials)) {
    throw usage("The OAuth client has no id.", "Give it with --client-id.");
  }
  if (clientCredentials && !hasProof) {
    throw usage(
      "--client-credentials needs the client's secret or key.",
      "Give --client-id with MCP_CLIENT_SECRET set, or with --client-key FILE.",
    );
  }
  if (clientMetadataUrl !== undefined && !/^https:\/\/[^/\s]+\/\S/.test(clientMetadataUrl)) {
    throw usage(
      `${clientMetadataUrl} cannot be the address of a client metadata document.`,
      "Give an https URL with a path, as in https://example.com/client.json.",
    );
  }
  return {
    ...settings,
    clientKey: clientKey && resolve(clientKey),
    scope: scope?.trim().split(/\s+/).join(" ") || undefined,
  };
}

/** A scope comes from the server, and the command is pasted into a shell. */
function shellWord(word: string): string {
  if (/^[\w@+=:./-]+$/.test(word)) return word;
  return Deno.build.os === "windows"
    ? `"${word.replace(/["$`]/g, encodeURIComponent)}"`
    : `'${word.replaceAll("'", `'\\''`)}'`;
}

function loginCommand(url: string, name: string | undefined, flags: TargetFlags): string {
  const values = {
    ...name === undefined ? { url } : { server: name, config: flags.config },
    "client-id": flags.clientId,
    "client-key": flags.clientKey,
    "client-metadata-url": flags.clientMetadataUrl,
    "callback-port": flags.callbackPort,
    scope: flags.scope,
  };
  const isOnlyServer = [...flags.url ?? [], ...flags.server ?? []].length <= 1;
  const headers = isOnlyServer ? flags.header?.map(({ value }) => ["header", value]) : [];
  const words = [...Object.entries(values), ...headers ?? []]
    .flatMap(([flag, value]) => value === undefined ? [] : [`--${flag}`, shellWord(String(value))]);
  return ["mcplab login", ...words, ...flags.clientCredentials ? ["--client-credentials"] : []]
    .join(" ");
}

export function startSession(options: OAuthOptions, invocation: Invocation): OAuthSession {
  const session = new OAuthSession(options);
  invocation.signal.addEventListener("abort", () => session.close());
  invocation.defer(() => session.close());
  return session;
}

/** `name` is that of the server's config entry, if it has one. */
export function authorizerFor(
  { url, oauth = {}, name }: { url: string; oauth?: OAuthSettings; name?: string },
  invocation: Invocation,
  flags: TargetFlags,
): Authorizer {
  const { trace } = invocation;
  const settings = settingsOf(oauth, flags);
  trace.secrets.add(settings.clientSecret ?? "");
  const options: OAuthOptions = {
    serverUrl: url,
    settings,
    tokens: tokenFile(),
    trace,
    timeoutMs: flags.timeout ? flags.timeout * 1000 : DEFAULT_TIMEOUT_MS,
    visit: canPrompt() ? showSignInPage : undefined,
    loginCommand: (scope = flags.scope) => loginCommand(url, name, { ...flags, scope }),
    warn,
  };
  const { authorize } = startSession(options, invocation);
  optionsByAuthorizer.set(authorize, options);
  return authorize;
}

/** For the commands that are about OAuth itself. */
export function oauthOf(target: Target): { target: HttpTarget; options: OAuthOptions } {
  if (target.kind !== "http" || target.fetch) {
    throw usage(
      `OAuth is for a server at a URL, and ${target.label} runs on this machine.`,
      "Name one with --url or --server. A command gets its credentials with -e.",
    );
  }
  const options = target.authorize && optionsByAuthorizer.get(target.authorize);
  if (options) return { target, options };
  throw usage(
    `${target.label} is sent an Authorization header, which turns OAuth off.`,
    "Remove that header: from -H, the URL, the config entry or MCP_TOKEN.",
  );
}
