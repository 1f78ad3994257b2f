/** Carries a plan out. It is a generator: it yields each call and is resumed with the result. */
import { canonicalJson, type JsonObject } from "../../protocol/json.ts";
import type { ToolMessage } from "../../trace/conversation.ts";
import { answerFrom, cut, joined } from "./answer.ts";
import { argumentsOf, type Filling, typed } from "./arguments.ts";
import { type Ending, giveUp, nothing, subjectOf, tie } from "./endings.ts";
import { opposingTokens } from "./fit.ts";
import { choose, sequel } from "./leads.ts";
import type { Exchange } from "./memory.ts";
import type { Parameter } from "./parameters.ts";
import { type Candidate, candidatesIn } from "./pick.ts";
import { planFor } from "./plan.ts";
import { type Question, without } from "./question.ts";
import { type Reading, readResult } from "./results.ts";
import { listAround } from "./spans.ts";
import { type Step, stepsOf, usedBy } from "./step.ts";
import type { Tool, Toolbox } from "./tools.ts";
import { LIGHT, weightIn } from "./words.ts";

export interface Move {
  tool: string;
  sent: JsonObject;
  reason: string;
}

export interface Turn {
  toolbox: Toolbox;
  /** Earlier exchanges, oldest first. Each call adds one. */
  memory: Exchange[];
  /** What has been read in this turn since the last write. */
  fresh: Map<string, Reading>;
}

type Pursuit<Value> = Generator<Move, Value, ToolMessage>;
type Given = Pick<Filling, "parameter" | "value">;

const given = (parameter: Parameter, { text }: Candidate): Given => {
  const value = typed(text, parameter);
  return { parameter, value: parameter.isList ? [value] : value };
};

function* call(tool: Tool, values: Given[], reason: string, turn: Turn): Pursuit<Reading | Ending> {
  const sent = argumentsOf(values);
  const key = `${tool.name} ${canonicalJson(sent)}`;
  const known = turn.fresh.get(key);
  if (known) return known;
  const result = yield { tool: tool.name, sent, reason };
  if (result.isError) {
    const text = `${tool.name} did not succeed: ${cut(result.text)}`;
    return giveUp(text, "the call failed or was refused, so it is not repeated");
  }
  const reading = readResult(result.text);
  if (!turn.toolbox.readers.has(tool)) turn.fresh.clear();
  turn.fresh.set(key, reading);
  turn.memory.push({ tool, sent, reading });
  return reading;
}

function* run(
  step: Step,
  why: string,
  question: Question,
  turn: Turn,
  goal: Step = step,
): Pursuit<Reading | Ending> {
  const values: Given[] = [...step.fillings];
  const origins: string[] = [];
  for (const { parameter, candidates } of step.recalled) {
    if (candidates.length > 1) return tie(candidates);
    values.push(given(parameter, candidates[0]!));
    origins.push(`${parameter.name} is from earlier`);
  }
  for (const link of step.lookups) {
    const { parameter, step: lookup } = link;
    const purpose = `${step.tool.name} needs ${parameter.name}, which this should give`;
    const reading = yield* run(lookup, purpose, question, turn, goal);
    if ("reason" in reading) return reading;
    const ownSide = without(question, opposingTokens(question, parameter));
    const choice = choose(link, reading, ownSide, goal);
    if ("reason" in choice) return choice;
    const isTwice = parameter.kind === "id" &&
      values.some((other) =>
        other.value === choice.text && other.parameter.subject.at(-1) === parameter.subject.at(-1)
      );
    if (isTwice) return tie(candidatesIn(reading, parameter, lookup.tool.nouns));
    values.push(given(parameter, choice));
    origins.push(`${parameter.name} is from ${lookup.tool.name}`);
  }
  return yield* call(step.tool, values, [why, ...origins].join("; "), turn);
}

/** "A-1 and A-2" for a parameter that takes one value is the same plan, once for each. */
function alternatives(plan: Step, question: Question): Step[] {
  const filling = plan.fillings.find(({ parameter, spans }) =>
    parameter.required && !parameter.isList && /^(id|name|path)$/.test(parameter.kind) &&
    spans.length === 1
  );
  const [member] = filling?.spans ?? [];
  if (!filling || !member || !question.spans.includes(member)) return [plan];
  const used = usedBy(plan);
  const peers = question.spans.filter((span) =>
    span === member || (span.form === member.form && !used.includes(span.from))
  );
  return listAround(member, peers, question).map((span) => {
    const other = { ...filling, value: typed(span.value, filling.parameter), spans: [span] };
    return span === member
      ? plan
      : { ...plan, fillings: plan.fillings.map((each) => each === filling ? other : each) };
  });
}

function* carryOut(
  plan: Step,
  question: Question,
  turn: Turn,
  isSecondTry = false,
): Pursuit<Ending> {
  const { tool } = plan;
  const shared = question.tokens.filter(({ telling, stems }) =>
    telling && stems.some((term) => !LIGHT.has(term) && weightIn(tool.weights, term) > 0)
  );
  const why = shared.length > 0
    ? `best match for ${joined([...new Set(shared.map(({ value }) => `"${value}"`))].slice(0, 4))}`
    : "it takes what the question gives";
  const reading = yield* run(plan, why, question, turn);
  if ("reason" in reading) {
    // Without an output schema a plan is a guess, so a lookup that falls short gets one more link.
    if (!reading.fellShort || isSecondTry) return reading;
    const seen = turn.memory.at(-1)!;
    const longer = planFor(question, turn.toolbox, turn.memory.slice(0, -1), seen);
    const goesOn = longer?.missing.length === 0 &&
      stepsOf(longer).slice(1).some((step) => step.tool === seen.tool);
    return goesOn ? yield* carryOut(longer, question, turn, true) : reading;
  }
  const reason = `from the result of ${tool.name}`;
  if (!turn.toolbox.readers.has(tool) && !reading.denies) {
    return {
      text: answerFrom(reading, question, "") || `${tool.name} ran and returned nothing.`,
      reason,
    };
  }
  if (reading.isEmpty) return nothing(plan, reading);
  if (reading.denies) return tie(reading.rows.map((row) => ({ row })));
  const next = sequel(plan, reading, question, turn.toolbox);
  if (!next) return { text: answerFrom(reading, question, subjectOf(plan)), reason };
  const whole = yield* call(
    next.tool,
    [given(next.parameter, next.hit)],
    `follows the best hit of ${tool.name}`,
    turn,
  );
  if ("reason" in whole) return whole;
  return {
    text: answerFrom(whole.isEmpty ? reading : whole, question, ""),
    reason: `from the result of ${next.tool.name}`,
  };
}

export function* pursue(question: Question, turn: Turn): Pursuit<Ending> {
  const plan = planFor(question, turn.toolbox, turn.memory);
  if (!plan) {
    return giveUp(
      "No tool fits that request, so I called none.",
      "no permitted tool shares enough with the question",
    );
  }
  if (plan.missing.length > 0) {
    const names = joined(
      plan.missing.map(({ name, shape }) =>
        shape.values ? `${name} (${shape.values.slice(0, 10).join(", ")})` : name
      ),
    );
    return giveUp(
      `${plan.tool.name} fits, but the question does not give its ${names}. What should I use?`,
      `${names} is missing, and is not made up`,
    );
  }
  const endings: Ending[] = [];
  for (const each of alternatives(plan, question)) {
    endings.push(yield* carryOut(each, question, turn));
  }
  return { ...endings.at(-1)!, text: endings.map(({ text }) => text).join("\n\n") };
}
