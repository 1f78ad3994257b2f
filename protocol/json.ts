/** JSON that keeps every digit: a number that a double would change stays as its source text. */

/** Made by `JSON.rawJSON`, so `JSON.stringify` writes its digits back unchanged. */
export interface ExactNumber {
  readonly rawJSON: string;
}

export type JsonObject = Record<string, unknown>;

export const MAX_NESTING = 256;

const rawJson = JSON as unknown as {
  rawJSON(text: string): ExactNumber;
  isRawJSON(value: unknown): value is ExactNumber;
};

export const exactNumber: (text: string) => ExactNumber = rawJson.rawJSON;

export function isExactNumber(value: unknown): value is ExactNumber {
  return rawJson.isRawJSON(value);
}

export function isNumber(value: unknown): value is number | ExactNumber {
  return typeof value === "number" || isExactNumber(value);
}

/** A BigInt and a double compare exactly. A very long integer would be slow to convert. */
export function comparable(value: number | ExactNumber): number | bigint {
  if (typeof value === "number") return value;
  return /^-?\d{1,1000}$/.test(value.rawJSON) ? BigInt(value.rawJSON) : Number(value.rawJSON);
}

/** The object or the list that a text holds, if it holds one. */
export function jsonIn(text: string): unknown {
  return /^\s*[[{]/.test(text) ? tryParseJson(text.trimStart()) : undefined;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) &&
    !isExactNumber(value);
}

const LONG_NUMBER = /(?:^|[\s:,[])-?(?:\d{16}|[\d.]{17}|[\d.]+[eE][+-]?\d{3})/;
const LONG_NUMBERS = new RegExp(`${LONG_NUMBER.source}[\\d.eE+-]*`, "g");

/** A reviver is several times slower, and most long numbers are doubles that print as they came. */
function mayLoseDigits(text: string): boolean {
  if (!LONG_NUMBER.test(text)) return false;
  return text.matchAll(LONG_NUMBERS).some(([found]) => {
    const source = found.replace(/^[\s:,[]/, "");
    return source !== String(Number(source));
  });
}

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source;
  if (typeof value !== "number" || source === undefined || source === String(value)) return value;
  return LONG_NUMBER.test(source) ? exactNumber(source) : value;
}

function nestsTooDeep(value: unknown, room: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (room === 0) return true;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (nestsTooDeep(child, room - 1)) return true;
  }
  return false;
}

/** Throws a SyntaxError for text that is not JSON and a RangeError beyond `MAX_NESTING`. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (text.length > 2 * MAX_NESTING && nestsTooDeep(value, MAX_NESTING)) {
    throw new RangeError(`JSON is nested more than ${MAX_NESTING} levels deep`);
  }
  return mayLoseDigits(text) ? JSON.parse(text, keepDigits) : value;
}

/** Like `parseJson`, but gives `undefined` where that throws. */
export function tryParseJson(text: string): unknown {
  // Most text that is no JSON shows it at once, and an exception is slow.
  if (!/^\s*[-\d"{[tfn]/.test(text)) return undefined;
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

function holdsExactNumber(value: unknown): boolean {
  return typeof value === "object" && value !== null &&
    (isExactNumber(value) || Object.values(value).some(holdsExactNumber));
}

/** The value with each exact number rounded to a double, for validators that know no others. */
export function withDoubles(value: unknown): unknown {
  return holdsExactNumber(value) ? rounded(value) : value;
}

function rounded(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (isExactNumber(value)) return Number(value.rawJSON);
  if (Array.isArray(value)) return value.map(rounded);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rounded(item)]));
}

/** JSON text with sorted keys: equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(
    value,
    (_key, item: unknown) =>
      isObject(item)
        ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => a < b ? -1 : 1))
        : item,
  );
}

/** Whether two values are equal, whatever the order of their keys. */
export function sameJson(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (isExactNumber(one)) return isExactNumber(other) && one.rawJSON === other.rawJSON;
  if (Array.isArray(one)) {
    return Array.isArray(other) && one.length === other.length &&
      one.every((item, index) => sameJson(item, other[index]));
  }
  if (!isObject(one) || !isObject(other)) return false;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && sameJson(one[key], other[key]));
}

/** The objects in a value that should be a list of them. */
export function objectsOf(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** Like `String`, which throws for an exact number. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value) ?? "";
}
