/** An MCP server behind OAuth, and its strict authorization server, on two loopback ports. */
import { createHash } from "node:crypto";
import { plainReply, resultFor } from "./plain-replies.ts";

export const GIVEN = { id: "by-hand", secret: "s3cret+of/the-given-client" };

type Override = (request: Request) => Response | undefined | Promise<Response | undefined>;

function refuse(error: string, status = 400) {
  return Response.json({ error }, { status });
}

function serve(handler: (request: Request) => Promise<Response>) {
  const stop = new AbortController();
  const options = { hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} };
  const server = Deno.serve(options, handler);
  const close = () => (stop.abort(), server.finished);
  return { origin: `http://127.0.0.1:${server.addr.port}`, close };
}

/** Listing takes the scope `read`, and a call takes `write`. A refresh token works once. */
export function oauthStandIn() {
  const clients = new Map<string, { secret?: string; redirect?: string }>([[GIVEN.id, GIVEN]]);
  const codes = new Map<string, URLSearchParams>();
  const refreshTokens = new Map<string, string>();
  const accessTokens = new Map<string, string>();
  const state = {
    /** Every token, code, verifier and secret that has crossed the wire. */
    secrets: [GIVEN.secret],
    requests: [] as { url: string; headers: Headers }[],
    /** The parameters of each visit to the sign-in page, and of each token request. */
    signIns: [] as Record<string, string>[],
    tokenRequests: [] as Record<string, string>[],
    revoked: [] as string[],
    metadata: {} as Record<string, unknown>,
    resourceMetadata: {} as Record<string, unknown>,
    metadataPath: "/.well-known/oauth-authorization-server",
    /** Added to each reply of the registration and token endpoints. */
    extraFields: {} as Record<string, unknown>,
    expiresIn: 3600,
    /** The `resource` that a token request must have. */
    audience: (url: string): string | undefined => url,
    /** The `iss` that the browser brings back. */
    iss: undefined as string | undefined,
    /** The JWTs that the JWT bearer grant accepts. */
    assertions: [] as string[],
    /** Answers in place of either server, unless it gives nothing. */
    override: (() => undefined) as Override,
  };
  const secret = (value: string = crypto.randomUUID()) => (state.secrets.push(value), value);

  function issue(scope: string, lasts: boolean) {
    const [access_token, refresh_token] = [secret(), lasts ? secret() : undefined];
    accessTokens.set(access_token, scope);
    if (refresh_token) refreshTokens.set(refresh_token, scope);
    const expires_in = state.expiresIn;
    return Response.json({
      token_type: "Bearer",
      access_token,
      refresh_token,
      expires_in,
      ...state.extraFields,
    });
  }

  function token(form: Record<string, string>, headers: Headers) {
    state.tokenRequests.push(form);
    const basic = headers.get("authorization")?.slice("Basic ".length);
    const [id, password] = basic ? atob(secret(basic)).split(":") : [form.client_id];
    const isJwtBearer = form.grant_type!.endsWith(":jwt-bearer");
    const client = isJwtBearer && id === undefined ? {} : clients.get(id!);
    if (!client || client.secret !== password) return refuse("invalid_client", 401);
    if (form.resource !== state.audience(url)) return refuse("invalid_target");
    if (form.grant_type === "client_credentials") return issue(form.scope ?? "", false);
    if (isJwtBearer) {
      const isKnown = state.assertions.includes(secret(form.assertion));
      return isKnown ? issue(form.scope ?? "", false) : refuse("invalid_grant");
    }
    if (form.grant_type === "refresh_token") {
      const scope = refreshTokens.get(form.refresh_token!);
      return refreshTokens.delete(form.refresh_token!)
        ? issue(scope!, true)
        : refuse("invalid_grant");
    }
    const asked = codes.get(form.code!);
    const challenge = createHash("sha256").update(secret(form.code_verifier)).digest("base64url");
    const isRight = codes.delete(form.code!) && asked!.get("code_challenge") === challenge &&
      asked!.get("redirect_uri") === form.redirect_uri;
    return isRight ? issue(asked!.get("scope") ?? "", true) : refuse("invalid_grant");
  }

  async function authorizationServer(request: Request) {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname.startsWith(state.metadataPath)) {
      return Response.json({
        issuer,
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        registration_endpoint: `${issuer}/register`,
        revocation_endpoint: `${issuer}/revoke`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
        token_endpoint_auth_methods_supported: ["client_secret_basic"],
        ...state.metadata,
      });
    }
    if (pathname === "/register") {
      const wish = await request.json();
      const [client_id, client_secret] = [`client-${clients.size}`, secret()];
      clients.set(client_id, { secret: client_secret, redirect: wish.redirect_uris[0] });
      return Response.json({ ...wish, client_id, client_secret, ...state.extraFields }, {
        status: 201,
      });
    }
    if (pathname === "/authorize") {
      const asked = Object.fromEntries(searchParams);
      state.signIns.push(asked);
      if (asked.client_id!.startsWith("https://")) clients.set(asked.client_id!, {});
      const { redirect = asked.redirect_uri } = clients.get(asked.client_id!) ?? { redirect: "" };
      if (redirect !== asked.redirect_uri) return refuse("invalid_request");
      const code = secret();
      codes.set(code, searchParams);
      const result = { code, state: asked.state!, ...state.iss && { iss: state.iss } };
      return Response.redirect(`${redirect}?${new URLSearchParams(result)}`);
    }
    const form = Object.fromEntries(new URLSearchParams(await request.text()));
    if (pathname === "/token") return token(form, request.headers);
    if (pathname !== "/revoke") return refuse("not_found", 404);
    state.revoked.push(form.token!);
    return new Response();
  }

  async function resourceServer(request: Request) {
    if (request.url.includes("/.well-known/")) {
      return Response.json({
        resource: url,
        authorization_servers: [issuer],
        ...state.resourceMetadata,
      });
    }
    const message = request.method === "POST" ? await request.json() : {};
    const scope = accessTokens.get(request.headers.get("authorization")?.split(" ")[1] ?? "");
    const needed = message.method === "tools/call" ? "write" : "read";
    if (!scope?.split(" ").includes(needed)) {
      const [status, error] = scope === undefined
        ? [401, "invalid_token"]
        : [403, "insufficient_scope"];
      const where = `${resource.origin}/.well-known/oauth-protected-resource/mcp`;
      const challenge = `Bearer error="${error}", scope="${needed}", resource_metadata="${where}"`;
      return new Response(null, { status, headers: { "www-authenticate": challenge } });
    }
    return Response.json(plainReply(message, "modern") ?? resultFor(message, {}, "modern"));
  }

  const watched = (handler: typeof resourceServer) => async (request: Request) => {
    state.requests.push({ url: request.url, headers: new Headers(request.headers) });
    return await state.override(request) ?? await handler(request);
  };
  const authorization = serve(watched(authorizationServer));
  const resource = serve(watched(resourceServer));
  const issuer: string = authorization.origin;
  const url: string = `${resource.origin}/mcp`;
  return Object.assign(state, {
    url,
    issuer,
    dropAccessTokens: () => accessTokens.clear(),
    dropRefreshTokens: () => refreshTokens.clear(),
    grantTypes: () => state.tokenRequests.map((form) => form.grant_type),
    [Symbol.asyncDispose]: async () =>
      void await Promise.all([authorization.close(), resource.close()]),
  });
}

/** What a browser does for a person who agrees at once. Gives the last page's status. */
export async function browse(url: string) {
  const page = await fetch(url);
  await page.body?.cancel();
  return page.status;
}
