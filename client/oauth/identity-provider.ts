/** Enterprise-managed authorization: the company's identity provider vouches for its user. */
import type { OAuthTokens } from "@modelcontextprotocol/client";
import { Failure } from "../../failure.ts";
import { claimsOf, readJwt } from "./assertions.ts";
import type { Callback } from "./callback.ts";
import type { Channel } from "./channel.ts";
import { identityProviderFacts } from "./discovery.ts";
import { unauthorized } from "./failures.ts";
import { Issuer, type Visit } from "./issuer.ts";
import type { OAuthOptions } from "./options.ts";
import type { IdpAccount } from "./token-format.ts";

const EXPIRY_MARGIN_MS = 30_000;

export class IdentityProvider {
  readonly issuer: Issuer;
  /** What is stored with the grant. A sign-in or a refresh replaces it. */
  account: IdpAccount;
  /** Why the stored refresh token gave no ID token. */
  refusedRefresh: Failure | undefined;
  readonly #options: OAuthOptions;

  private constructor(issuer: Issuer, account: IdpAccount, options: OAuthOptions) {
    this.issuer = issuer;
    this.account = account;
    this.#options = options;
  }

  static async discover(
    account: IdpAccount,
    channel: Channel,
    options: OAuthOptions,
    isLenient: boolean,
  ): Promise<IdentityProvider> {
    const facts = await channel.steps.run(
      "issuer metadata",
      () => identityProviderFacts(account.url, channel, isLenient),
      ({ url }) => `${url} is the identity provider.`,
    );
    return new IdentityProvider(
      new Issuer(facts, channel, options.trace.secrets),
      account,
      options,
    );
  }

  /** The ID token that the user gives, or that of the last sign-in while it lasts. */
  currentIdToken(): string | undefined {
    const { idToken, idTokenFile } = this.account;
    if (!idToken) return readJwt(idTokenFile, "MCP_ID_TOKEN", this.#options);
    const lasts = (claimsOf(idToken)?.exp ?? 0) * 1000 > Date.now() + EXPIRY_MARGIN_MS;
    return lasts ? idToken : undefined;
  }

  /** Gives a new ID token, if the provider does. */
  async refresh(refreshToken: string): Promise<string | undefined> {
    try {
      return this.#take(await this.issuer.refresh(this.account.client, refreshToken, undefined));
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "unauthorized") throw error;
      this.refusedRefresh = error;
      return undefined;
    }
  }

  /** Single sign-on by OpenID Connect. Gives the ID token. */
  async signIn(
    callback: Callback,
    callbackPort: number | undefined,
    visit: Visit,
  ): Promise<string> {
    const { url, metadata } = this.issuer;
    const scope = metadata.scopes_supported?.includes("offline_access")
      ? "openid offline_access"
      : "openid";
    const client = { ...this.account.client, callbackPort };
    this.account = { url: this.account.url, client };
    const idToken = this.#take(await this.issuer.signIn(client, scope, callback, visit));
    if (idToken) return idToken;
    throw unauthorized(
      `${url} issued no ID token.`,
      "Allow the client of --idp-client-id the scope openid.",
    );
  }

  #take({ id_token, refresh_token: refreshToken }: OAuthTokens): string | undefined {
    this.account = { ...this.account, idToken: id_token ?? this.account.idToken, refreshToken };
    for (const secret of [id_token, refreshToken]) this.#options.trace.secrets.add(secret ?? "");
    return id_token;
  }
}
