import { RequestHeaders } from "../../protocol/headers.ts";
import { splice } from "../../protocol/json-text.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode, errorCodeOf, type RequestId, wantsReply } from "../../protocol/jsonrpc.ts";
import { CAPABILITIES_KEY, metaOf, SUBSCRIPTION_KEY } from "../../protocol/meta.ts";
import { refusal } from "../http/responses.ts";
import { cancelledKey } from "./peer.ts";
import { Caller, Relay } from "./relay.ts";

/** How long a server may go on talking about a request that was cancelled. */
const AFTERMATH_MS = 1000;
/** The errors that the 2026 revision gives an HTTP status of their own. */
const STATUSES = new Map<unknown, number>([
  [-32600, 400],
  [-32601, 404],
  [-32021, 400],
  [-32022, 400],
]);

/**
 * 2026-era callers share one conversation. Their ids and progress tokens would collide, so each
 * request gets a name that no other caller can guess, and has its own put back on the way out.
 */
export class SharedRelay extends Relay {
  /** False for as long as the server has only been probed, in vain. */
  isInUse = false;
  readonly #mirror = new RequestHeaders();
  /** The requests that run, apart from subscriptions. */
  readonly #working = new Set<Caller>();
  /** The request that has had the server to itself since it began. */
  #sole: Caller | undefined;
  #cancelledAt = -Infinity;

  async post(request: Request, line: string, value: unknown): Promise<Response> {
    if (!isObject(value) || !wantsReply(value)) {
      // It would name another caller's request as easily as its own.
      if (isObject(value) && cancelledKey(value)) return new Response(null, { status: 202 });
      return await this.enter(new Caller([]), line, value);
    }
    if (isObject(value.id) || Array.isArray(value.id)) {
      return refusal(400, "An id must be a string or a number.", { code: -32600 });
    }
    const mismatch = this.#mirror.mismatch(value, request.headers);
    if (mismatch) {
      return refusal(400, `The header ${mismatch} is missing, or disagrees with the body.`, {
        code: ErrorCode.headerMismatch,
        id: value.id as RequestId,
      });
    }
    const alias = crypto.randomUUID();
    const caller = this.#callerFor(value, alias);
    this.isInUse ||= value.method !== "server/discover";
    caller.listens = value.method === "subscriptions/listen";
    if (!caller.listens) {
      const isCalm = performance.now() - this.#cancelledAt > AFTERMATH_MS;
      this.#sole = this.#working.add(caller).size === 1 && isCalm ? caller : undefined;
    }
    if (request.signal.aborted) queueMicrotask(caller.onGone);
    request.signal.addEventListener("abort", caller.onGone);
    const renamed = splice(line, { id: alias, "params._meta.progressToken": alias });
    return await this.enter(caller, renamed, value);
  }

  protected unaddressed(line: string, message: JsonObject): void {
    const subscription = metaOf(message)[SUBSCRIPTION_KEY];
    // A log message does not say which request it is about.
    const caller = subscription === undefined ? this.#sole : this.callerOf(subscription);
    if (caller && this.callers.has(caller)) caller.pass(line, message);
    else this.drop(line, "it is not clear whose it is");
  }

  #callerFor(request: JsonObject, alias: string): Caller {
    const { progressToken, [CAPABILITIES_KEY]: capabilities } = metaOf(request);
    const caller = new Caller([{ id: alias, params: { _meta: { progressToken: alias } } }]);
    const { id } = request;
    caller.restore = (line, message) => {
      if ("method" in message) {
        return splice(line, {
          "params.progressToken": progressToken ?? null,
          [`params._meta.${SUBSCRIPTION_KEY}`]: id,
        });
      }
      this.#working.delete(caller);
      this.isInUse ||= "result" in message;
      if (request.method === "tools/list") this.#mirror.learn(message.result);
      return splice(line, { id, [`result._meta.${SUBSCRIPTION_KEY}`]: id });
    };
    caller.statusOf = (reply) =>
      STATUSES.get(errorCodeOf(reply)) ?? ("error" in reply && !isObject(capabilities) ? 400 : 200);
    caller.onGone = () => {
      if (!this.release(caller)) return;
      if (this.#working.delete(caller)) this.#cancelledAt = performance.now();
      caller.accept();
      const params = { requestId: alias, reason: "The client closed its connection." };
      this.peer.send(JSON.stringify({ jsonrpc: "2.0", method: "notifications/cancelled", params }));
    };
    return caller;
  }
}
