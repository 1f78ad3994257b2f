/** A tool that a 2025-11-25 server runs only as a task: it is started, polled and collected. */
import { isObject, type JsonObject } from "../protocol/json.ts";
import { sleep } from "../system/timers.ts";
import type { RequestOptions } from "./operation.ts";

const USUAL_POLL_MS = 1000;
const SHORTEST_POLL_MS = 50;
const LONGEST_POLL_MS = 30_000;
const CANCEL_MS = 500;

type Request = (method: string, params: JsonObject, options: RequestOptions) => Promise<JsonObject>;

export async function callAsTask(
  call: JsonObject,
  request: Request,
  options: RequestOptions,
): Promise<JsonObject> {
  const started = await request("tools/call", { ...call, task: {} }, options);
  if (!isObject(started.task) || typeof started.task.taskId !== "string") return started;
  const { taskId } = started.task;
  try {
    let shown: unknown;
    for (let task = started.task, progress = 0; task.status === "working";) {
      const { statusMessage: message, pollInterval } = task;
      if (typeof message === "string" && message !== shown) {
        options.onNotification?.("notifications/progress", { progress: ++progress, message });
      }
      shown = message;
      const wanted = typeof pollInterval === "number" && pollInterval || USUAL_POLL_MS;
      const ms = Math.min(Math.max(wanted, SHORTEST_POLL_MS), LONGEST_POLL_MS);
      // An interruption is left for the next request to report.
      await sleep(ms, options.signal ?? undefined).catch(() => {});
      task = await request("tasks/get", { taskId }, options);
    }
    // This also lets the server ask for input, and waits for the end.
    return await request("tasks/result", { taskId }, options);
  } catch (error) {
    await request("tasks/cancel", { taskId }, { timeoutMs: CANCEL_MS, signal: null }).catch(
      () => {},
    );
    throw error;
  }
}
