/**
 * The bundler makes a chunk of each set of commands that share some code, and Deno spends as long
 * on finding a small chunk as on running it. Chunks that every other imports become one.
 */

const SMALL = 16_000;
const STATIC_IMPORT = /\b(?:import|from) ?"\.\/([\w-]+\.js)";/g;

/** Code by file name. */
export type Chunks = Map<string, string>;

/** The chunks that these import before they run, directly or not. */
export function neededBy(chunks: Chunks, ...names: string[]): Set<string> {
  const importsOf = (name: string): string[] =>
    [...chunks.get(name)!.matchAll(STATIC_IMPORT)].map((found) => found[1]!);
  const needed = new Set(names.flatMap(importsOf));
  for (const name of needed) importsOf(name).forEach((other) => needed.add(other));
  return needed;
}

/** The names of the small chunks that `command` needs. */
export function smallChunksOf(chunks: Chunks, command: string): string[] {
  const always = neededBy(chunks, "main.js");
  const isCheap = (name: string): boolean => always.has(name) || chunks.get(name)!.length < SMALL;
  const entry = [...chunks.keys()].find((name) => name.startsWith(`${command}-`))!;
  return [...neededBy(chunks, "main.js", entry)].filter((name) =>
    [name, ...neededBy(chunks, name)].every(isCheap)
  );
}

/** Makes every other chunk import those of `gathered`. */
export function withChunksGathered(chunks: Chunks, gathered: string[]): Chunks {
  const imports = gathered.map((name) => `import "./${name}";\n`).join("");
  return new Map(
    [...chunks].map(([name, code]) => [name, gathered.includes(name) ? code : imports + code]),
  );
}
