import { configEntry } from "../../app/config/config-entry.ts";
import { configuredSpec } from "../../app/config/configured-servers.ts";
import { serversInText } from "../../app/config/pasted-config.ts";
import type { ServerSpec } from "../../app/targets/server-spec.ts";
import { HOST_IDS } from "../../client/config/hosts.ts";
import { HOST_SAMPLES, SAMPLES, servers } from "../client/config-setup.ts";
import { mcplab, scratch } from "../support/process.ts";
import { workspaceWith } from "../support/workspace.ts";
import assert from "node:assert/strict";

const URL = "http://127.0.0.1:9/mcp";
const self = ["mcplab"];

function inProject(files: Record<string, string> = {}, env: Record<string, string> = {}) {
  const home = scratch({ "app/.git/HEAD": "", "app/server.js": "", ...files });
  const folder = `${home}/app`;
  return { home, folder, workspace: workspaceWith({}, { env: { HOME: home, ...env }, folder }) };
}

/** Prints an entry, saves it where the command says, gives it its secrets, and reads it. */
async function readBack(host: string, spec: ServerSpec, secrets: Record<string, string>) {
  const { home, folder, workspace } = inProject();
  const { text, files } = await configEntry(workspace, host, spec, { self, name: "x" });
  for (const secret of Object.values(secrets)) assert.ok(!text.includes(secret), text);
  const path = files.at(-1)!.replace("~", home);
  Deno.mkdirSync(path.replace(/[^/]*$/, ""), { recursive: true });
  Deno.writeTextFileSync(path, text.replace(/<(\w+)>/g, (_, name) => secrets[name]!));
  const reader = workspaceWith({}, { env: { HOME: home, ...secrets }, folder });
  return {
    folder,
    read: await configuredSpec(reader, "x", undefined) as unknown as Record<string, never>,
  };
}

Deno.test("a command's entry has no secret, and reads back as the same server", async () => {
  const secrets = {
    API_KEY: "sesame",
    DATABASE_URL: "postgres://me:letmein@db/a",
    X_TOKEN: "hunter22",
    OWN: "mine",
  };
  const args = ["--token", secrets.X_TOKEN, 'a "b" \\ Zürich', "1.10", ""];
  const env = { API_KEY: secrets.API_KEY, DATABASE_URL: secrets.DATABASE_URL, LOG: "debug" };
  for (const host of HOST_IDS) {
    const spec = { command: ["node", "server.js", ...args], env: { ...env, OWN: null } };
    const { folder, read } = await readBack(host, spec, secrets);
    assert.deepEqual(read.command, ["node", `${folder}/server.js`, ...args], host);
    assert.partialDeepStrictEqual(read.env, { ...env, OWN: "mine" }, host);
    const moved = (await readBack(host, { command: ["run"], cwd: "/srv" }, {})).read;
    assert.deepEqual(
      moved.command,
      moved.cwd === "/srv" ? ["run"] : "mcplab proxy --cwd /srv -- run".split(" "),
      host,
    );
  }
});

Deno.test("a URL's entry has no secret, and reads back as the same server", async () => {
  const secrets = { X_TOKEN: "sesame", X_DOOR: "letmein", X_KEY: "k7Vq9xLm2Zt4Rw8p" };
  const url = `${URL}/${secrets.X_KEY}?region=eu`;
  const headers = { Authorization: "Bearer sesame", "X-Door": "letmein", "X-Region": "eu" };
  for (const host of HOST_IDS) {
    const { read } = await readBack(host, { url, headers }, secrets);
    const flags = Object.entries(headers).flatMap((pair) => ["-H", pair.join(": ")]);
    if (host === "claude-desktop") {
      assert.deepEqual(read.command, ["mcplab", "proxy", "--url", url, ...flags]);
    } else assert.deepEqual([read.url, read.headers, read.sse], [url, headers, false], host);
  }
  const oauth = { clientId: "desk", clientSecret: "sesame", scope: "a b" };
  for (const host of ["cursor", "gemini", "opencode"]) {
    const { read } = await readBack(host, { url: URL, oauth }, { X_CLIENT_SECRET: "sesame" });
    assert.partialDeepStrictEqual(read.oauth, oauth, host);
  }
});

Deno.test("another host's entry keeps its references, set or not, and says what is lost", async () => {
  const x = { command: "run", args: ["$UNSET"], env: { A: "$PLAIN" }, includeTools: ["a"] };
  const { workspace } = inProject({ ".gemini/settings.json": servers({ x }) }, { PLAIN: "sesame" });
  const print = (host: string, spec: ServerSpec = { name: "x" }) =>
    configEntry(workspace, host, spec, { self });
  const cursor = await print("cursor");
  assert.deepEqual(cursor.document, {
    mcpServers: { x: { command: "run", args: ["${env:UNSET}"], env: { A: "${env:PLAIN}" } } },
  });
  assert.match(cursor.warnings.join(), /cannot hold this list of tools/);
  assert.match((await print("codex")).text, /enabled_tools = \[ "a" \]/);
  const typed = await print("opencode", { url: URL, headers: { Authorization: "Bearer sesame" } });
  assert.match(typed.text, /"Bearer \{env:LOCAL_TOKEN\}"/);
  assert.match(
    (await print("gemini", { command: ["sh", "-c", "run $A"] })).warnings.join(),
    /may take \$A/,
  );
  await assert.rejects(print("curser"), /Did you mean cursor\?/);
});

Deno.test("the entry that config prints for a built-in server starts it", async () => {
  const { stdout } = await mcplab(["config", "zed", "--server", "release"]);
  const cwd = scratch({ "zed.json": stdout });
  const { json } = await mcplab([
    "inspect",
    "--server",
    "release",
    "--config",
    "zed.json",
    "--json",
  ], { cwd });
  assert.ok(json.tools.length > 0);
});

Deno.test("pasted text gives named servers, whole or in part", async () => {
  const { workspace } = inProject({}, {
    TOKEN: "open-sesame",
    MCPLAB_INPUT_API_KEY: "open-sesame",
  });
  const { registry: _, ...samples } = HOST_SAMPLES;
  for (const text of Object.values({ ...samples, ...SAMPLES })) {
    const found = await serversInText(workspace, text);
    assert.deepEqual(found.map(({ name }) => name).slice(0, 2), ["notes", "tickets"]);
    assert.ok(Object.values(found[0]!.spec!.env!).includes("open-sesame"), text);
    assert.doesNotMatch(JSON.stringify(found.map(({ entry }) => entry)), /sesame/);
  }
  for (
    const text of [
      '{"command": "run", "args": ["a"]}',
      '"command": "run", "args": ["a"]',
      '// mine\n  "x": {"command": "run", "args": ["a"]},\n',
      '"mcpServers": {"x": {"command": "run", "args": ["a"]}}',
      '```json\r\n{"x": {"type": "local", "command": ["run", "a"]}}\r\n```',
      '{"command": {"path": "run", "args": ["a"]}}',
      '[mcp_servers.x]\ncommand = "run"\nargs = ["a"]',
      'command = "run"\nargs = ["a"]',
    ]
  ) {
    const found = await serversInText(workspace, text, { name: "x" });
    assert.partialDeepStrictEqual(found, [{ name: "x", spec: { command: ["run", "a"] } }], text);
  }
  const [bad, taker] = await serversInText(
    workspace,
    servers({ a: { url: "${UNSET}" }, b: { url: URL, headers: { a: "${TOKEN}" } } }),
  );
  assert.match(bad!.problem!, /needs the variable UNSET/);
  await assert.rejects(
    workspace.resolve(taker!.spec!),
    /entry b in the pasted text needs your consent/,
  );
  await assert.rejects(serversInText(workspace, "{}"), /names no server/);
  await assert.rejects(serversInText(workspace, '{\n"a" 1}'), /pasted text:2:5/);
});

Deno.test("a launcher's settings reach a command, unless they hold a credential", async () => {
  const kept = {
    DOCKER_HOST: "ssh://me@build",
    npm_config_registry: "https://npm.example.com/",
    UV_PYTHON: "3.12",
  };
  const secret = {
    UV_INDEX_URL: "https://me:sesame@pypi.example.com",
    DOCKER_PASSWORD: "sesame",
    npm_config__auth: "sesame",
  };
  const { workspace } = inProject({}, { ...kept, ...secret });
  const target = await workspace.resolve({ command: ["uvx", "a"] });
  assert.partialDeepStrictEqual(target, { env: kept });
  assert.doesNotMatch(JSON.stringify(target), /sesame/);
  assert.match(workspace.said.join(), /-e UV_INDEX_URL passes it on/);
});
