/** The work that is repeated. */
import type { Session } from "../../client/session.ts";

export interface LoadStep {
  name: string;
  test?: string;
}

export const LEFT_OUT: unique symbol = Symbol("left out");

export interface Scenario {
  weight: number;
  steps: LoadStep[];
  /** The steps from this index on run whatever became of those before them. */
  teardownFrom?: number;
  /**
   * Begins a run on one of the sessions, and gives the function that performs its step at `index`.
   * A step that fails throws a `StepFailure` or a `Failure`. One that cannot run gives `LEFT_OUT`.
   */
  begin(session: number): (index: number) => Promise<unknown>;
}

export interface Work {
  subject: string;
  scenarios: Scenario[];
  /** All that the scenarios use. The run ends when one of them does. */
  sessions: Session[];
  /** Fires if a server in this process does what would have ended its own. */
  crashed?: AbortSignal;
}

/** Gives the scenarios in exactly the shares of their weights, and evenly mixed. */
export function weightedTurns<Item extends { weight: number }>(items: Item[]): () => Item {
  const total = items.reduce((sum, { weight }) => sum + weight, 0);
  const credits = items.map(() => 0);
  return () => {
    let best = 0;
    for (let index = 0; index < items.length; index++) {
      if ((credits[index]! += items[index]!.weight) > credits[best]!) best = index;
    }
    credits[best]! -= total;
    return items[best]!;
  };
}

/** Gives the items in order, and then again. */
export function cycle<Item>(items: Item[]): () => Item | undefined {
  let next = 0;
  return () => items[next++ % items.length];
}
