/** Finds the values that only a tool's own words reveal: options, switches and plain phrases. */
import type { Parameter } from "./parameters.ts";
import { indexesOf, isPossessive, type Request, type Span, textOf } from "./request.ts";
import type { Token } from "./tokens.ts";
import { alike, fold, LIGHT, READING, stemSet, stemsOf } from "./words.ts";

export const COMPARING = /\b(under|below|over|above|than)$/;
const NEGATIVE = stemSet("fail failure broken off false disable exclude skip hide");
const SWITCH_FILLER = stemSet("include only show use is in");

/** Where the request mentions a value that the parameter allows or gives as an example. */
export function optionSpans({ tokens, verbAt }: Request, parameter: Parameter): Span[] {
  const { kind, examples, required } = parameter;
  // A time zone is named after its city.
  const values = kind === "zone" ? ["UTC", ...Intl.supportedValuesOf("timeZone")] : examples;
  return values.map(String).flatMap((value) => {
    const wanted = stemsOf(kind === "zone" ? value.replace(/.*\//, "") : value);
    return tokens.flatMap((token, from): Span[] => {
      const isSame = fold(token.value) === fold(value);
      const to = from + (isSame ? 1 : wanted.length);
      const said = tokens.slice(from, to);
      const fits = isSame || said.flatMap(({ stems }) => stems).join() === (wanted.join() || "-");
      const isValue = from !== verbAt && !token.negated &&
        said.some(({ isMeaningful, form }) =>
          isMeaningful || form !== "word" || (required && value === "all")
        );
      return fits && isValue ? [{ form: "option", value, from, to }] : [];
    });
  });
}

/** Whether a clause turns a switch on or off, and the words that say so. */
export function switchIn(
  { tokens }: Request,
  { terms, required }: Parameter,
): { value: boolean; spans: Span[] } | undefined {
  const wanted = terms.filter((term) => !SWITCH_FILLER.has(term));
  const names = ({ stems }: Token, term: string): boolean =>
    stems.some((said) => alike(said, term) || said === `un${term}`);
  let from = 0;
  for (let to = 0; to <= tokens.length; to++) {
    if (!/^([,.;?!]|and|but)$/.test(tokens[to]?.text ?? ".")) continue;
    const clause = tokens.slice(from, to);
    from = to + 1;
    const said = wanted.filter((term) => clause.some((token) => names(token, term)));
    if (said.length < (required ? 1 : Math.max(1, wanted.length))) continue;
    const opposite = clause.filter(({ stems: [term = ""] }) =>
      !terms.includes(term) && (NEGATIVE.has(term) || wanted.includes(term.slice(2)))
    );
    const own = clause.filter((token) =>
      opposite.includes(token) || wanted.some((term) => names(token, term))
    );
    const flips = opposite.length + Number(own.some(({ negated }) => negated));
    const spans = own.map((token) => tokens.indexOf(token))
      .map((at): Span => ({ form: "option", value: "", from: at, to: at + 1 }));
    return { value: flips % 2 === 0, spans };
  }
}

/** The spans that form a list which starts with `first`: "a, b and c". */
export function listFrom(first: Span, spans: Span[], { tokens }: Request): Span[] {
  const list = [first];
  for (const span of spans) {
    const between = tokens.slice(list.at(-1)!.to, span.from).map(({ value }) => value).join(" ");
    if (/^(,|(, )?(and|&))$/.test(between)) list.push(span);
  }
  return list;
}

/** Runs of words that are not `known`: what a name looks like when it is typed in lower case. */
export function phraseSpans(request: Request, known: (term: string) => boolean): Span[] {
  const { text, tokens, verbAt } = request;
  const stated = new Set(indexesOf(request.spans));
  const isForeign = (at: number): boolean =>
    !!tokens[at]?.isMeaningful && at !== verbAt && !stated.has(at) &&
    !tokens[at].stems.every((term) => LIGHT.has(term) || READING.has(term) || known(term));
  const spans: Span[] = [];
  for (let from = 0; from < tokens.length; from++) {
    // "Which colour…" asks about a word, and the word after "I" is a verb.
    const lead = tokens[from - 1]?.value ?? "";
    if (!isForeign(from) || /^(what|which|who|how|my|i|we|you|he|she|they)$/.test(lead)) continue;
    if (lead === "and" && !isForeign(from - 2) && !stated.has(from - 2)) continue;
    // The word after "under 15" is a unit.
    if (tokens[from - 1]?.form === "number" && COMPARING.test(tokens[from - 2]?.value ?? "")) {
      continue;
    }
    let to = from + 1;
    while (isForeign(to) && !isPossessive(tokens[to - 1])) to++;
    // "Did kim oda pay?" ends with its verb.
    const endsInVerb = /^(did|does)$/.test(lead) && to > from + 1 &&
      (tokens[to]?.form ?? "mark") === "mark";
    const end = to - Number(endsInVerb);
    spans.push({ form: "phrase", value: textOf(text, tokens, from, end), from, to: end });
    from = to - 1;
  }
  return spans;
}
