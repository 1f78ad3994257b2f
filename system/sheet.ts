/** Reads a CSV file as spreadsheets export it. Every cell stays text, so `007` is never 7. */
import Papa from "papaparse";
import { Failure } from "../failure.ts";

export interface SheetFile {
  path: string;
  text: string;
}

interface Sheet {
  /** The header's cells, as the caller names them or else in snake_case; "" where there is none. */
  columns: string[];
  /** The same cells as they are written. */
  titles: string[];
  /** Calls `visit` with the trimmed cells and the line of each row that is not empty. */
  forEachRow(visit: (cells: string[], line: number) => void): void;
}

interface Header extends Pick<Sheet, "columns" | "titles"> {
  delimiter: string;
  line: number;
  offset: number;
}

const SEPARATORS = [",", ";", "\t", "|"];
const MAX_ROWS_ABOVE_HEADER = 100;
const MAX_HEADER_LENGTH = 32 * 1024;

export function faultAt(path: string, line: number, cause: string, hint: string): Failure {
  return new Failure("usage", `${path}:${line}: ${cause}`, { hint });
}

const snakeCase = (cell: string): string =>
  cell.normalize().toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)?.join("_") ?? "";

/** "User ID", "user-id" and "UserID" all name `user_id`. */
function columnsOf(cells: string[], wanted: Map<string, string>): string[] {
  return cells.map(snakeCase).map((name, index, names) =>
    wanted.get(cells[index]!.trim()) ?? wanted.get(name.replaceAll("_", "")) ??
      (name && names.indexOf(name) < index ? `${name}_${index + 1}` : name)
  );
}

/** Quotes survive parsing after a space (`a, "b"`) and in Excel's way to keep zeros (`="007"`). */
function cellText(cell: string): string {
  const text = cell.trim();
  const quoted = text.endsWith('"') && /^(?:\s+|=)"(.*)"\s*$/s.exec(cell);
  return quoted ? quoted[1]!.replaceAll('""', '"').trim() : text;
}

/**
 * The header is the first row that names every required column, or else any optional one. It settles
 * the separator. Where no name is known, it is the first row.
 */
function findHeader({ path, text }: SheetFile, required: string[], optional: string[]): Header {
  const names = [...optional, ...required];
  const wanted = new Map([
    ...names.map((name) => [snakeCase(name).replaceAll("_", "") || name, name] as const),
    ...names.map((name) => [name, name] as const),
  ]);
  const declared = /^"?sep=(.)/i.exec(text)?.[1];
  const lines = text.split("\n", MAX_ROWS_ABOVE_HEADER + 1);
  let closest = { line: 1, missing: required.length > 0 ? required : optional };
  let offset = 0;
  for (const [index, line] of lines.entries()) {
    // A header may go on past its line, where a quoted cell is wrapped.
    const rest = text.slice(offset, offset + MAX_HEADER_LENGTH);
    let best: Header & { known: number } | undefined;
    for (const delimiter of !declared ? SEPARATORS : index > 0 ? [declared] : []) {
      const { data } = Papa.parse<string[]>(rest, { delimiter, newline: "\n", preview: 1 });
      const titles = (data[0] ?? []).map(cellText);
      const columns = columnsOf(titles, wanted);
      const missing = required.filter((name) => !columns.includes(name));
      const known = columns.filter((name) => names.length > 0 ? wanted.has(name) : name).length;
      if (missing.length === 0 && known > (best?.known ?? 0)) {
        best = { columns, titles, delimiter, line: index + 1, offset, known };
      } else if (missing.length > 0 && missing.length < closest.missing.length) {
        closest = { line: index + 1, missing };
      }
    }
    if (best) return best;
    offset += line.length + 1;
  }
  const all = required.length > 0 ? required.join(", ") : optional.join(" or ");
  throw faultAt(
    path,
    closest.line,
    `the header has no column${closest.missing.map((name) => ` ${name}`).join(" or")}.`,
    `Start the table with a row that names ${all || "its columns"}.`,
  );
}

export function readSheet(file: SheetFile, required: string[], optional: string[] = []): Sheet {
  const { path } = file;
  const text = file.text.replace(/\r\n?/g, "\n");
  const { columns, titles, delimiter, ...header } = findHeader({ path, text }, required, optional);
  const repeated = columns.find((name, index) => name && columns.indexOf(name) < index);
  if (repeated) {
    throw faultAt(path, header.line, `two columns are named ${repeated}.`, "Rename one of them.");
  }
  const width = columns.findLastIndex(Boolean) + 1;
  const forEachRow: Sheet["forEachRow"] = (visit) => {
    let next = header.line;
    let names: string[] | undefined;
    Papa.parse<string[]>(text.slice(header.offset), {
      delimiter,
      newline: "\n",
      step({ data, errors }): void {
        const line = next++;
        for (const cell of data) if (cell.includes("\n")) next += cell.split("\n").length - 1;
        if (errors.length > 0) {
          const hint = 'Close the quote, and double any quote inside it: "27"" monitor".';
          throw faultAt(path, line, "a quoted cell is not closed properly.", hint);
        }
        const cells = data.map(cellText);
        // The header comes first, and again wherever two exports were joined.
        names ??= cells;
        if (names.every((name, index) => name === (cells[index] ?? ""))) return;
        const filled = cells.findLastIndex(Boolean) + 1;
        if (filled > width) {
          const hint = `Put a cell that contains "${delimiter}" in quotes, or name the column.`;
          throw faultAt(path, line, `the row has ${filled} cells, the header ${width}.`, hint);
        }
        if (filled > 0) visit(cells, line);
      },
    });
  };
  return { columns, titles, forEachRow };
}
