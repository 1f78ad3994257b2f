/** The progress and the log messages that come during one step. */
import type { Session } from "../../client/session.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { sleep } from "../../system/timers.ts";

interface Servers {
  all: Session[];
  forgetTools(): void;
}

/** Before 2026-07-28, a log message may take another HTTP stream than the result, and be later. */
const LATE_LOGS_MS = 50;

export class StepNotifications implements Disposable {
  readonly #servers: Servers;
  readonly #progress: JsonObject[] = [];
  readonly #logs: JsonObject[] = [];

  constructor(servers: Servers) {
    this.#servers = servers;
    for (const { listeners } of servers.all) listeners.add(this.#onAny);
  }

  /** For the step's own request. */
  readonly onOwn = (method: string, { progressToken: _, _meta, ...params }: JsonObject): void => {
    if (method === "notifications/progress") this.#progress.push(params);
    if (method === "notifications/tools/list_changed") this.#servers.forgetTools();
  };

  /** Over stdio, a log message does not say which request it is about. */
  readonly #onAny = (method: string, { _meta, ...params }: JsonObject): void => {
    if (method === "notifications/message") this.#logs.push(params);
  };

  async facts(wantsLogs: boolean): Promise<JsonObject> {
    if (wantsLogs && this.#servers.all.some(({ isModern }) => !isModern)) await sleep(LATE_LOGS_MS);
    return { progress: this.#progress, logs: this.#logs };
  }

  [Symbol.dispose](): void {
    for (const { listeners } of this.#servers.all) listeners.delete(this.#onAny);
  }
}
