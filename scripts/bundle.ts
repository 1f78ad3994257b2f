/**
 * Bundles the program. No library's code is edited: an import map points a few imports at the
 * modules of lazy/, and the other steps change only how the bundle's own files import each other.
 */
import { pathToFileURL } from "node:url";
import { type PageFiles, pageFiles, PAGES } from "../ui/build-page.ts";
import { type Chunks, neededBy, smallChunksOf, withChunksGathered } from "./gather.ts";
import { ROOT, run } from "./run.ts";

const COMMANDER = "@commander-js/extra-typings";

const PAGE_FILES = "mcplab/page-files";

const lazy = (name: string): string => import.meta.resolve(`./lazy/${name}.ts`);

/** Node's modules take Deno 5 to 15 ms to load, and a command rarely calls them. */
function importMap(chunks: Chunks, common: string[]): object {
  const light = { "node:url": lazy("url"), "node:util": lazy("util") };
  const helpers = [...chunks.keys()].find((name) => chunks.get(name)!.includes("var __require = "));
  return {
    imports: {
      [COMMANDER]: "./commander.js",
      [PAGE_FILES]: "./page-files.js",
      "node:path": "./path.js",
    },
    scopes: {
      ...Object.fromEntries(common.map((name) => [`./${name}`, light])),
      [`./${helpers}`]: { "node:module": lazy("module") },
      "./commander.js": {
        ...light,
        "node:events": "./events.js",
        "node:child_process": lazy("child-process"),
        "node:fs": lazy("fs"),
        "node:process": lazy("process"),
      },
    },
  };
}

async function denoBundle(...args: string[]): Promise<void> {
  // Below node_modules, where npm installs mcplab, Deno does not look for deno.json.
  const config = args.includes("--no-config") ? [] : [`--config=${ROOT}deno.json`];
  await run([Deno.execPath(), "bundle", "--quiet", ...config, ...args]);
}

function readChunks(folder: string): Chunks {
  const names = [...Deno.readDirSync(folder)].map(({ name }) => name);
  return new Map(names.map((name) => [name, Deno.readTextFileSync(`${folder}/${name}`)]));
}

function writeChunks(folder: string, chunks: Chunks): void {
  for (const [name, code] of chunks) Deno.writeTextFileSync(`${folder}/${name}`, code);
}

/** Deno reads every file that a literal import() names before it starts, needed or not. */
function withLateImports(chunks: Chunks): Chunks {
  const literal = /\bimport\(("\.\/[\w-]+\.js")\)/g;
  return new Map(
    [...chunks].map(([name, code]) => [name, code.replace(literal, "import(String($1))")]),
  );
}

/** A browser spends longer on thirty small scripts than on one that holds them all. */
async function withFirstLoadGathered(
  { "main.css": styles, ...scripts }: PageFiles,
): Promise<PageFiles> {
  const chunks: Chunks = new Map(Object.entries(scripts));
  if (chunks.size === 1) return { ...scripts, "main.css": styles! };
  const draft = await Deno.makeTempDir({ prefix: "mcplab-page-" });
  try {
    writeChunks(draft, withChunksGathered(chunks, [...neededBy(chunks, "main.js")]));
    const flags = ["--no-config", "--platform=browser", "--minify", "--code-splitting"];
    await denoBundle(`${draft}/main.js`, ...flags, "--outdir", `${draft}/page`);
    return { ...Object.fromEntries(readChunks(`${draft}/page`)), "main.css": styles! };
  } finally {
    await Deno.remove(draft, { recursive: true });
  }
}

/** One import of a Node module, anywhere in what every command loads, would slow them all. */
function refuseSlowStart(chunks: Chunks): void {
  const importsOf = (name: string): string[] =>
    [...chunks.get(name)!.matchAll(/\b(?:from|import)"(?:\.\/)?([\w:/.-]+)"/g)].map(([, to]) =>
      to!
    );
  const loaded = new Set(["main.js"]);
  for (const name of loaded) {
    if (name.startsWith("node:")) throw new Error(`Every command would load ${name}.`);
    importsOf(name).forEach((other) => loaded.add(other));
  }
}

/** The module that takes the place of `ui/build-page.ts`, with the pages built already. */
async function writePages(folder: string): Promise<void> {
  const loaders = await Promise.all(PAGES.map(async (page) => {
    await Deno.writeTextFile(
      `${folder}/${page}.js`,
      `export default ${JSON.stringify(await withFirstLoadGathered(await pageFiles(page)))};`,
    );
    return `${page}: () => import("./${page}.js")`;
  }));
  await Deno.writeTextFile(
    `${folder}/page-files.js`,
    `export const pageFiles = async (page) => (await { ${loaders} }[page]()).default;`,
  );
}

/** Writes the program into `folder` as JavaScript, split so that a command loads only its part. */
export async function bundle(folder: string): Promise<void> {
  const draft = await Deno.makeTempDir({ prefix: "mcplab-draft-" });
  const splitInto = ["--code-splitting", "--outdir"];
  const externals = [COMMANDER, PAGE_FILES].map((name) => `--external=${name}`);
  try {
    // An import map does not reach into npm packages, so it is applied to a first bundle of them.
    await denoBundle("main.ts", ...externals, ...splitInto, draft);
    const chunks = readChunks(draft);
    const common = smallChunksOf(chunks, "call");
    writeChunks(draft, withChunksGathered(chunks, common));
    await denoBundle(import.meta.resolve("./events.js"), "--output", `${draft}/events.js`);
    await denoBundle(import.meta.resolve("./path.js"), "--output", `${draft}/path.js`);
    await denoBundle(import.meta.resolve(COMMANDER), "--output", `${draft}/commander.js`);
    await writePages(draft);
    const map = pathToFileURL(`${draft}/imports.json`);
    await Deno.writeTextFile(map, JSON.stringify(importMap(chunks, common)));
    const flags = ["--no-config", `--import-map=${map}`, "--minify"];
    await denoBundle(`${draft}/main.js`, ...flags, ...splitInto, folder);
    const built = readChunks(folder);
    refuseSlowStart(built);
    writeChunks(folder, withLateImports(built));
  } finally {
    await Deno.remove(draft, { recursive: true });
  }
}

// Run by itself, it builds the bundle of an npm install, which other runs see whole or not at all.
if (import.meta.main) {
  const folder = Deno.args[0]!;
  const part = `${folder}-${Deno.pid}`;
  await Deno.mkdir(part, { recursive: true });
  await bundle(part).then(() => Deno.rename(part, folder)).catch(() =>
    Deno.remove(part, { recursive: true })
  );
}
