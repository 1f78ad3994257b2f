/** The one redactor. Every output that may hold a secret passes through it. */
import { orderedObject, parseVerbatim } from "../protocol/json-text.ts";
import { isExactNumber, isObject, type JsonObject } from "../protocol/json.ts";
import { percentDecoded } from "../system/urls.ts";
import type { HeaderMap, UntimedEvent } from "./event.ts";
import {
  PUBLIC_HEADER,
  secretsInCommand,
  secretsInHeader,
  secretsInUrl,
  secretsInValue,
} from "./given-secrets.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { suggestsSecret } from "./secret-names.ts";
import { isSecretField, SCHEME, secretsInText, type Span, withoutSpans } from "./secret-places.ts";
import { looksLikeKey, looksOpaque, REDACTED } from "./secret-shapes.ts";

export { REDACTED };

/** Their plain words are the protocol's and the format's own, even if a password is one of them. */
const STRUCTURAL_FIELDS = new Set(["type", "method", "from", "role", "resultType", "server"]);
const PLAIN_WORD = /^[a-z_/-]{0,48}$/i;

/** Shortens text that is yet to be redacted. A secret cut in two would no longer be recognised. */
export function cutBetweenWords(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${/^.*[^\w.+/=~%-]/s.exec(text.slice(0, length))?.[0] ?? text.slice(0, 4)}…`;
}

/** `{name: "DB_PASSWORD", value: …}` and `password: {value: …}` name their value elsewhere. */
function nameOf(key: string, holder: JsonObject, outer: string): string {
  if (key !== "value" && key !== "Value") return key;
  const name = holder.name ?? holder.key ?? holder.Name ?? holder.Key;
  return typeof name === "string" ? name : outer;
}

/** The text of `item`, if it is a secret under that name. */
function secretIn(name: string, item: unknown): string | undefined {
  if (!suggestsSecret(name)) return;
  const text = typeof item === "number" ? String(item) : isExactNumber(item) ? item.rawJSON : item;
  return typeof text === "string" && isSecretField(name, text) ? text : undefined;
}

/** A list under a secret's name may also be of other names, as in a schema's `dependentRequired`. */
function secretInList(name: string, item: unknown, previous: unknown): string | undefined {
  if (typeof item !== "string") return;
  if (typeof previous === "string" && previous.startsWith("--") && !item.startsWith("-")) {
    return /^[\w-]+$/.test(previous) ? secretIn(previous, item) : undefined;
  }
  return secretIn(name, item) && looksLikeKey(item) ? item : undefined;
}

/** Knows the secrets of a run, by value and by the places where they stand, and hides them. */
export class Secrets {
  readonly #known = new KnownSecrets();
  readonly #headerNames = new Set<string>();

  /** Hides `value` from now on: anywhere or, if it is an ordinary word, where it is a credential. */
  add(value: string): void {
    this.#addSpans(value, [{ start: 0, end: value.length }]);
  }

  /** The values that `add` must be given, for another `Secrets` to hide them. */
  given(): string[] {
    return this.#known.given();
  }

  /** For a variable or an input: hides what its name or its look marks as a secret. */
  addNamed(name: string, value: string): void {
    this.#addSpans(value, secretsInValue(name, value), `${name}=`);
  }

  /** Any header that a user adds may be a credential, so none is shown among the headers. */
  addHeader(name: string, value: string): void {
    this.#headerNames.add(name.toLowerCase());
    this.#addSpans(value, secretsInHeader(name, value), `${name}: `);
    this.#learnCookies(name, value);
  }

  addUrl(url: string): void {
    this.#addSpans(url, secretsInUrl(url));
  }

  addCommand(words: readonly string[]): void {
    secretsInCommand(words).forEach((spans, index) =>
      this.#addSpans(words[index]!, spans, index > 0 ? `${words[index - 1]} ` : "")
    );
  }

  /** The value of a variable, as it may be shown. It need not have been added. */
  redactNamed(name: string, value: string): string {
    return this.#hide(value, secretsInValue(name, value));
  }

  /** The same for the value of a header that a user gave. */
  redactHeader(name: string, value: string): string {
    return this.#hide(value, secretsInHeader(name, value));
  }

  /** The same for the URL of a server. */
  redactUrl(url: string): string {
    return this.#hide(url, secretsInUrl(url));
  }

  /** The same for a command line. */
  redactCommand(words: readonly string[]): string[] {
    return secretsInCommand(words).map((spans, index) => this.#hide(words[index]!, spans));
  }

  redactText(text: string): string {
    return this.#hide(text);
  }

  /** A copy of a JSON value without secrets. */
  redactValue<T>(value: T): T {
    // Learning comes first, because a result repeats its fields in its text.
    this.#learn(value, "");
    return this.#copy(value, "") as T;
  }

  /** JSON text without the user's own keys and tokens. What a server made, such as a new token, stays. */
  jsonWithoutGiven(value: unknown): string {
    const text = JSON.stringify(value);
    if (this.#known.findGiven(text).length === 0) return text;
    return JSON.stringify(
      value,
      (_key, item: unknown) =>
        typeof item === "string" ? withoutSpans(item, this.#known.findGiven(item)) : item,
    );
  }

  redactEvent(event: UntimedEvent): UntimedEvent {
    if (event.type === "message" && event.text !== undefined) {
      const { text, ...rest } = event;
      const copy = this.redactValue(rest);
      return { ...copy, text: JSON.stringify(this.#copy(parseVerbatim(text), "")) };
    }
    if (event.type === "spawn") {
      const { command, env, cwd } = event;
      const variables = Object.entries(env ?? {})
        .map(([name, value]) => [name, this.redactNamed(name, value)]);
      return {
        ...event,
        command: this.redactCommand(command),
        ...env && { env: Object.fromEntries(variables) },
        ...cwd && { cwd: this.redactText(cwd) },
      };
    }
    if (event.type === "stderr" || event.type === "stray") {
      return { ...event, text: this.#hide(event.text, this.#known.find(event.text, true)) };
    }
    if (event.type !== "http-request" && event.type !== "http-response") {
      return this.redactValue(event);
    }
    const copy = { ...event, headers: this.#redactHeaders(event.headers) };
    if (copy.body !== undefined) copy.body = this.redactBody(copy.body);
    if (copy.type === "http-request") copy.url = this.redactText(copy.url);
    return copy;
  }

  /** All is found in the original text, since a secret that is partly hidden is not recognised. */
  #hide(text: string, more: Span[] = []): string {
    const placed = secretsInText(text);
    for (const { start, end } of placed) {
      const value = text.slice(start, end);
      if (looksOpaque(value)) this.#known.learn(value);
    }
    const known = this.#known.find(text);
    if (placed.length + known.length + more.length === 0) return text;
    return withoutSpans(text, placed.concat(known, more));
  }

  /** `lead` is what usually stands before `text` where it is printed. */
  #addSpans(text: string, spans: Span[], lead: string = ""): void {
    for (const { start, end, isDoubtful } of spans) {
      const value = text.slice(start, end);
      const near = text.slice(Math.max(0, start - 64), start);
      const before = start === 0 ? lead : /[?&#]?[\w.-]*\W+$/.exec(near)?.[0];
      this.#known.add(value, before, isDoubtful);
      this.#known.add(percentDecoded(value), before, isDoubtful);
      // A key of several lines reaches stderr a line at a time.
      const lines = value.includes("\n") ? value.split(/\r?\n/) : [];
      for (const line of lines.filter(looksLikeKey)) this.#known.add(line);
    }
  }

  #learn(value: unknown, outer: string): void {
    if (Array.isArray(value)) {
      value.forEach((item, index) => {
        const secret = secretInList(outer, item, value[index - 1]);
        if (secret) this.#known.learn(secret);
        else this.#learn(item, "");
      });
    } else if (isObject(value)) {
      for (const key of Object.keys(value)) {
        const secret = secretIn(nameOf(key, value, outer), value[key]);
        if (secret) this.#known.learn(secret.replace(SCHEME, ""));
        else this.#learn(value[key], key);
      }
    }
  }

  #copy(value: unknown, outer: string): unknown {
    if (typeof value === "string") return this.redactText(value);
    if (Array.isArray(value)) {
      return value.map((item, index) =>
        secretInList(outer, item, value[index - 1]) ? REDACTED : this.#copy(item, "")
      );
    }
    if (!isObject(value)) return value;
    const copy: JsonObject = {};
    for (const key of Object.keys(value)) {
      // An assignment would misplace a key that is a number, and lose `__proto__`.
      if (key < ":" && key >= "0" || key === "__proto__") return this.#copyInOrder(value, outer);
    }
    for (const key of Object.keys(value)) {
      copy[this.#copyKey(key)] = this.#copyField(key, value, outer);
    }
    return copy;
  }

  #copyInOrder(value: JsonObject, outer: string): JsonObject {
    return orderedObject(
      Object.keys(value).map((key) => [this.#copyKey(key), this.#copyField(key, value, outer)]),
    );
  }

  #copyKey(key: string): string {
    return PLAIN_WORD.test(key) ? key : this.redactText(key);
  }

  #copyField(key: string, holder: JsonObject, outer: string): unknown {
    const item = holder[key];
    if (secretIn(nameOf(key, holder, outer), item)) return REDACTED;
    if (typeof item !== "string") return this.#copy(item, key);
    if (STRUCTURAL_FIELDS.has(key) && PLAIN_WORD.test(item)) return item;
    // Base64 can look like a key by chance, and has no places to search.
    const isBinary = key === "blob" && "uri" in holder || key === "data" && "mimeType" in holder;
    return isBinary ? withoutSpans(item, this.#known.find(item)) : this.redactText(item);
  }

  #learnCookies(name: string, header: string): void {
    if (!/cookie$/i.test(name)) return;
    for (const [, value] of header.matchAll(/(?<!domain|path)=([^\s;,]+)/gi)) {
      if (looksOpaque(value!)) this.#known.learn(value!);
    }
  }

  #redactHeaders(headers: HeaderMap): HeaderMap {
    return Object.fromEntries(
      Object.entries(headers).map(([name, value]) => {
        // Such a header repeats an argument of the call.
        if (name.startsWith("mcp-param-") && isSecretField(name.slice(10), value)) {
          return [name, REDACTED];
        }
        // These change with each request, and would push other secrets out of those that are known.
        if (name === "dpop" || name === "dpop-nonce") return [name, REDACTED];
        if (PUBLIC_HEADER.test(name) && !/^mcp-(?!param-)/.test(name)) {
          return [name, this.redactText(value)];
        }
        if (!suggestsSecret(name)) {
          const isAdded = this.#headerNames.has(name) && !PUBLIC_HEADER.test(name);
          return [name, isAdded ? REDACTED : this.redactText(value)];
        }
        const scheme = SCHEME.exec(value)?.[0] ?? "";
        this.#known.learn(value.slice(scheme.length));
        this.#learnCookies(name, value);
        return [name, scheme + REDACTED];
      }),
    );
  }

  /** For the body of an HTTP message, which may be a form. */
  redactBody(body: string): string {
    return this.redactText(body.replace(
      /((?:^|&)([\w.-]+)=)([^&\s]+)/g,
      (field, prefix, name, value) =>
        name === "code" || isSecretField(name, value) ? prefix + REDACTED : field,
    ));
  }
}
