import {
  formOf,
  preparedAnswer,
  type PreparedAnswers,
  valuesFor,
  webUrl,
} from "../../client/answers.ts";
import type { Elicit, Elicitation } from "../../client/handlers.ts";
import { Failure } from "../../failure.ts";
import { parametersOf } from "../../report/signature.ts";
import { didYouMean } from "../../schema/nearest.ts";
import { shapeOf } from "../../schema/shape.ts";
import type { Scope } from "../scope.ts";

function unanswered(question: Elicitation): Failure {
  const fields = parametersOf(formOf(question));
  const flags = fields.length > 0
    ? "--answer key=value (a key with ? may be left out)"
    : "--answer accept";
  return new Failure(
    "usage",
    `The server asks for input (an elicitation), and there is no terminal to answer on: ${question.message}`,
    {
      details: question.mode === "url"
        ? [question.url]
        : fields.map(({ name, type, description }) => `${name}: ${type}  ${description}`.trimEnd()),
      hint: `Answer with ${flags}, or refuse with --answer decline.`,
    },
  );
}

/** Answers from `prepared` where that is enough, and otherwise asks the user. */
export function elicitFrom(
  scope: Scope,
  server: string,
  prepared: PreparedAnswers = { fields: [] },
): Elicit {
  const asked = new Set<string>();
  // Only at the end is it known that no later question has the field.
  if (prepared.fields.length > 0) {
    scope.resources.defer(() => {
      for (const { key } of asked.size > 0 ? prepared.fields : []) {
        if (asked.has(key)) continue;
        scope.warn(
          `${server} did not ask for ${key}, so it was not sent.${didYouMean(key, asked)}`,
        );
      }
    });
  }
  return async (question, signal) => {
    if (prepared.fields.length > 0) {
      for (const key of shapeOf(formOf(question)).properties.keys()) asked.add(key);
    }
    const address = question.mode === "url" ? webUrl(question.url).href : undefined;
    const answer = await preparedAnswer(
      question,
      prepared,
      (what) => scope.warn(`In the elicitation form of ${server}, this was not checked: ${what}.`),
    );
    if (answer && address) {
      scope.notice(`${server} asks you to open ${address}: ${question.message}`);
    }
    if (answer) return answer;
    const { prompts } = scope.interaction;
    if (!prompts) throw unanswered(question);
    return await prompts.elicit(server, question, valuesFor(question, prepared), signal);
  };
}
