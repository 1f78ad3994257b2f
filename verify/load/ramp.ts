/** Looks for the highest rate that holds: it doubles the rate until one does not, and then bisects. */
import type { RampStage } from "./result.ts";

/** The search ends when the highest rate is known to within this share. */
const PRECISION = 0.1;

/** The rate to try after `stages`, or nothing if the search is over. */
export function nextRate(
  stages: Pick<RampStage, "rate" | "broken">[],
  maxRate: number,
): number | undefined {
  const held = Math.max(0, ...stages.flatMap(({ rate, broken }) => broken ? [] : rate));
  const failed = Math.min(...stages.flatMap(({ rate, broken }) => broken ? rate : []));
  if (failed === Infinity) return held < maxRate ? Math.min(2 * held, maxRate) : undefined;
  const middle = Math.round((held + failed) / 2);
  return failed - held > PRECISION * held && middle > held && middle < failed ? middle : undefined;
}
