// A stdio server with as many tools as its argument says. It uses no library, so that it costs
// either client next to nothing. Each tool gives JSON in a text block.
import process from "node:process";
import { createInterface } from "node:readline";

const VERBS = ["list", "get", "create", "update", "delete", "search", "export", "archive"];
const NOUNS = ["invoice", "customer", "order", "ticket", "device", "report", "payment"];

const toolOf = (n) => {
  const [verb, noun] = [VERBS[n % VERBS.length], NOUNS[n % NOUNS.length]];
  return {
    // The first comes first in a sorted list too.
    name: n === 0 ? "access_records" : `${verb}_${noun}_${n}`,
    description: `Use this to ${verb} one ${noun} of register ${n}. It gives the record's fields.`,
    inputSchema: {
      type: "object",
      properties: {
        key: { type: "string", description: `The key of the ${noun}` },
        detail: { type: "string", enum: ["brief", "full"], description: "How much to give" },
        limit: { type: "integer", minimum: 1, maximum: 100, description: "The most fields" },
      },
    },
    annotations: { readOnlyHint: true },
  };
};

const tools = Array.from({ length: Number(process.argv[2]) }, (_, n) => toolOf(n));
let calls = 0;

/** Its first value names the call. A record takes 100 bytes. */
const textOf = (kb) => {
  const records = Array.from({ length: kb * 10 }, (_, id) => ({
    id: 100_000 + id,
    name: `Customer number ${100_000 + id}`,
    city: "Coimbra",
    open: id % 2 === 0,
    tags: ["retail", "north"],
  }));
  return JSON.stringify({ reply: `reply-${++calls}.`, records });
};

const METHODS = {
  "initialize": () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "registers", version: "1.0.0" },
  }),
  "ping": () => ({}),
  "tools/list": () => ({ tools }),
  // A key of "100" asks for 100 kB.
  "tools/call": (params) => ({
    content: [{ type: "text", text: textOf(Number(params.arguments?.key ?? 0)) }],
  }),
};

createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const outcome = Object.hasOwn(METHODS, method)
    ? { result: METHODS[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...outcome })}\n`);
});
