/** The `server` of a test file that is made from a recording. */
import { basename, dirname, isAbsolute, relative, resolve } from "node:path";
import { chooseServer, readConfiguration } from "../../client/config/servers.ts";
import { foldersIn } from "../../system/folders.ts";
import { REDACTED, Secrets } from "../../trace/secrets.ts";
import { IN_PROCESS_URL } from "../../transport/target.ts";
import type { RecordedServerInfo } from "../../verify/test/from/activity.ts";
import type { Values } from "../../verify/test/from/values.ts";
import { escapeText } from "../../verify/test/references.ts";
import { thisMachine } from "../config/configured-servers.ts";
import { BUILT_IN_SERVERS, isModule, isRecording } from "../targets/server-names.ts";
import type { ServerOptions } from "../targets/server-spec.ts";
import { readRecord } from "../sessions/store.ts";
import type { Settings } from "../settings.ts";
import { commandLabel } from "../targets/targets.ts";
import type { TestOptions } from "./options.ts";

const SEARCHED_FOLDERS = 2000;

export interface Destination {
  /** Where the test file will stand, since its paths are relative to it. */
  folder: string;
  values: Values;
  warnings: Set<string>;
}

export function pathFrom(folder: string, path: string): string {
  const way = relative(folder, path).replaceAll("\\", "/");
  // A whole path outside the working folder is no part of the project, and does not move with it.
  if (isAbsolute(way) || isAbsolute(path) && relative(".", path).startsWith("..")) {
    return escapeText(path);
  }
  return escapeText(way.startsWith("..") ? way : `./${way}`);
}

/** Variables, without the values that may be secret. */
function withoutSecrets(given: Record<string, string | null> = {}): [string, string][] {
  const secrets = new Secrets();
  return Object.entries(given).map((
    [name, value],
  ) => [name, value === null ? REDACTED : secrets.redactNamed(name, value)]);
}

function atUrl(
  url: string,
  recorded: RecordedServerInfo["headers"] = {},
  options: ServerOptions,
  to: Destination,
): object {
  const given = Object.entries(options.headers ?? {}).map((
    [name, value],
  ): [string, string] => [name, new Secrets().redactHeader(name, value)]);
  const hidden = Object.entries(recorded).filter(([name, value]) =>
    value.includes(REDACTED) && name !== "dpop"
  );
  const headers = [...hidden, ...given].map(([name, value]) => [
    name.toLowerCase(),
    to.values.input(value, /^authorization$/i.test(name) ? "token" : name),
  ]);
  if (recorded.authorization) {
    to.warnings.add("If mcplab login signs in to the server, remove the authorization header.");
  }
  return {
    url: to.values.input(url, "secret"),
    headers: headers.length > 0 ? Object.fromEntries(headers) : undefined,
  };
}

function atCommand(words: string[], options: ServerOptions, to: Destination): object {
  const env = withoutSecrets(options.env).map(([name, value]) => {
    if (value.includes(REDACTED)) to.values.variables.add(name);
    return [name, value.includes(REDACTED) ? `\${env:${name}}` : escapeText(value)];
  });
  const cwd = pathFrom(to.folder, options.cwd ?? ".");
  return {
    command: words.map((word, index) =>
      to.values.input(word, /^--\w/.test(words[index - 1] ?? "") ? words[index - 1]! : "secret")
    ),
    env: env.length > 0 ? Object.fromEntries(env) : undefined,
    cwd: cwd === "./" ? undefined : cwd,
  };
}

function named(name: string, { config }: ServerOptions, { folder }: Destination): unknown {
  if (config !== undefined) return { name: escapeText(name), config: pathFrom(folder, config) };
  return isModule(name) || isRecording(name) ? pathFrom(folder, name) : escapeText(name);
}

/** An entry brings its variables with it, of which a recording holds only the names. */
function isConfigEntry(
  { label, command, url }: RecordedServerInfo,
  settings: Settings,
  options: ServerOptions,
): boolean {
  try {
    const plain = command ? commandLabel(command) : new URL(url!).host;
    return !label.startsWith(plain) &&
      Boolean(chooseServer(readConfiguration(thisMachine(settings), options.config), label, []));
  } catch {
    return false;
  }
}

/** Of a server in the same process, a recording knows only the name. */
function sourceOf(label: string, to: Destination, recording: string = "."): string {
  if (BUILT_IN_SERVERS.includes(label)) return label;
  const files = [".", dirname(recording)].flatMap((
    top,
  ) => [...foldersIn(top).take(SEARCHED_FOLDERS)]).flatMap(([, files]) => files)
    .filter((file) =>
      basename(file).replace(/\.\w+$/, "") === label &&
      (isModule(file) || isRecording(file) && resolve(file) !== resolve(recording))
    );
  const [file, other] = new Set(
    (files.some(isModule) ? files.filter(isModule) : files).map((file) => resolve(file)),
  );
  if (!file || other) {
    to.warnings.add(
      `The recording does not say which file the server "${label}" is. Check "server" in the test file, or add --server FILE. If you recorded with --session, add the target of that session.`,
    );
  }
  return pathFrom(to.folder, file ? relative(".", file) : `${label}.ts`);
}

/** The options name the servers; else the recording does. None means the lab. */
export function serversFor(
  recorded: RecordedServerInfo[],
  recording: string | undefined,
  settings: Settings,
  { servers = [], serverOptions: options = {} }: TestOptions,
  to: Destination,
): unknown[] {
  const secrets = new Secrets();
  const given = servers.flatMap((one) => {
    // A session is temporary, so the test names the server that it holds.
    const spec = "session" in one ? readRecord(settings, one.session)?.spec ?? one : one;
    if ("url" in spec) return [atUrl(secrets.redactUrl(spec.url), {}, spec, to)];
    if ("session" in spec) return [];
    if (!("command" in spec)) return spec.name === undefined ? [] : [named(spec.name, spec, to)];
    secrets.addCommand(spec.command);
    return [atCommand(secrets.redactCommand(spec.command), spec, to)];
  });
  if (given.length > 0) return given;
  return recorded.flatMap((server) => {
    const { label, command, url, headers } = server;
    if (!command && (!url || url === IN_PROCESS_URL)) {
      return label === "lab" ? [] : label.split("+").map((name) => sourceOf(name, to, recording));
    }
    if (isConfigEntry(server, settings, options)) return [named(label, options, to)];
    if (command) {
      if (!server.env && !options.env && options.cwd === undefined) {
        to.warnings.add(
          `The recording is too old to hold the variables and the folder of ${label}. If it had any, add -e and --cwd.`,
        );
      }
      const env = { ...server.env, ...options.env };
      return [atCommand(command, { env, cwd: options.cwd ?? server.cwd }, to)];
    }
    // An older proxy recorded its own address, under the name of the server's host.
    if (/:\d+$|\.[a-z]+$/.test(label) && URL.parse(url!)?.host !== label) {
      to.warnings.add(`${url} may be a proxy's address. Add --url with that of ${label}.`);
    }
    return [atUrl(url!, headers, options, to)];
  });
}
