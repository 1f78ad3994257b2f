/** Finds people by name, however it is typed, without looking at those who cannot fit. */

// Letters that Unicode does not split into a base and an accent.
const PLAIN: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  þ: "th",
  ı: "i",
  ς: "σ",
};

/** Bounds the pairs that one name adds to the index. */
const MAX_WORDS = 12;

function wordsOf(lowered: string): string[] {
  const plain = lowered.replace(/[\u0300-\u036f'’ʼ`]/g, "")
    .replace(/[ßæœøłđðþıς]/g, (letter) => PLAIN[letter]!);
  return plain.match(/[\p{L}\p{M}\p{N}]+/gu)?.slice(0, MAX_WORDS) ?? [];
}

/** A name as plain words, given name first. "Müller" has two spellings: muller and mueller. */
function spellingsOf(name: string): string[][] {
  // Most names need none of the work below, and a large load feels it.
  if (/^[a-zA-Z]+ [a-zA-Z]+$/.test(name)) return [name.toLowerCase().split(" ")];
  const comma = name.indexOf(",");
  const ordered = comma < 0 ? name : `${name.slice(comma + 1)} ${name.slice(0, comma)}`;
  const lowered = ordered.normalize("NFKD").toLowerCase();
  const spelt = lowered.replace(/(?<=[aou])\u0308/g, "e");
  return spelt === lowered ? [wordsOf(lowered)] : [wordsOf(lowered), wordsOf(spelt)];
}

const pairKey = (a: string, b: string): string => a < b ? `${a} ${b}` : `${b} ${a}`;

export class NameIndex<Person extends { name: string }> {
  /** By the whole name without its spaces, as "de Vries" is also typed "DeVries". */
  readonly #byWhole = new Map<string, Person[]>();
  /** By each word of a name and, if it has more than two, by each pair of them. */
  readonly #byPart = new Map<string, Person[]>();

  add(person: Person): void {
    for (const words of spellingsOf(person.name)) {
      file(this.#byWhole, words.join(""), person);
      for (const word of words) file(this.#byPart, word, person);
      if (words.length <= 2) continue;
      for (const [index, word] of words.entries()) {
        for (const other of words.slice(0, index)) file(this.#byPart, pairKey(word, other), person);
      }
    }
  }

  /** Those with exactly this name or, if there are none, those whose name has all its words. */
  find(name: string): readonly Person[] {
    const spellings = spellingsOf(name).filter((words) => words.length > 0);
    const exact = spellings.flatMap((words) =>
      // One word may be the whole of one name and a part of others.
      words.length === 1 && this.#byPart.get(words[0]!) ? [] : this.#whole(words)
    );
    if (exact.length > 0) return [...new Set(exact)];
    const fits = spellings.map((words) => this.#withWords(words));
    return fits.length === 1 ? fits[0]! : [...new Set(fits.flat())];
  }

  #whole(words: string[]): Person[] {
    return this.#byWhole.get(words.join("")) ?? [];
  }

  #withWords(words: string[]): Person[] {
    const [first = "", second] = words;
    if (!second) return this.#byPart.get(first) ?? [];
    const longer = this.#byPart.get(pairKey(first, second)) ?? [];
    return [...new Set([...this.#whole([second, first]), ...longer])].filter(({ name }) =>
      spellingsOf(name).some((own) => words.every((word) => own.includes(word)))
    );
  }
}

function file<Person>(index: Map<string, Person[]>, key: string, person: Person): void {
  const people = index.getOrInsert(key, [person]);
  if (people.at(-1) !== person) people.push(person);
}
