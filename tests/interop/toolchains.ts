/** Installs other people's programs, pinned, into .cache/. Each is installed once. */
import { createHash } from "node:crypto";
import { delimiter, join } from "node:path";
import { ROOT } from "../support/process.ts";

const CACHE = join(ROOT, ".cache", "toolchains");
const NODE = "node@22.24.0";
const UV = "uv==0.14.0";
/** Pins what the pinned npm packages depend on. */
const NPM_PUBLISHED_BEFORE = "2027-01-02";

/** Runs a program to its end, and gives its stdout. Any status but 0 throws. */
export async function run([program, ...args]: string[], options: Deno.CommandOptions = {}) {
  const output = await new Deno.Command(program!, { args, stdin: "null", ...options }).output();
  const [stdout, stderr] = [output.stdout, output.stderr].map((b) => new TextDecoder().decode(b));
  if (output.success) return stdout!;
  throw new Error(`${program} ${args.join(" ")} exited with ${output.code}:\n${stdout}${stderr}`);
}

/** A folder named after `recipe`, filled by `install` unless that has been done to the end. */
async function cached(
  name: string,
  recipe: unknown,
  install: (folder: string) => Promise<unknown>,
) {
  const hash = createHash("sha256").update(JSON.stringify([ROOT, recipe])).digest("hex");
  const folder = join(CACHE, `${name}-${hash.slice(0, 12)}`);
  await Deno.mkdir(folder, { recursive: true });
  using marker = await Deno.open(`${folder}.done`, { create: true, write: true });
  await marker.lock(true);
  if ((await marker.stat()).size === 0 || Deno.readDirSync(folder).next().done) {
    await Deno.remove(folder, { recursive: true });
    await Deno.mkdir(folder);
    await install(folder);
    await marker.write(new Uint8Array([1]));
  }
  return folder;
}

/** The folder that holds the commands of `packages`, each given as NAME@VERSION. */
export async function npmBin(...packages: string[]) {
  const prefix = await cached("npm", [packages, NPM_PUBLISHED_BEFORE], (folder) =>
    run([
      ...["npm", "install", "--prefix", folder, "--no-audit", "--no-fund"],
      `--before=${NPM_PUBLISHED_BEFORE}`,
      ...packages,
    ], { cwd: folder }));
  return join(prefix, "node_modules", ".bin");
}

/** The command line that runs an npm package's `command` on Node 22, whatever Node is installed. */
export async function npmCommand(pinnedPackage: string, command: string) {
  const [node, bin] = await Promise.all([npmBin(NODE), npmBin(pinnedPackage)]);
  return {
    node: join(node, "node"),
    script: join(bin, command),
    PATH: node + delimiter + Deno.env.get("PATH"),
  };
}

/** The interpreter of a virtual environment that holds the lines of a requirements file. */
export async function pythonWith(requirements: string) {
  const venv = await cached("python", [UV, requirements], async (folder) => {
    const [python, list] = [join(folder, "bin", "python"), join(folder, "requirements.txt")];
    await run(["python3", "-m", "venv", folder]);
    await Deno.writeTextFile(list, requirements);
    // uv installs in seconds what takes pip a minute.
    await run([python, "-m", "pip", "install", "--quiet", UV]);
    await run([python, "-m", "uv", "pip", "install", "--python", python, "-r", list]);
  });
  return join(venv, "bin", "python");
}

/** The folder that the command `build` has filled from the files of `source`. */
async function built(name: string, source: string, build: (folder: string) => string[]) {
  const files = [...Deno.readDirSync(source)].map(({ name }) => join(source, name)).sort();
  const texts = files.map((file) => Deno.readTextFileSync(file));
  return await cached(name, texts, (folder) => run(build(folder), { cwd: source }));
}

/** The executable built from the Go module in `source`. */
export async function goProgram(source: string) {
  const build = (folder: string) => ["go", "build", "-buildvcs=false", "-o", join(folder, "main")];
  return join(await built("go", source, build), "main");
}

/** The executable `main` of the Cargo package in `source`. */
export async function rustProgram(source: string) {
  const build = (to: string) => ["cargo", "build", "--release", "--locked", "--target-dir", to];
  return join(await built("rust", source, build), "release", "main");
}
