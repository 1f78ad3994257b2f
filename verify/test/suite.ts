/** From a test file's text to its tests, or to its mistakes with their places. */
import type { z } from "zod";
import { isMapping } from "./unquoted.ts";
import { choices, type Settings, type Step, SUITE } from "./format.ts";
import { isOperator } from "./match.ts";
import { namesIn, ROW } from "./references.ts";
import { type Path, type Problem, StepFailure } from "./result.ts";
import { YamlFault, YamlFile } from "./yaml.ts";

type Issue = z.core.$ZodIssue;

export interface Suite extends Settings {
  yaml: YamlFile;
}

const EXAMPLE = 'A file has "tests:", each with "name:" and "steps:". See mcplab test --help.';
const WITH_ERROR = ["error", "questions", "progress", "logs"];
const NOUNS: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "a mapping",
  record: "a mapping",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
};

function entryAt(value: unknown, path: Path): unknown {
  return path.reduce((parent, key) => (parent as Record<string, unknown>)?.[key], value);
}

/** What the value as a whole would have had to be, if that is the issue. */
function wanted(issue: Issue): string[] | undefined {
  if (issue.path.length > 0) return undefined;
  if (issue.code === "invalid_type") return [NOUNS[issue.expected] ?? issue.expected];
  if (issue.code === "invalid_value") return issue.values.map(String);
  if (issue.code === "custom" && /^must be a mapping/.test(issue.message)) return [NOUNS.object!];
  if (issue.code !== "invalid_union") return undefined;
  const each = issue.errors.map(([first]) => wanted(first!));
  return each.every(Boolean) ? [...new Set((each as string[][]).flat())] : undefined;
}

function explain(issues: Issue[], outer: Path, yaml: YamlFile): Problem[] {
  // A key that is missing is most often the one that is misspelt.
  const hasUnknown = new Set(
    issues.flatMap(({ code, path }) => code === "unrecognized_keys" ? [path.join()] : []),
  );
  return issues.flatMap((issue): Problem[] => {
    const path = [...outer, ...issue.path as Path];
    const last = path.at(-1);
    const name = typeof last === "number" ? `An item of ${path.at(-2)}` : last ?? "The file";
    const problem = (
      message: string,
      hint?: string,
    ): Problem[] => [{ message, hint, place: yaml.placeOf(path) }];
    if (issue.code === "unrecognized_keys") {
      return issue.keys.map((key) => ({
        message: `Unknown ${isOperator(key) ? "operator" : "key"} ${key}.`,
        hint: choices(key, issue.message.split(" ")) +
          (issue.message.includes("$matches $") ? ` For a field of that name, write $${key}.` : ""),
        place: yaml.placeOf([...path, key], true),
      }));
    }
    if (entryAt(yaml.value, path) === undefined) {
      return hasUnknown.has(issue.path.slice(0, -1).join())
        ? []
        : problem(`${name} is missing.`, EXAMPLE);
    }
    const forms = wanted({ ...issue, path: [] });
    if (forms) {
      return problem(
        `${name} must be ${forms.join(" or ")}.`,
        last === undefined ? EXAMPLE : undefined,
      );
    }
    if (issue.code === "invalid_union") return explainUnion(issue.errors, path, yaml);
    if (issue.code === "invalid_key") {
      return problem(`${name} cannot name a value.`, "Use letters, digits, _ and -.");
    }
    if (issue.code === "too_small") {
      return problem(
        `${name} ${
          /string|array/.test(issue.origin)
            ? "is empty"
            : issue.inclusive
            ? "must be 0 or more"
            : "must be above 0"
        }.`,
      );
    }
    return problem(
      `${name} ${issue.code === "too_big" ? `must be at most ${issue.maximum}` : issue.message}.`,
    );
  });
}

/** Speaks of the form that was most likely meant: the one whose leading key is there. */
function explainUnion(branches: Issue[][], path: Path, yaml: YamlFile): Problem[] {
  const value = entryAt(yaml.value, path);
  const flat = (issues: Issue[]): Issue[][] =>
    issues[0]!.code === "invalid_union" && issues[0]!.path.length === 0
      ? issues[0]!.errors.flatMap(flat)
      : [issues];
  const lacking = (issues: Issue[]): string[] =>
    issues.filter((one) => one.path.length === 1 && entryAt(value, one.path as Path) === undefined)
      .map((one) => String(one.path[0]));
  const forms = branches.flatMap(flat).filter(([first]) => !wanted(first!));
  const meant = forms.find((issues) => lacking(issues).length === 0);
  if (meant || forms.length === 1) return explain(meant ?? forms[0]!, path, yaml);
  const leads = forms.map((issues) => lacking(issues)[0]!);
  const unknown = Object.keys(value as object).find((key) =>
    forms.every((issues) => issues.some((one) => "keys" in one && one.keys.includes(key)))
  );
  const message = `One of ${leads.join(", ")} is missing here.`;
  if (!unknown) return [{ message, place: yaml.placeOf(path) }];
  const place = yaml.placeOf([...path, unknown], true);
  return [{ message: `Unknown key ${unknown}.`, hint: choices(unknown, leads), place }];
}

/** The texts that may hold a reference, each with its place. */
export function* textsIn(value: unknown, at: Path): Generator<[string, Path]> {
  if (typeof value === "string" && value.includes("${")) yield [value, at];
  if (!Array.isArray(value) && !isMapping(value)) return;
  for (const [key, item] of Object.entries(value)) yield* textsIn(item, [...at, key]);
}

/** The saved values that `value` needs. */
export function savedNamesIn(value: unknown): string[] {
  return [...textsIn(value, [])].flatMap(([text, at]) => namesIn(text, at));
}

function* undefinedNames(value: unknown, at: Path, saved: Set<string>): Generator<StepFailure> {
  for (const [text, path] of textsIn(value, at)) {
    try {
      const name = namesIn(text, path).find((name) => !saved.has(name));
      if (name === undefined) continue;
      const hint = name === ROW
        ? "For the rows of a data file, add data: FILE at the top."
        : saved.size > 0
        ? choices(name, [...saved])
        : `A value is saved within its test, or by the setup. For a variable, write \${env:${name}}.`;
      yield new StepFailure(path, `No earlier step of the test saves ${name}.`, { hint });
    } catch (error) {
      yield error as StepFailure;
    }
  }
}

function* contradictions({ expect = {}, save }: Step, at: Path): Generator<StepFailure> {
  if (!("error" in expect)) return;
  const other = Object.keys(expect).find((key) => !WITH_ERROR.includes(key));
  const hint = "A JSON-RPC error has no result. A tool's own error is isError: true.";
  if (other) {
    yield new StepFailure([...at, "expect", other], `${other} cannot go with error.`, { hint });
  }
  if (save) yield new StepFailure([...at, "save"], "save cannot go with error.", { hint });
}

/** Adds what the steps save to `saved`. */
function* mistakesInSteps(
  steps: Step[] = [],
  list: Path,
  saved: Set<string>,
): Generator<StepFailure> {
  for (const [index, step] of steps.entries()) {
    const at = [...list, index];
    yield* undefinedNames(step, at, saved);
    yield* contradictions(step, at);
    for (const name of Object.keys(step.save ?? {})) saved.add(name);
  }
}

/** The mistakes that the shape of a file does not show. */
function* mistakesInMeaning(
  { tests, setup, teardown, shared: _, ...settings }: Settings,
): Generator<StepFailure> {
  yield* undefinedNames(settings, [], new Set());
  if (settings.model && (settings.provider ?? "mock") === "mock") {
    yield new StepFailure(["model"], "The mock provider has no models.", {
      hint: "Add provider: openai.",
    });
  }
  const forAll = new Set(settings.data === undefined ? [] : [ROW]);
  yield* mistakesInSteps(setup, ["setup"], forAll);
  for (const [index, test] of tests.entries()) {
    const { setup, steps, teardown, name: _name, skip: _skip, ...own } = test;
    const saved = new Set(forAll);
    yield* undefinedNames(own, ["tests", index], saved);
    for (const [key, list] of Object.entries({ setup, steps, teardown })) {
      yield* mistakesInSteps(list, ["tests", index, key], saved);
    }
  }
  yield* mistakesInSteps(teardown, ["teardown"], forAll);
}

export function problemOf(
  { at, message, evidence: { hint } }: StepFailure,
  yaml: YamlFile,
): Problem {
  return { message, hint, place: yaml.placeOf(at) };
}

/** Gives the suite, or at least one problem. */
export function parseSuite(file: string, text: string): Suite | Problem[] {
  let yaml: YamlFile;
  try {
    yaml = new YamlFile(file, text);
  } catch (error) {
    if (error instanceof YamlFault) return [error.problem];
    throw error;
  }
  if (yaml.value === undefined) {
    return [{ message: "The file is empty.", hint: EXAMPLE, place: yaml.placeOf([]) }];
  }
  const { data, error } = SUITE.safeParse(yaml.value);
  const problems = data
    ? [...mistakesInMeaning(data)].map((miss) => problemOf(miss, yaml))
    : explain(error.issues, [], yaml);
  if (data && problems.length === 0) return { ...data, yaml };
  return problems.sort((a, b) => a.place.line - b.place.line);
}
