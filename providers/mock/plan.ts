/** Chooses a goal tool for a request and the lookups that must come before it, or declines. */
import { joined } from "./answer.ts";
import { fill, identified, SOURCE, TARGET } from "./arguments.ts";
import { type Exchange, keyFit, recall } from "./candidates.ts";
import type { Parameter } from "./parameters.ts";
import { indexesOf, isPossessive, type Request } from "./request.ts";
import { isVague, mayAnswer } from "./reads.ts";
import { mayRead, relevance, scoreOf } from "./score.ts";
import { type Step, stepsOf, usedBy } from "./step.ts";
import type { Tool, Toolbox } from "./tools.ts";
import { phraseSpans } from "./values.ts";
import { best, overlap, weightIn } from "./words.ts";
import { doubtAbout, isOrdered } from "./writes.ts";

const MAX_CHAIN = 3;
const GOALS_TRIED = 16;
const SOURCES_TRIED = 5;
/** Two plans whose scores are closer than this fit equally well. */
const MARGIN = 0.05;
/** The margin where no word describes the tool: "find" against "search" decides nothing. */
const VAGUE_MARGIN = 0.7;
export const NO_TOOL = "No tool fits that request, so I called none.";

/** From 0 to 1: how likely a tool's result is to hold a value for the parameter. */
export function trustIn(source: Tool, parameter: Parameter): number {
  const { kind, subject, terms } = parameter;
  const needsSame = source.parameters.some((own) =>
    own.required && own.kind === kind && own.subject.join() === subject.join()
  );
  if (needsSame || source.searchesProse || !/^(id|number|email)$/.test(kind)) return 0;
  if (source.outputs.some((key) => keyFit(key, parameter, source.nouns) > 0)) return 1;
  if (source.outputs.length > 1) return 0;
  if (kind !== "id") return terms.every((term) => weightIn(source.weights, term)) ? 0.6 : 0;
  if (overlap(source.nouns, subject)) return 0.9;
  if (subject.some((term) => source.weights.has(term))) return 0.6;
  // A record often holds the ids of its relations.
  return source.parameters.some((own) => own.required) ? 0.2 : 0;
}

/** The tokens after "from" for a parameter that is a target, and those after "to" for a source. */
function opposingTokens({ tokens }: Request, { terms: [term = ""] }: Parameter): number[] {
  const opposite = SOURCE.has(term) ? "to" : TARGET.has(term) ? "from" : undefined;
  let role = "";
  return tokens.flatMap(({ value }, at) => {
    if (/^(from|to|into)$/.test(value)) role = value.replace("in", "");
    return role === opposite ? [at] : [];
  });
}

/** One plan for each tool that the request permits and that shares the most words with it. */
function plansFor(request: Request, toolbox: Toolbox, memory: readonly Exchange[]): Step[] {
  const scores = new Map(toolbox.tools.map((tool) => [tool, relevance(tool, request)]));
  const ranked = toolbox.tools.toSorted((a, b) => scores.get(b)! - scores.get(a)!);
  const readers = ranked.filter((tool) => toolbox.readers.has(tool));
  const ids = ranked.slice(0, 10 * GOALS_TRIED).flatMap(({ parameters }) => parameters).filter((
    { kind },
  ) => kind === "id");
  const literals = request.spans.map((span) => identified(request, span, ids));
  const sources = new Map<Parameter, { tool: Tool; trust: number }[]>();
  const sourcesOf = (parameter: Parameter): { tool: Tool; trust: number }[] =>
    sources.getOrInsertComputed(
      parameter,
      () =>
        readers.map((tool) => ({ tool, trust: trustIn(tool, parameter) }))
          .filter(({ trust }) => trust > 0).sort((a, b) => b.trust - a.trust).slice(
            0,
            SOURCES_TRIED,
          ),
    );

  const build = (tool: Tool, waiting: Tool[], taken: number[]): Step => {
    const chain = [tool, ...waiting];
    const known = (term: string): boolean => chain.some(({ weights }) => weightIn(weights, term));
    const spans = [...literals, ...phraseSpans(request, known)];
    const stated = fill(tool, request, spans, taken);
    let step: Step = { tool, stated, lookups: [], recalled: [], missing: [] };
    if (waiting.length > 0 && tool.parameters.every(({ required }) => !required)) {
      const used = [...taken, ...usedBy(step)];
      // Where the list can be filtered by an id, an owner's name is looked up instead.
      const isFiltered = tool.parameters.some(({ kind }) => kind === "id");
      step.sought = spans.find((span) =>
        !(isFiltered && isPossessive(request.tokens[span.to - 1])) &&
        /^(name|quoted|phrase)$/.test(span.form) && !used.includes(indexesOf([span])[0]!)
      );
    }
    for (const parameter of tool.parameters) {
      const { required, kind } = parameter;
      if (stated.some((each) => each.parameter === parameter) || !(required || kind === "id")) {
        continue;
      }
      const options = [required ? { ...step, missing: [...step.missing, parameter] } : step];
      const candidates = request.refersBack ? recall(memory, parameter, request) : [];
      if (candidates.length > 0) {
        options.push({ ...step, recalled: [...step.recalled, { parameter, candidates }] });
      }
      const lookups = step.lookups.filter((lookup) =>
        kind !== "id" && trustIn(lookup.step.tool, parameter) > 0
      );
      const used = [...taken, ...usedBy(step), ...opposingTokens(request, parameter)];
      const hasRoom = chain.length + step.lookups.length < MAX_CHAIN;
      for (const { tool: source, trust } of hasRoom ? sourcesOf(parameter) : []) {
        if (chain.includes(source) || (!required && trust < 0.9)) continue;
        const lookup = build(source, chain, used);
        const isInformed = usedBy(lookup).length > 0 || lookup.recalled.length > 0;
        if (isInformed && lookup.missing.length === 0) {
          lookups.push({ parameter, step: lookup, trust });
        }
      }
      for (const lookup of lookups) {
        options.push({ ...step, lookups: [...step.lookups, { ...lookup, parameter }] });
      }
      step = best(options, (option) => scoreOf(option, request))!;
    }
    return step;
  };

  const ordered = ranked.filter((tool) =>
    !toolbox.readers.has(tool) && isOrdered(tool, request, toolbox)
  );
  const allowed = readers.filter((tool) => mayRead(tool, request, ordered.length > 0));
  const prose = allowed.filter(({ searchesProse }) => searchesProse).slice(0, 2);
  const goals = [...ordered.slice(0, GOALS_TRIED), ...allowed.slice(0, GOALS_TRIED), ...prose];
  return [...new Set(goals)].map((tool) => build(tool, [], []));
}

/** The plan, or the sentence that says why there is none. */
export function planFor(request: Request, toolbox: Toolbox, memory: Exchange[]): Step | string {
  const judged = plansFor(request, toolbox, memory).map((plan) => {
    const score = scoreOf(plan, request);
    const writes = !toolbox.readers.has(plan.tool);
    const doubt = writes ? doubtAbout(plan, request, toolbox) : undefined;
    const bonus = toolbox.successors.has(plan.tool) ? 0.4 : 0;
    return {
      plan,
      doubt,
      fits: writes || mayAnswer(plan, request),
      score: score + bonus - (doubt ? 2 : 0),
    };
  });
  const [first, second] = judged.filter(({ fits }) => fits).sort((a, b) => b.score - a.score);
  if (!first) return NO_TOOL;
  const { plan, doubt, score } = first;
  const { name } = plan.tool;
  const missing = joined(
    stepsOf(plan).flatMap((step) => step.missing).map(({ name, shape: { values } }) =>
      values ? `${name} (${values.slice(0, 10).join(", ")})` : name
    ),
  );
  if (doubt) {
    const needs = missing && ` I would need its ${missing}, stated plainly or in quotes.`;
    return `I did not call ${name}, which may write, because ${doubt}.${needs}`;
  }
  if (missing) {
    return `${name} fits, but the question does not give its ${missing}. What should I use?`;
  }
  const isRival = second && stepsOf(plan).every(({ tool }) => tool !== second.plan.tool) &&
    stepsOf(second.plan).every(({ tool }) => tool !== plan.tool);
  return isRival && score - second.score < (isVague(plan, request) ? VAGUE_MARGIN : MARGIN)
    ? `${name} and ${second.plan.tool.name} fit equally well, so I called neither.`
    : plan;
}
