/** Prints the servers that the hosts' config files name. */
import {
  describeTools,
  type ListedServer,
  listServers,
  thisMachine,
} from "../app/config/configured-servers.ts";
import { BUILT_IN_SERVERS } from "../app/targets/server-names.ts";
import type { Settings } from "../app/settings.ts";
import { entryLines } from "../client/config/entry-lines.ts";
import { shortPath } from "../client/config/sources.ts";
import { oneLine } from "../report/text.ts";
import { notice, printJson, stdout, warn } from "./output.ts";

const LONGEST_ALIGNED_NAME = 24;

function asJson(
  { name, source, entry, isDisabled, shadowedBy, problem, warnings }: ListedServer,
): object {
  const { path: file, app, scope } = source;
  return { name, file, app, scope, ...entry, disabled: isDisabled, shadowedBy, problem, warnings };
}

function printServer(server: ListedServer, width: number): void {
  const { paint } = stdout.style;
  const { name, entry, problem, isDisabled, shadowedBy, warnings } = server;
  const [first, ...settings] = entry ? entryLines(entry).map((line) => oneLine(line)) : [];
  const remarks = [
    ...isDisabled ? ["disabled"] : [],
    ...shadowedBy ? [`shadowed by ${shadowedBy}; use it with --config`] : [],
    ...entry?.tools ? [describeTools(entry.tools)] : [],
    ...warnings,
  ];
  const lines = [
    first ?? paint.red(oneLine(`cannot be used: ${problem}`)),
    ...settings.map(paint.dim),
    ...remarks.map((remark) => paint.yellow(oneLine(remark))),
  ];
  const head = `${paint.bold(oneLine(name).padEnd(width))}  ${(entry?.transport ?? "").padEnd(5)}`;
  stdout.line(`  ${head}  ${lines.join(`\n${" ".repeat(width + 11)}`)}`);
}

function printServers(servers: ListedServer[]): void {
  const { paint } = stdout.style;
  const width = servers.reduce((most, { name }) => Math.max(most, name.length), 0);
  for (const [{ app }, group] of Map.groupBy(servers, ({ source }) => source)) {
    const owner = app === "other" ? "" : `  ${paint.dim(app)}`;
    stdout.line(paint.cyan(oneLine(group[0]!.origin)) + owner);
    for (const server of group) printServer(server, Math.min(width, LONGEST_ALIGNED_NAME));
    stdout.line();
  }
}

export function showServers(
  settings: Settings,
  { config, json }: { config?: string; json?: true },
): void {
  const { servers: all, broken, searched } = listServers(settings, config);
  for (const { failure } of broken) warn(`${failure.message} ${failure.hint}`);
  if (json) {
    return printJson({
      servers: all.map(asJson),
      brokenFiles: broken.map(({ source, failure }) => ({
        file: source.path,
        message: failure.message,
      })),
      searched,
    });
  }
  printServers(all);
  if (all.length === 0) {
    const places = searched.map((path) => shortPath(path, thisMachine(settings)));
    notice(["No servers were found in:", ...places].join("\n  "));
  }
  if (config === undefined) stdout.line(`Built in: ${BUILT_IN_SERVERS.join(", ")}`);
}
