/** The `server` of a test file that is made from a recording. */
import { basename, dirname, isAbsolute, relative, resolve } from "node:path";
import { chooseServer, readConfiguration } from "../../client/config/servers.ts";
import { inProcess } from "../../client/target.ts";
import { REDACTED, Secrets } from "../../trace/secrets.ts";
import type { RecordedServerInfo } from "../../verify/test/from/scenes.ts";
import type { Values } from "../../verify/test/from/values.ts";
import { escapeText } from "../../verify/test/references.ts";
import { thisMachine } from "../configured-servers.ts";
import { Invocation } from "../invocation.ts";
import { BUILT_IN_SERVERS, isModule, isRecording } from "../server-sources.ts";
import type { TargetFlags } from "../target-flags.ts";
import { namesTarget, targetAt } from "../targets.ts";
import { foldersIn } from "./files.ts";

const IN_PROCESS_URL = inProcess("", fetch).url;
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

/** The entries of `-H` or `-e`, without the values that may be secret. */
function entries(lines: string[], mark: string): [string, string][] {
  return lines.map((line) => {
    const [name = "", ...rest] = line.split(mark);
    const [value, secrets] = [rest.join(mark).trim(), new Secrets()];
    secrets.addNamed(name, value);
    const shown = rest.length === 0 ? REDACTED : secrets.redactText(value);
    return [
      name.trim(),
      shown === REDACTED ? (/^(?:Bearer|Basic) /i.exec(value)?.[0] ?? "") + REDACTED : shown,
    ];
  });
}

function atUrl(
  url: string,
  recorded: RecordedServerInfo["headers"] = {},
  flags: TargetFlags,
  to: Destination,
): object {
  const given = entries((flags.header ?? []).map(({ value }) => value), ":");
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

function atCommand(words: string[], flags: TargetFlags, to: Destination): object {
  const env = entries(flags.env ?? [], "=").map(([name, value]) => {
    if (value.includes(REDACTED)) to.values.variables.add(name);
    return [name, value.includes(REDACTED) ? `\${env:${name}}` : escapeText(value)];
  });
  const cwd = pathFrom(to.folder, flags.cwd ?? ".");
  return {
    command: words.map((word, index) =>
      to.values.input(word, /^--\w/.test(words[index - 1] ?? "") ? words[index - 1]! : "secret")
    ),
    env: env.length > 0 ? Object.fromEntries(env) : undefined,
    cwd: cwd === "./" ? undefined : cwd,
  };
}

function named(name: string, { config }: TargetFlags, { folder }: Destination): unknown {
  if (config !== undefined) return { name: escapeText(name), config: pathFrom(folder, config) };
  return isModule(name) || isRecording(name) ? pathFrom(folder, name) : escapeText(name);
}

/** An entry brings its variables with it, which a recording does not hold. */
function isConfigEntry({ label, command, url }: RecordedServerInfo, flags: TargetFlags): boolean {
  try {
    const plain = targetAt(command ? { command } : { url: url! }, new Invocation([]), {}).label;
    return !label.startsWith(plain) &&
      Boolean(chooseServer(readConfiguration(thisMachine(), flags.config), label, []));
  } catch {
    return false;
  }
}

/** Of a server in the same process, a recording knows only the name. */
function sourceOf(label: string, recording: string, to: Destination): string {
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
      `The recording does not say which file the server "${label}" is. Check "server", or add --server FILE.`,
    );
  }
  return pathFrom(to.folder, file ? relative(".", file) : `${label}.ts`);
}

/** Target flags name the servers; else the recording does. None means the lab. */
export function serversFor(
  recorded: RecordedServerInfo[],
  recording: string,
  invocation: Invocation,
  flags: TargetFlags,
  to: Destination,
): unknown[] {
  if (namesTarget(invocation, { ...flags, config: undefined })) {
    const secrets = new Secrets();
    const { serverCommand: command } = invocation;
    secrets.addCommand([...command, ...(flags.url ?? []).map(({ value }) => value)]);
    return [
      ...(flags.url ?? []).map(({ value }) => atUrl(secrets.redactText(value), {}, flags, to)),
      ...(flags.server ?? []).map(({ value }) => named(value, flags, to)),
      ...command.length > 0 ? [atCommand(secrets.redactValue(command), flags, to)] : [],
    ];
  }
  return recorded.flatMap((server) => {
    const { label, command, url, headers } = server;
    if (!command && (!url || url === IN_PROCESS_URL)) {
      return label === "lab" ? [] : label.split("+").map((name) => sourceOf(name, recording, to));
    }
    if (isConfigEntry(server, flags)) return [named(label, flags, to)];
    return [command ? atCommand(command, flags, to) : atUrl(url!, headers, flags, to)];
  });
}
