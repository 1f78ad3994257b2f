import type { TextStyle } from "./text-style.ts";
import { escapeControls } from "./text.ts";

const LONGEST_COLOURED = 200_000;
const MEMBER = /^( *)("(?:[^"\\]|\\.){0,200}": )?(.*?)(,?)$/gm;

/** Indented JSON that is safe for a terminal. */
export function prettyJson(value: unknown, { paint }: TextStyle): string {
  const text = escapeControls(JSON.stringify(value, null, 2) ?? "undefined");
  if (!paint.isColorSupported || text.length > LONGEST_COLOURED) return text;
  return text.replace(
    MEMBER,
    (_line, margin: string, key: string = "", item: string, comma: string) => {
      const colour = /^[[\]{}]/.test(item)
        ? String
        : item.startsWith('"')
        ? paint.green
        : paint.yellow;
      return margin + (key && paint.cyan(key)) + colour(item) + comma;
    },
  );
}
