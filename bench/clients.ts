/** `inspect` and `call` beside the other command-line clients, on the reference servers. */
import assert from "node:assert/strict";
import { compareWithFloor } from "./floor.ts";
import { interleaved, QUICK, type Sample, type Trial } from "./measure.ts";
import * as peers from "./peers.ts";
import { FOLDER, listening, mcplab, onStdio, timed, timedOnStdio } from "./programs.ts";
import { figure, printTable, ratio, timeAndMemory } from "./table.ts";

const ROUNDS = 5;
const ALONE = "The server alone";

/** A URL, or a command line. */
type Target = string | string[];
type Call = { name: string; key: string; value: string; answer: string };

/** Each client's command line for `call`, or else for the list of tools. */
async function commandsFor(target: Target, call?: Call): Promise<Record<string, string[]>> {
  const url = typeof target === "string" && target;
  const line = [target].flat().map((word) => JSON.stringify(word)).join(" ");
  const verb = call ? "call" : "list";
  const [name = "", pair = ""] = call ? [call.name, `${call.key}=${call.value}`] : [];
  return {
    "mcplab": mcplab(
      ...call ? ["call", name, pair] : ["inspect"],
      ...url ? ["--url", url] : ["--", ...target],
    ),
    "Inspector 2.19": [
      ...[...await peers.inspector(), "--cli", ...[target].flat(), "--method", `tools/${verb}`],
      ...call ? ["--tool-name", name, "--tool-arg", pair] : [],
    ],
    "mcporter 0.12": [
      ...[...await peers.mcporter(), verb],
      ...url ? ["--http-url", url, "--allow-http"] : ["--stdio", line],
      ...call ? ["--tool", name, "--args", JSON.stringify({ [call.key]: call.value })] : [],
    ],
    "FastMCP 4.2": [
      ...[...await peers.fastmcp(), verb, ...url ? [url] : ["--command", line]],
      ...call ? [name, pair] : [],
    ],
  };
}

async function toolsOf(server: string[]): Promise<string[]> {
  await using running = await onStdio(server);
  const { tools } = await running.request("tools/list");
  assert.ok(tools.length > 0);
  return tools.map(({ name }: { name: string }) => name);
}

/** The bare exchange with a stdio server, up to its exit. */
const alone = (server: string[], call?: Call): Trial =>
  timedOnStdio(
    server,
    ({ request }) =>
      call
        ? request("tools/call", { name: call.name, arguments: { [call.key]: call.value } })
        : request("tools/list"),
    { toExit: true },
  );

interface Setting {
  server: string[];
  url?: string;
  call: Call;
  /** Compare what each client adds to the server's own time. */
  net?: true;
}

async function compare(caption: string, { server, url, call, net }: Setting): Promise<void> {
  const names = await toolsOf(server);
  const listsAll = (out: string): boolean => names.every((name) => out.includes(name));
  const columns: Record<string, Sample>[] = [];
  for (const work of [undefined, call]) {
    const trials = Object.entries(await commandsFor(url ?? server, work))
      .map(([client, command]) => [client, timed(command, work?.answer ?? listsAll)]);
    if (net) trials.push([ALONE, alone(server, work)]);
    // The first table's first round fills every cache.
    const warmUps = url && !work && !QUICK ? 1 : 0;
    columns.push(await interleaved(Object.fromEntries(trials), { rounds: ROUNDS, warmUps }));
  }
  const cells = (samples: Record<string, Sample>, client: string): string[] => {
    const added = (name: string): number => samples[name]!.value - (samples[ALONE]?.value ?? 0);
    return [
      timeAndMemory(samples[client]!),
      ...net ? [figure(added(client), " ms")] : [],
      ratio(added(client) / added("mcplab")),
    ];
  };
  const against = [...net ? ["Added"] : [], "mcplab is faster by"];
  printTable(
    caption,
    ["Client", "List the tools", ...against, "Call one", ...against],
    Object.keys(columns[0]!).map((client) => [client, ...columns.flatMap((c) => cells(c, client))]),
  );
}

/** Inspector would take Node's flags for its own, so a stdio server is started without them. */
const bare = (command: string[]): string[] => [command[0]!, command.at(-1)!];

export default async function clients(): Promise<void> {
  const everything = await peers.everything();
  const echo = { name: "echo", key: "message", value: "hello", answer: "Echo: hello" };
  await using http = await listening([...everything, "streamableHttp"]);
  await compare(
    "One command on `server-everything` over HTTP: time and peak memory of the whole process.",
    { server: everything, url: http.url, call: echo },
  );
  await compareWithFloor(http.url);
  const [value, answer] = [`${FOLDER}/note.txt`, "The text of a note."];
  Deno.writeTextFileSync(value, answer);
  await compare(
    "On `server-filesystem` over stdio. The ratio is of the time added to the server's own start, " +
      "reply and exit. The peak is that of the largest process, which may be the server.",
    {
      server: [...bare(await peers.filesystem()), FOLDER],
      call: { name: "read_text_file", key: "path", value, answer },
      net: true,
    },
  );
  await compare(
    "On `server-everything` over stdio. It lingers after its stdin closes, and a client may wait " +
      "or end it, so the ratio is of whole times.",
    { server: bare(everything), call: echo },
  );
}
