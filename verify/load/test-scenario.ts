/** A test as a scenario. Its steps are run and checked by the code that `mcplab test` uses. */
import type { PreparedAnswers } from "../../client/answers.ts";
import { elicitationHandler } from "../../client/handlers.ts";
import type { Test } from "../test/format.ts";
import { Interview } from "../test/questions.ts";
import { namesIn, ROW, savedAtStart, type Scope } from "../test/references.ts";
import {
  prepare,
  request,
  type RequestStep,
  type Servers,
  type StepContext,
} from "../test/requests.ts";
import { type Path, StepFailure } from "../test/result.ts";
import { runStep } from "../test/step.ts";
import { textsIn } from "../test/suite.ts";
import { cycle, type Scenario } from "./scenario.ts";

export interface TestSetting extends Pick<StepContext, "signal" | "checkTool"> {
  /** One for each session. */
  servers: Servers[];
  variable: Scope["variable"];
  answers: PreparedAnswers;
  rows: unknown[];
}

export function isAsked({ answers, expect }: RequestStep): boolean {
  return answers !== undefined || expect?.questions !== undefined;
}

function nameOf(step: RequestStep): string {
  if ("call" in step) return `call ${step.call}`;
  return "read" in step ? `read ${step.read}` : `prompt ${step.prompt}`;
}

function savedNamesIn(value: unknown): string[] {
  return [...textsIn(value, [])].flatMap(([text, at]) => namesIn(text, at));
}

/** Throws for a mistake that would fail every run: a name, or arguments with any row. It sends no step. */
export async function checkSteps(test: Test, at: Path, setting: TestSetting): Promise<void> {
  const { servers: [servers], variable, signal, checkTool, rows } = setting;
  const known = new Set(rows.length > 0 ? [ROW] : []);
  const isKnown = (value: unknown): boolean => savedNamesIn(value).every((name) => known.has(name));
  for (const [index, step] of (test.steps as RequestStep[]).entries()) {
    const { expect: _expect, save = {}, answers: _answers, ...sent } = step;
    const checked = isKnown(sent) ? step : { ...step, with: {} };
    const usesRow = savedNamesIn(sent).includes(ROW);
    const place = [...at, "steps", index];
    for (const [number, row] of isKnown(nameOf(step)) ? (usesRow ? rows : [{}]).entries() : []) {
      const scope = { saved: savedAtStart(row), variable };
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
  const { variable, signal, checkTool, answers } = setting;
  const steps = test.steps as RequestStep[];
  const places = steps.map((_, index) => [...at, "steps", index]);
  const names = steps.map(nameOf);
  const nextRow = cycle(setting.rows);
  return {
    weight: test.weight ?? 1,
    steps: names.map((name, index) => ({
      name: names.indexOf(name) < index ? `${name} (step ${index + 1})` : name,
      test: test.name,
    })),
    begin(session): ReturnType<Scenario["begin"]> {
      const scope = { saved: savedAtStart(nextRow()), variable };
      const servers = setting.servers[session]!;
      return async (index) => {
        const [step, at] = [steps[index]!, places[index]!];
        const interview = isAsked(step) ? new Interview(step, at, scope, answers) : undefined;
        const handlers = interview && [elicitationHandler((asked) => interview.answer(asked))];
        const context = { at, scope, servers, signal, handlers, checkTool };
        for (const [name, value] of await runStep(step, context, interview, request)) {
          scope.saved.set(name, value);
        }
      };
    },
  };
}
