/** Finds a list of records in a value, and sorts it. */
import { asText, comparable, isNumber, isObject, type JsonObject } from "../../../protocol/json.ts";

export const MOST_COLUMNS = 60;
const SAMPLE_SIZE = 50;
const LONGEST_PLAIN_CELL = 200;

export interface Records {
  /** The key that holds the list, if it is one level down. */
  key?: string;
  rows: JsonObject[];
  columns: string[];
  /** What stands beside the list. */
  rest?: JsonObject;
}

function isRecordList(value: unknown): value is JsonObject[] {
  return Array.isArray(value) && value.length > 0 && value.every(isObject);
}

/** Rows as databases give them: `{columns: ["id"], rows: [[1]]}`. */
function namedRows({ columns, rows, ...rest }: JsonObject): Records | undefined {
  if (!Array.isArray(columns) || !Array.isArray(rows) || rows.length === 0) return undefined;
  const fits = columns.every((name) => typeof name === "string") &&
    new Set(columns).size === columns.length &&
    rows.every((row) => Array.isArray(row) && row.length === columns.length);
  if (!fits) return undefined;
  const named = rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]])));
  return { key: "rows", rows: named, columns, rest };
}

function withColumns(rows: JsonObject[]): Records {
  const columns = new Set<string>();
  for (const row of rows) for (const key in row) columns.add(key);
  return { rows, columns: [...columns] };
}

function longestList(object: JsonObject): Records | undefined {
  const [key] = Object.keys(object).filter((key) => isRecordList(object[key]))
    .sort((a, b) => (object[b] as unknown[]).length - (object[a] as unknown[]).length);
  if (key === undefined) return undefined;
  const { [key]: rows, ...rest } = object;
  return { ...withColumns(rows as JsonObject[]), key, rest };
}

export function recordsIn(value: unknown): Records | undefined {
  const records = isObject(value)
    ? namedRows(value) ?? longestList(value)
    : isRecordList(value)
    ? withColumns(value)
    : undefined;
  return records?.columns.length ? records : undefined;
}

/** A column may be called "constructor" or "__proto__". */
export function cellOf(row: JsonObject, column: string): unknown {
  return Object.hasOwn(row, column) ? row[column] : undefined;
}

export function sampleOf(rows: JsonObject[]): JsonObject[] {
  const count = Math.min(rows.length, SAMPLE_SIZE);
  return Array.from(
    { length: count },
    (_, at) => rows[Math.ceil(at * (rows.length - 1) / (count - 1 || 1))]!,
  );
}

/** Whether a table shows them better than a tree: they are alike, mostly flat, and the main thing. */
export function suitsTable({ rows, columns, rest = {} }: Records): boolean {
  if (rows.length < 2 || columns.length > MOST_COLUMNS || Object.values(rest).some(isRecordList)) {
    return false;
  }
  const cells = sampleOf(rows).flatMap((row) => columns.map((column) => cellOf(row, column)));
  const plain = cells.filter((cell) =>
    typeof cell === "string"
      ? cell.length <= LONGEST_PLAIN_CELL
      : cell !== undefined && !isObject(cell) && !Array.isArray(cell)
  );
  return plain.length > 0.6 * cells.length;
}

function sortKey(cell: unknown): number | bigint | string | undefined {
  if (cell === undefined || cell === null) return undefined;
  return isNumber(cell) ? comparable(cell) : asText(cell).slice(0, LONGEST_PLAIN_CELL);
}

export interface Order {
  column: string;
  direction: "ascending" | "descending";
}

/** The indexes of the rows in that order. Numbers come before text, and empty cells come last. */
export function sortedIndexes(rows: JsonObject[], { column, direction }: Order): number[] {
  const keys = rows.map((row) => sortKey(cellOf(row, column)));
  const { compare } = new Intl.Collator("en", { numeric: true });
  const sign = direction === "ascending" ? 1 : -1;
  return [...rows.keys()].sort((one, other) => {
    const [a, b] = [keys[one], keys[other]];
    if (a === b) return 0;
    if (a === undefined || b === undefined) return a === undefined ? 1 : -1;
    if (typeof a === "string") return sign * (typeof b === "string" ? compare(a, b) : 1);
    return sign * (typeof b === "string" || a < b ? -1 : Number(a > b));
  });
}
