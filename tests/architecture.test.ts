import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { ROOT } from "./support/process.ts";

const CORE = ["transport", "trace", "schema"];
const MODEL = "providers/provider.ts";
/** The table of docs/architecture.md. Every folder may also import itself and the shared ground. */
const MAY_IMPORT: Record<string, string[]> = {
  protocol: [],
  system: [],
  trace: [],
  schema: [],
  transport: ["trace"],
  server: CORE,
  client: CORE,
  providers: ["trace", "schema"],
  agent: ["client", MODEL, ...CORE],
  verify: ["agent", "client", MODEL, ...CORE],
  report: ["verify", "client/catalog.ts", "client/content.ts", "trace", "schema"],
  app: ["agent", "client", "providers", "report", "server", "verify", ...CORE],
  ui: ["app", "report", "agent", "client", "server", "verify", "trace", "schema"],
  cli: ["app", "ui", "report", "agent", "client", MODEL, "server", "verify", "trace", "schema"],
};
const GROUND = ["protocol", "system", "failure.ts", "version.ts"];

const SOURCES = Object.keys(MAY_IMPORT).flatMap((folder) =>
  readdirSync(ROOT + folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => {
      const path = `${folder}/${name}`;
      const text = Deno.readTextFileSync(ROOT + path);
      const imports = [...text.matchAll(/(?:from |import\(|^import )"(\.[^"]+)"/gm)]
        .map(([, relative]) => posix.join(posix.dirname(path), relative!));
      return { folder, path, text, imports };
    })
);

function filesMatching(pattern: RegExp) {
  return SOURCES.filter(({ text }) => pattern.test(text)).map(({ path }) => path);
}

Deno.test("imports go only the ways that the architecture allows", () => {
  const breaches = SOURCES.flatMap(({ folder, path, imports }) =>
    imports
      .filter((file) =>
        ![folder, ...GROUND, ...MAY_IMPORT[folder]!].some((place) => file.startsWith(place))
      )
      .map((file) => `${path} imports ${file}`)
  );
  assert.deepEqual(breaches, []);
});

Deno.test("no file imports itself by any way, not even for a type", () => {
  const importsOf = new Map(SOURCES.map(({ path, imports }) => [path, imports]));
  const done = new Set<string>();
  const cycles: string[] = [];
  const visit = (path: string, way: string[]) => {
    if (way.includes(path)) return cycles.push([...way.slice(way.indexOf(path)), path].join(" → "));
    if (done.has(path)) return;
    for (const next of new Set(importsOf.get(path))) visit(next, [...way, path]);
    done.add(path);
  };
  for (const path of importsOf.keys()) visit(path, []);
  assert.deepEqual(cycles, []);
});

Deno.test("only cli/ knows commander, prompts, the standard streams and the environment", () => {
  const users = filesMatching(
    /"(?:@commander-js|commander|@clack)|\b(?:Deno|process)\.(?:std(?:in|out|err)|env)\b|\bconsole\.\w+\(/,
  );
  assert.ok(users.length > 0);
  assert.deepEqual(users.filter((path) => !path.startsWith("cli/")), []);
});

Deno.test("a front end opens no session, hosts no server and starts no agent by itself", () => {
  const pattern =
    /\bSession\.open\(|\bnew (?:Agent|Host|HttpEndpoint)\(|\b(?:checkServer|runSuite)\(/;
  assert.deepEqual(filesMatching(pattern).filter((path) => /^(?:cli|ui)\//.test(path)), []);
});

Deno.test("each library with a single job has a single user", () => {
  const foldersUsing = (
    name: string,
  ) => [...new Set(filesMatching(new RegExp(`"${name}"`)).map(posix.dirname))];
  assert.deepEqual(foldersUsing('(?<=from "|import\\(")openai'), ["providers/openai"]);
  assert.deepEqual(filesMatching(/Deno\.watchFs\(/), ["system/watch.ts"]);
  assert.deepEqual(filesMatching(/registerHooks\(/), ["system/import-module.ts"]);
  assert.deepEqual(filesMatching(/"eventsource-parser/), ["system/event-stream.ts"]);
});

Deno.test("the release's Windows job skips each test that sends a signal", () => {
  const unguarded = [...Deno.readDirSync(`${ROOT}tests/e2e`)].filter(({ isFile }) => isFile)
    .flatMap(({ name }) =>
      Deno.readTextFileSync(`${ROOT}tests/e2e/${name}`).split("Deno.test(").slice(1)
    )
    .filter((test) => /\.kill\((?!"SIGKILL")/.test(test) && !/SENDS_SIGNALS|ignore: /.test(test));
  assert.deepEqual(unguarded.map((test) => test.trim().split("\n")[0]), []);
});
