/** Input beyond each limit of size, count or nesting, given to a process whose memory is capped. */
import { httpServer, stdioServer } from "../tests/support/scripted-server.ts";
import { interleaved, type Sample, type Trial } from "./measure.ts";
import { FOLDER, mcplab, timed } from "./programs.ts";
import { figure, print } from "./table.ts";

/** Of private writable memory, of which Deno reserves about 550 MB before it runs anything. */
const CAP_MB = 1280;
const HEADER = '{"format":"mcplab-recording","version":1}\n';
const DEEP = "[".repeat(1e6) + "]".repeat(1e6);

/** Passes only if the command exits with `status` and its message holds `words`. */
function refusal(status: number, words: string, ...args: string[]): Trial {
  const capped = ["prlimit", `--data=${CAP_MB * 2 ** 20}`, "sh", "-c", 'exec "$@" 2>&1', "-"];
  return timed([...capped, ...mcplab(...args)], words, status);
}

/** A file that starts with `text`, and is `megabytes` long if that is given. */
function file(name: string, text: string, megabytes?: number): string {
  const path = `${FOLDER}/${name}`;
  Deno.writeTextFileSync(path, text);
  if (megabytes) Deno.truncateSync(path, megabytes * 2 ** 20);
  return path;
}

function endless(type: string, start: string): Response {
  const encoder = new TextEncoder();
  const more = encoder.encode("x".repeat(2 ** 20));
  const body = new ReadableStream({
    start: (stream) => stream.enqueue(encoder.encode(start)),
    pull: (stream) => stream.enqueue(more),
  });
  return new Response(body, { headers: { "content-type": type } });
}

export default async function limits(): Promise<void> {
  using server = httpServer({
    "tools/call": ({ params }) =>
      params?.name === "json"
        ? endless("application/json", '"')
        : endless("text/event-stream", "data: "),
  });
  await using model = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen: () => {} },
    () => endless("text/event-stream", "data: "),
  );
  const onHttp = (tool: string): string[] => ["call", tool, "--no-validate", "--url", server.url];
  const onStdio = (
    method: string,
    reply: string,
  ): string[] => ["call", "echo", "--", ...stdioServer({ [method]: reply })];
  const aliases = [..."abcdefghi"].map((name, index) =>
    `${name}: &n${index + 1} [${`*n${index},`.repeat(9)}]`
  );
  const samples = await interleaved({
    "A stdio line without end": refusal(
      5,
      "128 MB",
      ...onStdio("tools/call", "(_, io) => { for (;;) io.write('{'.repeat(2 ** 20)) }"),
    ),
    "An HTTP body without end": refusal(5, "128 MB", ...onHttp("json")),
    "An event without end": refusal(5, "128 MB", ...onHttp("event")),
    "A model's event without end": refusal(
      6,
      "128 MB",
      "ask",
      "Hello",
      "--base-url",
      `http://127.0.0.1:${model.addr.port}/v1`,
    ),
    "A reply a million levels deep": refusal(
      5,
      "256 levels",
      ...onStdio(
        "tools/call",
        `(m, io) => io.write('{"jsonrpc":"2.0","id":' + m.id + ',"result":${DEEP}}\\n')`,
      ),
    ),
    "Pages without end": refusal(
      5,
      "10000 pages",
      ...onStdio("tools/list", "(m) => ({ tools: [], nextCursor: String(m.id) })"),
    ),
    "Arguments a million levels deep": refusal(
      2,
      "256 levels",
      "call",
      "echo",
      "--args",
      `@${file("deep.json", DEEP)}`,
    ),
    "A config file of 1 GB": refusal(
      2,
      "100 MB",
      "inspect",
      "--server",
      "a",
      "--config",
      file("big.json", "{", 1024),
    ),
    "A config file a million levels deep": refusal(
      2,
      "256 levels",
      "inspect",
      "--server",
      "a",
      "--config",
      file("nested.json", DEEP),
    ),
    "A recording with a line of 1 GB": refusal(
      2,
      "256 MB",
      "view",
      file("long.jsonl", HEADER, 1024),
    ),
    "A test file of 1 GB": refusal(2, "16 MB", "test", file("big.mcp.yaml", "tests:", 1024)),
    "A test file a million levels deep": refusal(
      2,
      "100 levels",
      "test",
      file("deep.mcp.yaml", `tests: ${DEEP}`),
    ),
    "A test file whose aliases make 9⁹ values": refusal(
      2,
      "lias",
      "test",
      file("bomb.mcp.yaml", ["x: &n0 x", ...aliases].join("\n")),
    ),
  }, { rounds: 1, warmUps: 0 });
  const most = (field: keyof Sample): number =>
    Math.max(...Object.values(samples).map((sample) => sample[field]));
  print(
    `mcplab gets ${Object.keys(samples).length} inputs beyond its [limits](limits.md), such as a ` +
      "reply without end, a file of 1 GB and a million levels of nesting. It refuses each and " +
      `names the limit, in at most ${figure(most("value"), " ms")} and ${
        figure(most("mb"), " MB")
      }.`,
  );
}
