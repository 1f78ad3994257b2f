/** Figures as Markdown. */
import type { Sample } from "./measure.ts";

export function figure(value: number, unit = "", digits = 0): string {
  const format = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return Number.isNaN(value) ? "failed" : value.toLocaleString("en", format) + unit;
}

export const ratio = (value: number): string =>
  value > 0 && value < Infinity ? figure(value, "×", 1) : "–";

/** A figure, with the multiple by which mcplab beats it. */
export const beside = (text: string, multiple: number): string =>
  multiple === 1 ? text : `${text} (${ratio(multiple)})`;

const printed: string[] = [];

export function print(markdown: string): void {
  printed.push(`${markdown}\n`);
  console.log(`${markdown}\n`);
}

/** What has been printed since the last call. */
export const takePrinted = (): string => printed.splice(0).join("\n");

/** The caption says how the figures were measured. */
export function printTable(caption: string, header: string[], rows: string[][]): void {
  const rule = header.map((_, column) => column === 0 ? "---" : "---:");
  const lines = [header, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  print(`${caption}\n\n${lines.join("\n")}`);
}

/** A row for each program, beside that of mcplab. */
export function printTimes(caption: string, samples: Record<string, Sample>): void {
  const rows = Object.entries(samples).map(([name, { value, mb }]) => [
    name,
    name.startsWith("mcplab")
      ? figure(value, " ms")
      : beside(figure(value, " ms"), value / samples.mcplab!.value),
    figure(mb, " MB"),
  ]);
  printTable(caption, ["Program", "Time", "Memory"], rows);
}
