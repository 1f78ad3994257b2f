/** A tool that reads runs only if its plan accounts for enough of the request. */
import { isFile, isPossessive, outlineOf, type Request } from "./request.ts";
import { type Evidence, evidenceFor } from "./score.ts";
import type { Step } from "./step.ts";
import type { Token } from "./tokens.ts";
import { isPlural, overlap } from "./words.ts";

const OPEN_QUESTION = /^(who( is|'s)|find|look ?up|search|any|do (we|you) have)\b|\babout\b/;
const PREPOSITION = /^(against|by|for|from|in|on|since|with)$/;
/** "…in the archive" and "search the archive for…" only say where to look. */
const BEFORE_PLACE = /\b(in|of|from) (the|this|my|our|your)$|\bsearch( \w+)?$|^do you$/;

/** A value, a negation, a filter or an order that the plan leaves out changes what was asked. */
function leavesOut(
  plan: Step,
  request: Request,
  { matched, stray, unused, isHelp }: Evidence,
): boolean {
  const { tokens, verbAt, outline } = request;
  const isComplete = plan.missing.length === 0;
  const isFilter = (at: number): boolean =>
    matched.some((next) => next === tokens[at + 1] && isPlural(next.value)) ||
    PREPOSITION.test(tokens[at - 1]?.value ?? "");
  return unused.some(({ form }) => isComplete || form === "command") ||
    stray.map((token) => tokens.indexOf(token)).some((at) =>
      at === verbAt || (!isHelp && (tokens[at]!.negated || (isComplete && isFilter(at))))
    ) || /\b(except|unless)\b/.test(outline);
}

/** The words that speak for the plan outweigh those that it passes over. */
function isSupported(plan: Step, request: Request, evidence: Evidence): boolean {
  const { tokens, hints, verbAt, outline } = request;
  const { verb, values, matched, stray, guessed, isHelp } = evidence;
  const isPlace = (token: Token): boolean =>
    BEFORE_PLACE.test(outlineOf(tokens.slice(0, tokens.indexOf(token)).slice(-2)));
  const doubtful = stray.length - Number(stray.some(isPlace));
  const hasValue = values.length + plan.recalled.length > 0;
  if (matched.length > 0) {
    // Words that no tool has may be a name, or be passed over, but not both in one request.
    // The word after "what" is not passed over, since the result is to answer it.
    const isAsked = stray[0] === tokens[1] && /^(what|which)\b/.test(outline) &&
      evidence.stated.every(({ isLabelled }) => isLabelled);
    const allowance = guessed > 0 && !isHelp
      ? Number(isAsked)
      : matched.length + (hasValue ? 1 : -1);
    return doubtful <= allowance || (plan.missing.length > 0 && stray.length <= 2);
  }
  // "What is Kim's height?" and "How tall is Kim?" are about Kim, whatever else they say.
  const [only] = plan.lookups.length === 0 && values.length === 1 ? values : [];
  const isSubject = !!only && /^(name|code|path|option)$/.test(only.form) && stray.length <= 1 &&
    (isPossessive(tokens[only.to - 1]) ||
      (only.form === "code" ? /^(is|was|does|has|of)$/ : /^(is|was|does|has|about)$/).test(
        tokens[only.from - 1]?.value ?? "",
      ));
  const isInFile = only?.form === "path" && hints.includes("fil") && verbAt === undefined &&
    stray.length <= 2;
  const isObject = plan.tool.nameTerms.includes(verb) && only?.from === verbAt! + 1;
  const isPlain = doubtful === 0 && hasValue &&
    (guessed === 0 || isObject || OPEN_QUESTION.test(outline));
  return plan.missing.length === 0 && (isPlain || isSubject || isHelp || isInFile);
}

/** The tool shares the request's words, but gives another thing than was asked for. */
function isOffTarget(
  plan: Step,
  { stated, values, matched, said, plurals, namesGoal }: Evidence,
): boolean {
  const { tool } = plan;
  // "List the owners" is not met by a list of other things that can be filtered by owner.
  const isOtherThing = values.length + plan.recalled.length === 0 && !overlap(tool.nouns, said) &&
    matched.some(({ stems }) =>
      tool.parameters.some(({ kind, required, subject }) =>
        kind === "id" && !required && overlap(stems, subject)
      )
    );
  // A pattern picks files in a folder, not words in a file.
  const isMisplaced = tool.parameters.some(({ kind }) => kind === "glob") &&
    stated.some(({ parameter, spans }) => parameter.kind === "path" && spans.some(isFile));
  // From one thing to its owner and back to things of its kind is not what was asked.
  const isCircular = plan.lookups.some(({ step }) =>
    overlap(step.tool.nouns, tool.nouns) && tool.givesMany && !step.tool.givesMany &&
    !overlap(tool.nouns, plurals)
  );
  return isOtherThing || isMisplaced || isCircular || (plan.lookups.length > 0 && !namesGoal);
}

export function mayAnswer(plan: Step, request: Request): boolean {
  const evidence = evidenceFor(plan, request);
  return isSupported(plan, request, evidence) && !leavesOut(plan, request, evidence) &&
    !isOffTarget(plan, evidence);
}

/** Nothing speaks for the plan except that its tool takes a name. */
export function isVague(plan: Step, request: Request): boolean {
  const { values, matched, stray, isHelp } = evidenceFor(plan, request);
  return matched.length === 0 && request.hints.length === 0 && !isHelp &&
    values.every(({ form, value }) =>
      (stray.length > 0 || /^(name|phrase|quoted)$/.test(form)) &&
      !(isPlural(value) && plan.tool.givesMany)
    );
}
