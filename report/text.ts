/** Makes outside text safe and short for a terminal. */

const ACTIVE =
  // deno-lint-ignore no-control-regex
  /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

function spell(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/**
 * The one sanitiser: escape, C1 and bidi characters are spelt out, newlines and tabs stay.
 * The spelling is JSON's, so JSON text keeps its value.
 */
export function escapeControls(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(ACTIVE, spell);
}

/** Escaped text on one line of at most `width` characters. */
export function oneLine(text: string, width: number = Infinity): string {
  const start = text.slice(0, 4 * width);
  const line = escapeControls(start).replace(/\s+/g, " ").trim();
  if (line.length <= width && start.length === text.length) return line;
  return `${line.slice(0, Math.max(0, width - 1)).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function indent(text: string, prefix: string): string {
  return text.replace(/^(?=.)/gm, prefix);
}

/** Breaks lines at spaces so that they fit `width`. */
export function wrap(text: string, width: number): string {
  if (!Number.isFinite(width)) return text;
  const line = new RegExp(`(?=.{${width + 1}})(.{1,${width}}) +`, "g");
  return text.replace(line, "$1\n");
}

/** "12,345". The first `toLocaleString` of a page takes as long as its first rendering. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** For a count that may be large. */
export function pluralWithCommas(count: number, noun: string): string {
  return plural(count, noun).replace(/^\d+/, withCommas(count));
}

export function duration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

export function byteSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export type Shell = "posix" | "powershell";

/** One word of a command that the user may paste into a shell, whoever chose its text. */
export function quoteFor(shell: Shell, word: string): string {
  if (shell === "powershell") {
    const isPlain = /^(?:[a-z_][\w@+=:./-]*|-[\w-]+)$/i.test(word);
    return isPlain ? word : `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
  }
  if (/^(?!=)[\w@+=:./-]+$/.test(word)) return word;
  // In fish, a backslash within quotes escapes a quote or another backslash.
  return `'${word.replace(/'|\\(?=['\\]|$)/g, "'\\$&'")}'`;
}

export function usualShell(): Shell {
  return navigator.platform.startsWith("Win") ? "powershell" : "posix";
}

/** The same for this machine. On Windows, cmd.exe reads it too. */
export function shellWord(word: string): string {
  const quoted = quoteFor("posix", word);
  if (quoted === word || usualShell() === "posix") return quoted;
  return `"${word.replace(/["$`]/g, encodeURIComponent)}"`;
}
