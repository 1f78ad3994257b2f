/** Walks two schemas side by side, through references and unions, to find their gaps. */
import type { JsonObject } from "../../protocol/json.ts";
import { someOf } from "../keywords.ts";
import {
  admits,
  type Case,
  CaseIndex,
  childrenAt,
  hasChildren,
  tagsClash,
  tupleOf,
} from "./case.ts";
import {
  demand,
  type Gap,
  gap,
  isReal,
  opaqueGaps,
  ownGaps,
  type Presence,
  remarkGaps,
  surelyRefuses,
  typesOf,
  under,
} from "./gap.ts";
import { Reader } from "./reader.ts";

const ANY_REFERENCE = /"\$(?:ref|dynamicRef|recursiveRef)":/;
const NOT_TO_A_DEFINITION = /"\$(?:ref|dynamicRef|recursiveRef)":(?!"#\/(?:\$defs|definitions)\/)/;
/** A schema that is used in many places has each of its gaps reported in this many. */
const PLACES = 5;

/** The values of a case, if they are few enough to be tried one by one. */
function valuesToTry(own: Case): [string, unknown][] | undefined {
  if (hasChildren(own)) return undefined;
  return own.values && [...own.values];
}

function wholeNumbersOf(own: Case): [string, unknown][] | undefined {
  const [lower, upper] = own.bounds;
  const length = own.isWhole && lower && upper ? 1 - upper.limit - lower.limit : Infinity;
  if (length > 100 || !Number.isSafeInteger(lower?.limit)) return undefined;
  return Array.from(
    { length },
    (_, step): [string, number] => [`${lower!.limit + step}`, lower!.limit + step],
  )
    .filter(([json, value]) => admits(own, json, value));
}

function variantName(own: Case): string | undefined {
  const [key, values] = own.tags.entries().find(([, values]) => values.length === 1) ?? [];
  return key && `${key}=${values}`;
}

/** Several variants together may take what none takes alone. Can this one take what is `lost`? */
function mayBridge(
  { candidate, gaps }: { candidate: Case; gaps: Gap[] },
  own: Case,
  lost: Gap,
): boolean {
  if (candidate.values && !own.isWhole && !hasChildren(own)) return false;
  return candidate.required.isSubsetOf(own.required) &&
    !gaps.some(({ path, difference }) =>
      difference.kind === "key" && difference.target === "forbidden" && path === lost.path
    );
}

function isFreeForm({ type, keys }: Case): boolean {
  return type === "object" && keys.size === 0;
}

/** False for a key that the target takes without naming it. */
function mayRefuse(one: Gap): boolean {
  return isReal(one) && !(one.difference.kind === "key" && one.difference.target === "free");
}

class Comparison {
  readonly #source: Reader;
  readonly #target: Reader;
  /** A pair that is still being compared is taken to have no gaps, which ends a recursion. */
  readonly #known = new Map<string, Gap[]>();
  readonly #assumed = new Set<string>();
  /** Matches a reference that may lead to different schemas on the two sides. */
  readonly #outsideReference: RegExp;
  #trials = 0;

  constructor(source: Reader, target: Reader, outsideReference: RegExp) {
    this.#source = source;
    this.#target = target;
    this.#outsideReference = outsideReference;
  }

  between(sources: unknown[], targets: unknown[], isRoot: boolean = false): Gap[] {
    const text = JSON.stringify(sources);
    if (text === JSON.stringify(targets) && !this.#outsideReference.test(text)) return [];
    const [source, target] = [this.#source.cases(sources), this.#target.cases(targets)];
    const gaps = source.length > 0 && target.length > 0 ? remarkGaps(source, target) : [];
    const refused: string[] = [];
    const ourTypes = Map.groupBy(source, ({ type }) => type);
    const theirTypes = Map.groupBy(target, ({ type }) => type);
    const indexes = new Map(theirTypes.entries().map(([type, all]) => [type, new CaseIndex(all)]));
    const isWhole = (own: Case): boolean => own.isWhole;
    if (
      source.some(({ type, isWhole: whole, values }) =>
        !theirTypes.has(type) ||
        type === "number" && !whole && !values && theirTypes.get(type)!.every(isWhole)
      )
    ) gaps.push(demand("type", typesOf(source), typesOf(target)));
    for (const own of source) {
      const candidates = theirTypes.get(own.type);
      if (!candidates) continue;
      const index = indexes.get(own.type)!;
      const values = valuesToTry(own) ??
        (candidates.length > 1 || candidates[0]!.values ? wholeNumbersOf(own) : undefined);
      for (const [json, value] of values ?? []) {
        const near = index.withValue(json);
        this.#source.spend(Math.max(0, near.length - 1));
        const doubts = near.filter((one) => admits(one, json, value)).map((one) =>
          opaqueGaps(own, one)
        );
        if (doubts.length === 0) refused.push(json);
        else if (doubts.every((list) => list.length > 0)) gaps.push(doubts[0]![0]!);
      }
      if (values) continue;
      const isUnion = candidates.length > 1 || ourTypes.get(own.type)!.length > 1;
      const found = isUnion
        ? this.#ofVariant(own, ourTypes.get(own.type)!, index.near(own), isRoot)
        : this.#ofCases(own, candidates[0]!, isRoot);
      for (const one of found) gaps.push(one);
    }
    if (refused.length > 0) gaps.push(gap({ kind: "values", what: someOf([...new Set(refused)]) }));
    return gaps;
  }

  /** The gaps to the variant that `own` has most likely become. */
  #ofVariant(own: Case, siblings: Case[], candidates: readonly Case[], isRoot: boolean): Gap[] {
    this.#source.spend(candidates.length);
    const possible = candidates.filter((one) => !tagsClash(own, one));
    if (possible.length > 1) this.#trials++;
    const tried = possible.map((candidate) => {
      const gaps = this.#ofCases(own, candidate, isRoot);
      const real = gaps.filter(isReal).length;
      const distance = real && 1 + own.keys.symmetricDifference(candidate.keys).size;
      return { candidate, gaps, real, distance };
    }).sort((a, b) => a.distance - b.distance || a.real - b.real || a.gaps.length - b.gaps.length);
    if (possible.length > 1) this.#trials--;
    const [best, ...others] = tried;
    const name = variantName(own);
    const what = isFreeForm(own)
      ? "free-form objects"
      : `the variant ${name ?? `{${someOf([...own.keys])}}`}`;
    const whole = gap({ kind: "values", what });
    if (!best) return [whole];
    const { keys } = best.candidate;
    // What the likeliest variant refuses is not refused if a free-form one takes it.
    if (
      best.real > 0 && others.length > 0 && !isFreeForm(own) &&
      tried.some(({ candidate, gaps }) => isFreeForm(candidate) && !gaps.some(mayRefuse))
    ) {
      const remarks = best.gaps.filter((one) => !isReal(one));
      return under(name ? `(${name})` : "", [gap({ kind: "free-form" }), ...remarks]);
    }
    const gaps = best.gaps.map((one) => ({
      ...one,
      isCertain: one.isCertain && !others.some((other) => mayBridge(other, own, one)),
    }));
    if (best.real > 0 && isFreeForm(own) && keys.size > 0 && siblings.length > 1) {
      return [{ ...whole, isCertain: gaps.some(surelyRefuses) }];
    }
    if (best.real > 0 && own.keys.size > 0 && keys.size > 0) {
      if (own.keys.isDisjointFrom(keys)) return [whole];
      // The likeliest is what another variant has stayed, so this one has no counterpart.
      const isItsTwin = (one: Case): boolean =>
        one.keys.symmetricDifference(keys).size === 0 && !tagsClash(one, best.candidate);
      if (!isItsTwin(own) && siblings.some(isItsTwin)) {
        return [{ ...whole, isCertain: gaps.some(surelyRefuses) }];
      }
    }
    return under(name ? `(${name})` : "", gaps);
  }

  #ofCases(source: Case, target: Case, isRoot: boolean): Gap[] {
    this.#source.spend();
    if (!hasChildren(source)) return ownGaps(source, target);
    const pair = `${source.id}/${target.id}`;
    const known = this.#known.get(pair);
    if (known) {
      this.#assumed.add(pair);
      return known;
    }
    const earlier = this.#known.set(pair, []).size;
    this.#source.spend(source.keys.size);
    const inner = source.type === "array"
      ? this.#ofItems(source, target)
      : this.#ofKeys(source, target, isRoot);
    const places = Map.groupBy(under("", inner, !source.values), ({ difference }) => difference);
    const gaps = [
      ...ownGaps(source, target),
      ...places.values().flatMap((all) => all.slice(0, PLACES)),
    ];
    // These gaps may be passed over for another variant's, so nothing may rest on their absence.
    if (this.#assumed.delete(pair) && gaps.length > 0 && this.#trials > 0) {
      for (const later of [...this.#known.keys()].slice(earlier)) this.#known.delete(later);
    }
    this.#known.set(pair, gaps);
    return gaps;
  }

  #ofItems(source: Case, target: Case): Gap[] {
    const named = Math.max(0, ...[...source.parts, ...target.parts].map((p) => tupleOf(p).length));
    const most = -(source.bounds[1]?.limit ?? -Infinity);
    return Array.from({ length: Math.min(named + 1, most) }, (_, index) =>
      under(
        index < named ? `[${index}]` : "[]",
        this.between(childrenAt(source, index), childrenAt(target, index)),
      )).flat();
  }

  #ofKeys(source: Case, target: Case, isRoot: boolean): Gap[] {
    const [ourRest, theirRest] = [childrenAt(source), childrenAt(target)];
    const unnamed = (own: Case, rest: unknown[], reader: Reader): Presence => {
      if (rest.length > 0 && reader.cases(rest).length === 0) return "forbidden";
      // Below the top, an object that names no keys at all is free-form.
      return rest.length > 0 || !isRoot && own.keys.size === 0 ? "free" : "unlisted";
    };
    const ourUnnamed = unnamed(source, ourRest, this.#source);
    const theirUnnamed = unnamed(target, theirRest, this.#target);
    const presence = (own: Case, key: string): Presence | undefined =>
      own.required.has(key) ? "required" : own.keys.has(key) ? "optional" : undefined;
    const named = [...source.keys.union(target.keys)].flatMap((key) => {
      const [ours, theirs] = [presence(source, key), presence(target, key)];
      const isGap = theirs === undefined || theirs === "required" && ours !== "required";
      const gaps = isGap
        ? [gap({ kind: "key", source: ours ?? ourUnnamed, target: theirs ?? theirUnnamed })]
        : [];
      const isCompared = ours ? theirs || theirUnnamed === "free" : ourUnnamed === "free";
      const inner = isCompared
        ? this.between(childrenAt(source, key), childrenAt(target, key))
        : [];
      // Nothing says that anybody used this key while it had no name.
      const isCertain = Boolean(ours) || typesOf(this.#source.cases(ourRest)) !== "any";
      if (!isCertain && !isGap && inner.some(isReal)) {
        gaps.push(gap({ kind: "key", source: "free", target: theirs }, false));
      }
      // A key that comes or goes is one fact, whatever it holds.
      const details = ours && theirs ? inner : isCertain ? inner.filter(mayRefuse) : [];
      return under(`.${key}`, [...gaps, ...details]);
    });
    if (ourUnnamed === "forbidden") return named;
    return named.concat(
      theirUnnamed === "forbidden"
        ? gap({ kind: "other-keys" })
        : under(".*", this.between(ourRest, theirRest)),
    );
  }
}

/**
 * The gaps from `a` to `b`, then those from `b` to `a`. No real gap means that the target takes
 * every value of the source, given that an object holds keys that its schema does not name only
 * where the schema expressly allows them. `both` is a schema known to hold on either side.
 * Throws a RangeError if there is too much to compare.
 */
export function* gapsBothWays(a: JsonObject, b: JsonObject, both: JsonObject): Generator<Gap[]> {
  const [ours, theirs] = [a, b].map(({ $defs, definitions }) =>
    JSON.stringify([$defs, definitions])
  );
  const sharesDefinitions = ours === theirs && !NOT_TO_A_DEFINITION.test(ours!);
  const outside = sharesDefinitions ? NOT_TO_A_DEFINITION : ANY_REFERENCE;
  const [first, second] = [new Reader(a), new Reader(b)];
  yield new Comparison(first, second, outside).between([a, both], [b, both], true);
  yield new Comparison(second, first, outside).between([b, both], [a, both], true);
}
