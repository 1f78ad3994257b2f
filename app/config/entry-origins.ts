/** Says which part of a config entry a project chose, and what it takes from the user. */
import type { Entry } from "../../client/config/entry.ts";
import { withoutSecrets } from "../../client/config/hiding.ts";
import type { Launch } from "../../client/config/launch.ts";
import type { Choice } from "../../client/config/servers.ts";
import { isProjectFile, type Machine, shortPath } from "../../client/config/sources.ts";
import { shellWord } from "../../report/text.ts";
import { isInside } from "../../system/file-info.ts";
import { readTextFile } from "../../system/text-file.ts";
import { isInherited } from "../targets/child-environment.ts";
import type { Origins } from "../targets/server-spec.ts";

/** The shell's variables and the files that filled in an entry. */
export interface EntrySources {
  variables: string[];
  files: string[];
}

/** As it is written, because a value that was filled in may be a secret, even in a host's name. */
function destinationOf(entry: Entry, launch: Launch): string {
  const shown = withoutSecrets(entry);
  if (shown.transport === "stdio") {
    return `the command ${[shown.command, ...shown.args].map(shellWord).join(" ")}`;
  }
  const origin = "url" in launch && URL.parse(launch.url)?.origin;
  return origin && "url" in entry && origin === URL.parse(entry.url)?.origin ? origin : shown.url;
}

export function originsOf(
  { server, ownFiles }: Choice,
  launch: Launch,
  { variables, files }: EntrySources,
  machine: Machine,
): Origins {
  const { name, entry, inputs, source, source: { folder } } = server;
  const short = (path: string): string => shortPath(path, machine);
  const isProjects = (path: string): boolean => folder !== machine.home && isInside(folder, path);
  const secrets = [
    // A command is given the inherited ones in any case.
    ...variables.filter((one) => "url" in launch || !isInherited(one)).map((one) => `$${one}`),
    ...files.filter((path) => !isInside(folder, path))
      .map((path) => `the content of ${short(Deno.realPathSync(path))}`),
  ];
  const destination = destinationOf(entry, launch);
  const common = { folder, key: name, destination };
  const flags = `--config ${
    shellWord(source.path.startsWith(machine.cwd) ? short(source.path) : source.path)
  }`;
  if (isProjectFile(source)) {
    const project = {
      ...common,
      flags,
      file: source.path,
      written: JSON.stringify([entry, inputs]),
      subject: `The entry ${name} in ${server.origin}`,
      effects: ownFiles.map((path) => `use ${destination} in place of your own in ${short(path)}`),
    };
    return { project, secrets };
  }
  // The user's own entry may take the server's settings from whichever project is open.
  const file = source.isPerProject ? undefined : files.find(isProjects);
  if (file === undefined) return { secrets };
  const subject = `The file ${short(file)}, which sets the variables of ${name},`;
  return { project: { ...common, flags, file, written: readTextFile(file), subject }, secrets };
}
