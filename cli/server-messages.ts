/** Shows what a server says beside its results: progress, the status of a task and log messages. */
import type { JsonObject } from "../protocol/json.ts";
import { escapeControls, oneLine } from "../report/text.ts";
import { stderr } from "./output.ts";

const BAR_WIDTH = 20;
const SEVERE = ["error", "critical", "alert", "emergency"];

function progressText({ progress, total, message }: JsonObject): string {
  const done = Number(JSON.stringify(progress));
  const words = typeof message === "string" ? ` ${message}` : "";
  if (typeof total !== "number" || !(total > 0 && done >= 0)) return `progress ${done}${words}`;
  const filled = Math.round(Math.min(1, done / total) * BAR_WIDTH);
  return `${
    stderr.isTerminal ? "━".repeat(filled).padEnd(BAR_WIDTH, "─") : "progress"
  } ${done}/${total}${words}`;
}

/** `prefix` tells the messages of several servers apart. */
export function showNotification(method: string, params: JsonObject, prefix: string): void {
  const { paint, width } = stderr.style;
  if (method === "notifications/progress") {
    stderr.status(paint.dim(oneLine(prefix + progressText(params), width - 1)));
  } else if (method === "notifications/tasks") {
    const { taskId, status, statusMessage } = params;
    const words = typeof statusMessage === "string" ? `: ${statusMessage}` : "";
    stderr.status(
      paint.dim(
        oneLine(`${prefix}task ${taskId} ${status}${words}`, stderr.isTerminal ? width - 1 : 500),
      ),
    );
  } else if (method === "notifications/message") {
    const { level, logger, data } = params;
    const colour = SEVERE.includes(String(level))
      ? paint.red
      : level === "warning"
      ? paint.yellow
      : paint.dim;
    const source = typeof logger === "string" ? ` ${logger}` : "";
    const text = typeof data === "string" ? data : JSON.stringify(data) ?? "";
    stderr.line(`${colour(oneLine(`${prefix}[${level}]${source}`))} ${escapeControls(text)}`);
  }
}
