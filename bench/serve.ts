/** Requests a second that `serve` and the other servers answer rightly, under wrk. */
import { MODERN_VERSION } from "../protocol/versions.ts";
import { CONNECTIONS, load, type Server } from "./load.ts";
import { interleaved, QUICK, type Trial } from "./measure.ts";
import * as peers from "./peers.ts";
import { listening, mcplab, serverModule } from "./programs.ts";
import { legacy, LEGACY_REVISION, modern, post } from "./requests.ts";
import { figure, printTable, ratio } from "./table.ts";

const ROUNDS = 3;

async function speaksModern({ url }: Server): Promise<boolean> {
  const { result } = await post(url, modern(1, "server/discover"));
  return result?.supportedVersions?.includes(MODERN_VERSION) ?? false;
}

export default async function serve(): Promise<void> {
  const commands = {
    "mcplab": mcplab("serve", serverModule("add"), "--port", "0"),
    "TypeScript SDK 2.6, Node": await peers.sdkServer("http"),
    "TypeScript SDK 2.6, Deno": await peers.sdkServer("deno"),
    "Python `mcp` 2.3": await peers.python("server.py", "sdk"),
    "FastMCP 4.2": await peers.python("server.py", "fastmcp"),
    "Go SDK 1.9": await peers.go("sdk"),
    "`mcp-go` 1.10": await peers.go("mcp-go"),
  };
  await using running = new AsyncDisposableStack();
  const servers = new Map<string, Server>();
  for (const [name, command] of Object.entries(commands)) {
    servers.set(name, running.use(await listening(command)));
  }
  for (const revision of [MODERN_VERSION, LEGACY_REVISION]) {
    const trials: Record<string, Trial> = {};
    const methods = ["tools/call", "tools/list"] as const;
    for (const [name, server] of servers) {
      if (revision === MODERN_VERSION && !await speaksModern(server)) continue;
      const wire = revision === MODERN_VERSION ? modern : await legacy(server.url);
      for (const method of methods) trials[`${name} ${method}`] = load(server, wire, method);
    }
    // A JavaScript server takes some seconds of load to reach its speed.
    const warmUps = QUICK ? 0 : revision === MODERN_VERSION ? 2 : 1;
    const samples = await interleaved(trials, { rounds: ROUNDS, warmUps });
    const rows = [...servers].map(([name, server]) => [
      name,
      ...methods.flatMap((method) => {
        const [ours, theirs] = ["mcplab", name].map((who) => samples[`${who} ${method}`]?.value);
        return theirs === undefined
          ? ["lacks this wire", "–"]
          : [figure(theirs), ratio(ours! / theirs)];
      }),
      figure(server.memory("VmHWM"), " MB"),
    ]);
    printTable(
      `Right replies a second on the ${revision} wire, ${CONNECTIONS} connections. ` +
        "mcplab logs each call, as it does by default; no peer does.",
      [
        "Server",
        ...methods.flatMap((method) => [`\`${method}\``, "mcplab is faster by"]),
        "Peak memory",
      ],
      rows,
    );
  }
}
