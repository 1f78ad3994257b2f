/** Runs the tests of one file, in order, in one era, as often as the plan says and with each model. */
import type { TraceEvent } from "../../trace/event.ts";
import type { ToolCoverage } from "./coverage.ts";
import { asksModel, type Test } from "./format.ts";
import type { Effort, Path, RecordedRun, TestFailure, TestResult } from "./result.ts";
import { Runner, type TestEnvironment, type TestModel } from "./runner.ts";
import type { Suite } from "./suite.ts";

export interface Plan {
  isChosen(test: Test): boolean;
  repeat: number;
  /** The share of its runs that a test with an `ask` step must pass. Any other must pass all. */
  passRate: number;
  bail?: boolean;
  /** Learns of the tools that the servers list and the tests call. */
  coverage?: ToolCoverage;
  /** Each result gets its `recorded` runs. */
  keepsRuns?: boolean;
}

const rounded = (ms: number): number => Math.round(ms * 10) / 10;

function noEffort(): Effort {
  return { steps: 0, askMs: 0, usage: { inputTokens: 0, outputTokens: 0 } };
}

/** The runs of one test, with one model if it asks any. */
class TestRuns {
  readonly test: Test;
  readonly #at: Path;
  readonly #counts = { ms: 0, runs: 0, passedRuns: 0 };
  readonly #effort = noEffort();
  readonly #recorded: RecordedRun[] = [];
  #unjudgedRuns = 0;
  #reason: string | undefined;
  #failure: TestFailure | undefined;
  readonly #suite: Suite;
  readonly #environment: TestEnvironment;
  readonly #plan: Plan;

  constructor(index: number, suite: Suite, environment: TestEnvironment, plan: Plan) {
    [this.test, this.#at] = [suite.tests[index]!, ["tests", index]];
    [this.#suite, this.#environment, this.#plan] = [suite, environment, plan];
  }

  async run(runner: Runner, model: TestModel): Promise<void> {
    const { keepsRuns } = this.#plan;
    const events: TraceEvent[] = [];
    const unsubscribe = keepsRuns
      ? this.#environment.trace.subscribe((event) => events.push(event))
      : undefined;
    const [began, effort] = [performance.now(), noEffort()];
    const outcome = await runner.run(this.test, this.#at, model, effort).finally(unsubscribe);
    this.#counts.ms += performance.now() - began;
    if (typeof outcome === "string") {
      this.#reason = outcome || undefined;
      return;
    }
    this.#counts.runs++;
    if (!outcome) this.#counts.passedRuns++;
    this.#failure ??= outcome;
    if (keepsRuns) this.#recorded.push({ failure: outcome, events });
    if (outcome?.code) {
      this.#unjudgedRuns++;
      return;
    }
    this.#effort.steps += effort.steps;
    this.#effort.askMs += effort.askMs;
    this.#effort.usage.inputTokens += effort.usage.inputTokens;
    this.#effort.usage.outputTokens += effort.usage.outputTokens;
  }

  result(protocol: string, model: TestModel): TestResult {
    const { runs, passedRuns, ms } = this.#counts;
    const { yaml } = this.#suite;
    const { secrets } = this.#environment.trace;
    const asks = asksModel(this.test);
    const isEnough = passedRuns / runs >= (asks ? this.#plan.passRate : 1);
    return {
      name: secrets.redactText(this.test.name),
      file: yaml.file,
      line: yaml.placeOf(this.#at).line,
      protocol,
      status: runs === 0 ? "skipped" : isEnough ? "passed" : "failed",
      ...{ ms: rounded(ms), runs, passedRuns },
      ...this.#unjudgedRuns > 0 && { unjudgedRuns: this.#unjudgedRuns },
      ...asks && {
        model: secrets.redactText(model.label),
        ...this.#effort,
        askMs: rounded(this.#effort.askMs),
      },
      ...this.#reason !== undefined && { reason: this.#reason },
      ...this.#failure && { failure: this.#failure },
      ...this.#plan.keepsRuns && { recorded: this.#recorded },
    };
  }
}

/** Every model meets the whole file, since a test may build on one that asks no model. */
async function* resultsOf(
  runner: Runner,
  suite: Suite,
  environment: TestEnvironment,
  plan: Plan,
): AsyncGenerator<TestResult> {
  const chosen = suite.tests.flatMap((test, index) => plan.isChosen(test) ? [index] : []);
  const fresh = (index: number): TestRuns => new TestRuns(index, suite, environment, plan);
  let tests = chosen.map(fresh);
  const asks = tests.some(({ test }) => asksModel(test));
  const models = environment.models().slice(0, asks ? undefined : 1);
  for (const model of models) {
    for (let round = 1; round <= plan.repeat; round++) {
      for (const runs of tests) {
        await runs.run(runner, model);
        if (round < plan.repeat || !asksModel(runs.test) && model !== models.at(-1)) continue;
        const result = runs.result(runner.protocol, model);
        yield result;
        if (plan.bail && result.status === "failed") return;
      }
      await runner.endRound();
    }
    tests = tests.map((runs, index) => asksModel(runs.test) ? fresh(chosen[index]!) : runs);
  }
}

/** Gives each result as soon as the test's last run is over. A teardown that failed comes last. */
export async function* runSuite(
  suite: Suite,
  environment: TestEnvironment,
  plan: Plan,
): AsyncGenerator<TestResult> {
  const runner = new Runner(suite, environment, plan.coverage);
  try {
    yield* resultsOf(runner, suite, environment, plan);
  } finally {
    await runner.stop();
  }
  environment.signal.throwIfAborted();
  const { teardownFailure: failure, protocol } = runner;
  if (!failure) return;
  const { file, line } = suite.yaml.placeOf(["teardown"], true);
  const counts = { ms: 0, runs: 1, passedRuns: 0 };
  const named = { name: "teardown", isTeardown: true, file, line, protocol } as const;
  yield { ...named, status: "failed", ...counts, failure };
}
