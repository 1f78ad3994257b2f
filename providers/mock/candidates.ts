/** Picks the value for a parameter out of a result. It never makes one up. */
import type { JsonObject } from "../../protocol/json.ts";
import { ID_WORDS, type Parameter } from "./parameters.ts";
import type { Request } from "./request.ts";
import { readResult, type Result, type Row, rowText } from "./results.ts";
import { tokenize } from "./tokens.ts";
import type { Tool } from "./tools.ts";
import { best, overlap, stemsOf, termsOf } from "./words.ts";

export interface Candidate {
  row: Row;
  text: string;
}

export type Exchange = { tool: Tool; sent: JsonObject; result: Result };

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

/** How well a field's key names the parameter. `nouns` say what the rows are. */
export function keyFit(key: string[], parameter: Parameter, nouns: string[]): number {
  const { terms, subject, kind } = parameter;
  const last = key.at(-1) ?? "";
  const wanted = terms.at(-1)!;
  if (kind === "email" && key.includes("email")) return 3;
  // Everything has an "id" and a "name", but a "reference" is most likely the same reference.
  if (key.join() === terms.join() && !/^(id|nam)$/.test(key.join())) return 4;
  const sameSort = kind === "id"
    ? last === wanted ||
      (ID_WORDS.has(last) && (!ID_WORDS.has(wanted) || [last, wanted].includes("id")))
    : last === wanted || (kind === "name" && /^(nam|titl)$/.test(last));
  if (!sameSort) return 0;
  const owner = key.slice(0, -1);
  if (overlap(owner, subject) || overlap(owner, parameter.about)) return 3;
  if (kind !== "id" && kind !== "name") return 2;
  return owner.length === 0 && overlap(nouns, subject) ? 2 + Number(last === wanted) / 2 : 0;
}

/** An id, path or address in a line of prose. */
function literalIn(line: string, parameter: Parameter, nouns: string[]): string | undefined {
  const tokens = tokenize(line.slice(0, 1000));
  if (parameter.kind !== "id") return tokens.find(({ form }) => form === parameter.kind)?.value;
  const labelled = tokens.find(({ form }, at) =>
    (form === "code" || form === "number") &&
    tokens[at - 1]?.stems.some((term) => parameter.subject.includes(term) || term === "id")
  );
  if (labelled || !overlap(nouns, parameter.subject)) return labelled?.value;
  const code = tokens.find(({ form }) => form === "code")?.value;
  return /^[[(#]?(\d+)[\]):]/.exec(line)?.[1] ?? code;
}

/** Every different value that the result offers for the parameter. */
export function candidatesIn(
  { rows }: Result,
  parameter: Parameter,
  nouns: string[],
): Candidate[] {
  const fits = new Map<string, number>();
  const fitOf = (row: Row, key: string): number => {
    const id = `${row.holder}\n${key}`;
    if (!fits.has(id)) {
      const kinds = [...termsOf(row.holder), ...nouns];
      fits.set(id, keyFit(stemsOf(key || row.holder), parameter, kinds));
    }
    return fits.get(id)!;
  };
  const offers = rows.flatMap((row) => {
    const field = best(row.fields, ({ key }) => fitOf(row, key));
    const fit = field ? fitOf(row, field.key) : 0;
    const text = fit > 0 ? field!.text : literalIn(row.source ?? "", parameter, nouns);
    return text ? [{ row, text, fit }] : [];
  });
  const top = best(offers, ({ fit }) => fit)?.fit;
  const byValue = Map.groupBy(offers.filter(({ fit }) => fit === top), ({ text }) => text);
  return [...byValue.values()].map(([first]) => first!);
}

/** Those that the request names in full, or picks by place or date. More than one is a tie. */
export function narrowed(candidates: Candidate[], { tokens, outline }: Request): Candidate[] {
  const said = ` ${tokens.flatMap(({ value }) => stemsOf(value)).join(" ")} `;
  const named = candidates.filter(({ row }) =>
    row.fields.some(({ key, text }) =>
      /name|title/i.test(key) && said.includes(` ${stemsOf(text.slice(0, 200)).join(" ")} `)
    )
  );
  const all = named.length > 0 ? named : candidates;
  const says = (words: string): boolean => new RegExp(`\\b(${words})\\b(?! 0)`).test(outline);
  const dateOf = ({ row }: Candidate): number =>
    Date.parse(/\d{4}-\d\d-\d\d/.exec(rowText(row))?.[0] ?? "");
  const sign = says("latest|newest|recent|last") ? 1 : says("oldest|earliest") ? -1 : 0;
  const chosen = sign && all.every(dateOf)
    ? best(all, (each) => sign * dateOf(each))
    : all[ORDINALS.findIndex(says)];
  return chosen ? [chosen] : all;
}

/** What the newest exchange that has a value for the parameter offers to a follow-up question. */
export function recall(
  memory: readonly Exchange[],
  parameter: Parameter,
  request: Request,
): Candidate[] {
  if (/^(text|query|boolean|json)$/.test(parameter.kind)) return [];
  const place = Math.max(0, ORDINALS.findIndex((word) => request.outline.includes(word)));
  const offers = memory.toReversed().flatMap(({ tool, sent, result }) =>
    [...result.denies ? [] : [readResult(JSON.stringify(sent))], result]
      .map((each) => candidatesIn(each, parameter, tool.nouns))
  );
  return narrowed(offers.find(({ length }) => length > place) ?? [], request);
}
