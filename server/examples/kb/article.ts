/** An article, and the rules that give it an id and a title whatever it was read from. */
import { createHash } from "node:crypto";
import { Failure } from "../../../failure.ts";

export interface Article {
  article_id: number;
  title: string;
  text: string;
  url?: string;
  /** Its path in the folder, or its id in the export when that is no integer. */
  source?: string;
}

/**
 * An id made from `key` alone, so that neither order nor other articles can change it.
 * 48 bits are exact in every JSON reader, and leave a clash among 100,000 at 1 in 50,000.
 */
export function idOf(key: string): number {
  return createHash("sha256").update(key).digest().readUIntBE(0, 6);
}

export function tidy(text: string): string {
  return text.replace(/\r\n?/g, "\n").trim();
}

/** Articles by id. One that is there twice counts once; two that differ may not share an id. */
export class ArticleSet {
  readonly articles = new Map<number, Article>();
  readonly #places = new Map<number, string>();

  add(article: Article, place: string): void {
    if (!article.title && !article.text) return;
    const first = this.articles.get(article.article_id);
    if (first?.title === article.title && first.text === article.text) return;
    if (first) {
      const id = article.source ?? article.article_id;
      const other = this.#places.get(article.article_id);
      throw new Failure("usage", `${place}: duplicate id "${id}", first used at ${other}.`, {
        hint: "Give each article its own id, or keep one version or language of it.",
      });
    }
    this.articles.set(article.article_id, article);
    this.#places.set(article.article_id, place);
  }
}
