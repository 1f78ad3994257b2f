/** A whole `call` on an open session, beside the other clients that keep one. */
import { interleaved, QUICK, type Trial } from "./measure.ts";
import * as peers from "./peers.ts";
import { FOLDER, mcplab, runWhole, serverModule, timed } from "./programs.ts";
import { figure, printTimes } from "./table.ts";

const ROUNDS = 9;
const MANY = QUICK ? 200 : 5000;
const CONFIG = `${FOLDER}/sessions.json`;
const [TOOL, ANSWER] = ["look_up_1", "hello in 1"];

/** Each opens a session on an entry of the config file, calls its tool, and closes the session. */
interface Client {
  open: string[];
  call: string[];
  close: string[];
}

function ours(name: string): Client {
  return {
    open: mcplab("session", "open", name, "--config", CONFIG, "--server", name),
    call: mcplab("call", TOOL, "key=hello", "--session", name),
    close: mcplab("session", "close", name),
  };
}

function entryWith(tools: number): object {
  const [command, ...args] = mcplab("serve", "--stdio", serverModule("sized"));
  return { command, args, env: { BENCH_TOOLS: String(tools) } };
}

export default async function sessions(): Promise<void> {
  const mcpServers = { one: entryWith(1), many: entryWith(MANY) };
  Deno.writeTextFileSync(CONFIG, JSON.stringify({ mcpServers }));
  const [mcpdo, mcpc] = [await peers.mcpdo(), await peers.mcpc()];
  const clients: Record<string, Client> = {
    "mcplab": ours("one"),
    "Inspector 2.19 (`mcpdo`)": {
      open: [...mcpdo, "--config", CONFIG, "connect", "one"],
      call: [...mcpdo, "--connection", "one", "tools/call", TOOL, "key:=hello"],
      close: [...mcpdo, "daemon", "stop"],
    },
    "mcpc 0.2.6": {
      open: [...mcpc, "connect", `${CONFIG}:one`, "@one"],
      call: [...mcpc, "@one", "tools-call", TOOL, "key:=hello"],
      close: [...mcpc, "close", "@one"],
    },
    [`mcplab, with ${figure(MANY)} tools`]: ours("many"),
  };
  await using opened = new AsyncDisposableStack();
  const trials: Record<string, Trial> = {};
  for (const [name, { open, call, close }] of Object.entries(clients)) {
    await runWhole(open);
    opened.defer(async () => void await runWhole(close));
    trials[name] = timed(call, ANSWER);
  }
  printTimes(
    "A whole process calls one tool on a session that is already open to a stdio server.",
    await interleaved(trials, { rounds: ROUNDS }),
  );
}
