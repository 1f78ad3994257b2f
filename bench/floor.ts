/** `inspect` and `call` beside two bare `fetch` calls, which no client in Deno can beat. */
import { MODERN_VERSION } from "../protocol/versions.ts";
import { RUNTIME_FLAGS } from "../scripts/runtime-flags.ts";
import { ROOT } from "../tests/support/process.ts";
import { interleaved } from "./measure.ts";
import { listening, mcplab, serverModule, timed } from "./programs.ts";
import { LEGACY_REVISION, modern, OPENING, type Post, type Wire, wireWith } from "./requests.ts";
import { figure, printTable } from "./table.ts";

const ROUNDS = 21;
/** With other V8 flags, each of the two would spoil the code cache that they share. */
const DENO = [Deno.execPath(), "run", ...RUNTIME_FLAGS];

interface Server {
  name: string;
  url: string;
  handshake: Post;
  wire: Wire;
  tool: string;
  args: Record<string, unknown>;
  answer: RegExp;
}

async function rowsFor(server: Server): Promise<string[][]> {
  const { url, handshake, wire, tool, args, answer } = server;
  const bare = (request: Post): string[] => [
    ...[...DENO, `${ROOT}bench/peers/two-fetches.mjs`, url],
    ...[handshake, request].map((post) => JSON.stringify(post)),
  ];
  const pairs = Object.entries(args).map(([key, value]) => `${key}=${value}`);
  const isAnswer = (out: string): boolean => answer.test(out);
  const samples = await interleaved({
    "inspect": timed(mcplab("inspect", "--url", url), tool),
    "inspect floor": timed(bare(wire(1, "tools/list")), `"name":"${tool}"`),
    "call": timed(mcplab("call", tool, ...pairs, "--url", url), isAnswer),
    "call floor": timed(bare(wire(1, "tools/call", { name: tool, arguments: args })), isAnswer),
  }, { rounds: ROUNDS, warmUps: 2 });
  return ["inspect", "call"].map((command) => {
    const [ours, floor] = [samples[command]!.value, samples[`${command} floor`]!.value];
    const times = [figure(ours, " ms"), figure(floor, " ms"), figure(ours / floor, "×", 2)];
    return [`\`${command}\`, ${server.name}`, ...times];
  });
}

export async function compareWithFloor(everythingUrl: string): Promise<void> {
  await using served = await listening(mcplab("serve", serverModule("add"), "--port", "0"));
  const rows = [
    ...await rowsFor({
      name: `\`serve\` (${MODERN_VERSION})`,
      url: served.url,
      handshake: modern(0, "server/discover"),
      wire: modern,
      tool: "add",
      args: { a: 40, b: 2 },
      answer: /"sum": ?42/,
    }),
    ...await rowsFor({
      name: `\`server-everything\` (${LEGACY_REVISION})`,
      url: everythingUrl,
      handshake: wireWith({})(0, "initialize", OPENING),
      wire: wireWith({ "mcp-protocol-version": LEGACY_REVISION }),
      tool: "echo",
      args: { message: "hello" },
      answer: /Echo: hello/,
    }),
  ];
  printTable(
    "Over HTTP, beside the floor: a Deno script that makes two bare `fetch` calls to the same " +
      "server, the handshake and the request.",
    ["Command and server", "mcplab", "Floor", "Times the floor"],
    rows,
  );
}
