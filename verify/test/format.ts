/** The one description of a test file. It checks files, and editors get it as a JSON Schema. */
import { z } from "zod";
import { messageOf } from "../../failure.ts";
import { suggestion } from "../../schema/nearest.ts";
import { isNumber, type JsonObject } from "../../protocol/json.ts";
import { asText, asValue, isMapping } from "./unquoted.ts";
import { isOperator, type OperatorName } from "./match.ts";
import { fillText, isReference, SAVED_NAME } from "./references.ts";
import { regexOf } from "./regex.ts";
import type { Path } from "./result.ts";

/** The advice on a name that is none of `known`. */
export function choices(name: string, known: string[]): string {
  const guess = suggestion(name, known);
  return guess ? `Did you mean ${guess}?` : `Here there can be: ${known.join(", ")}.`;
}

/** The message of an unknown key carries the known ones, for `choices`. */
function mapping<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodPreprocess<z.ZodObject<Shape, z.core.$strict>> {
  const known = Object.keys(shape).join(" ");
  const error = ({ code }: { code?: string }) => code === "unrecognized_keys" ? known : undefined;
  return z.preprocess(asValue, z.strictObject(shape, { error }));
}

function listOf<Item extends z.ZodType>(item: Item): z.ZodPreprocess<z.ZodArray<Item>> {
  return z.preprocess(asValue, z.array(item).min(1));
}

function oneOrMore<Item extends z.ZodType>(
  item: Item,
): z.ZodUnion<readonly [Item, z.ZodPreprocess<z.ZodArray<Item>>]> {
  return z.union([item, listOf(item)]);
}

const word = z.preprocess(asText, z.string()).meta({ type: ["string", "number", "boolean"] });
const text = z.preprocess(asText, z.string().min(1)).meta({ type: ["string", "number"] });
const flag = z.preprocess(asValue, z.boolean());
const seconds = z.preprocess(asValue, z.number().positive().max(86_400));
const count = z.preprocess(asValue, z.int().positive());
const words = z.preprocess(asValue, z.record(z.string(), word));
/** Passed on untouched, since its values are typed later by a tool's schema. */
const fields = z.unknown().refine(isMapping, "must be a mapping of names to values")
  .meta({ type: "object" }) as z.ZodType<JsonObject>;

const bound = z.unknown()
  .refine((value) => isNumber(asValue(value)) || isReference(value), "must be a number")
  .meta({ type: ["number", "string"] });
const regex = text.superRefine((written, context) => {
  const anything = { get: () => "x" } as unknown as Map<string, unknown>;
  try {
    regexOf(
      written.includes("${")
        ? fillText(written, { saved: anything, variable: String }, [])
        : written,
    );
  } catch (error) {
    if (error instanceof SyntaxError) context.addIssue(`is wrong: ${messageOf(error)}`);
  }
});
const anyPattern = z.unknown().meta({ $ref: "#/definitions/pattern" });
const isEmpty = (value: unknown): boolean =>
  value === "" || Array.isArray(value) && value.length === 0;

const OPERANDS: Record<OperatorName, z.ZodType> = {
  $contains: anyPattern.refine((value) => !isEmpty(value), "is empty, so it would always pass")
    .describe("A part of the text, or an item of the list. Of several, all."),
  $matches: regex.describe("A regular expression. (?i) in front ignores case."),
  $length: anyPattern.refine(
    (value) => isMapping(value) || bound.safeParse(value).success,
    "must be a number",
  ).describe("The number of items or characters."),
  $exact: anyPattern.describe("No field may be left out, at any depth."),
  $each: anyPattern.describe("Holds for every item of the list."),
  $not: anyPattern.refine(
    (value) => !(isMapping(value) && Array.isArray(value.$contains) && value.$contains.length > 1),
    'of several $contains passes if any one is absent. For none of them, write $matches: "a|b"',
  ).describe("The value is there, and does not fit this."),
  $type: z.preprocess(
    (value) => value ?? "null",
    z.enum(["string", "number", "integer", "boolean", "array", "object", "null"]),
  ),
  $exists: flag.describe("Whether the field is there."),
  $gt: bound,
  $gte: bound,
  $lt: bound,
  $lte: bound,
};

function checkOperators(value: unknown, path: Path, context: z.RefinementCtx): void {
  if (!Array.isArray(value) && !isMapping(value)) return;
  for (const [key, item] of Object.entries(value)) {
    if (isOperator(key) && !Object.hasOwn(OPERANDS, key)) {
      const message = Object.keys(OPERANDS).join(" ");
      context.addIssue({ code: "unrecognized_keys", keys: [key], path, message });
    } else if (isOperator(key)) {
      for (const issue of OPERANDS[key as OperatorName].safeParse(item).error?.issues ?? []) {
        context.addIssue({ ...issue, path: [...path, key] });
      }
    }
    checkOperators(item, [...path, key], context);
  }
}

const pattern = (description: string) =>
  anyPattern.superRefine((value, context) => checkOperators(value, [], context)).optional()
    .describe(description);

const outcome = {
  result: pattern("A subset of the structured result, or else of the JSON in its text."),
  text: pattern("All the text of the result."),
};
const reply = {
  ...outcome,
  progress: pattern("The list of its progress notifications: progress, total and message."),
  logs: pattern("The list of the log messages during the step: level, logger and data."),
  error: z.union([
    z.preprocess(asValue, z.int()),
    z.preprocess(asValue, z.literal(true)),
    mapping({
      code: pattern("Its code."),
      message: pattern("Its message."),
      data: pattern("Its data."),
    }),
  ]).optional().describe("The server must answer with a JSON-RPC error: any, this code, or this."),
};
const questions = pattern(
  "The list of the messages with which the server asked for input or for sampling.",
);

const modelCall = z.union([
  text,
  mapping({
    call: text,
    with: pattern("A subset of its arguments."),
    ...outcome,
    isError: flag.optional(),
    ungrounded: pattern("The list of its arguments that the model made up."),
  }),
]);
const modelCalls = z.preprocess(asValue, z.array(modelCall));

const action = z.enum(["accept", "decline", "cancel"]);
const sample = z.union([
  word,
  mapping({
    content: z.union([fields, listOf(fields)]).describe("Content blocks, such as a tool_use."),
  }),
]);
const anyStep = {
  samples: oneOrMore(sample).optional().describe(
    "One reply for each sampling request of the server.",
  ),
  answers: z.union([action, fields, listOf(z.union([action, fields]))]).optional()
    .describe("One answer for each question of the server: its fields, accept, decline or cancel."),
  save: z.preprocess(
    asValue,
    z.record(
      z.string().regex(SAVED_NAME),
      z.union([text, mapping({ $matches: regex })]),
    ),
  ).optional().describe("Values for later steps: a path in the result, $, $text, or a $matches."),
  timeout: seconds.optional().describe("The seconds that the step may take."),
};
const withArguments = {
  with: fields.optional().describe("The arguments."),
  validate: flag.optional().describe("False sends a name or arguments that the catalog refuses."),
};
const agent = {
  allow: oneOrMore(text).optional().describe("Globs of the tools that a model may write with."),
  tools: oneOrMore(text).optional().describe("Globs of the tools that a model is offered."),
  system: text.optional().describe("Replaces the system prompt."),
  maxSteps: count.optional().describe("The model's turns for one question."),
};

const requestSteps = [
  mapping({
    call: text.describe("The tool to call."),
    ...withArguments,
    expect: mapping({
      ...reply,
      content: pattern("The list of content blocks."),
      isError: flag.optional().describe("True if the tool must report an error."),
      questions,
    }).optional(),
    ...anyStep,
  }),
  mapping({
    read: text.describe("The URI of the resource to read."),
    expect: mapping({ ...reply, contents: pattern("The list of contents."), questions }).optional(),
    ...anyStep,
  }),
  mapping({
    prompt: text.describe("The prompt to get."),
    ...withArguments,
    expect: mapping({ ...reply, messages: pattern("The list of messages."), questions }).optional(),
    ...anyStep,
  }),
  mapping({
    list: z.enum(["tools", "resources", "resourceTemplates", "prompts"]),
    expect: mapping({
      names: pattern("The list of their names or URIs, in any order."),
      result: pattern("A subset of the items, each under its name or URI."),
    }).optional(),
    ...anyStep,
  }),
] as const;

const step = z.union([
  ...requestSteps,
  mapping({
    ask: text.describe("A question for the model."),
    ...agent,
    expect: mapping({
      calls: z.union([
        modelCalls,
        mapping({ $exact: modelCalls }),
        mapping({ $contains: oneOrMore(modelCall) }),
      ])
        .optional().describe(
          "Calls in this order; $exact: and no others; $contains: in any order.",
        ),
      notCalled: oneOrMore(text).optional().describe("Globs of tools that it must not even try."),
      ungrounded: pattern("The list of the arguments that it made up. [] allows none."),
      answer: pattern("The model's answer."),
      stop: z.enum(["answer", "empty", "max-steps", "repeat"]).optional(),
      questions,
    }).optional(),
    ...anyStep,
  }),
]);

const server = z.union([
  text.describe(
    "a config entry, a module, a recording, or an example server: assets, release, kb or everything.",
  ),
  mapping({ url: text, headers: words.optional() }),
  mapping({
    command: oneOrMore(word),
    args: z.array(word).optional(),
    env: words.optional(),
    cwd: text.optional(),
  }),
  mapping({ name: text, config: text.describe("The config file that holds the entry.") }),
]);

const setupAndTeardown = {
  setup: listOf(z.union(requestSteps)).optional().describe("Steps that run first."),
  teardown: listOf(z.union(requestSteps)).optional()
    .describe("Steps that run last, even after a failure or Ctrl-C."),
};

const test = mapping({
  name: text,
  skip: z.union([flag, text]).optional().describe("True, or the reason to skip the test."),
  protocol: z.enum(["modern", "legacy"]).optional().describe(
    "Runs the test only with this protocol: modern is 2026-07-28, and legacy is an earlier version.",
  ),
  weight: z.preprocess(asValue, z.number().min(0).max(1e6)).optional()
    .describe("Its share of the runs under mcplab load. The default is 1, and 0 leaves it out."),
  ...agent,
  ...setupAndTeardown,
  steps: listOf(step),
});

export const SUITE = mapping({
  server: oneOrMore(server).optional().describe("Target flags override it."),
  protocol: z.enum(["auto", "modern", "legacy", "both"]).optional(),
  timeout: seconds.optional().describe("The seconds that a server may stay silent."),
  isolate: flag.optional().describe("True restarts the server for each test."),
  roots: oneOrMore(text).optional().describe("Folders to offer as roots."),
  data: text.optional()
    .describe("A CSV or JSON file for ${row.COLUMN}. test takes its first row, and load all."),
  provider: text.optional().describe("mock (the default), openai, a module or a recording."),
  model: text.optional(),
  ...agent,
  shared: z.unknown().optional().describe("Not read: a place for YAML anchors."),
  ...setupAndTeardown,
  tests: listOf(test),
});

export type Settings = z.infer<typeof SUITE>;
export type Server = z.infer<typeof server>;
export type Test = z.infer<typeof test>;
export type Step = z.infer<typeof step>;
export type AskStep = Extract<Step, { ask: string }>;
export type ListStep = Extract<Step, { list: string }>;
export type ModelCall = z.infer<typeof modelCall>;

export function many<Item>(value: Item | Item[] | undefined): Item[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

export function asksModel({ steps }: Test): boolean {
  return steps.some((step) => "ask" in step);
}

/** With those of its own setup and teardown. */
export function stepsOf({ setup = [], steps, teardown = [] }: Test): Step[] {
  return [...setup, ...steps, ...teardown];
}

/** With those of every setup and teardown. */
export function stepsIn({ setup = [], tests, teardown = [] }: Settings): Step[] {
  return [...setup, ...tests.flatMap(stepsOf), ...teardown];
}

export function hasTeardown(settings: Settings): boolean {
  return [settings, ...settings.tests].some(({ teardown }) => teardown);
}

export function expectsLogs({ expect = {} }: Step): boolean {
  return "logs" in expect;
}

/** Draft 7, which is what editors know best. */
export function editorSchema(): JsonObject {
  const derive = (schema: z.ZodType): JsonObject => z.toJSONSchema(schema, { target: "draft-7" });
  const self = { $ref: "#/definitions/pattern" };
  const { properties } = derive(z.object(OPERANDS));
  return {
    ...derive(SUITE),
    title: "mcplab test file",
    definitions: {
      pattern: {
        properties,
        patternProperties: { "^([^$]|\\$\\$|$)": self },
        additionalProperties: false,
        items: self,
      },
    },
  };
}
