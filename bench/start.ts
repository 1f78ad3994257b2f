/** How long a host waits for a stdio server that it has just started. */
import assert from "node:assert/strict";
import { interleaved, type Trial } from "./measure.ts";
import { sdkServer } from "./peers.ts";
import { mcplab, serverModule, timedOnStdio } from "./programs.ts";
import { printTimes } from "./table.ts";

const ROUNDS = 9;

const started = (command: string[]): Trial =>
  timedOnStdio(command, async ({ request }) => {
    const result = await request("tools/call", { name: "add", arguments: { a: 40, b: 2 } });
    assert.deepEqual(result.structuredContent, { sum: 42 });
  });

export default async function start(): Promise<void> {
  const trials = {
    "mcplab": started(mcplab("serve", serverModule("add"), "--stdio")),
    "TypeScript SDK 2.6": started(await sdkServer("stdio")),
  };
  printTimes(
    "A stdio server with one tool is timed from its start to the result of its first call.",
    await interleaved(trials, { rounds: ROUNDS }),
  );
}
