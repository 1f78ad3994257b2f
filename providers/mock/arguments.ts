/** Fills a tool's parameters from the words of the request, and from nothing else. */
import { tryParseJson } from "../../protocol/json.ts";
import { isPlace, type Kind, type Parameter } from "./parameters.ts";
import { indexesOf, type Request, type Span, textOf } from "./request.ts";
import { formOf, tokenize } from "./tokens.ts";
import type { Tool } from "./tools.ts";
import { COMPARING, listFrom, optionSpans, switchIn } from "./values.ts";
import { fold, isPlural, LIGHT, overlap, stemSet, stemsOf } from "./words.ts";

export interface Argument {
  parameter: Parameter;
  value: unknown;
  spans: Span[];
  /** The words around the value name this parameter. */
  isLabelled?: boolean;
}

/** How well each form of value suits each kind of parameter. From 3 on, it needs no label. */
const SUITS: Record<Kind, Partial<Record<Span["form"], number>>> = {
  id: { code: 3, number: 1.8, option: 2, quoted: 1.5, name: 1 },
  name: { option: 3, name: 2.5, quoted: 2.5, phrase: 1, code: 1.2, path: 1, email: 1, passage: 1 },
  query: { quoted: 3, passage: 3, name: 3, phrase: 1, email: 1, glob: 1 },
  text: { quoted: 2.6, passage: 3, command: 4, json: 1 },
  path: { path: 4, quoted: 1.5, name: 0.8, phrase: 0.6 },
  glob: { glob: 4, quoted: 2.5 },
  url: { url: 4, path: 1, quoted: 1 },
  email: { email: 4 },
  date: { date: 4 },
  time: { time: 4, date: 3 },
  zone: { option: 3, path: 3, quoted: 2 },
  number: { number: 2 },
  option: { option: 3.5 },
  json: { json: 4 },
  boolean: {},
};
export const SOURCE = stemSet("from source origin start since old min base");
export const TARGET = stemSet("to destination target end until new recipient");
const REASON = stemSet("reason note comment");
const AGENT = stemSet("author artist owner user creator query q");
/** Words before a value, and the parameters that they point to. */
const ROLES: [RegExp, ReadonlySet<string>][] = [
  [/\b(from|since|after|between)$/, SOURCE],
  [/\b(to|into|until|before|as)$/, TARGET],
  [/\b(under|below|at most|up to|(less|fewer) than)$/, stemSet("max maximum")],
  [/\b(over|above|at least|more than)$/, stemSet("min minimum")],
  [/\b(called|named|titled)$/, stemSet("name title path")],
  [/\b(in|at|near)$/, stemSet("city location place region country")],
  [/\b(for|about)$/, stemSet("query q keyword")],
  [/\bby$/, AGENT],
  [/\bbecause$/, REASON],
  [/\bwith$/, stemSet("new replacement")],
];
const MONEY = stemSet("amount price cost");
const COUNTING = stemSet("limit count top n max result");
const SECONDS = new Map(
  Object.entries({ second: 1, minute: 60, hour: 3600, day: 86400, week: 604800 })
    .map(([unit, size]) => [stemsOf(unit)[0], size]),
);

/** Text as the type that the parameter takes. Every digit is kept. */
export function typed(text: string, { shape: { values, types }, kind }: Parameter): unknown {
  if (values) return values.find((value) => String(value) === text) ?? text;
  const bare = kind === "id" ? text.replace(/^#/, "") : text;
  if (types.includes("string") || (types.length === 0 && kind !== "number")) return bare;
  return tryParseJson(bare.replace(/^0+(?=\d)/, "")) ?? text;
}

function valueOf({ tokens }: Request, span: Span, parameter: Parameter): unknown {
  if (span.form === "json") return tryParseJson(span.value) ?? span.value;
  const said = SECONDS.get(tokens[span.to]?.stems[0]);
  const unit = [...parameter.terms.slice(-1), ...parameter.about].find((term) => SECONDS.has(term));
  return parameter.kind === "number" && said && unit
    ? Number(span.value) * said / SECONDS.get(unit)!
    : typed(span.value, parameter);
}

/** English among the words of a command shows that not all of it is the command. */
const hasProse = (command: string): boolean =>
  tokenize(command).some(({ text }) => /^(the|but|if|only|unless|then|me|it|that)$/.test(text));

/** The words that lead up to a span, without a closing article or currency sign. */
export const leadOf = ({ tokens }: Request, { from }: Span): string =>
  tokens.slice(Math.max(0, from - 3), from).map(({ text }) => text.toLowerCase()).join(" ")
    .replace(/ (the|an?|[$€£])$/, "");

/** "The next 2", "5 kites": a number that counts things, and so identifies none. */
function isCount({ tokens }: Request, { form, from, to }: Span): boolean {
  return form === "number" &&
    (/^(top|first|last|latest|next)$/.test(tokens[from - 1]?.value ?? "") ||
      tokens.slice(to, to + 2).some(({ value }, at) =>
        isPlural(value) && tokens[to]!.isMeaningful && tokens[to + at]!.isMeaningful
      ));
}

/** Adds what an id identifies, by the word before it, its letters or an example of its form. */
export function identified({ tokens }: Request, span: Span, ids: Parameter[]): Span {
  if (span.form !== "code" && span.form !== "number") return span;
  const subjects = ids.flatMap(({ subject }) => subject.slice(-1));
  const letters = [.../^([a-z]+)[-_]?\d+$/.exec(fold(span.value))?.[1] ?? ""].join(".*");
  const outlined = (id: unknown): string => `${id}`.replace(/\p{L}/gu, "A").replace(/\d/g, "0");
  const alike = ids.filter(({ name, examples }) =>
    span.form === "code" &&
    (fold(span.value).startsWith(`${name}-`) ||
      examples.map(outlined).includes(outlined(span.value)))
  );
  const subject = [
    subjects.filter((term) => tokens[span.from - 1]?.stems.includes(term)),
    subjects.filter((term) => letters && term.match(`^${letters}`)),
    alike.flatMap(({ subject }) => subject),
  ].find(({ length }) => length > 0);
  return { ...span, subject };
}

function suitability(request: Request, span: Span, parameter: Parameter, tool: Tool): number {
  const { kind, shape: { types, format }, examples, isList } = parameter;
  const { form, value } = span;
  if (form === "json" && isList) return 4;
  if (kind === "date" && !(format === "date-time" ? /T/ : /^\d{4}-/).test(value)) return 0;
  if (
    kind === "name" && parameter.terms.includes("nam") && /^[/~]/.test(value) && form === "path"
  ) return 0;
  if (form === "command" && hasProse(value)) return 0;
  if (leadOf(request, span).endsWith("because") && !overlap(parameter.terms, [...REASON])) return 0;
  if (kind === "text" && tool.keywords && !tool.keywords.test(value)) return 0;
  // Where every example is in some notation, a plain word is not.
  const isNotation = examples.length > 0 && examples.every((each) => formOf(`${each}`) !== "word");
  if (isNotation && (form === "name" || form === "phrase")) return 0;
  if (span.subject && !overlap(span.subject, [...parameter.subject, ...parameter.about])) return 0;
  if (span.subject && (kind === "name" || kind === "query")) return 0;
  const isAmount = isCount(request, span) || COMPARING.test(leadOf(request, span));
  if (kind === "id" && (isAmount || (form === "name" ? /\p{Ll}/u : /\s/).test(value))) return 0;
  if ((kind === "id" || kind === "number") && types.length > 0 && !types.includes("string")) {
    if (!(types.includes("number") ? /^#?-?[\d.]+$/ : /^#?-?\d+$/).test(value)) return 0;
  }
  return SUITS[kind][form] ?? 0;
}

/** How clearly the words around a span name this parameter. Below 0, they name another. */
function labelling(request: Request, span: Span, parameter: Parameter, tool: Tool): number {
  const { tokens } = request;
  const { kind, terms, subject, about } = parameter;
  const lead = leadOf(request, span);
  const before = stemsOf(lead.replace(/( (is|of|=|:|number|id|named|called))+$/, "")).slice(-1);
  const next = tokens[span.to + Number(tokens[span.to]?.value === "more")];
  const isUnit = span.form === "number" && /^\w\w?$/.test(next?.value ?? "");
  const after = next?.isMeaningful && span.form !== "option"
    ? [...next.stems, ...isUnit ? tokens[span.to + 1]?.stems ?? [] : []]
    : [];
  const names = kind === "path" ? stemsOf("path file folder") : [...terms, ...subject];
  const has = (role: ReadonlySet<string>): boolean => terms.some((term) => role.has(term));
  const roles = ROLES.flatMap(([pattern, role]) => pattern.test(lead) ? [role] : []);
  const isMeasured = span.form !== "number" &&
    /^(number|time)$/.test(tokens[span.from - 1]?.form ?? "");
  const counts = isCount(request, span) && !COMPARING.test(lead);
  // Beside a name, a path is where to act: it is not what the new thing is called.
  if (
    isPlace(parameter) && tool.parameters.some((other) => other.required && other !== parameter)
  ) {
    if (/\b(called|named)$/.test(lead)) return -9;
    if (/\bin$/.test(lead) && span.form === "path") return 2;
  }
  const isMoney = /^[$€£]$/.test(tokens[span.from - 1]?.text ?? "");
  const isOpposite = roles.includes(AGENT) && span.form === "name"
    ? !has(AGENT) && !terms.includes("nam")
    : roles.includes(SOURCE)
    ? has(TARGET)
    : roles.includes(TARGET) && has(SOURCE);
  const near = kind === "id" ? before : [...before, ...after];
  const count = (among: string[]): number => near.filter((term) => overlap([term], among)).length;
  return (count(names) && 1.5 + count(names) / 2) +
    (span.form === "number" ? 0.8 * count(about) + Number(overlap(after, names)) / 2 : 0) +
    1.5 * Number(roles.some(has) || (isMeasured && has(SOURCE)) || (isMoney && has(MONEY))) +
    2 * Number(counts && COUNTING.has(terms.at(-1)!)) +
    2 * Number(terms.includes("year") && /^(19|20)\d\d$/.test(span.value)) +
    2 * Number(!!span.subject) - 9 * Number(isOpposite && !tool.searchesProse);
}

/** The words that are left: keywords for a search, or the text as typed for a tool that reads. */
function remainder(
  request: Request,
  parameter: Parameter,
  tool: Tool,
  used: Set<number>,
): Argument[] {
  const { text, tokens, verbAt } = request;
  const isText = parameter.kind === "text";
  if (isText && tool.keywords) {
    // A command in lower case is told from English by "run" or by its signs.
    const from = Number(/^(run|execute)$/.test(tokens[0]?.value ?? ""));
    const value = text.slice(tokens[from]?.start).trim();
    const spans: Span[] = [{ form: "command", value, from, to: tokens.length }];
    const isCommand = tool.keywords.test(value) && !hasProse(value) &&
      (/[*=(;]/.test(value) || (from > 0 && tool.seems === "reading"));
    return isCommand ? [{ parameter, value, spans }] : [];
  }
  const own = [...tool.nameTerms, ...parameter.terms];
  const isOwn = (term: string): boolean => LIGHT.has(term) || own.includes(term);
  const left = tokens.flatMap(({ form, isMeaningful, stems }, at) =>
    used.has(at) || (form === "word" ? !isMeaningful || stems.every(isOwn) : form === "mark")
      ? []
      : [at]
  );
  const isDictated = overlap(tokens[verbAt ?? -1]?.stems ?? [], tool.verbs) &&
    !/^\w+ (the|an?|my) /.test(request.outline);
  if (left.length === 0 || (isText && !isDictated)) {
    return [];
  }
  const value = isText
    ? text.slice(tokens[verbAt! + 1]?.start).trim()
    : left.map((at) => textOf(text, tokens, at, at + 1)).join(" ");
  const spans = left.map((at): Span => ({ form: "phrase", value, from: at, to: at + 1 }));
  return [{ parameter, value, spans }];
}

/** `stated` are the values on offer, and `taken` the tokens that other calls have used. */
export function fill(tool: Tool, request: Request, stated: Span[], taken: number[]): Argument[] {
  const filled: Argument[] = [];
  const used = new Set(taken);
  const isFree = (span: Span): boolean => indexesOf([span]).every((at) => !used.has(at));
  const isOpen = (parameter: Parameter): boolean =>
    filled.every((each) => each.parameter !== parameter);
  const add = (argument: Argument): void => {
    filled.push(argument);
    for (const at of indexesOf(argument.spans)) used.add(at);
  };
  for (const parameter of tool.parameters.filter(({ kind }) => kind === "boolean")) {
    const state = switchIn(request, parameter);
    if (state) add({ parameter, ...state, isLabelled: true });
  }
  const offers = tool.parameters.flatMap((parameter) => {
    const takesRest = parameter.kind === "query" && (tool.searchesProse || request.wantsHelp);
    const spans = [...optionSpans(request, parameter), ...stated]
      .filter((span) => suitability(request, span, parameter, tool) > 0)
      .filter(({ form }) => !takesRest || form === "quoted").sort((a, b) => a.from - b.from);
    return spans.flatMap((span) => {
      const suits = suitability(request, span, parameter, tool);
      const label = labelling(request, span, parameter, tool);
      const isExpected = parameter.required || parameter.kind === "query" ||
        (suits >= 3 && parameter.kind !== "path");
      const score = suits + label + Number(parameter.required);
      const fits = label >= (isExpected ? 0 : parameter.kind === "path" ? 2 : 0.8);
      return fits ? [{ parameter, span, spans, score, isLabelled: label >= 1.5 }] : [];
    });
  }).sort((a, b) => b.score - a.score);
  for (const { parameter, span, spans, isLabelled } of offers) {
    if (!isOpen(parameter) || !isFree(span)) continue;
    const isMany = parameter.isList && span.form !== "json";
    const chosen = isMany ? listFrom(span, spans.filter(isFree), request) : [span];
    const values = chosen.map((each) => valueOf(request, each, parameter));
    add({ parameter, value: isMany ? values : values[0], spans: chosen, isLabelled });
  }
  for (const parameter of tool.parameters.filter(isOpen)) {
    const { kind, required, isList, terms } = parameter;
    const none = request.tokens.flatMap(({ negated, stems }, from): Span[] =>
      negated && overlap(stems, terms) ? [{ form: "option", value: "", from, to: from + 1 }] : []
    );
    if (isList && required && none.length > 0) {
      add({ parameter, value: [], spans: none });
    } else if (
      kind === "query" ? tool.searchesProse || request.wantsHelp : kind === "text" && required
    ) remainder(request, parameter, tool, used).forEach(add);
  }
  return filled;
}
