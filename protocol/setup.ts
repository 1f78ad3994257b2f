import { isObject } from "./json.ts";
import { paramsOf } from "./jsonrpc.ts";
import type { RawMessage } from "./message.ts";
import { claimsModern } from "./meta.ts";

const SETUP = /^(?:initialize|notifications\/initialized|logging\/setLevel|resources\/subscribe)$/;

/** The messages that give a session its state before 2026-07-28, to be sent to its successor. */
export class SessionSetup {
  readonly #messages = new Map<unknown, RawMessage>();

  get isEmpty(): boolean {
    return this.#messages.size === 0;
  }

  note(message: RawMessage): void {
    const method = isObject(message.value) ? message.value.method : undefined;
    const { uri } = paramsOf(message.value);
    if (typeof method !== "string" || claimsModern(message.value)) return;
    if (SETUP.test(method)) this.#messages.set(uri ?? method, message);
    if (method === "resources/unsubscribe") this.#messages.delete(uri);
  }

  messages(): Iterable<RawMessage> {
    return this.#messages.values();
  }
}
