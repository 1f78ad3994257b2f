/** The flags that name a server and say how to talk to it. */
import {
  type Command,
  InvalidArgumentError,
  Option,
  type OptionValues,
} from "@commander-js/extra-typings";
import type { TlsFiles } from "../app/server-spec.ts";
import type { ProtocolChoice } from "../client/handshake.ts";
import type { OAuthSettings } from "../client/oauth/options.ts";
import { DEFAULT_TIMEOUT_MS } from "../client/operation.ts";
import { LOG_LEVELS } from "../protocol/methods.ts";
import { collect, positiveNumber } from "./invocation.ts";
import { type ModelFlags, withModelFlags } from "./model-flags.ts";
import { type TraceFlags, withTraceFlags } from "./trace-flags.ts";

/** A flag's value with its rank on the command line, which says whose header a header is. */
export interface Placed {
  value: string;
  position: number;
}

export interface TargetFlags
  extends TraceFlags, Omit<OAuthSettings, "scope">, TlsFiles, ModelFlags {
  sample?: string;
  sampling?: true;
  allowSampling?: true;
  scope?: string[];
  url?: Placed[];
  header?: Placed[];
  server?: Placed[];
  session?: Placed[];
  config?: string;
  env?: string[];
  cwd?: string;
  /** Only `test` offers "both". */
  protocol?: ProtocolChoice | "both";
  timeout?: number;
  answer?: string[];
  root?: string[];
  logLevel?: string;
  json?: true;
}

/** A command offers only the groups of flags that it uses. */
export interface FlagGroups {
  /** The choices of `--protocol`. Without any, the command makes no handshake of its own. */
  protocols?: string[];
  /** A server can be a command. */
  commands?: boolean;
  /** It makes requests, during which the server may log or ask. */
  requests?: boolean;
  signIn?: boolean;
  /** A server can be a lasting session. By default, wherever it can be a command. */
  sessions?: boolean;
  /** It can answer an elicitation. By default, wherever it makes requests. */
  answers?: boolean;
  /** What `--timeout` limits. */
  timeout?: string;
}

/** `--timeout 0` means no limit. */
function seconds(text: string): number {
  return text === "0" ? Infinity : positiveNumber(text);
}

function port(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("It must be a port, from 1 to 65535.");
}

export function withTargetFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
  groups: FlagGroups = {},
): Command<Args, Flags & TargetFlags> {
  const {
    protocols = ["auto", "modern", "legacy"],
    commands = true,
    requests = true,
    signIn = true,
  } = groups;
  const { timeout = "how long the server may stay silent" } = groups;
  const { sessions = commands, answers = requests } = groups;
  let position = 0;
  const placed = (
    value: string,
    earlier: Placed[] | undefined,
  ): Placed[] => [...earlier ?? [], { value, position: position++ }];
  command.option("--json", "print one JSON value on stdout")
    .optionsGroup(
      "Target (without one: MCP_HOST, MCP_PORT and MCP_PATH if set, else the built-in lab):",
    )
    .option("--url <url>", "a server over HTTP", placed)
    .option("-H, --header <'Name: value'>", "a header for that URL", placed)
    .option(
      "--server <name>",
      "assets, release, kb, everything, a module, a recording or a config entry",
      placed,
    )
    .option("--config <file>", "the config file that holds the entry");
  if (sessions) {
    command.option("--session <name>", "an open session; or set MCPLAB_SESSION", placed);
  }
  if (commands) {
    command.usage(`${command.usage()} [-- COMMAND ARGS...]`)
      .option("-e, --env <KEY=VALUE>", "a variable for the command after --", collect)
      .option("--cwd <dir>", "the working folder of that command");
  }
  command.optionsGroup("Connection:");
  if (protocols.length > 0) {
    command.addOption(
      new Option("--protocol <era>", "modern is 2026-07-28; auto finds out").choices(protocols),
    );
  }
  command.option(
    "--timeout <seconds>",
    `${timeout}; 0 for no limit (default: ${DEFAULT_TIMEOUT_MS / 1000})`,
    seconds,
  );
  if (answers) {
    command.option(
      "--answer <key=value>",
      "answer the server's question; or accept, decline, cancel",
      collect,
    );
  }
  if (requests) {
    command.option("--root <dir>", "offer a folder as a root", collect)
      .addOption(
        new Option("--log-level <level>", "the server's log messages to ask for").choices(
          LOG_LEVELS,
        ),
      );
  }
  if (requests) {
    command.addOption(
      new Option("--sample <text>", "offer sampling, and answer with this text").conflicts([
        "sampling",
        "allowSampling",
      ]),
    )
      .option("--sampling", "offer sampling: you reply, or approve that the model does")
      .option("--allow-sampling", "offer sampling, and let the model reply unasked");
  }
  command.option("--cacert <file>", "a CA to trust (PEM)")
    .option("--cert <file>", "a TLS client certificate (PEM)")
    .option("--key <file>", "the key of that certificate (PEM)");
  if (requests && !command.options.some(({ long }) => long === "--provider")) {
    withModelFlags(command, "Model, for --sampling:");
  }
  if (signIn) {
    command.optionsGroup("OAuth (without a client, mcplab registers itself):")
      .option(
        "--scope <scopes>",
        "the scopes to ask for, separated by spaces",
        collect,
      )
      .option("--client-id <id>", "a client that is registered already")
      .option("--client-secret <secret>", "its secret; safer in MCP_CLIENT_SECRET")
      .option("--client-key <file>", "its private key (PEM), in place of a secret")
      .option("--client-credentials", "sign in as that client, with no browser")
      .option("--client-metadata-url <url>", "your client metadata document")
      .option("--callback-port <port>", "come back to http://localhost:PORT/callback", port)
      .option("--oauth-resource <uri|none>", "the resource to send, in place of the server's")
      .option("--oauth-lenient", "accept common departures from the specification");
  }
  return withTraceFlags(command) as unknown as Command<Args, Flags & TargetFlags>;
}
