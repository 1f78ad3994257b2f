/** The second origin, on which apps run. It serves the sandbox page of each open app, and nothing else. */
import { newSecret } from "./guards.ts";
import { sandboxPage } from "./sandbox-page.ts";

export class Sandbox implements Disposable {
  /** By their URLs. */
  readonly #pages = new Map<string, { policy: string; hostOrigin: string }>();
  readonly #stop = new AbortController();
  #origin: string | undefined;

  /** The port is opened when this is first read, which is when a page needs it for its own policy. */
  get origin(): string {
    if (this.#origin) return this.#origin;
    const { addr } = Deno.serve(
      { hostname: "127.0.0.1", port: 0, signal: this.#stop.signal, onListen: () => {} },
      (request) => this.#answer(request),
    );
    return this.#origin = `http://${addr.hostname}:${addr.port}`;
  }

  /** Gives the URL of a page that only `hostOrigin` can show. */
  add(policy: string, hostOrigin: string): string {
    const url = `${this.origin}/${newSecret()}`;
    this.#pages.set(url, { policy, hostOrigin });
    return url;
  }

  remove(url: string): void {
    this.#pages.delete(url);
  }

  [Symbol.dispose](): void {
    this.#stop.abort();
  }

  #answer({ method, url }: Request): Response {
    const page = method === "GET" && this.#pages.get(url);
    if (!page) return new Response("There is no app at this address.", { status: 404 });
    return new Response(sandboxPage(page.hostOrigin), {
      headers: {
        "content-type": "text/html; charset=utf-8",
        "content-security-policy": `${page.policy}; frame-ancestors ${page.hostOrigin}`,
        "referrer-policy": "no-referrer",
        "x-content-type-options": "nosniff",
        "x-dns-prefetch-control": "off",
        "cache-control": "no-store",
      },
    });
  }
}
