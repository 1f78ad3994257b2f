/** The task methods of 2025-11-25, which the SDK's extension does not serve. */
import {
  type ElicitRequestFormParams,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { DetailedTask, InputRequests } from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";
import type { JsonObject } from "../../../protocol/json.ts";
import { hasEnded, RELATED_TASK_KEY, type Task, toLegacyTask } from "../../../protocol/tasks.ts";
import { abortable } from "../../../system/timers.ts";
import { STATE_SECONDS } from "../request-state.ts";
import type { LimitedTaskStore } from "./store.ts";

const OF_TASK = { params: z.object({ taskId: z.string() }) };
const PAGED = { params: z.object({ cursor: z.literal("").optional() }).optional() };

function invalid(message: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

/** In this era a tool's own error fails its task too. */
function shown(task: DetailedTask): Task {
  const isError = task.status === "completed" && task.result.isError === true;
  return toLegacyTask({ ...task, status: isError ? "failed" : task.status });
}

export class LegacyTasks {
  readonly #server: Server;
  readonly #store: LimitedTaskStore;
  /** An id is all that guards a task, so a client is only told of those that it started. */
  readonly #own = new Set<string>();

  constructor(server: Server, store: LimitedTaskStore) {
    this.#server = server;
    this.#store = store;
    server.registerCapabilities({
      tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } },
    });
    server.setRequestHandler(
      "tasks/get",
      OF_TASK,
      async ({ taskId }) => shown(await this.#find(taskId)),
    );
    server.setRequestHandler("tasks/cancel", OF_TASK, ({ taskId }) => this.#cancel(taskId));
    server.setRequestHandler("tasks/list", PAGED, () => this.#list());
    server.setRequestHandler(
      "tasks/result",
      OF_TASK,
      ({ taskId }, context) => this.#result(taskId, context),
    );
  }

  async create(ttlMs: number): Promise<Task> {
    const clientCapabilities = this.#server.getClientCapabilities();
    const { taskId } = await this.#store.create({ ttlMs, clientCapabilities });
    if (this.#own.add(taskId).size % 1000 === 0) await this.#list();
    return shown(await this.#find(taskId));
  }

  async #find(taskId: string): Promise<DetailedTask> {
    const task = await this.#store.get(taskId);
    if (!task) throw invalid("Task not found");
    return task;
  }

  async #cancel(taskId: string): Promise<Task> {
    const task = shown(await this.#find(taskId));
    if (hasEnded(task)) throw invalid(`The task has ended already. Its status is ${task.status}.`);
    await this.#store.cancel(taskId);
    return shown(await this.#find(taskId));
  }

  /** It also forgets the ids that have expired. */
  async #list(): Promise<JsonObject> {
    const tasks: Task[] = [];
    for (const taskId of this.#own) {
      const task = await this.#store.get(taskId);
      if (task) tasks.push(shown(task));
      else this.#own.delete(taskId);
    }
    return { tasks };
  }

  async #result(taskId: string, context: ServerContext): Promise<JsonObject> {
    while (true) {
      const change = this.#store.nextChange(taskId);
      const task = await this.#find(taskId);
      if (task.status === "completed") {
        const _meta = { ...task.result._meta as JsonObject, [RELATED_TASK_KEY]: { taskId } };
        return { ...task.result, _meta };
      }
      if (task.status === "failed") throw new ProtocolError(task.error.code, task.error.message);
      if (task.status === "cancelled") throw invalid("The task was cancelled.");
      if (!change) throw invalid("Task not found");
      await (task.status === "working"
        ? abortable(change, context.mcpReq.signal)
        : this.#ask(taskId, task.inputRequests as InputRequests, context));
    }
  }

  /** A question travels on the stream of the request that waits for the result. */
  async #ask(taskId: string, requests: InputRequests, { mcpReq }: ServerContext): Promise<void> {
    const signal = AbortSignal.any([mcpReq.signal, this.#store.handle(taskId).signal]);
    for (const [key, { params }] of Object.entries(requests)) {
      const _meta = { [RELATED_TASK_KEY]: { taskId } };
      const response = await mcpReq.send(
        { method: "elicitation/create", params: { ...params as ElicitRequestFormParams, _meta } },
        { signal, timeout: STATE_SECONDS * 1000 },
      );
      await this.#store.update(taskId, { [key]: response });
    }
  }
}
