/** Rounds and medians. A trial that throws has no figure, and fails the run. */
import { messageOf } from "../failure.ts";

/** Few rounds and small inputs: it proves that the harness works, and its figures mean little. */
export const QUICK: boolean = Deno.args.includes("--quick");

export interface Sample {
  /** Milliseconds, or a rate. */
  value: number;
  /** Peak resident memory. */
  mb: number;
}

export type Trial = () => Promise<Sample>;

/** Prepares an input of one size, and gives the trials on it. */
export type Trials = (
  size: number,
  running: AsyncDisposableStack,
) => Record<string, Trial> | Promise<Record<string, Trial>>;

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;

export const median = (values: number[]): number => quantile(values, 0.5);

let failures = 0;
export const failureCount = (): number => failures;

export function reportFailure(subject: string, error: unknown): void {
  console.error(`${subject} failed: ${messageOf(error).slice(0, 1500)}`);
  failures++;
  Deno.exitCode = 1;
}

/**
 * Runs the trials in turn, round after round, so that a busy spell slows all of them alike. Gives
 * each one's median and highest peak, or NaN. The first `warmUps` rounds do not count.
 */
export async function interleaved(
  trials: Record<string, Trial>,
  { rounds, warmUps = 1 }: { rounds: number; warmUps?: number },
): Promise<Record<string, Sample>> {
  const running = new Map(Object.keys(trials).map((name) => [name, [] as Sample[]]));
  for (let round = -warmUps; round < (QUICK ? 1 : rounds); round++) {
    for (const [name, samples] of running) {
      try {
        const sample = await trials[name]!();
        if (round >= 0) samples.push(sample);
      } catch (error) {
        reportFailure(name, error);
        running.delete(name);
      }
    }
  }
  return Object.fromEntries(
    Object.keys(trials).map((name) => {
      const samples = running.get(name) ?? [{ value: NaN, mb: NaN }];
      const mb = Math.max(...samples.map(({ mb }) => mb));
      return [name, { value: median(samples.map(({ value }) => value)), mb }];
    }),
  );
}
