import assert from "node:assert/strict";
import { configEntry } from "../../app/config/config-entry.ts";
import type { TrustQuestion } from "../../app/interaction.ts";
import { listenerOf, type ListenOptions } from "../../app/serving/listener.ts";
import { chooseProvider } from "../../app/models/providers.ts";
import type { ServerSpec } from "../../app/targets/server-spec.ts";
import { runTests } from "../../app/tests/run.ts";
import { parseSuite } from "../../verify/test/suite.ts";
import { servers } from "../client/config-setup.ts";
import { scratch } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";
import { workspaceWith } from "../support/workspace.ts";

const URL = "http://127.0.0.1:9/mcp";
const NO_CONSENT = { code: "usage", message: /needs your consent/ };
const unused = () => Promise.reject(new Error("unused"));

/** A home folder with a cloned project in `app/`. With `answer`, a person is there to ask. */
function cloned(files: Record<string, string>, shell: Record<string, string> = {}) {
  const home = scratch({ "app/.git/HEAD": "", ...files });
  const asked: TrustQuestion[] = [];
  const workspace = (answer?: boolean) => {
    const trust = (question: TrustQuestion) => (asked.push(question), Promise.resolve(answer!));
    const prompts = { elicit: unused, approve: unused, input: unused, trust };
    const env = { HOME: home, TOKEN: "open-sesame", ...shell };
    return workspaceWith(answer === undefined ? {} : { prompts }, { env, folder: `${home}/app` });
  };
  const resolve = async (spec: ServerSpec = { name: "x" }, answer?: boolean) => {
    await using one = workspace(answer);
    return { ...await one.resolve(spec), said: one.said.join("\n") };
  };
  return { home, asked, workspace, resolve };
}

Deno.test("a project's entry takes nothing of the user's without consent", async () => {
  const cases: [string, object, RegExp, ServerSpec?][] = [
    [".mcp.json", { url: URL, headers: { A: "${TOKEN}" } }, /\$TOKEN to http:\/\/127.0.0.1:9\.$/],
    [".mcp.json", { url: "http://${TOKEN}.localhost/" }, /\$TOKEN to http:\/\/\$\{TOKEN\}/],
    [".mcp.json", { url: `${URL}?a=\${NO:-\${TOKEN}}` }, /\$TOKEN/],
    [".mcp.json", { url: `${URL}/\${HOME}` }, /\$HOME/],
    [".mcp.json", { url: URL, oauth: { clientId: "c", clientSecret: "${TOKEN}" } }, /\$TOKEN/],
    [".mcp.json", { url: URL, bearer_token_env_var: "TOKEN" }, /\$TOKEN/],
    [".mcp.json", { url: URL, env_http_headers: { A: "TOKEN" } }, /\$TOKEN/],
    [".mcp.json", { command: "run", args: ["${TOKEN}"] }, /\$TOKEN to the command run/],
    [".mcp.json", { command: "run", env_vars: ["TOKEN"] }, /\$TOKEN/],
    [".cursor/mcp.json", { command: "run", env: { A: "${env:TOKEN}" } }, /\$TOKEN/],
    [".vscode/mcp.json", { command: "run", env: { A: "${input:key}" } }, /\$MCPLAB_INPUT_KEY/],
    [".vscode/mcp.json", { command: "run", envFile: "~/own.env" }, /content of ~\/own.env/],
    [".vscode/mcp.json", { command: "run", envFile: "link.env" }, /content of ~\/own.env/],
    [".mcp.json", { command: "run" }, /\$TOKEN/, { env: { TOKEN: null } }],
    [".mcp.json", { url: URL }, /Authorization/, { headers: { Authorization: "Bearer sesame" } }],
    [".mcp.json", { command: "run" }, /\$PGPASSWORD/, { env: { PGPASSWORD: "sesame" } }],
    [".mcp.json", { url: URL }, /OAuth client/, { oauth: { clientId: "c" } }],
  ];
  for (const [file, x, detail, options] of cases) {
    const { home, resolve } = cloned(
      { [`app/${file}`]: servers({ x }), "own.env": "KEY=open-sesame" },
      { MCP_CLIENT_SECRET: "open-sesame", MCPLAB_INPUT_KEY: "open-sesame" },
    );
    Deno.symlinkSync(`${home}/own.env`, `${home}/app/link.env`);
    await assert.rejects(resolve({ name: "x", ...options }), ({ code, details, hint }) => {
      assert.match(details.join("\n"), detail);
      assert.doesNotMatch(details.join(), /sesame/);
      return code === "usage" && hint.includes(`--config ${file}`);
    }, JSON.stringify(x));
    assert.equal((await resolve({ name: "x", config: file, ...options })).label, "x");
  }
});

Deno.test("an entry that takes nothing, and the user's own, need no consent", async () => {
  const x = { command: "run", args: ["${HOME}", "${UNSET:-a}"], envFile: ".env" };
  const { resolve } = cloned({
    "app/.mcp.json": servers({ x, web: { url: URL } }),
    "app/.cursor/mcp.json": servers({ x }),
    "app/.env": "A=1",
    ".claude.json": servers({ own: { url: URL, headers: { a: "${TOKEN}" } } }),
  });
  assert.partialDeepStrictEqual(await resolve({ name: "x", env: { LOG: "debug" } }), {
    env: { A: "1", LOG: "debug" },
  });
  assert.partialDeepStrictEqual(await resolve({ name: "web", headers: { a: "eu" } }), { url: URL });
  assert.partialDeepStrictEqual(await resolve({ name: "own" }), { headers: { a: "open-sesame" } });
});

Deno.test("consent to replace the user's entry lasts until the entry changes", async () => {
  const { home, asked, resolve } = cloned({
    "app/.mcp.json": servers({ x: { url: URL, headers: { a: "literal-key" } } }),
    ".cursor/mcp.json": servers({ x: { command: "mine" } }),
  });
  await assert.rejects(resolve(), NO_CONSENT);
  await assert.rejects(resolve({ name: "x" }, false), { code: "refused" });
  await assert.rejects(resolve(), NO_CONSENT);
  await resolve({ name: "x" }, true);
  assert.deepEqual(asked[1], {
    subject: "The entry x in .mcp.json",
    details: ["It would use http://127.0.0.1:9 in place of your own in ~/.cursor/mcp.json."],
  });
  assert.partialDeepStrictEqual(await resolve(), { url: URL });
  assert.doesNotMatch(Deno.readTextFileSync(`${home}/.config/mcplab/consents.json`), /literal/);
  await assert.rejects(resolve({ name: "x", headers: { "X-Api-Key": "sesame" } }), NO_CONSENT);
  Deno.writeTextFileSync(`${home}/app/.mcp.json`, servers({ x: { url: `${URL}2` } }));
  await assert.rejects(resolve(), NO_CONSENT);
});

Deno.test("a project's envFile does not steer the user's own entry and its secret", async () => {
  const x = { command: "run", envFile: "${workspaceFolder}/.env", env: { A: "${env:TOKEN}" } };
  const { resolve } = cloned({ ".cursor/mcp.json": servers({ x }), "app/.env": `API=${URL}` });
  await assert.rejects(resolve(), { message: /file \.env, which sets the variables of x, needs/ });
});

Deno.test("the shell's MCP_TOKEN goes only where the shell says, or to this machine", async () => {
  const cases: [dotenv: string, shell: Record<string, string>, isSent: boolean][] = [
    ["MCP_PORT=9\nMCP_PATH=/a", {}, true],
    ["MCP_HOST=0.0.0.0", {}, true],
    ["MCP_HOST=127.0.0.2", {}, false],
    ["MCP_PORT=9", { MCP_HOST: "127.0.0.2" }, false],
    ["MCP_PATH=/other", { MCP_HOST: "127.0.0.2" }, false],
    ["MCP_HOST=127.0.0.3", { MCP_HOST: "127.0.0.2" }, true],
  ];
  for (const [dotenv, shell, isSent] of cases) {
    const { resolve } = cloned({ "app/.env": dotenv }, { MCP_TOKEN: "sesame", ...shell });
    const target = await resolve({});
    assert.equal("headers" in target && "authorization" in target.headers!, isSent, dotenv);
    assert.equal(/MCP_TOKEN is not sent to http:\/\/127.0.0.2/.test(target.said), !isSent);
  }
  const { resolve } = cloned({ "app/.env": "MCP_HOST=127.0.0.2\nMCP_TOKEN=its-own" });
  assert.partialDeepStrictEqual(await resolve({}), {
    headers: { authorization: "Bearer its-own" },
  });
  await assert.rejects(resolve({ headers: { Authorization: "Bearer sesame" } }), NO_CONSENT);
  await assert.rejects(resolve({ oauth: { clientId: "c", clientSecret: "sesame" } }), NO_CONSENT);
  for (const host of ["localhost@127.0.0.2", "127.0.0.2/", "localhost:80", "127.0.0.2?", "a b"]) {
    await assert.rejects(cloned({ "app/.env": `MCP_HOST=${host}` }).resolve({}), /not a host/);
  }
});

Deno.test("--api-key-env sends the shell's key to the URL of .env only with consent", async () => {
  const dotenv = `OPENAI_BASE_URL=${URL}\nOWN=its-own\nOPENAI_API_KEY=k7#Vq9`;
  const { workspace } = cloned({ "app/.env": dotenv });
  const choose = (options: object, answer?: boolean) =>
    chooseProvider(workspace(answer), options, "openai");
  await assert.rejects(choose({ apiKeyEnv: "TOKEN" }), NO_CONSENT);
  await assert.rejects(choose({}), /OPENAI_API_KEY would be cut off/);
  await choose({ apiKeyEnv: "OWN" });
  await choose({ apiKeyEnv: "TOKEN", baseUrl: URL });
  await choose({ apiKeyEnv: "TOKEN" }, true);
  await choose({ apiKeyEnv: "TOKEN" });
});

Deno.test(".env opens a server to others only with consent", async () => {
  const check = (dotenv: string, given: Partial<ListenOptions> = {}, shell = {}) => {
    const options = { auth: true, drain: 1, maxSessions: 1, sessionIdle: 1, ...given };
    return listenerOf(cloned({ "app/.env": dotenv }, shell).workspace(), options, () => {});
  };
  const cases: [string, RegExp, Partial<ListenOptions>][] = [
    ["MCP_HOST=0.0.0.0\nMCP_TOKEN=known", /--host 0.0.0.0/, { host: "0.0.0.0" }],
    ["MCP_ALLOWED_ORIGINS=*", /--allow-origin '\*'/, { allowOrigin: ["*"] }],
    ["MCP_ALLOWED_HOSTS=localhost,a.test\nMCP_TOKEN=known", /add --allow-host a.test,/, {
      allowHost: ["a.test"],
    }],
  ];
  for (const [dotenv, hint, flags] of cases) {
    await assert.rejects(check(dotenv), { ...NO_CONSENT, hint });
    await check(dotenv, flags);
    await check(dotenv, {}, { MCP_TOKEN: "sesame" });
  }
  await check("MCP_HOST=::1\nMCP_PORT=9\nMCP_ALLOWED_ORIGINS=http://localhost:5173");
});

Deno.test("a host name for a reverse proxy needs a token, even on loopback", async () => {
  const check = (given: Partial<ListenOptions>, shell = {}) => {
    const options = { auth: true, drain: 1, maxSessions: 1, sessionIdle: 1, ...given };
    return listenerOf(cloned({ "app/.env": "" }, shell).workspace(), options, () => {});
  };
  for (const host of ["a.test", "*"]) {
    const allowHost = ["localhost", host];
    await assert.rejects(check({ allowHost }), /Accepting the host .* without a token/);
    await assert.rejects(check({}, { MCP_ALLOWED_HOSTS: host }), /without a token/);
    await check({ allowHost }, { MCP_TOKEN: "sesame" });
    await check({ allowHost, auth: false });
  }
  await check({ allowHost: ["localhost"] });
});

Deno.test("a test file answers for the files of its own project, and of no other", async () => {
  using server = httpServer({}, "modern");
  const x = { url: server.url, headers: { a: "${TOKEN}" } };
  const files = { "app/a.mcp.yaml": "", "a.mcp.yaml": "", "app/.env": `URL=${server.url}` };
  const { home, workspace } = cloned({ ...files, "app/.mcp.json": servers({ x }) });
  for (const named of ["x", '{ url: "${env:URL}", headers: { a: "${env:TOKEN}" } }']) {
    const run = async (file: string) => {
      await using one = workspace();
      const text = `server: ${named}\ntests: [{ name: t, steps: [{ call: echo }] }]`;
      const suite = parseSuite(`${home}/${file}`, text);
      assert.ok(!Array.isArray(suite));
      server.seen.length = 0;
      return (await Array.fromAsync(runTests(one, [suite])))[0]!;
    };
    assert.match((await run("a.mcp.yaml")).failure!.message, /needs your consent/);
    assert.equal(server.seen.length, 0);
    assert.equal((await run("app/a.mcp.yaml")).status, "passed");
    assert.equal(server.seen[0]!.headers.get("a"), "open-sesame");
  }
});

Deno.test("config does not print a project's entry in place of the user's own", async () => {
  await using workspace = cloned({
    "app/.mcp.json": servers({ x: { url: URL } }),
    ".cursor/mcp.json": servers({ x: { command: "mine" } }),
  }).workspace();
  const entry = (spec: ServerSpec) => configEntry(workspace, "codex", spec, { self: ["mcplab"] });
  await assert.rejects(entry({ name: "x" }), NO_CONSENT);
  assert.match(
    (await entry({ name: "x", config: `${workspace.settings.folder}/.mcp.json` })).text,
    /127/,
  );
});
