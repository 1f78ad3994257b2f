/** Finds tools that a model cannot tell apart by their descriptions. */
import { descriptionOf, type ToolInfo } from "../../client/catalog.ts";

/** Descriptions are alike if no more than one word in this many differs. */
const ONE_IN = 6;
/** How many earlier descriptions each word leads to, which keeps the cost linear. */
const CANDIDATES_PER_WORD = 8;
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;
const ARTICLE = /^(?:an?|the)$/;
const GETTING = /^(?:get|fetch|retrieve|read|return|show)(?:e?s)?$/;
const FINDING = /^(?:(?:find|search|lookup)(?:e?s)?|quer(?:y|ies))$/;

interface Described {
  name: string;
  nameWords: Set<string>;
  /** In the order of their first use. */
  words: Set<string>;
}

export function wordsOf(text: string): Set<string> {
  const words = (text.toLowerCase().match(WORD) ?? []).filter((word) => !ARTICLE.test(word));
  return new Set(words.map((word) => word.replace(GETTING, "get").replace(FINDING, "find")));
}

/** A description may have the plural of a word in the name. */
export function nameWordsOf(name: string): Set<string> {
  const words = [...wordsOf(name.replace(/(?<=[a-z])(?=[A-Z\d])/g, " "))];
  return new Set(words.flatMap((word) => [word, `${word}s`]));
}

function areAlike(a: Described, b: Described): boolean {
  const [ours, theirs] = [[a, b], [b, a]].map(([own, other]) =>
    [...own!.words].filter((word) => other!.words.has(word))
  );
  const longer = Math.max(a.words.size, b.words.size);
  if ((longer - ours!.length) * ONE_IN > longer) return false;
  // "Celsius to Fahrenheit" is not "Fahrenheit to Celsius".
  if (ours!.some((word, index) => word !== theirs![index])) return false;
  // One word is enough if it is the very word in which the names differ: "open" and "closed" issues.
  const saysItsOwn = (own: Described, other: Described): boolean =>
    !own.nameWords.difference(other.nameWords).isDisjointFrom(own.words.difference(other.words));
  return !saysItsOwn(a, b) && !saysItsOwn(b, a);
}

/** Groups of names; all of a group are like its first. */
export function similarTools(tools: ToolInfo[]): string[][] {
  const all = [...new Map(tools.map((tool) => [tool.name, tool])).values()].map((tool) => ({
    name: tool.name,
    nameWords: nameWordsOf(tool.name),
    // "Lists invoices" says what "List invoices" does.
    words: wordsOf(descriptionOf(tool).replace(/^(\w+[^\Weisu]|\w+[^\Whsxi]e)s /, "$1 ")),
  })).filter(({ words }) => words.size > 0);
  const counts = new Map<string, number>();
  for (const { words } of all) {
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const byWord = new Map<string, Described[]>();
  const byText = new Map<string, Described>();
  const groups = new Map<Described, string[]>();
  for (const tool of all) {
    // Two descriptions that are alike must share one of the rarest few words of each.
    const rarest = [...tool.words].sort((a, b) =>
      counts.get(a)! - counts.get(b)! || (a < b ? -1 : 1)
    )
      .slice(0, Math.floor(tool.words.size / ONE_IN) + 1);
    const candidates = [...new Set(rarest.flatMap((word) => byWord.get(word) ?? []))];
    const first = byText.getOrInsertComputed(
      [...tool.words].join(" "),
      () =>
        candidates.slice(0, 2 * CANDIDATES_PER_WORD).find((other) => areAlike(tool, other)) ?? tool,
    );
    groups.getOrInsert(first, []).push(tool.name);
    for (const word of first === tool ? rarest : []) {
      const leads = byWord.getOrInsert(word, []);
      if (leads.push(tool) > CANDIDATES_PER_WORD) leads.shift();
    }
  }
  return [...groups.values()].filter((names) => names.length > 1);
}
