/**
 * Runs other people's regular expressions. RE2 takes linear time. What it lacks, such as lookaheads
 * and backreferences, runs on JavaScript's engine under a time limit.
 */
import type { RE2JS } from "re2js";
import { isObject } from "../protocol/json.ts";
import { runWithin } from "../system/time-limit.ts";

export const MAX_BACKTRACKING_MS = 2000;
/** RE2's cost for each character grows with the size of the pattern. */
const MAX_LINEAR_SIZE = 20_000;
const MAX_REMEMBERED = 2000;
/** Without Unicode mode JavaScript takes `\A`, `\Z` and `[[:alpha:]]`, but as plain characters. */
const MISREAD = /(?<!\\)(?:\\\\)*\\[AZzpP]|\[:[a-z]+:\]/;

export class PatternTimeout extends RangeError {}

interface Compiled {
  native?: RegExp;
  /** Null if RE2 cannot run it. */
  linear?: RE2JS | null;
}

const compiled = new Map<string, Compiled>();
let re2: typeof RE2JS | undefined;
let isLimited = false;

/** Patterns written for Python or Go often hold escapes that Unicode mode forbids. */
function parse(source: string): Compiled {
  for (const flags of MISREAD.test(source) ? ["u"] : ["u", ""]) {
    try {
      return { native: new RegExp(source, flags) };
    } catch { /* The next mode may take it. */ }
  }
  return {};
}

function compiledOf(source: string): Compiled {
  if (compiled.size > MAX_REMEMBERED) compiled.clear();
  return compiled.getOrInsertComputed(source, parse);
}

/** Whether JavaScript can read it. Other languages have more, such as `(?i)` and `(?P<name>…)`. */
export function isPattern(source: string): boolean {
  return compiledOf(source).native !== undefined;
}

function linearOf(source: string): RE2JS | undefined {
  const own = compiledOf(source);
  if (re2 && own.native && own.linear === undefined && source.length <= MAX_LINEAR_SIZE) {
    try {
      const program = re2.compile(re2.translateRegExp(own.native));
      own.linear = program.programSize() <= MAX_LINEAR_SIZE ? program : null;
    } catch {
      own.linear = null;
    }
  }
  return own.linear ?? undefined;
}

function withTimeLimit<T>(job: () => T): T {
  if (isLimited) return job();
  isLimited = true;
  try {
    return runWithin(MAX_BACKTRACKING_MS, job, () => new PatternTimeout());
  } finally {
    isLimited = false;
  }
}

/** `source` must be a pattern. Throws a PatternTimeout. */
export function matches(source: string, text: string): boolean {
  return linearOf(source)?.test(text) ?? withTimeLimit(() => compiledOf(source).native!.test(text));
}

export function backtracks(source: string): boolean {
  return isPattern(source) && !linearOf(source);
}

const found = new WeakMap<object, Set<string>>();

function patternsIn(document: object): Set<string> {
  return found.getOrInsertComputed(document, () => {
    const patterns = new Set<string>();
    for (const waiting: unknown[] = [document]; waiting.length > 0;) {
      const node = waiting.pop();
      if (typeof node !== "object" || node === null) continue;
      for (const [key, value] of Object.entries(node)) {
        if (key === "pattern" && typeof value === "string") patterns.add(value);
        if (key === "patternProperties" && isObject(value)) {
          for (const source of Object.keys(value)) patterns.add(source);
        }
        waiting.push(value);
      }
    }
    return patterns;
  });
}

/** Loads RE2 if `document` holds a pattern. Until then every pattern runs under the time limit. */
export async function loadPatternEngine(document: object): Promise<void> {
  if (!re2 && patternsIn(document).size > 0) re2 = (await import("re2js")).RE2JS;
}

/** Runs a job that matches many texts against the patterns of `document`, under one time limit. */
export function withPatternsOf<T>(document: object, job: () => T): T {
  return patternsIn(document).values().some(backtracks) ? withTimeLimit(job) : job();
}
