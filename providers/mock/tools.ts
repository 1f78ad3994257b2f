/** What can be told about a tool from its name, description and schemas. */
import { shapeOf } from "../../schema/walk.ts";
import type { ToolSpec } from "../../trace/conversation.ts";
import { type Parameter, parametersOf, withoutExamples } from "./parameters.ts";
import { hintsIn } from "./question.ts";
import {
  type Bag,
  bagOf,
  CHANGING,
  isFiller,
  isPlural,
  LIGHT,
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
  /** Stems that describe the tool, so that in a question they are not a value for it. */
  vocabulary: ReadonlySet<string>;
  nameTerms: string[];
  /** What its name says that it acts on. */
  nouns: string[];
  /** The stems that an order for it could begin with. */
  verbs: string[];
  parameters: Parameter[];
  /** The stems of each field of its output schema, after those of the field that holds it. */
  outputs: string[][];
  givesMany: boolean;
  /** It finds prose by free text, so it may know about anything. */
  searchesProse: boolean;
  readOnly: boolean;
  /** What its words suggest, for a tool that is not marked read-only. */
  seems: "reading" | "writing" | "unclear";
}

const MAX_DESCRIPTION = 2000;
const MAX_OUTPUTS = 200;
const MANY = stemSet("list search query browse all");
const PROSE = stemSet(
  "doc documentation knowledge wiki help faq guide manual handbook web answer explain policy",
);

function outputsOf(root: unknown): { terms: string[]; about: string[]; isList: boolean }[] {
  const fields: ReturnType<typeof outputsOf> = [];
  const queue = [{ schema: root, holder: "" }];
  for (const { schema, holder } of queue) {
    const outer = shapeOf(schema, root);
    for (const [name, child] of (outer.items ? shapeOf(outer.items, root) : outer).properties) {
      if (fields.length >= MAX_OUTPUTS) return fields;
      const { description = "", types } = shapeOf(child, root);
      const terms = stemsOf(`${holder} ${name}`);
      fields.push({ terms, about: termsOf(description), isList: types[0] === "array" });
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
  const isVerb = isFiller(second) ? /^(a|an|the|all|some)$/.test(second) : isPlural(first);
  if (isVerb && !isFiller(first) && !terms.slice(0, 2).includes(verb)) return "writing";
  return verb || summary ? "reading" : "unclear";
}

/** "bay" for `port_get_bay_by_tag`: not the prefix, the verb or the means. */
function nounsOf(name: string[]): string[] {
  const isVerb = (term: string): boolean =>
    READING.has(term) || CHANGING.has(term) || LIGHT.has(term);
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
  const prose = description.replace(/\b[a-z]+(_[a-z]+)+\b/g, " ");
  const [summary = ""] = prose.trim().split(/(?<!e\.g|i\.e)\.\s|\n/);
  const name = wordsOf(spec.name);
  const nameTerms = termsOf(spec.name);

  const nouns = nounsOf(name);
  const parameters = parametersOf(spec.inputSchema, nouns, summary);
  const outputs = outputsOf(spec.outputSchema);
  const fields = [...parameters, ...outputs];
  const examples = parameters.flatMap((each) => each.examples.map(String)).flatMap(termsOf)
    .filter((term) => !/^\d/.test(term));
  const weights = bagOf([
    [nameTerms, 3],
    [[...termsOf(summary), ...hintsIn(summary.toLowerCase())], 1.5],
    [fields.flatMap(({ terms }) => terms), 1.4],
    [examples, 1],
    [termsOf(prose), 0.7],
    [fields.flatMap(({ about }) => about), 0.7],
  ]);
  const summed = termsOf(summary);
  return {
    name: spec.name,
    description,
    weights,
    vocabulary: new Set([
      ...nameTerms,
      ...termsOf(withoutExamples(prose)),
      ...fields.flatMap(({ terms }) => terms),
      ...parameters.flatMap(({ about }) => about),
    ]),
    nameTerms,
    nouns,
    verbs: [
      ...nameTerms.filter((term, at) => at === 0 || CHANGING.has(term)),
      ...summed.filter((term, at) => at === 0 || (at < 3 && CHANGING.has(term))),
    ],
    parameters,
    outputs: outputs.map(({ terms }) => terms),
    givesMany: name.some((word) => MANY.has(stem(word))) ||
      name.some((word) => isPlural(word) && nouns.includes(stem(word))),
    searchesProse: parameters.some(({ kind }) => kind === "query") &&
      [...nameTerms, ...summed].some((term) => PROSE.has(term)),
    readOnly: spec.readOnly,
    seems: seems(name, summary, parameters),
  };
}

export interface Toolbox {
  /** By name, so that the order of listing decides nothing. */
  tools: Tool[];
  /** Those that may be called for a question that only asks. */
  readers: ReadonlySet<Tool>;
  /** From 1 for a stem of one tool down to 0.5 for a stem of all. */
  rarity(term: string): number;
}

const described = new WeakMap<ToolSpec, Tool>();

export function toolboxOf(specs: readonly ToolSpec[]): Toolbox {
  const tools = specs.map((spec) => {
    if (!described.has(spec)) described.set(spec, describe(spec));
    return described.get(spec)!;
  }).sort((a, b) => a.name < b.name ? -1 : 1);
  const counts = new Map<string, number>();
  for (const { weights } of tools) {
    for (const term of weights.keys()) counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  // Where some tools are marked read-only, the mark's absence means something too.
  const marksReaders = tools.some(({ readOnly }) => readOnly);
  const reads = (tool: Tool): boolean =>
    tool.readOnly ||
    (marksReaders
      ? tool.seems === "reading" && tool.nameTerms.some((term) => READING.has(term))
      : tool.seems === "reading");
  return {
    tools,
    readers: new Set(tools.filter(reads)),
    rarity: (term) => 1 - 0.5 * Math.log(counts.get(term) ?? 1) / Math.log(tools.length + 4),
  };
}
