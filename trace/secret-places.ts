/** Finds the secrets that nobody announced, by where they stand in a message or a text. */
import { kindOfName } from "./secret-names.ts";
import {
  isFilePath,
  isPlaceholder,
  looksLikeIdentifier,
  looksLikeKey,
  looksOpaque,
  MARKED_KEY,
  REDACTED,
} from "./secret-shapes.ts";

/** A part of a text that is a secret. */
export interface Span {
  start: number;
  end: number;
  /** It may as well be an identifier, so it is not hidden in ordinary data. */
  isDoubtful?: boolean;
  /** It is a JSON number, whose replacement needs quotes. */
  isNumber?: boolean;
}

export const SCHEME = /^(?:Bearer|Basic|Token|DPoP) +/i;

/** A tokenizer's token, a small number, or a currency's symbol or address. */
const OTHER_TOKEN = /^(?:\D{1,5}|\d{1,5}|0x[\da-f]{40})$/i;
const NAME_END =
  /(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|key|auth(?:orization)?|sig(?:nature)?|cookie|credentials?|verifier|assertion|jwt)(\\?["']?[ \t]{0,8}[:=][ \t]{0,8}| (?<=--[\w-]{1,40} ))/gi;
const VALUE =
  /"((?:[^"\\\n]|\\.){0,8192})"|\\"([^"\\\n]{0,8192})\\"|'([^'\n]{0,8192})'|((?:(?:Bearer|Basic|Token|DPoP) )?(?:\$\{[^{}\s]{1,200}\}|[^\s"'`\\&;,]{1,8192}))/iy;
const LONG_VALUE = 100;
/** Each search needs one of these, and looking for a single character is far quicker. */
const NEEDED = [" ", ":", "=", "-", "_", ".", "A"];
const DATE_OR_VERSION = /^(?:\d{4}-\d\d-\d\d|v?\d+\.\d+\.\d+$)/;
const CODE = /^[=>:[{(-]|^\$[({]|^[\w.]+[([<]|^[a-z_]+(?:\.[a-z_]\w*)+\W*$/i;
const USER_INFO = /:\/\/([^\s/:@"']{0,256})(?::(?!\d+[?#])([^\s/"']{1,512}))?@/dg;
const XML_ELEMENT = /<([\w:-]{1,64})(?: [^<>]{0,256})?>([^<>\n]{1,8192})<\/\1>/dg;
const AFTER_MARK =
  /Bearer ([\w.~+/=-]{8,})|PRIVATE KEY-----(?:\s|\\[nr]){1,8}((?:[\w+/=]|(?:\s|\\[nr]){1,8}(?=[\w+/=])){16,16384})|hooks\.slack\.com\/services\/([\w/]{20,})|discord\.com\/api\/webhooks\/\d+\/([\w-]{20,})/g;

/** For a field of a message, where `progressToken` and `key` hold ordinary data. */
export function isSecretField(name: string, value: string): boolean {
  const kind = kindOfName(name);
  if (kind === "neutral" || kind === "public" || isPlaceholder(value)) return false;
  if (kind !== "possible") return kind === "credential" || !OTHER_TOKEN.test(value);
  if (/^(?:keys?|signature)$/i.test(name) || isFilePath(value)) return false;
  if (/^(?:set-)?cookie$/i.test(name)) return value.includes("=");
  if (/^[A-Z\d_]+$/.test(name)) return looksOpaque(value);
  const bare = value.replace(SCHEME, "");
  return !bare.includes(" ") && looksOpaque(bare) && !looksLikeIdentifier(bare);
}

function nameStart(text: string, from: number): number {
  let start = from;
  while (start > 0 && from - start < 64 && /[\w-]/.test(text[start - 1]!)) start--;
  // In JSON inside a string, a line begins after the two characters of "\n".
  return text[start - 1] === "\\" ? start + 1 : start;
}

/** The punctuation of the text around a value is no part of it. */
function withoutEnding(value: string, isParameter: boolean): string {
  if (value.endsWith(REDACTED) || value.includes("${")) return value;
  return (isParameter ? value.split("#", 1)[0]! : value).replace(/[)\]}.]{1,4}$/, "");
}

/** The value after a name, unless the two are more likely prose or source code. */
function valueAfter(text: string, found: RegExpExecArray): Span | undefined {
  const separator = found[1]!;
  const after = found.index + found[0].length;
  const begin = nameStart(text, found.index);
  const lead = /^api $/i.test(text.slice(Math.max(0, begin - 4), begin)) ? "api_" : "";
  const name = lead + text.slice(begin, after - separator.length);
  if (kindOfName(name) === "neutral" || kindOfName(name) === "public") return;
  VALUE.lastIndex = after;
  const [read = "", double, escaped, single, bare] = VALUE.exec(text) ?? [];
  // A long run such as "key=key=…" is not read again for each name in it.
  if (bare && read.length > LONG_VALUE) NAME_END.lastIndex = after + read.length;
  const isParameter = separator === "=" && /[?&#]/.test(text[begin - 1] ?? "");
  const isJson = separator.includes('"');
  const whole = double ?? escaped ?? single ?? (bare && withoutEnding(bare, isParameter));
  if (!whole) return;
  const start = after + (bare !== undefined ? 0 : escaped !== undefined ? 2 : 1);
  const scheme = SCHEME.exec(whole)?.[0] ?? "";
  const value = whole.slice(scheme.length);
  const span = { start: start + scheme.length, end: start + whole.length };
  if (value.startsWith(REDACTED)) return;
  if (isParameter && kindOfName(name) === "possible") return looksOpaque(value) ? span : undefined;
  if (!isSecretField(name, value)) return;
  if (bare === undefined || isParameter) return span;
  if (isJson) return /^-?\d+$/.test(value) ? { ...span, isNumber: true } : undefined;
  if (CODE.test(value) || DATE_OR_VERSION.test(value)) return;
  if (/cookie$/i.test(name)) {
    return { start, end: start + /^[^\n\r"'\\]*/.exec(text.slice(start, start + 8192))![0].length };
  }
  const isAssigned = separator === "=" &&
    (/^(?:[A-Z\d_]+$|--)/.test(name) || text[begin - 1] === ";");
  const isNoWord = value.length >= 6 && /\d|\w[!@#%^*]/.test(value) || looksLikeKey(value);
  return isAssigned || isNoWord ? span : undefined;
}

/** Every search here is bounded or takes all that it reads, so the time is linear. */
export function secretsInText(text: string): Span[] {
  const spans: Span[] = [];
  if (text.length < 8) return spans;
  for (
    const { 1: name, 2: value, indices } of text.includes("</") ? text.matchAll(XML_ELEMENT) : []
  ) {
    const [start, end] = indices![2]!;
    if (isSecretField(name!, value!)) spans.push({ start, end });
  }
  if (!NEEDED.some((character) => text.includes(character))) return spans;
  for (let found; (found = NAME_END.exec(text));) {
    const span = valueAfter(text, found);
    if (!span) continue;
    NAME_END.lastIndex = span.end;
    spans.push(span);
  }
  for (let found; (found = MARKED_KEY.exec(text));) {
    spans.push({ start: found.index, end: MARKED_KEY.lastIndex });
  }
  for (let found; (found = AFTER_MARK.exec(text));) {
    const [value, end] = [found.findLast(Boolean)!, AFTER_MARK.lastIndex];
    if (looksOpaque(value)) spans.push({ start: end - value.length, end });
  }
  if (!text.includes("@")) return spans;
  for (const { 1: user, 2: password, indices } of text.matchAll(USER_INFO)) {
    const [start, end] = indices![password ? 2 : 1]!;
    if (password ? !isPlaceholder(password) : looksLikeKey(user!)) spans.push({ start, end });
    if (password && looksLikeKey(user!)) spans.push({ start: indices![1]![0], end: start - 1 });
  }
  return spans;
}

export function withoutSpans(text: string, spans: Span[]): string {
  let shown = "";
  let taken = 0;
  for (const { start, end, isNumber } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= taken) shown += text.slice(taken, start) + (isNumber ? `"${REDACTED}"` : REDACTED);
    taken = Math.max(taken, end);
  }
  return shown + text.slice(taken);
}
