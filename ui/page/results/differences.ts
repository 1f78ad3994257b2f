/** Where two results differ. */
import { diffArrays, diffLines, diffWordsWithSpace } from "diff";
import { repeatsContent } from "../../../client/content.ts";
import {
  canonicalJson,
  isObject,
  jsonIn,
  type JsonObject,
  objectsOf,
  sameJson,
} from "../../../protocol/json.ts";
import { pathTo, ROOT_PATH } from "./json-path.ts";
import { cellOf } from "./records.ts";

export const MOST_DIFFERENCES = 10_000;
/** The cost of aligning two lists or texts grows with the square of this. */
const MOST_EDITS = 500;
const LONGEST_WORD_DIFF = 20_000;

/** A side that has nothing at the path is `undefined`. */
export interface Difference {
  /** A `→` leads into the JSON that a string holds. */
  path: string;
  before: unknown;
  after: unknown;
}

export interface Run {
  value: string;
  added?: boolean;
  removed?: boolean;
}

/** Items are aligned first, so that one new item does not make all the later ones differ. */
function* inLists(path: string, before: unknown[], after: unknown[]): Generator<Difference> {
  const runs = before.length > 1 || after.length > 1
    ? diffArrays(before.map(canonicalJson), after.map(canonicalJson), { maxEditLength: MOST_EDITS })
    : undefined;
  let [old, now, removed, added] = runs ? [0, 0, 0, 0] : [0, 0, before.length, after.length];
  for (const run of [...runs ?? [], { count: 0, added: false, removed: false }]) {
    if (run.removed) removed += run.count;
    if (run.added) added += run.count;
    if (run.removed || run.added) continue;
    for (let at = 0; at < Math.max(removed, added); at++) {
      yield* inValues(
        pathTo(path, at < added ? now + at : old + at),
        at < removed ? before[old + at] : undefined,
        at < added ? after[now + at] : undefined,
      );
    }
    [old, now, removed, added] = [old + removed + run.count, now + added + run.count, 0, 0];
  }
}

function* inValues(path: string, before: unknown, after: unknown): Generator<Difference> {
  if (sameJson(before, after)) return;
  if (Array.isArray(before) && Array.isArray(after)) return yield* inLists(path, before, after);
  if (isObject(before) && isObject(after)) {
    for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
      yield* inValues(pathTo(path, key), cellOf(before, key), cellOf(after, key));
    }
    return;
  }
  if (typeof before === "string" && typeof after === "string") {
    const [old, now] = [jsonIn(before), jsonIn(after)];
    if (old && now && !sameJson(old, now)) {
      return yield* inValues(`${path} → ${ROOT_PATH}`, old, now);
    }
  }
  yield { path, before, after };
}

/** Structured content that repeats the text would show every difference twice. */
function withoutRepeat(result: unknown): JsonObject | undefined {
  if (!isObject(result)) return undefined;
  const { structuredContent, ...rest } = result;
  return repeatsContent(structuredContent, objectsOf(rest.content)) ? rest : undefined;
}

export function differencesOf(before: unknown, after: unknown): Difference[] {
  const [old, now] = [withoutRepeat(before), withoutRepeat(after)];
  const all = old && now && !sameJson(old.content, now.content)
    ? inValues(ROOT_PATH, old, now)
    : inValues(ROOT_PATH, before, after);
  return all.take(MOST_DIFFERENCES).toArray();
}

/** For texts that differ in too many places: what lies between their common start and end. */
function middleRuns(before: string, after: string): Run[] {
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (start + end < shortest && before.at(-1 - end) === after.at(-1 - end)) end++;
  if (/[\ud800-\udbff]/.test(before[start - 1] ?? "")) start--;
  if (end > 0 && /[\udc00-\udfff]/.test(before.at(-end)!)) end--;
  return [
    { value: before.slice(0, start) },
    { value: before.slice(start, before.length - end), removed: true },
    { value: after.slice(start, after.length - end), added: true },
    { value: before.slice(before.length - end) },
  ].filter(({ value }) => value);
}

function wordRuns(before: string, after: string): Run[] {
  const isShort = before.length + after.length <= LONGEST_WORD_DIFF;
  const runs = isShort
    ? diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS / 2 })
    : undefined;
  if (!runs) return middleRuns(before, after);
  // Texts that share little more than their spaces are easier to read whole.
  const shared = runs.filter(({ added, removed }) => !added && !removed).map(({ value }) =>
    value.trim()
  ).join("");
  return shared.length > 0.3 * Math.min(before.length, after.length)
    ? runs
    : [{ value: before, removed: true }, { value: after, added: true }];
}

/** Compares by lines, and then by words within the lines that changed. */
export function textRuns(before: string, after: string): Run[] {
  const lines = diffLines(before, after, { maxEditLength: MOST_EDITS });
  return lines?.flatMap((run, at): Run[] => {
    const [previous, next] = [lines[at - 1], lines[at + 1]];
    if (run.removed && next?.added) return wordRuns(run.value, next.value);
    return run.added && previous?.removed ? [] : [run];
  }) ?? middleRuns(before, after);
}
