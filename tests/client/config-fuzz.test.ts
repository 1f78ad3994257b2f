import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseDocument } from "../../client/config/document.ts";
import { withoutSecrets } from "../../client/config/hiding.ts";
import { launchOf } from "../../client/config/launch.ts";
import { serversIn } from "../../client/config/servers.ts";
import { type App, APPS } from "../../client/config/hosts.ts";
import { Failure } from "../../failure.ts";
import { Secrets } from "../../trace/secrets.ts";
import { machineWith, SAMPLES } from "./config-setup.ts";

const RUNS = { seed: 7, numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 400) };
const machine = machineWith({}, { TOKEN: "open-sesame" });

/** Takes `text` as far as it goes. Only a Failure with advice may stop it. */
async function use(text: string, format: "json" | "toml", app: App) {
  const folder = machine.cwd;
  const source = { path: "f", app, scope: "named", folder, startIn: folder } as const;
  try {
    for (const server of serversIn(parseDocument(text, format, "f"), source, "f")) {
      if (server.problem !== undefined) continue;
      withoutSecrets(server.entry);
      const ask = () => Promise.resolve("typed");
      await launchOf(server, { machine, secrets: new Secrets(), ask, warn: () => {} });
    }
  } catch (error) {
    if (!(error instanceof Failure && error.code === "usage" && error.hint)) throw error;
  }
}

const app = fc.constantFrom(...APPS);
const piece = fc.constantFrom(
  ...`{ } [ ] " ' , : = \\ / * # . \${ :- env: input: TOKEN ~ ? @ :// % 1e999 null __proto__`
    .split(" "),
  ..." \n\0\u00a0\ud800",
);
const text = fc.string({ unit: piece, maxLength: 8 });

Deno.test("a damaged file loads or gives a clear failure", async () => {
  const edits = fc.array(fc.tuple(fc.nat(700), fc.nat(5), piece), { minLength: 1, maxLength: 3 });
  const sample = fc.constantFrom(...Object.entries(SAMPLES));
  await fc.assert(
    fc.asyncProperty(sample, edits, app, ([name, text], edits, app) => {
      for (const [at, cut, put] of edits) {
        text = text.slice(0, at % text.length) + put + text.slice(at % text.length + cut);
      }
      return use(text, name.endsWith("toml") ? "toml" : "json", app);
    }),
    RUNS,
  );
});

Deno.test("an entry with any values loads or gives a clear failure", async () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const mostly = (usual: fc.Arbitrary<unknown>) => fc.oneof({ arbitrary: usual, weight: 9 }, any);
  const map = mostly(fc.dictionary(text, text, { maxKeys: 2 }));
  const [word, words] = [mostly(text), mostly(fc.array(text, { maxLength: 3 }))];
  const entry = fc.oneof(
    fc.record({ command: word, args: words, env: map, cwd: word, envFile: word, env_vars: words }, {
      requiredKeys: ["command"],
    }),
    fc.record({ url: word, headers: map, env_http_headers: map, oauth: map, auth: map }, {
      requiredKeys: ["url"],
    }),
  );
  await fc.assert(
    fc.asyncProperty(
      entry,
      any,
      app,
      (x, inputs, app) =>
        use(
          JSON.stringify({ mcpServers: { x }, mcp: { x }, context_servers: { x }, inputs }),
          "json",
          app,
        ),
    ),
    RUNS,
  );
});

Deno.test("deep nesting is refused", async () => {
  await use(`[mcp_servers.x${".env".repeat(20_000)}]`, "toml", "Codex");
  const deep = "[".repeat(100_000);
  assert.throws(() => parseDocument(deep, "json", "f"), /f:1:\d+: nested more than 256 levels/);
  assert.throws(() => parseDocument(`a = ${deep}`, "toml", "f"), { name: "Failure" });
});
