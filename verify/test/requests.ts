/** The steps that are one request: `call`, `read`, `prompt` and `list`. */
import { type OfferedTool, openToolbox } from "../../agent/toolbox.ts";
import { inputSchemaOf, type PromptInfo, promptSchemaOf } from "../../client/catalog.ts";
import { outputProblem } from "../../client/output-problem.ts";
import { RpcFailure } from "../../client/failures.ts";
import type { Handler } from "../../client/handlers.ts";
import type { Session } from "../../client/session.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { editDistance, suggestion } from "../../schema/nearest.ts";
import { describeViolations, validateTyped } from "../../schema/validate.ts";
import type { OnSkipped } from "../../schema/violation.ts";
import type { AskStep, ListStep, Step } from "./format.ts";
import { listFacts } from "./listing.ts";
import { StepNotifications } from "./notifications.ts";
import { type Facts, factsOf } from "./outcome.ts";
import { fill, fillText, type Scope } from "./references.ts";
import { type Path, StepFailure } from "./result.ts";
import { typed } from "./unquoted.ts";

export type RequestStep = Exclude<Step, AskStep>;
type Named = Exclude<RequestStep, { read: string } | ListStep>;

export interface StepContext {
  at: Path;
  scope: Scope;
  servers: Servers;
  signal: AbortSignal;
  /** They answer for this step's request alone, where several steps run at once. */
  handlers?: Handler[];
  /** Hears the notifications about this step's request. */
  onNotification?(method: string, params: JsonObject): void;
  /** Hears of each call of a tool that a server lists. */
  onCall?(server: Session, tool: string): void;
  /** Throws for a tool that must not be called. */
  checkTool?(tool: Pick<OfferedTool, "info" | "server">): void;
}

const ANYTHING = { type: "object", additionalProperties: true };
const ANY_TEXT = { type: "object", additionalProperties: { type: "string" } };

/** The servers of a file, with their tools listed once and not for each step. */
export class Servers {
  readonly all: Session[];
  #tools: Map<string, OfferedTool> | undefined;
  #prompts: PromptInfo[][] | undefined;
  readonly #listsOnce: boolean;

  /** With `listsOnce`, no later step adds a request for a list to its own. */
  constructor(all: Session[], { listsOnce = false }: { listsOnce?: boolean } = {}) {
    this.all = all;
    this.#listsOnce = listsOnce;
  }

  forgetTools(): void {
    this.#tools = undefined;
  }

  /** By the servers' own names. A name that two of them share goes by `SERVER__NAME`. */
  async tools(wanted: string, signal: AbortSignal): Promise<Map<string, OfferedTool>> {
    if (this.#tools && (this.#listsOnce || this.#tools.has(wanted))) return this.#tools;
    const tools = [...(await openToolbox(this.all, [], signal)).values()];
    return this.#tools = new Map(
      [...Map.groupBy(tools, ({ info }) => info.name)].flatMap(([name, twins]) =>
        twins.map((
          tool,
        ) => [twins.every(({ server }) => server === tool.server) ? name : tool.spec.name, tool])
      ),
    );
  }

  /** One list for each server. */
  async prompts(signal: AbortSignal): Promise<PromptInfo[][]> {
    if (this.#prompts && this.#listsOnce) return this.#prompts;
    return this.#prompts = await Promise.all(
      this.all.map((server) => server.list("prompts", { signal })),
    );
  }

  offering(capability: string): Session {
    return this.all.find(({ capabilities }) => capabilities[capability]) ?? this.all[0]!;
  }
}

export function unknownName(
  noun: string,
  name: string,
  known: Iterable<string>,
  at: Path,
): StepFailure {
  const guess = suggestion(name, known);
  return new StepFailure(at, `The server has no ${noun} called ${name}.`, {
    hint: guess ? `Did you mean ${guess}?` : "Run mcplab inspect to see what it offers.",
  });
}

/** Such a name would get the error that a step expects, but for another reason. */
export function isNearMiss(name: string, known: string[]): boolean {
  return known.some((other) =>
    Math.abs(other.length - name.length) <= 2 && editDistance(name, other) <= 2
  );
}

function expectsFailure({ expect = {} }: Named): boolean {
  return expect.error !== undefined || "isError" in expect && expect.isError === true;
}

function checkName(step: Named, noun: string, name: string, known: string[], at: Path): void {
  if (step.validate === false || expectsFailure(step) && !isNearMiss(name, known)) return;
  const { message, evidence: { hint } } = unknownName(noun, name, known, at);
  throw new StepFailure(at, message, { hint: `${hint} With validate: false it is sent as it is.` });
}

async function argumentsOf(
  step: Named,
  schema: JsonObject,
  { at: outer, scope }: StepContext,
  onSkipped?: OnSkipped,
): Promise<JsonObject> {
  const at = [...outer, "with"];
  const asWritten = step.validate === undefined ? expectsFailure(step) : !step.validate;
  const values = typed(fill(step.with ?? {}, scope, at), schema, at, asWritten) as JsonObject;
  const violations = asWritten ? [] : await validateTyped(schema, values, onSkipped);
  if (violations.length === 0) return values;
  throw new StepFailure(
    [...at, ...violations[0]!.path.split(".")],
    `Bad arguments: ${describeViolations(violations)}.`,
    {
      hint:
        "Nothing was sent. To test bad input, expect isError or error, or write validate: false.",
    },
  );
}

export async function checkOutput(
  { info: tool, server }: Pick<OfferedTool, "info" | "server">,
  result: JsonObject,
  at: Path,
): Promise<void> {
  const problem = await outputProblem(tool, result, server.onSkipped?.(tool.name, "output"));
  if (!problem) return;
  throw new StepFailure(at, `The result of ${tool.name} breaks its output schema: ${problem}.`, {
    actual: result.structuredContent,
    kind: "protocol",
    hint: "Correct the tool's result or its schema.",
  });
}

/** Checks what can be checked beforehand, and gives the function that sends the request. */
export async function prepare(
  step: RequestStep,
  context: StepContext,
): Promise<() => Promise<Facts>> {
  const { at, scope, servers, signal, handlers, onNotification } = context;
  const options = { signal, handlers, onNotification };
  if ("list" in step) return () => listFacts(step, servers.all, context);
  if ("read" in step) {
    const uri = fillText(step.read, scope, [...at, "read"]);
    return () => servers.offering("resources").readResource(uri, options).then(factsOf);
  }
  if ("prompt" in step) {
    const name = fillText(step.prompt, scope, [...at, "prompt"]);
    const lists = await servers.prompts(signal);
    const prompt = lists.flat().find((one) => one.name === name);
    if (!prompt) {
      checkName(step, "prompt", name, lists.flat().map((one) => one.name), [...at, "prompt"]);
    }
    const server = servers.all.find((_, index) => lists[index]!.includes(prompt!)) ??
      servers.offering("prompts");
    const values = await argumentsOf(step, prompt ? promptSchemaOf(prompt) : ANY_TEXT, context);
    return () => server.getPrompt(name, values, options).then(factsOf);
  }
  const name = fillText(step.call, scope, [...at, "call"]);
  const tools = await servers.tools(name, signal);
  if (!tools.has(name)) checkName(step, "tool", name, [...tools.keys()], [...at, "call"]);
  const { info, server } = tools.get(name) ??
    { info: { name, inputSchema: ANYTHING }, server: servers.offering("tools") };
  if (tools.has(name) || !expectsFailure(step)) context.checkTool?.({ info, server });
  const values = await argumentsOf(
    step,
    inputSchemaOf(info),
    context,
    server.onSkipped?.(info.name, "input"),
  );
  return async () => {
    if (tools.has(name)) context.onCall?.(server as Session, info.name);
    const result = await server.callTool(info, values, options);
    await checkOutput({ info, server }, result, [...at, "call"]);
    return factsOf(result, info);
  };
}

/** Gives the facts, and the part of `expect` that is still to be held against them. */
export function request(step: RequestStep, context: StepContext): Promise<[Facts, JsonObject]> {
  const { expect = {} } = step;
  return ("progress" in expect || "logs" in expect ? notifiedOutcome : outcome)(step, context);
}

async function notifiedOutcome(
  step: RequestStep,
  context: StepContext,
): Promise<[Facts, JsonObject]> {
  using heard = new StepNotifications(context.servers);
  const [facts, expect] = await outcome(step, { ...context, onNotification: heard.onOwn });
  return [{ ...facts, ...await heard.facts("logs" in expect) }, expect];
}

async function outcome(step: RequestStep, context: StepContext): Promise<[Facts, JsonObject]> {
  const { error: wanted, ...expect }: JsonObject = step.expect ?? {};
  const at = [...context.at, "expect"];
  const send = await prepare(step, context);
  let facts: Facts;
  try {
    facts = await send();
  } catch (failure) {
    if (!(failure instanceof RpcFailure)) throw failure;
    if (wanted === undefined) {
      const hint = `If that is right, expect error: ${failure.error.code}.`;
      throw new StepFailure(context.at, failure.message, {
        details: failure.details,
        hint,
        kind: "protocol",
      });
    }
    const error = wanted === true ? {} : typeof wanted === "number" ? { code: wanted } : wanted;
    return [{ error: failure.error }, { ...expect, error }];
  }
  const actual = facts.result ?? facts.text;
  if (wanted !== undefined) {
    throw new StepFailure(
      [...at, "error"],
      "The server answered with a result, not a JSON-RPC error.",
      {
        actual,
        hint: facts.isError ? "It is the tool's own error: expect isError: true." : undefined,
      },
    );
  }
  const mustFail = expect.isError === true;
  if (facts.isError === mustFail) return [facts, expect];
  if (mustFail) {
    throw new StepFailure([...at, "isError"], "The tool reported no error.", { actual });
  }
  throw new StepFailure(context.at, "The tool reported an error.", {
    actual,
    kind: "tool",
    hint: "If that is right, expect isError: true.",
  });
}
