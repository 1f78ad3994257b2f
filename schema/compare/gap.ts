/** A place where one schema lets a value through that another does not. */
import { canonicalJson } from "../../protocol/json.ts";
import { isMultipleOf, shown, someOf } from "../keywords.ts";
import { matches } from "../pattern.ts";
import { BOUND_NAMES, type Case, isRemark, isTighter } from "./case.ts";

/** How an object stands to a key. The first three are for a key that it does not name. */
export type Presence = "forbidden" | "unlisted" | "free" | "optional" | "required";

/** `source` and `target` say what each schema has there. */
export type Difference =
  | { kind: "key"; source: Presence; target: Presence }
  | { kind: "demand" | "remark"; name: string; source?: string; target?: string }
  | { kind: "values"; what: string }
  | { kind: "other-keys" }
  /** Some of the source's objects fit only a free-form variant of the target. */
  | { kind: "free-form" };

export interface Gap {
  /** Such as `.filter.tags[]`. */
  path: string;
  difference: Difference;
  /** False if the target may take every such value after all. */
  isCertain: boolean;
}

const ODD_STRINGS = ["", "a", "Z 9!"];

export function gap(difference: Difference, isCertain: boolean = true): Gap {
  return { path: "", difference, isCertain };
}

export function under(step: string, gaps: Gap[], isCertain: boolean = true): Gap[] {
  return gaps.map((one) => ({
    ...one,
    path: step + one.path,
    isCertain: one.isCertain && isCertain,
  }));
}

export const isReal = ({ difference }: Gap): boolean => difference.kind !== "remark";

/** A key that the target merely does not list is let through. */
export function surelyRefuses(one: Gap): boolean {
  const { difference, isCertain } = one;
  return isCertain && isReal(one) && difference.kind !== "free-form" &&
    !(difference.kind === "key" && difference.target === "unlisted");
}

export function demand(
  name: string,
  source: string | undefined,
  target: string | undefined,
  isCertain: boolean = true,
): Gap {
  return gap({ kind: "demand", name, source, target }, isCertain);
}

export function typesOf(cases: Case[]): string {
  const types = new Set(cases.map(({ type, isWhole }) => isWhole ? "integer" : type));
  return types.size >= 6 ? "any" : [...types].sort().join(" | ") || "nothing";
}

export function remarkGaps(source: Case[], target: Case[]): Gap[] {
  const remarksOf = (cases: Case[]): Map<string, string> => {
    const remarks = [...new Set(cases.flatMap(({ parts }) => parts))].flatMap(Object.entries)
      .filter(([keyword, value]) => isRemark(keyword) && value !== null && value !== "");
    return new Map([...Map.groupBy(remarks, ([keyword]) => keyword)].map(([keyword, entries]) => {
      const texts = entries.map(([, v]) =>
        keyword === "description" && typeof v === "string" ? v : canonicalJson(v)
      );
      return [keyword, [...new Set(texts)].sort().join(" ")];
    }));
  };
  const [ours, theirs] = [remarksOf(source), remarksOf(target)];
  return [...new Set([...ours.keys(), ...theirs.keys()])]
    .filter((name) => ours.get(name) !== theirs.get(name))
    .map((name) => gap({ kind: "remark", name, source: ours.get(name), target: theirs.get(name) }));
}

export function opaqueGaps(source: Case, target: Case): Gap[] {
  return [...target.opaque].filter(([text]) => !source.opaque.has(text)).map(([, label]) => {
    const name = label.replace(/ ".*/s, "");
    const ours = source.opaque.values().find((other) => other.startsWith(name));
    const valueIn = (text?: string): string | undefined =>
      text && (text.slice(name.length + 1) || "set");
    return demand(name, valueIn(ours), valueIn(label), false);
  });
}

function boundGaps(source: Case, target: Case): Gap[] {
  return target.bounds.flatMap((theirs, side) => {
    if (!theirs) return [];
    const ours = source.bounds[side];
    const isHuge = Math.abs(theirs.limit) >= Number.MAX_SAFE_INTEGER;
    // Beyond 2^53, different numbers are read as the same.
    if (
      !isTighter(theirs, ours) &&
      !(isHuge && ours!.limit === theirs.limit && ours!.text !== theirs.text)
    ) return [];
    // A generator's limit for the whole number type is hardly a limit.
    return [demand(BOUND_NAMES[source.type]![side]!, ours?.text, theirs.text, !isHuge)];
  });
}

/** The gaps of a value itself, without those of its keys or items. */
export function ownGaps(source: Case, target: Case): Gap[] {
  const gaps = [...boundGaps(source, target), ...opaqueGaps(source, target)];
  if (target.isWhole && !source.isWhole) gaps.push(demand("type", "number", "integer"));
  if (target.isUnique && !source.isUnique) gaps.push(demand("uniqueItems", undefined, "true"));
  if (target.values && !source.values?.keys().every((json) => target.values!.has(json))) {
    const [ours, theirs] = [source, target].map(({ values }) =>
      values && someOf([...values.keys()])
    );
    gaps.push(demand("enum", ours, theirs));
  }
  const steps = [...source.multiples, ...source.isWhole ? [1] : []];
  for (const step of target.multiples) {
    if (steps.some((ours) => isMultipleOf(step, ours))) continue;
    gaps.push(demand("multipleOf", source.multiples[0]?.toString(), String(step)));
  }
  for (const pattern of target.patterns.filter((one) => !source.patterns.includes(one))) {
    const [ours] = source.patterns;
    // zod 4 spells out each format as a pattern, and zod 3 did not.
    const isCertain = ours === undefined && source.opaque.size === 0 &&
      ODD_STRINGS.some((s) => !matches(pattern, s));
    gaps.push(demand("pattern", ours && shown(ours), shown(pattern), isCertain));
  }
  return gaps;
}
