/** The flags of a command that listens for HTTP. */
import type { Command, OptionValues } from "@commander-js/extra-typings";
import { type Listener, listenerOf, type ListenOptions } from "../app/serving/listener.ts";
import { escapeControls } from "../report/text.ts";
import { DEFAULT_MAX_BODY_BYTES } from "../server/http/guards.ts";
import { DEFAULT_SESSION_IDLE_SECONDS } from "../server/http/sessions.ts";
import { collect, positiveInteger, positiveNumber } from "./flag-values.ts";
import type { Invocation } from "./invocation.ts";
import { printJson, stderr } from "./output.ts";

export type ListenFlags = ListenOptions & { json?: boolean };

export function withListenFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
  maxSessions: number,
): Command<Args, Flags & ListenFlags> {
  return command.optionsGroup("Listening:")
    .option("--host <host>", "address to bind (MCP_HOST; default: 127.0.0.1)")
    .option("--port <port>", "the port to listen on; 0 picks a free one (MCP_PORT; default: 8080)")
    .option("--path <path>", "path of the endpoint (MCP_PATH; default: /mcp)")
    .option("--allow-host <name>", "also accept this Host header (MCP_ALLOWED_HOSTS)", collect)
    .option(
      "--allow-origin <url>",
      "accept requests from this origin's web pages (MCP_ALLOWED_ORIGINS)",
      collect,
    )
    .option("--no-auth", "accept other machines' requests without a token in MCP_TOKEN")
    .option(
      "--max-body <MB>",
      `largest request (default: ${DEFAULT_MAX_BODY_BYTES / 2 ** 20})`,
      positiveNumber,
    )
    .option("--drain <seconds>", "time that running calls get after SIGTERM", positiveNumber, 25)
    .optionsGroup("HTTP sessions (protocol versions before 2026-07-28):")
    .option("--max-sessions <n>", "the most sessions to keep", positiveInteger, maxSessions)
    .option(
      "--session-idle <seconds>",
      "end a session after this long without a request",
      positiveNumber,
      DEFAULT_SESSION_IDLE_SECONDS,
    )
    .optionsGroup("Options:") as unknown as Command<Args, Flags & ListenFlags>;
}

export function listenerFor({ workspace }: Invocation, flags: ListenFlags): Promise<Listener> {
  return listenerOf(workspace, flags, (url, label) => {
    stderr.line(`Serving ${escapeControls(label)} at ${url}`);
    if (flags.json) printJson({ url });
  });
}
