/** Writes YAML that reads back as the same values, whichever of YAML's versions reads it. */
import {
  CST,
  Document,
  isCollection,
  isPair,
  Lexer,
  Scalar,
  type ScalarTag,
  stringify,
  visit,
} from "yaml";
import { isExactNumber } from "../../../protocol/json.ts";
import { readUnquoted } from "../unquoted.ts";

const WIDTH = 100;
/** What a terminal or an editor would act on, or not show. The library escapes only some. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]/gu;

const EXACT_NUMBER: ScalarTag = {
  tag: "!exact",
  default: true,
  identify: isExactNumber,
  resolve: (text) => text,
  stringify: ({ value }) => JSON.stringify(value),
};

const OPTIONS = {
  aliasDuplicateObjects: false,
  compat: "yaml-1.1",
  customTags: [EXACT_NUMBER],
  doubleQuotedAsJSON: true,
  lineWidth: 0,
};

function quoteStyle(text: string): Scalar.Type | undefined {
  if (text.search(UNPRINTABLE) >= 0 || readUnquoted(text) !== text) return Scalar.QUOTE_DOUBLE;
  return /["\\]/.test(text) ? Scalar.QUOTE_SINGLE : undefined;
}

function escaped(character: string): string {
  return `\\U${character.codePointAt(0)!.toString(16).padStart(8, "0")}`;
}

/** The library pads lists and maps alike. Test files are written `[a, b]` and `{ a: b }`. */
function withTightLists(yaml: string): string {
  const marks = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];
  return [...new Lexer().lex(yaml)].filter((token, index, tokens) =>
    token === " " ? tokens[index - 1] !== "[" && tokens[index + 1] !== "]" : !marks.includes(token)
  ).join("").slice(0, -1);
}

/** The first `open` levels are spread over lines even where they would fit on one. */
export function yamlLines(value: object, open: number): string[] {
  if (Object.values(value).every((item) => item === undefined)) return [];
  const document = new Document(value, OPTIONS);
  visit(document, {
    Scalar(_key, node): void {
      if (typeof node.value === "string") node.type = quoteStyle(node.value);
    },
  });
  visit(document, {
    Collection(_key, node, path): symbol | undefined {
      const level = path.filter(isCollection).length;
      if (level <= open && node.items.length > 0) return;
      const parent = path.at(-1);
      const head = "  ".repeat(level - 1) + (isPair(parent) ? `${parent.key}: ` : "- ");
      node.flow = true;
      node.flow = node.items.length === 0 ||
        head.length + withTightLists(stringify(node, OPTIONS)).length <= WIDTH;
      return node.flow ? visit.SKIP : undefined;
    },
  });
  return withTightLists(document.toString(OPTIONS)).split("\n")
    .map((line) => line.replace(UNPRINTABLE, escaped));
}
