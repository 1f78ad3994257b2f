/** One app's way to the process: its requests to its server, and its events for the timeline. */
import { effect } from "@preact/signals";
import type { AppReply } from "../../../../app/apps/requests.ts";
import { type JsonObject, withDoubles } from "../../../../protocol/json.ts";
import type { AppEvent } from "../../../server/open-app.ts";
import { request, requestWhileLeaving } from "../api.ts";
import { collection } from "../mirror.ts";

const MOST_MESSAGES_PER_SECOND = 200;
const LONGEST_MESSAGE = 4 * 2 ** 20;

function jsonOf(message: unknown): string {
  try {
    const json = JSON.stringify(message) ?? "null";
    if (json.length <= LONGEST_MESSAGE) return json;
    const { jsonrpc, id, method } = message as JsonObject;
    const rest = { leftOut: `${json.length} characters` };
    return JSON.stringify({ jsonrpc, id, method, [method ? "params" : "result"]: rest });
  } catch {
    return "A value that is not JSON";
  }
}

export class AppLink {
  readonly #id: string;
  readonly #closed = new AbortController();
  readonly #waiting: AppEvent[] = [];
  #sending: Promise<unknown> = Promise.resolve();
  #second = { began: 0, messages: 0 };

  constructor(id: string) {
    this.#id = id;
    addEventListener("pagehide", () => requestWhileLeaving("closeApp", { id }), {
      signal: this.#closed.signal,
    });
  }

  /** Gives false if the message is left out, since there are too many. */
  recordMessage(from: "app" | "host", message: unknown): boolean {
    const now = performance.now();
    if (now - this.#second.began > 1000) this.#second = { began: now, messages: 0 };
    if (++this.#second.messages > MOST_MESSAGES_PER_SECOND) return false;
    this.record({ from, json: jsonOf(message) });
    return true;
  }

  /** Events go in order. Those that come while others are on their way go together. */
  record(event: AppEvent): void {
    if (this.#waiting.push(event) > 1) return;
    this.#sending = this.#sending
      .then(() => request("recordAppEvents", { id: this.#id, events: this.#waiting.splice(0) }))
      // If the process has gone, the page says so already.
      .catch(() => {});
  }

  async ask(method: string, params: JsonObject, signal: AbortSignal): Promise<AppReply> {
    const id = this.#id;
    // The timeline is to have the app's request before the server's.
    await this.#sending;
    const requestId = await request("startAppRequest", { id, method, params });
    const { promise, resolve } = Promise.withResolvers<unknown>();
    if (signal.aborted) resolve(undefined);
    signal.addEventListener("abort", resolve);
    const stopWatching = effect(() => {
      if (collection("appReplies").value.has(requestId)) resolve(undefined);
    });
    await promise;
    stopWatching();
    return withDoubles(await request("endAppRequest", { id, requestId })) as AppReply;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#sending;
    await request("closeApp", { id: this.#id }).catch(() => {});
  }
}
