/** Finds test files and reads them. No test runs while any file has a mistake. */
import { resolve } from "node:path";
import { Failure } from "../../failure.ts";
import { textStyle } from "../../report/text-style.ts";
import { problemLines } from "../../report/tests.ts";
import { plural } from "../../report/text.ts";
import { isFile } from "../../system/file-info.ts";
import { foldersIn } from "../../system/folders.ts";
import { readTextFile } from "../../system/text-file.ts";
import type { Secrets } from "../../trace/secrets.ts";
import { redactPlace } from "../../verify/test/failure.ts";
import type { Problem } from "../../verify/test/result.ts";
import { parseSuite, type Suite } from "../../verify/test/suite.ts";

export const MAX_FILE_MB = 16;
export const TEST_FILE = /\.mcp\.ya?ml$/i;
const PROBLEMS_SHOWN = 10;
const WIDTH = 100;

function filesAt(path: string): string[] {
  if (isFile(path)) return [path];
  const files = [...foldersIn(path)].flatMap(([, names]) =>
    names.filter((name) => TEST_FILE.test(name))
  );
  if (files.length > 0) return files;
  throw new Failure(
    "usage",
    `No tests were found: ${path === "." ? "this folder" : path} has no *.mcp.yaml file.`,
    {
      hint: "Name a test file, or make one from a recording with mcplab test --from run.jsonl.",
    },
  );
}

/** The mistakes in test files, as one error. */
export class FileProblems extends Failure {
  problems: Problem[] = [];
}

export function fileProblems(problems: Problem[], secrets: Secrets): FileProblems {
  const style = textStyle(false, WIDTH);
  const lines = problems.slice(0, PROBLEMS_SHOWN).flatMap((problem, index) => {
    const [cause, excerpt] = problemLines({
      ...problem,
      place: redactPlace(problem.place, secrets),
    }, style);
    return [
      ...index > 0 ? [""] : [],
      cause!,
      excerpt!,
      ...problems.length > 1 && problem.hint ? [problem.hint] : [],
    ];
  });
  const [message, ...details] = lines;
  const hint = problems.length > 1
    ? `Correct the ${plural(problems.length, "mistake")}.`
    : problems[0]!.hint;
  const failure = new FileProblems("usage", message!, {
    details,
    hint: hint ?? "Correct the file at that line.",
  });
  failure.problems = problems.map((one) => ({ ...one, place: redactPlace(one.place, secrets) }));
  return failure;
}

export function loadSuites(paths: string[], secrets: Secrets): Suite[] {
  const files = new Map(paths.flatMap(filesAt).map((file) => [resolve(file), file]));
  const parsed = [...files.values()].map((file) =>
    parseSuite(file, readTextFile(file, MAX_FILE_MB))
  );
  const problems = parsed.filter(Array.isArray).flat();
  if (problems.length > 0) throw fileProblems(problems, secrets);
  return parsed as Suite[];
}
