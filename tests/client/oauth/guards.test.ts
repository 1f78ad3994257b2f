import assert from "node:assert/strict";
import { TokenFile } from "../../../client/oauth/token-file.ts";
import { GIVEN, oauthStandIn } from "../../support/oauth-stand-in.ts";
import { scratch } from "../../support/process.ts";
import fixture from "./fixtures/tokens-v1.json" with { type: "json" };
import { newTokenFile, sessionFor, use } from "./signing-in.ts";
import { asFetch, asSend } from "../../support/fetching.ts";

const SERVER = "https://mcp.example.test/mcp";
const ISSUER = "https://auth.example.test";

function fileWith(text: string) {
  return new TokenFile(`${scratch({ "tokens.json": text })}/tokens.json`);
}

/** A network in memory: `pages` by URL, and 401 for all else. Nothing is really sent. */
function offline(serverUrl: string, pages: Record<string, object>, tokens = newTokenFile()) {
  const sent: Request[] = [];
  const visit = () => assert.fail("A browser was opened.");
  const send = sessionFor(serverUrl, { tokens, visit }).authorize(
    asSend((request) => {
      sent.push(request);
      const page = pages[request.url];
      return Promise.resolve(page ? Response.json(page) : new Response(null, { status: 401 }));
    }),
    (wait) => wait,
  );
  return { sent, send: asFetch(send) };
}

function pagesOf(server: string, issuer: string, metadata: object = {}) {
  return {
    [`${new URL(server).origin}/.well-known/oauth-protected-resource/mcp`]: {
      resource: server,
      authorization_servers: [issuer],
    },
    [`${issuer}/.well-known/oauth-authorization-server`]: {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      registration_endpoint: `${issuer}/register`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
      ...metadata,
    },
  };
}

Deno.test("a version 1 file is read, and its token goes to its own server only", async () => {
  const tokens = fileWith(JSON.stringify(fixture));
  const headerFor = async (serverUrl: string, url = serverUrl, headers = {}) => {
    const { send, sent } = offline(serverUrl, { [url]: {} }, tokens);
    await send(new Request(url, { headers }));
    return sent[0]!.headers.get("authorization");
  };
  assert.equal(await headerFor(SERVER), "Bearer fixture-access-token");
  assert.equal(await headerFor(SERVER, SERVER, { authorization: "Bearer mine" }), "Bearer mine");
  assert.equal(await headerFor(SERVER, "https://other.example.test/mcp"), null);
  for (const other of [`${SERVER}2`, `${SERVER}?tenant=2`, SERVER.replace("https", "http")]) {
    assert.equal(await headerFor(other), null);
  }
});

Deno.test("plain http and other schemes are refused before anything goes there", async () => {
  const plain = "http://mcp.example.test/mcp";
  const cases: [string, Record<string, object>][] = [
    [SERVER, pagesOf(SERVER, "http://auth.example.test")],
    [SERVER, pagesOf(SERVER, "http://local.localhost")],
    [SERVER, pagesOf(SERVER, ISSUER, { authorization_endpoint: "file:///sign-in" })],
    [SERVER, pagesOf(SERVER, ISSUER, { registration_endpoint: "http://auth.example.test/r" })],
    [plain, pagesOf(plain, ISSUER)],
  ];
  for (const [server, pages] of cases) {
    const { send, sent } = offline(server, pages);
    await assert.rejects(send(new Request(server)), /is not an https address/);
    const allowed = [new URL(server).origin, ISSUER];
    assert.ok(
      sent.every(({ url, method }) => method === "GET" && allowed.includes(new URL(url).origin)),
    );
  }
});

Deno.test("faulty or missing metadata is named", async () => {
  await using server = oauthStandIn();
  server.resourceMetadata = { resource: SERVER };
  await assert.rejects(use(server.url), /a token that is meant for https:\/\/mcp.example.test/);
  server.resourceMetadata = { resource: 7 };
  await assert.rejects(use(server.url), /no valid resource/);
  server.resourceMetadata = {};
  server.metadata = { issuer: ISSUER };
  await assert.rejects(use(server.url), /is not its own/);
  server.metadata = { token_endpoint: undefined };
  await assert.rejects(use(server.url), /no valid token_endpoint/);
  for (const status of [200, 401, 404, 500]) {
    server.override = ({ url }) =>
      new Response("<p>", { status: url === server.url ? 401 : status });
    await assert.rejects(use(server.url), {
      code: "unauthorized",
      message: /no OAuth metadata/,
      hint: /-H/,
    });
  }
  assert.deepEqual(server.signIns, []);
});

Deno.test("nothing of one issuer's is sent to the next that the server names", async () => {
  await using server = oauthStandIn();
  await using other = oauthStandIn();
  const tokens = newTokenFile();
  const settings = { clientId: GIVEN.id, clientSecret: GIVEN.secret };
  await use(server.url, { tokens, settings });
  server.dropAccessTokens();
  server.resourceMetadata = { authorization_servers: [other.issuer] };
  await assert.rejects(use(server.url, { tokens, settings }), /belongs to/);
  await assert.rejects(use(server.url, { tokens, visit: undefined }), { hint: "Run: LOGIN" });
  assert.deepEqual(other.tokenRequests, []);
});

Deno.test("a newer or damaged file is refused before the browser, and left as it is", async () => {
  await using server = oauthStandIn();
  const cases: [string, RegExp][] = [
    ['{"version": 2, "vault": {}}', /has version 2/],
    [JSON.stringify(fixture).slice(0, -30), /damaged: it is not a JSON object/],
    ["", /damaged/],
    ['{"grants": []}', /damaged: version/],
    [JSON.stringify(fixture).replace('"accessToken"', '"x"'), /grants.0.accessToken/],
  ];
  for (const [text, message] of cases) {
    const tokens = fileWith(text);
    await assert.rejects(use(server.url, { tokens }), { code: "usage", message });
    assert.equal(Deno.readTextFileSync(tokens.path), text);
  }
  assert.deepEqual(server.signIns, []);
  const { send } = offline(SERVER, { [SERVER]: {} }, fileWith(""));
  assert.equal((await send(new Request(SERVER))).status, 200);
});

Deno.test("sign-ins to several servers at once keep each other's grants", async () => {
  await using one = oauthStandIn();
  await using two = oauthStandIn();
  const tokens = fileWith(JSON.stringify(fixture));
  await Promise.all([one, two].map(({ url }) => use(url, { tokens })));
  const [first, ...added] = await tokens.read();
  assert.deepEqual(first, fixture.grants[0]);
  assert.deepEqual(new Set(added.map(({ resource }) => resource)), new Set([one.url, two.url]));
  if (Deno.build.os !== "windows") assert.equal(Deno.statSync(tokens.path).mode! & 0o777, 0o600);
});
