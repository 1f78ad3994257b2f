/** Reads a tool's result, be it JSON, `key: value` lines, a list or prose, as rows of fields. */
import { isObject, tryParseJson } from "../../protocol/json.ts";
import { stemSet, termsOf } from "./words.ts";

export interface Field {
  key: string;
  text: string;
}

export interface Row {
  /** The key of the list or object that holds it; "" at the top. */
  holder: string;
  /** It is one item of a list. */
  listed: boolean;
  fields: Field[];
  /** The line or block that it was read from, if the result was not JSON. */
  source?: string;
}

export interface Result {
  rows: Row[];
  /** The result, if it was not JSON. */
  prose?: string;
  /** It says that what was asked for does not exist, or it holds nothing. */
  isEmpty: boolean;
  /** It says that no single thing matched. Any rows are candidates. */
  denies: boolean;
}

const PRESENCE = stemSet("found exists matched");
const NOTHING =
  /^\W*(no(?= \w)|0 (results|matches)|nothing|none|unknown|sorry)\b(?!:)|\b(not found|no such|not exist|(not|n't) find|no match)/i;
const PAIR = /(?:^|[,;|(]\s*|\s-\s)\**([\p{L}][\p{L}\d_ -]{0,30}?)\**(?::\**\s+|=)/gu;
const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/;

const isScalar = (value: unknown): boolean => !isObject(value) && !Array.isArray(value);
const shown = (value: unknown): string => typeof value === "string" ? value : JSON.stringify(value);

function collect(value: unknown, holder: string, listed: boolean, rows: Row[]): void {
  if (Array.isArray(value)) return value.forEach((item) => collect(item, holder, true, rows));
  const row: Row = { holder, listed, fields: [] };
  rows.push(row);
  const add = (key: string, item: unknown): void => {
    if (item === null || item === "") return;
    if (isScalar(item)) row.fields.push({ key, text: shown(item) });
    else if (!isObject(item)) {
      const items = item as unknown[];
      if (listed && items.length > 0 && items.every(isScalar)) {
        add(key, items.map(shown).join(", "));
      } else collect(items, key, true, rows);
    } else {
      for (const [name, child] of Object.entries(item)) add(`${key} ${name}`.trim(), child);
    }
  };
  add("", value);
}

function pairsIn(line: string): Field[] {
  const matches = [...line.matchAll(PAIR)];
  return matches.map((match, at) => ({
    key: match[1]!,
    text: line.slice(match.index + match[0].length, matches[at + 1]?.index).trim()
      .replace(/^([^(]*?)\).*$/, "$1"),
  })).filter(({ text }) => text);
}

function textRows(text: string): Row[] {
  const rows: Row[] = [];
  let columns: string[] | undefined;
  let block: { row: Row; keys: Set<string> } | undefined;
  for (const source of text.split(/\r?\n/)) {
    const line = source.replace(BULLET, "").trim();
    const cells = /^\|.*\|$/.test(line)
      ? line.slice(1, -1).split("|").map((cell) => cell.trim())
      : undefined;
    const header = cells && columns;
    columns = cells && (columns ?? cells);
    if (cells && !header) continue;
    const fields = header
      ? header.map((key, at) => ({ key, text: cells[at] ?? "" }))
      : pairsIn(line);
    const [first] = fields;
    if (first && fields.length === 1 && line.replace(/^\*+/, "").startsWith(first.key)) {
      if (!block || block.keys.has(first.key)) {
        block = { row: { holder: "", listed: false, fields: [], source: "" }, keys: new Set() };
        rows.push(block.row);
      }
      block.keys.add(first.key);
      block.row.fields.push(first);
      block.row.source += `${block.row.source && ", "}${line}`;
      continue;
    }
    block = undefined;
    if (/[\p{L}\p{N}]/u.test(line) && !line.endsWith(":")) {
      rows.push({ holder: "", listed: false, fields, source: line });
    }
  }
  return rows.map((row) => ({ ...row, listed: rows.length > 1 }));
}

/** JSON as servers send it: alone, as a run of objects, or with a line of prose before or after. */
function jsonIn(text: string): unknown {
  const whole = tryParseJson(text);
  if (whole !== undefined) return whole;
  const body = text.replace(/^[^\n[{]{0,100}:\s*(?=[[{`])/, "").replace(
    /^```(json)?\n|\n```\s*$/g,
    "",
  );
  if (!/^[[{]/.test(body)) return undefined;
  return tryParseJson(body) ?? tryParseJson(`[${body.replace(/\}\n+\{/g, "},{")}]`);
}

export function readResult(text: string): Result {
  const value = jsonIn(text);
  const [opening = ""] = text.split("\n", 1);
  if (value === undefined && isObject(tryParseJson(opening))) {
    return { ...readResult(opening), prose: text.slice(opening.length).trim() };
  }
  const entries = isObject(value) ? Object.entries(value) : [];
  const [key, only] = entries.length === 1 ? entries[0]! : ["", value];
  // Many servers wrap plain text in an object of one field.
  const isWrapped = typeof only === "string" &&
    /^(content|result|text|output|message|error|)$/.test(key);
  if (isWrapped) return readResult(only);
  if (value === undefined || (isScalar(value) && value !== null)) {
    const prose = text.trim().replace(/^\[no content\]$/, "");
    const isEmpty = prose === "" ||
      (prose.length < 200 && !prose.includes("\n") && NOTHING.test(prose.replace("_", " ")));
    return { rows: isEmpty ? [] : textRows(prose), prose, isEmpty, denies: isEmpty };
  }
  const all: Row[] = [];
  collect(value, "", false, all);
  const denies = entries.some(([name, item]) =>
    item === false && termsOf(name).some((term) => PRESENCE.has(term)) ||
    /^(error|status)$/.test(name) && typeof item === "string" &&
      NOTHING.test(item.replace("_", " "))
  );
  const isFlag = ({ key, text }: Field): boolean =>
    /^(true|false)$/.test(text) && PRESENCE.has(termsOf(key).join());
  const rows = all.map((row) => ({ ...row, fields: row.fields.filter((field) => !isFlag(field)) }))
    .filter((row) => row.fields.length > 0 && (row.listed || !denies));
  // An empty list with no more around it than a count and an echo of the request holds nothing.
  const isBare = rows.length === 1 && rows[0]!.fields.length <= 2 && !rows[0]!.listed &&
    entries.some(([, item]) => Array.isArray(item) && item.length === 0);
  return { rows, isEmpty: rows.length === 0 || isBare, denies };
}

export function rowText({ source, fields }: Row): string {
  return source ?? fields.map(({ text }) => text).join(" ");
}
