/** A conversation with a model, over servers that are open already and may restart. */
import type { Agent, AgentOptions } from "../../agent/agent.ts";
import { approver } from "../../agent/approval.ts";
import type { AskResult, Listener } from "../../agent/events.ts";
import type { ToolServer } from "../../agent/toolbox.ts";
import { elicitationHandler } from "../../client/handlers.ts";
import { messageOf } from "../../failure.ts";
import { abortable } from "../../system/timers.ts";
import { agentOver } from "./ask.ts";
import { elicitFrom } from "../calls/elicitation.ts";
import type { ManagedServer } from "../targets/managed-server.ts";
import { chooseProvider, defaultProvider, type ModelOptions } from "./providers.ts";
import { Scope } from "../scope.ts";

export interface ChatQuestion extends Pick<AgentOptions, "system" | "isOffered"> {
  text: string;
  /** By their labels. */
  servers: ReadonlyMap<string, ManagedServer>;
  onEvent: Listener["onEvent"];
}

/** Each request goes to the session of that moment, and the server's questions go to `scope`. */
async function toolServer(scope: Scope, managed: ManagedServer): Promise<ToolServer> {
  const current = (): ReturnType<ManagedServer["session"]> =>
    abortable(managed.session(), scope.signal);
  const first = await current();
  const { label, instructions, capabilities, listeners } = first;
  const handlers = [elicitationHandler(elicitFrom(scope, label))];
  return {
    ...{ label, instructions, capabilities, listeners },
    onSkipped: (tool, role) => first.onSkipped(tool, role),
    listTools: async (options) => (await current()).listTools(options),
    callTool: async (tool, values, options) =>
      (await current()).callTool(tool, values, { ...options, handlers }),
  };
}

/** It takes one question at a time. */
export class Conversation implements AsyncDisposable {
  readonly #model: ModelOptions;
  readonly #resources = new AsyncDisposableStack();
  readonly #approve = approver([], (request) => this.#turn.interaction.prompts!.approve(request));
  #agent: Agent | undefined;
  #turn!: Scope;

  constructor(model: ModelOptions) {
    this.#model = model;
  }

  /** `turn` gets this question's notices and prompts, which it must have. Its signal stops it. */
  async ask(turn: Scope, { text, servers, onEvent, ...options }: ChatQuestion): Promise<AskResult> {
    this.#turn = turn;
    const agent = this.#agent ??= await abortable(this.#start(turn), turn.signal);
    const open = await Promise.all(
      [...servers].map(([label, managed]) =>
        toolServer(turn, managed).catch((error) => {
          turn.signal.throwIfAborted();
          turn.warn(`The model does not get the tools of ${label}: ${messageOf(error)}`);
          return [];
        })
      ),
    );
    agent.configure({ ...options, servers: open.flat(), approve: this.#approve });
    return await agent.ask(text, { signal: turn.signal, onEvent });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#resources.disposeAsync();
  }

  /** The provider outlasts the first turn, and tells whichever turn is under way. */
  async #start({ options, interaction, settings, signal }: Scope): Promise<Agent> {
    const stop = new AbortController();
    signal.addEventListener("abort", () => {
      if (!this.#agent) stop.abort();
    });
    const lasting = this.#resources.use(
      new Scope({
        ...options,
        signal: stop.signal,
        interaction: {
          ...interaction,
          notice: (text) => this.#turn.notice(text),
          warn: (text) => this.#turn.warn(text),
        },
      }),
    );
    const name = this.#model.provider ?? defaultProvider(settings, this.#model);
    const load = await chooseProvider(lasting, this.#model, name);
    return agentOver(lasting, await load(), []);
  }
}
