/** What the proxy adds to a call, its memory over many, and its rate on a port. */
import assert from "node:assert/strict";
import { CONNECTIONS, underWrk } from "./wrk.ts";
import { interleaved, median, quantile, QUICK, times } from "./measure.ts";
import { FOLDER, listening, mcplab, onStdio, serverModule, type StdioServer } from "./programs.ts";
import { modern } from "./requests.ts";
import { figure, printTable } from "./table.ts";

const [ROUNDS, CALLS] = QUICK ? [2, 5000] : [20, 200_000];
const CALLS_A_ROUND = 250;
const AT_ONCE = 50;

async function call({ request }: StdioServer): Promise<number> {
  const began = performance.now();
  const params = { name: "find_user", arguments: { name: "Anna Keller" } };
  assert.equal((await request("tools/call", params)).structuredContent.user_id, "U1");
  return performance.now() - began;
}

async function onPort(): Promise<void> {
  const serve = mcplab("serve", serverModule("add"), "--quiet");
  await using direct = await listening([...serve, "--port", "0"]);
  await using toHttp = await listening(mcplab("proxy", "--port", "0", "--url", direct.url));
  await using toStdio = await listening(mcplab("proxy", "--port", "0", "--", ...serve, "--stdio"));
  const samples = await interleaved({
    "No proxy": underWrk(direct, modern, "tools/call"),
    "`proxy`, HTTP to HTTP": underWrk(toHttp, modern, "tools/call"),
    "`proxy`, HTTP to stdio": underWrk(toStdio, modern, "tools/call"),
  }, { rounds: 5, warmUps: QUICK ? 0 : 2 });
  printTable(
    `Right replies to \`tools/call\` on ${CONNECTIONS} connections. The server, the proxy and wrk ` +
      "share the cores.",
    ["Way", "Calls a second", "Peak memory"],
    Object.entries(samples).map(([way, { value, mb }]) => [way, figure(value), figure(mb, " MB")]),
  );
}

async function onStreams(): Promise<void> {
  const server = mcplab("serve", "assets", "--stdio", "--quiet");
  await using direct = await onStdio(server);
  await using plain = await onStdio(mcplab("proxy", "--", ...server));
  await using recording = await onStdio(mcplab("proxy", "--record", "run.jsonl", "--", ...server));
  const ways = Object.entries({
    "No proxy": direct,
    "`proxy`": plain,
    "`proxy --record`": recording,
  })
    .map(([name, host]) => ({ name, host, latencies: [] as number[] }));
  // The ways take turns, and the first round warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { host, latencies } of ways) {
      for (let n = 0; n < CALLS_A_ROUND; n++) {
        const ms = await call(host);
        if (round > 0) latencies.push(ms);
      }
    }
  }
  printTable(
    `${figure(ROUNDS * CALLS_A_ROUND)} calls over stdio, one at a time.`,
    ["Way", "Median", "p99", "Added"],
    ways.map(({ name, latencies }) => [
      name,
      ...[
        median(latencies),
        quantile(latencies, 0.99),
        median(latencies) - median(ways[0]!.latencies),
      ]
        .map((ms) => figure(ms, " ms", 3)),
    ]),
  );

  const rows = [];
  for (let done = 0; done < CALLS;) {
    await Promise.all(times(AT_ONCE, () => call(recording)));
    if ((done += AT_ONCE) % (CALLS / 5) !== 0) continue;
    const sizes = [recording.memory("VmRSS"), Deno.statSync(`${FOLDER}/run.jsonl`).size / 2 ** 20];
    rows.push([figure(done), ...sizes.map((mb) => figure(mb, " MB"))]);
  }
  printTable(
    `\`proxy --record\`, ${AT_ONCE} calls at once.`,
    ["Calls", "Memory", "Recording"],
    rows,
  );
}

export default async function proxy(): Promise<void> {
  await onStreams();
  await onPort();
}
