/** A token's life in a process that lasts, and on a disk that is full. */
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { Session } from "../../../client/session.ts";
import { Trace } from "../../../trace/trace.ts";
import { oauthStandIn } from "../../support/oauth-stand-in.ts";
import { mcplab } from "../../support/process.ts";
import { newTokenFile, sessionFor, use } from "./signing-in.ts";

const NEVER = AbortSignal.any([]);

function open(url: string, { authorize }: ReturnType<typeof sessionFor>) {
  const target = { kind: "http", label: "guarded", url, headers: {}, authorize } as const;
  return Session.open(target, { trace: new Trace() });
}

Deno.test("a session follows a later login, a token that runs out, and a logout", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens });
  await using session = await open(
    server.url,
    sessionFor(server.url, { tokens, visit: undefined }),
  );
  const sendsStoredToken = async () => {
    await session.listTools();
    const sent = server.requests.at(-1)!.headers.get("authorization");
    assert.equal(sent, `Bearer ${(await tokens.read())[0]!.accessToken}`);
  };
  await use(server.url, { tokens, fresh: true });
  await sendsStoredToken();
  await tokens.exclusively(NEVER, ([grant], write) => write([{ ...grant!, expiresAt: 1 }]));
  server.tokenRequests.length = 0;
  await sendsStoredToken();
  assert.deepEqual(server.grantTypes(), ["refresh_token"]);

  await tokens.exclusively(NEVER, (_, write) => write([]));
  await assert.rejects(session.listTools(), { hint: "Run: LOGIN" });
  await use(server.url, { tokens });
  await sendsStoredToken();
});

Deno.test("a refresh token is not spent while the new one cannot be stored", {
  ignore: Deno.build.os === "windows",
}, async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens });
  server.dropAccessTokens();
  const { code, stderr } = await mcplab(["inspect", "--url", server.url], {
    env: { XDG_CONFIG_HOME: dirname(dirname(tokens.path)) },
    launcher: ["sh", "-c", `trap '' XFSZ; ulimit -f 0; exec "$@"`, "sh"],
  });
  assert.deepEqual(server.grantTypes(), ["authorization_code"]);
  assert.match(stderr, /could not be stored/);
  assert.equal(code, 2);
  await use(server.url, { tokens, visit: undefined });
  const files = [...Deno.readDirSync(dirname(tokens.path))].map(({ name }) => name);
  assert.deepEqual(files.sort(), ["tokens.json", "tokens.json.lock"]);
});

Deno.test("a rotated token whose write fails is used, and stored once that works", async () => {
  await using server = oauthStandIn();
  const tokens = newTokenFile();
  await use(server.url, { tokens });
  server.dropAccessTokens();
  server.override = ({ url }) => {
    if (!url.endsWith("/token")) return undefined;
    Deno.renameSync(tokens.path, `${tokens.path}.away`);
    Deno.mkdirSync(tokens.path);
  };
  const warnings: string[] = [];
  const oauth = sessionFor(server.url, { tokens, warn: (text) => warnings.push(text) });
  await using _session = await open(server.url, oauth);
  assert.match(warnings[0]!, /not stored yet/);
  Deno.removeSync(tokens.path);
  Deno.renameSync(`${tokens.path}.away`, tokens.path);
  await oauth.close();
  assert.ok(Deno.readTextFileSync(tokens.path).includes(server.secrets.at(-1)!));
});
