import type { Secrets } from "../../trace/secrets.ts";
import type { OAuthSettings } from "./options.ts";
import type { Grant } from "./token-format.ts";

/** One spelling for an endpoint, with or without its last slash. */
export function endpointKey(serverUrl: string): string {
  const { origin, pathname, search } = new URL(serverUrl);
  return origin + pathname.replace(/\/+$/, "") + search;
}

export function serves(grant: Grant, serverUrl: string): boolean {
  return grant.servers.includes(endpointKey(serverUrl));
}

export function hideSecrets(grant: Grant, secrets: Secrets): void {
  for (const secret of [grant.accessToken, grant.refreshToken, grant.client.secret]) {
    if (secret) secrets.add(secret);
  }
}

export function hasExpired(grant: Grant): boolean {
  return (grant.expiresAt ?? Infinity) <= Date.now();
}

/** A stored grant does not stand in for another client, flow, resource or scope than the user named. */
export function suits(grant: Grant, settings: OAuthSettings): boolean {
  const { clientId = grant.client.id, clientCredentials, scope = "" } = settings;
  const { oauthResource = grant.oauthResource } = settings;
  const asked = grant.scope?.split(" ") ?? [];
  return clientId === grant.client.id && oauthResource === grant.oauthResource &&
    (!clientCredentials || grant.flow === "client_credentials") &&
    scope.split(" ").every((name) => name === "" || asked.includes(name));
}
