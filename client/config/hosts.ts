/** Every host whose config files are read, as data, in the order in which a name is looked for. */

/** `editor` stands for `${input:ID}`, `${workspaceFolder}` and the others of VS Code. */
export type ReferenceForm =
  | "${NAME}"
  | "$NAME"
  | "${env:NAME}"
  | "{env:NAME}"
  | "${file:PATH}"
  | "{file:PATH}"
  | "editor";

/**
 * The paths that one file may have. The first whose variable is set counts. `$DATA` is the system's
 * folder for settings, and a path that begins with a system's name and a space is for it alone.
 */
export type UserFile = string[];

export interface Places {
  projectFiles?: string[];
  userFiles?: UserFile[];
}

/** Lists of names, outside the entries, that turn servers off. */
export interface Switches extends Places {
  except: string;
  only?: string;
  /** They hold only for the entries of a file of this name. */
  file?: string;
}

/** How an entry is written for the host. */
export interface Spelling {
  /** The `type` of each transport, where the host wants one. */
  types?: { stdio?: string; http?: string; sse?: string };
  /** The key of the URL. Without one, the host's file holds only commands. */
  url?: string;
  env?: string;
  headers?: string;
  hasCwd?: true;
  /** It names variables in `env_vars`, `env_http_headers` and `bearer_token_env_var`. */
  hasVariableKeys?: true;
  /** Where each OAuth setting goes. A path that ends in `[]` takes a list. */
  oauth?: { clientId?: string; clientSecret?: string; scope?: string; callbackPort?: string };
  /** What the host wants in every entry. */
  always?: object;
}

export interface Host extends Places {
  /** Its name on the command line. */
  id: string;
  format?: "toml";
  /** Matches the path of a file of the host's that lies somewhere else. */
  fileName?: RegExp;
  /** Matches the compact JSON of a file of the host's, whatever its path. */
  mark?: RegExp;
  /** Suggests the host for pasted text, which has no path at all. */
  weakMark?: RegExp;
  /** The objects that hold entries. The first is written. */
  sections: string[];
  /** The same, for a file of that name. */
  sectionsIn?: Record<string, string[]>;
  /** Keys of a section that are no entries. */
  otherKeys?: string[];
  /** Entries may stand at the top of the file, as in a plugin's. */
  mayBeBare?: true;
  /** The file describes one server's packages and URLs, and holds no entries. */
  isManifest?: true;
  /** Its first user file also keeps entries for each project, and lists those that are off. */
  perProject?: { except: string[] };
  switches?: Switches;
  /** The forms that it fills in. The first is written. */
  references: ReferenceForm[];
  /** It runs the user's entries in the open project too. A folder of this name marks a project. */
  workspaceMark?: string;
  /** `line`: a whole command line may stand in `command`. `list`: the arguments stand there too. */
  commandAs?: "line" | "list";
  /** The settings of an entry may lie in an object under this key. */
  nestedIn?: string;
  /** From its own keys to the usual ones. */
  aliases?: Record<string, string>;
  /** From the usual keys that it ignores to its own. */
  ignores?: Record<string, string>;
  /** The transport of a URL that has no `type`, if that is not `http`. */
  untyped?: "sse";
  /** What an entry with neither a command nor a URL is. */
  withoutTarget?: string;
  /** The keys that list the only tools that are on, and those that are off. */
  tools?: { only?: string; except?: string };
  expandsHome?: true;
  /** An entry's `PATH` is added to the shell's. */
  appendsPath?: true;
  /** It gives the project's folder to a server in this variable. */
  folderVariable?: string;
  /** Absent where no entry can be written. */
  writes?: Spelling;
}

/** A section under another host's name is read too, since its meaning is plain. */
const ANY_SECTION = ["mcpServers", "servers", "mcp_servers", "mcp.servers"];
const sections = (own: string): string[] => [...new Set([own, ...ANY_SECTION])];
const ANY_REFERENCE: ReferenceForm[] = ["${NAME}", "${env:NAME}", "editor"];
const TYPES = { stdio: "stdio", http: "http", sse: "sse" };
const VS_CODE_FOLDERS = ["$DATA/Code/User", "$DATA/Code - Insiders/User"];
const MSIX = "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";
const GEMINI_FILES: Places = {
  projectFiles: [".gemini/settings.json"],
  userFiles: [["$GEMINI_CLI_HOME/.gemini/settings.json", "~/.gemini/settings.json"]],
};

const TABLE = {
  "Claude Code": {
    id: "claude-code",
    projectFiles: [".mcp.json"],
    userFiles: [["$CLAUDE_CONFIG_DIR/.claude.json", "~/.claude.json"]],
    sections: sections("mcpServers"),
    mayBeBare: true,
    perProject: { except: ["disabledMcpServers", "disabledMcpjsonServers"] },
    switches: {
      projectFiles: [".claude/settings.json", ".claude/settings.local.json"],
      userFiles: [["$CLAUDE_CONFIG_DIR/settings.json", "~/.claude/settings.json"]],
      except: "disabledMcpjsonServers",
      file: ".mcp.json",
    },
    references: ANY_REFERENCE,
    folderVariable: "CLAUDE_PROJECT_DIR",
    writes: {
      types: TYPES,
      url: "url",
      oauth: {
        clientId: "oauth.clientId",
        scope: "oauth.scopes",
        callbackPort: "oauth.callbackPort",
      },
    },
  },
  "Claude Desktop": {
    id: "claude-desktop",
    userFiles: [
      [`windows $LOCALAPPDATA/${MSIX}`, `windows ~/AppData/Local/${MSIX}`],
      ["$DATA/Claude/claude_desktop_config.json"],
    ],
    fileName: /[/\\]claude_desktop_config\.json$/i,
    sections: sections("mcpServers"),
    references: [],
    writes: {},
  },
  "VS Code": {
    id: "vscode",
    projectFiles: [".vscode/mcp.json", ".vscode/settings.json"],
    userFiles: VS_CODE_FOLDERS.flatMap((at) => [[`${at}/mcp.json`], [`${at}/settings.json`]]),
    sections: sections("servers"),
    sectionsIn: { "settings.json": ["mcp.servers"] },
    references: ["${env:NAME}", "editor"],
    workspaceMark: ".vscode",
    expandsHome: true,
    appendsPath: true,
    writes: { types: TYPES, url: "url", hasCwd: true, oauth: { clientId: "oauth.clientId" } },
  },
  "Copilot": {
    id: "copilot",
    userFiles: [["$COPILOT_HOME/mcp-config.json", "~/.copilot/mcp-config.json"]],
    sections: sections("mcpServers"),
    references: ANY_REFERENCE,
    tools: { only: "tools" },
    writes: {
      types: { ...TYPES, stdio: "local" },
      url: "url",
      hasCwd: true,
      always: { tools: ["*"] },
    },
  },
  "Cursor": {
    id: "cursor",
    projectFiles: [".cursor/mcp.json"],
    userFiles: [["~/.cursor/mcp.json"]],
    sections: sections("mcpServers"),
    references: ["${env:NAME}", "editor"],
    workspaceMark: ".cursor",
    commandAs: "line",
    expandsHome: true,
    writes: {
      url: "url",
      oauth: {
        clientId: "auth.CLIENT_ID",
        clientSecret: "auth.CLIENT_SECRET",
        scope: "auth.scopes[]",
      },
    },
  },
  "Codex": {
    id: "codex",
    format: "toml",
    projectFiles: [".codex/config.toml"],
    userFiles: [["$CODEX_HOME/config.toml", "~/.codex/config.toml"]],
    fileName: /\.toml$/i,
    sections: sections("mcp_servers"),
    references: [],
    ignores: { headers: "http_headers" },
    tools: { only: "enabled_tools", except: "disabled_tools" },
    writes: {
      url: "url",
      headers: "http_headers",
      hasCwd: true,
      hasVariableKeys: true,
      oauth: {
        clientId: "oauth.client_id",
        scope: "scopes[]",
        callbackPort: "oauth.callback_port",
      },
    },
  },
  "Gemini CLI": {
    id: "gemini",
    ...GEMINI_FILES,
    mark: /"(?:includeTools|excludeTools)":\[/,
    weakMark: /"httpUrl":|[" =]\$[A-Z_][A-Z\d_]+"/,
    sections: ["mcpServers"],
    switches: { ...GEMINI_FILES, except: "mcp.excluded", only: "mcp.allowed" },
    references: ["${NAME}", "$NAME"],
    aliases: { httpUrl: "url" },
    tools: { only: "includeTools", except: "excludeTools" },
    writes: {
      types: { http: "http", sse: "sse" },
      url: "url",
      hasCwd: true,
      oauth: {
        clientId: "oauth.clientId",
        clientSecret: "oauth.clientSecret",
        scope: "oauth.scopes[]",
      },
    },
  },
  "opencode": {
    id: "opencode",
    projectFiles: [
      "opencode.json",
      "opencode.jsonc",
      ".opencode/opencode.json",
      ".opencode/opencode.jsonc",
    ],
    userFiles: [
      ["$OPENCODE_CONFIG"],
      ...["opencode.json", "opencode.jsonc", "config.json"].map((name) => [
        `$XDG_CONFIG_HOME/opencode/${name}`,
        `~/.config/opencode/${name}`,
      ]),
    ],
    fileName: /[/\\]opencode\.jsonc?$/i,
    mark: /^(?=.*"mcp":\{).*(?:"command":\[|"type":"remote")/s,
    weakMark: /"command":\[|"type":"remote"/,
    // Version 1 has its entries in `mcp` itself.
    sections: ["mcp.servers", "mcp"],
    otherKeys: ["servers", "timeout"],
    references: ["{env:NAME}", "{file:PATH}"],
    commandAs: "list",
    aliases: { environment: "env" },
    ignores: { env: "environment" },
    writes: {
      types: { stdio: "local", http: "remote", sse: "remote" },
      url: "url",
      env: "environment",
      hasCwd: true,
      oauth: {
        clientId: "oauth.client_id",
        clientSecret: "oauth.client_secret",
        scope: "oauth.scope",
        callbackPort: "oauth.callback_port",
      },
    },
  },
  "Zed": {
    id: "zed",
    projectFiles: [".zed/settings.json"],
    userFiles: [[
      "windows $DATA/Zed/settings.json",
      "darwin ~/.config/zed/settings.json",
      "$DATA/zed/settings.json",
    ]],
    mark: /"context_servers":/,
    weakMark: /"command":\{/,
    sections: ["context_servers"],
    references: [],
    workspaceMark: ".zed",
    nestedIn: "command",
    aliases: { path: "command" },
    withoutTarget: "only a Zed extension knows its command",
    writes: {
      url: "url",
      oauth: { clientId: "oauth.client_id", clientSecret: "oauth.client_secret" },
    },
  },
  "Windsurf": {
    id: "windsurf",
    userFiles: [["~/.codeium/windsurf/mcp_config.json"]],
    fileName: /windsurf[/\\]mcp_config\.json$/i,
    mark: /\$\{file:/,
    sections: sections("mcpServers"),
    references: ["${env:NAME}", "${file:PATH}"],
    tools: { except: "disabledTools" },
    writes: { url: "serverUrl" },
  },
  "Cline": {
    id: "cline",
    userFiles: [
      [
        "$CLINE_MCP_SETTINGS_PATH",
        "$CLINE_DATA_DIR/settings/cline_mcp_settings.json",
        "$CLINE_DIR/data/settings/cline_mcp_settings.json",
        "~/.cline/data/settings/cline_mcp_settings.json",
      ],
      ...VS_CODE_FOLDERS.map((at) => [
        `${at}/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json`,
      ]),
    ],
    fileName: /[/\\]cline_mcp_settings\.json$/i,
    weakMark: /"transport":\{|"oauthClient":|"transportType":/,
    sections: sections("mcpServers"),
    references: ["${env:NAME}"],
    nestedIn: "transport",
    aliases: { transportType: "type", oauthClient: "oauth" },
    untyped: "sse",
    writes: {
      types: { ...TYPES, http: "streamableHttp" },
      url: "url",
      hasCwd: true,
      oauth: { clientId: "oauthClient.clientId", clientSecret: "oauthClient.clientSecret" },
    },
  },
  "MCP Registry": {
    id: "registry",
    mark:
      /^(?!.*"mcpServers":)(?=.*"name":"[\w.-]+\/).*(?:"(?:packages|remotes|repository)":|server\.schema\.json")/s,
    sections: [],
    isManifest: true,
    references: ANY_REFERENCE,
  },
  "other": {
    id: "other",
    sections: ANY_SECTION,
    mayBeBare: true,
    references: ANY_REFERENCE,
    tools: { except: "disabledTools" },
  },
} satisfies Record<string, Host>;

export type App = keyof typeof TABLE;

export const HOSTS: Record<App, Host> = TABLE;
export const APPS = Object.keys(HOSTS) as App[];

/** The host that a document's content points to. */
export function appOfContent(document: object, marks: ("mark" | "weakMark")[]): App | undefined {
  const json = JSON.stringify(document);
  return marks.map((mark) => APPS.find((app) => HOSTS[app][mark]?.test(json))).find(Boolean);
}

/** The hosts for which an entry can be written. */
export const HOST_IDS: string[] = APPS.filter((app) => HOSTS[app].writes).map((app) =>
  HOSTS[app].id
);
