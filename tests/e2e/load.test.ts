import assert from "node:assert/strict";
import { mcplab, SENDS_SIGNALS, start } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

Deno.test("a broken threshold is exit 1, with the whole result on stdout", async () => {
  let calls = 0;
  using server = httpServer({ "tools/call": () => ({ content: [], isError: ++calls % 5 === 0 }) });
  const { code, json } = await mcplab([
    ...["load", "echo", "a=1", "--url", server.url, "--allow", "echo"],
    ...["--count", "20", "--max-errors", "19%", "--json"],
  ]);
  assert.deepEqual([code, json.requests, json.steps[0].requests], [1, 20, 20]);
  assert.deepEqual(json.errors, { tool: 4, protocol: 0, transport: 0, expectation: 0 });
  assert.deepEqual(Object.keys(json.latencyMs), ["p50", "p90", "p99", "p999", "max"]);
});

Deno.test("Ctrl-C prints the report so far", SENDS_SIGNALS, async () => {
  let calls = 0;
  using server = httpServer({
    "tools/call": () => ++calls <= 3 ? undefined : (run.kill("SIGINT"), new Promise(() => {})),
  });
  await using run: ReturnType<typeof start> = start([
    ...["load", "echo", "--url", server.url, "--allow", "*"],
    ...["--concurrency", "1", "--duration", "60"],
  ]);
  const { code, stdout } = await run.done;
  assert.equal(code, 130);
  assert.match(stdout, /call echo +3 [^]*stopped early\. 1 request under way is not counted/);
});
