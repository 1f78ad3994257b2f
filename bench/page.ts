/** Puts what the benchmark printed into docs/performance.md, between a section's markers. */
import { ROOT, run } from "../scripts/run.ts";

const PAGE = `${ROOT}docs/performance.md`;
const BLOCK = /(?<=<!-- bench (\w+) -->\n)[^]*?(?=<!-- end -->)/g;

/** The names of the page's markers, in its order. */
export function markedSections(): string[] {
  return [...Deno.readTextFileSync(PAGE).matchAll(BLOCK)].map(([, name]) => name!);
}

export async function writeSection(section: string, markdown: string): Promise<void> {
  const page = Deno.readTextFileSync(PAGE);
  Deno.writeTextFileSync(
    PAGE,
    page.replace(BLOCK, (old, name) => name === section ? `\n${markdown}\n` : old),
  );
  await run([Deno.execPath(), "fmt", "--quiet", PAGE]);
}
