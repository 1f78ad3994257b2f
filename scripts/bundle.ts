import { run } from "./run.ts";

/** Writes the program into `folder` as JavaScript, split so that a command loads only its part. */
export async function bundle(folder: string): Promise<void> {
  const flags = ["--quiet", "--code-splitting", "--minify", "--outdir", folder];
  await run([Deno.execPath(), "bundle", "main.ts", ...flags]);
  // Deno reads every file that a literal import() names before it starts, needed or not.
  for (const { name } of [...Deno.readDirSync(folder)]) {
    const code = await Deno.readTextFile(`${folder}/${name}`);
    const late = code.replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "import(String($1))");
    await Deno.writeTextFile(`${folder}/${name}`, late);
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
