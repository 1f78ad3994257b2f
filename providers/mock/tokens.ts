/** Cuts text into words, punctuation and literals, each literal known by its form alone. */
import { fold, isFiller, stemsOf } from "./words.ts";

export type Form =
  | "quoted"
  | "json"
  | "url"
  | "email"
  | "glob"
  | "path"
  | "date"
  | "time"
  | "number"
  | "code";

export interface Token {
  form: Form | "word" | "mark";
  /** As typed. */
  text: string;
  /** Without quotes; a number in digits; a full date in ISO form; a word in lower case. */
  value: string;
  /** Empty unless it is a word. */
  stems: string[];
  /** A word that carries meaning. */
  isMeaningful: boolean;
  /** It follows a negation in its clause. */
  negated: boolean;
  start: number;
}

const MONTHS = `january february march april may june july august september october november
  december`.split(/\s+/);
const MONTH = `(?:${MONTHS.map((name) => `${name}|${name.slice(0, 3)}`).join("|")})`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const ONES = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
  fifteen sixteen seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES: Record<string, number> = { dozen: 12, hundred: 100, thousand: 1e3, million: 1e6 };
const NUMERAL = `(?:${[...ONES, ...TENS, ...Object.keys(SCALES)].join("|")})\\b`;
/** "One" is no number in "the one", "that one" and "one of". */
const PRONOUN = String
  .raw`(?<=\b(?:the|which|that|this|no|any)(?: \w{1,20}){0,3} )(?<!(?:of|for|and|plus|to|by) )one\b|one of\b`;
const NEGATION = /^(not|no|never|without|none|nothing|cannot|dont|\w+n['’]t)$/;
const UNIT = "(?:[kcm]?m|mi|ft|[km]?g|lbs?|oz|ml|m?s|min|h|[kmg]b|px|am|pm)";

const PIECE = new RegExp(
  [
    String.raw`(?<quoted>"[^"]*"|“[^“”]*”|‘[^‘’]*’|\x60[^\x60]*\x60|(?<![^\s(])'[^']*'(?!\w))`,
    String.raw`(?<json>\{"[^]{0,9999}\}|\[["\d{][^]{0,9999}\])`,
    String.raw`(?<url>[a-z][a-z+]{1,15}://[^\s"<>]*[^\s"<>.,;:?!)])`,
    String.raw`(?<date>(?:${MONTH} ${DAY}|${DAY} (?:of )?${MONTH})\b(?:,? \d{4}\b)?)`,
    String.raw`(?<time>\d\d?(?::\d\d)? ?[ap]m\b)`,
    String
      .raw`(?<spelt>(?!${PRONOUN})${NUMERAL}(?:(?:[ -]|(?<=hundred) and )${NUMERAL}){0,8}(?![-_.]\w))`,
    String
      .raw`(?<number>\d{1,3}(?:,\d{3}){1,6}(?:\.\d+)?\b|-?\d+(?:\.\d+)?(?=${UNIT}\b|[+*^×]\d|-(?-i:[a-z]{3,9})(?![\w.-])))`,
    String.raw`\*(?=\d)`,
    String.raw`[\p{L}\p{N}_~/\\.*#@-](?:[^\s,;"“”()[\]{}<>?!=%°|]*[\p{L}\p{M}\p{N}_/*+])?`,
    String.raw`\S`,
  ].join("|"),
  "giu",
);

const FORMS: [Token["form"], RegExp][] = [
  ["mark", /^[^\p{L}\p{N}]$/u],
  ["email", /^[^@]+@[^@.]+\.[^@]+$/],
  ["glob", /\*/],
  ["date", /^\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?$/],
  ["time", /^\d\d?:\d\d(:\d\d)?$/],
  ["number", /^-?\d+(\.\d+)?$/],
  ["path", /^(?!e\.g$|i\.e$|and\/or$)(.*[/\\]|.*\.[a-z][a-z\d]{0,9}$)/i],
  ["code", /^(?!\d+(st|nd|rd|th)$).*\d/],
];

export function formOf(text: string): Token["form"] {
  return FORMS.find(([, pattern]) => pattern.test(text))?.[0] ?? "word";
}

function spelt(text: string): string {
  let [total, part] = [0, 0];
  for (const word of text.split(/ and |[ -]/)) {
    const scale = SCALES[word];
    if (!scale) part += ONES.includes(word) ? ONES.indexOf(word) : 20 + 10 * TENS.indexOf(word);
    else if (scale < 1000) part = (part || 1) * scale;
    else [total, part] = [total + (part || 1) * scale, 0];
  }
  return String(total + part);
}

const twoDigits = (value: number | string): string => String(value).padStart(2, "0");

/** A date without a year stays as it is: the planner has no clock. */
function isoDate(text: string): string {
  const [day = "", year] = text.match(/\d+/g) ?? [];
  const month = MONTHS.findIndex((name) => fold(text).includes(name.slice(0, 3))) + 1;
  return year ? `${year}-${twoDigits(month)}-${twoDigits(day)}` : text;
}

function clockTime(text: string): string {
  const [hour, minute = "00"] = text.match(/\d+/g) ?? [];
  return `${twoDigits(Number(hour) % 12 + (/p/i.test(text) ? 12 : 0))}:${minute}`;
}

function read(text: string, groups: Record<string, string | undefined>): [Token["form"], string] {
  if (groups.quoted) return ["quoted", text.slice(1, -1)];
  if (groups.json) return ["json", text];
  if (groups.url) return ["url", text];
  if (groups.date) return ["date", isoDate(text)];
  if (groups.time) return ["time", clockTime(text)];
  if (groups.number) return ["number", text.replaceAll(",", "")];
  if (groups.spelt) return ["number", spelt(fold(text))];
  const bare = text.replace(/['’]s$/i, "");
  const form = formOf(bare);
  return [form, form === "word" ? fold(bare) : bare];
}

export function tokenize(text: string): Token[] {
  const hasLowerCase = /\p{Ll}/u.test(text);
  let negated = false;
  return [...text.matchAll(PIECE)].map((match) => {
    const [form, value] = read(match[0], match.groups!);
    const isWord = form === "word";
    const shouted = hasLowerCase && /^\p{Lu}{2,}$/u.test(match[0]);
    const isMeaningful = isWord && !NEGATION.test(value) &&
      (shouted || !isFiller(value.replace(/['’].*/, "")));
    if (form === "mark" || (isWord && /^(and|but)$/.test(value))) negated = false;
    const stems = isWord ? stemsOf(match[0]) : [];
    const token = { form, text: match[0], value, stems, isMeaningful, negated, start: match.index };
    negated ||= isWord && NEGATION.test(value);
    return token;
  });
}
