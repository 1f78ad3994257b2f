/** The servers in config text that the user pasted: a whole file of any host, or a part of one. */
import { join } from "node:path";
import { parseDocument } from "../../client/config/document.ts";
import type { Entry } from "../../client/config/entry.ts";
import { withoutSecrets } from "../../client/config/hiding.ts";
import { type App, appOfContent, APPS, HOSTS } from "../../client/config/hosts.ts";
import { type ConfiguredServer, looksLikeEntry, serversIn } from "../../client/config/servers.ts";
import { Failure, usage } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { hostCalled } from "./config-entry.ts";
import { specOfEntry, thisMachine } from "./configured-servers.ts";
import type { Scope } from "../scope.ts";
import type { CommandSpec, UrlSpec } from "../targets/server-spec.ts";

const LABEL = "the pasted text";

export interface PastedServer {
  name: string;
  host: App;
  /** For showing: it is as it was written, without secrets. */
  entry?: Entry;
  /** For connecting: its references are filled in, so it may hold secrets. */
  spec?: UrlSpec | CommandSpec;
  /** Why there is no `spec`. */
  problem?: string;
  warnings: string[];
}

export interface PasteOptions {
  /** The id of the host whose format it is. Otherwise the text itself tells. */
  host?: string;
  /** For an entry that comes without a name. */
  name?: string;
}

/** Line numbers stay as they are, for the failures that give one. */
function documentOf(pasted: string): { document: JsonObject; format: "json" | "toml" } {
  const text = pasted.replace(/^\ufeff/, "").replace(/^[ \t]*```.*/gm, "").replace(/,(?=\s*$)/, "");
  const start =
    text.split("\n").map((line) => line.trim()).find((line) => !/^(?:$|\/\/|\/?\*|#)/.test(line)) ??
      "";
  const format = /^(?:\[\w|[\w.-]+\s*=)/.test(start) ? "toml" : "json";
  return {
    document: parseDocument(start.startsWith('"') ? `{${text}\n}` : text, format, LABEL),
    format,
  };
}

async function pastedServer(scope: Scope, server: ConfiguredServer): Promise<PastedServer> {
  const { name, source: { app: host } } = server;
  if (server.problem !== undefined) {
    return { name, host, problem: server.problem, warnings: server.warnings };
  }
  const shown = { name, host, entry: withoutSecrets(server.entry, host), warnings: [] as string[] };
  if (server.isDisabled) return { ...shown, problem: "it is disabled" };
  try {
    const choice = { server, shadowed: [], ownFiles: [] };
    const spec = await specOfEntry(scope, choice, (text) => shown.warnings.push(text));
    spec.origins!.project!.flags = "the entry to a config file of your own";
    return { ...shown, spec };
  } catch (error) {
    if (!(error instanceof Failure) || error.code !== "usage") throw error;
    return { ...shown, problem: `${error.message} ${error.hint}` };
  }
}

/**
 * The text may be a stranger's, like a project's file. So to connect to a spec that takes a secret
 * of the user's needs consent.
 */
export async function serversInText(
  scope: Scope,
  text: string,
  options: PasteOptions = {},
): Promise<PastedServer[]> {
  const { document, format } = documentOf(text);
  const app = options.host !== undefined
    ? hostCalled(options.host)
    : APPS.find((one) => HOSTS[one].format === format) ??
      appOfContent(document, ["mark", "weakMark"]) ?? "other";
  const { cwd: folder } = thisMachine(scope.settings);
  const source = {
    path: join(folder, LABEL),
    app,
    scope: "project",
    folder,
    startIn: folder,
  } as const;
  const whole = looksLikeEntry(document) ? { [options.name ?? "server"]: document } : document;
  const found = serversIn(whole, source, LABEL, true);
  if (found.length === 0) {
    throw usage(
      "The pasted text names no server.",
      'Paste a config file, or an entry with a "command" or a "url".',
    );
  }
  const servers: PastedServer[] = [];
  // One after another, because each may ask for an input.
  for (const server of found) servers.push(await pastedServer(scope, server));
  return servers;
}
