import type { TextStyle } from "./text-style.ts";
import { columns } from "./view/columns.ts";

/** Text in the first column and figures in the others. The cells must be escaped already. */
export function tableLines([header, ...rows]: string[][], { paint }: TextStyle): string[] {
  const widths = header!.map((title, index) =>
    rows.reduce((most, row) => Math.max(most, columns(row[index] ?? "")), columns(title))
  );
  const line = (cells: string[]): string =>
    cells.map((cell, index) => {
      const gap = " ".repeat(widths[index]! - columns(cell));
      return index === 0 ? cell + gap : gap + cell;
    }).join("  ").trimEnd();
  return [paint.dim(line(header!)), ...rows.map(line)];
}
