/** The flags that name a server and say how to talk to it. */
import { type Command, Option, type OptionValues } from "@commander-js/extra-typings";
import type { TlsFiles } from "../app/targets/server-spec.ts";
import type { ProtocolChoice } from "../client/handshake.ts";
import type { OAuthSettings } from "../client/oauth/options.ts";
import { DEFAULT_TIMEOUT_MS } from "../client/operation.ts";
import { LOG_LEVELS } from "../protocol/methods.ts";
import { collect, JSON_FLAG, portFrom, positiveNumber } from "./flag-values.ts";
import { MODEL_TIMEOUT, type ModelFlags, withModelFlags } from "./model-flags.ts";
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
  const { timeout = "how long to wait for a reply or progress from the server" } = groups;
  const { sessions = commands, answers = requests } = groups;
  let position = 0;
  const placed = (
    value: string,
    earlier: Placed[] | undefined,
  ): Placed[] => [...earlier ?? [], { value, position: position++ }];
  command.option(...JSON_FLAG)
    .optionsGroup(
      "Target (default: MCP_HOST, MCP_PORT and MCP_PATH, or the example servers):",
    )
    .option("--url <url>", "the URL of an HTTP server", placed)
    .option("-H, --header <'Name: value'>", "an HTTP header to send to that URL", placed)
    .option(
      "--server <name>",
      "a config entry, a module, a recording, or an example server: assets, release, kb or everything",
      placed,
    )
    .option("--config <file>", "the config file that holds the entry");
  if (sessions) {
    command.option(
      "--session <name>",
      "a session from mcplab session open (default: MCPLAB_SESSION)",
      placed,
    );
  }
  if (commands) {
    command.usage(`${command.usage()} [-- COMMAND ARGS...]`)
      .option("-e, --env <KEY=VALUE>", "an environment variable for the command after --", collect)
      .option("--cwd <dir>", "the working folder of that command");
  }
  command.optionsGroup("Connection:");
  if (protocols.length > 0) {
    command.addOption(
      new Option(
        "--protocol <version>",
        "modern is 2026-07-28, legacy is an earlier version, and auto detects it",
      ).choices(protocols),
    );
  }
  command.option(
    "--timeout <seconds>",
    `${timeout}; 0 for no limit (default: ${DEFAULT_TIMEOUT_MS / 1000}${
      timeout === MODEL_TIMEOUT ? ", or 300 for the model" : ""
    })`,
    seconds,
  );
  if (answers) {
    command.option(
      "--answer <key=value>",
      "answer an elicitation: give a field's value, or accept, decline or cancel",
      collect,
    );
  }
  if (requests) {
    command.option("--root <dir>", "offer a folder as a root", collect)
      .addOption(
        new Option("--log-level <level>", "ask for the server's log messages from this level up")
          .choices(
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
      .option("--sampling", "offer sampling, and ask you before the model replies")
      .option("--allow-sampling", "offer sampling, and let the model reply without approval");
  }
  command.option("--cacert <file>", "a CA certificate to trust (PEM)")
    .option("--cert <file>", "a TLS client certificate (PEM)")
    .option("--key <file>", "the key of that certificate (PEM)");
  if (requests && !command.options.some(({ long }) => long === "--provider")) {
    withModelFlags(command, "Model, for --sampling:");
  }
  if (signIn) {
    command.optionsGroup("OAuth (without --client-id, mcplab registers itself):")
      .option(
        "--scope <scopes>",
        "the scopes to ask for, separated by spaces",
        collect,
      )
      .option("--client-id <id>", "the ID of a client that is already registered")
      .option(
        "--client-secret <secret>",
        "that client's secret; setting MCP_CLIENT_SECRET is safer",
      )
      .option("--client-key <file>", "that client's private key (PEM), in place of a secret")
      .option("--client-credentials", "sign in as that client, with no browser")
      .option("--client-metadata-url <url>", "the URL of your client ID metadata document")
      .option("--jwt-bearer", "sign in with the JWT in MCP_JWT, with no browser")
      .option("--jwt-file <file>", "the same, with the JWT in this file")
      .option("--idp <url>", "sign in through your company's identity provider")
      .option("--idp-client-id <id>", "the client there; its secret is MCP_IDP_CLIENT_SECRET")
      .option("--id-token-file <file>", "your ID token from there; or set MCP_ID_TOKEN")
      .option("--dpop", "bind the token to a key, even if the server does not ask")
      .option(
        "--callback-port <port>",
        "use the redirect URI http://localhost:PORT/callback",
        portFrom(1),
      )
      .option(
        "--oauth-resource <uri|none>",
        "the resource indicator to send, in place of the server's",
      )
      .option("--oauth-lenient", "accept common departures from the specification");
  }
  return withTraceFlags(command) as unknown as Command<Args, Flags & TargetFlags>;
}
