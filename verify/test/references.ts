/** `${name}` in a test file: a saved value, a part of one, or a variable of the environment. */
import { isObject } from "../../protocol/json.ts";
import { asText, isMapping, readUnquoted } from "./unquoted.ts";
import { type Path, StepFailure } from "./result.ts";

/** Dollars before a brace go in pairs, of which each stands for one. An odd one is a reference. */
const DOLLARS = /(?<!\$)(?:(\$(?:\$\$)*)\{([^{}]*)(\}?)|((?:\$\$)+)\{)/g;
const WHOLE = /^\$\{[^{}]*\}$/;
const VARIABLE = /^env:([A-Za-z_]\w*)(?::-(.*))?$/s;
const SAVED = /^(text:)?([A-Za-z_][\w-]*)((?:[.[].+)?)$/;
export const SAVED_NAME = /^[A-Za-z_][\w-]*$/;

export interface Scope {
  saved: Map<string, unknown>;
  variable(name: string): string | undefined;
}

/** The name under which a test has its row of the file's `data`. */
export const ROW = "row";

export function savedAtStart(row: unknown): Map<string, unknown> {
  return row === undefined ? new Map() : new Map([[ROW, row]]);
}

/** The columns of the data file that `text` names. */
export function columnsIn(text: string): string[] {
  return [...text.matchAll(DOLLARS)].flatMap(([, odd, body = ""]) => {
    const [, , name, path = ""] = odd && SAVED.exec(body) || [];
    return name === ROW && path.startsWith(".") ? [path.slice(1)] : [];
  });
}

export function escapeText(text: string): string {
  return text.replace(/(?<!\$)\$+(?=\{)/g, (dollars) => dollars + dollars);
}

/** In a pattern, a key with one dollar is an operator. */
export function escapeKey(key: string): string {
  return key.startsWith("$") ? `$${key}` : key;
}

export function isReference(value: unknown): boolean {
  return typeof value === "string" && WHOLE.test(value);
}

/** The saved values that `text` needs. */
export function namesIn(text: string, at: Path): string[] {
  if (!text.includes("${")) return [];
  return [...text.matchAll(DOLLARS)].flatMap(([written, odd, body = "", closed]) => {
    if (!odd || closed && VARIABLE.test(body)) return [];
    const name = closed && SAVED.exec(body)?.[2];
    if (name) return [name];
    throw new StepFailure(at, `${written.slice(0, 60)} is not a reference.`, {
      hint: "Write ${name} for a saved value, ${env:NAME} for a variable, or $${ for a plain ${.",
    });
  });
}

/** `devices.0.id`, `devices[0].id` and `$.devices[0].id` are the same. A key may hold dots. */
export function valueAt(value: unknown, path: string): unknown {
  const has = (key: string): boolean =>
    Array.isArray(value) ? /^\d+$/.test(key) : isObject(value) && Object.hasOwn(value, key);
  const steps = path.replace(/\[(\d+)\]/g, ".$1").replace(/^\$?(?:\.|$)/, "").split(".");
  while (steps.join("") !== "") {
    const count = steps.findIndex((_, last) => has(steps.slice(0, last + 1).join("."))) + 1;
    if (count === 0) return undefined;
    value = (value as Record<string, unknown>)[steps.splice(0, count).join(".")];
  }
  return value;
}

function spelt(value: unknown): string {
  const text = asText(value);
  return typeof text === "string" ? text : JSON.stringify(text);
}

function lookUp(body: string, scope: Scope, at: Path): unknown {
  const [, variable, fallback] = VARIABLE.exec(body) ?? [];
  if (variable) {
    const text = scope.variable(variable) ?? fallback;
    if (text !== undefined) return readUnquoted(text, true);
    throw new StepFailure(at, `The variable ${variable} is not set.`, {
      hint: `Set it in the shell or in .env, or give a default: \${env:${variable}:-value}.`,
      code: "usage",
    });
  }
  const [, wantsText, name, path] = SAVED.exec(body)!;
  const value = valueAt(scope.saved.get(name!), path!);
  if (value !== undefined) return wantsText ? spelt(value) : value;
  throw new StepFailure(at, `The saved value ${name} has no ${path!.replace(/^\./, "")}.`, {
    actual: scope.saved.get(name!),
  });
}

export function fillText(
  text: string,
  scope: Scope,
  at: Path,
  quote: (text: string) => string = String,
): string {
  return text.replace(
    DOLLARS,
    (_, odd, body, _closed, even) =>
      even
        ? `${even.slice(even.length / 2)}{`
        : odd.slice((odd.length + 1) / 2) + quote(spelt(lookUp(body, scope, at))),
  );
}

/** A saved value is compared as it is, whatever its keys look like. */
function literal(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(literal);
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [escapeKey(key), literal(item)]);
  return { $exact: Object.fromEntries(entries) };
}

/** A reference that is the whole text keeps its type. What is filled in is never read again. */
export function fill(value: unknown, scope: Scope, at: Path, isPattern: boolean = false): unknown {
  if (typeof value === "string") {
    if (!value.includes("${")) return value;
    if (isPattern && at.at(-1) === "$matches") return fillText(value, scope, at, RegExp.escape);
    if (!WHOLE.test(value)) return fillText(value, scope, at);
    const found = lookUp(value.slice(2, -1), scope, at);
    return isPattern ? literal(found) : found;
  }
  const inner = (item: unknown, key: string | number): unknown =>
    fill(item, scope, [...at, key], isPattern);
  if (Array.isArray(value)) return value.map(inner);
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item, key)]));
}
