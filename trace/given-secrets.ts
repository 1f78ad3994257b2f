/**
 * Finds the secrets in what a user gives to reach a server: a variable, a URL or a command line.
 * Secrets are common there, so less evidence is needed than in a message.
 */
import { kindOfName, suggestsSecret } from "./secret-names.ts";
import { SCHEME, secretsInText, type Span } from "./secret-places.ts";
import {
  isFilePath,
  isOrdinary,
  isReference,
  looksLikeIdentifier,
  looksLikeKey,
  looksOpaque,
  looksRandom,
} from "./secret-shapes.ts";

const SWITCH = /^(?:|true|false|none|null|yes|no|on|off|[01])$/i;
const ISSUE_KEY = /^[A-Z][A-Z\d]{1,9}-\d{1,6}$/;
const URL_START = /^[a-z][a-z\d+.:-]{0,30}:\/\//i;
const HEADER_FLAG = /^(?:-H|--headers?)$/;
/** `user:password@host` of MySQL's and Go's drivers, and `user/password@host` of Oracle's. */
const DRIVER_LOGIN =
  /^([\w.-]+:|jdbc:oracle:\w+:[\w$#]+\/)(?![\d:]+@)([^\s/@]+)@(?!sha\d)(?:\/\/)?[\w.-]*[:/(]/;
const SETTING_NAME = /(?:^|_)(?:log|debug|env|environment|tz|timezone)$/i;
const ORIGIN = /^[a-z]+:\/\/[\w.-]+(?::\d+)?\/?$/;
export const PUBLIC_HEADER =
  /^(?:accept.*|content-.*|mcp-.*|user-agent|host|origin|www-authenticate|access-control-.*|keep-alive)$/i;

function shifted(spans: Span[], by: number): Span[] {
  return spans.map((span) => ({ ...span, start: span.start + by, end: span.end + by }));
}

/** All of a value but its scheme. */
function whole(value: string, isDoubtful?: boolean): Span[] {
  const start = SCHEME.exec(value)?.[0].length ?? 0;
  const rest = value.slice(start);
  return rest === "" || isReference(rest) ? [] : [{ start, end: value.length, isDoubtful }];
}

function keysIn(text: string): Span[] {
  if (/^[\w+/-]+={0,2}$/.test(text) && looksRandom(text) && /[A-Z]/.test(text)) return whole(text);
  return [...text.matchAll(/\$\{[\w:]+\}|sha\d*[:-]\w+|([\w.+~-]+=*)/g)].flatMap((
    { 1: piece, index },
  ) =>
    piece && looksLikeKey(piece)
      ? shifted(whole(piece, looksLikeIdentifier(piece) || /^[a-z_-]{1,12}$/.test(piece)), index)
      : []
  );
}

/** It need not be a valid URL, since an error message shows that too. */
export function secretsInUrl(url: string): Span[] {
  const spans = secretsInText(url);
  const [, scheme = "", userInfo, host = "", path = ""] =
    /^([^/?#]*\/\/)?(?:([^/]*)@)?([^/?#]*)([^?#]*)/.exec(url)!;
  if (host === "" && scheme !== "") return spans; // It names a file.
  let at = scheme.length;
  if (userInfo !== undefined) {
    const colon = userInfo.indexOf(":");
    const start = colon === userInfo.length - 1 ? 0 : colon + 1;
    const credential = userInfo.slice(start).replace(/:$/, "");
    // Without a password, the name is the credential only over HTTP.
    if (start > 0 || /^http/i.test(scheme)) spans.push(...shifted(whole(credential), at + start));
    at += userInfo.length + 1;
  }
  at += host.length;
  let previous = "";
  for (const { 0: segment, index } of path.matchAll(/[^/]+/g)) {
    const isKey = suggestsSecret(previous) ? looksOpaque(segment) : looksLikeKey(segment);
    if (isKey && kindOfName(previous) !== "public") {
      spans.push(...shifted(whole(segment), at + index));
    } else if (isKey) {
      spans.push(...shifted(whole(segment, looksLikeIdentifier(segment)), at + index));
    }
    previous = segment;
  }
  at += path.length;
  for (
    const { 1: name = "", 2: value, index } of url.slice(at).matchAll(/[?&#]([^?&#=]*=)?([^&#]+)/g)
  ) {
    const found = secretsInValue(name.slice(0, -1), value!);
    // A parameter of any other name may be a credential too.
    const isUnknown = found.length === 0 && name !== "" && kindOfName(name) === "neutral" &&
      value!.length >= 4 && !SWITCH.test(value!);
    spans.push(...shifted(isUnknown ? whole(value!, true) : found, at + index + 1 + name.length));
  }
  return spans;
}

/** The value of a variable, flag, header or parameter. A bare word has the name "". */
export function secretsInValue(name: string, value: string): Span[] {
  if (SWITCH.test(value)) return [];
  const kind = kindOfName(name);
  if (kind === "credential" || kind === "token") return whole(value);
  if (URL_START.test(value)) return secretsInUrl(value);
  if (isFilePath(value) && !(kind === "possible" && looksRandom(value))) return [];
  if (kind === "possible" && !ISSUE_KEY.test(value)) {
    return [...whole(value), ...secretsInText(value)];
  }
  if (SCHEME.test(value) && !/ .* /.test(value)) return whole(value);
  const [, login, password] = DRIVER_LOGIN.exec(value) ?? [];
  const spans = [
    ...secretsInText(value),
    ...password ? shifted(whole(password), login!.length) : [],
  ];
  if (kind === "public") return spans;
  if (!/[\s"';]/.test(value)) return [...spans, ...keysIn(value)];
  // It is JSON, a connection string or a shell's command line.
  for (
    const { 1: key, 2: text, 0: field, index } of value.matchAll(/"([\w-]+)"\s*:\s*"([^"]+)"/g)
  ) {
    spans.push(...shifted(secretsInValue(key!, text!), index + field.length - text!.length - 1));
  }
  if (/^\s*[{[]/.test(value)) return spans;
  const words = [...value.matchAll(/(?:[^\s"';]|"[^"]*"|'[^']*')+/g)];
  secretsInCommand(words.map(([word]) => word.replace(/^["']|["']$/g, "").replace(/["']/g, " ")))
    .forEach((found, index) => {
      const { 0: word, index: start } = words[index]!;
      for (const span of shifted(found, start + Number(/^["']/.test(word)))) {
        spans.push(/["']/.test(value[span.start]!) ? { ...span, start: span.start + 1 } : span);
      }
    });
  return spans;
}

/** Any variable may be a credential, so only one that is plainly a setting is worth recording. */
export function isSetting(name: string, value: string): boolean {
  if (SWITCH.test(value)) return true;
  if (secretsInValue(name, value).length > 0) return false;
  // Base64 may begin with a slash too.
  if (isFilePath(value)) {
    return /[._\\-]/.test(value) || !looksRandom(value) || kindOfName(name) === "public";
  }
  if (looksOpaque(value) || !/^[\w.,:/*+-]+$/.test(value)) return false;
  return ORIGIN.test(value) || SETTING_NAME.test(name) ||
    kindOfName(name) === "public" && !/token|key|session/i.test(name);
}

/** Any header that a user adds may be a credential. */
export function secretsInHeader(name: string, value: string): Span[] {
  const found = secretsInValue(name, value);
  if (found.length > 0 && found.every((span) => !span.isDoubtful) || PUBLIC_HEADER.test(name)) {
    return found;
  }
  // Dates and regions are shorter than 12 characters.
  return whole(value, value.length < 12 || kindOfName(name) === "public");
}

function secretsAfterFlag(flag: string, value: string): Span[] {
  const [pair = "", name = ""] = /^([\w-]+)(?:=(?!=*$)|:(?!\/\/) *)/.exec(value) ?? [];
  const rest = value.slice(pair.length);
  if (HEADER_FLAG.test(flag)) return shifted(secretsInHeader(name, rest), pair.length);
  if (/^(?:-u|--user)$/.test(flag) && pair.endsWith(":") && !/^\d+$/.test(rest)) {
    return shifted(whole(rest), pair.length);
  }
  // The form of MySQL's clients.
  const [, lead, password] = /^(-p(?=[^=]*[\d!@#]))([^=]{4,})$/.exec(value) ?? [];
  if (password && !suggestsSecret(flag) && !/^[\d:]+$/.test(password)) {
    return shifted(whole(password), lead!.length);
  }
  if (flag === "-k") return secretsInValue("key", value);
  if (/^-[a-z]?c$/.test(flag)) return secretsInValue("", value);
  const isPassword = /^-[pta]$/.test(flag) && /^[^\s/:]+$/.test(value) && !isOrdinary(value) &&
    (looksOpaque(value) || /\w[!#$%^&*]/.test(value));
  if (isPassword) return whole(value);
  const isAssignment = pair.endsWith("=") ? !looksLikeKey(name) : suggestsSecret(name);
  if (suggestsSecret(flag) || !pair || !isAssignment || /;\s*\w[\w ]*=| -/.test(rest)) {
    return secretsInValue(flag, value);
  }
  const inner = name.startsWith("-") ? secretsAfterFlag(name, rest) : secretsInValue(name, rest);
  return shifted(inner, pair.length);
}

/** For each word, the secrets in it. */
export function secretsInCommand(words: readonly string[]): Span[][] {
  return words.map((word, index) => {
    const previous = words[index - 1] ?? "";
    const isFlag = /^--?[a-z][\w-]*(?:=|$)/i.test(word) && !looksRandom(word.replace(/=.*/s, ""));
    const hasFlag = !isFlag && /^--?[a-z][\w-]*$/i.test(previous) &&
      !/^--(?:no|skip|disable|enable|use)-/.test(previous);
    if (/(?:^|:)(?:Bearer|Basic)$/.test(previous)) return whole(word);
    return secretsAfterFlag(hasFlag ? previous : "", word);
  });
}
