import type { Settings } from "./settings.ts";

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

export function isInherited(name: string): boolean {
  return INHERITED.test(name);
}

/** A server is someone else's code, so it gets no key that it was not given by name. */
export function childEnvironment(
  { shell }: Settings,
  named: Record<string, string>,
): Record<string, string> {
  const base = Object.entries(shell as Record<string, string>).filter(([name]) =>
    isInherited(name)
  );
  return { ...Object.fromEntries(base), ...named };
}
