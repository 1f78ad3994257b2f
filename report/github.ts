/** Annotations and step summaries for GitHub Actions. */
import { escapeControls, oneLine } from "./text.ts";

export interface Annotation {
  level: "error" | "warning" | "notice";
  title: string;
  message: string;
  file?: string;
  line?: number;
  col?: number;
}

const LONGEST_MESSAGE = 4000;
const LONGEST_TITLE = 200;
const LONGEST_CELL = 300;
/** GitHub drops a step's whole summary if it is over 1 MiB. */
const MOST_ROWS = 100;
const LONGEST_BLOCK = 3000;

export function annotationLine({ level, message, title, ...place }: Annotation): string {
  const properties = Object.entries({ ...place, title: oneLine(title, LONGEST_TITLE) })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`);
  const text = escapeControls(message.slice(0, LONGEST_MESSAGE));
  return `::${level} ${properties.join(",")}::${text.replace(/[%\n]/g, encodeURIComponent)}`;
}

/**
 * The runner obeys a line that begins with "::" or holds "##[", whoever wrote it. The spelling
 * is JSON's, so JSON text keeps its value.
 */
export function withoutCommands(text: string): string {
  return text.replace(/^([^\S\n]*:):/gm, "$1\\u003a").replaceAll("##[", "##\\u005b");
}

/** Text on one line in which Markdown finds no markup. */
export function markdownText(text: string, width: number = LONGEST_CELL): string {
  return oneLine(text, width).replace(/[\\`*_[\]<>|~&#!$@]|:(?=[/\w])|(?<=www)\./gi, "\\$&");
}

export function markdownTable([header, ...rows]: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => markdownText(cell)).join(" | ")} |`;
  const rule = `|${" --- |".repeat(header!.length)}`;
  const more = rows.length > MOST_ROWS ? [`\nAnd ${rows.length - MOST_ROWS} more.`] : [];
  return [line(header!), rule, ...rows.slice(0, MOST_ROWS).map(line), ...more].join("\n");
}

/** The fence is longer than any in the text. */
export function markdownBlock(text: string): string {
  const kept = escapeControls(text.slice(0, LONGEST_BLOCK));
  const fence = "`".repeat(Math.max(2, ...(kept.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}text\n${kept}${text.length > LONGEST_BLOCK ? "…" : ""}\n${fence}`;
}
