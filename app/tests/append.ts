/** Adds tests to the text of a test file. What is there stays as it was written. */
import {
  Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Pair,
  type ParsedNode,
  parseDocument,
  visit,
  type YAMLSeq,
} from "yaml";

type Entry = Pair<ParsedNode, ParsedNode | null>;
/** Puts `text` in place of what is between `start` and `end`. */
type Edit = { start: number; end?: number; text: string };

const INDENT = 2;
const NOTHING = /^(?:\[\s*\]|null|~|)$/i;

/** A YAML text with the ranges of its nodes. */
class Source {
  readonly text: string;
  readonly root: ParsedNode | null;
  readonly entries: Entry[];

  constructor(text: string) {
    // The parser knows no lone CR. The offsets stay the same.
    this.text = text.replace(/\r(?!\n)/g, "\n");
    this.root = parseDocument(this.text, { schema: "failsafe", uniqueKeys: false }).contents;
    this.entries = isMap(this.root) ? this.root.items : [];
  }

  entry(name: string): Entry | undefined {
    return this.entries.find(({ key }) => isScalar(key) && key.value === name);
  }

  lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf("\n", offset - 1) + 1;
  }

  column(node: ParsedNode): number {
    return node.range[0] - this.lineStart(node.range[0]);
  }

  /** Where the line after `node` begins, past the comments that are indented beyond `column`. */
  after(node: ParsedNode | Entry, column: number): number {
    const end = this.text.indexOf("\n", valueEnd(node) - 1) + 1 || this.text.length;
    const comments = new RegExp(String.raw`(?:\s*\n)?? {${column + 1},}#.*(?:\r?\n|$)`, "y");
    let at = comments.lastIndex = end;
    while (comments.test(this.text)) at = comments.lastIndex;
    return at;
  }
}

/** The range of a block collection may take in comments that are about what follows it. */
function valueEnd(node: ParsedNode | Entry): number {
  if (isPair(node)) return valueEnd(node.value ?? node.key);
  return isCollection(node) && !node.flow ? valueEnd(node.items.at(-1)!) : node.range[1];
}

function flowText(node: ParsedNode): string {
  const document = new Document(undefined, { schema: "failsafe" });
  document.contents = node.clone() as ParsedNode;
  visit(document, (_key, item) => {
    if (isNode(item)) item.comment = item.commentBefore = item.spaceBefore = undefined;
  });
  return document.toString({ collectionStyle: "flow", lineWidth: 0, doubleQuotedAsJSON: true })
    .trim();
}

function shifted(lines: string, from: number, to: number): string {
  return lines.replace(new RegExp(`^ {0,${from}}(?=.)`, "gm"), " ".repeat(to)).replace(
    /\n?$/,
    "\n",
  );
}

/** The draft's tests as a block list at `column`, under the comments that stood above them. */
function blockTests(draft: Source, tests: YAMLSeq.Parsed, column: number): string {
  const start = draft.lineStart(tests.range[0]);
  const comments = draft.text.slice(0, start).match(/(?<=^ *)#.*\n/gm)?.join("") ?? "";
  const isLast = draft.entries.at(-1)!.value === tests;
  const own = draft.text.slice(start, isLast ? undefined : draft.after(tests, 0));
  const items = tests.flow
    ? shifted(tests.items.map((test) => `- ${flowText(test)}`).join("\n"), 0, column)
    : shifted(own, draft.column(tests), column);
  return (comments && shifted(comments, 0, column)) + items;
}

function testsEdits(file: Source, draft: Source): Edit[] {
  const added = draft.entry("tests")!.value;
  if (!isSeq(added)) return [];
  const entry = file.entry("tests");
  const margin = file.entries[0] ? file.column(file.entries[0].key) : 0;
  const block = (column: number): string => blockTests(draft, added, column);
  if (!entry) {
    const text = `${" ".repeat(margin)}tests:\n${block(margin + INDENT)}`;
    return [{ start: file.after(file.root!, margin), text }];
  }
  const tests = entry.value;
  const [start, end] = tests?.range ?? [0, 0];
  if (tests && !(file.root as YAMLSeq).flow && NOTHING.test(file.text.slice(start, end))) {
    const from = start < end ? file.text.slice(0, start).search(/(?<! ) *$/) : start;
    return [
      { start: from, end, text: "" },
      { start: file.after(tests, margin), text: block(margin + INDENT) },
    ];
  }
  if (!isSeq(tests)) return [];
  const last = tests.items.at(-1);
  if (tests.flow) {
    const items = added.items.map(flowText).join(", ");
    return [{ start: last?.range[1] ?? start + 1, text: last ? `, ${items}` : items }];
  }
  const column = file.column(tests);
  const isSpaced = tests.items.length > 1 && last!.spaceBefore;
  return [{ start: file.after(tests, column), text: (isSpaced ? "\n" : "") + block(column) }];
}

/** The draft's entries called `names`, above the file's tests. */
function settingsEdits(file: Source, draft: Source, names: string[]): Edit[] {
  const next = (file.entry("tests") ?? file.entries[0])!.key;
  return names.flatMap((name) => draft.entry(name) ?? []).map((entry) => {
    if ((file.root as YAMLSeq).flow) {
      return { start: next.range[0], text: `${entry.key}: ${flowText(entry.value!)}, ` };
    }
    const column = draft.column(entry.key);
    const own = draft.text.slice(draft.lineStart(entry.key.range[0]), draft.after(entry, column));
    return { start: file.lineStart(next.range[0]), text: shifted(own, column, file.column(next)) };
  });
}

/** The names of the file's settings, if it has no test yet. */
export function settingsOfEmpty(text: string): string[] | undefined {
  const file = new Source(text.replace(/^\ufeff/, ""));
  const tests = file.entry("tests")?.value;
  return isSeq(tests) && tests.items.length > 0
    ? undefined
    : file.entries.map(({ key }) => String(key));
}

/**
 * `draft` is a sound test file. Its tests and its `settings` are added. Only a `[]` or `null` that
 * stood for no tests is taken out. The caller must parse the outcome, since `text` may be anything.
 */
export function appendTests(text: string, draft: string, settings: string[] = []): string {
  const bom = text.startsWith("\ufeff") ? "\ufeff" : "";
  let written = text.slice(bom.length);
  const lineEnd = /\r\n?|\n/.exec(written)?.[0] ?? "\n";
  const [file, added] = [new Source(written), new Source(draft.replace(/\r\n?/g, "\n"))];
  const edits: Edit[] = file.entries.length === 0
    ? [{ start: written.length, text: added.text }]
    : [...settingsEdits(file, added, settings), ...testsEdits(file, added)];
  for (const { start, end = start, text } of edits.reverse()) {
    const isMidLine = text.endsWith("\n") && start !== file.lineStart(start);
    const lines = `${isMidLine ? "\n" : ""}${text}`.replaceAll("\n", lineEnd);
    written = written.slice(0, start) + lines + written.slice(end);
  }
  return bom + written;
}
