/** Sign-in, refresh and logout at an authorization server that we did not write. */
import assert from "node:assert/strict";
import { CookieJar } from "tough-cookie";
import { mcplab, scratch, start } from "../support/process.ts";
import { listeningPeer, namesOf, PEERS } from "./peers.ts";

/** Follows redirects, and submits the provider's own login and consent forms. */
async function signInAs(login: string, url: string) {
  const jar = new CookieJar();
  let body: URLSearchParams | undefined;
  for (let pages = 0; pages < 12; pages++) {
    const headers = { cookie: await jar.getCookieString(url) };
    const page = await fetch(url, {
      method: body ? "POST" : "GET",
      body,
      headers,
      redirect: "manual",
    });
    for (const line of page.headers.getSetCookie()) await jar.setCookie(line, url);
    const text = await page.text();
    const prompt = /name="prompt" value="(\w+)"/.exec(text)?.[1];
    body = prompt ? new URLSearchParams({ prompt, login, password: "any" }) : undefined;
    const next = page.headers.get("location") ?? (prompt && url);
    if (!next) return;
    url = new URL(next, url).href;
  }
  assert.fail("The sign-in does not end.");
}

async function signInRefreshAndLogOut(flags: string[]) {
  await using peer = await listeningPeer(await PEERS.oidcProvider());
  const cwd = scratch();
  const me = { cwd, env: { XDG_CONFIG_HOME: cwd, BROWSER: `${cwd}/no-browser` } };
  const target = ["--url", `${peer.origin}/mcp`, "--json"];
  const path = `${cwd}/mcplab/tokens.json`;
  const stored = () => JSON.parse(Deno.readTextFileSync(path)).grants[0];
  const store = (grant: object) =>
    Deno.writeTextFileSync(path, JSON.stringify({ version: 1, grants: [grant] }));
  const login = async (...flags: string[]) => {
    await using run = start(["login", ...target, ...flags], me);
    await signInAs("ada", (await run.waitFor("stderr", /http:\S+\/auth\?\S+(?=\s)/))[0]);
    return await run.done;
  };

  const refused = await login("--oauth-resource", "api://unknown");
  assert.equal(refused.code, 3, refused.stderr);
  assert.match(refused.stderr, /invalid_target[^]*Step: authorization[^]*--oauth-resource/);

  const { code, stderr } = await login("--trace", ...flags);
  assert.equal(code, 0, stderr);
  assert.equal(
    [...stderr.matchAll(/OAuth ([a-z]+(?: metadata)?) /g)].map(([, step]) => step).join(", "),
    "challenge, resource metadata, issuer metadata, registration, authorization, token",
  );
  assert.ok(![stored().accessToken, stored().refreshToken].some((one) => stderr.includes(one)));

  const isBound = flags.includes("--dpop") || undefined;
  assert.equal(stored().isDpopBound, isBound);

  // It rotates a refresh token that is bound to no key, and ends the grant if an old one comes again.
  for (const change of [{ expiresAt: 1 }, { accessToken: "no-longer-known" }]) {
    const before = stored();
    store({ ...before, ...change });
    const inspected = await mcplab(["inspect", ...target], me);
    assert.equal(inspected.code, 0, inspected.stderr);
    assert.deepEqual(namesOf(inspected.json.tools), ["for_ada"]);
    assert.notEqual(stored().accessToken, change.accessToken ?? before.accessToken);
    if (!isBound) assert.notEqual(stored().refreshToken, before.refreshToken);
  }

  const last = stored();
  assert.equal((await mcplab(["logout", ...target], me)).json.loggedOut[0].revoked, true);
  assert.equal(stored(), undefined);
  store(last);
  const revoked = await mcplab(["inspect", ...target], me);
  assert.equal(revoked.code, 3);
  assert.match(revoked.stderr, /invalid_grant/);
}

Deno.test("oidc-provider: sign-in, two refreshes and logout", () => signInRefreshAndLogOut([]));

// It demands a nonce, and binds a public client's refresh token to the key as well.
Deno.test("oidc-provider: the same with DPoP", () => signInRefreshAndLogOut(["--dpop"]));
