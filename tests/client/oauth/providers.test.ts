/** Issuers that behave as the public bug reports on Entra, Keycloak, Hydra, Auth0 and Cognito say. */
import assert from "node:assert/strict";
import type { Failure } from "../../../failure.ts";
import type { NoteEvent } from "../../../trace/event.ts";
import { Trace } from "../../../trace/trace.ts";
import { browse, GIVEN, oauthStandIn } from "../../support/oauth-stand-in.ts";
import { newTokenFile, use } from "./signing-in.ts";

const TENANT = "9188040d-6c67-4c5b-b112-36a304b66dad";
const lenient = { oauthLenient: true };
const formOf = async (request: Request) => new URLSearchParams(await request.clone().text());
const failureOf = (work: Promise<unknown>) =>
  work.then(() => assert.fail("It succeeded."), (error: Failure) => error);

function watched() {
  const [trace, notes] = [new Trace(), [] as NoteEvent[]];
  trace.subscribe((event) => event.type === "note" && event.step && notes.push(event));
  return { trace, notes };
}

Deno.test("Hydra: null and empty fields count as absent", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  server.extraFields = { client_uri: "", contacts: null, refresh_token: null, scope: null };
  server.metadata = { service_documentation: "", scopes_supported: null };
  server.resourceMetadata = { resource_name: null, jwks_uri: "" };
  await use(server.url, { tokens });
  assert.equal((await tokens.read())[0]!.refreshToken, undefined);
});

Deno.test("a given scope is sent as given, also at the next sign-in", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  server.metadata = { scopes_supported: ["offline_access"] };
  await use(server.url, { tokens, settings: { scope: "read" } });
  await use(server.url, { tokens }, "call");
  await use(server.url, { tokens, fresh: true });
  assert.deepEqual(server.signIns.map(({ scope, prompt }) => [scope, prompt]), [
    ["read", undefined],
    ["read write", undefined],
    ["read offline_access", "consent"],
  ]);
  await assert.rejects(use(server.url, { tokens, visit: undefined }, "call"), {
    hint: "Run: LOGIN read write offline_access",
  });
});

Deno.test("Keycloak: a registration that is refused over its scope is tried once without", async () => {
  await using server = oauthStandIn();
  let policy = "Allowed Client Scopes";
  server.override = async (request) => {
    if (!request.url.endsWith("/register")) return undefined;
    if (policy !== "Trusted Hosts" && !(await request.clone().json()).scope) return undefined;
    const error_description = `Policy '${policy}' rejected request`;
    return Response.json({ error: "insufficient_scope", error_description }, { status: 403 });
  };
  await use(server.url);
  assert.equal(server.signIns[0]!.scope, "read");
  policy = "Trusted Hosts";
  const { message, details } = await failureOf(use(server.url));
  assert.match(message, /Policy 'Trusted Hosts' rejected/);
  assert.equal(details.filter((line) => line.startsWith("Sent: POST")).length, 2);
});

Deno.test("Entra: each departure is named, and both flags are stored with the grant", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  const listed = `${server.issuer}/common/v2.0`;
  server.resourceMetadata = { resource: "api://app", authorization_servers: [listed] };
  server.metadata = {
    issuer: `${server.issuer}/{tenantid}/v2.0`,
    code_challenge_methods_supported: undefined,
    scopes_supported: ["offline_access"],
    cloud_instance_name: "example.test",
  };
  server.iss = `${server.issuer}/${TENANT}/v2.0`;
  server.audience = () => "api://app";
  server.override = async (request) => {
    const form = await formOf(request);
    if (form.has("refresh_token") && !form.has("scope")) {
      return Response.json({ error: "invalid_request" }, { status: 400 });
    }
  };
  const named = { oauthResource: "api://app" };
  await assert.rejects(use(server.url), { message: /for api:\/\/app/, hint: /--oauth-resource/ });
  await assert.rejects(use(server.url, { settings: named }), {
    message: /"\{tenantid\}" in place of "common"/,
    hint: /--oauth-lenient/,
  });
  await use(server.url, { tokens, settings: { ...named, ...lenient } });
  server.dropAccessTokens();
  await use(server.url, { tokens, visit: undefined });
  assert.deepEqual(server.grantTypes(), ["authorization_code", "refresh_token"]);
  assert.deepEqual(server.signIns.map(({ resource, prompt }) => [resource, prompt]), [
    ["api://app", undefined],
  ]);
  const [{ issuer, resource }] = JSON.parse(Deno.readTextFileSync(tokens.path)).grants;
  assert.deepEqual([issuer, resource], [listed, server.url]);

  server.iss = `https://other.example.test/${TENANT}/v2.0`;
  await assert.rejects(use(server.url, { tokens, fresh: true }), /mismatch/i);
});

Deno.test("a refused resource names the flag, and none sends none", async () => {
  await using server = oauthStandIn();
  server.audience = () => undefined;
  await assert.rejects(use(server.url), { hint: /--oauth-resource none/ });
  const visit = (page: string) => {
    const { redirect_uri, state } = Object.fromEntries(new URL(page).searchParams);
    browse(
      `${redirect_uri}?error=access_denied&error_description=Service not found&state=${state}`,
    );
  };
  await assert.rejects(use(server.url, { visit }), { hint: /--oauth-resource URI/ });
  await use(server.url, { settings: { oauthResource: "none" } });
  assert.equal(server.signIns.at(-1)!.resource, undefined);
});

Deno.test("a server that names another's resource is not sent that one's token", async () => {
  await using server = oauthStandIn();
  await using other = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens, settings: { oauthResource: server.url } });
  other.resourceMetadata = { resource: server.url, authorization_servers: [server.issuer] };
  const settings = { oauthResource: server.url };
  await assert.rejects(use(other.url, { tokens, settings, visit: undefined }), /no terminal/);
  assert.ok(other.requests.every(({ headers }) => !headers.has("authorization")));
});

Deno.test("Auth0: lenient accepts the listed departures of an issuer, and no others", async () => {
  await using server = oauthStandIn();
  const { issuer } = server;
  const cases: [listed: string, named: string, RegExp, isAccepted: boolean][] = [
    [issuer, `${issuer}/`, /an extra final slash/, true],
    [`${issuer}/contoso/v2.0`, `${issuer}/${TENANT}/v2.0`, /in place of "contoso"/, true],
    [`${issuer}/${crypto.randomUUID()}`, `${issuer}/${TENANT}`, /another path/, false],
    [`${issuer}/realms/a`, `${issuer}/realms/b`, /another path/, false],
    [`${issuer}/common`, "https://sts.example.test/{tenantid}", /another origin/, false],
  ];
  for (const [listed, named, difference, isAccepted] of cases) {
    server.resourceMetadata = { authorization_servers: [listed] };
    server.metadata = { issuer: named };
    const { message, hint } = await failureOf(use(server.url));
    assert.match(message, difference);
    assert.equal(hint!.includes("--oauth-lenient"), isAccepted);
    const leniently = use(server.url, { settings: lenient });
    await (isAccepted ? leniently : assert.rejects(leniently, difference));
  }
});

Deno.test("Cognito: unlisted PKCE takes lenient, which holds for that issuer only", async () => {
  await using server = oauthStandIn();
  await using other = oauthStandIn();
  const tokens = newTokenFile();
  server.metadata = other.metadata = { code_challenge_methods_supported: undefined };
  const refusal = { message: /no code_challenge_methods_supported/, hint: /--oauth-lenient/ };
  await assert.rejects(use(server.url), refusal);
  assert.equal(server.signIns.length, 0);
  await use(server.url, { tokens, settings: lenient });
  await use(server.url, { tokens, fresh: true });
  assert.equal(server.signIns.at(-1)!.code_challenge_method, "S256");

  server.metadata = { code_challenge_methods_supported: ["plain"] };
  await assert.rejects(use(server.url, { settings: lenient }), /does not offer PKCE with S256/);
  server.resourceMetadata = { authorization_servers: [other.issuer] };
  await assert.rejects(use(server.url, { tokens, fresh: true }), refusal);
});

Deno.test("a refresh drops a refused scope, and a refused refresh gives the reason", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens });
  server.dropAccessTokens();
  server.override = async (request) =>
    (await formOf(request)).has("scope")
      ? Response.json({ error: "invalid_scope" }, { status: 400 })
      : undefined;
  await use(server.url, { tokens, visit: undefined });
  server.dropAccessTokens();
  server.dropRefreshTokens();
  const { details } = await failureOf(use(server.url, { tokens, visit: undefined }));
  assert.match(details[0]!, /Refreshing .* invalid_grant/);
  assert.deepEqual(server.secrets.filter((secret) => details.join().includes(secret)), []);
});

Deno.test("the trace has the steps as data, and a failure has its step", async () => {
  await using server = oauthStandIn();
  const { trace, notes } = watched();
  await use(server.url, { trace });
  assert.deepEqual(notes.map(({ step }) => step!.name), [
    "challenge",
    "resource metadata",
    "issuer metadata",
    "registration",
    "authorization",
    "token",
  ]);
  assert.ok(notes.every(({ step }) => step!.exchanges.at(-1)!.received));

  const settings = { clientId: GIVEN.id, clientSecret: "not-the-secret" };
  const { details } = await failureOf(use(server.url, { trace, settings }));
  assert.match(
    details.join("\n"),
    /^Step: token\nSent: POST \S+\/token grant_type=authorization_code&code=\[redacted\].*\nReceived: HTTP 401 .*invalid_client/,
  );
  assert.equal(notes.at(-1)!.step!.failed, true);
  const shown = JSON.stringify([notes, details]);
  assert.deepEqual(server.secrets.filter((secret) => shown.includes(secret)), []);
});
