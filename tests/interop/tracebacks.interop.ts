/** The cause of a failure, where the official Python SDK tells its caller only that there was one. */
import assert from "node:assert/strict";
import { mcplab, scratch } from "../support/process.ts";
import { PEERS } from "./peers.ts";

Deno.test("a failed test shows its request and the root exception of a Python tool", async () => {
  const cwd = scratch({ "a.mcp.yaml": "tests: [{ name: rows, steps: [{ call: rows }] }]" });
  const server = await PEERS.python("failing_server.py");
  const { code, stdout } = await mcplab(["test", "--", ...server], { cwd });
  assert.equal(code, 1);
  assert.match(stdout, /→ #\d+ tools\/call rows[^]*The server wrote on stderr:/);
  assert.match(stdout, /OperationalError: no such table:\s+orders/);
  assert.match(stdout, /lines left out/);
});

Deno.test("check --probe shows the root exception of a Python tool, and its line", async () => {
  const server = await PEERS.python("failing_server.py");
  const { json } = await mcplab(["check", "--probe", "--json", "--", ...server]);
  assert.match(
    json.findings.find(({ rule }: { rule: string }) => rule === "unhandled-error").message,
    /in[\s│]+rows[^]*OperationalError: no such table:\s+orders$/,
  );
});
