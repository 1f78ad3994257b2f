/** A tool that may write runs only if the request names its action and each argument plainly. */
import { joined } from "./answer.ts";
import { type Argument, leadOf, SOURCE, TARGET } from "./arguments.ts";
import { isFile, outlineOf, type Request, type Span } from "./request.ts";
import { isPlace, type Parameter } from "./parameters.ts";
import { type Step, stepsOf, usedBy } from "./step.ts";
import type { Tool, Toolbox } from "./tools.ts";
import { CHANGING, isPlural, overlap, stemSet, stemsOf } from "./words.ts";

/** The only words that a write may pass over. Any other could be a condition or a limit. */
const HARMLESS =
  /^(the|an?|my|this|it|to|into|from|of|for|with|in|on|as|and|new|called|named|titled|saying|because|containing|please|thanks|now|[.,:!=$€£])$/;
const PREPOSITION = /\b(in|into|from|of|for|to|on|with|as)$/;
const ADDING = stemSet("add create make open");
const REMOVING = stemSet("delete remove erase");
const SETTING = stemSet("set update change mark");
const SAVING = stemSet("save write overwrite");

/** The request is an order, and its verb is the tool's own. */
export function isOrdered(tool: Tool, request: Request, { readerTerms }: Toolbox): boolean {
  const { tokens, verbAt, text } = request;
  if (verbAt === undefined) return false;
  if (tokens.at(-1)!.text === "?" && !/^\W*(\w+ ){1,2}you\b/.test(text)) return false;
  const command = request.spans.find(({ form }) => form === "command");
  if (command && tool.keywords) {
    return tool.keywords.test(command.value) &&
      (command.from === 0 || /^(run|execute)\b/.test(request.outline));
  }
  const { stems } = tokens[verbAt]!;
  const verb = stems[0]!;
  if (stems.length > 1) return stems.join() === tool.nameTerms.join();
  if (!CHANGING.has(verb) && readerTerms.has(verb)) return false;
  // "Add a file" creates one, but "add this to the file" does not.
  const object = tokens.slice(verbAt + 1).find(({ value }) => !/^(the|an?|new)$/.test(value));
  const shares = (verbs: ReadonlySet<string>): boolean =>
    verbs.has(verb) && tool.verbs.some((own) => verbs.has(own));
  return tool.verbs.includes(verb) || [REMOVING, SETTING, SAVING].some(shares) ||
    (shares(ADDING) && overlap(object?.stems ?? [], tool.nouns)) ||
    (/^(run|execut)$/.test(verb) &&
      tokens.some(({ value }, at) =>
        at > verbAt && tokens[at]!.form === "quoted" && tool.keywords?.test(value)
      )) ||
    (/^(turn|switch)$/.test(verb) && tool.verbs.includes("toggl"));
}

/** A word in lower case is a name only where the order has room for nothing else. */
function isBareName(
  span: Span,
  { kind, terms, subject, required }: Parameter,
  tool: Tool,
  { tokens, verbAt = 0 }: Request,
): boolean {
  const [verb = ""] = tokens[verbAt]!.stems;
  const before = tokens.slice(verbAt + 1, span.from);
  const isIntroduced = required
    ? overlap(before.at(-1)?.stems ?? [], subject) ||
      (before.length === 0 && tool.nameTerms.at(-1) === verb)
    : before.at(-1)?.value === "from" && terms.some((term) => SOURCE.has(term));
  return isIntroduced && kind === "name" && !REMOVING.has(verb) && !isPlural(span.value) &&
    /^(from|[.!?])$/.test(tokens[span.from + 1]?.value ?? ".");
}

/** A value is plain if its form or its label ties it to this parameter and to no other. */
function isPlain(
  { parameter, spans: [span], isLabelled }: Argument,
  plan: Step,
  request: Request,
): boolean {
  if (!span) return true;
  const lead = leadOf(request, span);
  const { kind, subject, required } = parameter;
  if (span.form === "passage" && /(\band|,) then\b/.test(span.value)) return false;
  if (span.form === "phrase") {
    if (isLabelled && /\b(with|and|of) \w+$/.test(lead)) return true;
    return isBareName(span, parameter, plan.tool, request);
  }
  // A file is not the name of anything else, and its new path is not the folder that it goes into.
  const isTarget = parameter.terms.some((term) => TARGET.has(term));
  const hasFile = plan.stated.some(({ spans }) => spans.some(isFile));
  if (
    isTarget
      ? span.form !== "quoted" && hasFile && !isFile(span)
      : isFile(span) && /^(name|text)$/.test(kind) && !isLabelled &&
        !parameter.terms.some((term) => SOURCE.has(term))
  ) return false;
  const isFolder = kind === "path" && span.value.endsWith("/");
  if (
    isPlace(parameter)
      ? isFile(span) || (isFolder && !isLabelled)
      : isFolder && plan.stated.length > 1
  ) return false;
  const isAfterPreposition = PREPOSITION.test(lead);
  if (isLabelled) return true;
  // In "delete the files in a/b" and "add a client for Acme", the value is not the thing itself.
  const isThing = kind === "path" || overlap(subject, plan.tool.nouns);
  const isAlone = plan.stated.length + plan.lookups.length === 1;
  const isOwner = !isThing && /\b(to|from)$/.test(lead) &&
    plan.stated.some(({ spans }) => /^(quoted|passage)$/.test(spans[0]?.form ?? ""));
  if (isAfterPreposition && (span.form === "name" ? !isOwner : isThing && isAlone)) return false;
  if (
    span.form === "name" && (kind === "path" || /['’]s$/.test(request.tokens[span.to - 1]!.text))
  ) {
    return false;
  }
  const rivals = plan.stated.filter((other) => other.parameter.kind === kind && !other.isLabelled);
  return kind === "option" || (rivals.length === 1 && (required || kind !== "id"));
}

/** Why the plan of a write may not be what was meant, if there is any reason. */
export function doubtAbout(plan: Step, request: Request, { prefix }: Toolbox): string | undefined {
  const { tokens, verbAt = 0 } = request;
  const steps = stepsOf(plan);
  const used = usedBy(plan);
  const own = steps.flatMap(({ tool, stated, lookups, recalled, missing }) => [
    ...tool.nameTerms,
    ...[...stated, ...lookups, ...recalled].flatMap(({ parameter }) => parameter.terms),
    ...missing.flatMap(({ terms }) => terms),
  ]);
  const said = stemsOf(request.text);
  const isNamed = plan.tool.nouns.every((noun) => noun === prefix || overlap([noun], said));
  if (isNamed) own.push(...plan.tool.gist);
  const [verb = ""] = tokens[verbAt]!.stems;
  const isSetting = SETTING.has(verb);
  const passed = [
    "?",
    ...plan.tool.verbs.includes("toggl") ? ["off"] : [],
    // "5 more" is not a new value.
    ...isSetting ? [] : ["more"],
    ...plan.stated.map(({ parameter }) => `-${parameter.name[0]}`),
  ];
  const introduces = (at: number): boolean =>
    /^(text 0|that says)/.test(outlineOf(tokens.slice(at, at + 2))) ||
    (tokens[at]!.value === "says" && used.includes(at + 1));
  const left = tokens.filter(({ form, value, stems, negated }, at) =>
    (at > verbAt || form !== "word") && !used.includes(at) &&
    !(form !== "quoted" && HARMLESS.test(value)) &&
    !passed.includes(value) && !introduces(at) &&
    (negated || form !== "word" ||
      !stems.every((term) => overlap([term], own) || plan.tool.verbs.includes(term)))
  );
  if (left.length > 0) {
    const words = left.slice(0, 6).map(({ value }) => `"${value}"`);
    return `it has no place for ${joined(words)}`;
  }
  const unclear = plan.stated.filter((each) => !isPlain(each, plan, request));
  if (unclear.length > 0) {
    const { name } = unclear[0]!.parameter;
    return `its ${name} is unclear. Give it in the form: with ${name} "…"`;
  }
  const isBare = isSetting && plan.missing.length === 0 &&
    plan.tool.parameters.some(({ kind }) => kind !== "id") &&
    plan.stated.every(({ parameter }) => parameter.kind === "id");
  if (isBare) return "the request does not say what to change";
  // In `delete "x"` and `switch to X`, neither the verb nor the value says what kind of thing it is.
  const isAnyThing = (REMOVING.has(verb) || !plan.tool.nameTerms.includes(verb)) &&
    plan.stated.length === 1 &&
    plan.stated[0]!.spans.some((span) => /^(quoted|name)$/.test(span.form) && !isFile(span)) &&
    !overlap(plan.stated[0]!.parameter.subject, said);
  // Only a clear verb with a value that it plainly takes may leave out what the tool acts on.
  const isEvident = !isAnyThing && used.length + plan.recalled.length > 0 &&
    plan.lookups.length === 0 &&
    (CHANGING.has(verb) || plan.tool.nameTerms.includes(verb)) &&
    plan.stated.every(({ parameter }) => parameter.kind !== "number");
  return isEvident || isNamed || plan.missing.length > 0
    ? undefined
    : "the request does not say what to act on";
}
