import { followResource } from "../../app/calls/calls.ts";
import { elicitFrom } from "../../app/calls/elicitation.ts";
import { uriOf, useItem } from "../../app/calls/items.ts";
import { plannedSampling } from "../../app/models/sampling-plan.ts";
import { idsInMemory } from "../../app/calls/task-ids.ts";
import { appUriOf } from "../../client/apps.ts";
import type { Entry } from "../../client/catalog.ts";
import { RpcFailure } from "../../client/failures.ts";
import { elicitationHandler, type Handler } from "../../client/handlers.ts";
import type { RequestOptions } from "../../client/operation.ts";
import type { Session } from "../../client/session.ts";
import { asSubscriber } from "../../client/subscription.ts";
import { Failure, type FailureData } from "../../failure.ts";
import { asText, type JsonObject, withDoubles } from "../../protocol/json.ts";
import type { RpcError } from "../../protocol/jsonrpc.ts";
import type { Task } from "../../protocol/tasks.ts";
import { oneLine } from "../../report/text.ts";
import { abortable } from "../../system/timers.ts";
import type { InputRequest } from "../../trace/requests.ts";
import type { CallView } from "../state.ts";
import { type CallOutput, OutputWatch } from "./call-output.ts";
import type { Context } from "./context.ts";
import type { OpenServer } from "./open-server.ts";

const SUMMARY_LENGTH = 160;

export interface CallDetails extends CallOutput {
  arguments: JsonObject;
  /** The resource that was read. */
  uri?: string;
  result?: JsonObject;
  failure?: FailureData;
  /** The JSON-RPC error, if that is what `failure` is. */
  error?: RpcError;
  outputProblem?: string;
  /** What the server asked on the way, with the answers. */
  questions: InputRequest[];
}

/** Arguments on one short line. */
export function summaryOf({ workspace }: Context, values: JsonObject): string {
  const pairs = Object.entries(workspace.trace.secrets.redactValue(values))
    .map(([key, value]) => `${key}=${oneLine(asText(value), SUMMARY_LENGTH)}`);
  return oneLine(pairs.join(" "), SUMMARY_LENGTH);
}

/** One use of a tool, a prompt or a resource. It goes on whether or not a page is open. */
export class Call {
  readonly server: OpenServer;
  readonly entry: Entry;
  readonly view: CallView;
  readonly details: CallDetails;
  readonly #context: Context;
  readonly #stop = new AbortController();
  #output?: OutputWatch;
  #isForgotten = false;

  constructor(context: Context, server: OpenServer, entry: Entry, values: JsonObject) {
    this.#context = context;
    this.server = server;
    this.entry = entry;
    this.details = { arguments: values, stderr: [], logs: [], questions: [] };
    this.view = {
      id: context.store.newId("call"),
      serverId: server.view.id,
      server: server.view.label,
      kind: entry.kind,
      name: entry.name,
      app: entry.kind === "tools" ? appUriOf(entry.item) : undefined,
      summary: summaryOf(context, values),
      state: "running",
      startedAt: Date.now(),
      version: 0,
    };
  }

  /** Never rejects. With `isFollowing`, a resource is read again at each update, until `cancel`. */
  async run(isFollowing: boolean): Promise<void> {
    const began = performance.now();
    this.#update({});
    const state = await this.#context.owners.workFor(this.view.id, () => this.#send(isFollowing))
      .catch((error) => {
        // To disconnect a server interrupts its calls.
        const isStopped = this.#stop.signal.aborted || Failure.from(error).code === "interrupted";
        if (isStopped) return this.details.result ? "done" : "cancelled";
        this.details.failure = this.#context.failureData(Failure.from(error));
        if (error instanceof RpcFailure) this.details.error = error.error;
        return "failed";
      }) as CallView["state"];
    // A read that failed must not leave its subscription open.
    if (isFollowing) this.cancel();
    this.#output?.flush();
    this.#update({ state, ms: performance.now() - began, progress: undefined });
    await this.#output?.end();
  }

  cancel(): void {
    this.#stop.abort();
  }

  forget(): void {
    this.#isForgotten = true;
    this.cancel();
    this.#context.store.remove("calls", this.view.id);
  }

  async #send(isFollowing: boolean): Promise<CallView["state"]> {
    const { details, entry, view, server } = this;
    await using workspace = this.#context.workspaceFor(view.id, { notice: () => {} });
    const options: RequestOptions = {
      signal: this.#stop.signal,
      handlers: [
        this.#noting(elicitationHandler(elicitFrom(workspace, view.server))),
        this.#noting(plannedSampling(workspace, view.server, this.#context.sampling)),
      ],
      onTask: (task) => this.#onTask(task),
      onNotification: (method, params) => this.#onNotification(method, params),
    };
    const session = await abortable(server.managed.session(), this.#stop.signal);
    // A subscription would gather the output of every call that is made while it lasts.
    if (!isFollowing) {
      this.#output = new OutputWatch(session, details, workspace.redact, () => this.#update({}));
    }
    details.uri = await uriOf(entry, details.arguments);
    if (isFollowing && details.uri) await this.#follow(session, details.uri, options);
    const { result, outputProblem } = await useItem(
      session,
      entry,
      details.arguments,
      options,
    );
    Object.assign(details, { result, outputProblem });
    return result.isError === true || outputProblem ? "error" : "done";
  }

  /** Ends only by throwing, when it is cancelled or lost. */
  async #follow(session: Session, uri: string, options: RequestOptions): Promise<void> {
    // Other programs may follow the same resource through a lasting session.
    using _subscriber = "session" in this.server.spec ? undefined : asSubscriber(session, uri);
    for await (const result of followResource(session, uri, options)) {
      this.details.result = result;
      this.#update({ reads: (this.view.reads ?? 0) + 1 });
    }
  }

  #noting(handler: Handler): Handler {
    return {
      ...handler,
      handle: async (params, signal) => {
        const question: InputRequest = { method: handler.method, params };
        this.details.questions.push(question);
        return question.answer = await handler.handle(params, signal);
      },
    };
  }

  #onNotification(method: string, params: JsonObject): void {
    if (method !== "notifications/progress") return;
    const { progress, total, message } = withDoubles(params) as JsonObject;
    this.view.progress = {
      done: Number(progress) || 0,
      total: typeof total === "number" && total > 0 ? total : undefined,
      message: typeof message === "string"
        ? oneLine(this.#context.workspace.redact(message), SUMMARY_LENGTH)
        : undefined,
    };
    this.#publish();
  }

  #onTask({ taskId, status, statusMessage }: Task): void {
    const { redact } = this.#context.workspace;
    if (!this.view.task) idsInMemory(this.server).add(taskId, this.entry.name);
    const message = typeof statusMessage === "string"
      ? oneLine(redact(statusMessage), SUMMARY_LENGTH)
      : undefined;
    this.view.task = { id: redact(taskId), status, message };
    this.#publish();
  }

  #update(fields: Partial<CallView>): void {
    Object.assign(this.view, fields).version++;
    this.#publish();
  }

  #publish(): void {
    if (!this.#isForgotten) this.#context.store.set("calls", this.view);
  }
}
