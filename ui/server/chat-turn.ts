import type { AgentEvent } from "../../agent/events.ts";
import type { Toolbox } from "../../agent/toolbox.ts";
import type { ChatQuestion, Conversation } from "../../app/models/chat.ts";
import { appUriOf } from "../../client/apps.ts";
import { Failure, type FailureData } from "../../failure.ts";
import { isObject, type JsonObject, tryParseJson } from "../../protocol/json.ts";
import { oneLine } from "../../report/text.ts";
import { after } from "../../system/timers.ts";
import type { ModelReply, ToolCall } from "../../trace/conversation.ts";
import type { CallPart, TextPart, TurnPart, TurnView } from "../chat-state.ts";
import { found } from "./action.ts";
import { summaryOf } from "./call.ts";
import type { Context } from "./context.ts";

/** Streamed text is sent whole each time, so longer text is sent less often. */
const CHARACTERS_PER_MS = 100;
const PREVIEW_LENGTH = 200;
const LONGEST_KEY = 256;

export interface TurnCallDetails {
  /** What the model wrote, if that is no JSON object. */
  arguments: JsonObject | string;
  result?: JsonObject;
  /** The result as the model got it, or why the call was not run. */
  reading?: string;
  failure?: FailureData;
  /** The URI of the tool's app. */
  app?: string;
}

type Question = Omit<ChatQuestion, "onEvent">;

interface Stream {
  part: TextPart;
  text: string;
  /** A timer will send it. */
  isDue: boolean;
}

/** A key is redacted only once it is whole, so a long word is held back until it has ended. */
function shownOf({ text }: Stream): string {
  const [unfinished = ""] = text.slice(-LONGEST_KEY).match(/[\w-]{13,}$/) ?? [];
  return text.slice(0, text.length - unfinished.length);
}

/** One model's work on one question. It goes on whether or not a page is open. */
export class Turn {
  readonly view: TurnView;
  readonly question: Question;
  /** By the ids of their parts. */
  readonly details: Map<string, TurnCallDetails> = new Map();
  /** Roughly the characters that it holds. */
  size = 0;
  readonly #context: Context;
  readonly #stop = new AbortController();
  readonly #calls = new Map<ToolCall, CallPart>();
  readonly #streaming = new Map<"text" | "reasoning", Stream>();
  #isForgotten = false;

  constructor(
    context: Context,
    question: Question,
    view: Pick<TurnView, "questionId" | "question" | "model" | "conversationId" | "isFirst">,
  ) {
    this.#context = context;
    this.question = question;
    this.view = { ...view, id: context.store.newId("turn"), state: "running", parts: [] };
    this.#update({});
  }

  /** Never rejects. */
  async run(conversation: Promise<Conversation>): Promise<void> {
    const [context, { id }, began] = [this.#context, this.view, performance.now()];
    await using workspace = context.workspaceFor(id, {
      notice: (text) => this.#add<TextPart>({ kind: "notice", text }),
      warn: (text) => this.#add<TextPart>({ kind: "warning", text }),
    }, this.#stop.signal);
    const onEvent = (event: AgentEvent): void => this.#onEvent(event);
    let ending: Partial<TurnView>;
    try {
      const { stop } = await context.owners.workFor(
        id,
        async () => (await conversation).ask(workspace, { ...this.question, onEvent }),
      );
      ending = { state: stop };
    } catch (error) {
      ending = workspace.signal.aborted
        ? { state: "interrupted" }
        : { state: "failed", failure: context.failureData(Failure.from(error)) };
    }
    for (const stream of this.#streaming.values()) {
      this.#change(stream.part, { text: shownOf(stream), isStreaming: false });
    }
    for (const part of this.#calls.values()) {
      if (part.state === "waiting") this.#change(part, { state: "not-run" });
    }
    this.#update({ ...ending, ms: performance.now() - began });
  }

  /** One of its calls, with the server that it went to. */
  callOf(id: string): { managed: unknown; name: string; details: TurnCallDetails } {
    const { server = "", name } = found(
      this.#calls.values().find((part) => part.id === id),
      "call",
    );
    return { managed: this.question.servers.get(server), name, details: this.details.get(id)! };
  }

  stop(): void {
    this.#stop.abort();
  }

  forget(): void {
    const { store } = this.#context;
    this.#isForgotten = true;
    this.stop();
    store.remove("turns", this.view.id);
    for (const id of this.view.parts) store.remove("turnParts", id);
  }

  #onEvent(event: AgentEvent): void {
    if (event.type === "tools") return;
    if ("delta" in event) return this.#stream(event.type, event.delta);
    if (event.type === "reply") return this.#endReply(event.reply, event.toolbox);
    const part = this.#calls.get(event.call)!;
    const details = this.details.get(part.id)!;
    if (event.type === "ungrounded") return this.#change(part, { ungrounded: event.names });
    if (event.type === "call") return this.#change(part, { state: "running" });
    details.reading = event.message.text;
    part.preview = oneLine(
      this.#context.workspace.trace.secrets.redactValue(details.reading),
      PREVIEW_LENGTH,
    );
    if (event.type === "not-run") return this.#change(part, { state: "not-run" });
    details.result = event.result;
    if (!event.failure) part.app = details.app;
    details.failure = this.#context.failureData(event.failure);
    this.size += JSON.stringify(details).length;
    this.#change(part, { state: event.message.isError ? "error" : "done", ms: event.ms });
  }

  #stream(kind: "text" | "reasoning", delta: string): void {
    if (!this.#streaming.has(kind) && !delta.trim()) return;
    const stream = this.#streaming.getOrInsertComputed(kind, () => (
      { part: this.#add<TextPart>({ kind, text: "", isStreaming: true }), text: "", isDue: false }
    ));
    stream.text += delta;
    if (stream.isDue) return;
    stream.isDue = true;
    after(stream.text.length / CHARACTERS_PER_MS, () => {
      stream.isDue = false;
      if (this.#streaming.get(kind) === stream) {
        this.#change(stream.part, { text: shownOf(stream) });
      }
    });
  }

  /** The reply replaces what was streamed, some of which may have turned out to be reasoning. */
  #endReply(reply: ModelReply, toolbox: Toolbox): void {
    const streamed = [...this.#streaming.values()];
    const [reasoning, text] = [this.#streaming.get("reasoning"), this.#streaming.get("text")];
    const whole = [
      { id: reasoning?.part.id, kind: "reasoning", text: reply.reasoning ?? reasoning?.text ?? "" },
      { id: text?.part.id, kind: "text", text: reply.text },
    ] as const;
    this.#streaming.clear();
    this.view.parts = this.view.parts.filter((id) => !streamed.some(({ part }) => part.id === id));
    for (const part of whole) {
      if (part.text.trim()) this.#add({ ...part, isStreaming: false });
      else if (part.id) this.#context.store.remove("turnParts", part.id);
      this.size += part.text.length;
    }
    for (const call of reply.calls) this.#addCall(call, toolbox);
    const { inputTokens = 0, outputTokens = 0 } = this.view.usage ?? {};
    this.#update({
      ...reply.usage && {
        usage: {
          inputTokens: inputTokens + reply.usage.inputTokens,
          outputTokens: outputTokens + reply.usage.outputTokens,
        },
      },
    });
  }

  #addCall(call: ToolCall, toolbox: Toolbox): void {
    const tool = toolbox.get(call.name);
    const values = tryParseJson(call.arguments.trim() || "{}");
    const part = this.#add<CallPart>({
      kind: "call",
      name: tool?.info.name ?? call.name,
      server: tool?.server.label,
      summary: isObject(values) ? summaryOf(this.#context, values) : "",
      state: "waiting",
      ungrounded: [],
    });
    this.#calls.set(call, part);
    this.details.set(part.id, {
      arguments: isObject(values) ? values : call.arguments,
      app: tool && appUriOf(tool.info),
    });
  }

  #add<Part extends TurnPart = TextPart>(fields: Omit<Part, "id"> & { id?: string }): Part {
    const part = { ...fields, id: fields.id ?? this.#context.store.newId("part") } as Part;
    this.#change(part, {});
    this.#update({ parts: [...this.view.parts, part.id] });
    return part;
  }

  #change<Part extends TurnPart>(part: Part, fields: Partial<Part>): void {
    if (!this.#isForgotten) this.#context.store.set("turnParts", Object.assign(part, fields));
  }

  #update(fields: Partial<TurnView>): void {
    if (!this.#isForgotten) this.#context.store.set("turns", Object.assign(this.view, fields));
  }
}
