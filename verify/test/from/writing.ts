/** Writes YAML that reads back as the same values, whichever of YAML's versions reads it. */
import { stringify } from "yaml";
import { isObject } from "../../../protocol/json.ts";
import { readUnquoted } from "../unquoted.ts";

const WIDTH = 100;
/** YAML wants a `?` before a key of 1,024 characters, and readers differ in how they count. */
const LONGEST_KEY = 1000;
/** What a terminal or an editor would act on, or not show. JSON escapes only some. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]/gu;
/** Words that are text in every version of YAML. Most strings are, and the library is slow to say so. */
const WORDS = /^(?!(?:null|[yn]|e[-\d]+)$)[a-z][\w./-]*(?: [\w./-]+)*$/i;

type Style = "block" | "flow";
/** An item of a list has no key. */
type Entry = [key: string | undefined, value: unknown];

function escaped(character: string): string {
  return `\\U${character.codePointAt(0)!.toString(16).padStart(8, "0")}`;
}

function scalarText(value: unknown, style: Style): string {
  if (typeof value !== "string") return Object.is(value, -0) ? "-0" : JSON.stringify(value ?? null);
  if (value.search(UNPRINTABLE) >= 0 || readUnquoted(value) !== value) {
    return JSON.stringify(value).replace(UNPRINTABLE, escaped);
  }
  if (/["\\]/.test(value)) return `'${value.replaceAll("'", "''")}'`;
  if (WORDS.test(value)) return value;
  const options = { compat: "yaml-1.1", lineWidth: 0, collectionStyle: style };
  const written = stringify([value], options).slice(2, style === "flow" ? -3 : -1);
  return written === value && !/^(?:---|\.\.\.|<<$)/.test(value) ? value : JSON.stringify(value);
}

function entriesOf(value: unknown): Entry[] | undefined {
  if (Array.isArray(value)) return value.map((item) => [undefined, item]);
  if (isObject(value)) return Object.entries(value).filter(([, item]) => item !== undefined);
}

/** `[a, b]` or `{ a: b }`, unless that is longer than `room`. */
function flowText(value: unknown, room: number): string | undefined {
  const entries = entriesOf(value);
  if (!entries) return scalarText(value, "flow");
  if (entries.length === 0) return Array.isArray(value) ? "[]" : "{}";
  const [opening, closing] = Array.isArray(value) ? ["[", "]"] : ["{ ", " }"];
  let text = "";
  for (const [key, item] of entries) {
    text += (text ? ", " : opening) + (key === undefined ? "" : `${scalarText(key, "flow")}: `);
    const part = text.length < room ? flowText(item, room - text.length) : undefined;
    if (part === undefined) return;
    text += part;
  }
  return text.length + closing.length <= room ? text + closing : undefined;
}

/** The first `open` levels are spread over lines even where they would fit on one. */
export function yamlLines(whole: object, open: number): string[] {
  const lines: string[] = [];
  /** `lead` begins the first line, and holds the dashes of the lists that begin there. */
  function spread(entries: Entry[], level: number, lead: string): void {
    const indent = "  ".repeat(level);
    for (const [key, value] of entries) {
      let head = key === undefined ? `${lead}-` : `${lead}${scalarText(key, "block")}:`;
      if (head.length - lead.length > LONGEST_KEY) {
        lines.push(`${lead}? ${head.slice(lead.length, -1)}`);
        head = `${indent}:`;
      }
      const inner = entriesOf(value);
      const text = !inner
        ? scalarText(value, "block")
        : flowText(value, level < open ? 0 : WIDTH - head.length - 1);
      if (text !== undefined) lines.push(`${head} ${text}`);
      else if (key === undefined) spread(inner!, level + 1, `${head} `);
      else {
        lines.push(head);
        spread(inner!, level + 1, `${indent}  `);
      }
      lead = indent;
    }
  }
  spread(entriesOf(whole)!, 0, "");
  return lines;
}
