/** Gets a token by the cheapest way that works: from the file, by refresh, or by signing in. */
import {
  computeScopeUnion,
  extractWWWAuthenticateParams,
  isStrictScopeSuperset,
  type OAuthTokens,
} from "@modelcontextprotocol/client";
import { Failure } from "../../failure.ts";
import { quote } from "../../transport/failures.ts";
import { bodyText, type HttpResponse, type HttpSend, toResponse } from "../../transport/http.ts";
import { Callback } from "./callback.ts";
import { assertSecure, oauthFetch } from "./channel.ts";
import { discover } from "./discovery.ts";
import { unauthorized } from "./failures.ts";
import { endpointKey, hasExpired, hideSecrets, serves, suits } from "./grant.ts";
import { Issuer } from "./issuer.ts";
import type { OAuthOptions } from "./options.ts";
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

type Key = Pick<Grant, "issuer" | "resource" | "resourceMetadataUrl">;
type Terms = Pick<Grant, "flow" | "client" | "scope">;
type Write = (grants: Grant[]) => void;

class Renewal {
  readonly #options: OAuthOptions;
  readonly #issuer: Issuer;
  readonly #signal: AbortSignal;
  readonly #key: Key;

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
        `Get that permission for the account, then run: ${this.#options.loginCommand(ours.scope)}`,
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
      const scope = computeScopeUnion(earlier, settings.scope ? needed : wanted);
      const flow = settings.clientCredentials ? "client_credentials" : usable?.flow;
      const client = this.#knownClient(stored, flow);
      if (flow !== "client_credentials" || !client) {
        return { client, scope, isWider: isStepUp || earlier !== undefined };
      }
      const issued = await this.#issuer.clientCredentials(client, scope);
      return this.#keep(issued, { flow, client, scope }, grants, write);
    });
    if ("grant" in outcome) return outcome;
    return quiet ? undefined : await this.#signIn(outcome.client, outcome.scope, outcome.isWider);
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
    const { serverUrl, settings } = this.#options;
    if (stored.accessToken !== held?.accessToken && !hasExpired(stored)) {
      const grant = serves(stored, serverUrl) ? stored : this.#store(stored, grants, write);
      return { grant, isNew: false };
    }
    if (!stored.refreshToken) return undefined;
    const client = {
      ...stored.client,
      ...settings.clientId ? this.#knownClient(stored, stored.flow) : {},
    };
    const issued = await this.#issuer.refresh(client, stored.refreshToken);
    return issued && this.#keep(issued, { ...stored, client }, grants, write);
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

  async #signIn(
    known: OAuthClient | undefined,
    scope: string | undefined,
    isWider: boolean,
  ): Promise<Renewed> {
    const { serverUrl, settings, tokens, visit, loginCommand } = this.#options;
    const { url, metadata } = this.#issuer;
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
        `Run: ${loginCommand(isWider ? scope : undefined)}`,
      );
    }
    assertSecure(metadata.authorization_endpoint, serverUrl);
    const mayLast = scope && metadata.scopes_supported?.includes("offline_access");
    const asked = mayLast ? computeScopeUnion(scope, "offline_access") : scope;
    const callbackPort = settings.callbackPort ?? known?.callbackPort;
    await using callback = new Callback(callbackPort);
    // An old registration is never reused: a server that has forgotten it tells only the browser.
    const client = { ...known ?? await this.#issuer.register(callback.url, asked), callbackPort };
    const issued = await this.#issuer.signIn(client, asked, callback, (page) => {
      this.#signal.throwIfAborted();
      visit(page.href);
      return callback.result(this.#signal);
    });
    const terms = { flow: "authorization_code", client, scope } as const;
    return await tokens.exclusively(
      this.#signal,
      (grants, write) => this.#keep(issued, terms, grants, write),
    );
  }

  #keep(issued: OAuthTokens, terms: Terms, grants: Grant[], write: Write): Renewed {
    const { access_token: accessToken, refresh_token: refreshToken, expires_in: life = 0 } = issued;
    const seconds = life - Math.min(life / 10, MAX_EXPIRY_MARGIN_S);
    const grant = {
      ...this.#key,
      ...terms,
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

export async function renew(
  need: Need,
  options: OAuthOptions,
  send: HttpSend,
  signal: AbortSignal,
): Promise<Renewed | undefined> {
  const { refusal, held, quiet } = need;
  const { serverUrl, trace } = options;
  const challenge = refusal ? extractWWWAuthenticateParams(toResponse(refusal)) : {};
  const resourceMetadataUrl = refusal
    ? challenge.resourceMetadataUrl?.href
    : held?.resourceMetadataUrl;
  const fetchFn = oauthFetch(send, options, signal);
  const found = await discover(serverUrl, resourceMetadataUrl, fetchFn).catch((error) => {
    if (!refusal || !(error instanceof Failure) || error.code !== "unreachable") throw error;
    throw unauthorized(
      `${serverUrl} wants authorization, and its OAuth metadata could not be read.`,
      "Correct the address that the server names, or send a token with -H 'Authorization: Bearer …'.",
      [error.message],
    );
  });
  if (!found) {
    if (!refusal || quiet) return undefined;
    const evidence = [refusal.headers.get("www-authenticate"), bodyText(refusal).trim()];
    throw unauthorized(
      `${serverUrl} answered HTTP ${refusal.status}, and publishes no OAuth metadata.`,
      "Send its token or key with -H, as in -H 'Authorization: Bearer …'.",
      evidence.flatMap((text) => text ? [quote(trace.secrets.redactText(text))] : []),
    );
  }
  const issuer = new Issuer(found, fetchFn, trace.secrets);
  const key = {
    issuer: issuer.url,
    resource: found.resource ?? endpointKey(serverUrl),
    resourceMetadataUrl,
  };
  return await new Renewal(options, issuer, key, signal).run(need, challenge.scope ?? found.scopes);
}
