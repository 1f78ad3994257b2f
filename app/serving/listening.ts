/** The life of a server that listens for HTTP: bind, guard, trace, drain. */
import { Failure, messageOf } from "../../failure.ts";
import { guarded } from "../../server/http/guards.ts";
import type { BodyHandler } from "../../server/http/responses.ts";
import { streamingSlowCalls } from "../../server/http/slow-calls.ts";
import { finishesWithin } from "../../system/timers.ts";
import { drain, untilStopped } from "./draining.ts";
import type { Listener } from "./listener.ts";
import type { Scope } from "../scope.ts";
import { type Endpoint, urlOf } from "../settings.ts";

/** What is served behind the guards. */
export interface Service {
  respond: BodyHandler;
  /** Resolves when no request is waiting for its reply. */
  idle(): Promise<void>;
  /** Ends its streams and sessions. */
  close(): Promise<void>;
}

export function bindFailure(
  { host, port }: Pick<Endpoint, "host" | "port">,
  error: unknown,
): Failure {
  return error instanceof Deno.errors.AddrInUse
    ? new Failure("usage", `Port ${port} on ${host} is already in use.`, {
      hint: "Stop what listens there, or choose another with --port (0 picks a free one).",
    })
    : new Failure("usage", `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`, {
      hint: "Give an address of this machine, and a port that you may use.",
      cause: error,
    });
}

async function traced({ trace }: Scope, label: string, service: Service): Promise<BodyHandler> {
  if (!trace.active) return (request, body) => service.respond(request, body);
  const [{ readResponse, toResponse }, { tracedHttp }] = await Promise.all([
    import("../../transport/http.ts"),
    import("../../transport/traced.ts"),
  ]);
  return async (request, body) => {
    const { url, method, headers } = request;
    const respond = tracedHttp(
      () => service.respond(request, body).then(readResponse),
      trace,
      label,
      true,
    );
    return toResponse(await respond({ url, method, headers: Object.fromEntries(headers), body }));
  };
}

/** Serves until the scope is told to stop, then lets the calls in flight finish. */
export async function listen(
  scope: Scope,
  listener: Listener,
  label: string,
  service: Service,
): Promise<void> {
  const { endpoint, guards, drainSeconds } = listener;
  const handler = guarded(streamingSlowCalls(await traced(scope, label, service)), guards);
  let server: Deno.HttpServer<Deno.NetAddr>;
  try {
    server = Deno.serve(
      { hostname: endpoint.host, port: endpoint.port, onListen: () => {} },
      handler,
    );
  } catch (error) {
    throw bindFailure(endpoint, error);
  }
  listener.onListening(urlOf({ ...endpoint, port: server.addr.port }), label);
  await untilStopped(scope);
  const closed = server.shutdown();
  await drain(scope, drainSeconds, service.idle());
  await service.close();
  // Time for the last bytes to leave, which a client that has stopped reading cannot stretch.
  await finishesWithin(2000, closed);
}
