import { oneLine } from "../report/text.ts";
import { stdout } from "./output.ts";

/** The first row is the heading. */
export function printTable(given: string[][]): void {
  const rows = given.map((row) => row.map((cell) => oneLine(cell)));
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  for (const row of rows) {
    stdout.line(row.map((cell, column) => cell.padEnd(widths[column]!)).join("  ").trimEnd());
  }
}
