/** Shows what a server says beside its results: progress, log messages and its own faults. */
import type { ConnectOptions } from "../client/connection.ts";
import type { Fault } from "../client/failures.ts";
import { escapeControls, oneLine } from "../report/text.ts";
import type { Secrets } from "../trace/secrets.ts";
import type { JsonObject } from "../protocol/json.ts";
import { stderr, warn } from "./output.ts";

const WARNINGS_PER_RULE = 5;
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

export function serverNews(
  prefix: string,
  secrets: Secrets,
): Pick<ConnectOptions, "onFault" | "onNotification"> {
  const warned = new Map<Fault["rule"], Set<string>>();
  return {
    onFault({ rule, message }): void {
      const earlier = warned.getOrInsertComputed(rule, () => new Set());
      if (earlier.has(message) || earlier.size > WARNINGS_PER_RULE) return;
      const isOneTooMany = earlier.add(message).size > WARNINGS_PER_RULE;
      warn(
        prefix +
          (isOneTooMany
            ? "There are more faults of this kind. mcplab check lists them."
            : secrets.redactText(message)),
      );
    },
    onNotification(method, raw): void {
      const { paint, width } = stderr.look;
      const params = secrets.redactValue(raw);
      if (method === "notifications/progress") {
        stderr.status(paint.dim(oneLine(prefix + progressText(params), width - 1)));
      } else if (method === "notifications/message") {
        const { level, logger, data } = params;
        const colour = SEVERE.includes(String(level))
          ? paint.red
          : level === "warning"
          ? paint.yellow
          : paint.dim;
        const source = typeof logger === "string" ? ` ${logger}` : "";
        stderr.line(
          `${colour(oneLine(`${prefix}[${level}]${source}`))} ${
            escapeControls(typeof data === "string" ? data : JSON.stringify(data) ?? "")
          }`,
        );
      }
    },
  };
}
