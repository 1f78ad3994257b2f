import { prefixClashes } from "../protocol/names.ts";

const MAX_NAME_LENGTH = 64;

export interface Origin {
  /** The server's label. */
  server: string;
  /** The tool's name on that server. */
  tool: string;
}

function legal(name: string): string {
  return name.replace(/[^\w-]/gu, "_").slice(0, MAX_NAME_LENGTH) || "tool";
}

/**
 * A unique name that model APIs accept for each tool, in order. A name changes only where it
 * must, and has its server in front only where two servers share it.
 */
export function modelNames(origins: readonly Origin[]): string[] {
  const prefixed = prefixClashes(origins.map(({ server, tool }) => [server, tool]));
  const wanted = origins.map(({ server, tool }) => legal(prefixed(server, tool)));
  // A tool whose own name is fine has the first claim to it: `a.b` never takes it from `a_b`.
  const own = new Set(wanted.filter((name, index) => name === origins[index]!.tool));
  const taken = new Set<string>();
  const counts = new Map<string, number>();
  return wanted.map((base, index) => {
    let name = base;
    while (taken.has(name) || (own.has(name) && name !== origins[index]!.tool)) {
      const count = (counts.get(base) ?? 1) + 1;
      counts.set(base, count);
      name = `${base.slice(0, MAX_NAME_LENGTH - `_${count}`.length)}_${count}`;
    }
    taken.add(name);
    return name;
  });
}
