import type { Secrets } from "../../trace/secrets.ts";
import type { OAuthOptions, OAuthSettings } from "./options.ts";
import type { AssertionSource, Grant } from "./token-format.ts";

/** Those of an EC, OKP or RSA key as a JWK. */
export const PRIVATE_KEY_FIELDS = ["d", "p", "q", "dp", "dq", "qi"];

/** One spelling for an endpoint, with or without its last slash. */
export function endpointKey(serverUrl: string): string {
  const { origin, pathname, search } = new URL(serverUrl);
  return origin + pathname.replace(/\/+$/, "") + search;
}

export function serves(grant: Grant, serverUrl: string): boolean {
  return grant.servers.includes(endpointKey(serverUrl));
}

export function hideSecrets(grant: Grant, secrets: Secrets): void {
  const { accessToken, refreshToken, client, dpopKey, assertion: { idp } = {} } = grant;
  const ofKey = PRIVATE_KEY_FIELDS.map((name) => dpopKey?.[name]);
  const ofIdp = [idp?.idToken, idp?.refreshToken, idp?.client.secret];
  for (const secret of [accessToken, refreshToken, client.secret, ...ofKey, ...ofIdp]) {
    if (secret && typeof secret === "string") secrets.add(secret);
  }
}

export function hasExpired(grant: Grant): boolean {
  return (grant.expiresAt ?? Infinity) <= Date.now();
}

function hasFlow({ flow, assertion }: Grant, settings: OAuthSettings): boolean {
  const { clientCredentials, jwtBearer, jwtFile, idp, idpClientId, idTokenFile } = settings;
  if (clientCredentials) return flow === "client_credentials" && !assertion;
  if (jwtBearer) return assertion !== undefined && !assertion.idp && assertion.file === jwtFile;
  if (!idp) return true;
  const account = assertion?.idp;
  return account?.url === idp && account.client.id === idpClientId &&
    account.idTokenFile === idTokenFile;
}

/** A stored grant does not stand in for another client, flow, resource or scope than the user named. */
export function suits(grant: Grant, settings: OAuthSettings): boolean {
  const { clientId = grant.client.id, dpop, scope = "" } = settings;
  const { oauthResource = grant.oauthResource } = settings;
  const asked = grant.scope?.split(" ") ?? [];
  return clientId === grant.client.id && oauthResource === grant.oauthResource &&
    hasFlow(grant, settings) && (!dpop || grant.dpopKey !== undefined) &&
    scope.split(" ").every((name) => name === "" || asked.includes(name));
}

/**
 * Where the assertion comes from, if the JWT bearer grant is to be used. `usable` is the `stored`
 * grant unless the user signs in anew or names something else.
 */
export function assertionSource(
  { settings, variable }: OAuthOptions,
  stored: Grant | undefined,
  usable: Grant | undefined,
): AssertionSource | undefined {
  const { jwtBearer, jwtFile, idp: url, idpClientId: id, idTokenFile } = settings;
  if (jwtBearer) return { file: jwtFile };
  const last = stored?.assertion?.idp;
  if (url && id) {
    const known = last?.url === url && last.client.id === id ? last.client : undefined;
    const secret = variable("MCP_IDP_CLIENT_SECRET") ?? known?.secret;
    const client = { ...known, origin: "given", id, secret } as const;
    return { idp: { ...usable?.assertion?.idp, url, client, idTokenFile } };
  }
  if (usable) return usable.assertion;
  const { clientCredentials, clientId = stored?.client.id } = settings;
  if (!last || clientCredentials || clientId !== stored?.client.id) return undefined;
  // A plain `login` goes to the same identity provider again.
  return { idp: { ...last, idToken: undefined, refreshToken: undefined } };
}
