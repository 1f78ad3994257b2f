/** Writes annotations and the step summary under GitHub Actions. */
import { relative, resolve } from "node:path";
import type { Scope } from "../app/scope.ts";
import { messageOf } from "../failure.ts";
import { annotationLine, withoutCommands } from "../report/github.ts";
import {
  changesForGithub,
  findingsForGithub,
  type GithubReport,
  problemsForGithub,
  testsForGithub,
} from "../report/github-results.ts";
import { isFile } from "../system/file-info.ts";
import { isStream } from "../system/new-file.ts";
import { readTextFile } from "../system/text-file.ts";
import type { CheckResult } from "../verify/check/check.ts";
import type { ChangeSeverity } from "../verify/diff/change.ts";
import type { DiffResult } from "../verify/diff/diff.ts";
import type { Severity } from "../verify/finding.ts";
import type { Problem, TestReport } from "../verify/test/result.ts";
import { stderr, stdout, warn } from "./output.ts";

/** GitHub shows no more for a whole job. */
const MOST_ANNOTATIONS = 50;

/** The line of each item's name, as JSON, in a snapshot that is indented as `inspect --json` does it. */
function itemLines(path: string): Map<string, number> {
  const lines = isFile(path) && !isStream(path) ? readTextFile(path).split("\n") : [];
  const found = new Map<string, number>();
  lines.forEach((line, index) => {
    const name = /^ {6}"(?:name|uri|uriTemplate)": (".*"),?\r?$/.exec(line)?.[1];
    if (name) found.getOrInsert(name, index + 1);
  });
  return found;
}

export class GithubOutput {
  readonly #scope: Scope;

  /** From now on, no text of a server's or a model's can pass for a command to the runner. */
  constructor(scope: Scope) {
    this.#scope = scope;
    stdout.filter = stderr.filter = withoutCommands;
  }

  tests(report: TestReport, minCoverage?: number): void {
    this.#write(testsForGithub(report, minCoverage));
  }

  problems(problems: Problem[]): void {
    this.#write(problemsForGithub(this.#scope.trace.secrets.redactValue(problems)));
  }

  findings(result: CheckResult, failing: Severity[]): void {
    this.#write(findingsForGithub(result, failing));
  }

  /** A change is placed at its item in the new snapshot, or else in the old one. */
  changes(
    result: DiffResult,
    failing: ChangeSeverity[],
    paths: { old: string; now?: string },
  ): void {
    const snapshots = [paths.now ?? [], paths.old].flat().map((file) => ({
      file,
      lines: itemLines(file),
    }));
    this.#write(changesForGithub(result, failing, ({ item }) => {
      const name = JSON.stringify(item?.name ?? "");
      const snapshot = snapshots.find(({ lines }) => lines.has(name));
      return snapshot ? { file: snapshot.file, line: snapshot.lines.get(name) } : {};
    }));
  }

  /** The runner reads stderr too, so stdout keeps only the result. */
  #write({ annotations, summary }: GithubReport): void {
    const { GITHUB_WORKSPACE: root = ".", GITHUB_STEP_SUMMARY: path } = this.#scope.settings.shell;
    for (const annotation of annotations.slice(0, MOST_ANNOTATIONS)) {
      const file = annotation.file &&
        relative(root, resolve(annotation.file)).replaceAll("\\", "/");
      stderr.writeAsItIs(`${annotationLine({ ...annotation, file })}\n`);
    }
    try {
      if (path) Deno.writeTextFileSync(path, `\n${summary.join("\n\n")}\n`, { append: true });
    } catch (error) {
      warn(`The step summary could not be written: ${messageOf(error)}`);
    }
  }
}
