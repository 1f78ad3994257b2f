/** Hosts that send exact text to a proxy or a server, and that never send anything twice. */
import type { Era } from "./plain-replies.ts";
import { listen, type RunOptions, start } from "./process.ts";

const MODERN_META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
  "io.modelcontextprotocol/clientInfo": { name: "host", version: "1" },
};
/** Only a hang reaches this. */
const PATIENCE_MS = 20_000;

type Id = number | bigint;
type Params = { name?: string; _meta?: object; [key: string]: unknown };

/** `text` is the reply as it came, or over HTTP the whole body. It is empty if that broke off. */
export interface Answer {
  text: string;
  status?: number;
}

export interface Host extends AsyncDisposable {
  seen: { stdout: string; stderr: string };
  /** Does the handshake of that era, which later requests then speak. */
  open(era: Era): Promise<void>;
  request(id: Id, method: string, params?: Params, headers?: object): Promise<Answer>;
}

function messageText(era: Era, id: Id | undefined, method: string, params: Params = {}) {
  const all = era === "modern" ? { ...params, _meta: { ...MODERN_META, ...params._meta } } : params;
  const idText = id === undefined ? "" : `"id":${id},`;
  return `{"jsonrpc":"2.0",${idText}"method":"${method}","params":${JSON.stringify(all)}}`;
}

const INITIALIZE = {
  protocolVersion: "2025-11-25",
  capabilities: {},
  clientInfo: { name: "host", version: "1" },
};

function inTime<T>(work: Promise<T>, what: () => string) {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new Error(`No reply to ${what()}`)), PATIENCE_MS);
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}

function expectResult({ text }: Answer) {
  if (!text.includes('"result"')) throw new Error(`The handshake failed: ${text}`);
}

/** Starts `mcplab ARGS` and talks to it on stdio. */
export function stdioHost(args: string[], options?: RunOptions): Host {
  const run = start(args, options);
  let era: Era = "legacy";
  async function request(id: Id, method: string, params?: Params) {
    await run.write(`${messageText(era, id, method, params)}\n`);
    const reply = run.waitFor("stdout", new RegExp(`^.*"id":\\s*${id}\\s*[,}].*(?=\\n)`, "m"));
    const [text] = await inTime(reply, () => `${method}:\n${run.seen.stderr}`);
    return { text };
  }
  return {
    seen: run.seen,
    request,
    async open(wanted) {
      era = wanted;
      if (era === "modern") return expectResult(await request(0, "server/discover"));
      expectResult(await request(0, "initialize", INITIALIZE));
      await run.write(`${messageText(era, undefined, "notifications/initialized")}\n`);
    },
    async [Symbol.asyncDispose]() {
      await run.endInput();
      await run[Symbol.asyncDispose]();
    },
  };
}

/** Starts `mcplab ARGS --port 0` and talks to it over HTTP. Like most hosts, it keeps no cookies. */
export async function httpHost(args: string[], options?: RunOptions): Promise<Host> {
  const run = await listen([args[0]!, "--drain", "1", ...args.slice(1)], options);
  let era: Era = "legacy";
  let session: Record<string, string> = {};
  async function post(id: Id | undefined, method: string, params?: Params, headers?: object) {
    const modern = {
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": method,
      ...params?.name && { "mcp-name": params.name },
    };
    const response = await fetch(run.url, {
      method: "POST",
      headers: {
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        ...era === "modern" ? modern : session,
        ...headers,
      },
      // Deno may send a string body again when a connection closes. It sends a Blob once.
      body: new Blob([messageText(era, id, method, params)]),
    });
    const given = response.headers.get("mcp-session-id");
    if (given) session = { "mcp-session-id": given, "mcp-protocol-version": "2025-11-25" };
    return { status: response.status, text: await response.text() };
  }
  const request = (...sent: Parameters<typeof post>) =>
    inTime<Answer>(post(...sent).catch(() => ({ text: "" })), () => {
      return `${sent[1]}:\n${run.seen.stderr}`;
    });
  return {
    seen: run.seen,
    request,
    async open(wanted) {
      [era, session] = [wanted, {}];
      if (era === "modern") return expectResult(await request(0, "server/discover"));
      expectResult(await request(0, "initialize", INITIALIZE));
      await request(undefined, "notifications/initialized");
    },
    [Symbol.asyncDispose]: run[Symbol.asyncDispose],
  };
}

export const HOSTS = { stdio: stdioHost, HTTP: httpHost };
