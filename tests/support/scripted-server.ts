/** Servers that misbehave on purpose, written with no SDK, over real stdio and real HTTP. */
import { parseJson } from "../../protocol/json.ts";
import { type Era, type Incoming, plainReply, resultFor } from "./plain-replies.ts";
import { scratch } from "./process.ts";

/**
 * For each method, a result, or the source of `(message, io) => …`. A function that returns
 * nothing has dealt with the message itself. `start` runs first and `reply` takes the client's replies.
 */
export type Script = Record<string, string | object>;

/** The command line of a stdio server. `io` has write(text), send(value), plain(m) and sleep(ms). */
export function stdioServer(script: Script = {}, era: Era = "legacy") {
  const handlers = Object.entries(script).map(([method, how]) =>
    `${JSON.stringify(method)}: ${typeof how === "string" ? how : `() => (${JSON.stringify(how)})`}`
  );
  const source = `
    const ECHO = ${
    JSON.stringify(
      (plainReply({ id: 1, method: "tools/list" }, "legacy") as { result: { tools: object[] } })
        .result.tools[0],
    )
  };
    ${resultFor}
    ${plainReply}
    const write = (text) => {
      let rest = new TextEncoder().encode(text);
      while (rest.length > 0) rest = rest.subarray(Deno.stdout.writeSync(rest));
    };
    const send = (value) => value && write(JSON.stringify(value) + "\\n");
    const io = { write, send, plain: (m) => plainReply(m, "${era}"), sleep: (ms) => new Promise((r) => setTimeout(r, ms)) };
    const handlers = { ${handlers.join(",\n")} };
    const digits = (_, v, { source }) => typeof v === "number" && source.length > 15 ? JSON.rawJSON(source) : v;
    await handlers.start?.(undefined, io);
    let rest = "";
    for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + text).split("\\n");
      rest = lines.pop();
      for (const message of lines.map((line) => JSON.parse(line, digits))) {
        const handler = handlers[message.method ?? "reply"];
        if (!handler) send(io.plain(message));
        else Promise.resolve(handler(message, io)).then((result) => result && send(resultFor(message, result, "${era}")));
      }
    }`;
  return [
    Deno.execPath(),
    "run",
    "-A",
    "--no-config",
    "--quiet",
    `${scratch({ "scripted.js": source })}/scripted.js`,
  ];
}

type Handler = (
  message: Incoming,
  request: Request,
) => Response | object | undefined | Promise<Response | object | undefined>;

/** A handler gives a response, a result, or nothing for the plain reply. GET and DELETE are keys too. */
export function httpServer(handlers: Record<string, Handler> = {}, era: Era = "legacy") {
  const seen: { method: string; message: Incoming; headers: Headers; url: string }[] = [];
  const stop = new AbortController();
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} },
    async (request) => {
      const message = request.method === "POST" ? parseJson(await request.text()) as Incoming : {};
      const method = request.method === "POST" ? message.method ?? "reply" : request.method;
      seen.push({ method, message, headers: new Headers(request.headers), url: request.url });
      const made = await (handlers[method] ?? handlers["*"])?.(message, request);
      if (made instanceof Response) return made;
      const reply = made ? resultFor(message, made, era) : plainReply(message, era);
      return reply
        ? Response.json(reply)
        : new Response(null, { status: request.method === "POST" ? 202 : 405 });
    },
  );
  return {
    url: `http://127.0.0.1:${server.addr.port}/mcp`,
    seen,
    count: (method: string) => seen.filter((one) => one.method === method).length,
    [Symbol.dispose]: () => stop.abort(),
  };
}

/** An event stream that the test writes to. */
export function eventStream() {
  let controller: ReadableStreamDefaultController<Uint8Array>;
  const cancelled = Promise.withResolvers<void>();
  const body = new ReadableStream({
    start: (given) => void (controller = given),
    cancel: () => cancelled.resolve(),
  });
  const write = (text: string) => controller.enqueue(new TextEncoder().encode(text));
  return {
    response: new Response(body, { headers: { "content-type": "text/event-stream" } }),
    cancelled: cancelled.promise,
    write,
    send: (value: unknown) => write(`data: ${JSON.stringify(value)}\n\n`),
    end: () => controller.close(),
  };
}
