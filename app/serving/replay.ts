/** Recordings as a server. */
import type { HostLog } from "../../server/host.ts";
import type { SessionLimits } from "../../server/http/sessions.ts";
import { HttpFront } from "../../server/proxy/http-front.ts";
import { ReplayConnection } from "../../server/replay/connection.ts";
import { recordedServers } from "../../server/replay/recorded-server.ts";
import { Script } from "../../server/replay/script.ts";
import { protectRecording } from "../../trace/recorder.ts";
import { readRecording } from "../../trace/recording.ts";
import { inMemory } from "../../transport/memory.ts";
import type { Connector } from "../../transport/transport.ts";
import type { Scope } from "../scope.ts";

export interface Replay {
  /** The recorded label, where there is one server. */
  label: string | undefined;
  connect: Connector;
  endpoint(limits?: SessionLimits): HttpFront;
}

/** Each source is a path, with `#NAME` after it for only one of its servers. */
export async function replayOf(scope: Scope, sources: string[], log?: HostLog): Promise<Replay> {
  const recordings = await Promise.all([...new Set(sources)].map((source) => {
    const [, path = source, only] = /^(.*\.jsonl)#(.+)$/is.exec(source) ?? [];
    protectRecording(path);
    return recordedServers(path, readRecording(path, scope.warn), only);
  }));
  const servers = recordings.flat();
  const script = new Script(recordings, scope.warn);
  const connect = inMemory((send) => {
    const connection = new ReplayConnection(script, send, log);
    return (message) => connection.receive(message);
  });
  return {
    label: servers.length === 1 ? servers[0]!.label : undefined,
    connect,
    endpoint: (limits) => new HttpFront(connect, () => {}, limits),
  };
}
