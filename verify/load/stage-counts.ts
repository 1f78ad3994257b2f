import type { Failure } from "../../failure.ts";
import type { Secrets } from "../../trace/secrets.ts";
import type { StepFailure } from "../test/result.ts";
import { kindOf, sampleOf } from "./errors.ts";
import { Latencies } from "./latencies.ts";
import { type ErrorSample, type Figures, rounded, type StepFigures, stepLabel } from "./result.ts";
import type { LoadStep } from "./scenario.ts";

class Counts {
  readonly latencies = new Latencies();
  readonly errors = { tool: 0, protocol: 0, transport: 0, expectation: 0 };

  figures(seconds: number): Figures {
    const { count: requests } = this.latencies;
    return {
      requests,
      perSecond: requests && rounded(requests / seconds),
      errors: { ...this.errors },
      latencyMs: this.latencies.summary(),
    };
  }
}

/** The requests of one stage. A request that fails counts with its time, so a timeout shows. */
export class StageCounts {
  readonly samples: ErrorSample[] = [];
  readonly #all = new Counts();
  readonly #steps: Map<LoadStep, Counts>;
  readonly #secrets: Secrets;

  constructor(steps: LoadStep[], secrets: Secrets) {
    this.#steps = new Map(steps.map((step) => [step, new Counts()]));
    this.#secrets = secrets;
  }

  add(step: LoadStep, ms: number, error?: StepFailure | Failure): void {
    const own = this.#steps.get(step)!;
    own.latencies.add(ms);
    this.#all.latencies.add(ms);
    if (!error) return;
    const kind = kindOf(error);
    this.#all.errors[kind]++;
    if (own.errors[kind]++ > 0) return;
    this.samples.push({ kind, step: stepLabel(step), message: sampleOf(error, this.#secrets) });
  }

  figures(seconds: number): Figures & { steps: StepFigures[] } {
    const steps = [...this.#steps].map(([step, own]) => ({ ...step, ...own.figures(seconds) }));
    return { ...this.#all.figures(seconds), steps };
  }
}
