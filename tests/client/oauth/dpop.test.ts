/** Tokens that are bound to a key. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { calculateJwkThumbprint, EmbeddedJWK, jwtVerify } from "jose";
import { oauthStandIn } from "../../support/oauth-stand-in.ts";
import { mcplab } from "../../support/process.ts";
import { newTokenFile, tracing, use } from "./signing-in.ts";

/** Both servers want a proof with a nonce. The MCP server has a new nonce after each call. */
function dpopStandIn() {
  const server = oauthStandIn();
  const state = {
    keys: new Set<string>(),
    algs: new Set<string>(),
    calls: 0,
    nonce: () => `n${state.calls}`,
  };
  const proofs = new Set<unknown>();
  server.extraFields = { token_type: "DPoP" };
  server.override = async (request) => {
    const { url, method, headers } = request;
    const isToken = url.endsWith("/token");
    if (!isToken && url !== server.url) return undefined;
    const challenge = (text: string, more = {}) =>
      new Response(null, { status: 401, headers: { "www-authenticate": `DPoP ${text}`, ...more } });
    const [scheme, token = ""] = headers.get("authorization")?.split(" ") ?? [];
    if (!isToken && scheme !== "DPoP") return challenge('scope="read write", algs="PS256 ES384"');
    const { payload, protectedHeader } = await jwtVerify(headers.get("dpop")!, EmbeddedJWK);
    assert.deepEqual([payload.htm, payload.htu, proofs.has(payload.jti)], [method, url, false]);
    proofs.add(payload.jti);
    state.keys.add(await calculateJwkThumbprint(protectedHeader.jwk!));
    state.algs.add(protectedHeader.alg);
    if (isToken) {
      if (payload.nonce === "issuer") return undefined;
      const init = { status: 400, headers: { "dpop-nonce": "issuer" } };
      return Response.json({ error: "use_dpop_nonce" }, init);
    }
    assert.equal(payload.ath, createHash("sha256").update(token).digest("base64url"));
    const isCall = (await request.clone().text()).includes('"tools/call"');
    const nonce = state.nonce();
    if (payload.nonce !== nonce) {
      return challenge('error="use_dpop_nonce"', { "dpop-nonce": nonce });
    }
    if (isCall) state.calls++;
  };
  return Object.assign(server, { dpop: state });
}

Deno.test("one key lasts through nonces, a refresh and the proxy, and is never traced", async () => {
  await using server = dpopStandIn();
  server.metadata = { dpop_signing_alg_values_supported: ["ES256", "PS256"] };
  const [tokens, { trace, text, steps }] = [newTokenFile(), tracing()];
  await use(server.url, { tokens, trace }, "call");
  assert.equal(server.dpop.calls, 3);
  assert.match(steps().join("\n"), /^challenge: .*a DPoP token[^]*^token: A DPoP access token/m);

  server.dropAccessTokens();
  await use(server.url, { tokens, trace, visit: undefined });
  assert.deepEqual(server.grantTypes(), ["authorization_code", "refresh_token"]);
  const params = { name: "echo", arguments: { text: "hi" } };
  const proxied = await mcplab(["proxy", "--url", server.url], {
    env: { XDG_CONFIG_HOME: dirname(dirname(tokens.path)) },
    stdin: `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`,
  });
  assert.ok(proxied.json.result, proxied.stdout);
  assert.equal(server.dpop.calls, 4);

  assert.deepEqual([...server.dpop.keys, ...server.dpop.algs], [
    server.signIns[0]!.dpop_jkt,
    "PS256",
  ]);
  const { version, grants: [{ dpopKey }] } = JSON.parse(Deno.readTextFileSync(tokens.path));
  assert.equal(version, 1);
  assert.deepEqual(
    [dpopKey.d, dpopKey.p, ...server.secrets].filter((one) => text().includes(one)),
    [],
  );
  assert.match(text(), /DPoP scope=/);
});

Deno.test("a server that refuses every nonce ends the request, and costs no refresh", async () => {
  await using server = dpopStandIn();
  server.dpop.nonce = () => crypto.randomUUID();
  await assert.rejects(use(server.url), /refuses each one that it gives/);
  assert.deepEqual(server.grantTypes(), ["authorization_code"]);
});

Deno.test("DPoP is used where the server needs it or the user asks, and only there", async () => {
  const cases = [
    [false, 'Bearer scope="read", DPoP algs="ES256"', {}, {}],
    [false, 'Bearer scope="read", error_description="no, DPoP is off"', {}, {}],
    [true, 'DPoP scope="read", error_description="no, Bearer is off"', {}, {}],
    [true, 'Bearer scope="read"', { dpop_bound_access_tokens_required: true }, {}],
    [true, 'Bearer scope="read"', {}, { dpop: true }],
  ] as const;
  for (const [isUsed, challenge, resourceMetadata, settings] of cases) {
    await using server = oauthStandIn();
    server.resourceMetadata = resourceMetadata;
    server.override = ({ url, headers }) =>
      url === server.url && !headers.has("authorization")
        ? new Response(null, { status: 401, headers: { "www-authenticate": challenge } })
        : undefined;
    const warnings: string[] = [];
    await use(server.url, { settings, warn: (text) => warnings.push(text) });
    assert.equal(server.requests.some(({ headers }) => headers.has("dpop")), isUsed, challenge);
    // This issuer ignores the proof.
    assert.equal(/issued a bearer token/.test(warnings.join()), isUsed);
    assert.match(server.requests.at(-1)!.headers.get("authorization")!, /^Bearer /);
  }
});
