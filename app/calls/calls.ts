/** Using what a server offers by its name, with arguments as a person writes them. */
import {
  entriesOf,
  type Entry,
  inputSchemaOf,
  type Listings,
  ownNameOf,
  promptSchemaOf,
  type ToolInfo,
} from "../../client/catalog.ts";
import type { RequestOptions } from "../../client/operation.ts";
import { outputProblem } from "../../client/output-problem.ts";
import type { Session } from "../../client/session.ts";
import { StderrDuring } from "../../client/stderr-during.ts";
import { Failure } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { createdTask } from "../../protocol/tasks.ts";
import { assign, type Assignment } from "../../schema/coerce.ts";
import { didYouMean } from "../../schema/nearest.ts";
import { describeViolations, validateTyped } from "../../schema/validate.ts";
import type { OnSkipped } from "../../schema/violation.ts";
import { argumentAdvice } from "./argument-advice.ts";
import { targetAdvice } from "../targets/target-advice.ts";

export interface GivenArguments {
  whole?: JsonObject;
  /** Typed by the schema, and added to `whole`. */
  assignments?: Assignment[];
  /** False sends any arguments, under any name. */
  validate?: boolean;
}

export interface ToolCall {
  tool: ToolInfo;
  arguments: JsonObject;
  result: JsonObject;
  /** How the result breaks the tool's output schema, if it does. */
  outputProblem?: string;
  /** What the server wrote on its stderr during the call. It is not yet redacted. */
  stderr: string[];
}

export async function argumentsFor(
  name: string,
  schema: JsonObject,
  given: GivenArguments,
  onSkipped?: OnSkipped,
): Promise<JsonObject> {
  const values = assign(schema, given.assignments ?? [], given.whole ?? {});
  const violations = given.validate === false ? [] : await validateTyped(schema, values, onSkipped);
  if (violations.length === 0) return values;
  throw new Failure("usage", `Bad arguments for ${name}: ${describeViolations(violations)}.`, {
    hint: `${
      argumentAdvice(name, schema, violations)
    } To send the arguments anyway, add --no-validate.`,
  });
}

/** The item called `name`. A near miss is suggested, never run. */
function pick<Item extends { name: string }>(noun: string, name: string, items: Item[]): Item {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  throw new Failure(
    "usage",
    `The server has no ${noun} called ${name}.${didYouMean(name, items.map((item) => item.name))}`,
    {
      hint: targetAdvice([name]) ?? "Run mcplab inspect to see what it offers.",
    },
  );
}

/** A resource goes by its URI and by its name. */
export function findItem(listings: Partial<Listings>, name: string): Entry {
  const entries = entriesOf(listings);
  const byName = entries.map((entry) => ({ ...entry, name: ownNameOf(entry.item) ?? entry.name }));
  return pick(listings.prompts ? "tool, prompt or resource" : "tool", name, [
    ...entries,
    ...byName,
  ]);
}

export async function findTool(
  session: Session,
  name: string,
  given: GivenArguments,
  options?: RequestOptions,
): Promise<ToolInfo> {
  const tools = await session.listTools(options);
  // Without validation, the server is left to say that it has no such tool.
  return pick("tool", name, given.validate === false ? [...tools, { name }] : tools);
}

export async function callTool(
  session: Session,
  name: string,
  given: GivenArguments = {},
  options?: RequestOptions,
): Promise<ToolCall> {
  const prepare = async (
    tool: ToolInfo,
  ): Promise<[ToolInfo, JsonObject]> => [
    tool,
    await argumentsFor(name, inputSchemaOf(tool), given, session.onSkipped(name, "input")),
  ];
  const remembered = await session.rememberedTool(name, options);
  // Arguments are refused only by a schema that has just been listed.
  const [tool, values] = remembered && await prepare(remembered).catch(() => undefined) ||
    await prepare(await findTool(session, name, given, options));
  return await sendCall(session, tool, values, options);
}

/** Calls a tool that has been listed, with arguments that are not checked again. */
export async function sendCall(
  session: Session,
  tool: ToolInfo,
  values: JsonObject,
  options?: RequestOptions,
): Promise<ToolCall> {
  using stderr = new StderrDuring(session);
  const result = await session.callTool(tool, values, options).catch(async (error) => {
    const lacksDetails = error instanceof Failure && error.details.length === 0 &&
      error.code !== "interrupted";
    if (lacksDetails) error.details.push(...await stderr.lines());
    throw error;
  });
  const problem = options?.isDetached && createdTask(result)
    ? undefined
    : await outputProblem(tool, result, session.onSkipped(tool.name, "output"));
  const lines = result.isError === true ? await stderr.lines() : stderr.soFar();
  return { tool, arguments: values, result, outputProblem: problem, stderr: lines };
}

export async function getPrompt(
  session: Session,
  name: string,
  given: GivenArguments = {},
  options?: RequestOptions,
): Promise<JsonObject> {
  const prompts = await session.list("prompts", options);
  const prompt = pick("prompt", name, given.validate === false ? [...prompts, { name }] : prompts);
  return await session.getPrompt(
    name,
    await argumentsFor(name, promptSchemaOf(prompt), given),
    options,
  );
}

/** Gives the resource now and after each update. Updates that come during a read become one. */
export async function* followResource(
  session: Session,
  uri: string,
  options?: RequestOptions,
): AsyncGenerator<JsonObject, never> {
  const { subscribe } = await import("../../client/subscription.ts");
  let changed = Promise.withResolvers<Failure | void>();
  let end: Failure | undefined;
  const { lost } = await subscribe(session, uri, () => changed.resolve(), options);
  lost.then((failure) => changed.resolve(end = failure));
  while (!end) {
    changed = Promise.withResolvers();
    yield await session.readResource(uri, options);
    await changed.promise;
  }
  throw end;
}
