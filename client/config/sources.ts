/** Where the apps keep their servers, in the order in which a name is looked for. */
import { basename, dirname, join, resolve } from "node:path";
import { infoOf } from "../../system/file-info.ts";

export type App =
  | "Claude Code"
  | "Claude Desktop"
  | "Codex"
  | "Copilot"
  | "Cursor"
  | "VS Code"
  | "other";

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
  /** The entries are those that Claude Code's own file keeps for `folder`. */
  isPerProject?: true;
}

const IN_PROJECT: [App, string][] = [
  ["Claude Code", ".mcp.json"],
  ["VS Code", ".vscode/mcp.json"],
  ["VS Code", ".vscode/settings.json"],
  ["Cursor", ".cursor/mcp.json"],
  ["Codex", ".codex/config.toml"],
];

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

function claudeFile({ env, home }: Machine): string {
  return resolve(env.get("CLAUDE_CONFIG_DIR") || home, ".claude.json");
}

function userFiles(machine: Machine): [App, string][] {
  const { os, home, env } = machine;
  const appData = os === "darwin"
    ? join(home, "Library", "Application Support")
    : os === "windows"
    ? env.get("APPDATA") || join(home, "AppData", "Roaming")
    : env.get("XDG_CONFIG_HOME") || join(home, ".config");
  return [
    ["Claude Code", claudeFile(machine)],
    ["Claude Desktop", resolve(appData, "Claude", "claude_desktop_config.json")],
    ...["Code", "Code - Insiders"].flatMap((edition): [App, string][] => [
      ["VS Code", resolve(appData, edition, "User", "mcp.json")],
      ["VS Code", resolve(appData, edition, "User", "settings.json")],
    ]),
    ["Copilot", resolve(env.get("COPILOT_HOME") || join(home, ".copilot"), "mcp-config.json")],
    ["Cursor", join(home, ".cursor", "mcp.json")],
    ["Codex", resolve(env.get("CODEX_HOME") || join(home, ".codex"), "config.toml")],
  ];
}

function inProject(path: string, app: App, folder: string): Source {
  return { path, app, scope: "project", folder, startIn: folder };
}

function perProject(path: string, folder: string): Source {
  return { ...inProject(path, "Claude Code", folder), isPerProject: true };
}

/** Whether the file came with the project, and so may be a stranger's. */
export function isProjectFile({ scope, isPerProject }: Source): boolean {
  return scope === "project" && !isPerProject;
}

export function isEditor(app: App): boolean {
  return app === "VS Code" || app === "Cursor";
}

/** The project's files, nearest folder first, and then the user's. They need not exist. */
export function knownSources(machine: Machine): Source[] {
  const folders = projectFolders(machine);
  const workspace =
    folders.find((folder) => [".git", ".vscode", ".cursor"].some((n) => infoOf(join(folder, n)))) ??
      machine.cwd;
  const user = userFiles(machine).map(([app, path]): Source => {
    const folder = isEditor(app) ? workspace : machine.cwd;
    return { path, app, scope: "user", folder, startIn: folder };
  });
  const project = folders.flatMap((folder) => [
    perProject(claudeFile(machine), folder),
    ...IN_PROJECT.map(([app, name]) => inProject(join(folder, name), app, folder))
      .filter(({ path }) => !user.some((source) => source.path === path)),
  ]);
  return [...project, ...user];
}

/** A file that the user named, read as the app that its path suggests. */
export function sourcesOf(file: string, machine: Machine): Source[] {
  const path = resolve(machine.cwd, file);
  const known = knownSources(machine).filter((source) => source.path === path);
  if (known.length > 0) return known;
  for (const [app, name] of IN_PROJECT) {
    const folder = resolve(path, ...name.split("/").map(() => ".."));
    if (join(folder, name) === path) return [inProject(path, app, folder)];
  }
  const name = basename(path).toLowerCase();
  const app = name.endsWith(".toml")
    ? "Codex"
    : name === "claude_desktop_config.json"
    ? "Claude Desktop"
    : "other";
  return [
    ...projectFolders(machine).map((folder) => perProject(path, folder)),
    { path, app, scope: "named", folder: dirname(path), startIn: machine.cwd },
  ];
}

/** A path as short as it can be written from here. */
export function shortPath(path: string, { os, cwd, home }: Machine): string {
  if (cwd !== home && path.startsWith(join(cwd, "/"))) return path.slice(join(cwd, "/").length);
  return os !== "windows" && path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
