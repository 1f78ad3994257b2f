/** What reading and running a test file gives, as plain data. */
import { Failure, type FailureCode } from "../../failure.ts";
import type { Usage } from "../../trace/conversation.ts";
import type { TraceEvent } from "../../trace/event.ts";
import type { Coverage } from "./coverage.ts";
import type { Evaluation } from "./evaluation.ts";

/** Keys and indexes, from the top of a value down. */
export type Path = (string | number)[];

/** A stretch of one line of a file. Lines and columns count from 1. */
export interface SourcePosition {
  file: string;
  line: number;
  column: number;
  length: number;
  /** The whole line. */
  source: string;
}

/** A mistake in a test file. */
export interface Problem {
  message: string;
  hint?: string;
  place: SourcePosition;
}

/** Why a test failed. Nothing in it holds a secret. */
export interface TestFailure extends Problem {
  details: string[];
  /** The step that failed, from 1. Absent if the test failed before its first. */
  step?: number;
  /** Both are there if two values were compared, except `actual` for a missing field. */
  expected?: unknown;
  actual?: unknown;
  /** What happened during the step. Of a long step, only the start and the end. */
  wire: TraceEvent[];
  /** What the server wrote on stderr during the step. Much of it is shortened. */
  stderr: string[];
  /** Present if the test could not be run at all: its server or its model is not to be had. */
  code?: FailureCode;
}

/** What a model needed for the `ask` steps of a test. */
export interface Effort {
  /** The model's turns. */
  steps: number;
  /** The time of those steps, with their calls. */
  askMs: number;
  usage: Usage;
}

export interface RecordedRun {
  failure?: TestFailure;
  events: TraceEvent[];
}

/** A test with an `ask` step has a result for each model, and the effort of its judged runs together. */
export interface TestResult extends Partial<Effort> {
  name: string;
  file: string;
  line: number;
  /** The revision that was spoken, or the era that was asked for if none was. */
  protocol: string;
  status: "passed" | "failed" | "skipped";
  /** Why it was skipped. */
  reason?: string;
  ms: number;
  runs: number;
  passedRuns: number;
  /** The runs that failed because the provider did, or a server could not be reached. */
  unjudgedRuns?: number;
  model?: string;
  /** It stands for the file's teardown, which has a result only if it fails. */
  isTeardown?: true;
  recorded?: RecordedRun[];
  /** Of the first run that failed, even if enough others passed. */
  failure?: TestFailure;
}

export interface TestReport {
  passed: number;
  failed: number;
  skipped: number;
  tests: TestResult[];
  coverage?: Coverage;
  evaluation?: Evaluation;
}

/** For a caller that has no result to put it in. */
export function asError({ code = "refused", place, message, details, hint }: TestFailure): Failure {
  return new Failure(code, `${place.file}:${place.line}: ${message}`, { details, hint });
}

export function reportOf(tests: TestResult[]): TestReport {
  const count = (wanted: string): number => tests.filter(({ status }) => status === wanted).length;
  return { passed: count("passed"), failed: count("failed"), skipped: count("skipped"), tests };
}

interface Evidence
  extends Partial<Pick<TestFailure, "hint" | "details" | "expected" | "actual" | "code">> {
  /** The server reported an error or broke the protocol, whatever the step expects of a result. */
  kind?: "tool" | "protocol";
}

/** Thrown where the fault lies with a known part of the file. */
export class StepFailure extends Error {
  readonly at: Path;
  readonly evidence: Evidence;

  constructor(at: Path, message: string, evidence: Evidence = {}) {
    super(message);
    this.at = at;
    this.evidence = evidence;
  }
}
