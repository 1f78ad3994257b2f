/** `inspect` and `call` beside two bare `fetch` calls, which no client in Deno can beat. */
import { MODERN_VERSION } from "../protocol/versions.ts";
import { RUNTIME_FLAGS } from "../scripts/runtime-flags.cjs";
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

async function rowFor(server: Server): Promise<string[]> {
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
  const cells = ["inspect", "call"].map((command) => {
    const [ours, floor] = [samples[command]!.value, samples[`${command} floor`]!.value];
    return `${figure(ours, " ms")}, ${figure(ours / floor, "×", 2)} the floor`;
  });
  return [server.name, ...cells];
}

export async function compareWithFloor(everythingUrl: string): Promise<void> {
  await using served = await listening(mcplab("serve", serverModule("add"), "--port", "0"));
  const rows = [
    await rowFor({
      name: `\`serve\` (${MODERN_VERSION})`,
      url: served.url,
      handshake: modern(0, "server/discover"),
      wire: modern,
      tool: "add",
      args: { a: 40, b: 2 },
      answer: /"sum": ?42/,
    }),
    await rowFor({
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
    "The floor is a Deno script that sends only the handshake and the request. mcplab also lists " +
      "the tools before a call. With a server from before 2026, it first tries the newest " +
      "revision, and ends its session afterwards.",
    ["Server", "`inspect`", "`call`"],
    rows,
  );
}
