/** What reading and running a test file gives, as plain data. */
import type { FailureCode } from "../../failure.ts";
import type { TraceEvent } from "../../trace/event.ts";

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

export interface TestResult {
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
  /** Of the first run that failed, even if enough others passed. */
  failure?: TestFailure;
}

export interface TestReport {
  passed: number;
  failed: number;
  skipped: number;
  tests: TestResult[];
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
