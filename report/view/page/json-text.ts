/** Shows JSON text indented and coloured, a part at a time. It is not parsed, so digits stay. */
import { createScanner } from "jsonc-parser";
import { byteSize, escapeControls } from "../../text.ts";
import { button, element, marked } from "./dom.ts";

const PART_LENGTH = 30_000;
const PART_TOKENS = 4_000;

interface Token {
  style: string;
  text: string;
  /** The depth of the line that it begins, if it begins one. */
  depth?: number;
  /** How much of the source has been read. */
  end: number;
}

/** `source` is JSON without spaces. A long string comes as several tokens. */
function* tokensOf(source: string): Generator<Token> {
  const scanner = createScanner(source);
  for (let level = 0, end = 0; end < source.length;) {
    scanner.scan();
    const text = source.slice(end, scanner.getPosition());
    const before = source[end - 1] ?? ",";
    const closes = text === "}" || text === "]";
    if (closes) level--;
    let depth = (closes ? !"{[".includes(before) : "{[,".includes(before)) ? level : undefined;
    if (text === "{" || text === "[") level++;
    const stringStyle = source[scanner.getPosition()] === ":" ? "key" : "string";
    const style = text[0] === '"' ? stringStyle : /^[-\w]/.test(text) ? "literal" : "";
    for (const [piece] of text.matchAll(/.{1,4000}/gsu)) {
      yield { style, text: text === ":" ? ": " : piece, depth, end: end += piece.length };
      depth = undefined;
    }
  }
}

export function jsonView(source: string, pattern: RegExp | undefined): HTMLElement {
  const tokens = tokensOf(source);
  const code = element("pre", "json");
  let depth = 0;
  const showMore = (control: HTMLElement): void => {
    // A part begins a line too, so that the browser does not lay a long string out again.
    let line: HTMLElement | undefined;
    let read = source.length;
    for (let count = 0, length = 0; count < PART_TOKENS && length < PART_LENGTH; count++) {
      const { done, value } = tokens.next();
      if (done) break;
      if (!line || value.depth !== undefined) {
        line = code.appendChild(element("div"));
        line.style.setProperty("--depth", String(depth = value.depth ?? depth));
      }
      const pieces = marked(escapeControls(value.text), pattern);
      line.append(value.style ? element("span", value.style, ...pieces) : value.text);
      length += value.text.length;
      read = value.end;
    }
    control.textContent = `Show more (${byteSize(source.length - read)} left)`;
    control.hidden = read === source.length;
  };
  const more = button("", showMore);
  showMore(more);
  return element("div", "", code, more);
}
