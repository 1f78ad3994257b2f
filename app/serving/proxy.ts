/** Stands between a client and a server, on stdio or HTTP on either side. */
import { EXIT_CODES, Failure, messageOf, usage } from "../../failure.ts";
import { partsOf } from "../../protocol/jsonrpc.ts";
import { REDACTED } from "../../trace/secrets.ts";
import { Trace } from "../../trace/trace.ts";
import { connectorFor, targetSender } from "../../transport/connect.ts";
import { suggestsOldTransport } from "../../transport/failures.ts";
import type { HttpTarget, Target } from "../../transport/target.ts";
import type { Connector, Receiver } from "../../transport/transport.ts";
import type { Listener } from "./listener.ts";
import { listen } from "./listening.ts";
import type { Scope } from "../scope.ts";
import { type ClientStreams, relayLines } from "./streams.ts";

export interface ProxyOptions {
  /** False where the live trace shows the server's stderr already. */
  showsStderr: boolean;
  drainSeconds: number;
  /** Restart the server when its source is saved. */
  watch?: boolean;
}

/** A host keeps a server's stderr in its log, so it goes on there, traced or not. */
function processTrace({ trace, interaction }: Scope, { showsStderr }: ProxyOptions): Trace {
  const own = new Trace(trace.secrets);
  own.subscribe(({ at: _at, ...event }) => {
    if (event.type === "stderr" && showsStderr) interaction.serverOutput(event.text);
    trace.emit(event);
  });
  return own;
}

function noteOn({ trace }: Scope, { label }: Target): (text: string) => void {
  return (text) => trace.emit({ type: "note", server: label, text });
}

/** A client gets the cause of a failure, but not the target's secrets. */
function redacted({ redact }: Scope, error: unknown): Failure {
  const { code, message, details, hint } = error instanceof Failure
    ? error
    : new Failure("unreachable", messageOf(error));
  return new Failure(code, redact(message), {
    details: details.map(redact),
    hint: hint && redact(hint),
  });
}

function report(scope: Scope, target: Target, error: unknown): Failure {
  const failure = redacted(scope, error);
  scope.warn([failure.message, ...failure.details, failure.hint ?? ""].join("\n").trim());
  noteOn(scope, target)(failure.message);
  return failure;
}

/** `onState` hears of each failure, and without one of each result. */
function reporting(
  scope: Scope,
  target: Target,
  connect: Connector,
  onState?: (failure?: Failure) => void,
): Connector {
  return (receiver) => {
    const transport = connect({
      onMessage(message): void {
        if (partsOf(message.value).some((part) => "result" in part)) onState?.();
        receiver.onMessage(message);
      },
    });
    return {
      ended: transport.ended.then((failure) => redacted(scope, failure)),
      close: () => transport.close(),
      send: (message) =>
        transport.send(message).catch((error) => {
          // The refusal of a probe is no failure: it is how a client learns the server's version.
          const isProbe = partsOf(message.value)[0]?.method === "server/discover";
          if (isProbe && suggestsOldTransport(error)) throw redacted(scope, error);
          const failure = report(scope, target, error);
          onState?.(failure);
          throw failure;
        }),
    };
  };
}

/** Each connection restarts its server at a save, and the client stays connected. */
async function restartingOnSave(
  scope: Scope,
  target: Target,
  connect: Connector,
): Promise<Connector> {
  if (target.kind !== "stdio") {
    throw usage(
      "proxy --watch is for a server that is started as a command.",
      "Put the command after --. For a module, use mcplab serve --watch.",
    );
  }
  const [{ RestartableTransport }, { sourcePathsOf, watchSource }] = await Promise.all([
    import("../../transport/restartable.ts"),
    import("../targets/source-watch.ts"),
  ]);
  const open = new Set<InstanceType<typeof RestartableTransport>>();
  scope.resources.use(watchSource(sourcePathsOf(target), () => {
    const text = "A source file changed, so the server is restarted. Its state is gone.";
    scope.notice(text);
    noteOn(scope, target)(text);
    for (const transport of open) transport.restart();
  }));
  return (receiver) => {
    const transport = new RestartableTransport(connect, receiver);
    open.add(transport);
    transport.ended.then(() => open.delete(transport));
    return transport;
  };
}

async function relayedConnector(
  scope: Scope,
  target: Target,
  trace: Trace,
  options: ProxyOptions,
): Promise<Connector> {
  const connect = await connectorFor(target, trace, processTrace(scope, options));
  return options.watch ? await restartingOnSave(scope, target, connect) : connect;
}

/** Gives the exit status. An HTTP server may be away for a while, so that says how things last stood. */
export async function proxyStreams(
  scope: Scope,
  target: Target,
  streams: ClientStreams,
  options: ProxyOptions,
): Promise<number> {
  if (target.kind === "stdio" && !options.watch && !target.tools) {
    const { pipeThrough } = await import("./pipe.ts");
    return await pipeThrough(
      scope,
      target,
      streams,
      processTrace(scope, options),
      options.drainSeconds,
    );
  }
  let status = 0;
  const onState = (failure?: Failure): void => {
    status = failure ? EXIT_CODES[failure.code] : 0;
  };
  const connect = reporting(
    scope,
    target,
    await relayedConnector(scope, target, scope.trace, options),
    onState,
  );
  await relayLines(scope, streams, connect, options.drainSeconds);
  return status;
}

// On a port the front is traced, so the way to the server is not: each message is shown once.

async function forwardHttp(scope: Scope, target: HttpTarget, listener: Listener): Promise<void> {
  const { Forwarder } = await import("../../server/proxy/forwarder.ts");
  const untraced = new Trace(scope.trace.secrets);
  const channel = {
    url: target.url,
    send: targetSender(target, untraced),
    note: noteOn(scope, target),
  };
  const forwarder = new Forwarder(channel, {
    ...listener.sessions,
    ownsAuthorization: listener.guards.token !== undefined,
    isOld: target.sse,
    connectOld: reporting(scope, target, await connectorFor({ ...target, sse: true }, untraced)),
    report: (error) => report(scope, target, error),
  });
  const { url, label: server } = target;
  const headers = Object.fromEntries(Object.keys(target.headers).map((name) => [name, REDACTED]));
  // No URL in the text: a script may take the first one on stderr for the proxy's own.
  const text = `Requests are forwarded to ${server}.`;
  scope.trace.emit({ type: "note", server, text, upstream: { url, headers } });
  await listen(scope, listener, server, forwarder);
}

async function relayToProcesses(
  scope: Scope,
  target: Target,
  listener: Listener,
  options: ProxyOptions,
): Promise<void> {
  const { HttpFront } = await import("../../server/proxy/http-front.ts");
  const { trace } = scope;
  const spawn = reporting(
    scope,
    target,
    await relayedConnector(scope, target, new Trace(trace.secrets), options),
  );
  const start: Connector = (receiver) =>
    spawn({
      onMessage: (message) =>
        message.value === undefined
          ? trace.message({ server: target.label, from: "server" }, message)
          : receiver.onMessage(message),
    });
  // The first process is started at once, so that a server that cannot run shows before any client.
  const taken = Promise.withResolvers<Receiver>();
  let first: ReturnType<Connector> | undefined = start({
    onMessage: (message) => taken.promise.then((receiver) => receiver.onMessage(message)),
  });
  const failed = new Promise<never>((_, reject) =>
    first!.ended.then((failure) => first && reject(failure))
  );
  scope.resources.defer(() => first?.close());
  const connect: Connector = (receiver) => {
    const transport = first ?? start(receiver);
    first = undefined;
    taken.resolve(receiver);
    return transport;
  };
  const front = new HttpFront(connect, noteOn(scope, target), listener.sessions);
  await Promise.race([listen(scope, listener, target.label, front), failed]);
}

export function proxyOnPort(
  scope: Scope,
  target: Target,
  listener: Listener,
  options: ProxyOptions,
): Promise<void> {
  return target.kind === "http" && !options.watch && !target.tools
    ? forwardHttp(scope, target, listener)
    : relayToProcesses(scope, target, listener, options);
}
