/** The JWT bearer grant, with a workload's JWT or through an identity provider. */
import assert from "node:assert/strict";
import { UnsecuredJWT } from "jose";
import { GIVEN, oauthStandIn } from "../../support/oauth-stand-in.ts";
import { mcplab, scratch } from "../../support/process.ts";
import { newTokenFile, tracing, use } from "./signing-in.ts";

const JWT_BEARER = "urn:ietf:params:oauth:grant-type:jwt-bearer";

function jwtFor(aud: string, life = "1h") {
  return new UnsecuredJWT({ aud, jti: crypto.randomUUID() }).setExpirationTime(life).encode();
}

/** It exchanges the ID token that it issued last. */
function idpFor(server: ReturnType<typeof oauthStandIn>) {
  const idp = Object.assign(oauthStandIn(), {
    exchanges: [] as Record<string, string>[],
    allows: true,
  });
  idp.audience = () => undefined;
  idp.metadata = { scopes_supported: ["openid", "offline_access"] };
  idp.extraFields = { id_token: jwtFor(GIVEN.id, "1s") };
  idp.override = async (request) => {
    const form = Object.fromEntries(new URLSearchParams(await request.clone().text()));
    if (!form.subject_token) return undefined;
    idp.exchanges.push(form);
    if (
      !idp.allows || form.subject_token !== idp.extraFields.id_token ||
      form.client_secret !== GIVEN.secret
    ) {
      return Response.json({ error: "invalid_grant", error_description: "Not allowed" }, {
        status: 400,
      });
    }
    server.assertions.push(jwtFor(form.audience!));
    const issued_token_type = form.requested_token_type;
    return Response.json({
      access_token: server.assertions.at(-1),
      issued_token_type,
      token_type: "N_A",
    });
  };
  return idp;
}

Deno.test("a JWT's file is read again for each token, with no flags and no client", async () => {
  await using server = oauthStandIn();
  const [tokens, jwtFile] = [newTokenFile(), `${scratch()}/jwt`];
  const rotate = () => {
    server.assertions = [jwtFor(server.issuer)];
    Deno.writeTextFileSync(jwtFile, `\uFEFF${server.assertions[0]}\r\n`);
    server.dropAccessTokens();
  };
  rotate();
  await use(server.url, { tokens, settings: { jwtBearer: true, jwtFile } });
  rotate();
  await use(server.url, { tokens });
  assert.ok(server.tokenRequests.every((form) => !("client_id" in form)));

  rotate();
  server.assertions = [];
  await assert.rejects(use(server.url, { tokens }), /invalid_grant/);
  assert.deepEqual([server.grantTypes(), server.signIns], [Array(3).fill(JWT_BEARER), []]);
});

Deno.test("a JWT that is missing, faulty or meant for another issuer is not sent", async () => {
  await using server = oauthStandIn();
  const elsewhere = jwtFor("https://other.example");
  const signIn = (jwt?: string, oauthLenient?: true) =>
    use(server.url, { settings: { jwtBearer: true, oauthLenient }, variable: () => jwt });
  await assert.rejects(signIn(), { code: "usage", hint: /MCP_JWT/ });
  await assert.rejects(signIn('{"token": "x"}'), /MCP_JWT does not hold a JWT/);
  await assert.rejects(signIn(elsewhere), /is meant for https:\/\/other.example/);
  assert.deepEqual(server.tokenRequests, []);
  server.assertions = [elsewhere, jwtFor("api://agreed-name")];
  await signIn(elsewhere, true);
  await signIn(server.assertions[1]);
});

Deno.test("one sign-in at the identity provider serves later tokens, even after a refusal", async () => {
  await using server = oauthStandIn();
  await using idp = idpFor(server);
  const [tokens, { trace, text, steps }] = [newTokenFile(), tracing()];
  const settings = {
    idp: idp.issuer,
    idpClientId: GIVEN.id,
    clientId: GIVEN.id,
    clientSecret: GIVEN.secret,
  };
  const variable = (name: string) => name === "MCP_IDP_CLIENT_SECRET" ? GIVEN.secret : undefined;
  await use(server.url, { tokens, trace, settings, variable });
  assert.equal(
    steps().map((step) => step.split(":")[0]).slice(3).join(),
    "issuer metadata,authorization,token,token exchange,token",
  );
  const [{ audience, resource, scope }] = idp.exchanges as [Record<string, string>];
  assert.deepEqual([audience, resource, scope], [server.issuer, server.url, "read"]);

  server.dropAccessTokens();
  idp.allows = false;
  const unattended = { tokens, trace, visit: undefined };
  await assert.rejects(
    use(server.url, unattended),
    /ID token at .* failed: invalid_grant - Not allowed/,
  );
  idp.allows = true;
  await use(server.url, unattended, "call");
  assert.deepEqual([idp.signIns.length, server.signIns.length], [1, 0]);

  server.dropAccessTokens();
  idp.dropRefreshTokens();
  await assert.rejects(use(server.url, unattended), { hint: /^Run: LOGIN/ });
  await use(server.url, { tokens, trace, fresh: true });
  assert.deepEqual([idp.signIns.length, server.signIns.length], [2, 0]);
  const secrets = [...server.secrets, ...idp.secrets, String(idp.extraFields.id_token)];
  assert.deepEqual(secrets.filter((secret) => text().includes(secret)), []);

  const { refreshToken } = (await tokens.read())[0]!.assertion!.idp!;
  const env = { XDG_CONFIG_HOME: tokens.path.replace("/mcplab/tokens.json", "") };
  assert.equal(
    (await mcplab(["logout", "--all", "--json"], { env })).json.loggedOut[0].revoked,
    true,
  );
  assert.deepEqual(idp.revoked, [refreshToken]);
});

Deno.test("login takes both flows from flags, files and variables, and traces their steps", async () => {
  await using server = oauthStandIn();
  await using idp = idpFor(server);
  const MCP_JWT = jwtFor(server.issuer);
  server.assertions.push(MCP_JWT);
  const login = (flags: string[], env: Record<string, string>) => {
    const cwd = scratch();
    Deno.writeTextFileSync(`${cwd}/id`, `${idp.extraFields.id_token}\n`);
    const words = ["login", "--url", server.url, "--trace-full", ...flags];
    return mcplab(words, { cwd, env: { XDG_CONFIG_HOME: cwd, ...env } });
  };
  const [workload, employee] = await Promise.all([
    login(["--jwt-bearer"], { MCP_JWT }),
    login(
      [
        "--idp",
        idp.issuer,
        "--idp-client-id",
        GIVEN.id,
        "--client-id",
        GIVEN.id,
        "--id-token-file",
        "id",
      ],
      { MCP_CLIENT_SECRET: GIVEN.secret, MCP_IDP_CLIENT_SECRET: GIVEN.secret },
    ),
  ]);
  const printed = workload.stderr + employee.stderr;
  assert.deepEqual([workload.code, employee.code], [0, 0], printed);
  assert.match(workload.stderr, /OAuth token +An access token/);
  assert.match(employee.stderr, /OAuth token exchange +An ID-JAG[^]*OAuth token +An access token/);
  const secrets = [...server.secrets, String(idp.extraFields.id_token)];
  assert.deepEqual(secrets.filter((secret) => printed.includes(secret)), []);
});
