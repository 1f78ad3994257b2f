/** Chooses the reader for a path, and indexes what it reads. */
import { Failure } from "../../../failure.ts";
import { fileFailure, readTextFile } from "../../../system/text-file.ts";
import type { ArticleSet } from "./article.ts";
import { readExport } from "./export.ts";
import { buildLibrary, type Library } from "./library.ts";
import builtIn from "./articles.jsonl" with { type: "text" };

async function readPath(path: string): Promise<ArticleSet> {
  const { isDirectory } = await Deno.stat(path).catch((error: unknown) => {
    throw fileFailure("read", path, error);
  });
  const { DOCUMENT, readDocuments } = await import("./folder.ts");
  if (isDirectory || DOCUMENT.test(path)) return readDocuments(path, isDirectory);
  return readExport(path, readTextFile(path));
}

/** Without a path, the built-in articles. */
export async function loadLibrary(path: string | undefined): Promise<Library> {
  const loaded = path === undefined ? readExport("articles.jsonl", builtIn) : await readPath(path);
  if (loaded.articles.size === 0) {
    throw new Failure("usage", `${path} holds no articles.`, {
      hint: "Give --docs a folder of .md or .txt files, or the path of a JSONL file.",
    });
  }
  return buildLibrary(loaded.articles);
}
