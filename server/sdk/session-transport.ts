import {
  type JSONRPCMessage,
  type RequestId,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { cancelledBy, isReply, partsOf, wantsReply } from "../../protocol/jsonrpc.ts";
import { PendingBatches } from "../batches.ts";

/**
 * The SDK's transport for one session. It ends a stream when all its requests have replies, which
 * a cancelled request never has. This one ends those streams too.
 */
export class SessionTransport extends WebStandardStreamableHTTPServerTransport {
  readonly #batches = new PendingBatches();

  async respond(request: Request, message: unknown): Promise<Response> {
    const parts = partsOf(message);
    const ids = Array.isArray(message) ? parts.filter(wantsReply).map(({ id }) => id) : [];
    if (ids.length > 0) this.#batches.add(ids, () => this.closeSSEStream(ids[0] as RequestId));
    const response = await this.handleRequest(request, { parsedBody: message });
    if (!response.ok) ids.forEach((id) => this.#batches.settle(id));
    for (const id of response.ok ? parts.map(cancelledBy) : []) {
      if (id !== undefined && !this.#batches.settle(id)) this.closeSSEStream(id as RequestId);
    }
    return response;
  }

  override async send(
    message: JSONRPCMessage,
    options?: { relatedRequestId?: RequestId },
  ): Promise<void> {
    await super.send(message, options);
    if ("id" in message && isReply(message)) this.#batches.settle(message.id);
  }
}
