/** Scores a plan by how much of the request it accounts for. */
import type { Argument } from "./arguments.ts";
import { indexesOf, type Request, type Span } from "./request.ts";
import { type Step, stepsOf, usedBy } from "./step.ts";
import type { Token } from "./tokens.ts";
import type { Tool } from "./tools.ts";
import {
  CHANGING,
  isPlural,
  LIGHT,
  overlap,
  READING,
  stem,
  stemSet,
  weightIn,
  wordsOf,
} from "./words.ts";

/** These orders are met by reading if the tool's own words allow it. */
const NEUTRAL = stemSet("run execute use");
/** These show that a tool reads, but they are nouns, and so say what it reads. */
const REPORTS = stemSet("status stats");

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const isLight = ({ stems }: Token): boolean =>
  stems.every((term) =>
    LIGHT.has(term) || (READING.has(term) && !REPORTS.has(term)) || NEUTRAL.has(term)
  );

/** "Not staged" is matched as "unstaged", and so never by a tool for what is staged. */
function worthOf(token: Token, tool: Tool): number {
  const terms = token.stems.map((term) => token.negated ? `un${term}` : term);
  const worth = sum(terms.map((term) => weightIn(tool.weights, term)));
  return isLight(token) && !overlap(terms, tool.nouns) ? worth / 4 : worth;
}

/** A first, cheap score, by shared words alone. */
export function relevance(tool: Tool, { tokens, hints }: Request): number {
  return sum(tokens.map((token) => token.isMeaningful ? worthOf(token, tool) : 0)) +
    0.6 * sum(hints.map((term) => weightIn(tool.weights, term)));
}

/** An order to change something is not met by reading it. */
export function mayRead(tool: Tool, { tokens, verbAt }: Request, ordersWrite: boolean): boolean {
  const [verb = ""] = tokens[verbAt ?? -1]?.stems ?? [];
  // Nor does a tool that shows what is "archived" archive anything.
  if (wordsOf(tool.name).some((word) => word.endsWith("ed") && stem(word) === verb)) return false;
  return !(CHANGING.has(verb) || ordersWrite) || NEUTRAL.has(verb) || READING.has(verb) ||
    overlap([verb], [...tool.nameTerms, ...tool.verbs]);
}

/** The words that neither describe one of the plan's tools nor go into an argument. */
export function strayWords(plan: Step, { tokens }: Request): Token[] {
  const used = usedBy(plan);
  const isUnit = (at: number): boolean =>
    tokens[at - 1]?.form === "number" && used.includes(at - 1);
  return tokens.filter((token, at) =>
    token.isMeaningful && !used.includes(at) && !isUnit(at) && (token.negated || !isLight(token)) &&
    stepsOf(plan).every(({ tool }) => worthOf(token, tool) === 0)
  );
}

/** What a plan makes of a request. */
export interface Evidence {
  /** The stem of the request's verb, or "". */
  verb: string;
  stated: Argument[];
  values: Span[];
  /** The words that describe one of the plan's tools. */
  matched: Token[];
  stray: Token[];
  /** The values that no call takes. */
  unused: Span[];
  /** The stems that the request says or suggests, and those that it says in the plural. */
  said: string[];
  plurals: string[];
  /** How many values are only words that no tool has. */
  guessed: number;
  /** It searches for the help that the request wants. */
  isHelp: boolean;
  /** The request says more about the goal than about its lookups. */
  namesGoal: boolean;
  /** What the shared words and hints are worth. */
  weight: number;
}

export function evidenceFor(plan: Step, request: Request): Evidence {
  const { tokens, spans, hints, verbAt, wantsHelp } = request;
  const { tool } = plan;
  const [verb = ""] = tokens[verbAt ?? -1]?.stems ?? [];
  const steps = stepsOf(plan);
  const used = usedBy(plan);
  const stated = steps.flatMap((step) => step.stated);
  const values = stated.flatMap((each) => each.spans);
  const named = indexesOf(values.filter(({ form }) => /^(name|passage|command)$/.test(form)));
  const words = tokens.filter(({ isMeaningful }, at) => isMeaningful && !named.includes(at));
  const byLookups = (token: Token): number =>
    Math.max(0, ...steps.slice(1).map((step) => worthOf(token, step.tool)));
  const worth = (token: Token): number => Math.max(worthOf(token, tool), 0.8 * byLookups(token));
  const matched = words.filter((token) => worth(token) > (isLight(token) ? 1 : 0));
  // "Who…" asks for a person, so it does not say that the id in the question is a person's.
  const given = plan.stated.flatMap(({ parameter, spans }) =>
    spans[0]?.form === "code" ? parameter.subject : []
  );
  const hinted = 0.6 *
    sum(
      hints.filter((term) => !overlap([term], given)).map((term) => weightIn(tool.weights, term)),
    );
  const stray = strayWords(plan, request);
  const unused = spans.filter((span) =>
    indexesOf([span]).some((at) => !used.includes(at) && worth(tokens[at]!) === 0)
  );
  const said = [...tokens.flatMap(({ stems }) => stems), ...hints];
  const plurals = words.flatMap(({ value, stems }) => isPlural(value) ? stems : []);
  const guessed = stated.filter(({ spans }) => spans[0]?.form === "phrase").length;
  const isHelp = wantsHelp && plan.stated.some(({ parameter }) => parameter.kind === "query");
  const namesGoal = hinted > 0 || values.some(({ form }) => form === "option") ||
    words.some((token) => !isLight(token) && worthOf(token, tool) > byLookups(token));
  const weight = sum(words.map(worth)) + hinted;
  return {
    verb,
    stated,
    values,
    matched,
    stray,
    unused,
    said,
    plurals,
    guessed,
    isHelp,
    namesGoal,
    weight,
  };
}

export function scoreOf(plan: Step, request: Request): number {
  const { verb, stated, values, stray, unused, said, plurals, guessed, isHelp, weight } =
    evidenceFor(plan, request);
  const { tool } = plan;
  const steps = stepsOf(plan);
  const unsaid = tool.nameTerms.filter((term, at) =>
    !(at === 0 && READING.has(term)) && !overlap([term], said)
  );
  const isAboutFile = request.hints.includes("fil") && overlap(tool.nouns, ["folder"]);
  return sum([
    weight,
    sum(stated.map(({ isLabelled }) => isLabelled ? 1.5 : 1)) - 1.2 * guessed +
    values.filter(({ form }) => form === "option").length / 2,
    -0.35 * unsaid.length - 0.3 * Number(LIGHT.has(verb) && !overlap(tool.nouns, said)) -
    0.5 * stray.length - 2 * unused.length - 2.5 * plan.missing.length,
    -sum(steps.flatMap(({ lookups }) => lookups.map(({ trust }) => 1.5 * (1 - trust)))),
    -0.8 * (steps.length - 1),
    overlap(tool.nouns, plurals) ? (tool.givesMany ? 0.5 : -1) : 0,
    -1.5 * stated.filter(({ value }) => Array.isArray(value) && value.length === 1).length,
    verb === "list" && !tool.weights.has(verb) && guessed > 0 ? -3 : 0,
    isHelp ? (tool.searchesProse ? 5 : 1) : 0,
    tool.keywords && stated.some(({ parameter }) => parameter.kind === "text") ? 1 : 0,
    -stated.filter(({ parameter, spans }) => parameter.kind === "name" && spans[0]?.form === "code")
      .length,
    isAboutFile ? -3 : 0,
  ]);
}
