/** The rows of a data file: CSV, a JSON list or JSON lines. */
import { messageOf, usage } from "../failure.ts";
import { isObject, type JsonObject, parseJson, tryParseJson } from "../protocol/json.ts";
import { faultAt, readSheet } from "../system/sheet.ts";
import { readTextFile } from "../system/text-file.ts";

const MAX_DATA_MB = 64;
const SHAPE = "Give a CSV file with a header, a JSON list of objects, or one JSON object per line.";

export interface DataRow {
  /** Such as `users.csv:3`. */
  place: string;
  values: JsonObject;
}

export interface DataFile {
  /** The cells of a CSV file are all text, and get their type where they are used. */
  isText: boolean;
  rows: DataRow[];
}

/** The names by which a CSV file's header is found. Its own spelling of them may differ. */
export interface WantedColumns {
  required: string[];
  optional?: string[];
}

function csvRows(path: string, text: string, { required, optional }: WantedColumns): DataRow[] {
  const { columns, titles, forEachRow } = readSheet({ path, text }, required, optional);
  const known = new Set([...required, ...optional ?? []]);
  const names = columns.map((name, index) => known.has(name) ? name : titles[index]!);
  const rows: DataRow[] = [];
  forEachRow((cells, line) => {
    const entries = names.flatMap((name, index) => name ? [[name, cells[index] ?? ""]] : []);
    rows.push({ place: `${path}:${line}`, values: Object.fromEntries(entries) });
  });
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

export function readDataFile(path: string, wanted: WantedColumns): DataFile {
  // What is pasted from a chat is often in a Markdown fence. The lines keep their numbers.
  const text = readTextFile(path, MAX_DATA_MB).replace(
    /^(\s*)```\w*([\r\n].*[\r\n])```\s*$/s,
    "$1$2",
  );
  const isText = !/\.(?:jsonl?|ndjson)$/i.test(path) && !/^\s*(?:\{|\[\s*[{\]])/.test(text);
  const rows = text.trim() === ""
    ? []
    : isText
    ? csvRows(path, text, wanted)
    : jsonRows(path, text);
  if (rows.length === 0) throw usage(`${path} has no rows.`, SHAPE);
  return { isText, rows };
}
