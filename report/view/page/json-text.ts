/** Shows JSON text indented and coloured, a part at a time. It is never parsed, so digits stay. */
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
  const outside = /\{\}|\[\]|[{}[\],:]|[^{}[\],:"]+/y;
  const inside = /(?:[^"\\]|\\.){0,4000}/uy;
  const open: string[] = [];
  let end = 0;
  const read = (pattern: RegExp): string => {
    pattern.lastIndex = end;
    const [text] = pattern.exec(source)!;
    end += text.length;
    return text;
  };
  while (end < source.length) {
    const before = source[end - 1];
    const closes = source[end] === "}" || source[end] === "]";
    if (closes) open.pop();
    let depth = closes || before === undefined || "{[,".includes(before) ? open.length : undefined;
    if (source[end] === '"') {
      const style = open.at(-1) === "{" && before !== ":" ? "key" : "string";
      let text = source[end++] + read(inside);
      for (; source[end] !== '"'; text = read(inside), depth = undefined) {
        yield { style, text, depth, end };
      }
      yield { style, text: text + source[end++], depth, end };
      continue;
    }
    const text = read(outside);
    if (text === "{" || text === "[") open.push(text);
    yield {
      style: /^[-\w]/.test(text) ? "literal" : "",
      text: text === ":" ? ": " : text,
      depth,
      end,
    };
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
