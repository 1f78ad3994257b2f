/** What a task lends to the call that does its work. */
import {
  type CallToolResult,
  inputRequired,
  inputResponse,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import type {
  InputRequests,
  InputResponses,
  TaskHandle,
} from "@modelcontextprotocol/server/ext/tasks";
import type { z } from "zod";
import type { JsonObject } from "../../../protocol/json.ts";
import type { Answer } from "../../definition.ts";
import type { CallStatus } from "../../host.ts";
import { ToolError } from "../../tool-error.ts";
import type { CallOutcome } from "../../tools/call.ts";
import { answerFrom } from "../elicitations.ts";
import type { LimitedTaskStore } from "./store.ts";

export class RunningTask {
  readonly signal: AbortSignal;
  readonly #store: LimitedTaskStore;
  readonly #handle: TaskHandle;
  /** The questions that have not been put yet. Those asked at once are put together. */
  #next: { requests: InputRequests; responses: Promise<InputResponses> } | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #asked = 0;

  constructor(store: LimitedTaskStore, taskId: string) {
    this.#store = store;
    this.#handle = store.handle(taskId);
    this.signal = this.#handle.signal;
  }

  /** A task has no progress notifications, so progress becomes its status message. */
  showProgress({ progress, total, message }: JsonObject): Promise<void> {
    const count = total === undefined ? `${progress}` : `${progress} of ${total}`;
    return this.#handle.status(message === undefined ? count : `${message} (${count})`);
  }

  async answer(message: string, form: z.ZodObject): Promise<Answer<unknown>> {
    const key = `question_${++this.#asked}`;
    const request = inputRequired.elicit({ message, requestedSchema: form });
    if (!this.#next) {
      const requests = {};
      const responses = this.#last.catch(() => {}).then(() => this.#put(requests));
      this.#next = { requests, responses: this.#last = responses };
    }
    this.#next.requests[key] = request;
    const response = inputResponse(await this.#next.responses, key);
    return response.kind === "elicit"
      ? await answerFrom(response, message, form)
      : { action: "cancel" };
  }

  /** An error that the tool meant to give is its result. Any other throw fails the task. */
  async finish(
    outcome: CallOutcome<CallToolResult>,
    status: CallStatus | undefined,
  ): Promise<void> {
    if (typeof outcome === "string") return;
    const [block] = outcome.content;
    await (status === "failed" && block?.type === "text"
      ? this.#handle.fail({ code: ProtocolErrorCode.InternalError, message: block.text })
      : this.#handle.complete(outcome));
    this.#store.announce(this.#handle.taskId);
  }

  #put(requests: InputRequests): Promise<InputResponses> {
    this.#next = undefined;
    const responses = this.#handle.requireInput(requests);
    this.#store.announce(this.#handle.taskId);
    return responses.catch(() => {
      this.signal.throwIfAborted();
      throw new ToolError(
        "The tool needs input from the user, and the client does not offer elicitation.",
      );
    });
  }
}
