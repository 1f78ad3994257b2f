/** Gets a token by the cheapest way that works: from the file, by refresh, or by signing in. */
import {
  computeScopeUnion,
  isStrictScopeSuperset,
  type OAuthTokens,
} from "@modelcontextprotocol/client";
import { Failure } from "../../failure.ts";
import type { HttpResponse } from "../../transport/http.ts";
import { Callback } from "./callback.ts";
import { assertSecure, type Channel } from "./channel.ts";
import { unauthorized } from "./failures.ts";
import { assertionSource, endpointKey, hasExpired, hideSecrets, serves, suits } from "./grant.ts";
import type { IdentityProvider } from "./identity-provider.ts";
import { isDpopBound, type Issuer, type Visit } from "./issuer.ts";
import type { Allowances, OAuthOptions } from "./options.ts";
import type { AssertionSource, DpopKey, Grant, OAuthClient } from "./token-format.ts";

const MAX_EXPIRY_MARGIN_S = 30;
const NO_CLIENT: OAuthClient = { origin: "given", id: "" };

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

/** What the server and its issuer ask for. */
interface Demands {
  /** The scope that the server names or lists. */
  scope?: string;
  needsDpop?: boolean;
  dpopAlgorithms: (string[] | undefined)[];
}

type Key = Pick<Grant, "issuer" | "resource" | "resourceMetadataUrl"> & Allowances;
type Terms = Pick<
  Grant,
  "flow" | "assertion" | "client" | "scope" | "isScopeGiven" | "grantedScope"
>;
type Write = (grants: Grant[]) => void;

interface Issued {
  issued: OAuthTokens;
  terms: Terms;
}

/** A sign-in that takes a person. */
interface Plan extends Pick<Grant, "scope" | "isScopeGiven"> {
  client?: OAuthClient;
  /** It asks for more than a plain `login` would. */
  isWider: boolean;
  /** The person signs in there, and not at the issuer. */
  idp?: IdentityProvider;
}

export class Renewal {
  readonly #options: OAuthOptions;
  readonly #issuer: Issuer;
  readonly #channel: Channel;
  readonly #signal: AbortSignal;
  readonly #key: Key;
  #dpopKey: DpopKey | undefined;
  #refusedRefresh: Failure | undefined;

  constructor(
    options: OAuthOptions,
    issuer: Issuer,
    key: Key,
    channel: Channel,
    signal: AbortSignal,
  ) {
    this.#options = options;
    this.#issuer = issuer;
    this.#key = key;
    this.#channel = channel;
    this.#signal = signal;
  }

  async run({ held, refusal, quiet }: Need, demands: Demands): Promise<Renewed | undefined> {
    const wanted = demands.scope;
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
    const outcome = await tokens.exclusively(
      this.#signal,
      async (grants, write): Promise<Renewed | Plan> => {
        const stored = grants.find((grant) => this.#isOurs(grant));
        if (stored) hideSecrets(stored, trace.secrets);
        this.#assertSameIssuer(grants);
        const usable = stored && suits(stored, settings) && (!fresh || held) ? stored : undefined;
        if (settings.dpop || demands.needsDpop || stored?.dpopKey) {
          const { dpopSession, newDpopKey } = await import("./dpop.ts");
          this.#dpopKey = usable?.dpopKey ?? await newDpopKey(demands.dpopAlgorithms);
          this.#issuer.useDpop(await dpopSession(this.#dpopKey));
        }
        if (usable && !isStrictScopeSuperset(needed, usable.scope)) {
          const renewed = await this.#reuse(usable, held, grants, write);
          if (renewed) return renewed;
        }
        const earlier = computeScopeUnion(ours?.scope, usable?.scope, settings.scope);
        const isScopeGiven = settings.scope ? true : (usable ?? ours)?.isScopeGiven;
        const scope = computeScopeUnion(earlier, isScopeGiven ? needed : wanted);
        const source = assertionSource(this.#options, stored, usable);
        const flow = settings.clientCredentials || source ? "client_credentials" : usable?.flow;
        const client = this.#knownClient(stored, flow);
        const plan = { client, scope, isScopeGiven, isWider: isStepUp || earlier !== undefined };
        if (source) return await this.#useAssertion(source, plan, grants, write);
        if (flow !== "client_credentials" || !client) return plan;
        const issued = await this.#issuer.clientCredentials(client, scope);
        return this.#keep(issued, { flow, client, scope, isScopeGiven }, grants, write);
      },
    );
    if ("grant" in outcome) return outcome;
    if (quiet) return undefined;
    const { issued, terms } = outcome.idp
      ? await this.#signInAtIdp(outcome.idp, outcome)
      : await this.#signIn(outcome);
    return await tokens.exclusively(
      this.#signal,
      (grants, write) => this.#keep(issued, terms, grants, write),
    );
  }

  get #isLenient(): boolean {
    return this.#key.oauthLenient === true;
  }

  #isOurs({ issuer, resource }: Grant): boolean {
    return issuer === this.#key.issuer && resource === this.#key.resource;
  }

  /** A server must not draw a client's secret or a JWT to another issuer just by naming it. */
  #assertSameIssuer(grants: Grant[]): void {
    const { serverUrl, settings } = this.#options;
    const before = grants.find((grant) => serves(grant, serverUrl));
    if (!before || before.issuer === this.#key.issuer) return;
    const isSameClient = before.client.id === settings.clientId;
    if (!isSameClient && !(before.assertion && settings.jwtBearer)) return;
    throw unauthorized(
      `${
        isSameClient ? `The client ${before.client.id}` : "The JWT"
      } belongs to ${before.issuer}, but the server now names ${this.#key.issuer}.`,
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

  /** Gives the plan back if it takes a person to get an ID token. */
  async #useAssertion(
    source: AssertionSource,
    plan: Plan,
    grants: Grant[],
    write: Write,
  ): Promise<Renewed | Plan> {
    const options = this.#options;
    if (!source.idp) {
      const { workloadJwt } = await import("./assertions.ts");
      const jwt = workloadJwt(source.file, this.#issuer, options, this.#isLenient);
      const { issued, terms } = await this.#presentJwt(jwt, source, plan);
      return this.#keep(issued, terms, grants, write);
    }
    options.trace.secrets.add(source.idp.client.secret ?? "");
    const { IdentityProvider } = await import("./identity-provider.ts");
    const idp = await IdentityProvider.discover(
      source.idp,
      this.#channel,
      options,
      this.#isLenient,
    );
    let idToken = idp.currentIdToken();
    if (!idToken && source.idp.refreshToken) {
      // The new refresh token is stored at once, since the steps after this one may fail.
      using room = options.tokens.reserveRoom(options.warn);
      idToken = await idp.refresh(source.idp.refreshToken);
      const assertion = { idp: idp.account };
      room.write(grants.map((grant) => this.#isOurs(grant) ? { ...grant, assertion } : grant));
      this.#refusedRefresh = idp.refusedRefresh;
    }
    if (!idToken) return { ...plan, idp };
    const { issued, terms } = await this.#presentIdToken(idToken, idp, plan);
    return this.#keep(issued, terms, grants, write);
  }

  async #presentIdToken(idToken: string, idp: IdentityProvider, plan: Plan): Promise<Issued> {
    const { resource, oauthResource = "none" } = this.#key;
    const idJag = await idp.issuer.exchangeIdToken(idp.account.client, {
      idToken,
      audience: this.#issuer.metadata.issuer,
      // The exchange has to name one.
      resource: oauthResource === "none" ? resource : oauthResource,
      scope: plan.scope,
    });
    return await this.#presentJwt(idJag, { idp: idp.account }, plan);
  }

  async #presentJwt(jwt: string, assertion: AssertionSource, plan: Plan): Promise<Issued> {
    const { client = NO_CLIENT, scope, isScopeGiven } = plan;
    const issued = await this.#issuer.jwtBearer(client, jwt, this.#key.resource, scope);
    return {
      issued,
      terms: { flow: "client_credentials", assertion, client, scope, isScopeGiven },
    };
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

  async #signIn(plan: Plan): Promise<Issued> {
    const { client: known, scope, isScopeGiven } = plan;
    const { serverUrl, settings, loginCommand } = this.#options;
    const asked = this.#scopeToAsk(plan);
    const { url, metadata } = this.#issuer;
    this.#issuer.checkPkce(this.#isLenient);
    if (!known && !metadata.registration_endpoint) {
      const document = metadata.client_id_metadata_document_supported
        ? " (or --client-metadata-url URL)"
        : "";
      throw unauthorized(
        `${serverUrl} wants authorization, and ${url} does not let a client register itself.`,
        `Register one there for http://localhost:PORT/callback, then run: ${loginCommand()} --callback-port PORT --client-id ID${document}`,
      );
    }
    const callbackPort = settings.callbackPort ?? known?.callbackPort;
    const open = this.#browserFor(this.#issuer, plan, asked);
    await using callback = new Callback(callbackPort);
    // An old registration is never reused: a server that has forgotten it tells only the browser.
    const client = { ...known ?? await this.#issuer.register(callback.url, asked), callbackPort };
    const issued = await this.#issuer.signIn(client, asked, callback, open(callback));
    const grantedScope = issued.scope ?? asked;
    return {
      issued,
      terms: { flow: "authorization_code", client, scope, isScopeGiven, grantedScope },
    };
  }

  async #signInAtIdp(idp: IdentityProvider, plan: Plan): Promise<Issued> {
    idp.issuer.checkPkce(this.#isLenient);
    const callbackPort = this.#options.settings.callbackPort ?? idp.account.client.callbackPort;
    const open = this.#browserFor(idp.issuer, plan, plan.scope);
    await using callback = new Callback(callbackPort);
    const idToken = await idp.signIn(callback, callbackPort, open(callback));
    return await this.#presentIdToken(idToken, idp, plan);
  }

  /** Fails, before a port is opened or a client registered, if nobody can visit the sign-in page. */
  #browserFor(
    { metadata }: Issuer,
    { scope, isWider }: Plan,
    asked: string | undefined,
  ): (callback: Callback) => Visit {
    const { serverUrl, visit, loginCommand, warn } = this.#options;
    const refused = this.#refusedRefresh;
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
    return (callback) => (page) => {
      this.#signal.throwIfAborted();
      visit(page.href);
      return callback.result(this.#signal);
    };
  }

  #keep(issued: OAuthTokens, terms: Terms, grants: Grant[], write: Write): Renewed {
    const { access_token: accessToken, refresh_token: refreshToken, expires_in: life = 0 } = issued;
    const seconds = life - Math.min(life / 10, MAX_EXPIRY_MARGIN_S);
    const grant = {
      ...terms,
      ...this.#key,
      servers: [],
      dpopKey: this.#dpopKey,
      isDpopBound: isDpopBound(issued) || undefined,
      accessToken,
      refreshToken,
      expiresAt: life > 0 ? Math.round(Date.now() + seconds * 1000) : undefined,
    };
    hideSecrets(grant, this.#options.trace.secrets);
    const { url } = this.#issuer;
    if (!/^[!-~]+$/.test(accessToken)) {
      throw unauthorized(
        `${url} issued a token that cannot be sent in a header.`,
        "Have it issue tokens of printable ASCII characters, with no spaces.",
      );
    }
    if (grant.isDpopBound && !grant.dpopKey) {
      throw unauthorized(`${url} issued a DPoP token, though it was sent no proof.`, "Add --dpop.");
    }
    if (grant.dpopKey && !grant.isDpopBound) {
      this.#options.warn(`${url} was asked for a DPoP token, and issued a bearer token.`);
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
