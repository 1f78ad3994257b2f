import assert from "node:assert/strict";
import { readEntry } from "../../client/config/entry.ts";
import { withoutSecrets } from "../../client/config/hiding.ts";

const shown = (settings: object) => withoutSecrets(readEntry(settings, "other").entry!);
const command = (...args: string[]) => ({ command: "npx", args });

Deno.test("a secret is hidden wherever people put one", () => {
  const key = "a1B2c3D4e5F6g7H8";
  for (
    const settings of [
      { command: "x", env: { ANY: "hunter" } },
      { command: "x", env: { ANY: "${A:-hunter}" } },
      { command: "x", env: { ANY: "hunter ${A}" } },
      { command: "TOKEN=hunter x" },
      { url: "https://h/mcp", headers: { "X-Any": "hunter" } },
      { url: "https://h/mcp", oauth: { clientSecret: "hunter" } },
      { url: "https://me:hunter@h/mcp" },
      { url: "https://hunter@h/mcp" },
      { url: "${BASE}/mcp?any=hunter" },
      { url: `https://h/s/${key}/mcp` },
      command("--api-key", "hunter"),
      command("--password=hunter"),
      command("--token", "${A:-hunter}"),
      command("--header", "X-Any: hunter"),
      command("Authorization:Bearer hunter"),
      command("-e", "ANY=hunter"),
      command("postgres://me:hunter@db/app"),
      command("Server=db;Password=hunter;"),
      command("--config", '{"apiKey":"hunter"}'),
      command("-c", "API_TOKEN=hunter server --secret hunter"),
      command("sk-hunter"),
      command(key),
    ]
  ) assert.doesNotMatch(JSON.stringify(shown(settings)), new RegExp(`hunter|${key}`));
});

Deno.test("package names, paths and references stay readable", () => {
  const args = [
    "@modelcontextprotocol/server-everything@2026.8.31",
    "awslabs.s3-tables-mcp-server",
    "/srv/a1b2c3d4e5f6a7b8/server.js",
    "https://docs.example.com/v1/mcp",
    "--token",
    "${input:token}",
  ];
  const env = { KEY: "${env:KEY}", AUTH: "Bearer ${KEY}" };
  assert.partialDeepStrictEqual(shown({ command: "npx", args, env }), { args, env });
});

Deno.test("docker's --env=NAME=VALUE shows no value", () => {
  const args = ["run", "--env=DB=hunter", "image"];
  const hidden = withoutSecrets({ transport: "stdio", command: "docker", args, env: {} });
  assert.match(JSON.stringify(hidden), /"--env=DB=\[redacted\]","image"/);
});
