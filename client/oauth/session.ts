import { Failure, messageOf } from "../../failure.ts";
import type { HttpRequest, HttpResponse, HttpSend } from "../../transport/http.ts";
import type { Authorizer } from "../../transport/target.ts";
import type { PauseTimeout } from "../../transport/transport.ts";
import type { ProvingSend } from "./dpop.ts";
import { OAuthFailure, unauthorized } from "./failures.ts";
import { hasExpired, hideSecrets, serves, suits } from "./grant.ts";
import type { OAuthOptions } from "./options.ts";
import type { Need, Renewed } from "./renewal.ts";
import type { Grant } from "./token-format.ts";

/** Requests that overlap share one look at the token file for this long. */
const SHARED_LOOK_MS = 20;
const MAX_RETRIES = 3;

function isChallenge({ status, headers }: HttpResponse): boolean {
  return status === 401 ||
    status === 403 && /\berror="?insufficient_scope/.test(headers.get("www-authenticate") ?? "");
}

/** The optional stream of Streamable HTTP, and its goodbye, are not worth a person's time. */
function isIncidental({ method, headers }: HttpRequest): boolean {
  return method === "DELETE" || method === "GET" && "mcp-protocol-version" in headers;
}

/** Holds the token for one server, and gets a new one when it is refused. */
export class OAuthSession {
  readonly #options: OAuthOptions;
  readonly #closed = new AbortController();
  #grant: Grant | undefined;
  #loading: Promise<void> | undefined;
  #loadedRevision: string | undefined;
  #underWay = 0;
  #lookedAt = -Infinity;
  #renewing: Promise<Renewed | undefined> | undefined;
  /** It outlasts a refresh, since it knows the server's nonce. */
  #proving: { key: string; send: Promise<ProvingSend> } | undefined;
  /** `initialize` follows a probe that was refused, and must not start a second sign-in. */
  #probeFailure: Failure | undefined;

  constructor(options: OAuthOptions) {
    this.#options = options;
  }

  get grant(): Grant | undefined {
    return this.#grant;
  }

  readonly authorize: Authorizer = (send, pause) => (request) => {
    this.#underWay++;
    const sending = this.#send(request, send, pause).finally(() => this.#underWay--);
    if (request.headers["mcp-method"] !== "server/discover") return sending;
    sending.catch((error) => error instanceof OAuthFailure && (this.#probeFailure = error));
    return sending;
  };

  async #send(request: HttpRequest, send: HttpSend, pause: PauseTimeout): Promise<HttpResponse> {
    const { serverUrl, loginCommand } = this.#options;
    const probeFailure = this.#probeFailure;
    this.#probeFailure = undefined;
    // By origin, because the old transport posts to another path than the one it listens on.
    const isOurs = request.url === serverUrl ||
      new URL(request.url).origin === new URL(serverUrl).origin;
    if (!isOurs || "authorization" in request.headers) return await send(request);
    await this.#options.tokens.saveUnsaved().catch(() => {});
    await this.#followFile();
    if (this.#grant && hasExpired(this.#grant)) await pause(this.#renew(send, { quiet: true }));

    const quiet = isIncidental(request);
    let issued: string | undefined;
    for (let retries = 0;; retries++) {
      const token = this.#grant?.accessToken;
      const response = await this.#sendWithToken(request, send);
      if (!isChallenge(response)) return response;
      if (probeFailure) throw probeFailure;
      const isFutile = retries === MAX_RETRIES ||
        response.status === 401 && token !== undefined && token === issued;
      if (isFutile && quiet) return response;
      if (isFutile) {
        throw unauthorized(
          `${serverUrl} refuses a token that ${this.#grant?.issuer} has just issued for it.`,
          `Check the issuer, audience and scopes that the server expects (--oauth-resource sets the audience), or run: ${loginCommand()}`,
          [`HTTP ${response.status} ${response.headers.get("www-authenticate") ?? ""}`],
        );
      }
      // Another request may have renewed the token in the meantime.
      if (token === this.#grant?.accessToken) {
        const renewed = await pause(this.#renew(send, { refusal: response, quiet }));
        if (!renewed && quiet) return response;
        if (renewed?.isNew) issued = renewed.grant.accessToken;
      }
    }
  }

  async #sendWithToken(request: HttpRequest, send: HttpSend): Promise<HttpResponse> {
    if (!this.#grant) return await send(request);
    const { accessToken, dpopKey, isDpopBound } = this.#grant;
    if (!dpopKey || !isDpopBound) {
      const headers = { ...request.headers, authorization: `Bearer ${accessToken}` };
      return await send({ ...request, headers });
    }
    const key = JSON.stringify(dpopKey, Object.keys(dpopKey).sort());
    if (this.#proving?.key !== key) {
      this.#proving = { key, send: import("./dpop.ts").then((dpop) => dpop.provingWith(dpopKey)) };
    }
    return await (await this.#proving.send)(request, accessToken, send);
  }

  /** Signs in although the server has not asked yet. Does nothing if it offers no OAuth. */
  async signInUnprompted(send: HttpSend): Promise<void> {
    await this.#renew(send, { quiet: false });
  }

  /** Ends a sign-in, but waits for a token request: its reply may hold the only valid token. */
  async close(): Promise<void> {
    this.#closed.abort(new Failure("interrupted", "Interrupted."));
    await this.#renewing?.catch(() => {});
    const { tokens, warn, loginCommand } = this.#options;
    await tokens.saveUnsaved().catch((error) =>
      warn(`${messageOf(error)} If the next command is refused, run: ${loginCommand()}`)
    );
  }

  /** A process that lasts must notice another command's login or logout. */
  #followFile(): Promise<void> | undefined {
    if (this.#options.fresh) return undefined;
    const now = performance.now();
    if (this.#underWay > 1 && now - this.#lookedAt < SHARED_LOOK_MS) return this.#loading;
    this.#lookedAt = now;
    const revision = this.#options.tokens.revision();
    if (revision !== this.#loadedRevision) this.#loading = this.#load(this.#loading);
    this.#loadedRevision = revision;
    return this.#loading;
  }

  async #load(earlier: Promise<void> | undefined): Promise<void> {
    const { tokens, serverUrl, settings, trace, warn } = this.#options;
    await earlier;
    // A server that needs no token is not kept from working by a file that cannot be read.
    const grants = await tokens.read().catch((error) => {
      warn(`No stored token is sent. ${messageOf(error)}`);
    });
    if (!grants) return;
    const own = grants.filter((grant) => serves(grant, serverUrl));
    const suitable = own.find((grant) => suits(grant, settings));
    if (suitable) hideSecrets(suitable, trace.secrets);
    // A login as another client than this one is no reason to give up its token.
    if (suitable || own.length === 0) this.#grant = suitable;
  }

  /** Requests that are refused together share one renewal, and so one browser window. */
  #renew(send: HttpSend, need: Omit<Need, "held">): Promise<Renewed | undefined> {
    return this.#renewing ??= (async () => {
      try {
        const { renew } = await import("./renew.ts");
        const held = this.#grant;
        const renewed = await renew({ ...need, held }, this.#options, send, this.#closed.signal);
        // Without this, every later request would try again to renew what has run out for good.
        this.#grant = renewed?.grant ?? (held && { ...held, expiresAt: undefined });
        return renewed;
      } catch (error) {
        throw error instanceof Failure ? new OAuthFailure(error.code, error.message, error) : error;
      } finally {
        this.#renewing = undefined;
      }
    })();
  }
}
