// oidc-provider, with its own sign-in pages, and on the same port an MCP server that trusts it.
import { Buffer } from "node:buffer";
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

async function mcp(request, response, json) {
  const token = await provider.AccessToken.find(request.headers.authorization?.slice(7) ?? "");
  if (token?.aud !== resource || !token.scopes.has("use")) {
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
