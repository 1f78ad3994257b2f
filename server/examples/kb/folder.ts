/** Reads a folder of Markdown and text files, one article a file. */
import { basename, dirname, join, sep } from "node:path";
import { parseDocument } from "yaml";
import { isObject } from "../../../protocol/json.ts";
import { fileFailure, readTextFile } from "../../../system/text-file.ts";
import { type Article, ArticleSet, idOf, tidy } from "./article.ts";

export const DOCUMENT = /\.(md|markdown|mdx|txt|text|rst)$/i;

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?:(.*?)\n)??(?:\1|\.\.\.)[ \t]*(?:\n|$)/s;

/** Splits off YAML (`---`) or TOML (`+++`) front matter. */
function splitFrontMatter(file: string): { title?: string; url?: string; text: string } {
  const [block, , matter = ""] = FRONT_MATTER.exec(file) ?? [];
  // Text between two horizontal rules is no front matter.
  if (!block || (matter && !/^[\w-]+ *[:=]/m.test(matter))) return { text: file };
  // Site generators forgive `title: VPN: the basics`, so each field is read by itself.
  const field = (key: string): string | undefined => {
    const value = new RegExp(`^${key} *[:=] *(.*(?:\n +\\S.*)*)`, "im").exec(matter)?.[1];
    if (value === undefined) return undefined;
    const parsed = parseDocument(`value: ${value}`, { schema: "failsafe" });
    const fields: unknown = parsed.errors.length > 0 || value.startsWith("*") ? {} : parsed.toJS();
    return (isObject(fields) && typeof fields.value === "string" ? fields.value : value).trim();
  };
  const text = [field("description"), file.slice(block.length).trim()].filter(Boolean).join("\n\n");
  return { title: field("title"), url: field("url"), text };
}

/** The first top-level heading, or a heading of any level that opens the text. */
function headingOf(text: string): string | undefined {
  const prose = text.replace(/^(```|~~~).*?^\1/gms, "");
  const heading = /^#{1,6}[ \t]+(.+)/.exec(prose) ?? /^(.+)\n(?:={3,}|-{3,})$(?!.)/my.exec(prose) ??
    /^#[ \t]+(.+)/m.exec(prose);
  return heading?.[1]?.replace(/ (#+|\{#[\w-]+\}) *$/, "").trim();
}

/** `guides/reset-password.md` and `reset-password/index.md` are "reset password". */
function nameOf(source: string): string {
  const stem = basename(source).replace(DOCUMENT, "");
  const named = /^(_?index|readme)$/i.test(stem) && source.includes("/");
  return (named ? basename(dirname(source)) : stem).replace(/[-_]+/g, " ").trim();
}

function articleOf(path: string, source: string): Article {
  const { title, url, text } = splitFrontMatter(tidy(readTextFile(path)));
  const shown = title || headingOf(text) || (text && nameOf(source));
  return { article_id: idOf(source), title: shown, text, ...(url && { url }), source };
}

/** Paths below `root`, with "/" on every system. A link is followed only to a file inside `root`. */
function* documentsIn(root: string, below: string = ""): Generator<string> {
  const entries = [...Deno.readDirSync(join(root, below))];
  for (const { name, isDirectory, isFile } of entries.sort((a, b) => a.name < b.name ? -1 : 1)) {
    if (name.startsWith(".") || name === "node_modules") continue;
    if (isDirectory) yield* documentsIn(root, `${below}${name}/`);
    else if (DOCUMENT.test(name) && (isFile || leadsInside(root, below + name))) yield below + name;
  }
}

function leadsInside(root: string, link: string): boolean {
  try {
    const target = Deno.realPathSync(join(root, link));
    return target.startsWith(Deno.realPathSync(root) + sep) && Deno.statSync(target).isFile;
  } catch {
    return false;
  }
}

/** `path` is a folder, or one document. */
export function readDocuments(path: string, isFolder: boolean): ArticleSet {
  let sources: string[];
  try {
    sources = isFolder ? [...documentsIn(path)] : [basename(path)];
  } catch (error) {
    throw fileFailure("list", path, error);
  }
  const loaded = new ArticleSet();
  for (const source of sources) {
    const file = isFolder ? join(path, source) : path;
    loaded.add(articleOf(file, source.normalize()), file);
  }
  return loaded;
}
