/** Gets a token by the cheapest way that works: from the file, by refresh, or by signing in. */
import {
  computeScopeUnion,
  isStrictScopeSuperset,
  type OAuthTokens,
} from "@modelcontextprotocol/client";
import { Failure } from "../../failure.ts";
import type { HttpResponse } from "../../transport/http.ts";
import { Callback } from "./callback.ts";
import { assertSecure } from "./channel.ts";
import { unauthorized } from "./failures.ts";
import { endpointKey, hasExpired, hideSecrets, serves, suits } from "./grant.ts";
import type { Issuer } from "./issuer.ts";
import type { Allowances, OAuthOptions } from "./options.ts";
import type { Grant, OAuthClient } from "./token-format.ts";

const MAX_EXPIRY_MARGIN_S = 30;

export interface Need {
  /** The grant that has run out or was refused. */
  held?: Grant;
  /** The server's 401 or 403, if it came to that. */
  refusal?: HttpResponse;
  /** Gives up where it would take a person. */
  quiet: boolean;
}

export interface Renewed {
  grant: Grant;
  /** False for a token that another command had stored. */
  isNew: boolean;
}

type Key = Pick<Grant, "issuer" | "resource" | "resourceMetadataUrl"> & Allowances;
type Terms = Pick<Grant, "flow" | "client" | "scope" | "isScopeGiven" | "grantedScope">;
type Write = (grants: Grant[]) => void;

/** A sign-in that takes a person. */
interface Plan extends Pick<Grant, "scope" | "isScopeGiven"> {
  client?: OAuthClient;
  /** It asks for more than a plain `login` would. */
  isWider: boolean;
}

export class Renewal {
  readonly #options: OAuthOptions;
  readonly #issuer: Issuer;
  readonly #signal: AbortSignal;
  readonly #key: Key;
  #refusedRefresh: Failure | undefined;

  constructor(options: OAuthOptions, issuer: Issuer, key: Key, signal: AbortSignal) {
    this.#options = options;
    this.#issuer = issuer;
    this.#key = key;
    this.#signal = signal;
  }

  /** `wanted` is the scope that the server names or lists. */
  async run({ held, refusal, quiet }: Need, wanted?: string): Promise<Renewed | undefined> {
    const { tokens, settings, fresh, serverUrl, trace } = this.#options;
    const isStepUp = refusal?.status === 403;
    const ours = held && this.#isOurs(held) ? held : undefined;
    if (isStepUp && ours && !isStrictScopeSuperset(wanted, ours.scope)) {
      if (quiet) return undefined;
      throw unauthorized(
        `${serverUrl} wants ${
          wanted ? `the scope "${wanted}"` : "a scope that it does not name"
        }, and the token was not granted it.`,
        `Get that permission for the account, then run: ${
          this.#options.loginCommand(
            ours.flow === "client_credentials" ? ours.scope : this.#scopeToAsk(ours),
          )
        }`,
      );
    }
    const needed = isStepUp ? wanted : undefined;

    // The lock spans the refresh, since a refresh token may be good for one use only.
    const outcome = await tokens.exclusively(this.#signal, async (grants, write) => {
      const stored = grants.find((grant) => this.#isOurs(grant));
      if (stored) hideSecrets(stored, trace.secrets);
      this.#assertSameIssuer(grants);
      const usable = stored && suits(stored, settings) && (!fresh || held) ? stored : undefined;
      if (usable && !isStrictScopeSuperset(needed, usable.scope)) {
        const renewed = await this.#reuse(usable, held, grants, write);
        if (renewed) return renewed;
      }
      const earlier = computeScopeUnion(ours?.scope, usable?.scope, settings.scope);
      const isScopeGiven = settings.scope ? true : (usable ?? ours)?.isScopeGiven;
      const scope = computeScopeUnion(earlier, isScopeGiven ? needed : wanted);
      const flow = settings.clientCredentials ? "client_credentials" : usable?.flow;
      const client = this.#knownClient(stored, flow);
      if (flow !== "client_credentials" || !client) {
        return { client, scope, isScopeGiven, isWider: isStepUp || earlier !== undefined };
      }
      const issued = await this.#issuer.clientCredentials(client, scope);
      return this.#keep(issued, { flow, client, scope, isScopeGiven }, grants, write);
    });
    if ("grant" in outcome) return outcome;
    return quiet ? undefined : await this.#signIn(outcome);
  }

  #isOurs({ issuer, resource }: Grant): boolean {
    return issuer === this.#key.issuer && resource === this.#key.resource;
  }

  /** A server must not draw a client's secret to another issuer just by naming it. */
  #assertSameIssuer(grants: Grant[]): void {
    const { serverUrl, settings } = this.#options;
    const before = grants.find((grant) => serves(grant, serverUrl));
    if (!before || before.issuer === this.#key.issuer || before.client.id !== settings.clientId) {
      return;
    }
    throw unauthorized(
      `The client ${before.client.id} belongs to ${before.issuer}, but the server now names ${this.#key.issuer}.`,
      "If that is right, run mcplab logout for this server, and log in with a client of the new one.",
    );
  }

  async #reuse(
    stored: Grant,
    held: Grant | undefined,
    grants: Grant[],
    write: Write,
  ): Promise<Renewed | undefined> {
    const { serverUrl, settings, tokens, warn } = this.#options;
    if (stored.accessToken !== held?.accessToken && !hasExpired(stored)) {
      const grant = serves(stored, serverUrl) ? stored : this.#store(stored, grants, write);
      return { grant, isNew: false };
    }
    if (!stored.refreshToken) return undefined;
    const client = {
      ...stored.client,
      ...settings.clientId ? this.#knownClient(stored, stored.flow) : {},
    };
    // The issuer may end the old refresh token, so there must be room for the new one first.
    using room = tokens.reserveRoom(warn);
    try {
      const scope = stored.grantedScope ?? stored.scope;
      const issued = await this.#issuer.refresh(client, stored.refreshToken, scope);
      return this.#keep(issued, { ...stored, client }, grants, room.write);
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "unauthorized") throw error;
      this.#refusedRefresh = error;
      return undefined;
    }
  }

  /** The client that the user names now, or named for the last sign-in. */
  #knownClient(
    stored: Grant | undefined,
    flow: Grant["flow"] | undefined,
  ): OAuthClient | undefined {
    const { clientId, clientSecret, clientKey, clientMetadataUrl } = this.#options.settings;
    const last = stored?.client.origin === "dynamic" ? undefined : stored?.client;
    if (clientId) {
      const proof = clientSecret || clientKey ? { secret: clientSecret, keyFile: clientKey } : {};
      return { ...last?.id === clientId ? last : {}, origin: "given", id: clientId, ...proof };
    }
    if (clientMetadataUrl && this.#issuer.metadata.client_id_metadata_document_supported) {
      return { origin: "document", id: clientMetadataUrl };
    }
    return stored?.flow === (flow ?? "authorization_code") ? last : undefined;
  }

  /** A refresh token takes `offline_access`, but a scope that the user gave is sent as given. */
  #scopeToAsk({ scope, isScopeGiven }: Pick<Grant, "scope" | "isScopeGiven">): string | undefined {
    const isOffered = this.#issuer.metadata.scopes_supported?.includes("offline_access");
    return scope && isOffered && !isScopeGiven ? computeScopeUnion(scope, "offline_access") : scope;
  }

  async #signIn(plan: Plan): Promise<Renewed> {
    const { client: known, scope, isScopeGiven, isWider } = plan;
    const { serverUrl, settings, tokens, visit, loginCommand, warn } = this.#options;
    const asked = this.#scopeToAsk(plan);
    const refused = this.#refusedRefresh;
    const { url, metadata } = this.#issuer;
    this.#issuer.checkPkce(this.#key.oauthLenient === true);
    if (!known && !metadata.registration_endpoint) {
      const document = metadata.client_id_metadata_document_supported
        ? " (or --client-metadata-url URL)"
        : "";
      throw unauthorized(
        `${serverUrl} wants authorization, and ${url} does not let a client register itself.`,
        `Register one there for http://localhost:PORT/callback, then run: ${loginCommand()} --callback-port PORT --client-id ID${document}`,
      );
    }
    if (!visit) {
      throw unauthorized(
        `${serverUrl} wants authorization${
          scope ? ` for "${scope}"` : ""
        }, and there is no terminal to sign in from.`,
        `Run: ${loginCommand(isWider ? asked : undefined)}`,
        refused && [refused.message, ...refused.details],
      );
    }
    assertSecure(metadata.authorization_endpoint, serverUrl);
    if (refused) warn(refused.message);
    const callbackPort = settings.callbackPort ?? known?.callbackPort;
    await using callback = new Callback(callbackPort);
    // An old registration is never reused: a server that has forgotten it tells only the browser.
    const client = { ...known ?? await this.#issuer.register(callback.url, asked), callbackPort };
    const issued = await this.#issuer.signIn(client, asked, callback, (page) => {
      this.#signal.throwIfAborted();
      visit(page.href);
      return callback.result(this.#signal);
    });
    const grantedScope = issued.scope ?? asked;
    const terms = {
      flow: "authorization_code",
      client,
      scope,
      isScopeGiven,
      grantedScope,
    } as const;
    return await tokens.exclusively(
      this.#signal,
      (grants, write) => this.#keep(issued, terms, grants, write),
    );
  }

  #keep(issued: OAuthTokens, terms: Terms, grants: Grant[], write: Write): Renewed {
    const { access_token: accessToken, refresh_token: refreshToken, expires_in: life = 0 } = issued;
    const seconds = life - Math.min(life / 10, MAX_EXPIRY_MARGIN_S);
    const grant = {
      ...terms,
      ...this.#key,
      servers: [],
      accessToken,
      refreshToken,
      expiresAt: life > 0 ? Math.round(Date.now() + seconds * 1000) : undefined,
    };
    hideSecrets(grant, this.#options.trace.secrets);
    if (!/^[!-~]+$/.test(accessToken) || /^dpop$/i.test(issued.token_type)) {
      throw unauthorized(
        `${this.#issuer.url} issued a token that cannot be sent as a bearer token.`,
        "Have it issue plain bearer tokens to this client.",
      );
    }
    return { grant: this.#store(grant, grants, write), isNew: true };
  }

  /** Makes `grant` the one for this server, in place of any other. */
  #store(grant: Grant, grants: Grant[], write: Write): Grant {
    const server = endpointKey(this.#options.serverUrl);
    const known = grants.find((other) => this.#isOurs(other))?.servers ?? [];
    const kept = { ...grant, servers: [...new Set([...known, server])] };
    const others = grants.filter((other) => !this.#isOurs(other))
      .map((other) => ({ ...other, servers: other.servers.filter((one) => one !== server) }));
    write([...others.filter(({ servers }) => servers.length > 0), kept]);
    return kept;
  }
}
