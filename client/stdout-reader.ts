import { Failure } from "../failure.ts";
import { isObject, parseJson, tryParseJson } from "../protocol/json.ts";
import { LineSplitter } from "../protocol/lines.ts";

export type Piece = { message: unknown } | { stray: string };

/** Enough for a prefix that holds a brace or two, and few enough to keep the cost linear. */
const SALVAGE_ATTEMPTS = 8;

function isMessage(value: unknown): boolean {
  return isObject(value) &&
    ("jsonrpc" in value || "id" in value && ("result" in value || "error" in value));
}

/** The index just past the object that opens at `start`, or -1. */
function endOfObject(line: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < line.length; index++) {
    const character = line[index];
    if (inString) {
      if (character === "\\") index++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return index + 1;
  }
  return -1;
}

function strayIn(text: string): Piece[] {
  return text.trim() === "" ? [] : [{ stray: text.replace(/\r$/, "") }];
}

/** Finds messages that stray text, such as `loading...`, shares a line with. */
function salvage(line: string): Piece[] {
  const pieces: Piece[] = [];
  let taken = 0;
  let start = line.indexOf("{");
  for (let misses = 0; start >= 0 && misses < SALVAGE_ATTEMPTS;) {
    const end = endOfObject(line, start);
    const message = end < 0 ? undefined : tryParseJson(line.slice(start, end));
    if (isMessage(message)) {
      pieces.push(...strayIn(line.slice(taken, start)), { message });
      taken = end;
    } else misses++;
    start = line.indexOf("{", Math.max(taken, start + 1));
  }
  return [...pieces, ...strayIn(line.slice(taken))];
}

/** Sorts one line of a stdio server's output into messages and stray text. */
export function piecesOf(line: string): Piece[] {
  try {
    const value = parseJson(line);
    const values: unknown[] = Array.isArray(value) ? value : [value];
    return values.some(isMessage) ? values.map((message) => ({ message })) : strayIn(line);
  } catch (error) {
    if (!(error instanceof RangeError)) return salvage(line);
    throw new Failure("protocol", `A message is refused: its ${error.message}.`, {
      hint: "Send a flatter structure.",
    });
  }
}

/** Reads a stdio server's output. */
export class StdoutReader {
  readonly #lines = new LineSplitter();

  get hasUnfinishedLine(): boolean {
    return this.#lines.unfinished !== "";
  }

  push(chunk: Uint8Array): Piece[] {
    return this.#lines.push(chunk).flatMap(piecesOf);
  }

  /** For a line that no newline has ended, unless it could be the start of a message. */
  takeUnfinished(isLast: boolean): Piece[] {
    const text = this.#lines.unfinished;
    const isWhole = text.endsWith("}") && isMessage(tryParseJson(text.slice(text.indexOf("{"))));
    return isLast || isWhole || !text.includes("{") && text !== "["
      ? piecesOf(this.#lines.flush())
      : [];
  }
}
