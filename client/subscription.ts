import { Failure } from "../failure.ts";
import { asText, isObject, type JsonObject } from "../protocol/json.ts";
import { abortable, finishesWithin } from "../system/timers.ts";
import { SEE_TRACE } from "../transport/failures.ts";
import { RpcFailure } from "./failures.ts";
import type { RequestOptions } from "./operation.ts";
import type { Session } from "./session.ts";

/** Before 2026-07-28 a subscription has no stream whose end would show that the server has gone. */
const PING_MS = 5000;

/** An update may name a part of the resource. `note://10` is no part of `note://1`. */
function isPartOf(uri: string, updated: string): boolean {
  return updated.startsWith(uri) &&
    (/[/:]$/.test(uri) || /^(?:[/?#&:]|$)/.test(updated.slice(uri.length)));
}

/** Resolves once the server has accepted. `lost` gives the reason when no more updates can come. */
export async function subscribe(
  session: Session,
  uri: string,
  onUpdate: () => void,
  options: RequestOptions = {},
): Promise<{ lost: Promise<Failure> }> {
  const { resources } = session.capabilities;
  if (!isObject(resources) || resources.subscribe !== true) {
    const hint = "Leave out --watch.";
    throw new Failure("usage", "The server does not offer updates of its resources.", { hint });
  }
  const accepted = Promise.withResolvers<void>();
  const listener = (method: string, params: JsonObject): void => {
    if (method === "notifications/subscriptions/acknowledged") accepted.resolve();
    if (method.endsWith("resources/updated") && isPartOf(uri, asText(params.uri))) onUpdate();
  };
  async function follow(): Promise<never> {
    if (session.isModern) {
      const notifications = { resourceSubscriptions: [uri] };
      await session.request("subscriptions/listen", { notifications }, options);
    } else {
      await session.request("resources/subscribe", { uri }, options);
      accepted.resolve();
      const stop = options.signal ?? undefined;
      while (!await abortable(finishesWithin(PING_MS, session.whenEnded), stop)) {
        await session.request("ping", {}, options)
          .catch((error) => error instanceof RpcFailure || Promise.reject(error));
      }
    }
    throw session.ended ??
      new Failure("unreachable", "The server ended the subscription.", { hint: SEE_TRACE });
  }
  session.listeners.add(listener);
  const following = follow().finally(() => session.listeners.delete(listener));
  await Promise.race([accepted.promise, following]);
  return { lost: following.catch((failure: Failure) => failure) };
}

const subscribers = new WeakMap<Session, Map<string, number>>();

/**
 * Before 2026-07-28 a server sends updates until it is told to stop. This counts those who follow
 * `uri` on a connection that outlasts them, and tells the server when the last is disposed of.
 */
export function asSubscriber(session: Session, uri: string): Disposable {
  const counts = subscribers.getOrInsert(session, new Map());
  counts.set(uri, (counts.get(uri) ?? 0) + 1);
  return {
    [Symbol.dispose](): void {
      const others = counts.get(uri)! - 1;
      counts.set(uri, others);
      if (others > 0) return;
      counts.delete(uri);
      // If the server refuses, its updates are only ignored.
      if (!session.isModern) session.request("resources/unsubscribe", { uri }).catch(() => {});
    },
  };
}

/** From 2026-07-28 on, only a client that asks hears that a list has changed. */
export function listenForListChanges(
  session: Session,
  lists: ("tools" | "prompts" | "resources")[],
  signal?: AbortSignal,
): void {
  const changing = lists.filter((list) =>
    isObject(session.capabilities[list]) && session.capabilities[list].listChanged
  );
  if (!session.isModern || changing.length === 0) return;
  const notifications = Object.fromEntries(changing.map((list) => [`${list}ListChanged`, true]));
  // Without it the lists still work, and are only less fresh.
  session.request("subscriptions/listen", { notifications }, { signal }).catch(() => {});
}
