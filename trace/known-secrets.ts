/** The secrets that are known by value, and where they stand in a text. */
import type { Span } from "./secret-places.ts";
import { isOrdinary, REDACTED } from "./secret-shapes.ts";

const MIN_LENGTH = 4;
/** A server that runs for months meets secrets without end, so it keeps the latest. */
const MAX_LEARNED = 256;
/** Such a value also occurs by chance inside a name, a number or base64. */
const NEEDS_BOUNDARIES = /^(?:.{1,7}|[a-z_-]{1,15}|\d+)$/is;
const JOINED_BEFORE = /\w(?<!%[\dA-F]{2}|\\[nrt])$/;
const AFTER_CUE =
  /(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|key|bearer|credentials?)(?: is| was)?[ :="'`\\]{1,5}([\w-]{1,64})/gi;
const WHOLE_WORD = /(?<![\w./-])([\w-]{4,64})(?![\w/-]|[.:][\w/])/g;

/** A text to search for. Its secret begins at `offset`, and what comes before identifies it. */
interface Known {
  text: string;
  offset: number;
  isBounded: boolean;
}

function standsAlone(within: string, at: number, { text, offset }: Known): boolean {
  return !/\w/.test(within[at + text.length] ?? "") &&
    (offset > 0 || !JOINED_BEFORE.test(within.slice(Math.max(0, at - 3), at)));
}

function placesOf(secrets: Iterable<Known>, within: string): Span[] {
  const spans: Span[] = [];
  for (const known of secrets) {
    const { text, offset, isBounded } = known;
    if (text.length > within.length) continue;
    for (let at = within.indexOf(text); at >= 0; at = within.indexOf(text, at + text.length)) {
      if (isBounded && !standsAlone(within, at, known)) continue;
      spans.push({ start: at + offset, end: at + text.length });
    }
  }
  return spans;
}

export class KnownSecrets {
  readonly #values = new Map<string, Known>();
  /** Those that ordinary data holds too, such as the password `postgres`. */
  readonly #words = new Set<string>();
  readonly #learned = new Set<string>();

  /** `before` is what led up to it where it was given. There it is hidden even if it is a word. */
  add(value: string, before: string = "", isDoubtful: boolean = false): void {
    if (value === "" || value === REDACTED) return;
    if (isDoubtful || value.length < MIN_LENGTH || isOrdinary(value)) {
      this.#learned.delete(value);
      this.#words.add(value);
      if (before) this.#set({ text: before + value, offset: before.length, isBounded: true });
    } else this.#addForms(value).forEach((form) => this.#learned.delete(form));
  }

  /** For a secret that was only met in passing. */
  learn(value: string): void {
    if (value.length < 6 || value.length > 8192 || value.includes(REDACTED)) return;
    if (this.#values.has(value) || this.#words.has(value)) return;
    if (isOrdinary(value)) {
      this.#words.add(value);
      this.#learned.add(value);
    } else for (const form of this.#addForms(value)) this.#learned.add(form);
    for (const oldest of this.#learned) {
      if (this.#learned.size <= MAX_LEARNED) break;
      for (const from of [this.#learned, this.#values, this.#words]) from.delete(oldest);
    }
  }

  /** In a server's log, which is never replayed, a word counts even with no label before it. */
  find(within: string, isLog: boolean = false): Span[] {
    const spans = placesOf(this.#values.values(), within);
    if (this.#words.size === 0) return spans;
    for (const pattern of isLog ? [AFTER_CUE, WHOLE_WORD] : [AFTER_CUE]) {
      for (let found; (found = pattern.exec(within));) {
        const [word, end] = [found[1]!, pattern.lastIndex];
        if (this.#words.has(word)) spans.push({ start: end - word.length, end });
      }
    }
    return spans;
  }

  /** Those that were added and that are no ordinary word, for another process to hide too. */
  given(): string[] {
    return [...this.#values.values()].filter(({ text, offset }) =>
      offset === 0 && !this.#learned.has(text)
    ).map(({ text }) => text);
  }

  /** Only those that were added, and none that was met in passing. */
  findGiven(within: string): Span[] {
    return placesOf(this.#values.values().filter(({ text }) => !this.#learned.has(text)), within);
  }

  /** As it is, and as a URL, a form and JSON write it. */
  #addForms(value: string): string[] {
    const inUrl = encodeURIComponent(value.toWellFormed());
    const forms = [value, inUrl, inUrl.replaceAll("%20", "+"), JSON.stringify(value).slice(1, -1)];
    const isBounded = NEEDS_BOUNDARIES.test(value);
    for (const text of forms) this.#set({ text, offset: 0, isBounded });
    return forms;
  }

  #set(known: Known): void {
    this.#values.set(known.text, known);
  }
}
