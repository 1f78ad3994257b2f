/** What waits for a person. It is part of the state, so any tab can answer, even after a reload. */
import type { ElicitResult } from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Prompts } from "../../app/interaction.ts";
import { formOf } from "../../client/answers.ts";
import { usage } from "../../failure.ts";
import { validate } from "../../schema/validate.ts";
import type { Violation } from "../../schema/violation.ts";
import { abortable } from "../../system/timers.ts";
import type { Question } from "../state.ts";
import { action, found, jsonObject } from "./action.ts";
import type { Store } from "./store.ts";

const answerShape = {
  id: z.string(),
  /** "always" is an approval that holds for the tool's later calls too. */
  choice: z.enum(["accept", "always", "decline", "cancel"]),
  content: jsonObject.optional(),
  text: z.string().optional(),
};
type Answer = z.output<z.ZodObject<typeof answerShape>>;

export class PagePrompts {
  readonly #store: Store;
  readonly #open = new Map<string, { question: Question; settle(answer: Answer): void }>();

  readonly actions = {
    answer: action(answerShape, async (answer): Promise<{ violations: Violation[] }> => {
      const { question, settle } = found(this.#open.get(answer.id), "question");
      const isForm = question.kind === "elicit" && question.request.mode !== "url" &&
        answer.choice === "accept";
      const violations = isForm
        ? await validate(formOf(question.request), answer.content ?? {})
        : [];
      if (violations.length === 0) settle(answer);
      return { violations };
    }),
  };

  constructor(store: Store) {
    this.#store = store;
  }

  of(owner: string): Prompts {
    return {
      elicit: async (server, request, given, signal) => {
        const { choice, content } = await this.ask(owner, {
          kind: "elicit",
          server,
          request,
          given,
        }, signal);
        return (choice === "decline" || choice === "cancel"
          ? { action: choice }
          : { action: "accept", content }) as ElicitResult;
      },
      approve: async (
        { tool: { server, info }, arguments: values, isRepeat, ungrounded, signal },
      ) => {
        const question = {
          kind: "approve",
          server: server.label,
          tool: info.name,
          arguments: values,
          isRepeat,
          ungrounded,
        } as const;
        const { choice } = await this.ask(owner, question, signal);
        return choice === "accept" ? "once" : choice === "always" ? "always" : "no";
      },
      sample: async (question, signal) => {
        const { choice, text } = await this.ask(owner, { kind: "sample", ...question }, signal);
        if (choice === "accept") return text === undefined ? "once" : { text };
        return choice === "always" ? "always" : "no";
      },
      input: async (server, input, signal) => {
        const { choice, text = "" } = await this.ask(
          owner,
          { kind: "input", server, input },
          signal,
        );
        if (choice === "accept") return text;
        throw usage(
          `${server} was not started, since an input was not given.`,
          "Connect again to give it.",
        );
      },
      trust: async (question, signal) =>
        (await this.ask(owner, { kind: "trust", question }, signal)).choice === "accept",
    };
  }

  /** A question that is withdrawn counts as cancelled. */
  async ask(owner: string, question: Question, signal: AbortSignal): Promise<Answer> {
    const id = this.#store.newId("prompt");
    const answer = new Promise<Answer>((settle) => this.#open.set(id, { question, settle }));
    this.#store.set("prompts", { ...question, id, owner });
    try {
      return await abortable(answer, signal);
    } catch {
      return { id, choice: "cancel" };
    } finally {
      this.#open.delete(id);
      this.#store.remove("prompts", id);
    }
  }
}
