import { Failure } from "../failure.ts";
import { isObject } from "../protocol/json.ts";
import { MODERN_VERSION } from "../protocol/versions.ts";
import { RpcFailure, SEE_TRACE } from "./failures.ts";
import type { Greeting } from "./handshake.ts";
import type { Link } from "./link.ts";
import type { SdkClient } from "./sdk-client.ts";

/** A 2025-era subscription has no stream whose end would show that the server has gone. */
const PING_MS = 5000;

export type Subscription = {
  /** Gives the reason, once no more updates can come. */
  lost: Promise<Failure>;
};

/** Asks for the updates of a resource, in the way of the server's era. */
export async function subscribe(
  uri: string,
  greeting: Greeting,
  client: SdkClient,
  link: Link,
): Promise<Subscription> {
  const { resources } = greeting.capabilities;
  if (!isObject(resources) || resources.subscribe !== true) {
    throw new Failure("usage", "The server does not offer updates of its resources.", {
      hint: "Leave out --watch.",
    });
  }
  const over = new Failure("unreachable", "The server ended the subscription.", {
    hint: SEE_TRACE,
  });
  if (greeting.protocolVersion === MODERN_VERSION) {
    const { closed } = await client.listen({ resourceSubscriptions: [uri] });
    return { lost: closed.then(() => link.ended ?? over) };
  }
  await client.subscribeResource({ uri });
  const lost = Promise.withResolvers<Failure>();
  const ping = setInterval(
    () => client.ping().catch((error) => error instanceof RpcFailure || lost.resolve(over)),
    PING_MS,
  );
  return { lost: Promise.race([lost.promise, link.whenEnded]).finally(() => clearInterval(ping)) };
}
