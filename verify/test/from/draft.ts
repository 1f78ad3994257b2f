/** The tests that repeat a recording. */
import { DEFAULT_MAX_STEPS } from "../../../agent/agent.ts";
import { DEFAULT_SYSTEM } from "../../../agent/instructions.ts";
import {
  inputSchemaOf,
  isReadOnly,
  type Listings,
  promptSchemaOf,
  type ToolInfo,
} from "../../../client/catalog.ts";
import { contentOf } from "../../../client/content.ts";
import { outputProblem } from "../../../client/output-problem.ts";
import { SAMPLING } from "../../../client/handlers.ts";
import { isObject, type JsonObject, tryParseJson } from "../../../protocol/json.ts";
import { prefixClashes } from "../../../protocol/names.ts";
import { validateTyped } from "../../../schema/validate.ts";
import type { TracedRequest } from "../../../trace/requests.ts";
import { factsOf } from "../outcome.ts";
import { escapeText } from "../references.ts";
import { isNearMiss } from "../requests.ts";
import type { RecordedActivity, Turn } from "./activity.ts";
import type { Draft, Values } from "./values.ts";

const LONGEST_NAME = 80;

function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

function subjectOf({ params }: TracedRequest): string {
  return String(params.name ?? params.uri);
}

export class Drafter {
  /** What a reader must know before trusting the file. */
  readonly warnings: Set<string> = new Set();
  readonly #values: Values;
  readonly #activity: RecordedActivity;
  readonly #toolName: (server: string, name: string) => string;
  readonly #writers = new Set<string>();
  /** What each server listed, by the kind and the server's label. */
  readonly #listed = new Map<string, Map<string, ToolInfo>>();

  constructor(
    activity: RecordedActivity,
    values: Values,
    catalogs?: ReadonlyMap<string, Partial<Listings>>,
  ) {
    [this.#activity, this.#values] = [activity, values];
    for (const [server, catalog] of catalogs ?? []) {
      for (const kind of ["tools", "prompts"] as const) {
        const items = catalog[kind] ?? [];
        this.#listed.set(`${kind} ${server}`, new Map(items.map((item) => [item.name, item])));
      }
    }
    for (const { method, server, result } of activity.others) {
      const kind = /^(tools|prompts)\/list$/.exec(method)?.[1];
      const items = kind && result?.[kind];
      if (!Array.isArray(items)) continue;
      const known = this.#listed.getOrInsert(`${kind} ${server}`, new Map());
      for (const item of items.filter(isObject)) known.set(String(item.name), item as ToolInfo);
    }
    this.#toolName = prefixClashes(
      [...this.#listed].filter(([key]) => key.startsWith("tools"))
        .flatMap(([key, tools]) =>
          [...tools.keys()].map((name) => [key.slice("tools ".length), name] as const)
        ),
    );
  }

  /** Requests in a row make one test, and so does a conversation. */
  async tests(): Promise<{ name: string; steps: Draft[] }[]> {
    const tests: { names: Set<string>; steps: Draft[] }[] = [];
    for (const action of this.#activity.actions) {
      const isTurn = "question" in action;
      const obstacle = this.#obstacle(action);
      const subject = isTurn ? action.question : subjectOf(action);
      if (obstacle) {
        this.warnings.add(`Left out, because ${obstacle}: ${subject.slice(0, LONGEST_NAME)}`);
        continue;
      }
      const wasTurn = tests.at(-1)?.steps[0]?.ask !== undefined;
      if (tests.length === 0 || isTurn !== wasTurn || isTurn && !action.continues) {
        tests.push({ names: new Set(), steps: [] });
        this.#values.beginTest();
      }
      tests.at(-1)!.names.add(subject);
      tests.at(-1)!.steps.push(isTurn ? this.#ask(action) : await this.#request(action));
    }
    if (this.#writers.size > 0) {
      this.warnings.add(
        `These tools may write: ${[...this.#writers].join(", ")}. ` +
          "If the server keeps its data, put that back as it was before each run.",
      );
    }
    return tests.map(({ names, steps }) => {
      const name = [...names].join(", ").replace(/\s+/g, " ") || "unnamed";
      return {
        name: name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME).toWellFormed()}…` : name,
        steps,
      };
    });
  }

  #obstacle(action: TracedRequest | Turn): string | undefined {
    if ("question" in action) {
      return action.isBroken
        ? "the model did not finish"
        : action.requests.map((one) => this.#obstacle(one)).find(Boolean);
    }
    if (!action.result && !action.error) {
      return action.task ? "its task did not finish" : "the server did not reply";
    }
    return action.questions.every(({ answer }) => answer)
      ? undefined
      : "a question went unanswered";
  }

  #toolLists(): Map<string, ToolInfo>[] {
    return [...this.#listed].filter(([key]) => key.startsWith("tools")).map(([, tools]) => tools);
  }

  #answers(requests: TracedRequest[]): unknown[] | undefined {
    const asked = requests.flatMap(({ questions }) => questions).filter(({ method }) =>
      method === "elicitation/create"
    );
    return unlessEmpty(
      asked.map(({ answer: { action, content } = {} }) =>
        action === "accept" && unlessEmpty(objectIn(content))
          ? this.#values.input(content, "answer")
          : action
      ),
    );
  }

  #samples(requests: TracedRequest[]): unknown[] | undefined {
    const asked = requests.flatMap(({ questions }) => questions).filter(({ method }) =>
      method === SAMPLING
    );
    return unlessEmpty(
      asked.map(({ answer: { content } = {} }) =>
        this.#values.input(
          isObject(content) && content.type === "text" ? content.text : { content },
          "secret",
        )
      ),
    );
  }

  #outcome({ result, error }: TracedRequest, step: Draft, mayWrite: boolean): JsonObject {
    const values = this.#values;
    if (error) {
      values.beginResult(error.message);
      return {
        error: { code: error.code, message: values.pattern(error.message, step, [], "error") },
      };
    }
    const { text, result: data, isError } = factsOf(result!);
    const isData = result!.structuredContent !== undefined && data !== undefined ||
      isObject(data) || Array.isArray(data);
    values.beginResult(isData ? JSON.stringify(data) : text!);
    const origin = isError ? "error" : mayWrite ? "written" : "read";
    return {
      isError: isError || undefined,
      ...isData
        ? { result: values.pattern(data, step, [], origin) }
        : { text: values.pattern(text, step, [], origin) },
    };
  }

  async #request(traced: TracedRequest): Promise<Draft> {
    const { method, server, params, result } = traced;
    const name = subjectOf(traced);
    const [kind] = method.split("/") as ["tools" | "prompts" | "resources"];
    const listed = this.#listed.get(`${kind} ${server}`);
    const item = listed?.get(name);
    const given = objectIn(params.arguments);
    const hasFailed = !result || result.isError === true;
    const schema = item && (kind === "tools" ? inputSchemaOf : promptSchemaOf)(item);
    const isRefused = schema
      ? !hasFailed && (await validateTyped(schema, given)).length > 0
      : !listed || !hasFailed || isNearMiss(name, [...listed.keys()]);
    const step: Draft = {
      [{ tools: "call", prompts: "prompt", resources: "read" }[kind]]: this.#values.input(
        kind === "tools" ? this.#toolName(server, name) : name,
        "secret",
      ),
      with: this.#values.input(unlessEmpty(given), ""),
      validate: kind !== "resources" && isRefused ? false : undefined,
      answers: this.#answers([traced]),
      samples: this.#samples([traced]),
    };
    const problem = kind === "tools" && item && result && await outputProblem(item, result);
    if (problem) {
      this.warnings.add(
        `The test of ${name} will fail, because its result breaks its output schema: ${problem}.`,
      );
    }
    const blocks = kind === "tools" && result ? contentOf(result) : [];
    const content = blocks.some(({ type }) => type !== "text")
      ? blocks.map(({ type, mimeType, uri }) => this.#values.pattern({ type, mimeType, uri }, {}))
      : undefined;
    const mayWrite = kind === "tools" && !(item && isReadOnly(item));
    if (mayWrite && !hasFailed) this.#writers.add(name);
    step.expect = { ...this.#outcome(traced, step, mayWrite), content };
    return step;
  }

  #ask(turn: Turn): Draft {
    const { replies, tools, requests, provider } = turn;
    const values = this.#values;
    const last = replies.at(-1)!;
    const results = turn.results.values();
    const ran = replies.flatMap(({ calls }) => calls).filter(() =>
      results.next().value?.text.startsWith("Not run: ") === false
    );
    const [system] = turn.system.split(/(?:^|\n\n)Instructions of the server "/);
    const isNarrowed = tools.length < this.#toolLists().reduce((sum, { size }) => sum + size, 0);
    // Whatever stopped it, a limit on its turns stops it at the same point.
    const isCut = last.calls.length > 0;
    const step: Draft = {
      ask: values.input(turn.question, "secret"),
      allow: unlessEmpty(
        tools.filter(({ name, readOnly }) => !readOnly && ran.some((call) => call.name === name))
          .map(({ name }) => name),
      ),
      tools: isNarrowed ? tools.map(({ name }) => name) : undefined,
      system: system && system !== DEFAULT_SYSTEM ? escapeText(system) : undefined,
      maxSteps: isCut || replies.length > DEFAULT_MAX_STEPS ? replies.length : undefined,
      answers: this.#answers(requests),
      samples: this.#samples(requests),
    };
    if (step.allow) {
      this.warnings.add(
        `The model is allowed to write with ${(step.allow as string[]).join(", ")}, as it did.`,
      );
    }
    if (provider !== "mock" && turn.results.some(({ text }) => values.willChange(text))) {
      this.warnings.add(
        "A recorded model needs the same results again, and these hold ids or times that may " +
          "change. If they do, name a live provider.",
      );
    }
    values.beginResult(last.text);
    const calls = ran.map(({ name, arguments: written }) => (
      { call: name, with: values.pattern(unlessEmpty(objectIn(tryParseJson(written))), {}) }
    ));
    const hadError = turn.results.some(({ isError }) => isError);
    const origin = hadError ? "error" : step.allow ? "written" : "read";
    step.expect = {
      calls: calls.length > 0 ? { $exact: calls } : [],
      ...isCut || !last.text.trim()
        ? { stop: isCut ? "max-steps" : "empty" }
        : { answer: values.pattern(last.text, step, [], origin) },
    };
    return step;
  }
}
