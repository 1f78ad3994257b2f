/**
 * Builds a page from its source. The executable holds the result in place of this module, so
 * import it as "mcplab/page-files".
 */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import chartStyles from "uplot/dist/uPlot.min.css" with { type: "text" };
import { Failure } from "../failure.ts";
import { foldersIn } from "../system/folders.ts";

export const PAGES = ["workbench", "viewer", "load", "evaluation"] as const;
export type Page = typeof PAGES[number];
/** Text by file name. Every page has `main.js` and `main.css`. */
export type PageFiles = Record<string, string>;

const ROOT = fileURLToPath(new URL("../", import.meta.url));
/** The folders whose styles a page has. A later one may override an earlier one. */
const STYLES: Record<Page, string[]> = {
  workbench: ["base", "results", "timeline", "forms", "measurements", "workbench"],
  viewer: ["base", "results", "timeline", "viewer"],
  evaluation: ["base", "results", "timeline", "evaluation"],
  load: ["base", "measurements", "load"],
};

function stylesOf(page: Page): string {
  const all = [...foldersIn(join(ROOT, "ui/page"))].flatMap(([, files]) => files).filter((file) =>
    file.endsWith(".css")
  );
  const own = STYLES[page].flatMap((folder) =>
    all.filter((file) => file.startsWith(join(ROOT, "ui/page", folder)))
  )
    .map((file) => Deno.readTextFileSync(file));
  return [...STYLES[page].includes("measurements") ? [chartStyles] : [], ...own].join("\n");
}

/** Gives what the bundler prints. */
async function bundle(...words: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", "--config=deno.json", "--platform=browser", "--minify", ...words],
    cwd: ROOT,
    env: { NO_COLOR: "1" },
  }).output();
  if (success) return new TextDecoder().decode(stdout);
  throw new Failure("usage", "The page could not be built from its source.", {
    details: new TextDecoder().decode(stderr).trim().split("\n"),
    hint: "Run it once with a network, or use the executable, which holds the built page.",
  });
}

/** Bundles `entry` for a browser. Without `isSplit`, what it imports on demand is in the one file. */
export async function bundleForBrowser(entry: string, isSplit: boolean): Promise<PageFiles> {
  if (!isSplit) return { "main.js": await bundle(entry) };
  const folder = await Deno.makeTempDir({ prefix: "mcplab-page-" });
  try {
    await bundle("--code-splitting", "--outdir", folder, entry);
    return Object.fromEntries(
      [...Deno.readDirSync(folder)].map((
        { name },
      ) => [name, Deno.readTextFileSync(join(folder, name))]),
    );
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

export async function pageFiles(page: Page): Promise<PageFiles> {
  const scripts = await bundleForBrowser(`ui/page/${page}/main.tsx`, page === "workbench");
  return { ...scripts, "main.css": stylesOf(page) };
}

// Run by itself, it makes Deno download its bundler, so that later runs need no network.
if (import.meta.main) await pageFiles("viewer");
