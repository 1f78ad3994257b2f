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
  refreshAuthorization,
  registerClient,
  selectClientAuthMethod,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import { createPrivateKey } from "node:crypto";
import { Failure, usage } from "../../failure.ts";
import { readTextFile } from "../../system/text-file.ts";
import type { Secrets } from "../../trace/secrets.ts";
import { VERSION } from "../../version.ts";
import type { Callback } from "./callback.ts";
import { reasonOf } from "./channel.ts";
import type { Discovery } from "./discovery.ts";
import { unauthorized } from "./failures.ts";
import type { Grant, OAuthClient } from "./token-format.ts";

const TRY_LATER = ["server_error", "temporarily_unavailable", "too_many_requests"];
const ALGORITHMS: Record<string, string> = {
  rsa: "RS256",
  prime256v1: "ES256",
  secp384r1: "ES384",
  secp521r1: "ES512",
};

function signerFor({ id, keyFile }: OAuthClient): AddClientAuthentication | undefined {
  if (keyFile === undefined) return undefined;
  const text = readTextFile(keyFile);
  try {
    const key = createPrivateKey(text);
    const alg = ALGORITHMS[key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? ""];
    const privateKey = String(key.export({ type: "pkcs8", format: "pem" }));
    if (alg) return createPrivateKeyJwtAuth({ issuer: id, subject: id, privateKey, alg });
  } catch { /* The failure below covers it. */ }
  throw usage(
    `${keyFile} is not an RSA or EC private key.`,
    "Give a PEM file without a passphrase.",
  );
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

/** The requests to one authorization server, about one resource. */
export class Issuer {
  readonly url: string;
  readonly metadata: AuthorizationServerMetadata;
  readonly #resource: string | undefined;
  readonly #fetch: FetchLike;
  readonly #secrets: Secrets;

  constructor({ metadata, resource }: Discovery, fetchFn: FetchLike, secrets: Secrets) {
    this.url = metadata.issuer;
    this.metadata = metadata;
    this.#resource = resource;
    this.#fetch = fetchFn;
    this.#secrets = secrets;
  }

  async register(redirectUri: string, scope: string | undefined): Promise<OAuthClient> {
    // A program on the user's machine is a public client, if the server has such a thing.
    const methods = this.metadata.token_endpoint_auth_methods_supported ?? ["none"];
    const registered = await registerClient(this.url, {
      metadata: this.metadata,
      fetchFn: this.#fetch,
      scope,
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
    }).catch(this.#failing("Registering with", "Register a client there, and give --client-id."));
    const { client_id: id, client_secret: secret, token_endpoint_auth_method } = registered;
    this.#secrets.add(secret ?? "");
    return { origin: "dynamic", id, secret, authMethod: token_endpoint_auth_method };
  }

  /** The authorization code flow with PKCE. `visit` gives what the browser brought back. */
  async signIn(
    client: OAuthClient,
    scope: string | undefined,
    { url: redirectUri, state }: Callback,
    visit: (url: URL) => Promise<URLSearchParams>,
  ): Promise<OAuthTokens> {
    try {
      const request = this.#requestOf(client);
      const { authorizationUrl, codeVerifier } = await startAuthorization(this.url, {
        ...request,
        redirectUrl: redirectUri,
        scope,
        state,
      });
      this.#secrets.add(codeVerifier);
      const result = await visit(authorizationUrl);
      const { code, iss, error = "no code came back", error_description } = Object.fromEntries(
        result,
      );
      this.#secrets.add(code ?? "");
      // Not even the error is believed until it is known to come from this issuer.
      validateAuthorizationResponseIssuer({
        iss,
        expectedIssuer: this.url,
        issParameterSupported:
          this.metadata.authorization_response_iss_parameter_supported === true,
      });
      if (!code) throw new OAuthError(error, error_description ?? error);
      return await exchangeAuthorization(this.url, {
        ...request,
        authorizationCode: code,
        iss,
        codeVerifier,
        redirectUri,
      });
    } catch (error) {
      return this.#failing("Signing in at", "Try again; --trace-full shows each request.")(error);
    }
  }

  clientCredentials(client: OAuthClient, scope: string | undefined): Promise<OAuthTokens> {
    const request = this.#requestOf(client);
    const provider = Object.assign(
      new ClientCredentialsProvider({
        clientId: client.id,
        clientSecret: "",
        expectedIssuer: this.url,
      }),
      {
        clientInformation: () => request.clientInformation,
        addClientAuthentication: request.addClientAuthentication,
      },
    );
    return fetchToken(provider, this.url, { ...request, scope }).catch(
      this.#failing("Getting a token from", "Check the client's id, secret or key, and --scope."),
    );
  }

  /** `undefined` means that the refresh token is dead. A passing fault is thrown instead. */
  async refresh(client: OAuthClient, refreshToken: string): Promise<OAuthTokens | undefined> {
    try {
      return await refreshAuthorization(this.url, { ...this.#requestOf(client), refreshToken });
    } catch (error) {
      if (error instanceof OAuthError && !TRY_LATER.includes(error.code)) return undefined;
      return this.#failing("Refreshing the token at", "Try again later, or log in anew.")(error);
    }
  }

  /** RFC 7009. False if the server has no way to revoke. */
  async revoke({ client, accessToken, refreshToken }: Grant): Promise<boolean> {
    const { metadata, clientInformation, addClientAuthentication } = this.#requestOf(client);
    const endpoint = "revocation_endpoint" in metadata && metadata.revocation_endpoint;
    if (typeof endpoint !== "string") return false;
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
      const { ok, status } = await this.#fetch(endpoint, { method: "POST", headers, body });
      // Many servers revoke refresh tokens only, and let access tokens run out.
      if (!ok && token === (refreshToken ?? accessToken)) {
        throw new Failure("protocol", `${endpoint} answered HTTP ${status}.`);
      }
    }
    return true;
  }

  #requestOf(client: OAuthClient): TokenRequest {
    return {
      metadata: this.metadata,
      resource: this.#resource,
      fetchFn: this.#fetch,
      clientInformation: informationOf(client),
      addClientAuthentication: signerFor(client),
    };
  }

  #failing(doing: string, hint: string): (error: unknown) => never {
    return (error) => {
      if (error instanceof Failure) throw error;
      const message = `${doing} ${this.url} failed: ${reasonOf(error)}.`;
      const isPassing = error instanceof OAuthError && TRY_LATER.includes(error.code);
      throw isPassing ? new Failure("unreachable", message, { hint }) : unauthorized(message, hint);
    };
  }
}
