/** A stdio server of 2025-11-25 with state, as one file that imports nothing. */
export const COUNTER_SERVER = `
const send = (fields) => console.log(JSON.stringify({ jsonrpc: "2.0", ...fields }));
const text = (text, isError) => ({ content: [{ type: "text", text: String(text) }], isError });
const answers = new Map();
let count = 0;
const tools = {
  count: () => text(++count),
  pid: () => text(Deno.pid),
  die: () => (console.error("fatal: out of cheese"), Deno.exit(7)),
  fail: () => (console.error("Traceback:\\n  line 3\\nKeyError: x"), text("Error executing tool", true)),
  hang: ({ _meta }) => new Promise(() =>
    send({ method: "notifications/progress", params: { ..._meta, progress: 1, message: "begun" } })),
  greet: () => new Promise((resolve) => {
    answers.set("q", ({ content }) => resolve(text("Hello " + content?.name)));
    const requestedSchema = { type: "object", properties: { name: { type: "string" } }, required: ["name"] };
    send({ id: "q", method: "elicitation/create", params: { message: "Name?", requestedSchema } });
  }),
  // MORE TOOLS
};
const methods = {
  initialize: () => ({ protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "counter", version: "1" } }),
  "tools/list": () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })) }),
  "tools/call": (params) => tools[params.name](params),
};
if (Deno.args.includes("stubborn")) setInterval(() => {}, 1000);
let rest = "";
for await (const chunk of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  const lines = (rest + chunk).split("\\n");
  rest = lines.pop();
  for (const { id, method, params, result } of lines.map((line) => JSON.parse(line))) {
    if (method === "notifications/cancelled") console.error("cancelled");
    if (!method) answers.get(id)(result);
    else if (id === undefined) continue;
    else if (!methods[method]) send({ id, error: { code: -32601, message: "Method not found" } });
    else Promise.resolve(methods[method](params)).then((result) => send({ id, result }));
  }
}`;

export const COUNTER = [Deno.execPath(), "run", "--no-config", "--no-lock", "counter.js"];
