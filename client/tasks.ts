/** A tool that a 2025-11-25 server runs only as a task: it is started, polled and collected. */
import { sleep } from "../system/timers.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";

const USUAL_POLL_MS = 1000;
const SHORTEST_POLL_MS = 50;
const LONGEST_POLL_MS = 30_000;
const CANCEL_MS = 500;

export interface TaskChannel {
  request(method: string, params: JsonObject): Promise<JsonObject>;
  /** Works after `signal` has fired. */
  cancel(taskId: string, timeoutMs: number): Promise<unknown>;
  onStatus(step: number, message: string): void;
  signal: AbortSignal;
}

export async function callAsTask(call: JsonObject, channel: TaskChannel): Promise<JsonObject> {
  const { request, signal } = channel;
  const started = await request("tools/call", { ...call, task: {} });
  if (!isObject(started.task) || typeof started.task.taskId !== "string") return started;
  const { taskId } = started.task;
  try {
    let steps = 0;
    let shown: unknown;
    for (let task = started.task; task.status === "working";) {
      if (typeof task.statusMessage === "string" && task.statusMessage !== shown) {
        channel.onStatus(++steps, shown = task.statusMessage);
      }
      const wanted = Number(task.pollInterval) || USUAL_POLL_MS;
      // An interruption is left for the next request to report.
      await sleep(Math.min(Math.max(wanted, SHORTEST_POLL_MS), LONGEST_POLL_MS), signal)
        .catch(() => {});
      task = await request("tasks/get", { taskId });
    }
    // This also lets the server put its questions, and waits for the end.
    return await request("tasks/result", { taskId });
  } catch (error) {
    await channel.cancel(taskId, CANCEL_MS).catch(() => {});
    throw error;
  }
}
