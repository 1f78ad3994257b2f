/** Cuts a command into words, with the quotes of a POSIX shell. Nothing is expanded. */
import { tryParseJson } from "../../protocol/json.ts";

export interface Words {
  words: string[];
  /** Where the last word begins, if the text ends within it. */
  lastStart?: number;
  /** The text ends within quotes or with a backslash, so the next line continues it. */
  isOpen: boolean;
}

/** Any other backslash stays, as in `C:\data` and `\@name`. */
const ESCAPED = /[\s'"\\#]/;
const JSON_PIECE = /"(?:[^"\\\n]|\\.)*"|[^"]/sy;
const APOSTROPHE = /(?<=\p{L})'(?=[\p{L}\s?.,]|$)/uy;

/** JSON needs no quotes around it, since nobody would want its own quotes removed. */
function jsonAt(text: string, start: number): string | undefined {
  JSON_PIECE.lastIndex = start;
  for (let depth = 0, piece; (piece = JSON_PIECE.exec(text)?.[0]);) {
    if (piece === "{" || piece === "[") depth++;
    if ((piece === "}" || piece === "]") && --depth === 0) {
      const json = text.slice(start, JSON_PIECE.lastIndex);
      return tryParseJson(json) === undefined ? undefined : json;
    }
  }
}

export function splitWords(text: string): Words {
  const words: string[] = [];
  let [word, quote, isOpen] = ["", "", false];
  let start: number | undefined;
  // A question is prose, as in: ask what's Anna's laptop
  const isApostrophe = (at: number): boolean => {
    APOSTROPHE.lastIndex = at;
    return words.slice(0, 2).includes("ask") && APOSTROPHE.test(text);
  };
  for (let at = 0; at < text.length; at++) {
    const [character, next] = [text[at]!, text[at + 1]];
    if (character === "\\" && quote !== "'" && (next === "\n" || next === undefined)) {
      isOpen = text[++at] === undefined;
    } else if (quote) {
      if (character === quote) quote = "";
      else if (quote === '"' && character === "\\" && /["\\$`]/.test(next!)) word += text[++at];
      else word += character;
    } else if (/[ \t\r\n]/.test(character)) {
      if (start !== undefined) words.push(word);
      [word, start] = ["", undefined];
    } else if (character === "#" && start === undefined && (words.length === 0 || next === " ")) {
      break;
    } else {
      const mayBeJson = /[{[]/.test(character) && (start === undefined || text[at - 1] === "=") &&
        !word.slice(0, -1).includes("=");
      const json = mayBeJson ? jsonAt(text, at) : undefined;
      start ??= at;
      if (json) [word, at] = [word + json, at + json.length - 1];
      else if (character === '"' || character === "'" && !isApostrophe(at)) quote = character;
      else word += character === "\\" && ESCAPED.test(next!) ? text[++at] : character;
    }
  }
  if (start !== undefined) words.push(word);
  return { words, lastStart: start, isOpen: isOpen || quote !== "" };
}

/** The text as part of one word. With backslashes, the start of a text is the start of its form. */
export function escapeWord(text: string): string {
  return text.replace(/[ '"]|^#|\\(?!@)/g, "\\$&");
}
