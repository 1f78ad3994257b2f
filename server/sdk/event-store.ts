import type { EventStore, JSONRPCMessage } from "@modelcontextprotocol/server";

const MAX_EVENTS = 100;

/** The last events of one session, from which its client can resume a stream that was cut. */
export class RecentEvents implements EventStore {
  readonly #events: { id: string; stream: string; message: JSONRPCMessage }[] = [];
  #count = 0;

  storeEvent(stream: string, message: JSONRPCMessage): Promise<string> {
    const id = String(++this.#count);
    if (this.#events.push({ id, stream, message }) > MAX_EVENTS) this.#events.shift();
    return Promise.resolve(id);
  }

  getStreamIdForEventId(id: string): Promise<string | undefined> {
    return Promise.resolve(this.#events.find((event) => event.id === id)?.stream);
  }

  async replayEventsAfter(
    lastId: string,
    { send }: Parameters<EventStore["replayEventsAfter"]>[1],
  ): Promise<string> {
    const stream = await this.getStreamIdForEventId(lastId) ?? "";
    for (const event of [...this.#events]) {
      const isMissed = event.stream === stream && Number(event.id) > Number(lastId);
      if (isMissed) await send(event.id, event.message);
    }
    return stream;
  }
}
