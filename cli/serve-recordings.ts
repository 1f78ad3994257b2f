import type { HostLog } from "../server/host.ts";
import type { Invocation } from "./invocation.ts";
import { listen, type Listener, type ListenFlags, serviceOf } from "./listening.ts";
import { relayLines } from "./proxy/stdio-front.ts";
import { replayOf } from "./recordings.ts";
import { startTracing, type TraceFlags } from "./trace-flags.ts";

/** Without a listener, it speaks on stdin and stdout. */
export async function serveRecordings(
  sources: string[],
  invocation: Invocation,
  flags: TraceFlags & ListenFlags,
  { listener, log }: { listener?: Listener; log: HostLog },
): Promise<void> {
  const { label = "replay", dial, endpoint } = await replayOf(sources, log);
  await startTracing(invocation, flags);
  if (listener) await listen(invocation, listener, serviceOf(label, endpoint(listener.sessions)));
  else await relayLines(invocation, dial, { drainSeconds: flags.drain, tapAs: label });
}
