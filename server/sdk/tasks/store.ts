/** The tasks of one host, for both eras, limited in number and in lifetime. */
import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import {
  type CreateTaskParams,
  type DetailedTask,
  InMemoryTaskStore,
  type Task,
  type TaskAccess,
  TasksExtension,
} from "@modelcontextprotocol/server/ext/tasks";
import type { Host } from "../../host.ts";

const SHORTEST_POLL_MS = 100;
const LONGEST_POLL_MS = 5000;

export class LimitedTaskStore extends InMemoryTaskStore {
  readonly extension: TasksExtension;
  readonly #host: Host;
  /** For each task that is held: what wakes those who wait for it to change. */
  readonly #changes = new Map<string, PromiseWithResolvers<void>>();
  #held = 0;

  constructor(host: Host) {
    super();
    this.#host = host;
    this.extension = new TasksExtension(this, {
      defaultTtlMs: host.taskMs,
      defaultPollIntervalMs: SHORTEST_POLL_MS,
    });
    host.closed.addEventListener("abort", () => this.close());
  }

  /** A task that has ended still counts, because it was promised for its whole lifetime. */
  get isFull(): boolean {
    return this.#held >= this.#host.maxTasks;
  }

  refuseIfFull(): void {
    if (!this.isFull) return;
    throw new ProtocolError(
      ProtocolErrorCode.InternalError,
      `The server holds its limit of ${this.#host.maxTasks} tasks. Try again later.`,
    );
  }

  override async create(params: CreateTaskParams): Promise<Task> {
    this.refuseIfFull();
    this.#held++;
    const task = await super.create(params);
    this.#changes.set(task.taskId, Promise.withResolvers());
    Deno.unrefTimer(Number(setTimeout(() => {
      this.#held--;
      this.announce(task.taskId);
      this.#changes.delete(task.taskId);
    }, params.ttlMs ?? this.#host.taskMs)));
    return task;
  }

  /** A short task is collected soon, and a long one is polled seldom. */
  override async get(taskId: string, access?: TaskAccess): Promise<DetailedTask | undefined> {
    const task = await super.get(taskId, access);
    if (!task) return undefined;
    const tenth = Math.round((Date.now() - Date.parse(task.createdAt)) / 10);
    const pollIntervalMs = Math.min(Math.max(tenth, SHORTEST_POLL_MS), LONGEST_POLL_MS);
    // The last word of progress says nothing about a task that has ended.
    const isStale = task.status === "completed" || task.status === "cancelled";
    return { ...task, pollIntervalMs, ...isStale && { statusMessage: undefined } };
  }

  override async cancel(taskId: string, access?: TaskAccess): Promise<boolean> {
    return await super.cancel(taskId, access).finally(() => this.announce(taskId));
  }

  /** Resolves when the task asks for input, ends or expires. Undefined for one that is not held. */
  nextChange(taskId: string): Promise<void> | undefined {
    return this.#changes.get(taskId)?.promise;
  }

  announce(taskId: string): void {
    const change = this.#changes.get(taskId);
    if (change) this.#changes.set(taskId, Promise.withResolvers());
    change?.resolve();
  }
}

const stores = new WeakMap<Host, LimitedTaskStore>();

export function taskStoreOf(host: Host): LimitedTaskStore {
  return stores.getOrInsertComputed(host, () => new LimitedTaskStore(host));
}
