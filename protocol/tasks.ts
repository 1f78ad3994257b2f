/** Tasks are an extension from 2026-07-28 on, and were part of the core in 2025-11-25. */
import { isObject, type JsonObject } from "./json.ts";
import { RESERVED_PREFIX } from "./meta.ts";

const TASKS_EXTENSION = `${RESERVED_PREFIX}tasks`;
/** Before 2026-07-28, it ties a request or a result to its task. */
export const RELATED_TASK_KEY = `${RESERVED_PREFIX}related-task`;

/** A task as the server sent it, in the form of either era. */
export interface Task extends JsonObject {
  taskId: string;
  status: string;
}

export function isTask(value: unknown): value is Task {
  return isObject(value) && typeof value.taskId === "string" && typeof value.status === "string";
}

export function hasEnded({ status }: Task): boolean {
  return status === "completed" || status === "failed" || status === "cancelled";
}

/** The task that a call's result stands for, if it does. */
export function createdTask(result: JsonObject): Task | undefined {
  const task = result.resultType === "task" ? result : result.task;
  return isTask(task) ? task : undefined;
}

/** For the capabilities of either side. */
export function hasTasksExtension(capabilities: unknown): boolean {
  return isObject(capabilities) && isObject(capabilities.extensions) &&
    TASKS_EXTENSION in capabilities.extensions;
}

export function withTasksExtension(capabilities: JsonObject): JsonObject {
  const others = isObject(capabilities.extensions) && capabilities.extensions;
  return { ...capabilities, extensions: { ...others, [TASKS_EXTENSION]: {} } };
}

/** Whether a 2025-11-25 server lets `tool` be called as a task. */
export function takesTaskParam({ tasks }: JsonObject, { execution }: JsonObject): boolean {
  const tools = isObject(tasks) && isObject(tasks.requests) && tasks.requests.tools;
  return isObject(tools) && Boolean(tools.call) && isObject(execution) &&
    (execution.taskSupport === "required" || execution.taskSupport === "optional");
}

/** The fields that 2025-11-25 has, under its names. */
export function toLegacyTask(task: Task): Task {
  const { taskId, status, statusMessage, createdAt, lastUpdatedAt } = task;
  const [ttl, pollInterval] = [task.ttlMs ?? task.ttl ?? null, task.pollIntervalMs];
  return { taskId, status, statusMessage, createdAt, lastUpdatedAt, ttl, pollInterval };
}
