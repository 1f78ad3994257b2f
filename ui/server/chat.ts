/** The conversation: its settings, its one or two models, and its turns. */
import { z } from "zod";
import { DEFAULT_SYSTEM } from "../../agent/instructions.ts";
import type { Conversation } from "../../app/models/chat.ts";
import { chosenModel, labelOf, type ModelChoice } from "../../app/models/model-choice.ts";
import type { ModelOptions } from "../../app/models/providers.ts";
import { isVisibleTo } from "../../client/apps.ts";
import { usage } from "../../failure.ts";
import type { ChatView } from "../chat-state.ts";
import { action, found } from "./action.ts";
import { Turn } from "./chat-turn.ts";
import type { Context } from "./context.ts";
import type { Servers } from "./servers.ts";

/** Beyond either, the oldest turns leave the page. A model still has them in its history. */
export const MAX_TURNS = 200;
export const MAX_TURNS_MB = 256;
const SHOWN_CHARACTERS = 20_000;

const modelChoice = z.object({
  kind: z.enum(["default", "mock", "openai"]),
  model: z.string().trim().optional(),
  baseUrl: z.string().trim().optional(),
});

/** One model with its own history. */
interface Side {
  choice: ModelChoice;
  options: ModelOptions;
  /** It begins with the first question. */
  conversation?: Promise<Conversation>;
  conversationId?: string;
}

export class Chat implements AsyncDisposable {
  readonly #context: Context;
  readonly #servers: Servers;
  readonly #started: ModelOptions;
  readonly #turns = new Map<string, Turn>();
  /** By the servers' labels, so that it holds when one is connected anew. */
  readonly #toolsOff = new Map<string, Set<string>>();
  #sides: Side[];
  #system = DEFAULT_SYSTEM;
  #running: Promise<unknown> = Promise.resolve();

  readonly actions = {
    ask: action({ question: z.string().trim() }, ({ question }) => this.#ask(question)),
    stopTurns: action({}, () => this.#turns.forEach((turn) => turn.stop())),
    newConversation: action({}, () => this.#clear()),
    chooseModels: action(
      { models: z.array(modelChoice).min(1).max(2) },
      ({ models }) => this.#choose(models),
    ),
    setSystemPrompt: action({ text: z.string() }, ({ text }) => {
      this.#system = text;
      this.#publish();
    }),
    switchTools: action({
      tools: z.array(z.tuple([z.string(), z.string()])),
      isOn: z.boolean(),
    }, ({ tools, isOn }) => {
      for (const [server, name] of tools) {
        this.#toolsOff.getOrInsertComputed(server, () => new Set())[isOn ? "delete" : "add"](name);
      }
      this.#publish();
    }),
    turnCall: action(
      { turnId: z.string(), id: z.string() },
      ({ turnId, id }) => found(this.turn(turnId).details.get(id), "call"),
    ),
  };

  /** `started` is what the flags say. */
  constructor(context: Context, servers: Servers, started: ModelOptions) {
    this.#context = context;
    this.#servers = servers;
    this.#started = started;
    this.#sides = [{ choice: { kind: "default" }, options: started }];
    this.#publish();
  }

  turn(id: string): Turn {
    return found(this.#turns.get(id), "turn");
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#clear();
  }

  #refuseWhileRunning(): void {
    if (this.#turns.values().some(({ view }) => view.state === "running")) {
      throw usage("A model is still answering.", "Wait for it, or stop it.");
    }
  }

  /** Gives the ids of the turns. */
  #ask(text: string): string[] {
    if (!text) throw usage("There is no question.", "Type one.");
    this.#refuseWhileRunning();
    const context = this.#context;
    const question = { ...this.#offer(), text, system: this.#system };
    const shared = {
      questionId: context.store.newId("question"),
      question: text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text,
    };
    const runs = this.#sides.map((side) => {
      const model = labelOf(context.workspace, side.options);
      const conversationId = side.conversationId ??= context.store.newId("conversation");
      const turn = new Turn(context, question, {
        ...shared,
        model,
        conversationId,
        isFirst: !side.conversation,
      });
      this.#turns.set(turn.view.id, turn);
      side.conversation ??= import("../../app/models/chat.ts").then(({ Conversation }) =>
        new Conversation(side.options)
      );
      return { id: turn.view.id, ended: turn.run(side.conversation) };
    });
    this.#running = Promise.all(runs.map(({ ended }) => ended))
      .then(() => this.#keepWithinLimits(shared.questionId));
    return runs.map(({ id }) => id);
  }

  /** A server with all its tools switched off is left out, and so are its instructions. */
  #offer(): Pick<Turn["question"], "servers" | "isOffered"> {
    const off = new Map([...this.#toolsOff].map(([label, names]) => [label, new Set(names)]));
    const servers = this.#servers.all().filter(({ view, catalog }) => {
      const tools = catalog?.tools.filter((tool) => isVisibleTo("model", tool)) ?? [];
      return tools.length === 0 || tools.some(({ name }) => !off.get(view.label)?.has(name));
    });
    // One that waits for a sign-in could hold up the turn for ever.
    const { ready = [], waiting = [] } = Object.groupBy(
      servers,
      ({ view }) => view.signInUrl ? "waiting" : "ready",
    );
    for (const { view } of waiting) {
      this.#context.notice(
        `The model does not get the tools of ${view.label} until you sign in.`,
        true,
      );
    }
    return {
      servers: new Map(ready.map(({ view, managed }) => [view.label, managed])),
      isOffered: ({ server, info }) => !off.get(server.label)?.has(info.name),
    };
  }

  /** A model that stays keeps its history. Another one begins with none. */
  async #choose(choices: ModelChoice[]): Promise<void> {
    this.#refuseWhileRunning();
    const left = new Set(this.#sides);
    const keyOf = ({ kind, model, baseUrl }: ModelChoice): string =>
      kind === "openai" ? JSON.stringify([model ?? "", baseUrl ?? ""]) : kind;
    this.#sides = choices.map((shown) => {
      // A page has only the redacted form of a base URL that holds a secret.
      const known = this.#sides.find(({ choice }) => this.#shown(choice).baseUrl === shown.baseUrl);
      const choice = { ...shown, baseUrl: known?.choice.baseUrl ?? shown.baseUrl };
      const kept = left.values().find((side) => keyOf(side.choice) === keyOf(choice));
      if (kept) left.delete(kept);
      return kept ??
        { choice, options: chosenModel(this.#context.workspace, this.#started, choice) };
    });
    this.#publish();
    await this.#end([...left]);
  }

  #shown(choice: ModelChoice): ModelChoice {
    const { secrets } = this.#context.workspace.trace;
    return { ...choice, baseUrl: choice.baseUrl && secrets.redactText(choice.baseUrl) };
  }

  async #clear(): Promise<void> {
    const old = this.#sides;
    this.#sides = old.map(({ choice, options }) => ({ choice, options }));
    for (const turn of this.#turns.values()) turn.forget();
    this.#turns.clear();
    await this.#running;
    await this.#end(old);
  }

  async #end(sides: Side[]): Promise<void> {
    for (const side of sides.toReversed()) await (await side.conversation)?.[Symbol.asyncDispose]();
  }

  #keepWithinLimits(latest: string): void {
    let size = this.#turns.values().reduce((sum, turn) => sum + turn.size, 0);
    for (const [id, turn] of this.#turns) {
      const isWithin = this.#turns.size <= MAX_TURNS && size <= MAX_TURNS_MB * 2 ** 20;
      if (isWithin || turn.view.questionId === latest) break;
      size -= turn.size;
      turn.forget();
      this.#turns.delete(id);
    }
  }

  #publish(): void {
    this.#context.sampling.model = this.#sides[0]!.options;
    const { workspace, store } = this.#context;
    const label = (kind: ModelChoice["kind"]): ChatView["defaults"]["default"] =>
      labelOf(workspace, chosenModel(workspace, this.#started, { kind }));
    store.set("chat", {
      id: "chat",
      models: this.#sides.map(({ choice, options }) => (
        { ...labelOf(workspace, options), choice: this.#shown(choice) }
      )),
      defaults: { default: label("default"), openai: label("openai") },
      system: this.#system,
      defaultSystem: DEFAULT_SYSTEM,
      toolsOff: [...this.#toolsOff].map(([server, names]) => [server, [...names]]),
    });
  }
}
