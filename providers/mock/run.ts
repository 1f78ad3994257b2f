/** Carries a request out. It is a generator: it yields each call and is resumed with the result. */
import type { JsonObject } from "../../protocol/json.ts";
import type { ToolMessage } from "../../trace/conversation.ts";
import { answerFrom, bullets, cut, joined } from "./answer.ts";
import { type Argument, typed } from "./arguments.ts";
import { type Candidate, candidatesIn, type Exchange, narrowed } from "./candidates.ts";
import type { Parameter } from "./parameters.ts";
import { NO_TOOL, planFor, trustIn } from "./plan.ts";
import { type Request, reworded } from "./request.ts";
import { readResult, type Result, type Row, rowText } from "./results.ts";
import { strayWords } from "./score.ts";
import { type Step, stepsOf } from "./step.ts";
import type { Tool, Toolbox } from "./tools.ts";
import { listFrom } from "./values.ts";
import { best, LIGHT, overlap, stemsOf, weightIn } from "./words.ts";

export type Run<Value> = Generator<
  { tool: string; sent: JsonObject; reason: string },
  Value,
  ToolMessage
>;
/** `failed` means that the request was not met, so nothing after it should run. */
export type Outcome = { text: string; reason: string; failed?: boolean };
export interface Turn {
  toolbox: Toolbox;
  /** The earlier exchanges, oldest first. Each call adds one. */
  memory: Exchange[];
  /** The requests that follow this one in its message. */
  later: Request[];
}
type Given = Pick<Argument, "parameter" | "value">;

const stop = (text: string, reason: string): Outcome => ({ text, reason, failed: true });
const tie = (rows: Row[]): Outcome =>
  stop(`More than one fits:\n${bullets(rows)}\nWhich do you mean?`, "several fit equally well");

function given(parameter: Parameter, { text }: Candidate): Given {
  const value = typed(text, parameter);
  return { parameter, value: parameter.isList ? [value] : value };
}

/** What the request named for a step, or for the lookups before it. */
function subjectOf(plan: Step): string {
  return stepsOf(plan).flatMap(({ stated, recalled, sought }) => [
    ...stated.filter(({ parameter: { isList, kind } }) =>
      !isList && /^(id|name|query|path|email)$/.test(kind)
    ).map(({ spans }) => spans[0]?.value),
    ...recalled.map(({ candidates }) => candidates[0]?.text),
    sought?.value,
  ]).find(Boolean) ?? "";
}

function nothing(step: Step): Outcome {
  const subject = subjectOf(step);
  const text = subject && step.lookups.length === 0
    ? `${subject} was not found.`
    : `Nothing was found${subject && ` for ${subject}`}.`;
  return stop(text, `${step.tool.name} found nothing, which is final`);
}

function* call(tool: Tool, values: Given[], reason: string, turn: Turn): Run<Result | Outcome> {
  const sent: JsonObject = Object.create(null);
  const place = ({ parameter }: Given): number => tool.parameters.indexOf(parameter);
  for (const { parameter: { path }, value } of values.toSorted((a, b) => place(a) - place(b))) {
    let holder = sent;
    path.slice(0, -1).forEach((key, at) => {
      holder = (holder[key] ??= path[at + 1] === 0 ? [] : Object.create(null)) as JsonObject;
    });
    holder[path.at(-1)!] = value;
  }
  const { text, isError } = yield { tool: tool.name, sent, reason };
  if (isError) {
    return stop(`${tool.name} did not succeed: ${cut(text)}`, "a failed call is not repeated");
  }
  turn.memory.push({ tool, sent, result: readResult(text) });
  return turn.memory.at(-1)!.result;
}

/** The tools that only read and need just one value, which the result of `last` holds. */
function readersOf(
  last: Tool,
  result: Result,
  { readers }: Toolbox,
): { tool: Tool; values: Given[] }[] {
  return [...readers].flatMap((tool) => {
    const [parameter, other] = tool.parameters.filter(({ required }) => required);
    if (tool === last || other || !parameter || !/^(id|url|path)$/.test(parameter.kind)) return [];
    const isLinked = last.description.includes(tool.name);
    const hits = candidatesIn(result, parameter, [...last.nouns, ...isLinked ? tool.nouns : []]);
    return hits.length > 0 ? [{ tool, values: hits.map((hit) => given(parameter, hit)) }] : [];
  });
}

function* run(
  step: Step,
  why: string,
  request: Request,
  turn: Turn,
  writes: boolean,
): Run<Result | Outcome> {
  const values: Given[] = [...step.stated];
  for (const { parameter, candidates } of step.recalled) {
    if (candidates.length > 1) return tie(candidates.map(({ row }) => row));
    values.push(given(parameter, candidates[0]!));
  }
  const results = new Map<Step, Result | Outcome>();
  for (const { parameter, step: lookup } of step.lookups) {
    const purpose = `${step.tool.name} needs ${parameter.name}, which this should give`;
    const result = results.get(lookup) ?? (yield* run(lookup, purpose, request, turn, writes));
    results.set(lookup, result);
    if ("reason" in result) return result;
    let all = candidatesIn(result, parameter, lookup.tool.nouns);
    // A result that only repeats the request, with a flag turned off, has found nothing either.
    const isEcho = result.rows.every(({ fields }) =>
      fields.length > 0 && fields.every(({ text }) => [subjectOf(lookup), "false"].includes(text))
    );
    if (result.isEmpty || (all.length === 0 && (result.denies || isEcho))) return nothing(lookup);
    // Without an output schema a plan is a guess, so a lookup that falls short gets one more link.
    const mayGoOn = all.length === 0 && !writes && lookup.lookups.length === 0;
    const links = mayGoOn ? readersOf(lookup.tool, result, turn.toolbox) : [];
    const link = best(links, ({ tool }) => trustIn(tool, parameter));
    if (link?.values.length === 1 && trustIn(link.tool, parameter) > 0) {
      const further = yield* call(link.tool, link.values, purpose, turn);
      if ("reason" in further) return further;
      all = candidatesIn(further, parameter, link.tool.nouns);
    }
    if (all.length === 0) {
      const text = `${answerFrom(result, request, subjectOf(lookup))}\n` +
        `That holds no ${parameter.name}, so I did not call ${step.tool.name}.`;
      return stop(text, `${lookup.tool.name} gave no ${parameter.name}, and none is made up`);
    }
    // A whole list was not asked for the name, and a write does not trust a search's near miss.
    const name = lookup.sought?.value ??
      (writes && lookup.lookups.length === 0 ? subjectOf(lookup) : "");
    const named = all.filter(({ row }) =>
      new Set(stemsOf(name)).isSubsetOf(new Set(stemsOf(rowText(row))))
    );
    if (named.length === 0) {
      const text = `${name} was not found among these:\n${bullets(all.map(({ row }) => row))}`;
      return stop(text, `nothing that ${lookup.tool.name} gave has that name`);
    }
    const leaders = narrowed(named, request);
    if (leaders.length > 1) return tie(leaders.map(({ row }) => row));
    values.push(given(parameter, leaders[0]!));
  }
  const origins = step.lookups.map(({ parameter, step }) =>
    `${parameter.name} is from ${step.tool.name}`
  );
  return yield* call(step.tool, values, [why, ...origins].join("; "), turn);
}

function* carryOut(plan: Step, request: Request, turn: Turn): Run<Outcome> {
  const { tool } = plan;
  const writes = !turn.toolbox.readers.has(tool);
  if (writes) {
    // What follows a write may limit it: "…and leave the rest".
    const unmet = turn.later.find((each) => planFor(each, turn.toolbox, turn.memory) === NO_TOOL);
    const doubt = request.isQualified
      ? "I cannot weigh a condition"
      : unmet && `no tool fits "${unmet.text}"`;
    if (doubt) return stop(`I did not call ${tool.name}, because ${doubt}.`, "it may write");
  }
  const shared = request.tokens.filter(({ isMeaningful, stems }) =>
    isMeaningful && stems.some((term) => !LIGHT.has(term) && weightIn(tool.weights, term) > 0)
  ).map(({ value }) => `"${value}"`);
  const why = `best match for ${joined([...new Set(shared)].slice(0, 4)) || "the values given"}`;
  const result = yield* run(plan, why, request, turn, writes);
  if ("reason" in result) return result;
  const reason = `from the result of ${tool.name}`;
  if (writes && !result.denies) {
    return { text: answerFrom(result, request, "") || `${tool.name} returned nothing.`, reason };
  }
  if (result.isEmpty) return nothing(plan);
  if (result.denies) return tie(result.rows);
  const wantsText = plan.stated.some(({ parameter }) => parameter.kind === "query") &&
    (request.wantsHelp || (tool.searchesProse && !/^(search|list|find)\b/.test(request.outline)));
  const [next, rival] = wantsText ? readersOf(tool, result, turn.toolbox) : [];
  if (next && !rival) {
    const hit = next.values.slice(0, 1);
    const whole = yield* call(next.tool, hit, `follows the best hit of ${tool.name}`, turn);
    if ("reason" in whole) return whole;
    const text = answerFrom(whole.isEmpty ? result : whole, request, "");
    return { text, reason: `from the result of ${next.tool.name}` };
  }
  const text = answerFrom(result, request, subjectOf(plan));
  const answered = [...new Set(stemsOf(text))];
  const stray = strayWords(plan, request).filter(({ stems }) => !overlap(stems, answered));
  const note = `\n\nI did not act on ${joined(stray.map(({ text }) => `"${text}"`))}.`;
  return { text: stray.length > 0 ? text + note : text, reason };
}

export function* answer(request: Request, turn: Turn): Run<Outcome> {
  const plan = planFor(request, turn.toolbox, turn.memory);
  if (typeof plan !== "string") return yield* carryOut(plan, request, turn);
  // "A-1 and A-2", for a tool that reads one thing, is the same request once for each.
  const list = request.spans.map((span) => listFrom(span, request.spans, request))
    .find(({ length }) => length > 1) ?? [];
  const whole = { from: list[0]?.from ?? 0, to: list.at(-1)?.to ?? 0 };
  const outcomes: Outcome[] = [];
  for (const { value } of list) {
    const single = reworded(request, whole, value);
    const own = planFor(single, turn.toolbox, turn.memory);
    const isRead = typeof own !== "string" && turn.toolbox.readers.has(own.tool);
    if (!isRead && outcomes.length === 0) break;
    outcomes.push(
      isRead
        ? yield* carryOut(own, single, turn)
        : stop(`I did not look up ${value}.`, "no tool fits"),
    );
  }
  if (outcomes.length === 0) return stop(plan, "it declines rather than guess");
  const text = outcomes.map((outcome) => outcome.text).join("\n\n");
  return { text, reason: outcomes.at(-1)!.reason, failed: outcomes.some(({ failed }) => failed) };
}
