import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { browse, GIVEN, oauthStandIn } from "../support/oauth-stand-in.ts";
import { mcplab, type RunOptions, scratch, start } from "../support/process.ts";
import { HAS_PTY, onTerminal } from "../support/pty.ts";

const PAGE = /http:\S+\/authorize\?\S+(?=\s)/;

/** One user's folders. The browser does not exist, so that no test opens a real one. */
function user(env: Record<string, string> = {}, files: Record<string, string> = {}) {
  const cwd = scratch(files);
  const tokens = `${cwd}/config/mcplab/tokens.json`;
  return {
    cwd,
    tokens,
    env: { XDG_CONFIG_HOME: `${cwd}/config`, BROWSER: `${cwd}/browser`, ...env },
  };
}

async function login(args: string[], options: RunOptions) {
  await using run = start(["login", ...args], options);
  await browse((await run.waitFor("stderr", PAGE))[0]);
  return await run.done;
}

Deno.test("login, two refreshes at once and logout show no secret", async () => {
  await using server = oauthStandIn();
  const me = user();
  const traced = (
    name: string,
  ) => ["--url", server.url, "--trace-full", "--record", name, "--json"];
  const first = await login(traced("1"), me);
  const { url, issuer } = server;
  assert.deepEqual(first.json, {
    server: url,
    loggedIn: true,
    issuer,
    resource: url,
    scope: "read",
  });

  server.dropAccessTokens();
  let refused = 0;
  const bothRefused = Promise.withResolvers<undefined>();
  server.override = (request) => {
    if (request.url.includes("protected-resource") && ++refused === 2) {
      bothRefused.resolve(undefined);
    }
    return request.url.endsWith("/token") ? bothRefused.promise : undefined;
  };
  const both = await Promise.all(
    ["2", "3"].map((name) => mcplab(["inspect", ...traced(name)], me)),
  );
  assert.deepEqual(both.map(({ code }) => code), [0, 0]);
  assert.deepEqual(server.grantTypes(), ["authorization_code", "refresh_token"]);

  const [{ accessToken, refreshToken }] = JSON.parse(Deno.readTextFileSync(me.tokens)).grants;
  const last = await mcplab(["logout", ...traced("4")], me);
  assert.deepEqual(last.json, { loggedOut: [{ resource: url, issuer, revoked: true }] });
  assert.deepEqual(server.revoked, [refreshToken, accessToken]);
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(me.tokens)).grants, []);

  const shown = [first, ...both, last]
    .map(({ stdout, stderr }, index) =>
      stdout + stderr + Deno.readTextFileSync(`${me.cwd}/${index + 1}`)
    )
    .join("");
  assert.match(shown, /code_verifier=\[redacted\]/);
  assert.deepEqual(server.secrets.filter((secret) => shown.includes(secret)), []);
});

Deno.test("an issuer that echoes a request does not get it into the error", async () => {
  await using server = oauthStandIn();
  const echoed: string[] = [];
  server.override = async (request) => {
    if (!request.url.endsWith("/token")) return undefined;
    const form = new URLSearchParams(await request.text());
    echoed.push(form.get("code")!, form.get("code_verifier")!, GIVEN.secret);
    echoed.push(request.headers.get("authorization")!.slice("Basic ".length));
    return Response.json({ error: "invalid_grant", error_description: echoed.join(" ") }, {
      status: 400,
    });
  };
  const { code, stdout, stderr } = await login(
    ["--url", server.url, "--client-id", GIVEN.id, "--json", "--debug", "--trace-full"],
    user({ MCP_CLIENT_SECRET: GIVEN.secret }),
  );
  assert.equal(code, 3);
  assert.match(stderr, /invalid_grant: (\[redacted\][ .]){4}/);
  assert.deepEqual(echoed.filter((secret) => (stdout + stderr).includes(secret)), []);
});

Deno.test("with no terminal, exit 3 gives the login command; a header turns OAuth off", async () => {
  await using server = oauthStandIn();
  const entry = { url: server.url, oauth: { scopes: ["read", "it's"] } };
  const me = user({}, { "my servers.json": JSON.stringify({ mcpServers: { guarded: entry } }) });
  const byName = await mcplab(
    ["inspect", "--server", "guarded", "--config", "my servers.json"],
    me,
  );
  assert.equal(byName.code, 3);
  const command =
    `mcplab login --server guarded --config 'my servers.json' --scope 'read it'\\''s'`;
  if (Deno.build.os !== "windows") {
    assert.ok(byName.stderr.endsWith(`Run: ${command}\n`), byName.stderr);
  }

  server.requests.length = 0;
  const withHeader = await mcplab([
    "inspect",
    "--url",
    server.url,
    "-H",
    "authorization: Bearer mine",
  ], me);
  assert.equal(withHeader.code, 3);
  // These are server/discover and initialize. No metadata is asked for.
  assert.deepEqual(server.requests.map(({ url }) => url), [server.url, server.url]);
});

Deno.test("client credentials work in one command, with the secret from the environment", async () => {
  await using server = oauthStandIn();
  const { code, stderr } = await mcplab(
    [
      "call",
      "echo",
      "text=hi",
      "--url",
      server.url,
      "--client-id",
      GIVEN.id,
      "--client-credentials",
    ],
    user({ MCP_CLIENT_SECRET: GIVEN.secret }),
  );
  assert.equal(code, 0, stderr);
});

Deno.test("BROWSER is started, and Ctrl-C ends the login", { ignore: !HAS_PTY }, async () => {
  await using server = oauthStandIn();
  const me = user({}, { browser: '#!/bin/sh\nprintf %s "$1" > page.new && mv page.new page' });
  Deno.chmodSync(me.env.BROWSER, 0o700);
  await using run = start(["login", "--url", server.url], me);
  const [page] = await run.waitFor("stderr", PAGE);
  for (let tries = 0; tries < 500 && !existsSync(`${me.cwd}/page`); tries++) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  assert.equal(Deno.readTextFileSync(`${me.cwd}/page`), page);
  run.kill("SIGINT");
  const { code, stderr } = await run.done;
  assert.equal(code, 130);
  assert.match(stderr, /Ctrl-C stops.\nerror: Interrupted.\n$/);
  assert.ok(!existsSync(me.tokens));
});

Deno.test("on a terminal, any command signs in by itself", { ignore: !HAS_PTY }, async () => {
  await using server = oauthStandIn();
  await using terminal = onTerminal(["inspect", "--url", server.url], user());
  await terminal.expect(PAGE);
  await browse(PAGE.exec(terminal.screen())![0]);
  await terminal.expect(/echo/);
  assert.equal(await terminal.done, 0);
});
