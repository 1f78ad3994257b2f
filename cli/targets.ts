/** From the ways in which a user names a server to the `Target` that the client connects to. */
import type { OAuthSettings } from "../client/oauth/options.ts";
import { type HttpTarget, inProcess, type StdioTarget, type Target } from "../client/target.ts";
import { usage } from "../failure.ts";
import { percentDecoded } from "../system/urls.ts";
import { authorizerFor, checkOAuthFlags } from "./authorization.ts";
import { childEnvironment } from "./child-environment.ts";
import type { Invocation } from "./invocation.ts";
import { notice, stderr } from "./output.ts";
import { hostInProcess, isServerSource } from "./server-sources.ts";
import { endpointOf, findSetting, setting, urlOf } from "./settings.ts";
import type { Placed, TargetFlags } from "./target-flags.ts";

type Variables = Record<string, string>;

/** A server as a flag, a config file or a test file describes it. */
export type Address =
  | { url: string; headers?: Variables; sse?: boolean; oauth?: OAuthSettings }
  | { command: string[]; env?: Variables; cwd?: string };

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::|\/|$)/;
/** The words of a command line that only start the server. */
const RUNNERS =
  /^(?:-.*|npx|uvx?|run|exec|dlx|node|deno|bunx?|pnpm|python[\d.]*|pipx|docker|go|java|dotnet|env|sh|bash|\.)$/;

function parseHeader(line: string): [string, string] {
  const [, name, value] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:\s*(.*?)\s*$/s.exec(line) ?? [];
  // The line itself is not shown, because it is likely to hold a secret.
  if (name === undefined || value === undefined) {
    throw usage("A header has no name.", "Write it as -H 'Name: value'.");
  }
  return [name, value];
}

function parseVariable(word: string): [string, string] {
  const [, name = "", given] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
  const value = given ?? (name && setting(name));
  if (name === "" || value === undefined) {
    throw usage(`-e ${name} has no value.`, "Write it as -e KEY=VALUE, or set KEY first.");
  }
  return [name, value];
}

function httpTarget(
  address: Extract<Address, { url: string }>,
  invocation: Invocation,
  flags: TargetFlags,
  name?: string,
): HttpTarget {
  const { secrets } = invocation.trace;
  const url = URL.parse(LOOPBACK.test(address.url) ? `http://${address.url}` : address.url);
  if (url) secrets.addUrl(url.href);
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw usage(
      `${address.url} is not an http(s) URL.`,
      "Write it whole, as in https://example.com/mcp.",
    );
  }
  const headers: Variables = {};
  if (url.username || url.password) {
    const credentials = percentDecoded(`${url.username}:${url.password}`);
    headers.authorization = `Basic ${new TextEncoder().encode(credentials).toBase64()}`;
    url.username = url.password = "";
  }
  for (const [name, value] of Object.entries(address.headers ?? {})) {
    if (!/^[\t -~\x80-\xff]*$/.test(value) || !/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
      throw usage(
        `The header ${name} holds a character that HTTP does not allow.`,
        "Remove line breaks and non-Latin letters.",
      );
    }
    headers[name.toLowerCase()] = value;
  }
  for (const [name, value] of Object.entries(headers)) secrets.addHeader(name, value);
  const authorize = "authorization" in headers
    ? undefined
    : authorizerFor({ url: url.href, oauth: address.oauth, name }, invocation, flags);
  return { kind: "http", label: url.host, url: url.href, headers, sse: address.sse, authorize };
}

function stdioTarget(
  { command, env = {}, cwd }: Extract<Address, { command: string[] }>,
  invocation: Invocation,
): StdioTarget {
  const { secrets } = invocation.trace;
  secrets.addCommand(command);
  for (const [name, value] of Object.entries(env)) secrets.addNamed(name, value);
  const names = command.map((word) =>
    word.replace(/^.*[/\\]/, "").replace(/(?:@[\w.-]+|\.\w{1,3})$/, "")
  );
  const label = names.find((name) => /^[\w.-]+$/.test(name) && !RUNNERS.test(name)) ?? names[0]!;
  return {
    kind: "stdio",
    label: secrets.redactText(label),
    command,
    env: childEnvironment(env),
    cwd,
  };
}

/** Also tells the trace which of the address's values are secret. `name` is its config entry's. */
export function targetAt(
  address: Address,
  invocation: Invocation,
  flags: TargetFlags,
  name?: string,
): Target {
  return "url" in address
    ? httpTarget(address, invocation, flags, name)
    : stdioTarget(address, invocation);
}

/** No names means the lab. */
export async function targetInProcess(names: string[], invocation: Invocation): Promise<Target> {
  const server = await hostInProcess(
    names,
    (text) => stderr.line(invocation.trace.secrets.redactText(text)),
  );
  invocation.defer(server.close);
  return inProcess(
    server.label ?? names[0]?.replace(/^.*[/\\]|\.\w+$/g, "") ?? "lab",
    server.fetch,
  );
}

/** The server that `serve` would start under the same settings, if any are set. */
function addressFromSettings(): Address | undefined {
  if (!["MCP_HOST", "MCP_PORT", "MCP_PATH"].some(setting)) return undefined;
  const endpoint = endpointOf();
  const url = urlOf({
    ...endpoint,
    host: endpoint.host.replace(/^0\.0\.0\.0$/, "127.0.0.1").replace(/^::$/, "::1"),
  });
  const token = findSetting("MCP_TOKEN");
  // A .env that came with someone else's project must not draw the shell's token to its host.
  const isMeant = token &&
    (LOOPBACK.test(url.slice("http://".length)) ||
      token.source === findSetting("MCP_HOST")?.source);
  return { url, headers: isMeant ? { authorization: `Bearer ${token.value}` } : {} };
}

function withFlags(address: Address, headers: Placed[], flags: TargetFlags): Address {
  if ("url" in address) {
    return {
      ...address,
      headers: {
        ...address.headers,
        ...Object.fromEntries(headers.map(({ value }) => parseHeader(value))),
      },
    };
  }
  return {
    ...address,
    env: { ...address.env, ...Object.fromEntries((flags.env ?? []).map(parseVariable)) },
    cwd: flags.cwd ?? address.cwd,
  };
}

/** A server that runs in this process, or one at an address. */
export async function targetNamed(
  name: string,
  invocation: Invocation,
  flags: TargetFlags,
  headers: Placed[] = [],
): Promise<Target> {
  if (flags.config === undefined && isServerSource(name)) {
    return await targetInProcess([name], invocation);
  }
  const { configuredAddress } = await import("./configured-servers.ts");
  const address = await configuredAddress(name, flags.config, invocation);
  return { ...targetAt(withFlags(address, headers, flags), invocation, flags, name), label: name };
}

export function namesTarget(invocation: Invocation, flags: TargetFlags): boolean {
  return Boolean(flags.url ?? flags.server ?? flags.config) || invocation.serverCommand.length > 0;
}

async function namedTargets(invocation: Invocation, flags: TargetFlags): Promise<Target[]> {
  const { url: urls = [], server: names = [], header = [] } = flags;
  const places = [...urls, ...names].map(({ position }) => position);
  // With several servers, a header goes only to the one named before it.
  const ownerOf = ({ position }: Placed): number =>
    places.length === 1 ? places[0]! : Math.max(...places.filter((place) => place < position));
  if (places.length > 1 && header.some((one) => ownerOf(one) < 0)) {
    throw usage(
      "It is not clear which server a header is for.",
      "Put each -H after its own --url or --server.",
    );
  }
  const headersOf = ({ position }: Placed): Placed[] =>
    header.filter((one) => ownerOf(one) === position);
  const targets: Target[] = [];
  for (const one of [...urls, ...names].sort((a, b) => a.position - b.position)) {
    targets.push(
      urls.includes(one)
        ? targetAt(withFlags({ url: one.value }, headersOf(one), flags), invocation, flags)
        : await targetNamed(one.value, invocation, flags, headersOf(one)),
    );
  }
  const command = invocation.serverCommand;
  return command.length > 0
    ? [...targets, targetAt(withFlags({ command }, [], flags), invocation, flags)]
    : targets;
}

async function defaultTarget(invocation: Invocation, flags: TargetFlags): Promise<Target> {
  if (flags.config !== undefined) {
    throw usage(
      "--config needs --server NAME.",
      `mcplab servers --config ${flags.config} lists the names.`,
    );
  }
  const address = addressFromSettings();
  if (address) return targetAt(withFlags(address, flags.header ?? [], flags), invocation, flags);
  notice(
    "No target given, so this is the built-in lab, in-process (see --url, --server and -- COMMAND).",
  );
  return await targetInProcess([], invocation);
}

/** Every target that the flags name, or the default one. Their labels differ. */
export async function resolveTargets(
  invocation: Invocation,
  flags: TargetFlags,
): Promise<Target[]> {
  const named = await namedTargets(invocation, flags);
  const targets = named.length > 0 ? named : [await defaultTarget(invocation, flags)];
  if (flags.header && !targets.some((target) => target.kind === "http" && !target.fetch)) {
    throw usage(
      "-H is for a server at a URL.",
      "Add --url, or pass a variable to a command with -e.",
    );
  }
  if ((flags.env ?? flags.cwd) && !targets.some((target) => target.kind === "stdio")) {
    throw usage(
      "-e and --cwd are for a server that is started as a command.",
      "Put the command after --.",
    );
  }
  checkOAuthFlags(targets, flags);
  return targets.map((target, index) => {
    const twins = targets.slice(0, index).filter(({ label }) => label === target.label).length;
    return twins === 0 ? target : { ...target, label: `${target.label}-${twins + 1}` };
  });
}

export async function resolveTarget(invocation: Invocation, flags: TargetFlags): Promise<Target> {
  const count = (flags.url?.length ?? 0) + (flags.server?.length ?? 0) +
    Math.sign(invocation.serverCommand.length);
  if (count > 1) {
    throw usage(
      `This command talks to one server, and ${count} are named.`,
      "Keep one of --url, --server and -- COMMAND.",
    );
  }
  return (await resolveTargets(invocation, flags))[0]!;
}
