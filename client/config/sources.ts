/** Where the apps keep their servers, in the order in which a name is looked for. */
import { dirname, join, resolve } from "node:path";
import { infoOf } from "../../system/file-info.ts";
import { type App, APPS, HOSTS, type Places, type UserFile } from "./hosts.ts";

export interface Machine {
  os: typeof Deno.build.os;
  cwd: string;
  home: string;
  env: ReadonlyMap<string, string>;
}

export interface Source {
  path: string;
  app: App;
  scope: "project" | "user" | "named";
  /** `${workspaceFolder}`, and what a relative `cwd` or `envFile` starts from. */
  folder: string;
  /** Where a server without a `cwd` runs. */
  startIn: string;
  /** The entries are those that the app's own file keeps for `folder`. */
  isPerProject?: true;
}

/** The working folder and those above it, up to the repository's root. */
function projectFolders({ os, cwd, home }: Machine): string[] {
  const folders = [cwd];
  for (let folder = cwd; folder !== home && !infoOf(join(folder, ".git"));) {
    folder = dirname(folder);
    // Anyone can leave a command in a folder such as /tmp.
    const isShared = os !== "windows" && ((infoOf(folder)?.mode ?? 0) & 0o002) !== 0;
    if (isShared || folder === home || folder === dirname(folder)) break;
    folders.push(folder);
  }
  return folders;
}

function dataFolder({ os, home, env }: Machine): string {
  if (os === "darwin") return join(home, "Library", "Application Support");
  return os === "windows"
    ? env.get("APPDATA") || join(home, "AppData", "Roaming")
    : env.get("XDG_CONFIG_HOME") || join(home, ".config");
}

function pathOf(file: UserFile, machine: Machine): string | undefined {
  for (const written of file) {
    const [, os = machine.os, name, rest] = /^(?:(\w+) )?(?:~|\$(\w+))(.*)$/.exec(written)!;
    const start = name === "DATA"
      ? dataFolder(machine)
      : name
      ? machine.env.get(name)
      : machine.home;
    if (os === machine.os && start) return resolve(machine.cwd, start + rest);
  }
}

export function userPaths({ userFiles = [] }: Places, machine: Machine): string[] {
  return userFiles.flatMap((file) => pathOf(file, machine) ?? []);
}

function inProject(path: string, app: App, folder: string): Source {
  return { path, app, scope: "project", folder, startIn: folder };
}

function perProject(path: string, app: App, folder: string): Source[] {
  return HOSTS[app].perProject ? [{ ...inProject(path, app, folder), isPerProject: true }] : [];
}

/** Whether the file came with the project, and so may be a stranger's. */
export function isProjectFile({ scope, isPerProject }: Source): boolean {
  return scope === "project" && !isPerProject;
}

/** The project's files, nearest folder first, and then the user's. They need not exist. */
export function knownSources(
  machine: Machine,
  placesOf: (app: App) => Places = (app) => HOSTS[app],
): Source[] {
  const folders = projectFolders(machine);
  const marks = [".git", ...APPS.flatMap((app) => HOSTS[app].workspaceMark ?? [])];
  const workspace = folders.find((folder) => marks.some((mark) => infoOf(join(folder, mark)))) ??
    machine.cwd;
  const user = APPS.flatMap((app) =>
    userPaths(placesOf(app), machine).map((path): Source => {
      const folder = HOSTS[app].workspaceMark ? workspace : machine.cwd;
      return { path, app, scope: "user", folder, startIn: folder };
    })
  );
  const project = folders.flatMap((folder) =>
    APPS.flatMap((app) => [
      ...userPaths(placesOf(app), machine).slice(0, 1).flatMap((path) =>
        perProject(path, app, folder)
      ),
      ...(placesOf(app).projectFiles ?? []).map((name) =>
        inProject(join(folder, name), app, folder)
      )
        .filter(({ path }) => !user.some((source) => source.path === path)),
    ])
  );
  return [...project, ...user];
}

/** A file that the user named, read as the app that its path suggests. */
export function sourcesOf(file: string, machine: Machine): Source[] {
  const path = resolve(machine.cwd, file);
  const known = knownSources(machine).filter((source) => source.path === path);
  if (known.length > 0) return known;
  for (const app of APPS) {
    for (const name of HOSTS[app].projectFiles?.toReversed() ?? []) {
      const folder = resolve(path, ...name.split("/").map(() => ".."));
      if (join(folder, name) === path) return [inProject(path, app, folder)];
    }
  }
  const app = APPS.find((one) => HOSTS[one].fileName?.test(path)) ?? "other";
  return [
    ...projectFolders(machine).flatMap((folder) =>
      APPS.flatMap((one) => perProject(path, one, folder))
    ),
    { path, app, scope: "named", folder: dirname(path), startIn: machine.cwd },
  ];
}

/** A path as short as it can be written from here. */
export function shortPath(path: string, { os, cwd, home }: Machine): string {
  if (cwd !== home && path.startsWith(join(cwd, "/"))) return path.slice(join(cwd, "/").length);
  return os !== "windows" && path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
