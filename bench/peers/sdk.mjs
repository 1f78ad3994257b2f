// The tool of servers/add.ts on the TypeScript SDK, wired as its docs show: http or stdio.
// deno-lint-ignore-file explicit-function-return-type
import process from "node:process";
import * as sdk from "@modelcontextprotocol/server";
import { z } from "zod";

const add = {
  description: "Add two numbers.",
  inputSchema: z.object({ a: z.number(), b: z.number() }),
  outputSchema: z.object({ sum: z.number() }),
  annotations: { readOnlyHint: true },
};

function factory() {
  const server = new sdk.McpServer({ name: "add", version: "1" });
  server.registerTool("add", add, ({ a, b }) => {
    const result = { sum: a + b };
    return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result };
  });
  return server;
}

const announce = ({ port }) => console.error(`http://127.0.0.1:${port}/mcp`);

if (process.argv[2] === "stdio") {
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  serveStdio(factory);
} else {
  const { createServer } = await import("node:http");
  const node = await import("@modelcontextprotocol/node");
  const handler = node.toNodeHandler(sdk.createMcpHandler(factory));
  const [host, origin] = [node.localhostHostValidation(), node.localhostOriginValidation()];
  const server = createServer((request, response) => {
    if (host(request, response) && origin(request, response)) void handler(request, response);
  }).listen(0, "127.0.0.1", () => announce(server.address()));
}
