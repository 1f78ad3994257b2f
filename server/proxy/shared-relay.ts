import { RequestHeaders } from "../../protocol/headers.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { splice } from "../../protocol/json-text.ts";
import {
  cancelledBy,
  ErrorCode,
  errorCodeOf,
  isRequestId,
  paramsOf,
  wantsReply,
} from "../../protocol/jsonrpc.ts";
import { createMessage, type RawMessage } from "../../protocol/message.ts";
import { CAPABILITIES_KEY, metaOf, SUBSCRIPTION_KEY } from "../../protocol/meta.ts";
import { finishesWithin } from "../../system/timers.ts";
import { refusal } from "../http/responses.ts";
import { Caller, Relay } from "./relay.ts";

/** The errors that 2026-07-28 gives an HTTP status of their own. */
const STATUSES = new Map<unknown, number>([
  [ErrorCode.invalidRequest, 400],
  [ErrorCode.methodNotFound, 404],
  [ErrorCode.missingClientCapability, 400],
  [ErrorCode.unsupportedVersion, 400],
]);
const LISTING_METHODS = /^server\/discover$|\/list$/;
const LISTING_MS = 10_000;

/**
 * 2026-era callers share one connection. Their ids and progress tokens would collide, so each
 * request gets a name that no other caller can guess, and has its own put back on the way out.
 */
export class SharedRelay extends Relay {
  /** False for as long as the server has only been probed, in vain. */
  isInUse = false;
  readonly #headers = new RequestHeaders();
  #listing: Promise<unknown> | undefined;
  /** The only request that has made the server work. Null once there has been another. */
  #onlyCaller: Caller | null | undefined;

  async post(request: Request, message: RawMessage): Promise<Response> {
    const { text, value } = message;
    if (!isObject(value) || !wantsReply(value)) {
      // It would name another caller's request as easily as its own.
      if (isObject(value) && cancelledBy(value) !== undefined) {
        return new Response(null, { status: 202 });
      }
      return await this.enter(new Caller([]), message);
    }
    const { id, method } = value;
    if (!isRequestId(id)) {
      return refusal(400, "An id must be a string or a number.", {
        code: ErrorCode.invalidRequest,
      });
    }
    this.isInUse ||= method !== "server/discover";
    if (method === "tools/call" && !this.#headers.knows(paramsOf(value).name)) {
      await (this.#listing ??= this.#listTools(value).finally(() => this.#listing = undefined));
    }
    const mismatch = this.#headers.mismatch(value, request.headers);
    if (mismatch) {
      const reason = `The header ${mismatch} is missing, or disagrees with the body.`;
      return refusal(400, reason, { code: ErrorCode.headerMismatch, id });
    }
    const alias = crypto.randomUUID();
    const caller = this.#callerFor(value, alias);
    caller.listens = method === "subscriptions/listen";
    if (!caller.listens && !LISTING_METHODS.test(String(method))) {
      this.#onlyCaller = this.#onlyCaller === undefined ? caller : null;
    }
    if (request.signal.aborted) queueMicrotask(caller.onGone);
    request.signal.addEventListener("abort", caller.onGone);
    const renamed = splice(text, { id: alias, "params._meta.progressToken": alias });
    return await this.enter(caller, { text: renamed, value: { ...value, id: alias } });
  }

  protected unaddressed(line: string, message: JsonObject): void {
    const subscription = metaOf(message)[SUBSCRIPTION_KEY];
    // A log message does not say which request it is about, and may come long after the reply.
    const caller = subscription === undefined ? this.#onlyCaller : this.callerOf(subscription);
    if (caller && this.callers.has(caller)) caller.pass(line, message);
    else this.drop(line, "it is not clear which client it is for");
  }

  /** Only a tool's schema says which headers its calls must have. */
  #listTools(call: JsonObject): Promise<unknown> {
    return finishesWithin(
      LISTING_MS,
      this.#headers.learnAll(call, async (request) => {
        const caller = new Caller([request.value as JsonObject]);
        let result: unknown;
        caller.restore = (line, reply) => {
          result = reply.result;
          return line;
        };
        await this.enter(caller, request);
        return result;
      }),
    );
  }

  #callerFor(request: JsonObject, alias: string): Caller {
    const { id, method } = request;
    const { progressToken = null, [CAPABILITIES_KEY]: capabilities } = metaOf(request);
    const caller = new Caller([{ id: alias, params: { _meta: { progressToken: alias } } }]);
    caller.restore = (line, message) => {
      if ("method" in message) {
        return splice(line, {
          "params.progressToken": progressToken,
          [`params._meta.${SUBSCRIPTION_KEY}`]: id,
        });
      }
      this.isInUse ||= "result" in message;
      if (method === "tools/list") this.#headers.learn(message.result);
      return splice(line, {
        id,
        ...caller.listens && { [`result._meta.${SUBSCRIPTION_KEY}`]: id },
      });
    };
    caller.statusOf = (reply) =>
      STATUSES.get(errorCodeOf(reply)) ?? ("error" in reply && !isObject(capabilities) ? 400 : 200);
    caller.onGone = () => {
      if (!this.release(caller)) return;
      caller.accept();
      const params = { requestId: alias, reason: "The client closed its connection." };
      this.transport.send(createMessage({ method: "notifications/cancelled", params })).catch(
        () => {},
      );
    };
    return caller;
  }
}
