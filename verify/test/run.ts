/** Runs the tests of one file, in order, in one era. */
import type { PreparedAnswers } from "../../client/answers.ts";
import type { Elicit, Sample } from "../../client/handlers.ts";
import type { Session } from "../../client/session.ts";
import { Failure } from "../../failure.ts";
import { MODERN_VERSION } from "../../protocol/versions.ts";
import type { Provider } from "../../providers/provider.ts";
import type { Trace } from "../../trace/trace.ts";
import { Conversation } from "./asking.ts";
import { failureOf } from "./failure.ts";
import type { Step, Test } from "./format.ts";
import { Interview } from "./questions.ts";
import { savedAtStart, type Scope } from "./references.ts";
import { request, Servers, type StepContext } from "./requests.ts";
import { type Path, StepFailure, type TestFailure, type TestResult } from "./result.ts";
import { runStep } from "./step.ts";
import { StepLog } from "./step-log.ts";
import type { Suite } from "./suite.ts";

export interface Running {
  sessions: Session[];
  /** Fires with a `Failure` if a server in this process does what would have ended its own. */
  crashed?: AbortSignal;
  /** Opens further sessions to the same servers, which end with the first. */
  connectAgain?(): Promise<Session[]>;
  close(): Promise<void>;
}

/** All that a run needs from outside its file. */
export interface TestEnvironment {
  trace: Trace;
  signal: AbortSignal;
  /** The era that `start` asks for. */
  protocol: string;
  /** False if the servers are not those that the file names. */
  usesOwnServer: boolean;
  start(
    hooks: { elicit: Elicit; sample?: Sample; onNotification(method: string): void },
  ): Promise<Running>;
  provider(): Promise<Provider>;
  variable: Scope["variable"];
  /** The rows of the file's `data`. */
  rows?(): unknown[];
  allow: string[];
  answers: PreparedAnswers;
  /** Replies to the sampling requests that a step does not. */
  sample?: Sample;
}

export interface Plan {
  isChosen(test: Test): boolean;
  repeat: number;
  /** The share of its runs that a test with an `ask` step must pass. Any other must pass all. */
  passRate: number;
}

class Runner {
  protocol: string;
  readonly #suite: Suite;
  readonly #environment: TestEnvironment;
  #running: Running | undefined;
  #servers: Servers | undefined;
  #provider: Promise<Provider> | undefined;
  #interview: Interview | undefined;
  #log = new StepLog();
  #hasStarted = false;
  /** A server that does not start is not waited for again in every test. */
  #unstartable: TestFailure | undefined;

  constructor(suite: Suite, environment: TestEnvironment) {
    [this.#suite, this.#environment, this.protocol] = [suite, environment, environment.protocol];
  }

  /** Gives the failure, the reason to skip the test, or nothing if it passed. */
  async run(test: Test, at: Path): Promise<TestFailure | string | undefined> {
    if (test.skip) return test.skip === true ? "" : test.skip;
    if (this.#unstartable) return this.#unstartable;
    const { trace, signal, variable, allow } = this.#environment;
    const unsubscribe = trace.subscribe((event) => this.#log.add(event));
    let place: Path = this.#environment.usesOwnServer ? ["server"] : at;
    try {
      this.#log = new StepLog();
      const servers = this.#servers ?? await this.#start();
      const era = this.protocol === MODERN_VERSION ? "modern" : "legacy";
      if (test.protocol && test.protocol !== era) return `it is for the ${test.protocol} era`;
      const scope = { saved: savedAtStart(this.#environment.rows?.()[0]), variable };
      let conversation: Conversation | undefined;
      const converse = async (): Promise<Conversation> =>
        conversation ??= new Conversation(
          {
            provider: await (this.#provider ??= this.#environment.provider()),
            servers: servers.all,
            trace,
          },
          [{ allow }, this.#suite, test],
        );
      for (const [index, step] of test.steps.entries()) {
        place = [...at, "steps", index];
        const saved = await this.#step(step, { at: place, scope, servers, signal }, converse);
        for (const [name, value] of saved) scope.saved.set(name, value);
      }
      return undefined;
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof StepFailure || error instanceof Failure)) throw error;
      return await this.#failed(error, place);
    } finally {
      unsubscribe();
      if (this.#suite.isolate) await this.stop();
    }
  }

  async stop(): Promise<void> {
    const running = this.#running;
    this.#running = this.#servers = undefined;
    await running?.close();
  }

  /** Each round of `--repeat` meets its servers and its model as the first did. */
  async endRound(): Promise<void> {
    this.#provider = undefined;
    await this.stop();
  }

  async #start(): Promise<Servers> {
    const spare = this.#environment.sample;
    const sample: Sample = (params, signal) =>
      this.#interview?.sample(params, spare && (() => spare(params, signal))) ??
        Promise.reject(new Failure("refused", "No step is running."));
    const isScripted = this.#suite.tests.some(({ steps }) =>
      steps.some(({ samples }) => samples !== undefined)
    );
    const { sessions } = this.#running = await this.#environment.start({
      ...(isScripted || spare) && { sample },
      elicit: (question) =>
        this.#interview?.answer(question) ?? Promise.resolve({ action: "decline" }),
      onNotification: (method) =>
        method === "notifications/tools/list_changed" && this.#servers?.forgetTools(),
    });
    this.#hasStarted = true;
    this.protocol = sessions[0]!.protocolVersion;
    return this.#servers = new Servers(sessions);
  }

  async #step(
    step: Step,
    outer: StepContext,
    converse: () => Promise<Conversation>,
  ): Promise<[string, unknown][]> {
    const { at, scope } = outer;
    const interview = this.#interview = new Interview(step, at, scope, this.#environment.answers);
    const crashed = this.#running?.crashed;
    const context = crashed
      ? { ...outer, signal: AbortSignal.any([outer.signal, crashed]) }
      : outer;
    this.#log = new StepLog();
    try {
      return await runStep(
        step,
        context,
        interview,
        async (step, context) =>
          "ask" in step ? (await converse()).ask(step, context) : request(step, context),
      );
    } finally {
      this.#interview = undefined;
    }
  }

  /** A server that breaks down, or departs from a recording, has failed a test that did run. */
  async #isVerdict({ code }: Failure): Promise<boolean> {
    if (code === "provider") {
      return (await this.#provider?.catch(() => undefined))?.name === "replay";
    }
    return this.#hasStarted && code !== "unauthorized" && code !== "usage";
  }

  async #failed(error: StepFailure | Failure, at: Path): Promise<TestFailure> {
    await this.#log.settled();
    const miss = error instanceof StepFailure ? error : new StepFailure(at, error.message, {
      hint: error.hint,
      details: error.details,
      code: await this.#isVerdict(error) ? undefined : error.code,
    });
    const failure = failureOf(
      miss,
      this.#suite.yaml,
      this.#log,
      this.#environment.trace.secrets,
    );
    if (at[2] === "steps") failure.step = Number(at[3]) + 1;
    if (!this.#hasStarted) this.#unstartable = failure;
    // It has crashed, hangs or speaks nonsense, and the next test must not suffer for that.
    if (error instanceof Failure && error.code !== "provider") await this.stop();
    return failure;
  }
}

/** Gives each result as soon as the test's last run is over. */
export async function* runSuite(
  suite: Suite,
  environment: TestEnvironment,
  plan: Plan,
): AsyncGenerator<TestResult> {
  const { file } = suite.yaml;
  const runner = new Runner(suite, environment);
  const chosen = suite.tests.flatMap((test, index) => {
    const at = ["tests", index];
    const tally: Pick<TestResult, "ms" | "runs" | "passedRuns" | "reason" | "failure"> = {
      ms: 0,
      runs: 0,
      passedRuns: 0,
    };
    return plan.isChosen(test) ? [{ test, at, tally }] : [];
  });
  try {
    for (let round = 1; round <= plan.repeat; round++) {
      for (const { test, at, tally } of chosen) {
        const began = performance.now();
        const outcome = await runner.run(test, at);
        tally.ms += performance.now() - began;
        if (typeof outcome === "string") tally.reason = outcome || undefined;
        else tally.runs++;
        if (typeof outcome === "object") tally.failure ??= outcome;
        if (outcome === undefined) tally.passedRuns++;
        if (round < plan.repeat) continue;
        const needed = test.steps.some((step) => "ask" in step) ? plan.passRate : 1;
        const status = tally.runs === 0
          ? "skipped"
          : tally.passedRuns / tally.runs >= needed
          ? "passed"
          : "failed";
        const { line } = suite.yaml.placeOf(at);
        const name = environment.trace.secrets.redactText(test.name);
        yield {
          name,
          file,
          line,
          protocol: runner.protocol,
          status,
          ...tally,
          ms: Math.round(tally.ms * 10) / 10,
        };
      }
      await runner.endRound();
    }
  } finally {
    await runner.stop();
  }
}
