/** The handler of tasks: it follows, fetches, lists and cancels them, in the way of either era. */
import { Failure } from "../failure.ts";
import { isObject, type JsonObject, objectsOf } from "../protocol/json.ts";
import { classify } from "../protocol/jsonrpc.ts";
import { MAX_PAGES } from "../protocol/methods.ts";
import { hasEnded, isTask, type Task } from "../protocol/tasks.ts";
import { after } from "../system/timers.ts";
import { InvalidReply, SEE_TRACE } from "../transport/failures.ts";
import { RpcFailure } from "./failures.ts";
import { MAX_INPUT_ROUNDS } from "./input-requests.ts";
import { withList } from "./listing.ts";
import type { Operation, RequestOptions } from "./operation.ts";

const USUAL_POLL_MS = 1000;
const SHORTEST_POLL_MS = 50;
const LONGEST_POLL_MS = 30_000;
const CANCEL_MS = 1000;
const STATUSES = ["working", "input_required", "completed", "failed", "cancelled"];

/** What it needs of its session. */
interface TaskSession {
  isModern: boolean;
  capabilities: JsonObject;
  listeners: Set<(method: string, params: JsonObject) => void>;
  whenEnded: Promise<Failure>;
  request(method: string, params: JsonObject, options: RequestOptions): Promise<JsonObject>;
  answer(inputRequests: JsonObject, options: RequestOptions): Promise<JsonObject | undefined>;
  /** Has no time limit, and ends on an interruption. */
  wait<T>(work: (operation: Operation) => Promise<T>, options: RequestOptions): Promise<T>;
  onTask(task: Task, options: RequestOptions): void;
}

function pollMs(task: Task): number {
  const wanted = task.pollIntervalMs ?? task.pollInterval;
  const ms = typeof wanted === "number" ? wanted : USUAL_POLL_MS;
  return Math.min(Math.max(ms, SHORTEST_POLL_MS), LONGEST_POLL_MS);
}

function checked(method: string, task: unknown): Task {
  if (isTask(task) && STATUSES.includes(task.status)) return task;
  throw new InvalidReply(
    method,
    `a task needs a "taskId" and a "status" of ${STATUSES.join(", ")}`,
  );
}

export class Tasks {
  readonly #session: TaskSession;
  /** Each ends the pause between two polls. */
  readonly #sleepers = new Set<() => void>();

  constructor(session: TaskSession) {
    this.#session = session;
    session.whenEnded.then(() => this.#sleepers.forEach((wake) => wake()));
  }

  /** Only 2025-11-25 has a method for it, and not every server. */
  get canList(): boolean {
    const { isModern, capabilities: { tasks } } = this.#session;
    return !isModern && isObject(tasks) && Boolean(tasks.list);
  }

  async get(taskId: string, options: RequestOptions = {}): Promise<Task> {
    return checked("tasks/get", await this.#session.request("tasks/get", { taskId }, options));
  }

  async list(options: RequestOptions = {}): Promise<Task[]> {
    const tasks = new Map<string, Task>();
    const cursors = new Set<unknown>();
    let cursor: unknown;
    // The last page leads back to the first, which has no cursor.
    while (this.canList && !cursors.has(cursor) && cursors.size < MAX_PAGES) {
      cursors.add(cursor);
      const page = await this.#session.request("tasks/list", { cursor }, options);
      for (const task of objectsOf(withList("tasks", "tasks/list", page).tasks).filter(isTask)) {
        tasks.set(task.taskId, task);
      }
      cursor = page.nextCursor ?? undefined;
    }
    return [...tasks.values()];
  }

  /** The server only promises to try. */
  async cancel(taskId: string, options: RequestOptions = {}): Promise<void> {
    await this.#session.request("tasks/cancel", { taskId }, options);
  }

  /** As `resultOf`, for a caller whose task it is. If the caller gives up, the task is cancelled. */
  async resultOfCall(task: Task, options: RequestOptions): Promise<JsonObject> {
    let last = task;
    const onTask = (seen: Task): void => this.#session.onTask(last = seen, options);
    try {
      return await this.resultOf(task, { ...options, onTask }, true);
    } catch (error) {
      if (hasEnded(last)) throw error;
      const isLost = error instanceof Failure && error.code === "unreachable";
      if (isLost && !options.signal?.aborted) {
        error.details.push(`The call runs as the task ${task.taskId}, which was not cancelled.`);
        throw error;
      }
      await this.cancel(task.taskId, { signal: null, timeoutMs: CANCEL_MS }).catch(() => {});
      throw error;
    }
  }

  /** Waits for the end of a task, and answers what it asks. `isFromCall` is for one that a call gave. */
  async resultOf(
    first: Task,
    options: RequestOptions,
    isFromCall: boolean = false,
  ): Promise<JsonObject> {
    const { isModern } = this.#session;
    const { taskId } = checked("tools/call", first);
    const done = new AbortController();
    using _ = { [Symbol.dispose]: () => done.abort() };
    const answered = new Set<string>();
    let collecting: Promise<JsonObject> | undefined;
    let shown = "";
    for (let task = first;; task = await this.get(taskId, options), isFromCall = false) {
      const status = JSON.stringify([task.status, task.statusMessage]);
      if (status !== shown) this.#session.onTask(task, options);
      shown = status;
      // A call's result has neither the task's result nor its input requests.
      if (isFromCall && isModern && task.status !== "working") continue;
      if (hasEnded(task)) return await this.outcomeOf(task, options, collecting);
      if (task.status === "input_required" && !isModern) {
        // The input requests come while this waits, which may be for as long as the task runs.
        const signal = AbortSignal.any([done.signal, options.signal ?? []].flat());
        collecting ??= this.#collect(taskId, { ...options, signal, timeoutMs: Infinity });
      } else if (task.status === "input_required" && await this.#update(task, answered, options)) {
        continue;
      }
      const result = await this.#pause(task, options, collecting);
      if (result) return result;
    }
  }

  /** The result of a task that has ended. Its JSON-RPC error is thrown, as the call's would be. */
  async outcomeOf(
    task: Task,
    options: RequestOptions = {},
    collecting?: Promise<JsonObject>,
  ): Promise<JsonObject> {
    const { taskId, status, statusMessage, result, error } = task;
    const details = typeof statusMessage === "string" ? [statusMessage] : [];
    if (status === "cancelled") {
      throw new Failure("refused", `The task ${taskId} was cancelled.`, { details });
    }
    if (!this.#session.isModern) return await (collecting ?? this.#collect(taskId, options));
    if (status === "completed" && isObject(result)) return result;
    const rpc = classify({ jsonrpc: "2.0", error });
    if (status === "failed" && rpc.kind === "error") throw new RpcFailure("tools/call", rpc.error);
    const lack = status === "failed" ? "error" : "result";
    const message = `The task ${taskId} has ${status}, and its "${lack}" is missing.`;
    throw new Failure("protocol", message, { details, hint: SEE_TRACE });
  }

  #collect(taskId: string, options: RequestOptions): Promise<JsonObject> {
    const collecting = this.#session.request("tasks/result", { taskId }, options);
    collecting.catch(() => {});
    return collecting;
  }

  /** A task repeats an input request until its answer has taken effect. Says whether any was new. */
  async #update(task: Task, answered: Set<string>, options: RequestOptions): Promise<boolean> {
    const asked = Object.entries(isObject(task.inputRequests) ? task.inputRequests : {});
    const open = asked.filter(([key]) => !answered.has(key));
    for (const [key] of open) answered.add(key);
    if (answered.size > MAX_INPUT_ROUNDS) {
      const message =
        `The task still wants input after mcplab's limit of ${MAX_INPUT_ROUNDS} input requests.`;
      throw new Failure("protocol", message, { hint: "Check that it accepts the answers." });
    }
    if (open.length === 0) return false;
    const inputResponses = await this.#session.answer(Object.fromEntries(open), options);
    await this.#session.request("tasks/update", { taskId: task.taskId, inputResponses }, options);
    return true;
  }

  /** News of the task ends the pause early, and so does its result. */
  #pause(
    task: Task,
    options: RequestOptions,
    result?: Promise<JsonObject>,
  ): Promise<JsonObject | void> {
    const { promise, resolve, reject } = Promise.withResolvers<JsonObject | void>();
    const wake = (): void => resolve();
    const listener = (method: string, { taskId }: JsonObject): void => {
      if (method.startsWith("notifications/tasks") && taskId === task.taskId) wake();
    };
    const stopTimer = after(pollMs(task), wake);
    this.#session.listeners.add(listener);
    this.#sleepers.add(wake);
    result?.then(resolve, reject);
    return this.#session.wait(() => promise, options).finally(() => {
      stopTimer();
      this.#session.listeners.delete(listener);
      this.#sleepers.delete(wake);
    });
  }
}
