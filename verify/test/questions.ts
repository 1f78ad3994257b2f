import type { ElicitResult } from "@modelcontextprotocol/client";
import { formOf, preparedAnswer, type PreparedAnswers, webUrl } from "../../client/answers.ts";
import type { Elicitation, Sample } from "../../client/handlers.ts";
import { parseSampling, sampledResult, samplingText, textResult } from "../../client/sampling.ts";
import { Failure } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { shapeOf } from "../../schema/shape.ts";
import { choices, many, type Step } from "./format.ts";
import { fill, fillText, type Scope } from "./references.ts";
import { type Path, StepFailure } from "./result.ts";
import { typed } from "./unquoted.ts";

export const NO_SAMPLE = {
  message: "The server asked for sampling, and the step has no reply for it.",
  hint: "Write samples: TEXT, with a list if it asks more than once.",
};

/** Gives a step's answers to the server's questions, one each and in order. No person is asked. */
export class StepAnswers {
  readonly asked: string[] = [];
  /** Why a question got no answer, which explains whatever went wrong after it. */
  failure: StepFailure | undefined;
  readonly #answers: { given: ElicitResult["action"] | JsonObject; at: Path }[];
  readonly #samples: { given: string | { content: JsonObject | JsonObject[] }; at: Path }[];
  #answered = 0;
  #sampled = 0;
  readonly #scope: Scope;
  readonly #at: Path;
  readonly #spare: PreparedAnswers;

  /** `spare` is for the questions that the step has no answer to. */
  constructor({ answers, samples }: Step, at: Path, scope: Scope, spare: PreparedAnswers) {
    this.#answers = many(answers).map((given, index) => (
      { given, at: [...at, "answers", ...Array.isArray(answers) ? [index] : []] }
    ));
    this.#samples = many(samples).map((given, index) => (
      { given, at: [...at, "samples", ...Array.isArray(samples) ? [index] : []] }
    ));
    [this.#scope, this.#at, this.#spare] = [scope, at, spare];
  }

  async answer(question: Elicitation): Promise<ElicitResult> {
    this.asked.push(question.message);
    const next = this.#answers[this.#answered++];
    const at = next?.at ?? this.#at;
    const form = formOf(question);
    try {
      if (question.mode === "url") webUrl(question.url);
      const prepared = next ? this.#prepare(next.given, form, at) : this.#spare;
      const answer = await preparedAnswer(question, prepared);
      if (answer) return answer;
      const { required } = shapeOf(form);
      const fields = `{ ${required.map((name) => `${name}: …`).join(", ")} }`;
      throw new StepFailure(
        at,
        `The server asked a question that the step does not ${next ? "fully " : ""}answer.`,
        {
          details: [question.message],
          hint: `Write answers: ${required.length > 0 ? fields : "accept"}, or answers: decline.`,
        },
      );
    } catch (error) {
      throw this.#fail(error, at);
    }
  }

  /** `spare` is for the requests that the step has no reply to. */
  async sample(params: JsonObject, signal: AbortSignal, spare?: Sample): Promise<JsonObject> {
    const next = this.#samples[this.#sampled++];
    const at = next?.at ?? this.#at;
    const asked = parseSampling(params).messages.at(-1)?.content.map(samplingText).join("\n") ?? "";
    this.asked.push(asked);
    if (!next && spare) return await spare(params, signal);
    try {
      if (!next) {
        throw new StepFailure(at, NO_SAMPLE.message, { details: [asked], hint: NO_SAMPLE.hint });
      }
      if (typeof next.given === "string") return textResult(fillText(next.given, this.#scope, at));
      const content = typed(fill(next.given.content, this.#scope, at), {}, at, true);
      return sampledResult([content].flat() as JsonObject[]);
    } catch (error) {
      throw this.#fail(error, at);
    }
  }

  /** A server that stops asking before it acts must not pass. */
  checkAllAsked(): void {
    const idle = this.#answers[this.#answered] ?? this.#samples[this.#sampled];
    if (idle) {
      throw new StepFailure(idle.at, "The server did not ask the question that this answers.");
    }
  }

  #fail(error: unknown, at: Path): Failure {
    this.failure ??= error instanceof Failure
      ? new StepFailure(at, error.message, { details: error.details })
      : error as StepFailure;
    return new Failure("usage", this.failure.message);
  }

  #prepare(
    given: ElicitResult["action"] | JsonObject,
    form: JsonObject,
    at: Path,
  ): PreparedAnswers {
    if (typeof given === "string") return { action: given, fields: [] };
    const known = [...shapeOf(form).properties.keys()];
    const stray = Object.keys(given).find((key) => !known.includes(key));
    if (stray !== undefined) {
      const hint = known.length > 0 ? choices(stray, known) : "It has no fields: write accept.";
      throw new StepFailure([...at, stray], `The server's question has no field ${stray}.`, {
        hint,
      });
    }
    const values = typed(fill(given, this.#scope, at), form, at, false) as JsonObject;
    return {
      action: "accept",
      fields: Object.entries(values).map(([key, value]) => ({ key, value })),
    };
  }
}
