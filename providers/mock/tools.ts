/** What can be told about a tool from its name, description and schemas. */
import { shapeOf } from "../../schema/shape.ts";
import type { ToolSpec } from "../../trace/conversation.ts";
import { type Parameter, parametersOf } from "./parameters.ts";
import { hintsIn, type Vocabulary } from "./request.ts";
import {
  type Bag,
  bagOf,
  CHANGING,
  isFiller,
  isPlural,
  isVerb,
  READING,
  stem,
  stemSet,
  stemsOf,
  termsOf,
  wordsOf,
} from "./words.ts";

export interface Tool {
  name: string;
  description: string;
  /** How strongly each stem speaks for this tool. */
  weights: Bag;
  nameTerms: string[];
  /** What its name says that it acts on. */
  nouns: string[];
  /** The stems of what its description says first, before any "and", "or" or "with". */
  gist: string[];
  /** The stems that an order for it could begin with. */
  verbs: string[];
  parameters: Parameter[];
  /** The stems of each field of its output schema, after those of the field that holds it. */
  outputs: string[][];
  givesMany: boolean;
  /** It finds prose by free text, so it may know about anything. */
  searchesProse: boolean;
  /** What a command for it begins with, if its description lists such words in capitals. */
  keywords?: RegExp;
  readOnly: boolean;
  /** What its words suggest, for a tool that is not marked read-only. */
  seems: "reading" | "writing" | "unclear";
}

const MAX_DESCRIPTION = 2000;
const MAX_OUTPUTS = 200;
const COMMAND = /\b(sql|execut\w+|runs?|statement)\b/i;
const MANY = stemSet("list search query browse all");
const PROSE = stemSet(
  "doc documentation kb wiki help faq guide manual handbook web answer explain policy",
);

function outputsOf(root: unknown): { terms: string[]; about: string[] }[] {
  const fields: ReturnType<typeof outputsOf> = [];
  const queue = [{ schema: root, holder: "" }];
  for (const { schema, holder } of queue) {
    const outer = shapeOf(schema, root);
    for (const [name, child] of (outer.items ? shapeOf(outer.items, root) : outer).properties) {
      if (fields.length >= MAX_OUTPUTS) return fields;
      const { description = "" } = shapeOf(child, root);
      const terms = stemsOf(`${holder} ${name}`);
      fields.push({ terms, about: termsOf(description) });
      queue.push({ schema: child, holder: name });
    }
  }
  return fields;
}

function seems(name: string[], summary: string, parameters: Parameter[]): Tool["seems"] {
  const terms = name.map(stem);
  const [first = "", second = ""] = wordsOf(summary);
  const isArithmetic = parameters.length > 0 && parameters.every(({ kind }) => kind === "number") &&
    /\b(numbers|integers)\b/.test(summary);
  if (isArithmetic) return "reading";
  const verb = terms.find((term) => READING.has(term) || CHANGING.has(term)) ?? "";
  const joined = [...`${name.join(" ")} ${summary}`.matchAll(/\b(?:and|or|then) (\w+)/g)];
  const also = joined.some(([, word]) => CHANGING.has(stem(word!)) && !/(ed|ing)$/.test(word!));
  if (also || CHANGING.has(verb)) return "writing";
  if (CHANGING.has(stem(first))) {
    return verb && /^(run|execut|turn|mak)$/.test(stem(first)) ? "reading" : "writing";
  }
  if (READING.has(stem(first))) return "reading";
  // "Flushes caches" and "Flush the cache" begin with a verb; "Rates for a day" does not.
  const isAction = isFiller(second) ? /^(a|an|the|all|some)$/.test(second) : isPlural(first);
  if (isAction && !isFiller(first) && !terms.slice(0, 2).includes(verb)) return "writing";
  return verb || summary ? "reading" : "unclear";
}

/** "bay" for `port_get_bay_by_tag`: not the prefix, the verb or the means. */
function nounsOf(name: string[]): string[] {
  const head = termsOf(name.join(" ").split(/ (?:for|by|of|in|to|from|with) /)[0]!);
  const object = head.slice(head.findIndex(isVerb) + 1);
  const plain = (terms: string[]): string[] => terms.filter((term) => !isVerb(term));
  // After the verb, "refund" and "reservation" are nouns.
  return [
    plain(object),
    object.filter((term) => !READING.has(term)),
    plain(head),
    plain(termsOf(name.join(" "))),
  ]
    .find((terms) => terms.length > 0) ?? [];
}

function describe(spec: ToolSpec): Tool {
  const description = spec.description.slice(0, MAX_DESCRIPTION);
  // The name of another tool says nothing about what this one is for.
  const prose = description.replace(/\b[a-z]+(_[a-z]+)+\b/g, " ").replace(/\bnot (yet )?/g, "un");
  const [summary = ""] = prose.trim().split(/(?<!e\.g|i\.e)\.\s|\n/);
  const name = wordsOf(spec.name);
  const nameTerms = termsOf(spec.name);

  const nouns = nounsOf(name);
  const parameters = parametersOf(
    spec.inputSchema,
    nouns,
    !COMMAND.test(`${name.join(" ")} ${summary}`),
  );
  const texts = parameters.flatMap(({ kind, shape }) => kind === "text" ? shape.description : []);
  const keywords = [summary, ...texts].join(" ").match(/\b[A-Z]{5,}\b/g);
  const outputs = outputsOf(spec.outputSchema);
  const fields = [...parameters, ...outputs];
  const weights = bagOf([
    [nameTerms, 3],
    [[...termsOf(summary), ...hintsIn(summary.toLowerCase())], 1.5],
    [fields.flatMap(({ terms }) => terms), 1.4],
    [termsOf(prose), 0.7],
    [fields.flatMap(({ about }) => about), 0.7],
  ]);
  const summed = termsOf(summary);
  return {
    name: spec.name,
    description,
    weights,
    nameTerms,
    nouns,
    gist: stemsOf(summary.split(/,| (?:and|or|with|including) /)[0]!),
    verbs: [
      ...nameTerms.filter((term, at) =>
        CHANGING.has(term) || (!nameTerms.some(isVerb) && (at === 0 || at === nameTerms.length - 1))
      ),
      ...summed.filter((_, at) => at === 0 || (at === 1 && /^\w+ or /.test(summary))),
      ...parameters.flatMap(({ required, about }) => required ? about : []).filter((term) =>
        CHANGING.has(term)
      ),
    ],
    parameters,
    outputs: outputs.flatMap(({ terms }) => [terms.slice(-2), terms.slice(-1)]),
    givesMany: name.some((word) => MANY.has(stem(word))) ||
      name.some((word) => isPlural(word) && nouns.includes(stem(word))),
    searchesProse: parameters.some(({ kind }) => kind === "query") &&
      ([...nameTerms, ...summed].some((term) => PROSE.has(term)) ||
        /knowledge.?base/i.test(summary)),
    keywords: keywords ? new RegExp(`^\\W*(${keywords.join("|")})\\b`, "i") : undefined,
    readOnly: spec.readOnly,
    seems: seems(name, summary, parameters),
  };
}

export interface Toolbox extends Vocabulary {
  /** By name, so that the order of listing decides nothing. */
  tools: Tool[];
  /** Those that may be called for a question that only asks. */
  readers: ReadonlySet<Tool>;
  /** The stems of the words in their names that could be verbs. */
  readerTerms: ReadonlySet<string>;
  /** Those that the description of a deprecated tool recommends. That tool is left out. */
  successors: ReadonlySet<Tool>;
}

const described = new WeakMap<ToolSpec, Tool>();

export function toolboxOf(specs: readonly ToolSpec[]): Toolbox {
  const all = specs.map((spec) => described.getOrInsertComputed(spec, describe))
    .sort((a, b) => a.name < b.name ? -1 : 1);
  const byName = new Map(all.map((tool) => [tool.name, tool]));
  const successorOf = (tool: Tool): Tool | undefined =>
    byName.get(/\bdeprecated\b.*?\buse \W?([\w-]+)/i.exec(tool.description)?.[1] ?? "");
  const tools = all.filter((tool) => !successorOf(tool));
  // Where some tools are marked read-only, the mark's absence means something too.
  const marksReaders = tools.some(({ readOnly }) => readOnly);
  const reads = (tool: Tool): boolean =>
    tool.readOnly ||
    (marksReaders
      ? tool.seems === "reading" && tool.nameTerms.some((term) => READING.has(term))
      : tool.seems === "reading");
  const readers = tools.filter(reads);
  const [prefix, other] = new Set(tools.map(({ nameTerms }) => nameTerms[0]));
  return {
    tools,
    verbs: new Set(tools.flatMap(({ verbs }) => verbs)),
    prefix: tools.length > 2 && !other && !isVerb(prefix) ? prefix : undefined,
    readers: new Set(readers),
    readerTerms: new Set(
      readers.flatMap(({ name }) => wordsOf(name).filter((word) => !word.endsWith("ed")).map(stem)),
    ),
    successors: new Set(all.flatMap((tool) => successorOf(tool) ?? [])),
  };
}
