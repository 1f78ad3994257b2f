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
  readonly answered = Promise.withResolvers<void>();
  /** Set for a request of the transport's own, whose reply the receiver has not asked for. */
  onReply?: (reply: JsonObject) => void;

  constructor(message: RawMessage) {
    this.message = message;
    this.fields = isObject(message.value) ? message.value : {};
    this.isModern = claimsModern(message.value);
    for (const part of partsOf(message.value).filter(wantsReply)) this.owed.add(part.id, part);
  }

  /** Whether a reply with this id was owed. */
  settle(id: unknown): boolean {
    const request = this.owed.forReply(id);
    if (request && this.owed.remove(request.id) && this.owed.size === 0) this.answered.resolve();
    return request !== undefined;
  }

  /** HTTP shows which request an error is for. Further on only its id can, so it is given one. */
  withOwnId(response: RawMessage): RawMessage {
    const [{ text, value }, { id }] = [response, this.fields];
    const isError = isObject(value) && isReply(value) && "error" in value;
    if (!isError || !this.owed.get(id) || this.owed.forReply(value.id)) return response;
    if ("id" in value) return parseMessage(splice(text, { id }));
    return parseMessage(text.replace("{", () => `{"id":${JSON.stringify(id)},`));
  }
}
