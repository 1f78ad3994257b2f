import { isObject, type JsonObject } from "../protocol/json.ts";
import { splice } from "../protocol/json-text.ts";
import { isReply, partsOf, wantsReply } from "../protocol/jsonrpc.ts";
import { parseMessage, type RawMessage } from "../protocol/message.ts";
import { claimsModern } from "../protocol/meta.ts";
import { PendingRequests } from "../protocol/pending.ts";

/** One message on its way over Streamable HTTP, and the replies that are still owed for it. */
export class Post {
  readonly message: RawMessage;
  /** Empty for a batch, and for text that is no message. */
  readonly fields: JsonObject;
  readonly isModern: boolean;
  readonly owed = new PendingRequests<JsonObject>();
  readonly stop = new AbortController();
  readonly #answered = Promise.withResolvers<void>();
  readonly answered: Promise<void> = this.#answered.promise;
  /** Takes the reply in place of the receiver, if it returns true. */
  intercept: (reply: JsonObject) => boolean = () => false;

  constructor(message: RawMessage) {
    this.message = message;
    this.fields = isObject(message.value) ? message.value : {};
    this.isModern = claimsModern(message.value);
    for (const part of partsOf(message.value).filter(wantsReply)) this.owed.add(part.id, part);
  }

  /** Whether a reply with this id was owed. */
  settle(id: unknown): boolean {
    const wasOwed = this.owed.remove(id) !== undefined;
    if (wasOwed && this.owed.size === 0) this.#answered.resolve();
    return wasOwed;
  }

  /** HTTP shows which request an error is for. Further on only its id can, so it is given one. */
  withOwnId(response: RawMessage): RawMessage {
    const { text, value } = response;
    const { id } = this.fields;
    const isError = isObject(value) && isReply(value) && "error" in value;
    if (!isError || !this.owed.get(id) || this.owed.get(value.id)) return response;
    return parseMessage(
      "id" in value
        ? splice(text, { id })
        : text.replace("{", () => `{"id":${JSON.stringify(id)},`),
    );
  }
}
