// oidc-provider, with its own sign-in pages, and on the same port an MCP server that trusts it.
import { Buffer } from "node:buffer";
import { createHash, createPublicKey, randomBytes, verify } from "node:crypto";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import process from "node:process";
import { pathToFileURL } from "node:url";

const entry = createRequire(`${process.argv[2]}/`).resolve("oidc-provider");
const { default: Provider, errors } = await import(pathToFileURL(entry).href);

const server = createServer();
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const origin = `http://127.0.0.1:${server.address().port}`;
const resource = `${origin}/mcp`;

const provider = new Provider(origin, {
  scopes: ["openid", "offline_access", "use"],
  features: {
    dPoP: { enabled: true, nonceSecret: randomBytes(32), requireNonce: () => true },
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo(_context, indicator) {
        if (indicator !== resource) throw new errors.InvalidTarget();
        return { scope: "use", audience: resource, accessTokenFormat: "opaque" };
      },
    },
  },
});
const authorizationServer = provider.callback();

/** The thumbprint of the key that signed a proof for this token. */
function provenKey(proof = "", token) {
  const [header, claims, signature] = proof.split(".").map((part) =>
    Buffer.from(part, "base64url")
  );
  if (!signature) return undefined;
  const hash = (text) => createHash("sha256").update(text).digest("base64url");
  const [{ jwk }, { htu, ath }] = [JSON.parse(header), JSON.parse(claims)];
  const key = { key: createPublicKey({ key: jwk, format: "jwk" }), dsaEncoding: "ieee-p1363" };
  const isSigned = verify("sha256", Buffer.from(proof.replace(/\.[^.]*$/, "")), key, signature);
  return isSigned && htu === resource && ath === hash(token) &&
    hash(JSON.stringify(jwk, ["crv", "kty", "x", "y"]));
}

async function mcp(request, response, json) {
  const [scheme, value = ""] = request.headers.authorization?.split(" ") ?? [];
  const token = await provider.AccessToken.find(value);
  const isHolder = scheme === (token?.jkt ? "DPoP" : "Bearer") &&
    token?.jkt === provenKey(request.headers.dpop, value);
  if (token?.aud !== resource || !token.scopes.has("use") || !isHolder) {
    return response.writeHead(401, { "www-authenticate": 'Bearer scope="use"' }).end();
  }
  const { id, method } = JSON.parse(Buffer.concat(await request.toArray()));
  const result = method === "server/discover"
    ? { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } }
    : { tools: [{ name: `for_${token.accountId}`, inputSchema: { type: "object" } }] };
  json({ jsonrpc: "2.0", id, result: { resultType: "complete", ...result } });
}

server.on("request", (request, response) => {
  const json = (value) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
  if (request.url === "/mcp") return mcp(request, response, json);
  if (request.url.includes("oauth-protected-resource")) {
    return json({ resource, authorization_servers: [origin] });
  }
  // Like Cognito, it is found by its OpenID configuration alone.
  if (request.url.includes("oauth-authorization-server")) return response.writeHead(404).end();
  authorizationServer(request, response);
});
console.error(origin);
