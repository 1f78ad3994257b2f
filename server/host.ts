import type { ServerEvent } from "@modelcontextprotocol/server";
import type { RequestId } from "../protocol/jsonrpc.ts";
import { LONGEST_WAIT_MS } from "../system/timers.ts";
import { Deadlines } from "./deadlines.ts";
import type { ServerRegistry } from "./registry.ts";
import { ToolError } from "./tool-error.ts";

/** `error` is one that the tool meant to give; `failed` is a throw that it did not. */
export type CallStatus = "ok" | "error" | "invalid" | "failed" | "asked" | "cancelled" | "timeout";

export interface HostLog {
  call(id: RequestId, tool: string, outcome: CallStatus, ms: number): void;
  /** The detail that the caller was not given. */
  fault(reference: string, subject: string, error: unknown): void;
}

export interface HostOptions {
  log: HostLog;
  callSeconds?: number;
  maxTasks?: number;
  /** How long a task is kept from its start, and so how long it may run. */
  taskSeconds?: number;
  /** Signs request state. Replicas share one; without it, each process makes up its own. */
  stateSecret?: string;
}

export const DEFAULT_CALL_SECONDS = 300;
export const DEFAULT_MAX_TASKS = 10_000;
export const DEFAULT_TASK_SECONDS = 3600;

/** What all transports and callers of one server share: the registry, the log and its changes. */
export class Host {
  readonly log: HostLog;
  readonly #callSeconds: number;
  readonly deadlines: Deadlines;
  readonly stateSecret: string | undefined;
  readonly maxTasks: number;
  readonly taskMs: number;
  registry: ServerRegistry;
  #closed: AbortController | undefined;
  readonly #listeners = new Set<(change: ServerEvent) => void>();

  constructor(registry: ServerRegistry, options: HostOptions) {
    this.registry = registry;
    this.log = options.log;
    this.#callSeconds = options.callSeconds ?? DEFAULT_CALL_SECONDS;
    this.deadlines = new Deadlines(this.#callSeconds);
    this.stateSecret = options.stateSecret;
    this.maxTasks = options.maxTasks ?? DEFAULT_MAX_TASKS;
    const taskSeconds = options.taskSeconds ?? DEFAULT_TASK_SECONDS;
    this.taskMs = Math.min(Math.ceil(taskSeconds * 1000), LONGEST_WAIT_MS);
  }

  /** Ends the work that outlives its request. */
  get closed(): AbortSignal {
    return (this.#closed ??= new AbortController()).signal;
  }

  close(): void {
    this.deadlines.close();
    this.#closed?.abort();
  }

  /** With `publish`, this is the SDK's `ServerEventBus`. */
  subscribe(listener: (change: ServerEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  publish(change: ServerEvent): void {
    for (const listener of this.#listeners) listener(change);
  }

  /** Calls that are running finish on the old registry. */
  replace(registry: ServerRegistry): void {
    const hasOnlyTools = [this.registry, registry].every(({ setups, prompts, resources, skills }) =>
      setups.length + prompts.size + resources.size === 0 && !skills
    );
    this.registry = registry;
    this.publish({ kind: "tools_list_changed" });
    if (hasOnlyTools) return;
    this.publish({ kind: "prompts_list_changed" });
    this.publish({ kind: "resources_list_changed" });
  }

  timeIsUp(tool: string): string {
    return `${tool} did not finish within its time limit of ${this.#callSeconds} s.`;
  }

  /** What a caller may learn of an error. The rest goes to the log, under a reference. */
  explain(error: unknown, subject: string): string {
    if (error instanceof ToolError) return error.message;
    const reference = crypto.randomUUID().slice(0, 8);
    this.log.fault(reference, subject, error);
    return `${subject} failed. The server's log has the detail, under reference ${reference}.`;
  }
}
