import { type Command, Option, type OptionValues } from "@commander-js/extra-typings";
import { dirname } from "node:path";
import { Failure } from "../failure.ts";
import { type JunitSuite, renderJunit } from "../report/junit.ts";
import { isFile } from "../system/file-info.ts";
import { checkWritable, isStream, replaceFile } from "../system/new-file.ts";
import { fileFailure, readTextFile } from "../system/text-file.ts";
import type { GithubOutput } from "./github.ts";
import type { Invocation } from "./invocation.ts";

export type ReportFlags = {
  junit?: string;
  /** Declared with the tracing flags. */
  force?: true;
};

export function withReportFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & ReportFlags> {
  return command.option(
    "--junit <file>",
    "also write the result as JUnit XML",
  ) as unknown as Command<Args, Flags & ReportFlags>;
}

const EMPTY_OR_A_REPORT = /^\s*(?:$|(?:<\?xml[^>]*>\s*)?<testsuite)/;

const UNFINISHED: JunitSuite = {
  name: "mcplab",
  cases: [{
    name: "the run finishes",
    failure: { message: "The run did not finish.", detail: "Its output names the cause." },
  }],
};

function holdsOtherData(path: string): boolean {
  return isFile(path) && !isStream(path) &&
    !EMPTY_OR_A_REPORT.test(readTextFile(path));
}

/**
 * Gives the function that writes the report, which does nothing without `--junit`. Call this before
 * the work: a bad path then fails at once, and an earlier report cannot pass for this run's.
 */
export function openJunit({ junit: path, force }: ReportFlags): (suites: JunitSuite[]) => void {
  if (path === undefined) return () => {};
  // `--junit suite.yaml`, with the report's name forgotten, must not destroy the suite.
  const isOtherData = holdsOtherData(path);
  if (isOtherData && !force) {
    throw new Failure("usage", `${path} exists already, and is not a JUnit report.`, {
      hint: "Give --junit another name, or overwrite the file with --force.",
    });
  }
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw fileFailure("write", path, error);
  }
  const options = { overwrite: true };
  const write = (suites: JunitSuite[]): void => replaceFile(path, renderJunit(suites), options);
  if (isOtherData || isStream(path)) checkWritable(path, options);
  else write([UNFINISHED]);
  return write;
}

/** Under GitHub Actions, this gives what writes annotations and the step summary. Call it before the work. */
export async function openGithub({ workspace }: Invocation): Promise<GithubOutput | undefined> {
  if (workspace.settings.shell.GITHUB_ACTIONS !== "true") return undefined;
  return new (await import("./github.ts")).GithubOutput(workspace);
}

/** `grades` has the gravest first, which is the default. */
export function failOnOption<Grade extends string>(
  grades: readonly Grade[],
): Option<"--fail-on <severity>", undefined, Grade, undefined, false, Grade | "never"> {
  return new Option("--fail-on <severity>", "exit 1 on findings of this severity or higher")
    .choices([...grades, "never" as const]).default(grades[0]!);
}

/** The grades that make a run fail. */
export function failingGrades<Grade>(grades: readonly Grade[], failOn: Grade | "never"): Grade[] {
  return grades.slice(0, grades.indexOf(failOn as Grade) + 1);
}
