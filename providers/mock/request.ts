/** Reads a message: the requests in it, the values that each states, and what it orders. */
import { type Form, type Token, tokenize } from "./tokens.ts";
import { isVerb, stemsOf } from "./words.ts";

/** A run of tokens that could be an argument. `to` is the index after its last token. */
export interface Span {
  /**
   * A `name` is capitalised, a `passage` is dictated, a `command` is in a language whose keywords
   * are in capitals, and a `phrase` is words that no tool has.
   */
  form: Form | "name" | "passage" | "command" | "phrase" | "option";
  value: string;
  from: number;
  to: number;
  /** What it identifies, if it is an id and that can be told. */
  subject?: string[];
}

export interface Request {
  text: string;
  tokens: Token[];
  spans: Span[];
  /** Its words in lower case, with 0 for each literal, so that no quoted word is read as syntax. */
  outline: string;
  /** Stems that it suggests but does not say: "where" suggests a location. */
  hints: string[];
  /** The index of the verb, if it is an order. */
  verbAt?: number;
  /** It wants advice or an explanation, which documents give. */
  wantsHelp: boolean;
  /** It points at something earlier: "it", "her", "the second one". */
  refersBack: boolean;
  /** Its message holds a condition, a correction or a prohibition, which may bear on a write. */
  isQualified: boolean;
}

export interface Vocabulary {
  /** The stems that an order for one of the tools could begin with. */
  verbs: ReadonlySet<string>;
  /** The stem that every tool's name begins with, if there is one. */
  prefix?: string;
}

const POLITE =
  /^(?:(?:please|kindly|now|ok|okay|hey|hi|also|just|and|then|let's|go ahead and|(?:can|could|would|will) you|i(?: want| need| would like|'d like)(?: you)? to|in 0(?= ,))\b[ ,]*)*/;
const HELP =
  /\b(how (do|can|should|would) (i|we|you)|how to|how does|what (should|do|can) (i|we) do|where (do|can) (i|we)|explain|help|can't|cannot|won't|(not|isn't) working|doesn't work|keeps|i (forgot|lost))\b/;
const PROHIBITION = /^(i )?(don't|do not|never)\b/;
const CONDITION = /\b(if|unless|whether|otherwise|instead|wait|actually)\b/;
const DICTATES = /\b(saying|because|that says|(with|the) (text|content|message|body))$/;
const HINTS: [RegExp, string][] = [
  [/\bwhere\b/, "location"],
  [/\bwho(se|m)?\b/, "person"],
  [/^who (is|was) \w+( \w+)?\W*$/, "name"],
  [/\bhow much\b/, "price"],
  [/\b0 \w+ (in|to|into) \w+\W*$|\bhow many \w+ (is|are) 0/, "convert"],
  [/^(what|which) \w+s (are|do)\b/, "list"],
];

export const hintsIn = (outline: string): string[] =>
  HINTS.flatMap(([pattern, words]) => pattern.test(outline) ? stemsOf(words) : []);
export const isPossessive = (token?: Token): boolean => /['’]s$/.test(token?.text ?? "");
export const isFile = ({ form, value }: Pick<Span, "form" | "value">): boolean =>
  /^(path|quoted)$/.test(form) && /^\S*\.[a-z]\w*$/i.test(value);
export const indexesOf = (spans: Span[]): number[] =>
  spans.flatMap(({ from, to }) => Array.from({ length: to - from }, (_, at) => from + at));

export const outlineOf = (tokens: Token[]): string =>
  tokens.map(({ form, text }) =>
    form === "word" || form === "mark" ? text.toLowerCase().replace("’", "'") : "0"
  ).join(" ");

/** The text that tokens `from` to `to` cover, as typed, without a closing possessive. */
export function textOf(text: string, tokens: Token[], from: number, to: number): string {
  const last = tokens[to - 1]!;
  return text.slice(tokens[from]!.start, last.start + last.text.length).replace(/['’]s$/i, "");
}

/** Capitalised words, and what follows "called". A sentence's first capital proves nothing. */
function nameSpans(text: string, tokens: Token[]): Span[] {
  const capital = (at: number): boolean =>
    tokens[at]?.form === "word" && /^(?!I\b)\p{Lu}/u.test(tokens[at].text) && /\p{Ll}/u.test(text);
  const spans: Span[] = [];
  for (let from = 0; from < tokens.length; from++) {
    const isCalled = /^(called|named|titled)$/.test(tokens[from - 1]?.value ?? "");
    const opens = /^[.?!]$/.test(tokens[from - 1]?.text ?? ".") &&
      !(tokens[from]!.isMeaningful && isPossessive(tokens[from]));
    if (isCalled ? tokens[from]!.form !== "word" : opens || !capital(from)) continue;
    let to = from + 1;
    while (!isPossessive(tokens[to - 1])) {
      if (capital(to) || (isCalled && !capital(from) && tokens[to]?.isMeaningful)) to++;
      else if (/^(of|the|de|van|von|&)$/.test(tokens[to]?.text ?? "") && capital(to + 1)) to += 2;
      else break;
    }
    spans.push({ form: "name", value: textOf(text, tokens, from, to), from, to });
    from = to - 1;
  }
  return spans;
}

const isKeyword = ({ text }: Token): boolean => /^[A-Z]{4,}$/.test(text);

/** A command follows "run", or is the whole message and has a second keyword. */
function opensCommand(tokens: Token[], at: number): boolean {
  if (!tokens[at] || !isKeyword(tokens[at])) return false;
  return at > 0
    ? /\b(run|execute|query)( (the|this))?( \w+)?( :)?$/.test(
      outlineOf(tokens.slice(Math.max(0, at - 4), at)),
    )
    : tokens.filter(isKeyword).length > 1 && tokens.some(({ text }) => /\p{Ll}/u.test(text));
}

/** Where unquoted text to pass on begins: after "saying" or a colon, or at a command. */
function passageStart(tokens: Token[]): number {
  const at = tokens.findIndex(({ form }, at) => {
    const lead = outlineOf(tokens.slice(Math.max(0, at - 2), at));
    return form === "word" &&
      (DICTATES.test(lead) || lead.endsWith(":") || opensCommand(tokens, at));
  });
  return at < 0 ? tokens.length : at;
}

function readRequest(text: string): Request {
  const tokens = tokenize(text);
  const end = passageStart(tokens);
  const said = tokens.slice(0, end);
  const spans = nameSpans(text, said);
  said.forEach(({ form, value }, from) => {
    if (form !== "word" && form !== "mark") spans.push({ form, value, from, to: from + 1 });
  });
  if (end < tokens.length) {
    const form = opensCommand(tokens, end) ? "command" : "passage";
    const rest = text.slice(tokens[end]!.start).trim();
    const value = form === "command" ? rest.replace(/(,? please)?[.?!]?$/, "") : rest;
    spans.push({ form, value, from: end, to: tokens.length });
  }
  const polite = POLITE.exec(outlineOf(said))![0];
  const outline = outlineOf(said).slice(polite.length);
  const at = polite.match(/\S+/g)?.length ?? 0;
  const isOrder = tokens[at]?.isMeaningful && !/[^e]ed$|...ing$|[^s]s$/.test(tokens[at].value) &&
    (isVerb(tokens[at].stems[0]) || !tokens.slice(at, at + 2).some(isPossessive));
  const paths = said.filter(({ form }) => form === "path")
    .flatMap(({ value }) => stemsOf(isFile({ form: "path", value }) ? "file" : "directory"));
  return {
    text,
    tokens,
    spans: spans.sort((a, b) => a.from - b.from),
    outline,
    hints: [...new Set([...hintsIn(outline), ...paths])],
    verbAt: isOrder ? at : undefined,
    wantsHelp: HELP.test(outline),
    isQualified: CONDITION.test(outline) || PROHIBITION.test(outline),
    refersBack: /\b(its?|he|him|his|she|her|they|them|their|that|ones?)\b/.test(outline),
  };
}

/** "Do this, then that" is two requests. A statement stays with the request that it belongs to. */
function split(text: string, verbs: ReadonlySet<string>): string[] {
  const tokens = tokenize(text);
  const rest = (at: number): string => outlineOf(tokens.slice(at, at + 12)).replace(POLITE, "");
  const opens = (at: number): boolean => {
    const [word = "", next = ""] = rest(at).split(" ");
    const isOrder =
      /^(the|an?|my|it|them)$/.test(next) && tokens[at]!.isMeaningful && word !== "include" ||
      (isVerb(stemsOf(word)[0]) || verbs.has(stemsOf(word)[0]!)) && /^(?!and$)\w/.test(next);
    return /^(what|which|who|where|when|how)\b(?! (should|do|can) (i|we) do)/.test(rest(at)) ||
      PROHIBITION.test(rest(at)) ||
      (isOrder && !/(ed|ing|s|^(first|last|latest|next))$/.test(word));
  };
  const parts: string[] = [];
  let from = 0;
  for (let at = 2, end = passageStart(tokens); at < end - 1; at++) {
    if (!/^(and|then|[.,?;])$/.test(tokens[at]!.text) || at < from + 2) continue;
    if (!outlineOf(tokens.slice(from, at + 1)).replace(POLITE, "")) continue;
    if (
      !(opens(from) || tokens[from]!.isMeaningful && tokens[at]!.form === "word") || !opens(at + 1)
    ) {
      continue;
    }
    parts.push(text.slice(tokens[from]!.start, tokens[at]!.start).trim());
    from = at + 1;
  }
  const last = text.slice(tokens[from]?.start);
  return [...parts, from > 0 ? last.replace(/^(and |then )+/, "") : last];
}

/** The request with other text in place of some of its tokens. */
export function reworded(
  { text, tokens }: Request,
  { from, to }: Pick<Span, "from" | "to">,
  value: string,
): Request {
  const start = tokens[from]!.start;
  const end = start + textOf(text, tokens, from, to).length;
  return readRequest(text.slice(0, start) + value + text.slice(end));
}

/** Drops the tools' prefix before a verb, and joins "back up" where a tool says "backup". */
function plainly(text: string, { verbs, prefix }: Vocabulary): string {
  const isOwn = (word: string): boolean => verbs.has(stemsOf(word)[0]!);
  return text
    .replace(
      /^(\w+) (?=(\w+))/,
      (all, word, next) => stemsOf(word)[0] === prefix && isOwn(next) ? "" : all,
    )
    .replace(
      /^([a-z ]{0,20}?)\b(\w+) (out|up)\b/i,
      (all, lead, verb, end) => isOwn(verb + end) ? lead + verb + end : all,
    );
}

/** "It" stands for the one value of the request before. */
export function requestsIn(text: string, words: Vocabulary): Request[] {
  const requests = split(text, words.verbs).map((part) => readRequest(plainly(part, words))).map(
    (request, at, all) => {
      const from = request.tokens.findIndex(({ text }) => text === "it");
      const [only, other] = all[at - 1]?.spans ?? [];
      if (from < 0 || !only || other || !/^(path|code|number)$/.test(only.form)) return request;
      return reworded(request, { from, to: from + 1 }, only.value);
    },
  );
  const wanted = requests.filter(({ outline }) => !PROHIBITION.test(outline));
  const isQualified = requests.some((request) => request.isQualified);
  return (wanted.length > 0 ? wanted : requests).map((request) => ({ ...request, isQualified }));
}

/** A fragment such as "And in Oslo?", or a short reply, is the last request with a new value. */
export function continued(request: Request, previous: Request, isReply: boolean): Request {
  const value = /^(?:(?:and|what|how) about|and) (?:in |for )?(.*?)\??$/i.exec(request.text)?.[1] ??
    (isReply ? request.text : "");
  const { tokens, spans: [span], outline } = readRequest(`for ${value}`);
  const isWhole = /\b(wh\w+|how)\b|\?/.test(outline) || tokens.length > 5 ||
    tokens.some(({ stems: [term], value }) =>
      isVerb(term) && !/^(first|second|third|last)$/.test(value)
    );
  if (!value || isWhole) return request;
  const old = previous.spans.findLast(({ form }) => form === (span?.form ?? "name"));
  return old
    ? reworded(previous, old, value)
    : readRequest(`${previous.text.replace(/[.?!]$/, "")} ${value}`);
}
