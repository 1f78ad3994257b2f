import { orderedObject, parseVerbatim } from "../protocol/json-text.ts";
import { isObject } from "../protocol/json.ts";
import { percentDecoded } from "../system/urls.ts";
import type { HeaderMap, UntimedEvent } from "./event.ts";

export const REDACTED = "[redacted]";

/** A shorter value would blank out ordinary words and numbers wherever they occur. */
const MIN_SECRET_LENGTH = 4;
/** The same for a value that is only met in passing, in a field with a telling name. */
const MIN_LEARNED_LENGTH = 8;
/** The same for a header of any name, which a server may echo. Dates and regions are shorter. */
const MIN_HEADER_LENGTH = 12;
/** A server that runs for months meets secrets without end, so it keeps the latest. */
const MAX_LEARNED = 256;

const SECRET_NAME =
  /key|token|secret|pass(?:w|ph|$|[_-])|pwd|auth|credential|cookie|signature|(?:^|[_-])(?:pat|sig|jwt|dsn|dpop)$/i;
/** Names that are about a secret without being one, and values that cannot be one. */
const SETTING_NAME = /(?:tokens|file|path|dir|url|uri|ttl|timeout|mode|type|method)$/i;
const SWITCH = /^(?:true|false|none|null)$/i;
/** Their plain words are the protocol's and the format's own, even if a password is one of them. */
const STRUCTURAL_FIELDS = new Set(["type", "method", "from", "role", "resultType", "server"]);
const PLAIN_WORD = /^[a-z_/-]{0,48}$/i;
/** Stricter, for fields of messages, where `progressToken` or `key` are ordinary data. */
const SECRET_FIELD =
  /(?:password|passwd|passphrase|secret|(?:api|private|secret|access)[_-]?key|(?:access|refresh|id|auth|api|bearer|session|subject)[_-]?token|code_verifier|assertion|^authorization)$/i;
const PUBLIC_HEADER =
  /^(?:accept.*|content-.*|mcp-.*|user-agent|host|origin|www-authenticate|access-control-.*|keep-alive)$/i;
const URL_PASSWORD = /(\b[a-z][a-z\d+.-]{0,30}:\/\/[^\s/:@"']{0,256}:)[^\s/"']{1,512}@/gi;
const SECRET_PARAMETER =
  /([?&](?:[\w.-]{0,40}(?:api[_-]?key|(?:access|refresh|id|auth|api)[_-]?token|secret|password|signature)|token|key|sig|auth)=)[^\s&#"'\\]+/gi;

function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !SETTING_NAME.test(name);
}

function looksRandom(value: string): boolean {
  return /^[\w+=.~-][\w+/=.~-]{15,}$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value);
}

/** Shortens text that is yet to be redacted. A secret cut in two would no longer be recognised. */
export function cutBetweenWords(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${
    /^.*[^\w.+/=~%-]/s.exec(text.slice(0, length))?.[0] ?? text.slice(0, MIN_SECRET_LENGTH)
  }…`;
}

/** Knows the secrets of a run, by value and by the places where they stand, and hides them. */
export class Secrets {
  readonly #given = new Set<string>();
  readonly #learned = new Set<string>();
  readonly #headerNames = new Set<string>();
  readonly #queryFields = new Set<string>();
  #longestFirst: string[] | undefined;

  /** Hides `value` wherever it appears from now on. */
  add(value: string): void {
    // A key of several lines reaches stderr a line at a time.
    const lines = value.split(/\r?\n/).filter(looksRandom);
    for (const part of [value, ...lines]) this.#remember(this.#given, part);
  }

  /** For a header, variable or parameter: hides the value if it, or its name, suggests a secret. */
  addNamed(name: string, value: string): void {
    if (isSecretName(name) && !SWITCH.test(value) || looksRandom(value)) {
      this.add(value);
      this.add(value.replace(/^(?:Bearer|Basic|Token|DPoP)\s+/i, ""));
    } else if (URL.canParse(value)) this.addUrl(value);
  }

  /** Any header that a user adds may be a credential, so none is shown among the headers. */
  addHeader(name: string, value: string): void {
    this.#headerNames.add(name.toLowerCase());
    this.addNamed(name, value);
    if (value.length >= MIN_HEADER_LENGTH && !PUBLIC_HEADER.test(name)) this.add(value);
  }

  /** The same goes for the values in a URL's query. */
  addUrl(text: string): void {
    const url = new URL(text);
    const credential = url.password || url.username;
    this.add(credential);
    this.add(percentDecoded(credential));
    for (const [name, value] of url.searchParams) this.addNamed(name, value);
    for (const [field] of url.search.matchAll(/[?&][^&=]+=[^&]{4,}/g)) this.#queryFields.add(field);
  }

  /** For a command line: `--token abc`, `--token=abc`, `TOKEN=abc` and `Name: abc`. */
  addCommand(words: readonly string[]): void {
    words.forEach((word, index) => {
      const [, name, value] = /^([\w-]+)(?:=|: )(.+)$/s.exec(word) ?? [];
      const next = words[index + 1];
      if (name && value && isSecretName(name)) this.addNamed(name, value);
      else if (URL.canParse(value ?? word)) this.addUrl(value ?? word);
      else if (/^--[\w-]+$/.test(word) && isSecretName(word) && next && next[0] !== "-") {
        this.add(next);
      }
    });
  }

  redactText(text: string): string {
    this.#longestFirst ??= [...this.#given, ...this.#learned].sort((a, b) => b.length - a.length);
    for (const secret of this.#longestFirst) text = text.replaceAll(secret, REDACTED);
    for (const field of this.#queryFields) {
      text = text.replaceAll(field, () => field.replace(/=.*/, `=${REDACTED}`));
    }
    if (text.includes("://")) text = text.replace(URL_PASSWORD, `$1${REDACTED}@`);
    return text.includes("?") ? text.replace(SECRET_PARAMETER, `$1${REDACTED}`) : text;
  }

  /** A copy of a JSON value without secrets. */
  redactValue<T>(value: T): T {
    // Learning comes first, because a result repeats its fields in its text.
    this.#learn(value);
    return this.#copy(value) as T;
  }

  redactEvent(event: UntimedEvent): UntimedEvent {
    if (event.type === "message" && event.text !== undefined) {
      const { text, ...rest } = event;
      return { ...this.redactValue(rest), text: JSON.stringify(this.#copy(parseVerbatim(text))) };
    }
    if (event.type !== "http-request" && event.type !== "http-response") {
      return this.redactValue(event);
    }
    const copy = { ...event, headers: this.#redactHeaders(event.headers) };
    if (copy.body !== undefined) copy.body = this.#redactBody(copy.body);
    if (copy.type === "http-request") copy.url = this.redactText(copy.url);
    return copy;
  }

  #remember(known: Set<string>, value: string): void {
    if (value.length < MIN_SECRET_LENGTH || value === REDACTED || known.has(value)) return;
    const wellFormed = value.toWellFormed();
    known.add(value).add(encodeURIComponent(wellFormed)).add(JSON.stringify(value).slice(1, -1));
    for (const oldest of this.#learned) {
      if (this.#learned.size <= MAX_LEARNED) break;
      this.#learned.delete(oldest);
    }
    this.#longestFirst = undefined;
  }

  #learnValue(value: string): void {
    if (value.length >= MIN_LEARNED_LENGTH && value.length <= 8192) {
      this.#remember(this.#learned, value);
    }
  }

  #learn(value: unknown): void {
    if (Array.isArray(value)) value.forEach((item) => this.#learn(item));
    else if (isObject(value)) {
      for (const [key, item] of Object.entries(value)) {
        if (typeof item !== "string") this.#learn(item);
        else if (SECRET_FIELD.test(key)) this.#learnValue(item);
      }
    }
  }

  #copy(value: unknown): unknown {
    if (typeof value === "string") return this.redactText(this.#redactFields(value));
    if (Array.isArray(value)) return value.map((item) => this.#copy(item));
    if (!isObject(value)) return value;
    return orderedObject(
      Object.entries(value).map(([key, item]) => [
        PLAIN_WORD.test(key) ? key : this.redactText(key),
        this.#copyField(key, item),
      ]),
    );
  }

  #copyField(key: string, item: unknown): unknown {
    if (typeof item !== "string" || item === "") return this.#copy(item);
    if (STRUCTURAL_FIELDS.has(key) && PLAIN_WORD.test(item)) return item;
    return SECRET_FIELD.test(key) ? REDACTED : this.#copy(item);
  }

  /** JSON inside a string, as in a model's arguments or a text result. */
  #redactFields(text: string): string {
    if (!text.includes('":')) return text;
    return text.replace(
      /"([\w-]{6,64})":\s*"([^"\\]*(?:\\.[^"\\]*){0,64})"/g,
      (field, key, value) => {
        if (value === "" || !SECRET_FIELD.test(key)) return field;
        this.#learnValue(value);
        return `${field.slice(0, -value.length - 1)}${REDACTED}"`;
      },
    );
  }

  #redactHeaders(headers: HeaderMap): HeaderMap {
    return Object.fromEntries(
      Object.entries(headers).map(([name, value]) => {
        if (PUBLIC_HEADER.test(name)) return [name, this.redactText(value)];
        if (!SECRET_NAME.test(name)) {
          return [name, this.#headerNames.has(name) ? REDACTED : this.redactText(value)];
        }
        const scheme = /^(?:Bearer|Basic|DPoP) /i.exec(value)?.[0] ?? "";
        this.#learnValue(value.slice(scheme.length));
        return [name, scheme + REDACTED];
      }),
    );
  }

  #redactBody(body: string): string {
    const form = body.replace(
      /((?:^|&)([\w.-]+)=)([^&\s]+)/g,
      (field, prefix, name) =>
        name === "code" || SECRET_FIELD.test(name) ? prefix + REDACTED : field,
    );
    return this.redactText(this.#redactFields(form));
  }
}
