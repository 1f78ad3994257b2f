/** A call that was recorded as a task is played as one, with its recorded id and without the wait. */
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import { CAPABILITIES_KEY, metaOf } from "../../protocol/meta.ts";
import { hasEnded, hasTasksExtension, type Task, toLegacyTask } from "../../protocol/tasks.ts";
import type { RecordedReply } from "./calls.ts";

type Played = RecordedReply & { task: Task; wasSeen?: boolean };

const POLL_MS = 50;
const UNFINISHED = {
  code: ErrorCode.internalError,
  message: "The recording has no result of this task.",
};

function shown(
  { taskId, status, statusMessage, createdAt, lastUpdatedAt }: Task,
  isModern: boolean,
): Task {
  const task = {
    taskId,
    status,
    statusMessage,
    createdAt,
    lastUpdatedAt,
    ttlMs: null,
    pollIntervalMs: POLL_MS,
  };
  return isModern ? task : toLegacyTask(task);
}

function outcomeOf({ result, error }: Played): RecordedReply {
  return result ? { result } : { error: error ?? UNFINISHED };
}

export class ReplayedTasks {
  readonly #played = new Map<unknown, Played>();

  /** The reply to the call. A client that takes no tasks gets the task's outcome at once. */
  start(recorded: Played, params: JsonObject, isModern: boolean): RecordedReply {
    const takesTask = isModern
      ? hasTasksExtension(metaOf({ params })[CAPABILITIES_KEY])
      : isObject(params.task);
    if (!takesTask) return outcomeOf(recorded);
    const { result, error, task } = recorded;
    const hasFailed = error !== undefined || !isModern && result?.isError === true;
    const status = hasFailed ? "failed" : result ? "completed" : task.status;
    this.#played.set(task.taskId, { result, error, task: { ...task, status } });
    const created = shown({ ...task, status: "working", statusMessage: undefined }, isModern);
    return { result: isModern ? { ...created, resultType: "task" } : { task: created } };
  }

  /** Undefined for a task that has not been played. The recording may still have that request. */
  reply(method: string, { taskId }: JsonObject, isModern: boolean): RecordedReply | undefined {
    const played = this.#played.get(taskId);
    if (!played) return undefined;
    if (method === "tasks/result") return outcomeOf(played);
    if (method === "tasks/cancel" && !hasEnded(played.task)) played.task.status = "cancelled";
    if (method !== "tasks/get") return { result: isModern ? {} : shown(played.task, false) };
    // Its status will never change, so nobody is left to poll it for ever.
    if (!hasEnded(played.task) && played.wasSeen) return { error: UNFINISHED };
    played.wasSeen = true;
    const { task, result, error } = played;
    return { result: { ...shown(task, isModern), ...isModern && { result, error } } };
  }
}
