/** Pairs the requests of a trace's clients with their replies. */
import { canonicalJson, isObject, type JsonObject } from "../protocol/json.ts";
import { classify, ErrorCode, type Rpc, type RpcError } from "../protocol/jsonrpc.ts";
import { metaOf } from "../protocol/meta.ts";
import { CALL_METHODS } from "../protocol/methods.ts";
import { PendingRequests } from "../protocol/pending.ts";
import { createdTask, isTask, RELATED_TASK_KEY, type Task } from "../protocol/tasks.ts";
import type { TraceEvent } from "./event.ts";

/** What a server asked of its client during a call: an elicitation, a sampling or the roots. */
export interface InputRequest {
  method: string;
  params: JsonObject;
  /** The client's result. Absent if it gave none. */
  answer?: JsonObject;
}

/** One request of a client and its outcome, however many rounds it took. Neither field means no reply came. */
export interface TracedRequest {
  server: string;
  channel?: string;
  method: string;
  /** As first sent. */
  params: JsonObject;
  result?: JsonObject;
  error?: RpcError;
  /** The error is about the way the request came, such as its headers or session. It did not run. */
  wasTurnedAway?: true;
  /** In the order asked, in either era's way. */
  questions: InputRequest[];
  /** The task that the call became, as last seen. The outcome and the questions are then the task's. */
  task?: Task;
  at: number;
  repliedAt?: number;
}

/** A request that gets one of these errors has not run. */
const REFUSAL_CODES: number[] = [ErrorCode.headerMismatch, ErrorCode.unsupportedVersion];

type TimedMessage = Extract<TraceEvent, { type: "message" }>;

/** What is open on one channel of one server, by JSON-RPC id. */
interface OpenOnChannel {
  requests: PendingRequests<TracedRequest>;
  questions: PendingRequests<InputRequest>;
}

/** A 2026-era call between two rounds, or a task, with its questions by the server's keys. */
interface OpenCall {
  traced: TracedRequest;
  asked: Map<string, InputRequest>;
}

/** Rounds may come on different channels, so they are joined by what they repeat. */
function roundKey(server: string, method: string, params: JsonObject, state: unknown): string {
  return canonicalJson([server, method, params.name ?? params.uri, params.arguments ?? {}, state]);
}

/** A task repeats its open questions at each poll. */
function noteQuestions({ traced, asked }: OpenCall, inputRequests: unknown): void {
  for (const [name, request] of Object.entries(isObject(inputRequests) ? inputRequests : {})) {
    if (!isObject(request) || typeof request.method !== "string" || asked.has(name)) continue;
    const { method, params } = request;
    const question = { method, params: isObject(params) ? params : {} };
    asked.set(name, question);
    traced.questions.push(question);
  }
}

function noteAnswers(pause: OpenCall | undefined, inputResponses: unknown): void {
  for (const [name, question] of pause?.asked ?? []) {
    const answer = isObject(inputResponses) ? inputResponses[name] : undefined;
    if (isObject(answer)) question.answer = answer;
  }
}

/** Takes a trace event by event, and holds only what is still open. */
export class RequestPairer {
  readonly #scopes = new Map<string, OpenOnChannel>();
  readonly #pauses = new Map<string, OpenCall[]>();
  /** The calls whose tasks have no outcome yet, by server and task id. */
  readonly #tasks = new Map<string, OpenCall>();

  /** Returns the request that `event` begins, if any. Later events fill it in. */
  add(event: TraceEvent): TracedRequest | undefined {
    if (event.type !== "message") return undefined;
    const key = `${event.server}\n${event.channel ?? ""}`;
    const scope = this.#scopes.get(key) ??
      { requests: new PendingRequests(), questions: new PendingRequests() };
    const rpc = classify(event.message);
    let begun: TracedRequest | undefined;
    if (event.from === "client") begun = this.#fromClient(scope, event, rpc);
    else this.#fromServer(scope, event, rpc);
    if (scope.requests.size > 0 || event.channel === undefined) this.#scopes.set(key, scope);
    else this.#scopes.delete(key);
    return begun;
  }

  #fromClient(
    scope: OpenOnChannel,
    { server, channel, at }: TimedMessage,
    rpc: Rpc,
  ): TracedRequest | undefined {
    if (rpc.kind === "request") {
      const { id, method, params } = rpc;
      const resumed = this.#resume(server, method, params);
      const traced = resumed ??
        { server, ...(channel && { channel }), method, params, questions: [], at };
      scope.requests.add(id, traced);
      if (method === "tasks/update") noteAnswers(this.#taskOf(traced), params.inputResponses);
      return resumed ? undefined : traced;
    }
    if (rpc.kind === "result" || rpc.kind === "error") {
      const question = scope.questions.remove(rpc.id);
      if (question && rpc.kind === "result") question.answer = rpc.result;
    } else if (rpc.kind === "notification" && rpc.method === "notifications/cancelled") {
      scope.requests.remove(rpc.params.requestId);
    }
    return undefined;
  }

  #fromServer(scope: OpenOnChannel, { server, at }: TimedMessage, rpc: Rpc): void {
    if (rpc.kind === "request" && rpc.method !== "ping") return this.#ask(scope, server, rpc);
    if (rpc.kind !== "result" && rpc.kind !== "error") return;
    const traced = scope.requests.takeReply(rpc.id);
    if (!traced) return;
    if (rpc.kind === "error") {
      traced.error = rpc.error;
      if (rpc.id === null || REFUSAL_CODES.includes(rpc.error.code)) {
        traced.wasTurnedAway = true;
      }
    } else if (rpc.result.resultType === "input_required") return this.#pause(traced, rpc.result);
    else if (!this.#becomesTask(traced, rpc.result)) traced.result = rpc.result;
    traced.repliedAt = at;
    if (traced.method.startsWith("tasks/")) this.#followTask(traced);
  }

  #taskOf({ server, params }: Pick<TracedRequest, "server" | "params">): OpenCall | undefined {
    return this.#tasks.get(`${server}\n${params.taskId}`);
  }

  #becomesTask(traced: TracedRequest, result: JsonObject): boolean {
    const task = traced.method === "tools/call" && createdTask(result);
    if (!task) return false;
    traced.task = task;
    this.#tasks.set(`${traced.server}\n${task.taskId}`, { traced, asked: new Map() });
    return true;
  }

  /** Takes what a request about a task has shown, for the call that started it. */
  #followTask(request: TracedRequest): void {
    const open = this.#taskOf(request);
    if (!open) return;
    const { method, result, error } = request;
    const call = open.traced;
    if (method === "tasks/result") {
      if (!request.wasTurnedAway && call.task!.status !== "cancelled") {
        Object.assign(call, { result, error });
      }
    } else if (isTask(result)) {
      const { inputRequests, result: final, error: failure, ...task } = result;
      call.task = task;
      noteQuestions(open, inputRequests);
      if (task.status === "completed" && isObject(final)) call.result = final;
      if (task.status === "failed" && isObject(failure)) {
        call.error = failure as unknown as RpcError;
      }
    } else if (method === "tasks/cancel" && result) {
      call.task = { ...call.task!, status: "cancelled" };
    }
    call.repliedAt = request.repliedAt;
    if (call.result ?? call.error) this.#tasks.delete(`${call.server}\n${request.params.taskId}`);
  }

  /** A 2025-era question does not name its call. It goes to the oldest one that waits for none. */
  #ask(
    scope: OpenOnChannel,
    server: string,
    { id, method, params }: Rpc & { kind: "request" },
  ): void {
    const calls = [...scope.requests.values()].filter((open) => CALL_METHODS.includes(open.method));
    const related = metaOf({ params })[RELATED_TASK_KEY];
    const ofTask = isObject(related) ? this.#taskOf({ server, params: related }) : undefined;
    const call = ofTask?.traced ??
      calls.find(({ questions }) => questions.every(({ answer }) => answer)) ?? calls[0];
    const question = { method, params };
    call?.questions.push(question);
    scope.questions.add(id, question);
  }

  #pause(traced: TracedRequest, { inputRequests, requestState }: JsonObject): void {
    const pause = { traced, asked: new Map() };
    noteQuestions(pause, inputRequests);
    const key = roundKey(traced.server, traced.method, traced.params, requestState);
    this.#pauses.getOrInsert(key, []).push(pause);
  }

  #resume(server: string, method: string, params: JsonObject): TracedRequest | undefined {
    const { inputResponses, requestState } = params;
    if (inputResponses === undefined && requestState === undefined) return undefined;
    const key = roundKey(server, method, params, requestState);
    const waiting = this.#pauses.get(key);
    const pause = waiting?.pop();
    if (waiting?.length === 0) this.#pauses.delete(key);
    noteAnswers(pause, inputResponses);
    return pause?.traced;
  }
}

/** Every request of a trace, in the order in which they began. */
export async function requestsOf(
  events: AsyncIterable<TraceEvent> | Iterable<TraceEvent>,
): Promise<TracedRequest[]> {
  const pairer = new RequestPairer();
  const requests: TracedRequest[] = [];
  for await (const event of events) {
    const begun = pairer.add(event);
    if (begun) requests.push(begun);
  }
  return requests;
}
