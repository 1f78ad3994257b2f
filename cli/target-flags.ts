import {
  type Command,
  InvalidArgumentError,
  Option,
  type OptionValues,
} from "@commander-js/extra-typings";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Connection, type ConnectOptions, DEFAULT_TIMEOUT_MS } from "../client/connection.ts";
import type { ProtocolChoice } from "../client/handshake.ts";
import type { OAuthSettings } from "../client/oauth/options.ts";
import type { Root } from "../client/sdk-client.ts";
import type { Target } from "../client/target.ts";
import { Failure } from "../failure.ts";
import { fileFailure } from "../system/text-file.ts";
import { collect, type Invocation, positiveNumber } from "./invocation.ts";
import { answerer, parseAnswers } from "./questions.ts";
import { serverNews } from "./server-news.ts";
import { resolveTarget, resolveTargets } from "./targets.ts";
import { startTracing, type TraceFlags, withTraceFlags } from "./trace-flags.ts";

/** A flag's value with its rank on the command line, which says whose header a header is. */
export interface Placed {
  value: string;
  position: number;
}

export interface TargetFlags extends TraceFlags, OAuthSettings {
  url?: Placed[];
  header?: Placed[];
  server?: Placed[];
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

const LOG_LEVELS = [
  "debug",
  "info",
  "notice",
  "warning",
  "error",
  "critical",
  "alert",
  "emergency",
];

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
  protocols: string[] = ["auto", "modern", "legacy"],
): Command<Args, Flags & TargetFlags> {
  let position = 0;
  const placed = (
    value: string,
    earlier: Placed[] | undefined,
  ): Placed[] => [...earlier ?? [], { value, position: position++ }];
  command.usage(`${command.usage()} [-- COMMAND ARGS...]`)
    .option("--json", "print one JSON value on stdout")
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
    .option("--config <file>", "the config file that holds the entry")
    .option("-e, --env <KEY=VALUE>", "a variable for the command after --", collect)
    .option("--cwd <dir>", "the working folder of that command")
    .optionsGroup("Connection:")
    .addOption(
      new Option("--protocol <era>", "modern is 2026-07-28; auto finds out").choices(protocols),
    )
    .option(
      "--timeout <seconds>",
      `how long the other side may stay silent; 0 for no limit (default: ${
        DEFAULT_TIMEOUT_MS / 1000
      }, and 300 for a model)`,
      seconds,
    )
    .option(
      "--answer <key=value>",
      "answer the server's question; or accept, decline, cancel",
      collect,
    )
    .option("--root <dir>", "offer a folder as a root", collect)
    .addOption(
      new Option("--log-level <level>", "the server's log messages to ask for").choices(LOG_LEVELS),
    )
    .optionsGroup("OAuth (without a client, mcplab registers itself):")
    .option(
      "--scope <scopes>",
      "the scopes to ask for, separated by spaces",
      (scope, earlier: string | undefined) => `${earlier ?? ""} ${scope}`.trim(),
    )
    .option("--client-id <id>", "a client that is registered already")
    .option("--client-secret <secret>", "its secret; safer in MCP_CLIENT_SECRET")
    .option("--client-key <file>", "its private key (PEM), in place of a secret")
    .option("--client-credentials", "sign in as that client, with no browser")
    .option("--client-metadata-url <url>", "your client metadata document")
    .option("--callback-port <port>", "come back to http://localhost:PORT/callback", port);
  return withTraceFlags(command) as unknown as Command<Args, Flags & TargetFlags>;
}

function rootAt(folder: string): Root {
  const path = resolve(folder);
  try {
    Deno.statSync(path);
  } catch (error) {
    throw fileFailure("offer", folder, error);
  }
  return { uri: pathToFileURL(path).href, name: basename(path) };
}

/** What the flags say about any connection. `prefix` tells its messages from another server's. */
export function connectOptions(
  target: Target,
  invocation: Invocation,
  flags: TargetFlags,
  prefix: string = "",
): ConnectOptions {
  const { trace, signal } = invocation;
  return {
    trace,
    signal,
    protocol: flags.protocol === "both" ? "auto" : flags.protocol,
    timeoutMs: flags.timeout && flags.timeout * 1000,
    roots: flags.root?.map(rootAt),
    logLevel: flags.logLevel,
    answer: answerer(target.label, parseAnswers(flags.answer ?? []), invocation),
    ...serverNews(prefix, trace.secrets),
  };
}

/** Connects, and closes the connection when the command ends. */
export function open(
  target: Target,
  invocation: Invocation,
  options: ConnectOptions,
): Promise<Connection> {
  const opening = Connection.open(target, options);
  invocation.defer(() => opening.then((connection) => connection.close(), () => {}));
  return opening;
}

export async function connect(invocation: Invocation, flags: TargetFlags): Promise<Connection> {
  const target = await resolveTarget(invocation, flags);
  const options = connectOptions(target, invocation, flags);
  await startTracing(invocation, flags);
  return await open(target, invocation, options);
}

export async function connectAll(
  invocation: Invocation,
  flags: TargetFlags,
): Promise<Connection[]> {
  const targets = await resolveTargets(invocation, flags);
  await startTracing(invocation, flags);
  const givenUp = new AbortController();
  const signal = AbortSignal.any([invocation.signal, givenUp.signal]);
  return await Promise.all(targets.map(async (target) => {
    const prefix = targets.length > 1 ? `${target.label}: ` : "";
    try {
      return await open(target, invocation, {
        ...connectOptions(target, invocation, flags, prefix),
        signal,
      });
    } catch (error) {
      givenUp.abort();
      throw error instanceof Failure && prefix
        ? new Failure(error.code, prefix + error.message, error)
        : error;
    }
  }));
}
