/**
 * The SDK's HTTP transports round large numbers and drop a message over one wrong field. So they
 * are handed a ticket in place of each message, and the message is picked up on their other side.
 */
import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { isObject, parseJson } from "../protocol/json.ts";
import { MAX_MESSAGE_BYTES, tooLarge } from "../protocol/lines.ts";
import { quote } from "./failures.ts";
import type { WireListener } from "./wire.ts";

export class Cloakroom {
  readonly #kept = new Map<number, unknown>();
  #tickets = 0;

  deposit(value: unknown): JSONRPCMessage[] {
    return (Array.isArray(value) ? value : [value]).map((message) => {
      const ticket = ++this.#tickets;
      this.#kept.set(ticket, message);
      // A stream that has brought its reply is not resumed, so a reply's ticket looks like one.
      return isObject(message) && "method" in message
        ? { jsonrpc: "2.0", method: "ticket", params: { ticket } }
        : { jsonrpc: "2.0", id: 0, result: { ticket } };
    });
  }

  collect(stub: JSONRPCMessage): unknown {
    const ticket = Number(
      "result" in stub ? stub.result.ticket : "method" in stub && stub.params?.ticket,
    );
    const message = this.#kept.get(ticket);
    this.#kept.delete(ticket);
    return message;
  }
}

export function unreadable(error: unknown, text: string): string {
  return error instanceof RangeError ? `its ${error.message}` : `it is not JSON: ${quote(text)}`;
}

export function jsonOf(tickets: JSONRPCMessage[], original: Response): Response {
  const headers = new Headers(original.headers);
  headers.set("content-type", "application/json");
  return new Response(JSON.stringify(tickets), { headers });
}

export interface EventStreamOptions {
  cloakroom: Cloakroom;
  listener: WireListener;
  answersRequest: boolean;
  onEndpoint(): void;
}

/** The same events, with tickets as their data. */
export async function ticketedEvents(
  response: Response,
  options: EventStreamOptions,
): Promise<Response> {
  const { cloakroom, listener } = options;
  const reader = response.body!.getReader();
  const decoder = new TextDecoder();
  /** What has been read and not yet passed on, as text and as tickets. */
  let rewritten = "";
  let tickets: JSONRPCMessage[] = [];

  const dataFor = ({ event = "message", data }: EventSourceMessage): string[] => {
    if (event === "endpoint") options.onEndpoint();
    if (event !== "message" || data === "") return [data.split("\n")[0]!];
    try {
      return cloakroom.deposit(parseJson(data)).map((
        ticket,
      ) => (tickets.push(ticket), JSON.stringify(ticket)));
    } catch (error) {
      const message = `The server sent an event that cannot be read: ${unreadable(error, data)}.`;
      listener.onFault({ rule: "invalid-message", subject: "event stream", message });
      if (data.includes("jsonrpc")) listener.onMangledReply(unreadable(error, data));
      return [""];
    }
  };
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onRetry: (ms) => rewritten += `retry: ${ms}\n`,
    onError: (error) => {
      if (error.type === "max-buffer-size-exceeded") listener.onEnd(tooLarge(MAX_MESSAGE_BYTES));
    },
    onEvent: (event) => {
      const head = `${event.id ? `id: ${event.id}\n` : ""}event: ${event.event ?? "message"}\n`;
      for (const data of dataFor(event)) rewritten += `${head}data: ${data}\n\n`;
    },
  });
  /** False if the stream ends first. */
  const readUntil = async (isEnough: () => boolean): Promise<boolean> => {
    while (!isEnough()) {
      const { done, value } = await reader.read();
      if (done) return false;
      parser.feed(decoder.decode(value, { stream: true }));
    }
    return true;
  };
  const take = (): [string, JSONRPCMessage[]] => {
    const taken: [string, JSONRPCMessage[]] = [rewritten, tickets];
    [rewritten, tickets] = ["", []];
    return taken;
  };
  const hasTickets = (): boolean => tickets.length > 0;

  // Most streams hold just a reply. As JSON, that spares the SDK a pipeline of streams. One that
  // breaks here breaks again below, where the SDK may resume it.
  if (options.answersRequest) await readUntil(hasTickets).catch(() => {});
  if (tickets.some((ticket) => "result" in ticket)) {
    const reply = jsonOf(take()[1], response);
    const passOnTheRest = async (): Promise<void> => {
      while (await readUntil(hasTickets)) {
        for (const ticket of take()[1]) listener.onMessage(cloakroom.collect(ticket));
      }
    };
    passOnTheRest().catch(() => {});
    return reply;
  }
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      if (await readUntil(() => rewritten !== "")) {
        controller.enqueue(new TextEncoder().encode(take()[0]));
      } else controller.close();
    },
    cancel: (reason) => reader.cancel(reason),
  }, { highWaterMark: 0 });
  return new Response(body, response);
}
