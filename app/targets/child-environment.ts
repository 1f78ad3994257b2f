import { secretsInValue } from "../../trace/given-secrets.ts";
import type { Scope } from "../scope.ts";

/** What a program needs to find its files, speak the user's language and reach the network. */
const INHERITED = new RegExp(
  `^(?:${
    [
      "PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|TMPDIR|LANG|LC_\\w+|XDG_\\w+_(?:HOME|DIRS?)",
      "DENO_DIR|MCPLAB_CACHE_DIR",
      "(?:HTTPS?|ALL|NO)_PROXY",
      "SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|(?:REQUESTS|CURL)_CA_BUNDLE|DENO_CERT|DENO_TLS_CA_STORE",
      "(?:LOCAL)?APPDATA|HOME(?:DRIVE|PATH)|SYSTEM(?:DRIVE|ROOT)|USER(?:NAME|PROFILE)|TE?MP|PATHEXT|COMSPEC",
      "PROGRAM(?:FILES|DATA)|PROCESSOR_ARCHITECTURE|WINDIR",
    ].join("|")
  })$`,
  "i",
);

/** The usual launchers, each with the variables that say where and how it gets and runs a server. */
const LAUNCHERS: [program: RegExp, settings: RegExp][] = [
  [
    /^(?:docker|podman)$/,
    /^(?:DOCKER_(?:HOST|CONTEXT|CONFIG|CERT_PATH|TLS|TLS_VERIFY|API_VERSION|DEFAULT_PLATFORM)|CONTAINER_(?:HOST|CONNECTION))$/,
  ],
  [
    /^(?:np[mx]|pnp[mx]|bunx?|deno)$/,
    /^(?:NPM_CONFIG_(?:REGISTRY|CACHE|PREFIX|(?:USER|GLOBAL)CONFIG|CAFILE|(?:PREFER_)?OFFLINE|IGNORE_SCRIPTS)|(?:NVM|FNM)_DIR|VOLTA_HOME|(?:ASDF|MISE)_DATA_DIR)$/i,
  ],
  [
    /^(?:uvx?|pipx)$/,
    /^(?:UV_(?:(?:DEFAULT_)?INDEX|(?:EXTRA_)?INDEX_URL|INDEX_STRATEGY|(?:CACHE|TOOL|PYTHON_INSTALL)_DIR|PYTHON(?:_PREFERENCE|_DOWNLOADS)?|CONFIG_FILE|NO_CONFIG|OFFLINE|NATIVE_TLS|SYSTEM_CERTS|LINK_MODE|HTTP_TIMEOUT|EXCLUDE_NEWER)|PIP_(?:(?:EXTRA_)?INDEX_URL|CERT|CONFIG_FILE)|PIPX_HOME|PYENV_(?:ROOT|VERSION))$/,
  ],
];

export function isInherited(name: string): boolean {
  return INHERITED.test(name);
}

/** A server is someone else's code, so it gets no key that it was not given by name. */
export function childEnvironment(
  { settings, warn }: Scope,
  command: string[],
  named: Record<string, string>,
): Record<string, string> {
  const program = command[0]!.replace(/^.*[/\\]|\.(?:exe|cmd)$/gi, "");
  const base = Object.entries(settings.shell as Record<string, string>).filter(([name, value]) => {
    const [launcher] = LAUNCHERS.find(([, names]) => names.test(name)) ?? [];
    if (!launcher) return isInherited(name);
    // Any command gets them, because a script may start the launcher.
    if (secretsInValue(name, value).every((span) => span.isDoubtful)) return true;
    if (launcher.test(program) && !Object.hasOwn(named, name)) {
      warn(`${name} holds a credential, so ${program} does not get it. -e ${name} passes it on.`);
    }
    return false;
  });
  return { ...Object.fromEntries(base), ...named };
}
