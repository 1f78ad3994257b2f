/** Requests a second that `serve` and the other servers answer rightly, under wrk. */
import { MODERN_VERSION } from "../protocol/versions.ts";
import { CONNECTIONS, type Method, type Server, underWrk } from "./wrk.ts";
import { interleaved, QUICK } from "./measure.ts";
import * as peers from "./peers.ts";
import { listening, mcplab, serverModule } from "./programs.ts";
import { legacy, LEGACY_REVISION, modern } from "./requests.ts";
import { beside, figure, printTable } from "./table.ts";

const ROUNDS = 3;

export default async function serve(): Promise<void> {
  const commands = {
    "mcplab": mcplab("serve", serverModule("add"), serverModule("sum"), "--port", "0"),
    "Rust SDK (`rmcp` 3.17)": await peers.rust(),
    "`mcp-go` 1.10": await peers.go("mcp-go"),
    "Go SDK 1.9": await peers.go("sdk"),
    "TypeScript SDK 2.6": await peers.sdkServer("http"),
    "Python SDK 2.3": await peers.python("server.py", "sdk"),
    "FastMCP 4.2": await peers.python("server.py", "fastmcp"),
  };
  await using running = new AsyncDisposableStack();
  const rows: { name: string; server: Server; method: Method }[] = [];
  for (const [name, command] of Object.entries(commands)) {
    const server = running.use(await listening(command));
    rows.push({ name, server, method: "tools/call" });
    for (const method of name === "mcplab" ? ["resources/read", "prompts/get"] as const : []) {
      rows.push({ name: `mcplab, \`${method}\``, server, method });
    }
  }
  const columns: string[][] = [];
  for (const revision of [MODERN_VERSION, LEGACY_REVISION]) {
    const trials = await Promise.all(rows.map(async ({ name, server, method }) => {
      const wire = revision === MODERN_VERSION ? modern : await legacy(server.url);
      return [name, underWrk(server, wire, method)] as const;
    }));
    // A JavaScript server takes some seconds of load to reach its speed.
    const warmUps = !QUICK && revision === MODERN_VERSION ? 2 : 0;
    const samples = await interleaved(Object.fromEntries(trials), { rounds: ROUNDS, warmUps });
    columns.push(rows.map(({ name }) => {
      const { value } = samples[name]!;
      return beside(figure(value), name.startsWith("mcplab") ? 1 : samples.mcplab!.value / value);
    }));
  }
  printTable(
    `wrk calls one small tool on ${CONNECTIONS} connections, and shares the cores with the server. ` +
      "The figures are right replies a second in each revision. Only mcplab logs each call. " +
      "The Rust, Go and Python servers are set to reply in JSON, which is their faster way.",
    ["Server", MODERN_VERSION, LEGACY_REVISION, "Memory"],
    rows.map(({ name, server }, row) => [
      name,
      ...columns.map((cells) => cells[row]!),
      figure(server.memory("VmHWM"), " MB"),
    ]),
  );
}
