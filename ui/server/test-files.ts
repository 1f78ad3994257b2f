/** Shows the test files of the working folder to pages, and runs their tests. */
import { createHash } from "node:crypto";
import { FileEnvironment } from "../../app/tests/environment.ts";
import { TestFolder } from "../../app/tests/folder.ts";
import { runTests } from "../../app/tests/run.ts";
import { isSameServer } from "../../app/tests/same-server.ts";
import {
  argumentsOfStep,
  listedSteps,
  type StepList,
  type StepSubject,
  subjectOf,
  whatRuns,
} from "../../app/tests/steps.ts";
import { entriesOf, type Entry } from "../../client/catalog.ts";
import { Failure, type FailureData, messageOf, usage } from "../../failure.ts";
import { type JsonObject, parseJson } from "../../protocol/json.ts";
import { qualifiedName } from "../../protocol/names.ts";
import { textStyle } from "../../report/text-style.ts";
import { type FailureParts, failureParts } from "../../report/tests.ts";
import { oneLine } from "../../report/text.ts";
import { after } from "../../system/timers.ts";
import type { Test } from "../../verify/test/format.ts";
import { asError, StepFailure, type TestResult } from "../../verify/test/result.ts";
import type { Suite } from "../../verify/test/suite.ts";
import type { TestFileView, TestView } from "../state.ts";
import { found } from "./action.ts";
import { summaryOf } from "./call.ts";
import type { Context } from "./context.ts";
import type { OpenServer } from "./open-server.ts";
import { pageHint } from "./page-hints.ts";
import type { Servers } from "./servers.ts";

const LINE_LENGTH = 160;
const PUBLISH_MS = 50;
const WIDTH = 72;
const KINDS = {
  call: "tools",
  read: "resources",
  prompt: "prompts",
  list: undefined,
  ask: undefined,
} as const;

/** `runs` is what the page showed beside the button. */
interface ShownFile {
  path: string;
  runs: string[];
  /** Without it, all its tests. */
  test?: number;
}

export interface TestDetails {
  steps: (StepSubject & { list: StepList; number: number; summary: string })[];
  /** One for each era in which it failed. */
  failures: (FailureParts & { protocol: string; step?: number })[];
}

interface Outcome {
  results: TestResult[];
  /** Its place on the timeline. */
  owner: string;
  isStopped?: boolean;
}

export class TestFiles implements Disposable {
  readonly folder: TestFolder;
  readonly #context: Context;
  readonly #servers: Servers;
  #shown: TestFolder["files"] = new Map();
  /** By file, and then by what the test says. An outcome outlasts a change to another test. */
  readonly #outcomes = new Map<string, Map<string, Outcome>>();
  readonly #keys = new WeakMap<Test, string>();
  /** Why a file's last run could not go on. */
  readonly #failures = new WeakMap<Suite, FailureData | undefined>();
  /** The tests that are still to end, by file. The first of the first file is running. */
  readonly #due = new Map<string, Set<string>>();
  readonly #outdated = new Set<string>();
  #stop: AbortController | undefined;

  constructor(context: Context, servers: Servers) {
    this.#context = context;
    this.#servers = servers;
    this.folder = new TestFolder(context.workspaceFor("tests"), () => this.#onRead());
  }

  list(): { folder: string; isWhole: boolean } {
    this.folder.read();
    return { folder: Deno.cwd(), isWhole: this.folder.isWhole };
  }

  /** Begins the run. Its results become part of the files' views. */
  run(files: ShownFile[]): void {
    if (this.#stop) throw usage("Tests are running already.", "Wait for them, or stop them.");
    this.folder.read();
    const plan = files.map((file) => {
      const suite = this.asShown(file);
      const tests = file.test === undefined ? suite.tests : [found(suite.tests[file.test], "test")];
      return { suite, tests };
    });
    const { signal } = this.#stop = new AbortController();
    for (const { suite, tests } of plan) {
      const keys = new Set(tests.map((test) => this.#keys.get(test)!));
      this.#due.set(suite.yaml.file, keys);
      this.#failures.delete(suite);
      for (const key of keys) this.#outcomes.get(suite.yaml.file)?.delete(key);
      this.#publish(suite.yaml.file);
    }
    (async () => {
      for (const { suite, tests } of plan) await this.#runFile(suite, tests, signal);
      this.#stop = undefined;
    })();
  }

  stop(): void {
    this.#stop?.abort();
  }

  detailsOf(path: string, index: number): TestDetails {
    const suite = this.#suiteAt(path);
    const test = found(suite.tests[index], "test");
    const { secrets } = this.#context.workspace.trace;
    const { results = [] } = this.#outcomes.get(path)?.get(this.#keys.get(test)!) ?? {};
    return {
      steps: listedSteps(suite, test).map(({ step, list, number }) => {
        const given = "with" in step && step.with ? parseJson(JSON.stringify(step.with)) : {};
        const summary = summaryOf(this.#context, given as JsonObject);
        return { ...secrets.redactValue(subjectOf(step)), list, number, summary };
      }),
      failures: results.flatMap(({ failure, protocol }) => {
        if (!failure) return [];
        const { hint, ...parts } = failureParts(failure, textStyle(false, WIDTH));
        return { ...parts, hint: hint && pageHint(hint), protocol, step: failure.step };
      }),
    };
  }

  /** The item of an open server that a step uses. The file's own server comes first. */
  formOfStep(
    path: string,
    test: number,
    index: number,
  ): { serverId: string; server: string; entry: Entry; values: JsonObject } | undefined {
    const suite = this.#suiteAt(path);
    const { step } = found(listedSteps(suite, found(suite.tests[test], "test"))[index], "step");
    const { verb, name } = subjectOf(step);
    const own = this.#environmentOf(suite).writtenServers();
    const isOwn = ({ spec }: OpenServer): boolean => own.some((one) => isSameServer(one, spec));
    const servers = this.#servers.all();
    for (const server of new Set([...servers.filter(isOwn), ...servers])) {
      const { catalog = {}, view: { id, label } } = server;
      const entry = entriesOf(catalog).find((entry) =>
        entry.kind === KINDS[verb] && [entry.name, qualifiedName(label, entry.name)].includes(name)
      ) ?? (verb === "read" && isOwn(server) && { kind: "resources", name, item: { uri: name } });
      if (!entry) {
        continue;
      }
      try {
        return { serverId: id, server: label, entry, values: argumentsOfStep(step, entry) };
      } catch (error) {
        throw usage(messageOf(error), "Correct the step in its file.");
      }
    }
    if (!own.every((one) => servers.some(({ spec }) => isSameServer(one, spec)))) return undefined;
    throw usage(`The file's server does not list ${name}.`, "See whether it has connected.");
  }

  /** Opens those of the file's servers that are not open. */
  async connect(file: ShownFile): Promise<void> {
    this.folder.read();
    const suite = this.asShown(file);
    try {
      for (const spec of suite.server ? this.#environmentOf(suite).ownServers() : [{}]) {
        const isOpen = this.#servers.all().some((open) => isSameServer(open.spec, spec));
        if (!isOpen) await this.#servers.open(spec).readCatalog("restarted");
      }
    } catch (error) {
      throw error instanceof StepFailure ? usage(error.message, error.evidence.hint ?? "") : error;
    }
  }

  [Symbol.dispose](): void {
    this.stop();
    this.folder[Symbol.dispose]();
  }

  #environmentOf(suite: Suite): FileEnvironment {
    return new FileEnvironment(this.#context.workspace, suite, "auto", {});
  }

  #suiteAt(path: string): Suite {
    const suite = found(this.folder.files.get(path), "file");
    if (suite instanceof Failure) throw suite;
    return suite;
  }

  /** A click allows only the command that stood beside it. */
  asShown({ path, runs }: ShownFile): Suite {
    const suite = this.#suiteAt(path);
    if (JSON.stringify(this.#whatRuns(suite)) === JSON.stringify(runs)) return suite;
    throw usage(`${path} now names another server, so nothing ran.`, "Read it, and try again.");
  }

  #whatRuns(suite: Suite): string[] {
    const { trace, redact } = this.#context.workspace;
    return whatRuns(suite, trace.secrets).map(redact);
  }

  /** Never rejects. */
  async #runFile(suite: Suite, tests: Test[], signal: AbortSignal): Promise<void> {
    const context = this.#context;
    const path = suite.yaml.file;
    const run = context.store.newId("test");
    const outcomes = this.#outcomes.getOrInsertComputed(path, () => new Map());
    const [due, chosen] = [this.#due.get(path)!, new Set(tests)];
    const eras = suite.protocol === "both" ? 2 : 1;
    this.#publish(path);
    try {
      signal.throwIfAborted();
      await using workspace = context.workspaceFor(run, { notice: () => {} }, signal);
      const results = runTests(workspace, [suite], { isChosen: (test) => chosen.has(test) });
      for (let count = 0;; count++) {
        // Each test has its own place on the timeline.
        const owner = count < tests.length * eras ? `${run}.${count % tests.length}` : run;
        const { done, value } = await context.owners.workFor(owner, () => results.next());
        if (done) break;
        if (value.isTeardown) {
          this.#failures.set(suite, context.failureData(asError(value.failure!)));
          continue;
        }
        const key = this.#keys.get(tests[count % tests.length]!)!;
        // With two eras, it goes to the end of those that wait.
        due.delete(key);
        if (outcomes.getOrInsert(key, { results: [], owner }).results.push(value) < eras) {
          due.add(key);
        }
        this.#publishSoon(path);
      }
    } catch (error) {
      if (!signal.aborted) this.#failures.set(suite, context.failureData(Failure.from(error)));
    }
    for (const key of signal.aborted ? due : []) {
      outcomes.getOrInsert(key, { results: [], owner: run }).isStopped = true;
    }
    this.#due.delete(path);
    this.#publish(path);
  }

  #onRead(): void {
    const [before, files] = [this.#shown, this.#shown = this.folder.files];
    for (const path of before.keys().filter((path) => !files.has(path))) {
      this.#outcomes.delete(path);
      this.#context.store.remove("testFiles", path);
    }
    for (const [path, suite] of files) {
      if (before.get(path) === suite) continue;
      if (!(suite instanceof Failure)) this.#matchOutcomes(path, suite);
      this.#publish(path);
    }
  }

  #matchOutcomes(path: string, { tests, yaml: _, ...settings }: Suite): void {
    const digest = (value: unknown): string =>
      createHash("sha256").update(JSON.stringify(value)).digest("base64");
    const [shared, keys, counts] = [digest(settings), new Set<string>(), new Map<string, number>()];
    for (const test of tests) {
      const said = digest([shared, test]);
      counts.set(said, (counts.get(said) ?? 0) + 1);
      this.#keys.set(test, `${said}${counts.get(said)}`);
      keys.add(this.#keys.get(test)!);
    }
    const outcomes = this.#outcomes.get(path);
    for (const key of outcomes?.keys() ?? []) if (!keys.has(key)) outcomes!.delete(key);
  }

  #viewOf(path: string, test: Test, running: string | undefined): TestView {
    const key = this.#keys.get(test)!;
    const { results = [], owner, isStopped } = this.#outcomes.get(path)?.get(key) ?? {};
    const worst = (["failed", "passed", "skipped"] as const)
      .flatMap((wanted) => results.filter(({ status }) => status === wanted))[0];
    const waiting = key === running ? "running" : "waiting";
    return {
      name: oneLine(test.name, LINE_LENGTH),
      state: this.#due.get(path)?.has(key) ? waiting : isStopped ? "stopped" : worst?.status,
      ms: worst && results.reduce((sum, { ms }) => sum + ms, 0),
      reason: worst?.reason && oneLine(worst.reason, LINE_LENGTH),
      owner: worst && owner,
    };
  }

  /** A view costs as much as the file has tests, so it is not made for each result. */
  #publishSoon(path: string): void {
    if (this.#outdated.has(path)) return;
    this.#outdated.add(path);
    after(PUBLISH_MS, () => (this.#outdated.delete(path), this.#publish(path)));
  }

  #publish(path: string): void {
    const context = this.#context;
    const suite = this.folder.files.get(path);
    if (!suite) return;
    const isFirst = this.#due.keys().next().value === path;
    const running = isFirst ? this.#due.get(path)!.values().next().value : undefined;
    const view: Omit<TestFileView, "id" | "isRunning"> = suite instanceof Failure
      ? { runs: [], tests: [], failure: context.failureData(suite) }
      : {
        runs: this.#whatRuns(suite),
        tests: suite.tests.map((test) => this.#viewOf(path, test, running)),
        failure: this.#failures.get(suite),
      };
    context.store.set("testFiles", { id: path, isRunning: this.#due.has(path), ...view });
  }
}
