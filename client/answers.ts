import type { ElicitResult } from "@modelcontextprotocol/client";
import { Failure, usage } from "../failure.ts";
import { type JsonObject, withDoubles } from "../protocol/json.ts";
import { assign, type Assignment } from "../schema/coerce.ts";
import { describeViolations, validate } from "../schema/validate.ts";
import type { OnSkipped } from "../schema/violation.ts";
import { shapeOf } from "../schema/shape.ts";
import type { Elicitation } from "./handlers.ts";

/** Answers that were given before any question was asked. */
export interface PreparedAnswers {
  action?: ElicitResult["action"];
  fields: Assignment[];
  /** Whole answers. Each question takes the first that is left, as it is. */
  inOrder?: ElicitResult[];
}

export function formOf(question: Elicitation): JsonObject {
  return question.mode === "url" ? {} : question.requestedSchema;
}

/** The prepared values that this form has a field for. Others may be for a later question. */
export function valuesFor(question: Elicitation, { fields }: PreparedAnswers): JsonObject {
  const form = formOf(question);
  const { properties } = shapeOf(form);
  return assign(form, fields.filter(({ key }) => properties.has(key)));
}

function defaultsOf(form: JsonObject): JsonObject {
  const fields = [...shapeOf(form).properties].map((
    [key, field],
  ) => [key, shapeOf(field, form).default]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

export function accepted(values: JsonObject): ElicitResult {
  return { action: "accept", content: withDoubles(values) as ElicitResult["content"] };
}

/** The prepared answer to a question, or `undefined` if it takes a person. */
export async function preparedAnswer(
  question: Elicitation,
  prepared: PreparedAnswers,
  onSkipped?: OnSkipped,
): Promise<ElicitResult | undefined> {
  const { action, inOrder } = prepared;
  if (inOrder?.length) return inOrder.shift();
  if (action && (action !== "accept" || question.mode === "url")) return { action };
  const given = valuesFor(question, prepared);
  if (!action && Object.keys(given).length === 0) return undefined;
  const form = formOf(question);
  const values = { ...defaultsOf(form), ...given };
  const violations = await validate(form, values, onSkipped);
  const wrong = violations.filter(({ path }) => path.split(".")[0]! in given || path in given);
  if (wrong.length > 0) {
    const message = `The answer does not match the elicitation's schema: ${
      describeViolations(wrong)
    }.`;
    throw usage(message, "Correct the answer.", [question.message]);
  }
  return shapeOf(form).required.every((name) => name in values) ? accepted(values) : undefined;
}

/** An address from a server that is safe to show as a link or to open. */
export function webUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && ["http:", "https:"].includes(url.protocol)) return url;
  const message = `The server asks to open ${text.slice(0, 200)}, which is not an http(s) address.`;
  throw new Failure("protocol", message, { hint: "Nothing was opened. It must be a web address." });
}
