/** An MCP server on raw TCP, with keep-alive, that cuts a connection at a chosen point of a call. */
import { Buffer } from "node:buffer";
import { type Era, type Incoming, plainReply, resultFor } from "./plain-replies.ts";

export const BEFORE_THE_TOOL = ["idle", "request head", "request body"] as const;
export const AFTER_THE_TOOL = [
  "no response",
  "response head",
  "JSON body",
  "event stream",
  "resumable event stream",
] as const;

export interface Cut {
  at: typeof BEFORE_THE_TOOL[number] | typeof AFTER_THE_TOOL[number];
  /** How much of that part passes, from 0 to 99. */
  percent: number;
}

const PAY = {
  name: "pay",
  description: "Pay an invoice.",
  inputSchema: {
    type: "object",
    properties: { invoice: { type: "integer", description: "The invoice number." } },
    required: ["invoice"],
  },
};
const CHUNKED = /^transfer-encoding:.*chunked/im;
/** Reads are small, so that a cut inside a request leaves bytes unread and resets the connection. */
const READ_BYTES = 32;

const head = (status: string, ...headers: string[]) =>
  [`HTTP/1.1 ${status}`, ...headers, "", ""].join("\r\n");
const share = (text: string, { percent }: Cut) =>
  text.slice(0, Math.floor(text.length * percent / 100));

function jsonHead(body: string, ...headers: string[]) {
  const length = `content-length: ${body.length}`;
  return head("200 OK", "content-type: application/json", length, ...headers);
}

/** The part of a response that is sent before the cut. It never holds the whole reply. */
function partOfResponse(reply: string, cut: Cut) {
  if (cut.at === "no response") return "";
  if (cut.at === "response head") return share(jsonHead(reply), cut);
  if (cut.at === "JSON body") return jsonHead(reply) + share(reply, cut);
  const chunk = (text: string) => `${text.length.toString(16)}\r\n${text}`;
  const first = cut.at === "event stream" ? ": open\n\n" : "id: 1\nretry: 1\ndata: \n\n";
  return head("200 OK", "content-type: text/event-stream", "transfer-encoding: chunked") +
    `${chunk(first)}\r\n${share(chunk(`data: ${reply}\n\n`).trimEnd(), cut)}`;
}

/** The body of a request, or nothing while some of it is still to come. */
function bodyOf(requestHead: string, rest: string) {
  if (!CHUNKED.test(requestHead)) return rest.length < lengthOf(requestHead) ? undefined : rest;
  if (!/(^|\r\n)0\r\n\r\n$/.test(rest)) return undefined;
  return rest.split("\r\n").filter((_, index) => index % 2 === 1).join("");
}

function lengthOf(requestHead: string) {
  return Number(/^content-length: *(\d+)/im.exec(requestHead)?.[1] ?? 0);
}

export function cuttingServer(era: Era) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const connections = new Set<Deno.Conn>();
  let armed: Cut | undefined;
  const state = {
    era,
    /** Every POST that came whole, as it came. */
    posts: [] as { head: string; text: string; message: Incoming }[],
    /** The invoice of each run of the tool. */
    paid: [] as number[],
    /** The cut for the call that follows the next listing. */
    afterListing: undefined as Cut | undefined,
  };
  const close = (connection: Deno.Conn) => connections.delete(connection) && connection.close();

  /** Cuts the next call, and that one only: a second send would succeed. */
  function cutNext(cut: Cut | undefined) {
    armed = cut?.at === "idle" ? undefined : cut;
    if (cut?.at === "idle") connections.forEach(close);
  }

  async function readRequest(connection: Deno.Conn) {
    const buffer = Buffer.alloc(READ_BYTES);
    for (let text = "";;) {
      const count = await connection.read(buffer);
      if (count === null) return undefined;
      text += buffer.toString("latin1", 0, count);
      const end = text.indexOf("\r\n\r\n");
      const [requestHead, rest] = [text.slice(0, end), text.slice(end + 4)];
      if (armed && text.startsWith("POST")) {
        const isDue = armed.at === "request head" || armed.at === "request body" && end >= 0 &&
            rest.length >= lengthOf(requestHead) * armed.percent / 100;
        if (isDue) return armed = undefined;
      }
      const body = end < 0 ? undefined : bodyOf(requestHead, rest);
      if (body !== undefined) return { head: requestHead, text, body };
    }
  }

  async function serve(connection: Deno.Conn) {
    const write = async (text: string) => {
      let rest = Buffer.from(text, "latin1");
      while (rest.length > 0) rest = rest.subarray(await connection.write(rest));
    };
    for (let request; (request = await readRequest(connection));) {
      if (!request.text.startsWith("POST")) {
        await write(head("405 Method Not Allowed", "content-length: 0"));
        continue;
      }
      const message: Incoming = JSON.parse(request.body);
      state.posts.push({ head: request.head, text: request.text, message });
      const reply = JSON.stringify(
        message.method === "tools/list"
          ? resultFor(message, { tools: [PAY] }, state.era)
          : plainReply(message, state.era),
      );
      if (message.method === "tools/call") {
        state.paid.push((message.params!.arguments as { invoice: number }).invoice);
        const cut = armed;
        armed = undefined;
        if (cut) return await write(partOfResponse(reply, cut));
      }
      const session = message.method === "initialize" ? ["mcp-session-id: one"] : [];
      await write(
        reply ? jsonHead(reply, ...session) + reply : head("202 Accepted", "content-length: 0"),
      );
      if (message.method === "tools/list" && state.afterListing) {
        cutNext(state.afterListing);
        state.afterListing = undefined;
      }
    }
  }

  const accepting = (async () => {
    for await (const connection of listener) {
      connections.add(connection);
      serve(connection).catch(() => {}).finally(() => close(connection));
    }
  })();
  return Object.assign(state, {
    url: `http://127.0.0.1:${listener.addr.port}/mcp`,
    cutNext,
    async [Symbol.asyncDispose]() {
      listener.close();
      connections.forEach(close);
      await accepting;
    },
  });
}
