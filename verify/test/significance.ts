/** Whether two sets of runs pass at different rates, or differ only by chance. */

export interface Passes {
  runs: number;
  passed: number;
}

/** Chances that are equal may differ in their last digits. */
const TOLERANCE = 1 + 1e-7;

/** If the sides do not differ, the chance of each number of passes on the first, from `least` up. */
function hypergeometric(a: Passes, b: Passes): { least: number; chances: number[] } {
  const passed = a.passed + b.passed;
  const least = Math.max(0, passed - b.runs);
  const logs = [0];
  for (let count = least; count < Math.min(a.runs, passed); count++) {
    const ratio = (a.runs - count) * (passed - count) /
      ((count + 1) * (b.runs - passed + count + 1));
    logs.push(logs.at(-1)! + Math.log(ratio));
  }
  const top = logs.reduce((most, log) => Math.max(most, log));
  const weights = logs.map((log) => Math.exp(log - top));
  const total = weights.reduce((sum, weight) => sum + weight);
  return { least, chances: weights.map((weight) => weight / total) };
}

function convolution(first: number[], second: number[]): number[] {
  const sums = new Array<number>(first.length + second.length - 1).fill(0);
  first.forEach((a, i) => second.forEach((b, j) => sums[i + j]! += a * b));
  return sums;
}

/**
 * The two-sided p-value of Fisher's exact test. With several pairs it is the exact form of the
 * Cochran-Mantel-Haenszel test, which compares each test only with itself.
 */
export function exactTest(pairs: [Passes, Passes][]): number {
  let [chances, seen] = [[1], 0];
  for (const [a, b] of pairs) {
    const own = hypergeometric(a, b);
    chances = convolution(chances, own.chances);
    seen += a.passed - own.least;
  }
  const asRare = chances.filter((chance) => chance <= chances[seen]! * TOLERANCE);
  return Math.min(1, asRare.reduce((sum, chance) => sum + chance, 0));
}

/** Holm's correction. Without it, one of many comparisons would often stand out by chance. */
export function holm(values: number[]): number[] {
  const adjusted: number[] = [];
  let floor = 0;
  [...values.keys()].sort((a, b) => values[a]! - values[b]!).forEach((index, rank) => {
    adjusted[index] = floor = Math.max(floor, Math.min(1, (values.length - rank) * values[index]!));
  });
  return adjusted;
}
