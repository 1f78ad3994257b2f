/** Fills a tool's parameters from the words of the question, and from nothing else. */
import { type JsonObject, tryParseJson } from "../../protocol/json.ts";
import {
  affinityOf,
  cueOf,
  isCount,
  isMisplaced,
  isSpoken,
  labelsOf,
  likeness,
  sameSubject,
} from "./fit.ts";
import type { Parameter } from "./parameters.ts";
import { type Question, type Span, textOf } from "./question.ts";
import {
  isForeign,
  knownTo,
  listAround,
  optionSpans,
  phraseSpans,
  saysEmpty,
  saysOne,
  switchIn,
  titleSpans,
} from "./spans.ts";
import type { Tool } from "./tools.ts";
import { CHANGING, stemsOf } from "./words.ts";

export interface Filling {
  parameter: Parameter;
  value: unknown;
  spans: Span[];
  /** How sure the match is. */
  score: number;
}

export interface Setting {
  question: Question;
  /** The tools that wait for this one's result. Their words are not values either. */
  waiting: Tool[];
  /** The tokens that they have used. */
  taken: ReadonlySet<number>;
  /** What each id in the question identifies, where that can be told. */
  subjects: ReadonlyMap<Span, string[]>;
  /** The question points at earlier results, so a stray word is no name. */
  recalls: boolean;
}

const SECONDS = new Map(
  Object.entries({ "second sec s": 1, "minute min": 60, "hour h": 3600, day: 86400, week: 604800 })
    .flatMap(([units, size]) => stemsOf(units).map((unit) => [unit, size] as const)),
);

export function tokensOf(spans: Span[]): number[] {
  return spans.flatMap(({ from, to }) => Array.from({ length: to - from }, (_, at) => from + at));
}

/** Text as the type that the parameter takes. Every digit is kept. */
export function typed(text: string, { shape, kind }: Parameter): unknown {
  if (shape.values) return shape.values.find((value) => String(value) === text) ?? text;
  const bare = kind === "id" ? text.replace(/^#/, "") : text;
  if (shape.types.includes("string") || (shape.types.length === 0 && kind !== "number")) {
    return bare;
  }
  return tryParseJson(bare.replace(/^0+(?=\d)/, "")) ?? text;
}

function valueOf(question: Question, span: Span, parameter: Parameter): unknown {
  if (parameter.shape.format === "date-time" && span.value.length === 10) {
    const time = question.tokens.slice(span.to, span.to + 2).find(({ form }) => form === "time");
    return `${span.value}T${(time?.value ?? "00:00").padStart(5, "0").padEnd(8, ":00")}Z`;
  }
  if (span.form === "json") return tryParseJson(span.value) ?? span.value;
  const said = SECONDS.get(labelsOf(question, span).after[0] ?? "");
  const unit = [...parameter.terms.slice(-1), ...parameter.about].find((term) => SECONDS.has(term));
  if (parameter.kind === "number" && said && unit) {
    return Number(span.value) * said / SECONDS.get(unit)!;
  }
  return typed(span.value, parameter);
}

function scoreOf(tool: Tool, parameter: Parameter, span: Span, setting: Setting): number {
  const { question } = setting;
  const affinity = affinityOf(parameter, span);
  if (affinity <= 0) return 0;
  const subject = setting.subjects.get(span);
  const own = [
    ...parameter.subject,
    ...parameter.terms,
    ...parameter.kind === "id" ? [] : tool.nouns,
  ];
  const isOwn = subject && sameSubject(subject, own);
  if (subject && !isOwn && !(parameter.kind === "id" && sameSubject(subject, parameter.about))) {
    return 0;
  }
  if (subject && span.form !== "name" && parameter.kind === "query") return 0;
  const before = question.tokens[span.from - 1]?.value ?? "";
  if (isMisplaced(question, span, parameter, tool)) return 0;
  const cue = cueOf(question, span, parameter, tool.nouns);
  const like = likeness(parameter, span, tool.nouns);
  const isGuess = span.form === "phrase";
  if (
    isGuess && parameter.kind !== "name" && !isSpoken(parameter) && cue < 1.5 &&
    !/[-_]/.test(span.value)
  ) return 0;
  if (isGuess && setting.recalls && cue < 1.5) return 0;
  if (!parameter.required && cue < 0.8 && affinity + (parameter.kind === "id" ? like : 0) < 3) {
    return 0;
  }
  // "Which colour…" asks about a word; "…of azure" and "azure's" name one.
  const isAsked = isGuess && /^(what|which|how|many|my|be|been)$/.test(before);
  const isNamed = /^(for|of|to|in|about|from|by|at|does|is|has)$/.test(before);
  return isAsked ? 0 : affinity + cue + like + (isGuess && isNamed ? 0.3 : 0);
}

/** What is left of the question for a free-text parameter: keywords, or the words as typed. */
function remainder(
  tool: Tool,
  parameter: Parameter,
  setting: Setting,
  used: Set<number>,
): Filling[] {
  const { question } = setting;
  const tools = [tool, ...setting.waiting];
  const structural = tools.flatMap((each) => [
    ...each.nameTerms,
    ...each.outputs.flat(),
    ...each.parameters.flatMap(({ terms }) => terms),
  ]);
  const isUnit = (at: number): boolean =>
    used.has(at - 1) &&
    question.spans.some((span) =>
      span.to === at && span.form === "number" && !isCount(question, span)
    );
  const leftBy = (known: (term: string) => boolean): number[] =>
    question.tokens.flatMap((token, at) =>
      !used.has(at) && token.form !== "mark" && !isUnit(at) &&
        (token.form !== "word" || isForeign(token, at, question, known))
        ? [at]
        : []
    );
  const known = knownTo(tools);
  const strict = tool.searchesProse ? [] : leftBy((term) => known(term) || CHANGING.has(term));
  const loose = strict.length > 0 || !(parameter.required || tool.searchesProse)
    ? strict
    : leftBy((term) => structural.includes(term));
  // "Search the handbook for…" and "…about…" say where the keywords begin.
  const marker = question.tokens.findIndex(({ value }) =>
    /^(about|mentioning|containing|matching|regarding)$/.test(value) ||
    (value === "for" && /^(search|look)/.test(question.order?.verb ?? ""))
  );
  const marked = loose.filter((at) => at > marker);
  const left = marked.length > 0 ? marked : loose;
  if (
    left.some((at) => setting.subjects.keys().some(({ from }) => from === at)) &&
    !tool.searchesProse
  ) return [];
  if (left.length === 0) return [];
  // Brackets at either end belong to it, as in a sum.
  let [from, to] = [left[0]!, left.at(-1)! + 1];
  while (question.tokens[from - 1]?.text === "(") from--;
  while (question.tokens[to]?.text === ")") to++;
  const value = parameter.kind === "query"
    ? left.map((at) => textOf(question, at, at + 1)).join(" ")
    : textOf(question, from, to);
  const spans = left.map((at): Span => ({ form: "phrase", value, from: at, to: at + 1 }));
  return [{ parameter, value: parameter.isList ? value.split(" ") : value, spans, score: 1 }];
}

/** The values of a list: those listed with `span` and, for paths and the like, all of their form. */
function itemsWith(span: Span, free: Span[], parameter: Parameter, question: Question): Span[] {
  const isPlain = /^(name|phrase|quoted|code)$/.test(span.form);
  const fitting = free.filter((each) =>
    affinityOf(parameter, each) > 0 && each.form !== "passage" &&
    (isPlain || each.form !== "phrase")
  );
  const listed = listAround(span, fitting, question);
  const isMarked = /^(path|url|email|option)$/.test(span.form);
  return fitting.filter((each) => listed.includes(each) || (isMarked && each.form === span.form));
}

/** A value that the question means without stating it. */
function implied(question: Question, parameter: Parameter): unknown {
  const { kind, isList, required } = parameter;
  if (kind === "boolean") return switchIn(question, parameter);
  if (isList) return required && saysEmpty(question, parameter) ? [] : undefined;
  return kind === "number" && saysOne(question, parameter) ? 1 : undefined;
}

export function fill(tool: Tool, setting: Setting): Filling[] {
  const { question } = setting;
  const stated = [...question.spans, ...phraseSpans(question, [tool, ...setting.waiting])]
    .filter(({ form, value }) =>
      form !== "name" || !stemsOf(value).every((term) => tool.nameTerms.includes(term))
    ).sort((a, b) => a.from - b.from);
  const fillings: Filling[] = [];
  const used = new Set(setting.taken);
  const isFree = (span: Span): boolean => tokensOf([span]).every((at) => !used.has(at));
  const isOpen = (parameter: Parameter): boolean =>
    fillings.every((each) => each.parameter !== parameter);
  const add = (filling: Filling): void => {
    fillings.push(filling);
    for (const at of tokensOf(filling.spans)) used.add(at);
  };
  const offers = tool.parameters.flatMap((parameter) => {
    if (
      parameter.kind === "query" && tool.searchesProse &&
      stated.every(({ form }) => form !== "quoted")
    ) return [];
    const spans = [
      ...optionSpans(question, parameter),
      ...titleSpans(question, parameter),
      ...stated,
    ].sort((a, b) => a.from - b.from);
    return spans.map((span) => ({
      parameter,
      span,
      spans,
      score: scoreOf(tool, parameter, span, setting),
    }));
  }).filter(({ score }) => score > 0)
    .sort((a, b) =>
      b.score + Number(b.parameter.required) - a.score - Number(a.parameter.required)
    );
  for (const { parameter, span, spans, score } of offers) {
    if (!isOpen(parameter) || !isFree(span)) continue;
    const isMany = parameter.isList && span.form !== "json";
    const chosen = isMany ? itemsWith(span, spans.filter(isFree), parameter, question) : [span];
    const values = chosen.map((each) => valueOf(question, each, parameter));
    add({ parameter, value: isMany ? values : values[0], spans: chosen, score });
  }
  const isComplete = tool.parameters.every((each) => !each.required || !isOpen(each));
  for (const parameter of tool.parameters.filter(isOpen)) {
    const { kind, required, isList } = parameter;
    const state = implied(question, parameter);
    const spare = stated.find((span) => isFree(span) && affinityOf(parameter, span) >= 2);
    if (state !== undefined) add({ parameter, value: state, spans: [], score: 2 });
    else if (kind === "query" || (kind === "text" && required && setting.waiting.length === 0)) {
      if (required || fillings.every(({ spans }) => spans[0]?.form !== "name")) {
        remainder(tool, parameter, setting, used).forEach(add);
      }
    } else if (spare && isComplete && !setting.subjects.has(spare) && kind !== "id") {
      const rivals = tool.parameters.filter((each) => each.kind === kind && isOpen(each));
      if (kind !== "number" || rivals.length === 1) {
        const value = valueOf(question, spare, parameter);
        add({ parameter, value: isList ? [value] : value, spans: [spare], score: 1 });
      }
    }
  }
  return fillings;
}

export function argumentsOf(fillings: Pick<Filling, "parameter" | "value">[]): JsonObject {
  const root: JsonObject = Object.create(null);
  for (const { parameter: { path }, value } of fillings) {
    let holder = root;
    path.slice(0, -1).forEach((key, at) => {
      holder = (holder[key] ??= path[at + 1] === 0 ? [] : Object.create(null)) as JsonObject;
    });
    holder[path.at(-1)!] = value;
  }
  return root;
}
