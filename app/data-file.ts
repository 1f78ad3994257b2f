/** The rows of a data file: CSV, a JSON list or JSON lines. */
import { messageOf, usage } from "../failure.ts";
import { isObject, type JsonObject, parseJson, tryParseJson } from "../protocol/json.ts";
import { faultAt, readSheet } from "../system/sheet.ts";
import { readTextFile } from "../system/text-file.ts";

const MAX_DATA_MB = 64;
const SHAPE = "Give a CSV file with a header, a JSON list of objects, or one JSON object per line.";

type Warn = (text: string) => void;

interface DataRow {
  /** Such as `users.csv:3`. */
  place: string;
  values: JsonObject;
}

interface DataFile {
  /** The cells of a CSV file are all text, and get their type where they are used. */
  isText: boolean;
  rows: DataRow[];
}

/** The names by which a CSV file's header is found. Its own spelling of them may differ. */
interface WantedColumns {
  required: string[];
  optional?: string[];
}

/** A spreadsheet's line of totals: a label, and beside it only sums and empty cells. */
function isTotals(cells: string[]): boolean {
  const [label, ...sums] = cells.filter(Boolean);
  return /^(?:(?:grand )?totals?|sum):?$/i.test(label ?? "") &&
    sums.every((cell) => /^[^\p{L}]+$/u.test(cell));
}

function csvRows(path: string, text: string, wanted: WantedColumns, warn: Warn): DataRow[] {
  const { required, optional } = wanted;
  const { columns, titles, forEachRow } = readSheet({ path, text }, required, optional);
  const known = new Set([...required, ...optional ?? []]);
  const names = columns.map((name, index) => known.has(name) ? name : titles[index]!);
  const rows: DataRow[] = [];
  let last: string[] = [];
  forEachRow((cells, line) => {
    last = cells;
    const entries = names.flatMap((name, index) => name ? [[name, cells[index] ?? ""]] : []);
    rows.push({ place: `${path}:${line}`, values: Object.fromEntries(entries) });
  });
  if (rows.length > 1 && isTotals(last)) {
    warn(
      `${
        rows.pop()!.place
      }: the last row looks like totals, and is left out. If it is data, move it up.`,
    );
  }
  return rows;
}

function jsonRow(place: string, values: unknown): DataRow {
  if (isObject(values)) return { place, values };
  throw usage(`${place}: this is not a JSON object.`, SHAPE);
}

function jsonRows(path: string, text: string): DataRow[] {
  const parsed = (source: string, line?: number): unknown => {
    try {
      return parseJson(source);
    } catch (error) {
      const cause = `not valid JSON: ${messageOf(error)}.`;
      throw line ? faultAt(path, line, cause, SHAPE) : usage(`${path} is ${cause}`, SHAPE);
    }
  };
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const first = lines.find(Boolean)!;
  if (first.startsWith("{") && (first.endsWith("}") || tryParseJson(text) === undefined)) {
    return lines.flatMap((line, index) =>
      line ? [jsonRow(`${path}:${index + 1}`, parsed(line, index + 1))] : []
    );
  }
  return [parsed(text)].flat().map((item, index) => jsonRow(`${path}, item ${index + 1}`, item));
}

export function readDataFile(path: string, wanted: WantedColumns, warn: Warn): DataFile {
  // What is pasted from a chat is often in a Markdown fence. The lines keep their numbers.
  const text = readTextFile(path, MAX_DATA_MB).replace(
    /^(\s*)```\w*([\r\n].*[\r\n])```\s*$/s,
    "$1$2",
  );
  const isText = !/\.(?:jsonl?|ndjson)$/i.test(path) && !/^\s*(?:\{|\[\s*[{\]])/.test(text);
  const rows = text.trim() === ""
    ? []
    : isText
    ? csvRows(path, text, wanted, warn)
    : jsonRows(path, text);
  if (rows.length === 0) throw usage(`${path} has no rows.`, SHAPE);
  return { isText, rows };
}
