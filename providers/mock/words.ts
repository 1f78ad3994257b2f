/** Compares English words: identifiers are split, endings cut, and near synonyms count for less. */

export type Bag = ReadonlyMap<string, number>;

const SYNONYM_WORTH = 0.75;

export function fold(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** The lower-case words of prose, or of a name in snake, camel or kebab case. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ");
  return fold(spaced).replace("to-do", "todo").replace(/['’]s\b/g, "").match(/[\p{L}\p{N}]+/gu) ??
    [];
}

export function isPlural(word: string): boolean {
  return /..[^sui]s$|^(people|children)$/.test(word);
}

/** Crude, but the same on both sides: "copies", "copied" and "copy" meet. */
export function stem(word: string): string {
  const single = isPlural(word) || word === "ids" ? word.replace(/s$/, "") : word;
  return single.replace(/(?<=[aeiouy].*\w)(?<!e)ed$|(?<=[aeiouy].*\w)ing$|(?<=\w{4}t)ion$/, "")
    .replace(/(?<=...)e$/, "").replace(/(?<=..)y$/, "i").replace(/(?<=..)([a-z])\1$/, "$1");
}

export function stemsOf(text: string): string[] {
  return wordsOf(text).map(stem);
}

export function stemSet(words: string): ReadonlySet<string> {
  return new Set(stemsOf(words));
}

const FILLER = new Set(wordsOf(
  `a about above across after again against inside all also am among an and any anybody anyone anything are aren around as
  at be been before being below between both but by can cannot could d did didn do does doesn doing don each either else ever every everything for
  from had has hasn have haven he her here hers hey hi him his how i if in into is isn it its just
  kindly least less fewer more most let like ll m many may me might mine much must my no none nor not nothing now of off on
  one ones onto or our out over near per since until please re really right s shall she should so some somebody someone
  something still t than thank thanks that the their them then there these they this those titled to too
  under up us ve very via was wasn we were what whats when where whether which while who whom whose
  why will with within without would yet you your`,
));

export function isFiller(word: string): boolean {
  return FILLER.has(word);
}

/** The stems of a text that carry its meaning. */
export function termsOf(text: string): string[] {
  return wordsOf(text).filter((word) => !isFiller(word)).map(stem);
}

/** Words that fit almost any request, so they say little about the tool and are never a value. */
export const LIGHT = stemSet(
  `get got give given show tell know see look lookup find fetch retrieve display return check list
  search need want use using go going come say exist currently current today available info
  information detail data thing work belong own called named happen mean exactly
  first second third last next same other kind sort take took keep kept went came made bring
  live wonder curious interested possible able try please quick quickly actually already always
  whole full entire ago result grab print latest newest oldest recent`,
);

export const READING = stemSet(
  `get list search find read fetch lookup look query show view describe retrieve return check count
  browse inspect calculate compute convert translate compare validate estimate preview resolve
  summarize analyze explain provide give report select status info detail history summary
  stats`,
);

export const CHANGING = stemSet(
  `create add insert update edit modify patch set put write save delete remove drop destroy erase
  purge wipe clear reset cancel send publish deploy move rename copy upload append assign close
  reopen archive restore approve reject merge push execute run start stop restart kill toggle
  enable disable turn mark pay transfer refund submit install uninstall invite revoke grant lock
  unlock complete finish change replace overwrite make register subscribe unsubscribe reserve buy
  increment truncate forget remember switch renew sell enroll ban
  block mute activate deactivate suspend retire undo revert`,
);

export const isVerb = (term = ""): boolean =>
  READING.has(term) || CHANGING.has(term) || LIGHT.has(term);

/** Everyday English only. The vocabulary of a trade or a server does not belong here. */
const GROUPS = `search find look lookup locate|read open content contain say|directory folder
  info information detail|sum add plus total|subtract minus|multiply times|average mean
  price cost fee fare|size big large|quantity amount|width wide|height high tall|age old
  distance far|person people user member employee|author wrote writer|location place city
  status state|category type kind|minimum min|maximum max|kilometer kilometre km|kilogram kg`;

const SYNONYMS = new Map<string, string[]>();
for (const group of GROUPS.split(/[|\n]/).map(stemsOf)) {
  for (const term of group) SYNONYMS.set(term, [...SYNONYMS.get(term) ?? [], ...group]);
}

/** What "director" shares with "directed", and "availability" with "available". */
function root(term: string): string {
  return term.replace(
    /(?<=.{5})(abiliti|abl|iti|ment|ness|[eo]r|li|at|(?<=.{6})e)$|(?<=.{4})al$/,
    "",
  );
}

export function alike(a: string, b: string): boolean {
  return a === b || (SYNONYMS.get(a)?.includes(b) ?? false) || root(a) === root(b);
}

export const overlap = (a: readonly string[], b: readonly string[]): boolean =>
  a.some((term) => b.some((other) => alike(term, other)));

/** The weight that a bag gives to a term, or to its best synonym. */
export function weightIn(bag: Bag, term: string): number {
  let weight = bag.get(term) ?? 0;
  for (const other of [root(term), ...SYNONYMS.get(term) ?? []]) {
    weight = Math.max(weight, SYNONYM_WORTH * (bag.get(other) ?? 0));
  }
  return weight;
}

export function bagOf(groups: [terms: Iterable<string>, weight: number][]): Bag {
  const bag = new Map<string, number>();
  for (const [terms, weight] of groups) {
    for (const term of terms) {
      bag.set(term, Math.max(weight, bag.get(term) ?? 0));
      bag.set(root(term), Math.max(SYNONYM_WORTH * weight, bag.get(root(term)) ?? 0));
    }
  }
  return bag;
}

/** The item with the highest score; the earliest of equals. */
export function best<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let top: { item: Item; score: number } | undefined;
  for (const item of items) {
    const next = { item, score: score(item) };
    if (!top || next.score > top.score) top = next;
  }
  return top?.item;
}
