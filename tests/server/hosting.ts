/** A server in this process, reached by the SDK's client or by raw messages. */
import {
  Client,
  type ClientOptions,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import type { ServerDefinition } from "../../server/definition.ts";
import { Host, type HostOptions } from "../../server/host.ts";
import { type EndpointOptions, HttpEndpoint } from "../../server/http/endpoint.ts";
import { createRegistry, type ServerRegistry } from "../../server/registry.ts";
import { StdioConnection } from "../../server/stdio.ts";
import { Trace } from "../../trace/trace.ts";
import { parseJson } from "../../protocol/json.ts";

export type Era = "modern" | "legacy";
export const ERAS: Era[] = ["modern", "legacy"];
export const WAYS = ERAS.flatMap((era) => [[era, "http"], [era, "stdio"]] as const);
export const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
};
export const HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};
export const INITIALIZE = rpc("initialize", {
  protocolVersion: "2025-11-25",
  capabilities: { elicitation: {} },
  clientInfo: { name: "test", version: "1" },
}, "opening");

export function rpc(method: string, params?: object, id: string | number = 1) {
  return { jsonrpc: "2.0", id, method, params };
}

/** A 2026 request with the headers that it needs. */
export function modern(
  method: string,
  params: Record<string, unknown> = {},
  id: string | number = 1,
) {
  const message = rpc(method, { ...params, _meta: { ...ENVELOPE, ...params._meta as object } }, id);
  const name = params.name ?? params.uri;
  const headers: Record<string, string> = {
    ...HEADERS,
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": method,
    ...(typeof name === "string" && { "mcp-name": name }),
  };
  return { method: "POST", headers, body: JSON.stringify(message) };
}

export function legacy(message: object, session?: string) {
  const headers: Record<string, string> = {
    ...HEADERS,
    ...(session && { "mcp-session-id": session }),
  };
  return { method: "POST", headers, body: JSON.stringify(message) };
}

/** The messages of a response, whether it is JSON or a stream. */
// deno-lint-ignore no-explicit-any
export async function messagesOf(response: Response): Promise<any[]> {
  const text = await response.text();
  const streamed = response.headers.get("content-type") === "text/event-stream";
  const texts = streamed
    ? Array.from(text.matchAll(/^data: (.+)$/gm), (match) => match[1]!)
    : [text];
  return texts.filter(Boolean).map(parseJson);
}

export async function connect(era: Era, transport: Transport, options: ClientOptions = {}) {
  const client = new Client({ name: "test", version: "1" }, {
    capabilities: { elicitation: {} },
    versionNegotiation: { mode: era === "legacy" ? "legacy" : { pin: "2026-07-28" } },
    ...options,
  });
  await client.connect(transport);
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
}

export async function until(condition: () => unknown) {
  for (let tries = 0; !await condition(); tries++) {
    if (tries > 2000) throw new Error(`Never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

type Options = EndpointOptions & Partial<HostOptions> & { reloadable?: boolean };

export async function hosting(definition: Partial<ServerDefinition>, options: Options = {}) {
  const outcomes: string[] = [];
  const faults: { reference: string; error: unknown }[] = [];
  const lineupOf = (definition: Partial<ServerDefinition>, earlier?: ServerRegistry) =>
    createRegistry(
      [{ source: "test.ts", definition: { name: "test", ...definition } }],
      options.reloadable,
      earlier,
    );
  const host = new Host(await lineupOf(definition), {
    log: {
      call: (_id, tool, outcome) => outcomes.push(`${tool} ${outcome}`),
      fault: (reference, _subject, error) => faults.push({ reference, error }),
    },
    ...options,
  });
  const endpoint = new HttpEndpoint(host, options);
  const connections: StdioConnection[] = [];
  const send = async (init?: RequestInit) => {
    const request = new Request("http://localhost/mcp", init);
    return await endpoint.respond(request, await request.text());
  };
  const stdio = (write: (line: string) => void) => {
    connections.push(new StdioConnection(host, { ...options, trace: new Trace(), write }));
    return connections.at(-1)!;
  };
  const stdioTransport = (): Transport => {
    const connection = stdio((line) =>
      queueMicrotask(() => transport.onmessage?.(JSON.parse(line)))
    );
    const transport: Transport = {
      start: () => Promise.resolve(),
      send: (message) => Promise.resolve(connection.receive(JSON.stringify(message))),
      close: () => Promise.resolve(transport.onclose?.()),
    };
    // These two fields are how the SDK's client tells stdio from HTTP.
    return Object.assign(transport, { pid: 0, stderr: null });
  };
  return {
    endpoint,
    outcomes,
    faults,
    send,
    stdio,
    reload: async (definition: Partial<ServerDefinition>) =>
      host.replace(await lineupOf(definition, host.registry)),
    /** The last message of the reply to a 2026 call. */
    call: async (name: string, args: unknown = {}, more: object = {}) =>
      (await messagesOf(await send(modern("tools/call", { name, arguments: args, ...more })))).at(
        -1,
      ),
    async session() {
      const response = await send(legacy(INITIALIZE));
      await response.text();
      return response.headers.get("mcp-session-id")!;
    },
    client: (era: Era, way: "http" | "stdio", options?: ClientOptions) =>
      connect(
        era,
        way === "stdio"
          ? stdioTransport()
          : new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), {
            fetch: (_, init) => send(init),
          }),
        options,
      ),
    async [Symbol.asyncDispose]() {
      await Promise.all([endpoint.close(), ...connections.map((connection) => connection.close())]);
    },
  };
}
