/** Reads a help centre exported as JSONL, one article a line. */
import { Failure, messageOf } from "../../../failure.ts";
import { isExactNumber, isObject, parseJson } from "../../../protocol/json.ts";
import { type Article, ArticleSet, idOf, tidy } from "./article.ts";
import { htmlToText, isHtml } from "./html.ts";

const BODY_KEYS = ["text", "body", "content", "contents"];
const SHAPE = `Each line is one JSON object with title and one of ${BODY_KEYS.join(", ")}.`;
const MAX_MADE_TITLE = 100;

function fieldsOf(line: string): Map<string, unknown> {
  const record = parseJson(line);
  if (!isObject(record)) throw new Error("this is not a JSON object");
  return new Map(Object.entries(record).map(([key, value]) => [key.trim().toLowerCase(), value]));
}

function articleOf(fields: Map<string, unknown>): Article {
  const field = (key: string): string => {
    const value = fields.get(key) ?? "";
    if (isExactNumber(value)) return value.rawJSON;
    if (typeof value === "object") throw new Error(`${key} is not text`);
    return tidy(String(value));
  };
  if (!BODY_KEYS.some((key) => fields.has(key))) {
    throw new Error(`the article has no text, only ${[...fields.keys()].join(", ") || "{}"}`);
  }
  const body = BODY_KEYS.reduce((found, key) => found || field(key), "");
  const text = isHtml(body) ? htmlToText(body) : body;
  const title = field("title") || text.slice(0, MAX_MADE_TITLE).replace(/^#+ |\n.*/gs, "");
  const [id, url] = [field("id"), field("url")];
  const article = { title, text, ...(url && { url }) };
  if (/^(0|[1-9]\d*)$/.test(id) && Number.isSafeInteger(Number(id))) {
    return { article_id: Number(id), ...article };
  }
  if (id) return { article_id: idOf(id), ...article, source: id };
  // Titles and URLs repeat, so only the whole content is a key that no other article can take.
  return { article_id: idOf(JSON.stringify([url, title, body])), ...article };
}

export function readExport(path: string, text: string): ArticleSet {
  const loaded = new ArticleSet();
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (!line.trim()) continue;
    const place = `${path}:${index + 1}`;
    try {
      loaded.add(articleOf(fieldsOf(line.trim())), place);
    } catch (error) {
      if (error instanceof Failure) throw error;
      const kind = error instanceof SyntaxError ? "not valid JSON: " : "";
      const hint = /^\s*\[/.test(text) ? "Convert a JSON array with: jq -c '.[]' FILE" : SHAPE;
      throw new Failure("usage", `${place}: ${kind}${messageOf(error)}.`, { hint, cause: error });
    }
  }
  return loaded;
}
