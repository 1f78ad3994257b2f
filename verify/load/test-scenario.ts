/** A test as a scenario. Its steps are run and checked by the code that `mcplab test` uses. */
import type { PreparedAnswers } from "../../client/answers.ts";
import { elicitationHandler, type Sample, samplingHandler } from "../../client/handlers.ts";
import type { Step, Test } from "../test/format.ts";
import { StepAnswers } from "../test/questions.ts";
import { ROW, type Scope } from "../test/references.ts";
import {
  prepare,
  request,
  type RequestStep,
  type Servers,
  type StepContext,
} from "../test/requests.ts";
import { type Path, StepFailure } from "../test/result.ts";
import { runStep } from "../test/step.ts";
import { savedNamesIn } from "../test/suite.ts";
import { cycle, LEFT_OUT, type Scenario } from "./scenario.ts";

interface TestSetting extends Pick<StepContext, "signal" | "checkTool"> {
  /** One for each session. */
  servers: Servers[];
  variable: Scope["variable"];
  answers: PreparedAnswers;
  /** Replies to the sampling requests that a step does not. */
  sample?: Sample;
  rows: unknown[];
  /** What the file's setup has saved. */
  saved: Scope["saved"];
}

export function isAsked({ answers, samples, expect = {} }: Step): boolean {
  return (answers ?? samples) !== undefined || "questions" in expect;
}

function nameOf(step: RequestStep): string {
  if ("call" in step) return `call ${step.call}`;
  if ("list" in step) return `list ${step.list}`;
  return "read" in step ? `read ${step.read}` : `prompt ${step.prompt}`;
}

/** With those of its own setup and teardown. */
function placedSteps(test: Test, at: Path): [RequestStep, Path][] {
  return (["setup", "steps", "teardown"] as const).flatMap((key) =>
    (test[key] ?? []).map((
      step,
      index,
    ): [RequestStep, Path] => [step as RequestStep, [...at, key, index]])
  );
}

function scopeOf({ saved, variable }: TestSetting, row: unknown): Scope {
  const own = new Map(saved);
  return { saved: row === undefined ? own : own.set(ROW, row), variable };
}

/** Throws for a mistake that would fail every run: a name, or arguments with any row. It sends no step. */
export async function checkSteps(test: Test, at: Path, setting: TestSetting): Promise<void> {
  const { servers: [servers], signal, checkTool, rows } = setting;
  const known = new Set(setting.saved.keys());
  const isKnown = (value: unknown): boolean => savedNamesIn(value).every((name) => known.has(name));
  for (const [step, place] of placedSteps(test, at)) {
    const { expect: _expect, save = {}, answers: _answers, ...sent } = step;
    const checked = isKnown(sent) ? step : { ...step, with: {} };
    const usesRow = savedNamesIn(sent).includes(ROW);
    const checkedRows = !isKnown(nameOf(step)) ? [] : usesRow ? rows : [undefined];
    for (const [number, row] of checkedRows.entries()) {
      const scope = scopeOf(setting, row);
      try {
        await prepare(checked, { at: place, scope, servers: servers!, signal, checkTool });
      } catch (error) {
        if (!(error instanceof StepFailure)) throw error;
        // Arguments that need a saved value can be judged only in a run.
        if (checked !== step && error.at[place.length] === "with") break;
        if (usesRow) error.message = `With row ${number + 1} of the data: ${error.message}`;
        throw error;
      }
    }
    for (const name of Object.keys(save)) known.delete(name);
  }
}

export function testScenario(test: Test, at: Path, setting: TestSetting): Scenario {
  const { checkTool, answers, sample } = setting;
  const steps = placedSteps(test, at);
  const names = steps.map(([step]) => nameOf(step));
  const teardownFrom = steps.length - (test.teardown?.length ?? 0);
  const needs = steps.map(([step], index) => index < teardownFrom ? [] : savedNamesIn(step));
  // A teardown goes on after the run has been told to stop.
  const unending = new AbortController().signal;
  const nextRow = cycle(setting.rows);
  return {
    weight: test.weight ?? 1,
    steps: names.map((name, index) => ({
      name: names.indexOf(name) < index ? `${name} (step ${index + 1})` : name,
      test: test.name,
    })),
    teardownFrom,
    begin(session): ReturnType<Scenario["begin"]> {
      const scope = scopeOf(setting, nextRow());
      const servers = setting.servers[session]!;
      return async (index) => {
        const [step, at] = steps[index]!;
        if (!needs[index]!.every((name) => scope.saved.has(name))) return LEFT_OUT;
        const signal = index < teardownFrom ? setting.signal : unending;
        const stepAnswers = isAsked(step) ? new StepAnswers(step, at, scope, answers) : undefined;
        const handlers = stepAnswers && [
          elicitationHandler((asked) => stepAnswers.answer(asked)),
          samplingHandler((asked, signal) => stepAnswers.sample(asked, signal, sample)),
        ];
        const context = { at, scope, servers, signal, handlers, checkTool };
        for (const [name, value] of await runStep(step, context, stepAnswers, request)) {
          scope.saved.set(name, value);
        }
      };
    },
  };
}
