import { Command, Option } from "@commander-js/extra-typings";
import { isModule, LAB } from "../../app/targets/server-names.ts";
import type { ExampleData } from "../../app/serving/server-sources.ts";
import { Failure } from "../../failure.ts";
import {
  DEFAULT_CALL_SECONDS,
  DEFAULT_MAX_TASKS,
  DEFAULT_TASK_SECONDS,
} from "../../server/host.ts";
import { DEFAULT_MAX_SESSIONS } from "../../server/http/sessions.ts";
import { positiveInteger, positiveNumber } from "../flag-values.ts";
import { type CommandFactory, examples, type Invocation } from "../invocation.ts";
import { listenerFor, withListenFlags } from "../listen-flags.ts";
import { ServerLog } from "../server-log.ts";
import { standardStreams } from "../standard-streams.ts";
import { startTracing, withTraceFlags } from "../trace-flags.ts";

const DATA_FLAGS: [keyof ExampleData, string, string][] = [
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
const GIT_PLACES = ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY"];

function checkUsage(
  invocation: Invocation,
  sources: string[],
  flags: ExampleData & { watch?: true; skills?: string[] },
): void {
  for (const [key, flag, server] of DATA_FLAGS) {
    if (flags[key] === undefined || sources.includes(server)) continue;
    throw new Failure("usage", `${flag} is for the ${server} server, which is not being served.`, {
      hint: `Add it: mcplab serve ${sources.join(" ")} ${server} ${flag} …`,
    });
  }
  if (flags.watch && !flags.skills && !sources.some(isModule)) {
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

const serveCommand: CommandFactory = (invocation) => {
  const command = new Command("serve")
    .summary("Serve your own tools or the examples, over HTTP or stdio.")
    .description(
      "Serve tools over Streamable HTTP or stdio, in protocol version 2026-07-28 and the earlier ones.",
    )
    .argument(
      "[server...]",
      "a module, a recording, or an example server: assets, release, kb or everything (default: assets release kb)",
    )
    .addOption(
      new Option("--stdio", "speak on stdin and stdout instead of HTTP").conflicts(HTTP_ONLY),
    )
    .option(
      "--skills <dir>",
      "publish the skills in this folder (repeatable)",
      (dir: string, earlier: string[] = []) => [...earlier, dir],
    )
    .option("--watch", "reload modules and skills when they are saved")
    .option("--timeout <seconds>", "time limit of one call", positiveNumber, DEFAULT_CALL_SECONDS)
    .option("--max-tasks <n>", "the most tasks to keep at once", positiveInteger, DEFAULT_MAX_TASKS)
    .option("--task-ttl <seconds>", "how long a task is kept", positiveNumber, DEFAULT_TASK_SECONDS)
    .option("--quiet", "leave out the log line of each call")
    .option("--json", "print the URL as JSON, and log in JSON Lines")
    .optionsGroup("Your own data for the example servers:")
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
        "serve --skills ./skills",
        "serve everything --port 0",
        "serve run.jsonl",
      ),
    );
  return withTraceFlags(withListenFlags(command, DEFAULT_MAX_SESSIONS)).action(
    async (names, flags) => {
      const sources = names.length > 0 || flags.skills ? names : LAB;
      checkUsage(invocation, sources, flags);
      const { workspace } = invocation;
      const front = flags.stdio
        ? standardStreams(workspace.signal)
        : await listenerFor(invocation, flags);
      const log = new ServerLog(workspace.trace.secrets, flags);
      workspace.resources.defer(() => log.flush());
      // Inside a git hook these name another repository, and would overrule --repo.
      if (flags.repo) GIT_PLACES.forEach((name) => Deno.env.delete(name));
      const { serve } = await import("../../app/serving/serve.ts");
      await serve(workspace, sources, front, {
        log,
        data: flags,
        skills: flags.skills,
        watch: flags.watch,
        callSeconds: flags.timeout,
        maxTasks: flags.maxTasks,
        taskSeconds: flags.taskTtl,
        drainSeconds: flags.drain,
        onLoaded: () => startTracing(invocation, flags),
      });
    },
  );
};
export default serveCommand;
