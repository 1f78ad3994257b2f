/** Sorts the lines of a stdio stream into messages and stray text. */
import { parseJson, tryParseJson } from "../protocol/json.ts";
import { endOfObject } from "../protocol/json-text.ts";
import { partsOf } from "../protocol/jsonrpc.ts";
import { LineSplitter } from "../system/lines.ts";
import { parseMessage, type RawMessage } from "../protocol/message.ts";

/** Enough for a prefix that holds a brace or two, and few enough to keep the cost linear. */
const SALVAGE_ATTEMPTS = 8;

function isMessage(value: unknown): boolean {
  return partsOf(value).some((part) =>
    "jsonrpc" in part || "id" in part && ("result" in part || "error" in part || "method" in part)
  );
}

function stray(text: string): RawMessage[] {
  return text.trim() === "" ? [] : [{ text: text.replace(/\r$/, ""), value: undefined }];
}

/** Finds messages that stray text, such as `loading...`, shares a line with. */
function salvage(line: string): RawMessage[] {
  const pieces: RawMessage[] = [];
  let taken = 0;
  let start = line.indexOf("{");
  for (let misses = 0; start >= 0 && misses < SALVAGE_ATTEMPTS;) {
    const end = endOfObject(line, start);
    const message = parseMessage(line.slice(start, Math.max(start, end)));
    if (isMessage(message.value)) {
      pieces.push(...stray(line.slice(taken, start)), message);
      taken = end;
    } else misses++;
    start = line.indexOf("{", Math.max(taken, start + 1));
  }
  return [...pieces, ...stray(line.slice(taken))];
}

/** Stray text is given with no value, even where it is JSON. */
export function messagesIn(line: string): RawMessage[] {
  try {
    const value = parseJson(line);
    return isMessage(value) ? [{ text: line, value }] : stray(line);
  } catch (error) {
    return error instanceof RangeError ? stray(line) : salvage(line);
  }
}

export class LineReader {
  readonly #lines = new LineSplitter();

  get hasUnfinishedLine(): boolean {
    return this.#lines.unfinished !== "";
  }

  /** What each line that `chunk` completes holds. */
  push(chunk: Uint8Array): RawMessage[][] {
    return this.#lines.push(chunk).map(messagesIn);
  }

  /** For a line that no newline has ended, unless it could be the start of a message. */
  takeUnfinished(isLast: boolean): RawMessage[] {
    const text = this.#lines.unfinished;
    const isWhole = text.endsWith("}") && isMessage(tryParseJson(text.slice(text.indexOf("{"))));
    return isLast || isWhole || !text.includes("{") && text !== "["
      ? messagesIn(this.#lines.flush())
      : [];
  }
}
