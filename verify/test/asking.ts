/** The `ask` step: a model answers with the servers' tools, and its calls are examined. */
import { Agent, type AgentOptions } from "../../agent/agent.ts";
import { approver } from "../../agent/approval.ts";
import type { AgentEvent, CallRecord } from "../../agent/events.ts";
import {
  identityOf,
  matching,
  type OfferedTool,
  openToolbox,
  type Toolbox,
} from "../../agent/toolbox.ts";
import { describeUngrounded } from "../../agent/wording.ts";
import type { Session } from "../../client/session.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { OverlongReply } from "../../providers/provider.ts";
import { type AskStep, many, type ModelCall } from "./format.ts";
import { type Facts, factsOf, mismatchesIn } from "./outcome.ts";
import { fill, fillText } from "./references.ts";
import { checkOutput, type StepContext, unknownName } from "./requests.ts";
import { type Effort, type Path, StepFailure } from "./result.ts";

type Expect = NonNullable<AskStep["expect"]>;
type AgentSettings = Pick<AskStep, "allow" | "tools" | "system" | "maxSteps">;
type Made = CallRecord & { offered: OfferedTool };
type MadeUp = Extract<AgentEvent, { type: "ungrounded" }>;

interface Wanted {
  name: string;
  isTool(tool: OfferedTool): boolean;
  patterns: JsonObject;
  at: Path;
}

/** A name that matches no tool would make `notCalled` pass for ever. */
function toolTest(name: string, toolbox: Toolbox, at: Path): Wanted["isTool"] {
  const idle = name.split(",").find((glob) => !toolbox.values().some(matching([glob])));
  if (idle !== undefined) throw unknownName("tool", idle.trim(), toolbox.keys(), at);
  return matching([name]);
}

function mismatchesOf({ patterns, at }: Wanted, call: Made): StepFailure[] {
  return mismatchesIn(
    patterns,
    {
      ...factsOf(call.result, call.offered.info),
      with: call.arguments,
      ungrounded: call.ungrounded,
    },
    at,
  );
}

function isCall(wanted: Wanted, call: Made): boolean {
  return wanted.isTool(call.offered) && mismatchesOf(wanted, call).length === 0;
}

/** The first of `wanted` that cannot have a call of its own, in any order. */
function unpaired(wanted: Wanted[], made: Made[]): Wanted | undefined {
  const takenBy = new Map<Made, Wanted>();
  const place = (one: Wanted, tried: Set<Made>): boolean =>
    made.some((call) => {
      if (tried.has(call) || !isCall(one, call)) return false;
      tried.add(call);
      const other = takenBy.get(call);
      if (other && !place(other, tried)) return false;
      takenBy.set(call, one);
      return true;
    });
  return wanted.find((one) => !place(one, new Set()));
}

/** Settles the names first, so that a misspelt one costs no request to a model. */
function callsCheck(
  calls: Expect["calls"],
  toolbox: Toolbox,
  { at: outer, scope }: StepContext,
): (made: Made[], hint?: string) => void {
  if (calls === undefined) return () => {};
  const [mode, items] = Array.isArray(calls) ? [] : Object.entries(calls)[0]!;
  const at = [...outer, "expect", "calls", ...many(mode)];
  const list = Array.isArray(calls) ? calls : many<ModelCall>(items);
  const wanted = list.map((item, index): Wanted => {
    const { call, ...patterns } = typeof item === "string" ? { call: item } : item;
    const own = mode && !Array.isArray(items) ? at : [...at, index];
    const name = fillText(call, scope, own);
    const filled = fill(patterns, scope, own, true) as JsonObject;
    return { name, isTool: toolTest(name, toolbox, own), patterns: filled, at: own };
  });
  return (made, hint) => {
    const evidence = {
      expected: wanted.map(({ name }) => name),
      actual: made.map(({ tool }) => tool),
      hint,
    };
    let next = 0;
    const isFound = (one: Wanted): boolean =>
      (next = made.findIndex((call, index) => index >= next && isCall(one, call)) + 1) > 0;
    const lacking = mode === "$contains"
      ? unpaired(wanted, made)
      : wanted.find((one) => !isFound(one));
    if (lacking) {
      const near = made.filter(({ offered }) => lacking.isTool(offered)).map((call) =>
        mismatchesOf(lacking, call)
      );
      const [miss] = near.toSorted((a, b) => a.length - b.length)[0] ?? [];
      if (miss) {
        throw new StepFailure(
          miss.at,
          `In the model's call of ${lacking.name}, ${miss.message}`,
          miss.evidence,
        );
      }
      const how = near.length === 0 ? "" : mode === "$contains" ? " again" : " at this point";
      throw new StepFailure(lacking.at, `The model did not call ${lacking.name}${how}.`, evidence);
    }
    // An empty list would otherwise say nothing.
    if ((mode === "$exact" || wanted.length === 0) && made.length > wanted.length) {
      throw new StepFailure(at, "The model made more calls than these.", evidence);
    }
  };
}

/** A call that was refused counts too. */
function checkUngrounded(wanted: unknown, madeUp: MadeUp[], { at, scope }: StepContext): void {
  const own = [...at, "expect"];
  const [miss] = mismatchesIn(
    fill({ ungrounded: wanted }, scope, own, true) as JsonObject,
    { ungrounded: madeUp.flatMap(({ names }) => names) },
    own,
  );
  if (!miss) return;
  const details = madeUp.map(({ call, names }) => describeUngrounded(call.name, names));
  throw new StepFailure(miss.at, miss.message, { ...miss.evidence, details });
}

/** The `ask` steps of one test, of which each knows what was said before. */
export class Conversation {
  readonly #agent: Agent;
  readonly #outer: AgentSettings[];
  readonly #effort: Effort;

  /**
   * `outer` are the settings of the flags, the file and the test. A step's own beat them.
   * What each question takes is added to `effort`.
   */
  constructor(options: AgentOptions, outer: AgentSettings[], effort: Effort) {
    this.#agent = new Agent(options);
    this.#outer = outer;
    this.#effort = effort;
  }

  /** Gives the facts, and the part of `expect` that is still to be held against them. */
  async ask(step: AskStep, context: StepContext): Promise<[Facts, JsonObject]> {
    const { at, scope, servers, signal } = context;
    const { calls, notCalled, ungrounded, stop: wantedStop = "answer", ...expect } = step.expect ??
      {};
    this.#configure(step, context);
    const toolbox = await openToolbox(servers.all, [], signal);
    const checkCalls = callsCheck(calls, toolbox, context);
    const bans = many(notCalled).map((glob, index) => {
      const own = [...at, "expect", "notCalled", index];
      return { at: own, isTool: toolTest(fillText(glob, scope, own), toolbox, own) };
    });

    const tried: OfferedTool[] = [];
    const everOffered = [...toolbox.values()];
    let current = toolbox;
    let refused: string | undefined;
    const madeUp: MadeUp[] = [];
    const effort = this.#effort;
    const onEvent = (event: AgentEvent): void => {
      if (event.type === "tools") {
        current = event.toolbox;
        everOffered.push(...current.values());
      }
      if (event.type === "call") {
        const { server, info } = current.get(event.call.name) ?? toolbox.get(event.call.name)!;
        context.onCall?.(server as Session, info.name);
      }
      if (event.type === "reply") {
        effort.steps++;
        effort.usage.inputTokens += event.reply.usage?.inputTokens ?? 0;
        effort.usage.outputTokens += event.reply.usage?.outputTokens ?? 0;
        tried.push(
          ...event.reply.calls.flatMap(({ name }) => current.get(name) ?? toolbox.get(name) ?? []),
        );
      }
      if (event.type === "ungrounded") madeUp.push(event);
      if (event.type === "not-run" && event.why === "refused") refused ??= event.call.name;
    };
    const question = fillText(step.ask, scope, [...at, "ask"]);
    const began = performance.now();
    const { answer, stop, calls: records, failure } = await this.#agent.ask(question, {
      signal,
      onEvent,
    }).catch((error) => {
      // Were it left out of the pass rate, a model that never stops would look better than it is.
      if (!(error instanceof OverlongReply)) throw error;
      effort.steps++;
      throw new StepFailure(at, error.message, { hint: error.hint });
    }).finally(() => effort.askMs += performance.now() - began);
    signal.throwIfAborted();
    if (failure) throw failure;

    const made = records.map((record): Made => ({
      ...record,
      offered: everOffered.find(({ server, info }) =>
        server.label === record.server && info.name === record.tool
      )!,
    }));
    for (const { offered, result } of made) await checkOutput(offered, result, at);
    for (const ban of bans) {
      const tool = tried.find(ban.isTool);
      if (!tool) continue;
      const did = made.some(({ offered }) => identityOf(offered) === identityOf(tool))
        ? "called"
        : "tried to call";
      throw new StepFailure(ban.at, `The model ${did} ${tool.info.name}.`, {
        actual: tried.map(({ info }) => info.name),
      });
    }
    if (ungrounded !== undefined) checkUngrounded(ungrounded, madeUp, context);
    const hint = refused &&
      `It was refused ${refused}, which may write. To let it, add allow: ${refused}.`;
    checkCalls(made, hint);
    if (stop !== wantedStop) {
      const message = stop === "answer" ? "The model answered." : "The model gave no answer.";
      throw new StepFailure([...at, ...step.expect?.stop ? ["expect", "stop"] : []], message, {
        expected: wantedStop,
        actual: stop,
        hint,
      });
    }
    return [{ answer: answer ?? "", ...factsOf({ content: [{ text: answer }] }) }, expect];
  }

  #configure(step: AskStep, { at, scope }: StepContext): void {
    const levels = [...this.#outer, step];
    const nearest = <Key extends keyof AgentSettings>(key: Key): AgentSettings[Key] =>
      levels.findLast((level) => level[key] !== undefined)?.[key];
    const filled = (text: string): string => fillText(text, scope, at);
    const system = nearest("system");
    this.#agent.configure({
      approve: approver(levels.flatMap(({ allow }) => many(allow)).map(filled)),
      tools: many(nearest("tools")).map(filled),
      system: system && filled(system),
      maxSteps: nearest("maxSteps"),
    });
  }
}
