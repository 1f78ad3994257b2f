/** Tasks that outlast the command that started them. */
import { RpcFailure } from "../../client/failures.ts";
import type { RequestOptions } from "../../client/operation.ts";
import type { Session } from "../../client/session.ts";
import { Failure, usage } from "../../failure.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import { createdTask, hasEnded, hasTasksExtension, type Task } from "../../protocol/tasks.ts";
import { isRemote, type Target } from "../../transport/target.ts";
import { callTool, type GivenArguments, type ToolCall } from "./calls.ts";
import type { TaskIds } from "./task-ids.ts";

/** `tool` is known for a task that was started here. */
export type ListedTask = Task & { tool?: string };

export function offersTasks(
  { isModern, capabilities }: Pick<Session, "isModern" | "capabilities">,
): boolean {
  return isModern ? hasTasksExtension(capabilities) : isObject(capabilities.tasks);
}

/** For a command whose connection ends with it. */
export function requireLastingServer(target: Target): void {
  if (target.kind === "session" || isRemote(target)) return;
  throw usage(
    `The server ${target.label} stops when this command ends, so its tasks would be lost.`,
    "Give --url or --session NAME. mcplab session open NAME TARGET keeps a server running.",
  );
}

function isUnknown(error: unknown): error is RpcFailure {
  return error instanceof RpcFailure && error.error.code === ErrorCode.invalidParams;
}

export class ServerTasks {
  readonly #session: Session;
  readonly #ids: TaskIds;

  constructor(session: Session, ids: TaskIds) {
    if (!offersTasks(session)) {
      throw usage(
        `The server ${session.label} does not offer tasks in protocol version ${session.protocolVersion}.`,
        "Its tools are called with mcplab call, without --detach.",
      );
    }
    this.#session = session;
    this.#ids = ids;
  }

  /** The server may answer at once, and then there is no task. */
  async start(name: string, given: GivenArguments): Promise<{ task?: Task; call: ToolCall }> {
    const call = await callTool(this.#session, name, given, { isDetached: true });
    const task = createdTask(call.result);
    if (task) this.#ids.add(task.taskId, name);
    return { task, call };
  }

  async get(taskId: string): Promise<ListedTask> {
    try {
      return await (await this.#session.tasks()).get(taskId);
    } catch (error) {
      if (!isUnknown(error)) throw error;
      this.#ids.delete(taskId);
      const ofSession = this.#session.isModern
        ? ""
        : " Before protocol version 2026-07-28, some servers drop a task when its connection closes. Use mcplab session open.";
      throw new Failure("refused", `The server has no task ${taskId}.`, {
        details: [error.error.message],
        hint: `It may have expired. mcplab task list shows those that are known.${ofSession}`,
      });
    }
  }

  /** With the tool's result, if it has one by now. */
  async fetch(taskId: string): Promise<{ task: Task; result?: JsonObject }> {
    const task = await this.get(taskId);
    if (!hasEnded(task) || task.status === "cancelled") return { task };
    return await (await this.#session.tasks()).outcomeOf(task).then(
      (result) => ({ task, result }),
      (error) =>
        error instanceof RpcFailure
          ? { task: { ...task, error: error.error } }
          : Promise.reject(error),
    );
  }

  /** An interruption leaves the task running. */
  async wait(taskId: string, options: RequestOptions = {}): Promise<JsonObject> {
    return await (await this.#session.tasks()).resultOf(await this.get(taskId), options);
  }

  /** Gives the task as it is afterwards. One that has ended stays as it is. */
  async cancel(taskId: string): Promise<Task> {
    const before = await this.get(taskId);
    if (hasEnded(before)) return before;
    const tasks = await this.#session.tasks();
    const refusal = await tasks.cancel(taskId).catch((error) =>
      isUnknown(error) ? error : Promise.reject(error)
    );
    // A server may forget a task as soon as it is cancelled.
    const after = await tasks.get(taskId).catch((error) =>
      isUnknown(error) ? { ...before, status: "cancelled" } : Promise.reject(error)
    );
    if (refusal && !hasEnded(after)) throw refusal;
    return after;
  }

  /** Those that the server lists, and those that were started here and that it still has. */
  async list(): Promise<ListedTask[]> {
    const tasks = await this.#session.tasks();
    const found = new Map<string, ListedTask>((await tasks.list()).map((one) => [one.taskId, one]));
    for (const [taskId, tool] of this.#ids.all()) {
      const task = found.get(taskId) ??
        await tasks.get(taskId).catch((error): undefined => {
          if (!isUnknown(error)) throw error;
          this.#ids.delete(taskId);
        });
      if (task) found.set(taskId, { ...task, tool });
    }
    return [...found.values()]
      .map(({ result: _result, resultType: _type, _meta, ...task }) => task)
      .sort((a, b) => Date.parse(String(a.createdAt)) - Date.parse(String(b.createdAt)));
  }
}
