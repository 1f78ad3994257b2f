/** Serves built-in servers, modules or recordings, over HTTP or to a client's streams. */
import { usage } from "../../failure.ts";
import { Host, type HostLog } from "../../server/host.ts";
import { HttpEndpoint } from "../../server/http/endpoint.ts";
import { createRegistry } from "../../server/registry.ts";
import { StdioConnection } from "../../server/stdio.ts";
import { abortable } from "../../system/timers.ts";
import { drain, untilStopped } from "./draining.ts";
import type { Listener } from "./listener.ts";
import { listen } from "./listening.ts";
import { guardProcess } from "../modules.ts";
import type { Scope } from "../scope.ts";
import { isRecording } from "../targets/server-names.ts";
import { type ExampleData, loadSources } from "./server-sources.ts";
import { type ClientStreams, readLines, relayLines } from "./streams.ts";

export interface ServeOptions {
  log: HostLog;
  data?: ExampleData;
  /** Folders of skills to publish beside what the servers offer. */
  skills?: string[];
  watch?: boolean;
  callSeconds?: number;
  maxTasks?: number;
  taskSeconds?: number;
  drainSeconds: number;
  /** Runs once all is loaded, before the first request. */
  onLoaded?(): Promise<void>;
}

const MIN_SECRET_LENGTH = 32;

function stateSecret({ settings, trace }: Scope): string | undefined {
  const secret = settings.get("MCP_STATE_SECRET");
  if (secret === undefined) return undefined;
  if (secret.length < MIN_SECRET_LENGTH) {
    throw usage(
      `MCP_STATE_SECRET is shorter than ${MIN_SECRET_LENGTH} characters.`,
      "Make one with: openssl rand -hex 32",
    );
  }
  trace.secrets.add(secret);
  return secret;
}

async function serveStreams(
  scope: Scope,
  host: Host,
  streams: ClientStreams,
  drainSeconds: number,
): Promise<void> {
  const connection = new StdioConnection(host, {
    trace: scope.trace,
    write: (line) => streams.write(line),
  });
  const reading = readLines(streams, (line) => connection.receive(line)).then(() =>
    connection.drain()
  );
  try {
    await Promise.race([reading, untilStopped(scope)]);
  } finally {
    await drain(scope, drainSeconds, connection.drain());
    await connection.close();
  }
}

async function serveRecordings(
  scope: Scope,
  sources: string[],
  front: Listener | ClientStreams,
  options: ServeOptions,
): Promise<void> {
  const [{ replayOf }, { traced }] = await Promise.all([
    import("./replay.ts"),
    import("../../transport/traced.ts"),
  ]);
  const { label = "replay", connect, endpoint } = await replayOf(scope, sources, options.log);
  await options.onLoaded?.();
  if ("guards" in front) await listen(scope, front, label, endpoint(front.sessions));
  else await relayLines(scope, front, traced(connect, scope.trace, label), options.drainSeconds);
}

/** Resolves when the scope is told to stop, or the client's input ends, and calls have finished. */
export async function serve(
  scope: Scope,
  sources: string[],
  front: Listener | ClientStreams,
  options: ServeOptions,
): Promise<void> {
  const { skills = [] } = options;
  if (skills.length === 0 && sources.every(isRecording)) {
    return await serveRecordings(scope, sources, front, options);
  }
  const { log, data, watch, callSeconds, maxTasks, taskSeconds, drainSeconds } = options;
  const hostOptions = { log, callSeconds, maxTasks, taskSeconds, stateSecret: stateSecret(scope) };
  // A promise that a tool forgot must not end the calls of everyone else.
  const crashed = guardProcess(
    scope,
    (error) => log.fault(crypto.randomUUID().slice(0, 8), "Background work", error),
  );
  const reloader = watch ? new (await import("./reload.ts")).Reloader(scope) : undefined;
  const loadedSources = await loadSources(scope, sources, {
    data,
    imports: { onFile: reloader?.onFile },
  });
  // They have no name, so the server keeps that of its one module.
  loadedSources.push(
    ...skills.map((skills) => ({ source: "--skills", definition: { name: "", skills } })),
  );
  const host = new Host(await createRegistry(loadedSources, watch), hostOptions);
  await options.onLoaded?.();
  reloader?.start(host, loadedSources);
  const label = loadedSources.flatMap(({ definition }) => definition.name || []).join("+") ||
    "skills";
  await abortable(
    "guards" in front
      ? listen(scope, front, label, new HttpEndpoint(host, front.sessions))
      : serveStreams(scope, host, front, drainSeconds),
    crashed,
  );
}
