/** From a spec and the settings to the OAuth of one server. */
import { resolve } from "node:path";
import type { OAuthOptions, OAuthSettings } from "../../client/oauth/options.ts";
import { OAuthSession } from "../../client/oauth/session.ts";
import { TokenFile } from "../../client/oauth/token-file.ts";
import { DEFAULT_TIMEOUT_MS } from "../../client/operation.ts";
import { usage } from "../../failure.ts";
import { shellWord } from "../../report/text.ts";
import type { Secrets } from "../../trace/secrets.ts";
import type { Scope } from "../scope.ts";
import type { ServerSpec } from "./server-spec.ts";

export function tokenFile({ settings }: Scope): TokenFile {
  return new TokenFile(`${settings.configFolder}/tokens.json`);
}

/** The flows that the browser at the server's own issuer has no part in. */
function checkFlow(settings: OAuthSettings): void {
  const { clientCredentials, jwtBearer, idp, idpClientId, idTokenFile } = settings;
  if ([clientCredentials, jwtBearer, idp].filter(Boolean).length > 1) {
    throw usage(
      "--client-credentials, --jwt-bearer and --idp are different ways to sign in.",
      "Give one of them.",
    );
  }
  if ([idp, idpClientId, idTokenFile].every((value) => value === undefined)) return;
  if (!idp || !idpClientId || !(settings.clientId ?? settings.clientMetadataUrl)) {
    throw usage(
      "Enterprise-managed authorization needs the identity provider and two clients.",
      "Give --idp URL, --idp-client-id for the client there, and --client-id for the one at the server's issuer.",
    );
  }
  if (!/^https?:\/\//.test(idp) || !URL.canParse(idp)) {
    throw usage(`${idp} is not an issuer's URL.`, "Write it whole, as in https://idp.example.com.");
  }
}

function settingsOf(scope: Scope, configured: OAuthSettings, given: OAuthSettings): OAuthSettings {
  const isOtherClient = given.clientId !== undefined && given.clientId !== configured.clientId;
  const settings: OAuthSettings = {
    ...configured,
    ...isOtherClient && { clientSecret: undefined },
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
  const { clientId, clientKey, clientMetadataUrl, clientCredentials } = settings;
  const { jwtFile, idTokenFile } = settings;
  if (jwtFile !== undefined) settings.jwtBearer = true;
  checkFlow(settings);
  // Only for a client that the user named: a config file may be someone else's.
  if (given.clientId && !clientKey) {
    settings.clientSecret ??= scope.settings.get("MCP_CLIENT_SECRET");
  }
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
  const { oauthResource = "none" } = settings;
  if (!/^(?:none|[a-z][a-z\d+.-]*:[^\s#]+|[\da-fA-F-]{36})$/.test(oauthResource)) {
    throw usage(
      `"${oauthResource}" cannot be an OAuth resource.`,
      "Give a URI with no fragment, as in api://my-app, or an application's GUID, or none.",
    );
  }
  return {
    ...settings,
    clientKey: clientKey && resolve(clientKey),
    jwtFile: jwtFile && resolve(jwtFile),
    idTokenFile: idTokenFile && resolve(idTokenFile),
    scope: settings.scope?.trim().split(/\s+/).join(" ") || undefined,
  };
}

function loginCommand(
  url: string,
  spec: ServerSpec,
  scope: string | undefined,
  secrets: Secrets,
): string {
  const { oauth = {}, headers = {}, tls, config } = spec;
  const values = {
    ..."name" in spec && spec.name !== undefined
      ? { server: spec.name, config }
      : { url: secrets.redactUrl(url) },
    "client-id": oauth.clientId,
    "client-key": oauth.clientKey,
    "client-metadata-url": oauth.clientMetadataUrl,
    "jwt-file": oauth.jwtFile,
    idp: oauth.idp,
    "idp-client-id": oauth.idpClientId,
    "id-token-file": oauth.idTokenFile,
    "callback-port": oauth.callbackPort,
    scope: scope ?? oauth.scope,
    "oauth-resource": oauth.oauthResource,
    ...tls,
  };
  const lines = Object.entries(headers).map((
    [name, value],
  ) => ["header", `${name}: ${secrets.redactHeader(name, value)}`]);
  const words = [...Object.entries(values), ...lines]
    .flatMap(([flag, value]) => value === undefined ? [] : [`--${flag}`, shellWord(String(value))]);
  if (oauth.clientCredentials) words.push("--client-credentials");
  if (oauth.jwtBearer) words.push("--jwt-bearer");
  if (oauth.dpop) words.push("--dpop");
  if (oauth.oauthLenient) words.push("--oauth-lenient");
  return ["mcplab login", ...words].join(" ");
}

/** `configured` are the settings of the server's config entry, which those of `spec` override. */
export function oauthOptions(
  scope: Scope,
  serverUrl: string,
  spec: ServerSpec,
  { configured = {}, timeoutMs = DEFAULT_TIMEOUT_MS }: {
    configured?: OAuthSettings;
    timeoutMs?: number;
  },
): OAuthOptions {
  const { trace, interaction, warn } = scope;
  const settings = settingsOf(scope, configured, spec.oauth ?? {});
  trace.secrets.add(settings.clientSecret ?? "");
  return {
    serverUrl,
    settings,
    tokens: tokenFile(scope),
    trace,
    timeoutMs,
    // Whether somebody is there can change, as it does once a lasting session is open.
    get visit(): OAuthOptions["visit"] {
      return interaction.prompts && ((url) => interaction.openUrl(url));
    },
    variable: (name) => scope.settings.get(name),
    loginCommand: (wanted) => loginCommand(serverUrl, spec, wanted, trace.secrets),
    warn,
  };
}

export function startOAuth({ signal, resources }: Scope, options: OAuthOptions): OAuthSession {
  const session = new OAuthSession(options);
  const close = (): Promise<void> => session.close();
  signal.addEventListener("abort", close);
  resources.defer(() => {
    signal.removeEventListener("abort", close);
    return close();
  });
  return session;
}
