/** `inspect` and `call` beside the other command-line clients, on the reference servers. */
import assert from "node:assert/strict";
import { compareWithFloor } from "./floor.ts";
import { interleaved, type Sample, type Trial } from "./measure.ts";
import * as peers from "./peers.ts";
import { FOLDER, listening, mcplab, onStdio, timed } from "./programs.ts";
import { beside, figure, printTable } from "./table.ts";

const ROUNDS = 5;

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

/** It has no command that only lists or calls, so it lints the tools, or runs a test of one call. */
async function mcpAssert(target: Target, tools: string[], call?: Call): Promise<Trial> {
  const program = await peers.mcpAssert();
  if (!call) {
    const lint = [...program, "lint", "--json", "--transport", "http", "--server", `${target}`];
    return timed(lint, `"tools": ${tools.length},`);
  }
  const test = {
    name: call.name,
    server: typeof target === "string"
      ? { transport: "http", url: target }
      : { command: target[0], args: target.slice(1) },
    assert: {
      tool: call.name,
      args: { [call.key]: call.value },
      expect: { contains: [call.answer] },
    },
  };
  const file = `${FOLDER}/${call.name}.yaml`;
  Deno.writeTextFileSync(file, JSON.stringify(test));
  return timed([...program, "run", "--suite", file], "1 assertions, 1 passed");
}

async function compare(
  target: Target,
  tools: string[],
  call?: Call,
): Promise<Record<string, Sample>> {
  const listsAll = (out: string): boolean => tools.every((name) => out.includes(name));
  const trials = Object.entries(await commandsFor(target, call))
    .map(([client, command]) => [client, timed(command, call?.answer ?? listsAll)]);
  trials.splice(1, 0, ["mcp-assert 0.12", await mcpAssert(target, tools, call)]);
  // The first column's first round fills every cache.
  return await interleaved(Object.fromEntries(trials), { rounds: ROUNDS, warmUps: call ? 0 : 1 });
}

/** Inspector would take Node's flags for its own, so a stdio server is started without them. */
const bare = (command: string[]): string[] => [command[0]!, command.at(-1)!];

export default async function clients(): Promise<void> {
  const everything = await peers.everything();
  await using http = await listening([...everything, "streamableHttp"]);
  const tools = await toolsOf(everything);
  const echo = { name: "echo", key: "message", value: "hello", answer: "Echo: hello" };
  const [value, answer] = [`${FOLDER}/note.txt`, "The text of a note."];
  Deno.writeTextFileSync(value, answer);
  const read = { name: "read_text_file", key: "path", value, answer };
  const columns = [
    await compare(http.url, tools),
    await compare(http.url, tools, echo),
    await compare([...bare(await peers.filesystem()), FOLDER], [], read),
  ];
  printTable(
    "Each client runs as a whole process, without `npx`. The server is `server-everything` over " +
      "HTTP, and `server-filesystem` over stdio, where its start counts too. mcp-assert has no " +
      "such commands, so it lints the tools and runs a test of one call.",
    ["Client", "List tools, HTTP", "Call, HTTP", "Call, stdio", "Memory, HTTP"],
    Object.entries(columns[1]!).map(([client, { mb }]) => [
      client,
      ...columns.map((samples) => {
        const { value } = samples[client]!;
        return beside(figure(value, " ms"), value / samples.mcplab!.value);
      }),
      figure(mb, " MB"),
    ]),
  );
  await compareWithFloor(http.url);
}
