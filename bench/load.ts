/** `mcplab load` beside Inspector's load generator and wrk, and a test file beside one call. */
import assert from "node:assert/strict";
import { errorCount, type LoadReport } from "../verify/load/result.ts";
import { interleaved, QUICK, type Trial } from "./measure.ts";
import * as peers from "./peers.ts";
import { FOLDER, listening, mcplab, runWhole, serverModule } from "./programs.ts";
import { modern } from "./requests.ts";
import { beside, figure, print, printTable } from "./table.ts";
import { CONNECTIONS, underWrk } from "./wrk.ts";

const ROUNDS = { rounds: 3, warmUps: 0 };
/** Both generators are JavaScript, which takes a moment to reach its speed. */
const [WARM_UP, SECONDS] = QUICK ? ["0.2", "0.5"] : ["1", "2"];
const CALL = ["add", "a=40", "b=2"];
const FILE = `${FOLDER}/add.mcp.yaml`;
const TESTS = `
tests:
  - name: a sum of a sum
    steps:
      - { call: add, with: { a: 40, b: 2 }, expect: { result: { sum: 42 } }, save: { sum: sum } }
      - { call: add, with: { a: "\${sum}", b: 1 }, expect: { text: { $matches: "43" } } }
      - { call: add, with: { a: "\${sum}", b: 0 }, expect: { result: { sum: "\${sum}" } } }
`;

function ours(url: string, work: string[], era: string): Trial {
  return async () => {
    const { out, mb } = await runWhole(mcplab(
      ...["load", ...work, "--url", url, "--protocol", era, "--json"],
      ...["--concurrency", `${CONNECTIONS}`, "--warmup", WARM_UP, "--duration", SECONDS],
    ));
    const report: LoadReport = JSON.parse(out);
    assert.equal(errorCount(report), 0, JSON.stringify(report.samples));
    return { value: report.perSecond, mb };
  };
}

function inspectors(command: string[], url: string): Trial {
  return async () => {
    const { out, mb } = await runWhole([
      ...[...command, "--cli", url, "--method", "tools/call", "--tool-name", "add"],
      ...["--tool-arg", "a=40", "b=2", "--load", "--load-concurrency", `${CONNECTIONS}`],
      ...["--load-warmup", WARM_UP, "--load-duration", SECONDS],
    ]);
    const { okThroughput: throughput, errorRate } = JSON.parse(out);
    assert.ok(errorRate === 0 && throughput > 0, out);
    return { value: throughput, mb };
  };
}

export default async function load(): Promise<void> {
  Deno.writeTextFileSync(FILE, TESTS);
  const inspector = await peers.inspector();
  await using quick = await listening(mcplab("serve", serverModule("add"), "--port", "0"));
  const rates = await interleaved({
    "mcplab": ours(quick.url, CALL, "legacy"),
    "Inspector 2.19 (`--load`)": inspectors(inspector, quick.url),
    "mcplab, on 2026-07-28": ours(quick.url, CALL, "modern"),
    "mcplab, a test file": ours(quick.url, [FILE], "legacy"),
  }, ROUNDS);
  printTable(
    `Each generator makes ${CONNECTIONS} calls at once on one session with \`mcplab serve\`, in 2025-11-25, ` +
      `for ${SECONDS} s after a warm-up. The test file has three steps, with saved values and expectations.`,
    ["Generator", "Calls a second", "Memory"],
    Object.entries(rates).map(([name, { value, mb }]) => [
      name,
      beside(figure(value), name.startsWith("mcplab") ? 1 : rates.mcplab!.value / value),
      figure(mb, " MB"),
    ]),
  );

  await using slow = await listening(mcplab("serve", serverModule("delayed"), "--port", "0"));
  const agreeing = await interleaved({
    wrk: underWrk(slow, modern, "tools/call"),
    mcplab: ours(slow.url, CALL, "modern"),
  }, ROUNDS);
  const share = figure(100 * agreeing.mcplab!.value / agreeing.wrk!.value, "%");
  print(
    `On a server that takes 25 ms for a call, \`load\` measures ${share} of the rate that wrk does.`,
  );
}
