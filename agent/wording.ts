/** What every front end says about a turn. */
import type { Stop } from "./events.ts";
import { MAX_SAME_RESULTS } from "./repeats.ts";

export const STOP_CAUSES: Record<Exclude<Stop, "answer" | "interrupted">, string> = {
  "empty": "the model's reply was empty",
  "max-steps": "the step limit was reached",
  "token-budget": "the token budget was used up",
  "repeat": `the model repeated a call that gave the same result ${MAX_SAME_RESULTS} times`,
};

export function describeUngrounded(tool: string, names: readonly string[]): string {
  const values = names.length === 1 ? "Its value is" : "Their values are";
  return `The model made up ${names.join(" and ")} for ${tool}. ` +
    `${values} not in the user's words or in an earlier result.`;
}
