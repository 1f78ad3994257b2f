/** A plan is a step, with the steps that must come before it. */
import type { Argument } from "./arguments.ts";
import type { Candidate } from "./candidates.ts";
import type { Parameter } from "./parameters.ts";
import { indexesOf, type Span } from "./request.ts";
import type { Tool } from "./tools.ts";

/** A call, and where each of its arguments will come from. */
export interface Step {
  tool: Tool;
  stated: Argument[];
  /** `trust` is how likely the step is to give the value, from 0 to 1. */
  lookups: { parameter: Parameter; step: Step; trust: number }[];
  /** From earlier results. More than one candidate is a tie. */
  recalled: { parameter: Parameter; candidates: Candidate[] }[];
  missing: Parameter[];
  /** The name to look for in its result, if it lists everything. */
  sought?: Span;
}

/** The step itself comes first. */
export const stepsOf = (
  step: Step,
): Step[] => [...new Set([step, ...step.lookups.flatMap((lookup) => stepsOf(lookup.step))])];

/** The indexes of the tokens that have become values. */
export const usedBy = (plan: Step): number[] =>
  stepsOf(plan).flatMap(({ stated, sought }) =>
    indexesOf([...stated.flatMap(({ spans }) => spans), ...sought ? [sought] : []])
  );
