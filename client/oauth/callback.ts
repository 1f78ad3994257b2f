import { usage } from "../../failure.ts";
import { after } from "../../system/timers.ts";
import { unauthorized } from "./failures.ts";

const PATIENCE_MINUTES = 10;

/** Without it, Deno prints the address. */
const onListen = (): void => {};

function page(status: number, text: string): Response {
  return new Response(`${text}\n`, {
    status,
    headers: { "cache-control": "no-store", connection: "close" },
  });
}

/** The loopback address to which the browser brings the result of one sign-in. */
export class Callback implements AsyncDisposable {
  readonly state: string = crypto.getRandomValues(new Uint8Array(32)).toHex();
  readonly url: string;
  readonly #arrival = Promise.withResolvers<URLSearchParams>();
  readonly #stop = new AbortController();
  readonly #servers: Deno.HttpServer<Deno.NetAddr>[] = [];

  /** A fixed port is one that was registered by hand, and people register `localhost`. */
  constructor(port: number | undefined) {
    for (const hostname of port ? ["127.0.0.1", "::1"] : ["127.0.0.1"]) {
      try {
        const options = { hostname, port: port ?? 0, signal: this.#stop.signal, onListen };
        this.#servers.push(Deno.serve(options, (request) => this.#answer(request)));
      } catch (error) {
        const isTaken = error instanceof Deno.errors.AddrInUse;
        // Not every machine has IPv6.
        if (hostname === "::1" && !isTaken) continue;
        this.#stop.abort();
        const why = isTaken ? "in use" : "not allowed";
        const message = `Cannot listen for the sign-in on port ${port}: it is ${why}.`;
        throw usage(message, "Free the port, or name another with --callback-port.");
      }
    }
    this.url = `http://${port ? "localhost" : "127.0.0.1"}:${this.#servers[0]!.addr.port}/callback`;
  }

  /** The parameters that the browser brings, once it comes with the right state. */
  async result(signal: AbortSignal): Promise<URLSearchParams> {
    signal.throwIfAborted();
    const { promise, reject } = this.#arrival;
    const late = `Nobody finished signing in within ${PATIENCE_MINUTES} minutes.`;
    const hint = "Try again. If the page showed an error, see --scope and --oauth-resource.";
    const giveUp = (): void => reject(unauthorized(late, hint));
    signal.addEventListener("abort", () => reject(signal.reason), { signal: this.#stop.signal });
    return await promise.finally(after(PATIENCE_MINUTES * 60_000, giveUp));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#servers.map((server) => server.finished));
  }

  #answer(request: Request): Response {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname !== "/callback") return page(404, "Not found.");
    // Any web page can reach this port, so a wrong state must not even end the wait.
    if (searchParams.get("state") !== this.state) {
      return page(400, "This is not the sign-in that mcplab is waiting for: the state differs.");
    }
    this.#arrival.resolve(searchParams);
    return searchParams.has("code")
      ? page(200, "mcplab has the answer. You can close this tab and return to the terminal.")
      : page(400, "The sign-in did not succeed. The terminal says why.");
  }
}
