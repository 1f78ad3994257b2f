import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { ROOT } from "./support/process.ts";

/** The table of docs/architecture.md. Every folder may also import itself and the shared ground. */
const MAY_IMPORT: Record<string, string[]> = {
  protocol: [],
  system: [],
  trace: [],
  schema: [],
  server: ["trace", "schema"],
  client: ["trace", "schema"],
  providers: ["trace", "schema"],
  agent: ["client", "providers/provider.ts", "trace", "schema"],
  verify: ["agent", "client", "providers/provider.ts", "trace", "schema"],
  report: ["verify", "client/catalog.ts", "client/content.ts", "trace", "schema"],
};
const GROUND = ["protocol", "system", "failure.ts", "version.ts"];

function sources(folder: string) {
  return readdirSync(ROOT + folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".ts")
  )
    .map((name) => ({
      path: `${folder}/${name}`,
      text: Deno.readTextFileSync(`${ROOT}${folder}/${name}`),
    }));
}

Deno.test("imports go only the ways that the architecture allows", () => {
  const breaches = Object.entries(MAY_IMPORT).flatMap(([folder, allowed]) =>
    sources(folder).flatMap(({ path, text }) =>
      [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
        .map(([, relative]) => posix.join(posix.dirname(path), relative!))
        .filter((imported) =>
          ![folder, ...GROUND, ...allowed].some((place) => imported.startsWith(place))
        )
        .map((imported) => `${path} imports ${imported}`)
    )
  );
  assert.deepEqual(breaches, []);
});

Deno.test("only cli/ reads the environment, and only providers/openai/ knows the openai package", () => {
  const all = Object.keys(MAY_IMPORT).flatMap(sources);
  const matching = (pattern: RegExp, files = all) =>
    files.filter(({ text }) => pattern.test(text)).map(({ path }) => path);
  assert.deepEqual(matching(/Deno\.env|process\.env/), []);
  const users = matching(/(?:from |import\()"openai/, [...all, ...sources("cli")]);
  assert.deepEqual(new Set(users.map(posix.dirname)), new Set(["providers/openai"]));
});
