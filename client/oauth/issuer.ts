import {
  type AddClientAuthentication,
  type AuthorizationServerMetadata,
  ClientCredentialsProvider,
  createPrivateKeyJwtAuth,
  exchangeAuthorization,
  type FetchLike,
  fetchToken,
  type OAuthClientInformationMixed,
  OAuthError,
  type OAuthTokens,
  parseErrorResponse,
  PrivateKeyJwtProvider,
  refreshAuthorization,
  registerClient,
  RegistrationRejectedError,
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

function describeTokens({ scope, expires_in: life, refresh_token }: OAuthTokens): string {
  const terms = `${scope ? ` for "${scope}"` : ""}${life ? `, good for ${life} s` : ""}`;
  return `An access token${terms}, ${refresh_token ? "with" : "without"} a refresh token.`;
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
}

interface Authorization {
  code: string;
  iss?: string;
  codeVerifier: string;
  /** With the tenant filled in, where the issuer's name leaves it open. */
  metadata: AuthorizationServerMetadata;
}

/** Takes a person to a page, and gives what the browser brought back. */
type Visit = (url: URL) => Promise<URLSearchParams>;

/** The requests to one authorization server, about one resource. */
export class Issuer {
  readonly url: string;
  readonly metadata: AuthorizationServerMetadata;
  readonly #facts: IssuerFacts;
  readonly #resource: string | undefined;
  readonly #channel: Channel;
  readonly #secrets: Secrets;

  constructor(facts: IssuerFacts, channel: Channel, secrets: Secrets, resource?: string) {
    this.url = facts.url;
    this.metadata = facts.metadata;
    this.#facts = facts;
    this.#resource = resource;
    this.#channel = channel;
    this.#secrets = secrets;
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
    const { metadata, resource, fetchFn } = this.#requestOf(client);
    const identity = { clientId: client.id, expectedIssuer: metadata.issuer };
    const key = client.keyFile && readKey(client.keyFile);
    const provider = key
      ? new PrivateKeyJwtProvider({ ...identity, privateKey: key.privateKey, algorithm: key.alg })
      : new ClientCredentialsProvider({ ...identity, clientSecret: client.secret ?? "" });
    const hint = "Check the client's id, secret or key, and --scope.";
    return this.#channel.steps.run(
      "token",
      () =>
        fetchToken(provider, this.url, { metadata, resource, fetchFn, scope })
          .catch(this.#failing("Getting a token from", hint)),
      describeTokens,
    );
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
  async revoke({ client, accessToken, refreshToken }: Grant): Promise<boolean> {
    const { metadata, clientInformation, addClientAuthentication } = this.#requestOf(client);
    const endpoint = this.#facts.revocationEndpoint;
    if (endpoint === undefined) return false;
    const methods = metadata.token_endpoint_auth_methods_supported ?? [];
    const method = selectClientAuthMethod(clientInformation, methods);
    for (const token of refreshToken ? [refreshToken, accessToken] : [accessToken]) {
      const headers = new Headers();
      const body = new URLSearchParams({ token, client_id: client.id });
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
    };
  }

  #failing(doing: string, usualHint: string): (error: unknown) => never {
    return (error) => {
      if (error instanceof Failure) throw error;
      const reason = reasonOf(error);
      const message = `${doing} ${this.url} failed: ${reason}.`;
      const hint = RESOURCE_REFUSAL.test(reason)
        ? RESOURCE_HINT
        : /^invalid_scope/.test(reason)
        ? "Name the scopes that this client may have with --scope, which is sent as given."
        : usualHint;
      const isPassing = error instanceof OAuthError && TRY_LATER.includes(error.code);
      throw isPassing ? new Failure("unreachable", message, { hint }) : unauthorized(message, hint);
    };
  }
}
