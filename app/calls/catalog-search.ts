/** Finds items of a catalog by words. It uses no Deno or Node API, so a web page can import it. */
import { descriptionOf, type Entry, ownNameOf } from "../../client/catalog.ts";
import { isObject, objectsOf } from "../../protocol/json.ts";
import { editDistance } from "../../schema/nearest.ts";

/** What a word counts for, by where it stands. */
const WEIGHTS = { name: 6, title: 4, summary: 2.5, parameter: 1.2, description: 1 };
/** The share of that which a word gets if it is not found as it was typed. */
const SHARES = { prefix: 0.7, inside: 0.4, misspelt: 0.4 };
/** An item that lacks one of the words is kept if it has this share of the best score. */
const PARTIAL_SHARE = 0.6;
const LONGEST_TEXT = 4000;
const MOST_QUERY_WORDS = 16;
const FILLERS = new Set(
  "a an and by for from how i in is my of on or the to what who with".split(" "),
);
// Chinese and Japanese have no spaces, so each character is a word.
const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|\p{N}+|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])\p{L})+/gu;

/** The same for "watching" and "watchers", or for "query" and "queries". */
function stemOf(word: string): string {
  return word.replace(/(?<=..)ies$/, "y").replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=....)(?:ing|e[dr])$|(?<=...)e$/, "");
}

function wordsOf(text: string): string[] {
  const start = text.slice(0, LONGEST_TEXT);
  // The Unicode patterns are several times slower, and most texts have no use for them.
  const isAscii = !/[\x80-\uffff]/.test(start);
  const spaced = (isAscii ? start : start.normalize("NFKD").replace(/\p{M}/gu, ""))
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ");
  return spaced.toLowerCase().match(isAscii ? /\d+|[a-z]+/g : WORD) ?? [];
}

function textsOf({ name, item }: Entry): [keyof typeof WEIGHTS, string][] {
  const { inputSchema, annotations } = item;
  const titles = [ownNameOf(item), item.title, isObject(annotations) && annotations.title];
  const properties = isObject(inputSchema) && isObject(inputSchema.properties)
    ? Object.keys(inputSchema.properties)
    : objectsOf(item.arguments).map((one) => one.name);
  const description = descriptionOf(item).trim();
  return [
    ["name", `${name} ${name.toLowerCase()}`],
    ["title", titles.filter((title) => typeof title === "string").join(" ")],
    ["summary", description.split(/\.\s|\n/, 1)[0]!],
    ["parameter", properties.join(" ")],
    ["description", description],
  ];
}

/** Build it once for a catalog, and ask it at each keystroke. */
export class CatalogSearch {
  readonly #entries: readonly Entry[];
  /** The words of each entry's name. */
  readonly #names: string[][] = [];
  readonly #joinedNames: string[] = [];
  /** For each word, its weight in each entry that has it. */
  readonly #weights = new Map<string, Map<number, number>>();
  /** The words by their first character. */
  readonly #words = new Map<string, string[]>();

  constructor(entries: readonly Entry[]) {
    this.#entries = entries;
  }

  /** Indexes up to `count` more entries, and says whether any are left. `find` indexes the rest. */
  indexMore(count: number): boolean {
    const first = this.#names.length;
    this.#entries.slice(first, first + count).forEach((entry, at) =>
      this.#index(entry, first + at)
    );
    return this.#names.length < this.#entries.length;
  }

  /** The entries that match, the best first. An empty query gives all, in their own order. */
  find(query: string): Entry[] {
    if (query.trim() === "") return [...this.#entries];
    this.indexMore(Infinity);
    const typed = wordsOf(query);
    const telling = typed.filter((word) => !FILLERS.has(word));
    const words = [...new Set(telling.length > 0 ? telling : typed)].slice(0, MOST_QUERY_WORDS);
    const total = this.#entries.length;
    const [scores, counts] = [new Float64Array(total), new Uint8Array(total)];
    for (const word of words) {
      const weights = this.#weightsOf(word);
      // A word that most names have, such as the product's, tells little.
      let sum = 0;
      for (let index = 0; index < total; index++) sum += weights[index]!;
      const rarity = Math.log(1 + total / (1 + sum / WEIGHTS.name));
      for (let index = 0; index < total; index++) {
        if (weights[index] === 0) continue;
        scores[index]! += weights[index]! * rarity;
        counts[index]!++;
      }
    }
    const [whole, exact] = [typed.join(""), query.trim()];
    const found: number[] = [];
    const exactness = new Uint8Array(total);
    let best = 0;
    for (let index = 0; index < total; index++) {
      if (counts[index] === 0) continue;
      found.push(index);
      // Of two names with the same words, the shorter is nearer to what was asked for.
      scores[index]! *= 1 + 0.5 / (1 + this.#names[index]!.length);
      best = Math.max(best, scores[index]!);
      if (this.#joinedNames[index] !== whole) continue;
      exactness[index] = this.#entries[index]!.name === exact ? 2 : 1;
    }
    return found
      .filter((index) => counts[index] === words.length || scores[index]! >= PARTIAL_SHARE * best)
      .sort((a, b) => exactness[b]! - exactness[a]! || scores[b]! - scores[a]!)
      .map((index) => this.#entries[index]!);
  }

  #index(entry: Entry, index: number): void {
    const name = wordsOf(entry.name);
    this.#names.push(name);
    this.#joinedNames.push(name.join(""));
    for (const [place, text] of textsOf(entry)) {
      for (const word of wordsOf(text)) {
        let weights = this.#weights.get(word);
        if (!weights) {
          this.#weights.set(word, weights = new Map());
          if (!this.#words.get(word[0]!)?.push(word)) this.#words.set(word[0]!, [word]);
        }
        weights.set(index, Math.max(weights.get(index) ?? 0, WEIGHTS[place]));
      }
    }
  }

  /** What `typed` counts for in each entry. */
  #weightsOf(typed: string): Float64Array {
    const best = new Float64Array(this.#entries.length);
    const take = (word: string, share: number): void =>
      this.#weights.get(word)!.forEach((weight, index) => {
        best[index] = Math.max(best[index]!, weight * share);
      });
    const stem = stemOf(typed);
    const candidates = this.#words.get(typed[0]!) ?? [];
    for (const word of candidates) {
      if (word === typed) take(word, 1);
      else if (word.startsWith(stem.slice(0, -1)) && stemOf(word) === stem) take(word, 0.9);
      else if (word.startsWith(typed)) take(word, SHARES.prefix);
    }
    if (typed.length < 3) return best;
    this.#joinedNames.forEach((name, index) => {
      if (name.includes(typed)) best[index] = Math.max(best[index]!, WEIGHTS.name * SHARES.inside);
    });
    if (typed.length < 4 || /\d/.test(typed) || best.some(Boolean)) return best;
    for (const word of candidates) {
      const isNear = Math.abs(word.length - typed.length) <= 1 && editDistance(word, typed) === 1;
      if (isNear) take(word, SHARES.misspelt);
    }
    return best;
  }
}
