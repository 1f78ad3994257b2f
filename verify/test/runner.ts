/** Runs tests on the servers of one file, each start of them between its setup and its teardown. */
import type { PreparedAnswers } from "../../client/answers.ts";
import type { Elicit, Sample } from "../../client/handlers.ts";
import type { Session } from "../../client/session.ts";
import { Failure, usage } from "../../failure.ts";
import { MODERN_VERSION } from "../../protocol/versions.ts";
import type { Provider } from "../../providers/provider.ts";
import { after } from "../../system/timers.ts";
import type { Trace } from "../../trace/trace.ts";
import { Conversation } from "./asking.ts";
import type { ToolCoverage } from "./coverage.ts";
import { failureOf } from "./failure.ts";
import { type Step, stepsIn, type Test } from "./format.ts";
import { NO_SAMPLE, StepAnswers } from "./questions.ts";
import { savedAtStart, type Scope } from "./references.ts";
import { request, Servers, type StepContext } from "./requests.ts";
import { type Effort, type Path, StepFailure, type TestFailure } from "./result.ts";
import { runStep } from "./step.ts";
import { StepLog } from "./step-log.ts";
import { savedNamesIn, type Suite } from "./suite.ts";

const TEARDOWN_SECONDS = 30;

export interface Running {
  sessions: Session[];
  /** Fires with a `Failure` if a server in this process does what would have ended its own. */
  crashed?: AbortSignal;
  /** Opens further sessions to the same servers, which end with the first. */
  connectAgain(): Promise<Session[]>;
  close(): Promise<void>;
}

export interface TestModel {
  /** Its name in results. */
  label: string;
  provider(): Promise<Provider>;
}

/** All that a run needs from outside its file. */
export interface TestEnvironment {
  trace: Trace;
  signal: AbortSignal;
  /** The era that `start` asks for. */
  protocol: string;
  /** False if the servers are not those that the file names. */
  usesOwnServer: boolean;
  /** Where the file has a teardown, the sessions must outlast `signal`. */
  start(
    hooks: { elicit: Elicit; sample?: Sample; onNotification(method: string): void },
  ): Promise<Running>;
  /** At least one. */
  models(): TestModel[];
  variable: Scope["variable"];
  /** The rows of the file's `data`. */
  rows?(): unknown[];
  allow: string[];
  answers: PreparedAnswers;
  /** Replies to the sampling requests that a step does not. */
  sample?: Sample;
  /** Tells of a teardown after an interruption, which no result will. */
  warn(text: string): void;
}

/** What a list of steps has beside its place. */
interface Setting extends Pick<StepContext, "scope" | "signal" | "onCall"> {
  converse?(): Promise<Conversation>;
}

/** The first failure, which names the others. */
function together([first, ...others]: TestFailure[]): TestFailure | undefined {
  const also = others.map(({ message, place }) => `Also, at line ${place.line}: ${message}`);
  return first && also.length > 0 ? { ...first, details: [...first.details, ...also] } : first;
}

export class Runner {
  protocol: string;
  /** What the file's setup has saved. While it is there, the file's teardown is still to run. */
  saved: Scope["saved"] | undefined;
  /** The first failure of the file's teardown. */
  teardownFailure: TestFailure | undefined;
  readonly #suite: Suite;
  readonly #environment: TestEnvironment;
  readonly #coverage: ToolCoverage | undefined;
  #running: Running | undefined;
  #servers: Servers | undefined;
  #provider: Promise<Provider> | undefined;
  #stepAnswers: StepAnswers | undefined;
  #log = new StepLog();
  #hasStarted = false;
  #hasBrokenDown = false;
  #hasWarned = false;
  /** A server that does not start, or a setup that fails, is not tried again for every test. */
  #unready: TestFailure | undefined;

  constructor(suite: Suite, environment: TestEnvironment, coverage?: ToolCoverage) {
    [this.#suite, this.#environment, this.protocol] = [suite, environment, environment.protocol];
    this.#coverage = coverage;
  }

  /** Starts the servers and runs the file's setup, unless that is done. `at` is what needs them. */
  async open(at: Path): Promise<TestFailure | undefined> {
    if (this.#unready || this.saved) return this.#unready;
    const { signal, variable, usesOwnServer } = this.#environment;
    signal.throwIfAborted();
    const unstarted = await this.#attempt(usesOwnServer ? ["server"] : at, signal, async () => {
      const row = this.#environment.rows?.()[0];
      if (!this.#running) await this.start();
      this.saved = savedAtStart(row);
    });
    if (unstarted) return this.#hasStarted ? unstarted : this.#unready = unstarted;
    const setting = { scope: { saved: this.saved!, variable }, signal };
    this.#unready = await this.#steps(this.#suite.setup, ["setup"], setting);
    const coverage = this.#coverage;
    return this.#unready ??= coverage &&
      await this.#attempt(at, signal, () => coverage.list(this.#servers!.all, signal));
  }

  /** Gives the failure, the reason to skip the test, or nothing if it passed. */
  async run(
    test: Test,
    at: Path,
    model: TestModel,
    effort: Effort,
  ): Promise<TestFailure | string | undefined> {
    if (test.skip) return test.skip === true ? "" : test.skip;
    try {
      const unready = await this.open(at);
      if (unready) return unready;
      const era = this.protocol === MODERN_VERSION ? "modern" : "legacy";
      if (test.protocol && test.protocol !== era) {
        return `it is only for protocol: ${test.protocol}`;
      }
      return await this.#test(test, at, model, effort);
    } finally {
      if (this.#suite.isolate || this.#hasBrokenDown) await this.stop();
    }
  }

  /** Runs the file's teardown, and closes the servers. */
  async stop(): Promise<void> {
    const saved = this.saved;
    this.saved = undefined;
    try {
      const failures = saved ? await this.#tearDown(this.#suite.teardown, [], saved) : [];
      this.teardownFailure ??= together(failures);
    } finally {
      this.#hasBrokenDown = false;
      await this.#close();
    }
  }

  /** Each round of `--repeat` meets its servers and its model as the first did. */
  async endRound(): Promise<void> {
    this.#provider = undefined;
    if (this.#hasStarted) this.#unready = undefined;
    await this.stop();
  }

  /** `elicit` answers the questions that come outside this runner's own steps. */
  async start(elicit: Elicit = () => Promise.resolve({ action: "decline" })): Promise<Running> {
    const spare = this.#environment.sample;
    const sample: Sample = (params, signal) =>
      this.#stepAnswers?.sample(params, signal, spare) ??
        spare?.(params, signal) ?? Promise.reject(usage(NO_SAMPLE.message, NO_SAMPLE.hint));
    const isScripted = stepsIn(this.#suite).some(({ samples }) => samples !== undefined);
    const { sessions } = this.#running = await this.#environment.start({
      ...(isScripted || spare) && { sample },
      elicit: (question, ...rest) =>
        this.#stepAnswers?.answer(question) ?? elicit(question, ...rest),
      onNotification: (method) =>
        method === "notifications/tools/list_changed" && this.#servers?.forgetTools(),
    });
    this.#hasStarted = true;
    this.protocol = sessions[0]!.protocolVersion;
    this.#servers = new Servers(sessions);
    return this.#running;
  }

  async #close(): Promise<void> {
    const running = this.#running;
    this.#running = this.#servers = undefined;
    await running?.close();
  }

  async #test(
    test: Test,
    at: Path,
    model: TestModel,
    effort: Effort,
  ): Promise<TestFailure | undefined> {
    const { trace, signal, variable, allow } = this.#environment;
    const scope = { saved: new Map(this.saved), variable };
    let conversation: Conversation | undefined;
    const converse = async (): Promise<Conversation> =>
      conversation ??= new Conversation(
        {
          provider: await (this.#provider ??= model.provider()),
          servers: this.#servers!.all,
          trace,
        },
        [{ allow }, this.#suite, test],
        effort,
      );
    const setting = { scope, signal, converse, onCall: this.#coverage?.add };
    const failures: TestFailure[] = [];
    try {
      const failure = await this.#steps(test.setup, [...at, "setup"], { scope, signal }) ??
        await this.#steps(test.steps, [...at, "steps"], setting);
      if (failure) failures.push(failure);
    } finally {
      failures.push(...await this.#tearDown(test.teardown, at, scope.saved));
    }
    return together(failures);
  }

  /** Ends at the first that fails. */
  async #steps(steps: Step[] = [], at: Path, setting: Setting): Promise<TestFailure | undefined> {
    for (const [index, step] of steps.entries()) {
      const failure = await this.#step(step, [...at, index], setting);
      if (failure) return failure;
    }
  }

  /** Runs every step, whatever came before, except one that needs a value which was never saved. */
  async #tearDown(steps: Step[] = [], owner: Path, saved: Scope["saved"]): Promise<TestFailure[]> {
    if (steps.length === 0) return [];
    const { signal: interrupted, variable, warn } = this.#environment;
    const late = new AbortController();
    let cancel = (): void => {};
    const limit = (): void => {
      if (!this.#hasWarned) {
        warn(`The teardown still runs, for up to ${TEARDOWN_SECONDS} s. Ctrl-C ends it now.`);
      }
      this.#hasWarned = true;
      const failure = new Failure("unreachable", `It took more than ${TEARDOWN_SECONDS} s.`);
      cancel = after(TEARDOWN_SECONDS * 1000, () => late.abort(failure));
    };
    if (interrupted.aborted) limit();
    interrupted.addEventListener("abort", limit);
    const failures: TestFailure[] = [];
    try {
      const setting = { scope: { saved, variable }, signal: late.signal };
      for (const [index, step] of steps.entries()) {
        if (!savedNamesIn(step).every((name) => saved.has(name))) continue;
        const at = [...owner, "teardown", index];
        const unstarted = this.#servers
          ? undefined
          : await this.#attempt(at, late.signal, () => this.start());
        const failure = unstarted ?? await this.#step(step, at, setting);
        if (failure) failures.push(failure);
        if (unstarted || late.signal.aborted) break;
      }
    } finally {
      cancel();
      interrupted.removeEventListener("abort", limit);
    }
    for (const { place, message } of interrupted.aborted ? failures : []) {
      warn(`${place.file}:${place.line}: ${message}`);
    }
    return failures;
  }

  #step(step: Step, at: Path, setting: Setting): Promise<TestFailure | undefined> {
    const { scope, signal, converse, onCall } = setting;
    const crashed = this.#running?.crashed;
    const context = {
      ...{ at, scope, servers: this.#servers!, onCall },
      signal: crashed ? AbortSignal.any([signal, crashed]) : signal,
    };
    return this.#attempt(at, signal, async () => {
      const stepAnswers = this.#stepAnswers = new StepAnswers(
        step,
        at,
        scope,
        this.#environment.answers,
      );
      try {
        const saved = await runStep(
          step,
          context,
          stepAnswers,
          async (step, context) =>
            "ask" in step ? (await converse!()).ask(step, context) : request(step, context),
        );
        for (const [name, value] of saved) scope.saved.set(name, value);
      } finally {
        this.#stepAnswers = undefined;
      }
    });
  }

  /** Gives what went wrong in `work`, with what the servers said meanwhile. */
  async #attempt(
    at: Path,
    signal: AbortSignal,
    work: () => Promise<unknown>,
  ): Promise<TestFailure | undefined> {
    const log = this.#log = new StepLog();
    const unsubscribe = this.#environment.trace.subscribe((event) => log.add(event));
    try {
      await work();
    } catch (error) {
      if (signal === this.#environment.signal) signal.throwIfAborted();
      if (!(error instanceof StepFailure || error instanceof Failure)) throw error;
      return await this.#failed(error, at);
    } finally {
      unsubscribe();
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
    const failure = failureOf(miss, this.#suite.yaml, this.#log, this.#environment.trace.secrets);
    const list = at.at(-2);
    if (list === "steps") failure.step = Number(at.at(-1)) + 1;
    if (list === "setup" || list === "teardown") {
      failure.message = `The ${list} failed. ${failure.message}`;
    }
    // It has crashed, hangs or speaks nonsense, and what comes next must not suffer for that.
    if (error instanceof Failure && error.code !== "provider") {
      this.#hasBrokenDown = true;
      await this.#close();
    }
    return failure;
  }
}
