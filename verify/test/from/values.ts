/** Turns recorded values into a test file's: escaped, and loose where the next run will differ. */
import { REDACTED } from "../../../trace/secrets.ts";
import { isObject, type JsonObject } from "../../../protocol/json.ts";
import { escapeKey, escapeText } from "../references.ts";
import type { Path } from "../result.ts";

const LONGEST_TEXT = 2000;
const LONGEST_LIST = 50;
const DEEPEST = 20;
const DAY_MS = 86_400_000;
/** Time zones differ by multiples of this. */
const ZONE_MS = 900_000;
const SLACK_MS = 2000;

const UUID = String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`;
const DATE = String.raw`\d{4}-\d\d-\d\d`;
/** With its zone, or as a file name has it: 2027-01-04T13-47-08-870Z. */
const TIME = String.raw`${DATE}(?:[T _]\d\d[:-][\d:.+-]{0,30}\dZ?|[T_-]\d{6})?`;
const WEEKDAY = "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day";
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const SPELT_DATE = String.raw`(?:[A-Z][a-z]{2,8},? )?(?:${MONTH} \d\d?,?|\d\d? ${MONTH}) \d{4}`;
const CLOCK = String.raw`\d?\d:\d\d:\d\d(?:\.\d+)?(?:\s[AP]M)?`;
const LAPSE = String.raw`\d{1,9}(?:\.\d+)?(?= ?(?:ms|milliseconds)\b)`;
/** git's short form of a hash. */
const SHORTEST_ID = 7;

/** The kinds of text that may differ in the next run: how each is found, and what then matches it. */
const KINDS = {
  uuid: [UUID, UUID],
  time: [TIME, TIME],
  speltDate: [String.raw`\b${SPELT_DATE}`, String.raw`(?:\w+,? ){2,3}\d{4}`],
  weekday: [String.raw`\b${WEEKDAY}\b`, String.raw`\w+day`],
  clock: [String.raw`\b${CLOCK}`, CLOCK],
  hidden: [RegExp.escape(REDACTED), String.raw`[\s\S]+`],
  lapse: [String.raw`\b${LAPSE}`, LAPSE],
  word: [
    String.raw`(?<![\w-])(?:(?!${UUID}|${DATE})[\w-]){${SHORTEST_ID},${LONGEST_TEXT}}`,
    String.raw`[\w-]+`,
  ],
} as const;
type Kind = keyof typeof KINDS;
const KIND_NAMES = Object.keys(KINDS) as Kind[];
/** It has one group for each kind. */
const CHANGEABLE = new RegExp(KIND_NAMES.map((kind) => `(${KINDS[kind][0]})`).join("|"), "g");
/** Fields that follow from the date. */
const SEASONAL = /(?:^|_)dst$|^isdst$|^time_?difference$|utc_?offset/i;
const STOPWATCH = /elapsed|duration|latency|took|uptime|time_?ms|^(?:ms|pid)$/i;

/** A result that was only read mostly holds stored ids; any other, ids that were just made up. */
export type Origin = "read" | "written" | "error";

/** A step as it will be written. A later step may still add to what it saves. */
export type Draft = JsonObject & { save?: JsonObject };

function regexText(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Hex, or letters and digits that make no words. A reference in an error may be all digits. */
function looksRandom(word: string, origin: Origin): boolean {
  return word.split(/[_-]/).some((part) => {
    if (part.length < 8) return false;
    if (/^[\da-f]+$/.test(part)) return origin === "error" || /[a-f]/.test(part);
    const pieces = part.match(/[A-Z]?[a-z]+|[A-Z]|\d+/g)!.length;
    return /\d[a-z]/i.test(part) || /[a-z]/.test(part) && 3 * pieces > part.length;
  });
}

/** A hash may come back shortened. */
function spellingsOf(id: string): string[] {
  const lengths = /^[\da-f]{20,}$/.test(id) ? [SHORTEST_ID, 8, 9, 10, 11, 12] : [];
  return [id, ...lengths.map((length) => id.slice(0, length))];
}

export class Values {
  /** The variables that stand in for what the recording hides. */
  readonly variables: Set<string> = new Set();
  readonly #began: number;
  readonly #lasted: number;
  /** Ids that the server made up, each with the step and the `save` that would give it. */
  readonly #ids = new Map<string, { step: Draft; source: unknown; name?: string }>();
  readonly #sent = new Set<string>();
  /** The ids that any earlier step made up. A later result may show them too. */
  readonly #madeUp = new Set<string>();
  #saved = 0;
  #tellsTime = false;

  /** When the recording was made, and for how many ms, tells a clock's time from a stored one. */
  constructor(began: number, lasted: number = 0) {
    [this.#began, this.#lasted] = [began, lasted];
  }

  /** Saved values do not outlive their test. */
  beginTest(): void {
    this.#ids.clear();
  }

  /** Beside the present time, a weekday or a zone's offset is that of the day. */
  beginResult(text: string): void {
    // `#isNow` reads the flag, which must not be that of the result before.
    this.#tellsTime = false;
    this.#tellsTime = text.matchAll(new RegExp(TIME, "g")).some(([time]) => this.#isNow(time));
  }

  /** A value that is sent. `key` names the variable for a secret. */
  input(value: unknown, key: string): unknown {
    if (Array.isArray(value)) return value.map((item) => this.input(item, key));
    if (isObject(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [name, this.input(item, name)]),
      );
    }
    if (typeof value !== "string") return value;
    // A dollar that comes to stand before a reference must be doubled too.
    const tokens = new RegExp(String.raw`(?<!\$)(\$*)(${CHANGEABLE.source})`, "g");
    return escapeText(value).replace(tokens, (whole, dollars: string, token: string, ...rest) => {
      const before = String(rest.at(-1)).slice(Math.max(0, rest.at(-2) - 64), rest.at(-2));
      const body = token === REDACTED
        ? `env:${this.#variable(/([\w-]+)=$/.exec(before)?.[1] ?? key)}`
        : this.#nameOf(token);
      return body ? `${dollars}${dollars}\${${body}}` : whole;
    });
  }

  /** A value that is expected. `path` is its place in the result, if it is in one. */
  pattern(value: unknown, step: Draft, path: Path = [], origin: Origin = "read"): unknown {
    const key = String(path.at(-1) ?? "");
    if (this.#tellsTime && SEASONAL.test(key)) return { $exists: true };
    if (typeof value === "string") return this.#text(value, step, path, origin);
    if (typeof value === "number") {
      const changes = STOPWATCH.test(key) || this.#isNow(String(value));
      return changes ? { $type: "number" } : value;
    }
    if (!Array.isArray(value) && !isObject(value)) return value;
    if (path.length >= DEEPEST) return { $exists: true };
    const inner = (item: unknown, name: string | number): unknown =>
      this.pattern(item, step, [...path, name], origin);
    if (!Array.isArray(value)) {
      const shown = Object.entries(value).filter(([name]) => !name.includes(REDACTED));
      return Object.fromEntries(shown.map(([name, item]) => [escapeKey(name), inner(item, name)]));
    }
    return value.length > LONGEST_LIST
      ? { $length: value.length, ...value.slice(0, 3).map(inner) }
      : value.map(inner);
  }

  willChange(text: string): boolean {
    return text.matchAll(CHANGEABLE).some(([token, uuid]) => uuid || this.#isNow(token));
  }

  /** For a time with or without its date, or the seconds or milliseconds since 1970. */
  #isNow(token: string): boolean {
    const [, minutes, seconds] = /^\d?\d:(\d\d):(\d\d)/.exec(token) ?? [];
    if (minutes) {
      const since = 1000 * (60 * Number(minutes) + Number(seconds)) + SLACK_MS - this.#began;
      return (since % ZONE_MS + ZONE_MS) % ZONE_MS <= this.#lasted + 2 * SLACK_MS;
    }
    const count = Number(/\d{10,}/.exec(token)?.[0]);
    const [, year, month, day, hour = "12"] =
      /(\d{4})-?(\d\d)-?(\d\d)(?:[T _-](\d\d)[:-]?\d\d|$)/.exec(token) ?? [];
    const date = Date.parse(
      token.includes(" ") && !year ? `${token} 12:00 UTC` : `${year}-${month}-${day}T${hour}:00Z`,
    );
    // The present, converted to another zone, may fall on the day after next.
    const days = this.#tellsTime ? 2 : 1;
    const readings = [date, count, count * 1000];
    return readings.some((ms) => Math.abs(ms - this.#began) < days * DAY_MS);
  }

  #variable(key: string): string {
    const name = key.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/\W+/g, "_").replace(/^_+/, "")
      .toUpperCase();
    // Under a prefix, so that a field called "path" or "user" does not draw on the shell's own.
    const variable = `MCP_${name}`;
    this.variables.add(variable);
    return variable;
  }

  #nameOf(token: string): string | undefined {
    const id = this.#ids.get(token);
    if (!id) {
      this.#sent.add(token);
      return undefined;
    }
    id.name ??= `id${++this.#saved}`;
    (id.step.save ??= {})[id.name] = id.source;
    return id.name;
  }

  #changes(token: string, kind: Kind, origin: Origin, key: string): boolean {
    if (kind === "hidden") return true;
    if (this.#sent.has(token)) return false;
    if (kind === "weekday") return this.#tellsTime;
    if (kind === "uuid" || kind === "lapse" || this.#isNow(token)) return true;
    if (kind !== "word") return false;
    return this.#madeUp.has(token) ||
      (origin !== "read" || /id$/i.test(key)) && looksRandom(token, origin);
  }

  #text(whole: string, step: Draft, path: Path, origin: Origin): unknown {
    const isLong = whole.length > LONGEST_TEXT;
    let [regex, end] = ["", 0];
    let stop = isLong ? LONGEST_TEXT / 10 : whole.length;
    for (const match of whole.matchAll(CHANGEABLE)) {
      const { 0: token, index } = match;
      const kind = KIND_NAMES[match.indexOf(token, 1) - 1]!;
      if (index >= stop) break;
      if (!this.#changes(token, kind, origin, String(path.at(-1)))) continue;
      const form = KINDS[kind][1];
      regex += regexText(whole.slice(end, index));
      if (!["hidden", "weekday"].includes(kind) && !this.#ids.has(token)) {
        const near = `${regexText(whole.slice(Math.max(end, index - 20), index))}(${form})`;
        // The words before an id may stand before an earlier one too.
        const isFirst = path.length > 0 || new RegExp(near).exec(whole)?.[1] === token;
        const source = token === whole && path.length > 0
          ? escapeText(path.join("."))
          : { $matches: isFirst ? near : `^${regex}(${form})` };
        this.#ids.set(token, { step, source });
        if (kind === "word") { for (const id of spellingsOf(token)) this.#madeUp.add(id); }
      }
      regex += form;
      end = index + token.length;
      stop = Math.max(stop, end);
    }
    const rest = whole.slice(end, stop);
    // It may have been a number.
    if (whole === REDACTED) return { $exists: true };
    if (end > 0) return { $matches: `^${regex}${regexText(rest)}${isLong ? "" : "$"}` };
    return isLong ? { $contains: escapeText(rest) } : escapeText(whole);
  }
}
