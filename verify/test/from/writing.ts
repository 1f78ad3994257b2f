/** Writes YAML that reads back as the same values, whichever of YAML's versions reads it. */
import { isObject } from "../../../protocol/json.ts";
import { readUnquoted } from "../unquoted.ts";

const WIDTH = 100;
const PLAIN =
  /^(?!null$|\.inf$|\.nan$|\.\.\.)(?:\$+\w+|[\p{L}_./](?:[\p{L}\p{N} _./?'-]*[\p{L}\p{N}_./?])?)$/iu;
/** What a terminal or an editor would act on, or not show. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\ufffe\uffff]/gu;

function scalar(value: unknown): string {
  if (typeof value !== "string") return JSON.stringify(value);
  if (PLAIN.test(value) && readUnquoted(value) === value) return value;
  const isPrintable = value.isWellFormed() && value.search(UNPRINTABLE) < 0;
  if (isPrintable && /["\\]/.test(value)) return `'${value.replaceAll("'", "''")}'`;
  return JSON.stringify(value).replace(
    UNPRINTABLE,
    (character) => `\\U${character.codePointAt(0)!.toString(16).padStart(8, "0")}`,
  );
}

function entriesOf(value: object): [string, unknown][] {
  return Object.entries(value).filter(([, item]) => item !== undefined);
}

function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  if (!isObject(value)) return scalar(value);
  const entries = entriesOf(value).map(([key, item]) => `${scalar(key)}: ${flow(item)}`);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

/** The first `open` levels are spread over lines even where they would fit on one. */
export function yamlLines(value: object, open: number, margin: number = 0): string[] {
  return entriesOf(value).flatMap(([key, item]) => {
    const head = Array.isArray(value) ? "-" : `${scalar(key)}:`;
    const line = `${head} ${flow(item)}`;
    const isSpread = (Array.isArray(item) || isObject(item)) && entriesOf(item).length > 0 &&
      (open > 0 || margin + line.length > WIDTH);
    if (!isSpread) return [line];
    const lines = yamlLines(item, open - 1, margin + 2).map((inner) => `  ${inner}`);
    return head === "-" ? lines.with(0, `- ${lines[0]!.slice(2)}`) : [head, ...lines];
  });
}
