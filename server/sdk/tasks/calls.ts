/** Decides whether a call becomes a task, and runs those that do. */
import {
  type CallToolResult,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { declaresTasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { isObject, type JsonObject } from "../../../protocol/json.ts";
import { withTasksExtension } from "../../../protocol/tasks.ts";
import type { Host } from "../../host.ts";
import { Call, type Caller, type CallOutcome } from "../../tools/call.ts";
import type { HostedTool } from "../../tools/hosted-tool.ts";
import { LegacyTasks } from "./legacy.ts";
import { RunningTask } from "./running-task.ts";
import { type LimitedTaskStore, taskStoreOf } from "./store.ts";

type Created = CallToolResult & JsonObject;

export class TaskCalls {
  readonly #host: Host;
  readonly #store: LimitedTaskStore;
  readonly #legacy: LegacyTasks | undefined;
  /** The `task` parameter of each 2025-era call that has one, by the call's signal. */
  readonly #asked = new WeakMap<AbortSignal, JsonObject>();

  constructor(host: Host, server: Server, isModern: boolean) {
    this.#host = host;
    this.#store = taskStoreOf(host);
    this.#legacy = isModern ? undefined : new LegacyTasks(server, this.#store);
    // A tool's handler could only give a result, and these refusals are JSON-RPC errors.
    server.use("tools/call", (request, context, next) => {
      const { name, task } = request.params ?? {};
      const tool = host.registry.tools.get(String(name));
      if (this.#legacy && isObject(task)) this.#asked.set(context.mcpReq.signal, task);
      if (tool) this.#check(tool, context);
      return next(request, context);
    });
  }

  /** Where the server has the choice, a call that finds no room runs as an ordinary one. */
  isTask({ definition: { task } }: HostedTool, context: ServerContext): boolean {
    if (this.#legacy) return this.#asked.has(context.mcpReq.signal);
    return task === "required" ||
      task === true && declaresTasksExtension(context) && !this.#store.isFull;
  }

  /** Until the task exists, the call is an ordinary one of `caller`. */
  async run(
    tool: HostedTool,
    args: JsonObject,
    caller: Caller,
    context: ServerContext,
  ): Promise<CallOutcome<CallToolResult>> {
    const reply = Promise.withResolvers<CallOutcome<CallToolResult>>();
    let task: RunningTask | undefined;
    const start = async (): Promise<void> => {
      if (task) return;
      const [taskId, created] = await this.#create(context);
      task = new RunningTask(this.#store, taskId);
      task.signal.addEventListener("abort", () => call.cancel());
      reply.resolve(created);
    };
    const call = new Call(this.#host, tool, {
      id: caller.id,
      get progressToken(): Caller["progressToken"] {
        return task ? "" : caller.progressToken;
      },
      notify: (news) => task ? task.showProgress(news.params) : caller.notify(news),
      answer: async (...question) => await (task ?? caller).answer?.(...question),
      startTask: start,
      isTask: () => task !== undefined,
    });
    caller.left?.().addEventListener("abort", () => task || call.cancel());
    // A 2025-era client that asks for a task must get one, even for bad arguments.
    if (this.#legacy) await start();
    call.run(args).then((outcome) =>
      task ? task.finish(outcome, call.status) : reply.resolve(outcome)
    );
    return await reply.promise;
  }

  #check(tool: HostedTool, context: ServerContext): void {
    const { name, task } = tool.definition;
    const isTask = this.isTask(tool, context);
    if (this.#legacy && (isTask ? !task : task === "required")) {
      const how = isTask ? "does not run" : "runs only";
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, `${name} ${how} as a task.`);
    }
    if (!this.#legacy && isTask && !declaresTasksExtension(context)) {
      throw new MissingRequiredClientCapabilityError(
        { requiredCapabilities: withTasksExtension({}) },
        `${name} runs only as a task, and the request does not declare the tasks extension.`,
      );
    }
    if (isTask) this.#store.refuseIfFull();
  }

  async #create(context: ServerContext): Promise<[taskId: string, result: Created]> {
    if (!this.#legacy) {
      const result = await this.#store.extension.create(context);
      return [result.taskId, result];
    }
    const { ttl } = this.#asked.get(context.mcpReq.signal)!;
    const wanted = typeof ttl === "number" && ttl >= 1000 ? Math.round(ttl) : Infinity;
    const task = await this.#legacy.create(Math.min(wanted, this.#host.taskMs));
    return [task.taskId, { content: [], task }];
  }
}
