import assert from "node:assert/strict";
import { generateKeyPairSync, verify } from "node:crypto";
import { sendOverNetwork } from "../../../transport/network.ts";
import { browse, GIVEN, oauthStandIn } from "../../support/oauth-stand-in.ts";
import { scratch } from "../../support/process.ts";
import { newTokenFile, sessionFor, use } from "./signing-in.ts";

const given = { clientId: GIVEN.id, clientSecret: GIVEN.secret };
const sleep = (ms: number) =>
  new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), ms));

Deno.test("signs in once, and the next command makes no OAuth request", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens });
  const toIssuer = server.requests.filter(({ url }) => url !== server.url);
  assert.equal(toIssuer.length, 5);
  assert.ok(toIssuer.every(({ headers }) => !headers.has("x-tenant")));

  server.requests.length = 0;
  await use(`${server.url}/`, { tokens, visit: undefined });
  assert.deepEqual(server.requests.map(({ headers }) => headers.get("x-tenant")), ["blue", "blue"]);
});

Deno.test("calls that are refused together step up once, and keep the scope they had", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens });
  await assert.rejects(use(server.url, { tokens, visit: undefined }, "call"), {
    code: "unauthorized",
    hint: "Run: LOGIN read write",
  });
  await use(server.url, { tokens }, "call");
  assert.deepEqual(server.signIns.map(({ scope }) => scope), ["read", "read write"]);
});

Deno.test("commands that run at once spend a rotating refresh token once", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens });
  server.dropAccessTokens();
  server.override = ({ url }) => url.endsWith("/token") ? sleep(60) : undefined;
  await Promise.all([1, 2, 3, 4].map(() => use(server.url, { tokens, visit: undefined })));
  assert.deepEqual(server.grantTypes(), ["authorization_code", "refresh_token"]);
});

Deno.test("a token that has run out is refreshed before it is sent", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens });
  const [old] = await tokens.read();
  await tokens.exclusively(AbortSignal.any([]), (_, write) => write([{ ...old!, expiresAt: 1 }]));
  server.requests.length = 0;
  await use(server.url, { tokens, visit: undefined });
  assert.deepEqual(server.grantTypes(), ["authorization_code", "refresh_token"]);
  assert.ok(
    server.requests.every(({ headers }) =>
      !headers.get("authorization")?.includes(old!.accessToken)
    ),
  );
});

Deno.test("an outage keeps the refresh token; a dead one leads to the browser", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens });
  const before = await tokens.read();
  server.dropAccessTokens();
  server.override = ({ url }) =>
    url.endsWith("/token") ? new Response("down", { status: 503 }) : undefined;
  await assert.rejects(use(server.url, { tokens }), {
    code: "unreachable",
    message: /HTTP 503: down/,
  });
  assert.deepEqual(await tokens.read(), before);

  server.override = () => undefined;
  server.dropRefreshTokens();
  await use(server.url, { tokens });
  assert.equal(server.signIns.length, 2);
});

Deno.test("closing during a refresh still stores the new tokens", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens });
  server.dropAccessTokens();
  const session = sessionFor(server.url, { tokens });
  server.override = ({ url }) => url.endsWith("/token") ? (session.close(), sleep(20)) : undefined;
  await session.authorize(sendOverNetwork(), (wait) => wait)({
    method: "GET",
    url: server.url,
    headers: {},
  });
  assert.equal((await tokens.read())[0]!.refreshToken, server.secrets.at(-1));
});

Deno.test("client credentials need no browser, and renew and widen from the file", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, {
    tokens,
    visit: undefined,
    settings: { ...given, clientCredentials: true },
  });
  server.dropAccessTokens();
  await use(server.url, { tokens, visit: undefined }, "call");
  assert.deepEqual(server.tokenRequests.map(({ scope }) => scope), ["read", "read", "read write"]);
  const settings = { ...given, clientSecret: "wrong", clientCredentials: true };
  await assert.rejects(use(server.url, { settings }), {
    code: "unauthorized",
    message: /invalid_client/,
  });
});

Deno.test("a private key signs the client's assertion", async () => {
  await using server = oauthStandIn();
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const folder = scratch({
    key: String(privateKey.export({ type: "sec1", format: "pem" })),
    bad: "?",
  });
  const attempt = (name: string) =>
    use(server.url, {
      settings: { clientId: "keyed", clientKey: `${folder}/${name}`, clientCredentials: true },
    });
  await assert.rejects(attempt("bad"), { code: "usage", message: /not an RSA or EC private key/ });
  await assert.rejects(attempt("key"), /invalid_client/);
  const [, signed, signature] = /^(.*)\.(.*)$/.exec(server.tokenRequests[0]!.client_assertion!)!;
  const bytes = Uint8Array.fromBase64(signature!, { alphabet: "base64url" });
  assert.ok(
    verify("sha256", new TextEncoder().encode(signed), {
      key: publicKey,
      dsaEncoding: "ieee-p1363",
    }, bytes),
  );
});

Deno.test("a given client and its port serve the next sign-in too", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  const taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const settings = { ...given, callbackPort: taken.addr.port };
  await assert.rejects(use(server.url, { settings }), { code: "usage", message: /in use/ });
  taken.close();
  await use(server.url, { tokens, settings });
  await use(server.url, { tokens, fresh: true });
  const expected = [GIVEN.id, `http://localhost:${settings.callbackPort}/callback`];
  assert.deepEqual(server.signIns.map((asked) => [asked.client_id, asked.redirect_uri]), [
    expected,
    expected,
  ]);
});

Deno.test("a metadata document is the client id where the issuer takes one", async () => {
  await using server = oauthStandIn();
  const settings = { clientMetadataUrl: "https://app.example.test/client.json" };
  await use(server.url, { settings });
  server.metadata = {
    client_id_metadata_document_supported: true,
    registration_endpoint: undefined,
  };
  await use(server.url, { settings });
  assert.deepEqual(server.signIns.map((asked) => asked.client_id), [
    "client-1",
    settings.clientMetadataUrl,
  ]);
  await assert.rejects(use(server.url), { hint: /--client-id ID \(or --client-metadata-url/ });
});

Deno.test("a callback with the wrong state is refused, and the wait goes on", async () => {
  await using server = oauthStandIn();
  let status;
  await use(server.url, {
    async visit(page) {
      status = await browse(
        `${new URL(page).searchParams.get("redirect_uri")}?code=other&state=other`,
      );
      await browse(page);
    },
  });
  assert.equal(status, 400);
  assert.equal(server.tokenRequests.length, 1);
});

Deno.test("a refusal in the browser is passed on, after one visit", async () => {
  await using server = oauthStandIn();
  const visits: Promise<number>[] = [];
  const visit = (page: string) => {
    const { redirect_uri, state } = Object.fromEntries(new URL(page).searchParams);
    visits.push(browse(`${redirect_uri}?error=access_denied&error_description=No&state=${state}`));
  };
  await assert.rejects(use(server.url, { visit }), {
    code: "unauthorized",
    message: /access_denied: No\./,
  });
  assert.deepEqual(await Promise.all(visits), [400]);
});

Deno.test("a server that refuses every token gets a limited number of them", async () => {
  await using server = oauthStandIn();
  const refuseWith = (status: number, challenge: () => string) => {
    server.signIns.length = 0;
    server.override = ({ url, headers }) =>
      url === server.url && headers.has("authorization")
        ? new Response(null, { status, headers: { "www-authenticate": `Bearer ${challenge()}` } })
        : undefined;
    return assert.rejects(use(server.url), { code: "unauthorized" }).then(() =>
      server.signIns.length
    );
  };
  assert.equal(await refuseWith(401, () => 'error="invalid_token"'), 1);
  assert.equal(await refuseWith(403, () => 'error="insufficient_scope", scope="admin"'), 2);
  assert.equal(
    await refuseWith(403, () => `error="insufficient_scope", scope="${crypto.randomUUID()}"`),
    3,
  );
});

Deno.test("a slow 2026 server is waited for while a person signs in", async () => {
  await using server = oauthStandIn();
  const initializeRefused = Promise.withResolvers<undefined>();
  server.override = async (request) => {
    if (request.url !== server.url || request.headers.has("authorization")) return undefined;
    const { id, method } = await request.clone().json();
    if (method !== "initialize") return await initializeRefused.promise;
    initializeRefused.resolve(undefined);
    return Response.json({ jsonrpc: "2.0", id, error: { code: -32601, message: "Unknown" } });
  };
  await use(server.url, { visit: (page) => sleep(1100).then(() => browse(page)) });
  assert.equal(server.signIns.length, 1);
});
