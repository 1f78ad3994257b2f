/** What the proxy adds to a call, its memory over many, and its rate on a port. */
import assert from "node:assert/strict";
import { CONNECTIONS, underWrk } from "./wrk.ts";
import { interleaved, median, QUICK, times } from "./measure.ts";
import { listening, mcplab, onStdio, serverModule, type StdioServer } from "./programs.ts";
import { modern } from "./requests.ts";
import { figure, printTable } from "./table.ts";

const [ROUNDS, CALLS] = QUICK ? [2, 5000] : [20, 100_000];
const CALLS_A_ROUND = 250;
const AT_ONCE = 50;

async function call({ request }: StdioServer): Promise<number> {
  const began = performance.now();
  const params = { name: "find_user", arguments: { name: "Anna Keller" } };
  assert.equal((await request("tools/call", params)).structuredContent.user_id, "U1");
  return performance.now() - began;
}

async function onPort(): Promise<string[][]> {
  const serve = mcplab("serve", serverModule("add"), "--quiet");
  await using direct = await listening([...serve, "--port", "0"]);
  await using toHttp = await listening(mcplab("proxy", "--port", "0", "--url", direct.url));
  await using toStdio = await listening(mcplab("proxy", "--port", "0", "--", ...serve, "--stdio"));
  const samples = await interleaved({
    "HTTP, no proxy": underWrk(direct, modern, "tools/call"),
    "HTTP to HTTP": underWrk(toHttp, modern, "tools/call"),
    "HTTP to stdio": underWrk(toStdio, modern, "tools/call"),
  }, { rounds: 3, warmUps: QUICK ? 0 : 2 });
  return Object.entries(samples).map((
    [way, { value, mb }],
  ) => [way, `${figure(value)} a second`, figure(mb, " MB")]);
}

async function onStreams(): Promise<string[][]> {
  const server = mcplab("serve", "assets", "--stdio", "--quiet");
  await using direct = await onStdio(server);
  await using plain = await onStdio(mcplab("proxy", "--", ...server));
  await using recording = await onStdio(mcplab("proxy", "--record", "run.jsonl", "--", ...server));
  const ways = Object.entries({
    "stdio, no proxy": direct,
    "stdio to stdio": plain,
    "The same with `--record`": recording,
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
  for (let done = 0; done < CALLS; done += AT_ONCE) {
    await Promise.all(times(AT_ONCE, () => call(recording)));
  }
  return ways.map(({ name, host, latencies }) => [
    name,
    figure(median(latencies), " ms each", 2),
    figure(host.memory("VmHWM"), " MB"),
  ]);
}

export default async function proxy(): Promise<void> {
  printTable(
    `Calls go through \`proxy\` one at a time over stdio, and from wrk on ${CONNECTIONS} ` +
      `connections over HTTP. The memory with \`--record\` is read after ${
        figure(CALLS)
      } more calls.`,
    ["Way", "Calls", "Memory"],
    [...await onStreams(), ...await onPort()],
  );
}
