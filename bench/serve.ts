/** Requests a second that `serve` and the other servers answer rightly, under wrk. */
import { MODERN_VERSION } from "../protocol/versions.ts";
import { CONNECTIONS, type Server, underWrk } from "./wrk.ts";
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

/** What a module declares beside its tools, against a tool of the same server. */
export async function declared(): Promise<void> {
  await using server = await listening(
    mcplab("serve", serverModule("add"), serverModule("sum"), "--port", "0"),
  );
  const works = [
    "tools/call",
    "resources/read",
    "resources/read of a template",
    "prompts/get",
  ] as const;
  const wires = { [MODERN_VERSION]: modern, [LEGACY_REVISION]: await legacy(server.url) };
  const trials = Object.entries(wires).flatMap(([revision, wire]) =>
    works.map((work) => [`${revision} ${work}`, underWrk(server, wire, work)] as const)
  );
  const samples = await interleaved(Object.fromEntries(trials), {
    rounds: ROUNDS,
    warmUps: QUICK ? 0 : 1,
  });
  const rate = (revision: string, work: string): number => samples[`${revision} ${work}`]!.value;
  printTable(
    `mcplab's right replies a second by request, ${CONNECTIONS} connections. Only a tool's call is logged.`,
    ["Request", ...Object.keys(wires).flatMap((revision) => [revision, "Against `tools/call`"])],
    works.map((work) => [
      work.replace(/^\S+/, "`$&`"),
      ...Object.keys(wires).flatMap((revision) => [
        figure(rate(revision, work)),
        ratio(rate(revision, work) / rate(revision, "tools/call")),
      ]),
    ]),
  );
}

export default async function serve(): Promise<void> {
  await declared();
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
      for (const method of methods) trials[`${name} ${method}`] = underWrk(server, wire, method);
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
