/** Answers what a server asks of the client, in the way of either era. */
import { Failure, messageOf } from "../failure.ts";
import { asText, isObject, type JsonObject, objectsOf } from "../protocol/json.ts";
import { ErrorCode, paramsOf, type Rpc } from "../protocol/jsonrpc.ts";
import { ASKING_METHODS } from "../protocol/methods.ts";
import { PendingRequests } from "../protocol/pending.ts";
import { finishesWithin, sleep } from "../system/timers.ts";
import { SEE_TRACE } from "../transport/failures.ts";
import type { Connection } from "./connection.ts";
import { RpcFailure } from "./failures.ts";
import { type Handler, HOW_TO_SAMPLE, SAMPLING } from "./handlers.ts";
import type { Operation, RequestOptions } from "./operation.ts";
import { type Pending, untilAtMost } from "./unclaimed.ts";

export const MAX_INPUT_ROUNDS = 100;
/** Between rounds in which the server asks for nothing. */
const POLL_MS = 250;
/** How long the calls that did not ask get to finish, which shows the one that did. */
const OTHERS_MS = 1000;
/** The same, for an elicitation that has failed. The other calls may be queued behind it. */
const OTHERS_AFTER_FAILURE_MS = 5000;
const NOT_FOUND = { code: ErrorCode.methodNotFound, message: "Method not found" };
const UNOFFERED_SAMPLING = `The server asks for sampling, which was not offered. ${HOW_TO_SAMPLE}`;
/** The code by which a client says that its user has declined to sample. */
const DECLINED = -1;

export class InputRequests {
  readonly #handlers: Handler[];
  readonly #onUnclaimed: (message: string) => void;
  readonly #onUnoffered: (message: string) => void;
  /** The server's requests that are being answered, which it may cancel. */
  readonly #open = new PendingRequests<AbortController>();
  readonly rootsListed = Promise.withResolvers<void>();

  /** `onUnclaimed` hears of a failure that cannot be tied to a request. */
  constructor(
    handlers: Handler[],
    onUnclaimed: (message: string) => void,
    onUnoffered: (message: string) => void,
  ) {
    this.#onUnoffered = onUnoffered;
    this.#onUnclaimed = onUnclaimed;
    this.#handlers = handlers;
  }

  /** Sends a request, and sends it again with each input that its result or its error asks for. */
  async fulfil(
    send: (inputs: JsonObject) => Promise<JsonObject>,
    operation: Operation,
  ): Promise<JsonObject> {
    if (operation.options.isOneRound) return await send({});
    let result = await send({}).catch(async (error) => {
      if (error instanceof RpcFailure && this.lacksSampling(error.error, operation.options)) {
        error.details.push(HOW_TO_SAMPLE);
      }
      if (!await this.#visitsUrls(error, operation)) throw error;
      return await send({});
    });
    for (let round = 1; result.resultType === "input_required"; round++) {
      if (round > MAX_INPUT_ROUNDS) {
        const message =
          `The server still wants input after mcplab's limit of ${MAX_INPUT_ROUNDS} rounds.`;
        throw new Failure("protocol", message, { hint: "Check that it accepts the answers." });
      }
      const inputResponses = await this.responsesTo(result.inputRequests, operation);
      if (!inputResponses) await sleep(POLL_MS, operation.signal);
      result = await send({ inputResponses, requestState: result.requestState });
    }
    return result;
  }

  /** Undefined if nothing is asked. */
  async responsesTo(requests: unknown, operation: Operation): Promise<JsonObject | undefined> {
    const responses: [string, JsonObject][] = [];
    for (const [key, request] of Object.entries(isObject(requests) ? requests : {})) {
      const method = asText(isObject(request) && request.method);
      const answer = await this.#answerFor(operation, method, paramsOf(request));
      operation.options.onAnswer?.(answer);
      responses.push([key, answer]);
    }
    return responses.length > 0 ? Object.fromEntries(responses) : undefined;
  }

  /** Before 2026-07-28 a server sends a request, which on stdio does not say which call it is for. */
  async answer(
    connection: Connection,
    { id, method, params }: Rpc & { kind: "request" },
    waiting: Pending[],
  ): Promise<void> {
    const calls = waiting.filter((one) => ASKING_METHODS.includes(one.method));
    const candidates = calls.length > 0 ? calls : waiting;
    const handlerOf = (one?: Pending): Handler | undefined =>
      this.#handlerFor(method, one?.operation);
    const withdrawn = new AbortController();
    if (method === "ping") return connection.reply(id, { result: {} });
    this.#open.add(id, withdrawn);
    const reply = (outcome: JsonObject, waiters?: Pending[]): void => {
      if (this.#open.remove(id)) connection.reply(id, outcome, waiters);
    };
    if (new Set(candidates.map(handlerOf)).size > 1) {
      await finishesWithin(OTHERS_MS, untilAtMost(1, candidates));
    }
    if (withdrawn.signal.aborted) return;
    const handler = handlerOf(candidates.findLast(({ isSettled }) => !isSettled));
    if (!handler && method === SAMPLING) {
      this.#onUnoffered(UNOFFERED_SAMPLING);
      return reply({ error: { ...NOT_FOUND, message: UNOFFERED_SAMPLING } });
    }
    if (!handler) return reply({ error: NOT_FOUND });
    if (calls.length > 0) untilAtMost(0, candidates).then(() => withdrawn.abort());
    const answering = handler.handle(params, withdrawn.signal);
    for (const { operation } of waiting) operation.pauseTimer(answering);
    try {
      const result = await answering;
      for (const { operation } of candidates) operation.options.onAnswer?.(result);
      reply({ result }, candidates);
      if (method === "roots/list") this.rootsListed.resolve();
    } catch (error) {
      // The server has withdrawn its request, and goes on with the call without an answer.
      if (!this.#open.get(id)) return;
      const message = messageOf(error);
      const takeBack = connection.unclaimed.add(candidates, (one) => one.operation.fail(error));
      await finishesWithin(OTHERS_AFTER_FAILURE_MS, untilAtMost(0, candidates));
      if (takeBack() || candidates.length === 0) {
        this.#onUnclaimed(`${method} is cancelled. ${message}`);
      }
      const isDeclined = error instanceof Failure && error.code === "refused";
      const refusal = method === "elicitation/create"
        ? { result: { action: "cancel" } }
        : { error: { code: isDeclined ? DECLINED : ErrorCode.internalError, message } };
      reply(refusal);
    }
  }

  /** Whether a server's refusal speaks of sampling, which it was not offered. */
  lacksSampling(refusal: unknown, { handlers = [] }: RequestOptions): boolean {
    return ![...handlers, ...this.#handlers].some(({ method }) => method === SAMPLING) &&
      /\bsampling\b/i.test(JSON.stringify(refusal));
  }

  /** The server no longer wants an answer to its request. */
  withdraw(id: unknown): void {
    this.#open.remove(id)?.abort();
  }

  #handlerFor(method: string, operation?: Operation): Handler | undefined {
    const handlers = [...operation?.options.handlers ?? [], ...this.#handlers];
    return handlers.find((one) => one.method === method);
  }

  #answerFor(operation: Operation, method: string, params: JsonObject): Promise<JsonObject> {
    const answering = this.#handlerFor(method, operation)?.handle(params, operation.signal);
    const unoffered = method === SAMPLING
      ? UNOFFERED_SAMPLING
      : `The server asks for ${method}, which mcplab did not offer.`;
    if (!answering) throw new Failure("protocol", unoffered, { hint: SEE_TRACE });
    operation.pauseTimer(answering);
    return answering;
  }

  /** Whether `error` asked for visits to URLs, in the way of 2025-11-25, and all were made. */
  async #visitsUrls(error: unknown, operation: Operation): Promise<boolean> {
    if (!(error instanceof RpcFailure)) return false;
    const { code, data } = error.error;
    const isRequired = code === ErrorCode.urlElicitationRequired && isObject(data);
    const visits = objectsOf(isRequired && data.elicitations);
    for (const visit of visits) {
      const answering = this.#answerFor(operation, "elicitation/create", { ...visit, mode: "url" });
      if ((await answering).action !== "accept") return false;
    }
    return visits.length > 0;
  }
}
