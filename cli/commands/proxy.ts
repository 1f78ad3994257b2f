import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { proxyOnPort, proxyStreams } from "../../app/serving/proxy.ts";
import { usage } from "../../failure.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { listenerFor, withListenFlags } from "../listen-flags.ts";
import { standardStreams } from "../standard-streams.ts";
import { withTargetFlags } from "../target-flags.ts";
import { oneTarget } from "../targets.ts";

/** Before a stdio server, each is a process. */
const DEFAULT_MAX_SESSIONS = 32;
const OF_A_PORT = [
  "--host",
  "--path",
  "--allow-host",
  "--allow-origin",
  "--no-auth",
  "--max-body",
  "--max-sessions",
  "--session-idle",
];

type Parsed = Pick<CommandUnknownOpts, "options" | "getOptionValueSource">;

function refusePortFlags(command: Parsed): undefined {
  for (const option of command.options.filter(({ long }) => OF_A_PORT.includes(long!))) {
    if (command.getOptionValueSource(option.attributeName()) !== "cli") continue;
    throw usage(`${option.long} is for a proxy that listens.`, "Add --port N.");
  }
}

const proxy: CommandFactory = (invocation) => {
  const command = withTargetFlags(
    withListenFlags(
      new Command("proxy")
        .summary("Trace or record the messages between a host and a server.")
        .description(
          "Relay messages unchanged between a host and a server. The host connects over stdio, or over HTTP if you give --port.",
        ).option("--watch", "restart the command when its source is saved"),
      DEFAULT_MAX_SESSIONS,
    ),
    { protocols: [], requests: false, timeout: "how long to wait for an authorization server" },
  )
    .addHelpText(
      "after",
      examples(
        "proxy --record run.jsonl -- node server.js",
        "proxy --url https://example.com/mcp",
        "proxy --port 9090 --trace -- node server.js",
        "proxy --port 9090 --url http://127.0.0.1:8080/mcp --record run.jsonl",
      ),
    );
  command.options.find(({ long }) => long === "--port")!.description =
    "listen for HTTP here; 0 picks a free port";
  return command.action(async (flags) => {
    const { workspace } = invocation;
    const listener = flags.port === undefined
      ? refusePortFlags(command)
      : await listenerFor(invocation, flags);
    const target = await oneTarget(invocation, flags);
    const options = {
      showsStderr: !flags.trace && !flags.traceFull,
      drainSeconds: flags.drain,
      watch: flags.watch,
    };
    if (listener) return await proxyOnPort(workspace, target, listener, options);
    invocation.exitCode = await proxyStreams(
      workspace,
      target,
      standardStreams(workspace.signal),
      options,
    );
  });
};

export default proxy;
