/** stdin and stdout in front of a server that is no process. */
import type { Failure } from "../../failure.ts";
import { tryParseJson } from "../../protocol/json.ts";
import { isReply, partsOf, wantsReply } from "../../protocol/jsonrpc.ts";
import { idKey } from "../../protocol/pending.ts";
import { cancelledKey, type Dial, failureLine } from "../../server/proxy/peer.ts";
import { Tally } from "../../server/tally.ts";
import type { Invocation } from "../invocation.ts";
import { drain, stopped } from "../listening.ts";
import { stdout } from "../output.ts";
import { readLines } from "../standard-streams.ts";
import { LineTap } from "./line-tap.ts";

export interface LineOptions {
  drainSeconds: number;
  /** The label to trace the lines under, unless the way behind traces them. */
  tapAs?: string;
  onResult?(): void;
}

/** Runs until stdin ends and all is answered. Throws if the server ends first. */
export async function relayLines(
  invocation: Invocation,
  dial: Dial,
  { drainSeconds, tapAs, onResult }: LineOptions,
): Promise<void> {
  const [fromClient, fromServer] = (["client", "server"] as const).map((side) =>
    tapAs === undefined ? undefined : new LineTap(invocation.trace, tapAs, side)
  );
  const owed = new Set<string | undefined>();
  const running = new Tally();
  const settle = (key: string | undefined): unknown => owed.delete(key) && running.remove();
  const peer = dial((line) => {
    fromServer?.line(line);
    stdout.line(line);
    for (const reply of partsOf(tryParseJson(line)).filter(isReply)) {
      if ("result" in reply) onResult?.();
      settle(idKey(reply.id));
    }
  });
  const reading = readLines(invocation.signal, (line) => {
    if (line.trim() === "") return;
    fromClient?.line(line);
    for (const part of partsOf(tryParseJson(line))) {
      settle(cancelledKey(part));
      const waits = wantsReply(part) && part.method !== "subscriptions/listen";
      if (waits && owed.size < owed.add(idKey(part.id)).size) running.add();
    }
    peer.send(line);
  });
  const winding = Promise.race([reading, stopped(invocation)])
    .then(() => drain(drainSeconds, running.idle()));
  const failure: Failure | void = await Promise.race([peer.ended, winding])
    .finally(() => peer.stop());
  if (!failure) return;
  for (const key of owed) stdout.line(failureLine(key!, failure));
  throw failure;
}
