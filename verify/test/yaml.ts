/** Reads YAML into values that remember where they stand, and refuses what YAML would misread. */
import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isScalar,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  type Scalar,
  type YAMLError,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import type { Path, Problem, SourcePosition } from "./result.ts";
import { isMapping, readUnquoted } from "./unquoted.ts";

export const MAX_DEPTH = 100;
/** How many values all the aliases of a file may add to it. */
const MAX_ALIASED = 1_000_000;

const STRING_TAG = "tag:yaml.org,2002:str";
const QUOTE_IT = "Put the value in quotes.";
const HINTS: Record<string, string> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_DQ_ESCAPE: "Put text that has backslashes in 'single quotes'.",
  BLOCK_AS_IMPLICIT_KEY: 'Put text that holds ": " in quotes, and check the indentation.',
  BAD_SCALAR_START: QUOTE_IT,
  TAG_RESOLVE_FAILED: "Put text that begins with ! in quotes.",
};
/** What a line that YAML refuses can show by itself. */
const LINE_HINTS: [RegExp, string][] = [
  [/[{[,][^"']*\$\{[^"']*$/, 'Inside { } or [ ], put a reference in quotes: "${name}".'],
  [/^```/, "Remove the Markdown fence."],
  [/(?:^ *-?|:)\u00a0/, "The line has a no-break space where YAML needs a plain one."],
];

type Span = { start: number; keyEnd: number; end: number };
type Parsed = { value: unknown; size: number; height: number };

/** Ends the reading of a file. */
export class YamlFault extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export class YamlFile {
  readonly file: string;
  /** Objects, lists, text, null and `UnquotedScalar` values. Undefined if the file holds nothing. */
  readonly value: unknown;
  readonly #text: string;
  readonly #lines = new LineCounter();
  readonly #spans = new WeakMap<object, Map<string, Span>>();
  readonly #anchors = new Map<string, Parsed | undefined>();
  #aliased = 0;

  constructor(file: string, text: string) {
    this.file = file;
    this.#text = text.replace(/\r\n?/g, "\n");
    // The parser's own count leaves out the lines that it cannot read.
    this.#lines.addNewLine(0);
    for (const { index } of this.#text.matchAll(/\n/g)) this.#lines.addNewLine(index + 1);
    // The failsafe schema leaves every value as text. Its check of keys takes quadratic time.
    const composer = new Composer({
      schema: "failsafe",
      uniqueKeys: false,
      resolveKnownTags: false,
    });
    const documents = [...composer.compose(this.#tokens())];
    const [fault] = documents.flatMap(({ errors, warnings }) => [...errors, ...warnings]);
    if (fault) this.#refuseSyntax(fault);
    const [first, second] = documents.filter(({ contents }) => !isBlank(contents));
    if (second) {
      const hint = "Put its tests into the first one, or into a file of their own.";
      this.#refuse(second.range[0], second.range[0] + 3, "A second document begins here.", hint);
    }
    this.value = first && this.#read(first.contents!, 0).value;
  }

  /** The place of the entry at `path`, or of the nearest one above it that the file has. */
  placeOf(path: Path, keyOnly: boolean = false): SourcePosition {
    let [value, span] = [this.value, { start: 0, keyEnd: 1, end: 1 }];
    for (const key of path) {
      const inner = this.#spans.get(value as object)?.get(String(key));
      if (!inner) break;
      [value, span] = [(value as Record<string, unknown>)[key], inner];
    }
    return this.#place(span.start, keyOnly ? span.keyEnd : span.end);
  }

  /** Driven by hand, so that nesting without end is refused before it has filled the memory. */
  *#tokens(): Generator<CST.Token> {
    const parser = new Parser();
    for (const lexeme of new Lexer().lex(this.#text)) {
      yield* parser.next(lexeme);
      if (parser.stack.length > 2 * MAX_DEPTH) this.#refuseDepth(parser.offset);
    }
    yield* parser.end();
  }

  #place(start: number, end: number): SourcePosition {
    const { line, col: column } = this.#lines.linePos(start);
    const { lineStarts } = this.#lines;
    const source = this.#text.slice(lineStarts[line - 1], lineStarts[line]).trimEnd();
    const length = Math.max(1, Math.min(end - start, source.length - column + 1));
    return { file: this.file, line, column, length, source };
  }

  #refuse(start: number, end: number, message: string, hint?: string): never {
    throw new YamlFault({ message, hint, place: this.#place(start, end) });
  }

  #refuseSyntax({ code, message, pos: [start, end] }: YAMLError): never {
    const { source } = this.#place(start, end);
    const hint = LINE_HINTS.find(([sign]) => sign.test(source))?.[1] ?? HINTS[code] ??
      "Check the indentation, quotes and brackets here and on the line before.";
    this.#refuse(start, end, `This is not valid YAML: ${message.replace(/\.$/, "")}.`, hint);
  }

  #refuseDepth(start: number): never {
    this.#refuse(start, start, `Values are nested more than ${MAX_DEPTH} levels deep.`);
  }

  #read(node: ParsedNode, depth: number): Parsed {
    const [start, end] = node.range;
    if (depth > MAX_DEPTH) this.#refuseDepth(start);
    if (isAlias(node)) {
      const parsed = this.#anchors.get(node.source);
      if (!parsed) {
        const message = `No anchor &${node.source} is complete before this alias.`;
        this.#refuse(start, end, message, "Put text that begins with * in quotes.");
      }
      if (depth + parsed.height > MAX_DEPTH) this.#refuseDepth(start);
      if ((this.#aliased += parsed.size) <= MAX_ALIASED) return parsed;
      this.#refuse(start, end, `The aliases expand to more than ${MAX_ALIASED} values.`);
    }
    if (node.anchor) this.#anchors.set(node.anchor, undefined);
    const parsed = isScalar(node) ? this.#scalar(node) : this.#collection(node, depth);
    if (node.anchor) this.#anchors.set(node.anchor, parsed);
    return parsed;
  }

  #scalar(node: Scalar.Parsed): Parsed {
    const { source, type, tag, range: [start, end] } = node;
    // Long text counts as many values, or a few aliases of it could fill the memory.
    const leaf = (value: unknown): Parsed => ({ value, size: 1 + (source.length >> 6), height: 0 });
    if (type !== "PLAIN" || tag === STRING_TAG) return leaf(source);
    if (tag) this.#refuse(start, end, "YAML drops the ! before this.", HINTS.TAG_RESOLVE_FAILED);
    if (source === "") this.#refuseBlank(start, end);
    if (/^ #\d/.test(this.#text.slice(end, end + 3))) {
      const hint = "Put the value in quotes, or a space after the #.";
      this.#refuse(end + 1, Infinity, "YAML drops this as a comment.", hint);
    }
    return leaf(/^(?:null|~)$/i.test(source) ? null : readUnquoted(source));
  }

  #refuseBlank(start: number, end: number): never {
    const hint = 'Write "key: value", null or "", and put text that holds , or # in quotes.';
    this.#refuse(start, end, "A value is missing here.", hint);
  }

  #collection(node: YAMLMap.Parsed | YAMLSeq.Parsed, depth: number): Parsed {
    const entries = new Map<string, unknown>();
    const spans = new Map<string, Span>();
    const merged: unknown[] = [];
    let [size, height] = [1, 1];
    const read = (child: ParsedNode): unknown => {
      const parsed = this.#read(child, depth + 1);
      [size, height] = [size + parsed.size, Math.max(height, parsed.height + 1)];
      return parsed.value;
    };
    const add = (key: string, first: ParsedNode, child: ParsedNode): void => {
      entries.set(key, read(child));
      spans.set(key, { start: first.range[0], keyEnd: first.range[1], end: child.range[1] });
    };
    if (!isMap(node)) node.items.forEach((item, index) => add(String(index), item, item));
    for (const { key, value } of isMap(node) ? node.items : []) {
      const [start, end] = (key ?? node).range;
      if (!isScalar(key)) this.#refuse(start, end, "A key must be text.", QUOTE_IT);
      const name = key.source;
      if (isBlank(value)) this.#refuseBlank(start, end);
      if (entries.has(name)) {
        const hint = "Remove one, or begin a new item with a dash.";
        this.#refuse(start, end, `The key ${name} is given twice.`, hint);
      }
      if (name !== "<<" || key.type !== "PLAIN") add(name, key, value!);
      else {
        merged.push(...[read(value!)].flat());
        if (!merged.every(isMapping)) {
          this.#refuse(start, end, "Only mappings can be merged with <<.");
        }
      }
    }
    for (const base of merged.filter(isMapping)) {
      for (const [name, span] of this.#spans.get(base)!) {
        if (entries.has(name)) continue;
        entries.set(name, base[name]);
        spans.set(name, span);
      }
    }
    const value = isMap(node) ? Object.fromEntries(entries) : [...entries.values()];
    this.#spans.set(value, spans);
    return { value, size, height };
  }
}

function isBlank(node: ParsedNode | null): boolean {
  return !node || isScalar(node) && node.type === "PLAIN" && node.source === "";
}
