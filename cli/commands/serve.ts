import { Command, Option } from "@commander-js/extra-typings";
import { Failure } from "../../failure.ts";
import { DEFAULT_CALL_SECONDS, Host } from "../../server/host.ts";
import { HttpEndpoint } from "../../server/http/endpoint.ts";
import { DEFAULT_MAX_SESSIONS } from "../../server/http/sessions.ts";
import { createRegistry } from "../../server/registry.ts";
import { StdioConnection } from "../../server/stdio.ts";
import { type CommandFactory, examples, type Invocation, positiveNumber } from "../invocation.ts";
import { drain, listen, listenerOf, serviceOf, stopped, withListenFlags } from "../listening.ts";
import { stdout } from "../output.ts";
import { ServerLog } from "../server-log.ts";
import { type DataFlags, isModule, isRecording, LAB, loadMembers } from "../server-sources.ts";
import { setting } from "../settings.ts";
import { readLines, reserveStdout } from "../standard-streams.ts";
import { startTracing, withTraceFlags } from "../trace-flags.ts";

const DATA_FLAGS: [keyof DataFlags, string, string][] = [
  ["data", "--data", "assets"],
  ["docs", "--docs", "kb"],
  ["kbName", "--kb-name", "kb"],
  ["repo", "--repo", "release"],
  ["evidence", "--evidence", "release"],
];
const HTTP_ONLY = [
  "host",
  "port",
  "path",
  "allowHost",
  "allowOrigin",
  "maxBody",
  "maxSessions",
  "sessionIdle",
];
const MIN_SECRET_LENGTH = 32;

function checkUsage(
  invocation: Invocation,
  sources: string[],
  flags: DataFlags & { watch?: true },
): void {
  for (const [key, flag, server] of DATA_FLAGS) {
    if (flags[key] === undefined || sources.includes(server)) continue;
    throw new Failure("usage", `${flag} is for the ${server} server, which is not being served.`, {
      hint: `Add it: mcplab serve ${sources.join(" ")} ${server} ${flag} …`,
    });
  }
  if (flags.watch && !sources.some(isModule)) {
    throw new Failure("usage", "--watch has no module to watch.", {
      hint: "Name one: mcplab serve ./tools.ts --watch",
    });
  }
  if (invocation.serverCommand.length > 0) {
    throw new Failure("usage", "serve takes no command after --.", {
      hint: "To put another server on a port, use: mcplab proxy --port 8080 -- COMMAND",
    });
  }
}

function stateSecret({ trace }: Invocation): string | undefined {
  const secret = setting("MCP_STATE_SECRET");
  if (secret === undefined) return undefined;
  if (secret.length >= MIN_SECRET_LENGTH) {
    trace.secrets.add(secret);
    return secret;
  }
  throw new Failure("usage", `MCP_STATE_SECRET is shorter than ${MIN_SECRET_LENGTH} characters.`, {
    hint: "Make one with: openssl rand -hex 32",
  });
}

async function serveStdio(invocation: Invocation, host: Host, drainSeconds: number): Promise<void> {
  const { trace } = invocation;
  const connection = new StdioConnection(host, { trace, write: (line) => stdout.write(line) });
  const read = async (): Promise<void> => {
    await readLines(invocation.signal, (line) => connection.receive(line));
    await connection.drain();
  };
  try {
    await Promise.race([read(), stopped(invocation)]);
  } finally {
    await drain(drainSeconds, connection.drain());
    await connection.close();
  }
}

const serve: CommandFactory = (invocation) => {
  const command = new Command("serve")
    .summary("Serve the lab, or your own tools, over HTTP or stdio.")
    .description(
      "Serve tools over Streamable HTTP or stdio, to clients of 2026-07-28 and of the 2025 era.",
    )
    .argument(
      "[server...]",
      "assets, release, kb, everything, a module or a recording (default: the first three)",
    )
    .addOption(
      new Option("--stdio", "speak on stdin and stdout instead of HTTP").conflicts(HTTP_ONLY),
    )
    .option("--watch", "reload modules when they are saved")
    .option("--timeout <seconds>", "time limit of one call", positiveNumber, DEFAULT_CALL_SECONDS)
    .option("--quiet", "leave out the log line of each call")
    .option("--json", "print the URL as JSON, and log in JSON Lines")
    .optionsGroup("Real data:")
    .option("--data <dir>", "assets: a folder with users.csv and devices.csv")
    .option("--docs <path>", "kb: a folder of Markdown or text, or a JSONL export")
    .option("--kb-name <name>", "kb: name its tools search_NAME_kb and read_NAME_kb_article")
    .option("--repo <dir>", "release: the git repository under review")
    .option("--evidence <file>", "release: the test record that CI wrote")
    .addHelpText(
      "after",
      examples(
        "serve",
        "serve ./tools.ts --watch --trace",
        "serve kb --docs ./handbook --stdio",
        "serve everything --port 0",
        "serve run.jsonl",
      ),
    );
  return withTraceFlags(withListenFlags(command, DEFAULT_MAX_SESSIONS)).action(
    async (names, flags) => {
      const sources = names.length > 0 ? names : LAB;
      checkUsage(invocation, sources, flags);
      const listener = flags.stdio ? undefined : listenerOf(invocation, flags);
      const log = new ServerLog(invocation.trace.secrets, flags);
      invocation.defer(() => log.flush());
      if (sources.every(isRecording)) {
        const { serveRecordings } = await import("../serve-recordings.ts");
        return await serveRecordings(sources, invocation, flags, { listener, log });
      }
      const options = { log, callSeconds: flags.timeout, stateSecret: stateSecret(invocation) };
      if (flags.stdio && sources.some(isModule)) await reserveStdout();
      const watching = flags.watch && await import("../watching.ts");
      const watcher = watching && new watching.ModuleWatcher(invocation, sources);
      const members = await loadMembers(sources, flags);
      const host = new Host(await createRegistry(members, flags.watch), options);
      await startTracing(invocation, flags);
      watcher?.start(host, members);
      // A promise that a tool forgot must not end the calls of everyone else.
      for (const type of ["unhandledrejection", "error"] as const) {
        addEventListener(type, (event) => {
          event.preventDefault();
          host.explain("reason" in event ? event.reason : event.error, "Work in the background");
        });
      }
      if (!listener) return await serveStdio(invocation, host, flags.drain);
      const label = members.map(({ definition }) => definition.name).join("+");
      await listen(
        invocation,
        listener,
        serviceOf(label, new HttpEndpoint(host, listener.sessions)),
      );
    },
  );
};
export default serve;
