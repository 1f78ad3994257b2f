import type { ModelRequest, Provider } from "../providers/provider.ts";
import type { Message, ModelReply, ToolCall } from "../trace/conversation.ts";
import type { Trace } from "../trace/trace.ts";
import { type Approver, approver } from "./approval.ts";
import { Dispatcher, notRun } from "./dispatcher.ts";
import type { AgentEvent, AskResult, Listener, Stop } from "./events.ts";
import { DEFAULT_SYSTEM, systemPrompt } from "./instructions.ts";
import { DEFAULT_MAX_RESULT } from "./result.ts";
import {
  type OfferedTool,
  openToolbox,
  specsOf,
  type Toolbox,
  ToolLists,
  type ToolServer,
} from "./toolbox.ts";
import { traced } from "./traced-provider.ts";
import { describeUngrounded } from "./wording.ts";

export const DEFAULT_MAX_STEPS = 20;
const CHARACTERS_PER_TOKEN = 4;

export interface AgentOptions {
  provider: Provider;
  servers: readonly ToolServer[];
  trace: Trace;
  /** Without it, only read-only tools run. */
  approve?: Approver;
  /** Globs of the tools to offer. Without any, all are. */
  tools?: readonly string[];
  /** Of those, the ones to offer. */
  isOffered?(tool: OfferedTool): boolean;
  system?: string;
  /** These two hold for each question: requests to the model, and their tokens in and out. */
  maxSteps?: number;
  maxTokens?: number;
  /** The characters of a result that the model gets. */
  maxResult?: number;
}

/** A budget must hold even for a provider that reports no usage. */
function tokensOf({ system, messages, tools }: ModelRequest, reply: ModelReply): number {
  if (reply.usage) return reply.usage.inputTokens + reply.usage.outputTokens;
  return JSON.stringify([system, messages, tools, reply]).length / CHARACTERS_PER_TOKEN;
}

/** A conversation between a model and some servers. */
export class Agent {
  #options: AgentOptions;
  readonly #provider: Provider;
  #messages: Message[] = [];
  /** Where an id can rightly come from. */
  #given: string[] = [];

  constructor(options: AgentOptions) {
    this.#options = options;
    this.#provider = traced(options.provider, options.trace);
  }

  /** Asked anew for each question, because a server's tools can change. */
  toolbox(signal?: AbortSignal): Promise<Toolbox> {
    return openToolbox(this.#options.servers, this.#options.tools, signal);
  }

  /** The changes hold from the next question on. */
  configure(changes: Partial<Omit<AgentOptions, "provider" | "trace">>): void {
    this.#options = { ...this.#options, ...changes };
  }

  reset(): void {
    this.#messages = [];
    this.#given = [];
  }

  /** Throws if the provider fails. However it ends, the conversation can go on. */
  async ask(question: string, listener: Partial<Listener> = {}): Promise<AskResult> {
    const { signal = new AbortController().signal } = listener;
    const onEvent = (event: AgentEvent): void => {
      if (event.type === "ungrounded") this.#noteUngrounded(event.call, event.names);
      listener.onEvent?.(event);
    };
    const { approve = approver([]), maxResult = DEFAULT_MAX_RESULT } = this.#options;
    const { maxSteps = DEFAULT_MAX_STEPS, maxTokens } = this.#options;
    const { servers, tools: globs, isOffered } = this.#options;
    const system = systemPrompt(this.#options.system ?? DEFAULT_SYSTEM, servers);
    const given = this.#given;
    const dispatcher = new Dispatcher({ approve, maxResult, system, given, signal, onEvent });
    const usage = { inputTokens: 0, outputTokens: 0 };
    const end = (stop: Stop, answer: string | null = null): AskResult => (
      { answer, stop, calls: dispatcher.records, usage, failure: dispatcher.failure }
    );
    const onText = (delta: string): void => onEvent({ type: "text", delta });
    const onReasoning = (delta: string): void => onEvent({ type: "reasoning", delta });
    const messages = this.#messages;
    messages.push({ role: "user", text: question });
    given.push(question);
    try {
      using lists = new ToolLists(servers, globs, isOffered);
      let toolbox = await lists.open(signal);
      let tools = specsOf(toolbox);
      for (let step = 1, spent = 0; !signal.aborted; step++) {
        const request = { system, messages: [...messages], tools, signal, onText, onReasoning };
        const reply = await this.#provider.reply(request);
        const { text, calls, state } = reply;
        usage.inputTokens += reply.usage?.inputTokens ?? 0;
        usage.outputTokens += reply.usage?.outputTokens ?? 0;
        onEvent({ type: "reply", reply, toolbox });
        if (calls.length === 0 && !text.trim()) return end("empty");
        messages.push({ role: "assistant", text, calls, state });
        if (calls.length === 0) return end("answer", text);

        // A call whose result the model would never see is not worth its risk.
        const stop = step >= maxSteps && "max-steps" ||
          maxTokens !== undefined && (spent += tokensOf(request, reply)) >= maxTokens &&
            "token-budget" ||
          calls.every((call) => dispatcher.repeats.isStuckOn(call)) && "repeat";
        if (stop) {
          messages.push(...calls.map((call) => notRun(call, `the turn was stopped (${stop}).`)));
          return end(stop);
        }
        messages.push(...await dispatcher.run(calls, toolbox));
        const changed = await lists.refresh(signal);
        if (!changed) continue;
        toolbox = changed;
        tools = specsOf(toolbox);
        onEvent({ type: "tools", toolbox });
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#closeTurn();
    }
    return end("interrupted");
  }

  #noteUngrounded({ id, name }: ToolCall, names: string[]): void {
    this.#options.trace.emit({
      type: "note",
      text: describeUngrounded(name, names),
      ungrounded: { call: id, names },
    });
  }

  /** Many models insist that the user and the assistant take turns. */
  #closeTurn(): void {
    const { role } = this.#messages.at(-1)!;
    if (role === "user") {
      this.#messages.pop();
      this.#given.pop();
    }
    if (role === "tool") {
      this.#messages.push({ role: "assistant", text: "(Stopped before an answer.)", calls: [] });
    }
  }
}
