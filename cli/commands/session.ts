import { Command } from "@commander-js/extra-typings";
import {
  closeSession,
  DEFAULT_IDLE_MINUTES,
  listSessions,
  openSession,
  restartSession,
} from "../../app/sessions/control.ts";
import type { SessionStatus } from "../../app/sessions/holder.ts";
import { sessionNames } from "../../app/sessions/store.ts";
import { usage } from "../../failure.ts";
import { oneLine } from "../../report/text.ts";
import { JSON_FLAG, positiveNumber } from "../flag-values.ts";
import { type CommandFactory, examples, type Invocation } from "../invocation.ts";
import { notice, printJson, stdout } from "../output.ts";
import { selfCommand } from "../self-command.ts";
import { standardStreams } from "../standard-streams.ts";
import { printTable } from "../table.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connectOptions, oneSpec } from "../targets.ts";
import { startTracing } from "../trace-flags.ts";

function printSessions(sessions: SessionStatus[]): void {
  printTable([
    ["NAME", "STATE", "SERVER", "PROTOCOL", "IDLE", "PID"],
    ...sessions.map(({ name, state, server, protocolVersion, idleSeconds: idle, pid }) => [
      name,
      state,
      server,
      protocolVersion ?? "",
      idle === null ? "" : idle < 60 ? `${idle} s` : `${Math.floor(idle / 60)} min`,
      String(pid),
    ]),
  ]);
}

function openCommand(invocation: Invocation): ReturnType<CommandFactory> {
  return withTargetFlags(
    new Command("open")
      .description("Connect to a server, and keep the connection in a background process.")
      .argument("<name>", "the name that --session takes")
      .option("--watch", "restart the server when its source is saved")
      .option(
        "--idle <minutes>",
        "end the session after this long without a command",
        positiveNumber,
        DEFAULT_IDLE_MINUTES,
      ),
    { sessions: false, answers: false },
  ).action(async (name, { record, force, ...flags }) => {
    const { workspace } = invocation;
    await startTracing(invocation, flags);
    const status = await openSession(workspace, [...selfCommand(), "session", "hold"], {
      name,
      spec: oneSpec(invocation, flags),
      connect: connectOptions(flags),
      watch: flags.watch,
      idleMinutes: flags.idle,
      record: record === undefined ? undefined : { path: record, overwrite: force === true },
    });
    if (flags.json) return printJson(status);
    stdout.line(
      oneLine(
        `Opened the session ${name}: ${status.server}, protocol version ${status.protocolVersion}.`,
      ),
    );
    notice(`Use it with --session ${name}. It ends after ${flags.idle} idle minutes.`);
  });
}

const session: CommandFactory = (invocation) => {
  const { workspace } = invocation;
  const { settings } = workspace;
  const list = new Command("list").description("List the sessions.").option(...JSON_FLAG)
    .action(async ({ json }) => {
      const sessions = await listSessions(settings);
      if (json) printJson({ sessions });
      else if (sessions.length > 0) printSessions(sessions);
      else notice("No session is open.");
    });
  const restart = new Command("restart").description("Restart a session's server.").argument(
    "<name>",
    "the session",
  ).option(...JSON_FLAG)
    .action(async (name, { json }) => {
      const status = await restartSession(settings, name);
      if (json) printJson(status);
      else stdout.line(`Restarted the server of ${name}.`);
    });
  const close = new Command("close").description("End a session and its server.").argument(
    "[name]",
    "the session",
  )
    .option("--all", "end every session").option(...JSON_FLAG)
    .action(async (name, { all, json }) => {
      if ((name === undefined) !== (all === true)) {
        throw usage("Give either a name or --all.", "mcplab session list shows the names.");
      }
      const closed = name === undefined ? sessionNames(settings) : [name];
      await Promise.all(closed.map((one) => closeSession(settings, one)));
      if (json) printJson({ closed });
      else stdout.line(closed.length > 0 ? `Closed ${closed.join(", ")}.` : "No session is open.");
    });
  const hold = new Command("hold").action(async () => {
    const { holdSession } = await import("../../app/sessions/launch.ts");
    workspace.drains = true;
    await holdSession(standardStreams(workspace.signal), workspace.options);
  });
  return new Command("session")
    .description("Keep a connection and the server's state across commands.")
    .addCommand(openCommand(invocation) as Command).addCommand(list).addCommand(restart).addCommand(
      close,
    )
    .addCommand(hold, { hidden: true })
    .addHelpText(
      "after",
      examples(
        "session open db --watch -- python server.py",
        "call begin --session db",
        "session list",
        "session close db",
      ),
    );
};

export default session;
