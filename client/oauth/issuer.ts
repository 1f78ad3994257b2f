import {
  type AddClientAuthentication,
  type AuthorizationServerMetadata,
  ClientCredentialsProvider,
  createPrivateKeyJwtAuth,
  CrossAppAccessProvider,
  type DpopSession,
  exchangeAuthorization,
  type FetchLike,
  fetchToken,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  OAuthError,
  type OAuthTokens,
  parseErrorResponse,
  PrivateKeyJwtProvider,
  refreshAuthorization,
  registerClient,
  RegistrationRejectedError,
  requestJwtAuthorizationGrant,
  selectClientAuthMethod,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import { createPrivateKey } from "node:crypto";
import { Failure, usage } from "../../failure.ts";
import { readTextFile } from "../../system/text-file.ts";
import { REDACTED, type Secrets } from "../../trace/secrets.ts";
import { VERSION } from "../../version.ts";
import type { Callback } from "./callback.ts";
import { type Channel, reasonOf } from "./channel.ts";
import { checkPkce, isTenantOf } from "./departures.ts";
import type { IssuerFacts } from "./discovery.ts";
import { unauthorized } from "./failures.ts";
import type { Grant, OAuthClient } from "./token-format.ts";

const TRY_LATER = ["server_error", "temporarily_unavailable", "too_many_requests"];
/** RFC 8707's code, then the words of Entra and Auth0. */
const RESOURCE_REFUSAL =
  /invalid_target|AADSTS(?:9010010|901002|500011)\b|Service not found|\bresource.? parameter/i;
const RESOURCE_HINT =
  "The issuer refuses the resource. Give the server's name there with --oauth-resource URI, or send none with --oauth-resource none.";
const DPOP_HINT = "The issuer wants a DPoP proof. Add --dpop.";
const ALGORITHMS: Record<string, string> = {
  rsa: "RS256",
  prime256v1: "ES256",
  secp384r1: "ES384",
  secp521r1: "ES512",
};

function readKey(keyFile: string): { privateKey: string; alg: string } {
  const text = readTextFile(keyFile);
  try {
    const key = createPrivateKey(text);
    const alg = ALGORITHMS[key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? ""];
    const privateKey = String(key.export({ type: "pkcs8", format: "pem" }));
    if (alg) return { privateKey, alg };
  } catch { /* The failure below covers it. */ }
  throw usage(
    `${keyFile} is not an RSA or EC private key.`,
    "Give a PEM file without a passphrase.",
  );
}

function signerFor({ id, keyFile }: OAuthClient): AddClientAuthentication | undefined {
  if (keyFile === undefined) return undefined;
  return createPrivateKeyJwtAuth({ issuer: id, subject: id, ...readKey(keyFile) });
}

export function isDpopBound({ token_type }: OAuthTokens): boolean {
  return token_type.toLowerCase() === "dpop";
}

function describeTokens(issued: OAuthTokens): string {
  const { scope, expires_in: life, refresh_token, id_token } = issued;
  const token = `${isDpopBound(issued) ? "A DPoP" : "An"} access token${
    id_token ? " and an ID token" : ""
  }`;
  const terms = `${scope ? ` for "${scope}"` : ""}${life ? `, good for ${life} s` : ""}`;
  return `${token}${terms}, ${refresh_token ? "with" : "without"} a refresh token.`;
}

function informationOf({ id, secret, authMethod }: OAuthClient): OAuthClientInformationMixed {
  return { client_id: id, client_secret: secret, token_endpoint_auth_method: authMethod };
}

interface TokenRequest {
  metadata: AuthorizationServerMetadata;
  resource?: string;
  fetchFn: FetchLike;
  clientInformation: OAuthClientInformationMixed;
  addClientAuthentication?: AddClientAuthentication;
  dpop?: DpopSession;
}

interface Authorization {
  code: string;
  iss?: string;
  codeVerifier: string;
  /** With the tenant filled in, where the issuer's name leaves it open. */
  metadata: AuthorizationServerMetadata;
}

/** Takes a person to a page, and gives what the browser brought back. */
export type Visit = (url: URL) => Promise<URLSearchParams>;

/** The requests to one authorization server, about one resource. */
export class Issuer {
  readonly url: string;
  readonly metadata: AuthorizationServerMetadata;
  readonly #facts: IssuerFacts;
  readonly #resource: string | undefined;
  readonly #channel: Channel;
  readonly #secrets: Secrets;
  #dpop: DpopSession | undefined;

  constructor(facts: IssuerFacts, channel: Channel, secrets: Secrets, resource?: string) {
    this.url = facts.url;
    this.metadata = facts.metadata;
    this.#facts = facts;
    this.#resource = resource;
    this.#channel = channel;
    this.#secrets = secrets;
  }

  /** From now on, each token request has a proof. */
  useDpop(session: DpopSession): void {
    this.#dpop = session;
  }

  /** Only a sign-in with a browser needs it, so it is checked after the metadata's own step. */
  checkPkce(isLenient: boolean): void {
    this.#channel.steps.recheck("issuer metadata", () => checkPkce(this.metadata, isLenient));
  }

  async register(redirectUri: string, scope: string | undefined): Promise<OAuthClient> {
    // A program on the user's machine is a public client, if the server has such a thing.
    const methods = this.metadata.token_endpoint_auth_methods_supported ?? ["none"];
    const request = {
      metadata: this.metadata,
      fetchFn: this.#channel.fetchFn,
      clientMetadata: {
        client_name: "mcplab",
        software_version: VERSION,
        application_type: "native",
        redirect_uris: [redirectUri],
        grant_types: ["authorization_code", "refresh_token"],
        response_types: ["code"],
        token_endpoint_auth_method: ["none", "client_secret_basic", "client_secret_post"]
          .find((method) => methods.includes(method)),
      },
    };
    const { client_id: id, client_secret: secret, token_endpoint_auth_method } = await this.#channel
      .steps.run(
        "registration",
        () =>
          registerClient(this.url, { ...request, scope }).catch((error) => {
            // Keycloak lets a client ask for scopes at sign-in that it may not register with.
            const isOverScope = error instanceof RegistrationRejectedError &&
              /scope/i.test(error.body);
            if (!scope || !isOverScope) throw error;
            return registerClient(this.url, request);
          }).catch(
            this.#failing("Registering with", "Register a client there, and give --client-id."),
          ),
        ({ client_id }) => `mcplab is now the client ${client_id}.`,
      );
    this.#secrets.add(secret ?? "");
    return { origin: "dynamic", id, secret, authMethod: token_endpoint_auth_method };
  }

  /** The authorization code flow with PKCE. */
  async signIn(
    client: OAuthClient,
    scope: string | undefined,
    callback: Callback,
    visit: Visit,
  ): Promise<OAuthTokens> {
    const { steps } = this.#channel;
    const failing = this.#failing("Signing in at", "Try again; --trace-full shows each request.");
    const { code, ...proof } = await steps.run(
      "authorization",
      () => this.#authorize(client, scope, callback, visit).catch(failing),
      () => `The browser came back with a code${scope ? ` for "${scope}"` : ""}.`,
    );
    const request = { ...this.#requestOf(client), ...proof, redirectUri: callback.url };
    return await steps.run(
      "token",
      () => exchangeAuthorization(this.url, { ...request, authorizationCode: code }).catch(failing),
      describeTokens,
    );
  }

  clientCredentials(client: OAuthClient, scope: string | undefined): Promise<OAuthTokens> {
    const identity = { clientId: client.id, expectedIssuer: this.metadata.issuer };
    const key = client.keyFile && readKey(client.keyFile);
    const provider = key
      ? new PrivateKeyJwtProvider({ ...identity, privateKey: key.privateKey, algorithm: key.alg })
      : new ClientCredentialsProvider({ ...identity, clientSecret: client.secret ?? "" });
    return this.#fetchToken(provider, scope, "Check the client's id, secret or key, and --scope.");
  }

  /** RFC 7523, with a workload's JWT or an identity provider's ID-JAG. A refusal is final. */
  jwtBearer(
    client: OAuthClient,
    assertion: string,
    resource: string,
    scope: string | undefined,
  ): Promise<OAuthTokens> {
    const provider: OAuthClientProvider = new CrossAppAccessProvider({
      assertion: () => assertion,
      clientId: client.id,
      // A public client has none, and the SDK then sends none.
      clientSecret: client.secret!,
      expectedIssuer: this.metadata.issuer,
    });
    provider.saveAuthorizationServerUrl?.(this.url);
    provider.saveResourceUrl?.(resource);
    provider.addClientAuthentication = client.id ? signerFor(client) : () => {};
    const hint =
      "Check that the issuer trusts the JWT's signer, audience and subject, and this client.";
    return this.#fetchToken(provider, scope, hint);
  }

  /** RFC 8693 at an identity provider. Gives the ID-JAG with which `audience` issues a token. */
  async exchangeIdToken(
    { id: clientId, secret: clientSecret }: OAuthClient,
    wanted: { idToken: string; audience: string; resource: string; scope?: string },
  ): Promise<string> {
    const { steps, fetchFn } = this.#channel;
    const tokenEndpoint = this.metadata.token_endpoint;
    const hint =
      "Get a new ID token or log in anew. If it is refused too, ask an administrator to allow this client and server.";
    const { jwtAuthGrant } = await steps.run(
      "token exchange",
      () =>
        requestJwtAuthorizationGrant({ ...wanted, tokenEndpoint, clientId, clientSecret, fetchFn })
          .catch(this.#failing("Exchanging the ID token at", hint)),
      ({ scope }) => `An ID-JAG for ${wanted.audience}${scope ? ` and "${scope}"` : ""}.`,
    );
    this.#secrets.add(jwtAuthGrant);
    return jwtAuthGrant;
  }

  /** A refusal fails as "unauthorized", and a fault that may pass as "unreachable". */
  refresh(
    client: OAuthClient,
    refreshToken: string,
    scope: string | undefined,
  ): Promise<OAuthTokens> {
    const request = { ...this.#requestOf(client), refreshToken };
    // Entra needs the scope again. A few others refuse it.
    const attempt = (): Promise<OAuthTokens> =>
      refreshAuthorization(this.url, { ...request, scope }).catch((error) => {
        if (!scope || !(error instanceof OAuthError) || !/scope/i.test(reasonOf(error))) {
          throw error;
        }
        return refreshAuthorization(this.url, request);
      }).catch(this.#failing("Refreshing the token at", "Try again later, or log in again."));
    return this.#channel.steps.run(
      "token",
      attempt,
      (issued) => `Refreshed. ${describeTokens(issued)}`,
    );
  }

  /** RFC 7009. False if the server has no way to revoke. */
  async revoke(
    { client, accessToken, refreshToken }: Pick<Grant, "client" | "refreshToken"> & {
      accessToken?: string;
    },
  ): Promise<boolean> {
    const { metadata, clientInformation, addClientAuthentication } = this.#requestOf(client);
    const endpoint = this.#facts.revocationEndpoint;
    if (endpoint === undefined) return false;
    const methods = metadata.token_endpoint_auth_methods_supported ?? [];
    const method = selectClientAuthMethod(clientInformation, methods);
    for (const token of [refreshToken, accessToken].filter((one) => one !== undefined)) {
      const headers = new Headers();
      const body = new URLSearchParams({ token, ...client.id && { client_id: client.id } });
      if (addClientAuthentication) await addClientAuthentication(headers, body, endpoint, metadata);
      else if (method === "client_secret_post") body.set("client_secret", client.secret ?? "");
      else if (method === "client_secret_basic") {
        headers.set("authorization", `Basic ${btoa(`${client.id}:${client.secret}`)}`);
      }
      const response = await this.#channel.fetchFn(endpoint, { method: "POST", headers, body });
      // Many servers revoke refresh tokens only, and let access tokens run out.
      if (!response.ok && token === (refreshToken ?? accessToken)) {
        throw new Failure(
          "protocol",
          `${endpoint} answered HTTP ${response.status}: ${
            reasonOf(await parseErrorResponse(response))
          }.`,
        );
      }
    }
    return true;
  }

  #fetchToken(
    provider: OAuthClientProvider,
    scope: string | undefined,
    hint: string,
  ): Promise<OAuthTokens> {
    const { steps, fetchFn } = this.#channel;
    const request = { metadata: this.metadata, resource: this.#resource, fetchFn, scope };
    provider.dpop = () => this.#dpop;
    return steps.run(
      "token",
      () =>
        fetchToken(provider, this.url, request).catch(this.#failing("Getting a token from", hint)),
      describeTokens,
    );
  }

  async #authorize(
    client: OAuthClient,
    scope: string | undefined,
    { url: redirectUrl, state }: Callback,
    visit: Visit,
  ): Promise<Authorization> {
    const { authorizationUrl, codeVerifier } = await startAuthorization(this.url, {
      ...this.#requestOf(client),
      redirectUrl,
      scope,
      state,
      // Entra needs no prompt=consent for offline_access, and sends it to an administrator.
      skipOfflineAccessConsentPrompt: this.#facts.isEntra,
    });
    this.#secrets.add(codeVerifier);
    if (this.#dpop) authorizationUrl.searchParams.set("dpop_jkt", this.#dpop.thumbprint);
    const receive = this.#channel.steps.sent(`GET ${authorizationUrl.href}`);
    const { code, iss, error, error_description } = Object.fromEntries(
      await visit(authorizationUrl),
    );
    this.#secrets.add(code ?? "");
    const isFilledIn = iss && this.#facts.departure && isTenantOf(this.metadata.issuer, iss);
    const metadata = isFilledIn ? { ...this.metadata, issuer: iss } : this.metadata;
    receive(JSON.stringify({ iss }));
    // Not even the error is believed until it is known to come from this issuer.
    validateAuthorizationResponseIssuer({
      iss,
      expectedIssuer: metadata.issuer,
      issParameterSupported: metadata.authorization_response_iss_parameter_supported === true,
    });
    receive(JSON.stringify({ code: code && REDACTED, iss, error, error_description }));
    if (code) return { code, iss, codeVerifier, metadata };
    const reason = error ?? "no code came back";
    throw new OAuthError(reason, error_description ?? reason);
  }

  #requestOf(client: OAuthClient): TokenRequest {
    return {
      metadata: this.metadata,
      resource: this.#resource,
      fetchFn: this.#channel.fetchFn,
      clientInformation: informationOf(client),
      addClientAuthentication: signerFor(client),
      dpop: this.#dpop,
    };
  }

  #failing(doing: string, usualHint: string): (error: unknown) => never {
    return (error) => {
      if (error instanceof Failure) throw error;
      const reason = reasonOf(error);
      const message = `${doing} ${this.url} failed: ${reason}.`;
      const hint = RESOURCE_REFUSAL.test(reason)
        ? RESOURCE_HINT
        : !this.#dpop && /dpop/i.test(reason)
        ? DPOP_HINT
        : /^invalid_scope/.test(reason)
        ? "Name the scopes that this client may have with --scope, which is sent as given."
        : usualHint;
      const isPassing = error instanceof OAuthError && TRY_LATER.includes(error.code);
      throw isPassing ? new Failure("unreachable", message, { hint }) : unauthorized(message, hint);
    };
  }
}
