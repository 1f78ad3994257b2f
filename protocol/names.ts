/** A long label must leave room for the name, which tells a model more. */
const PREFIX_LENGTH = 24;

/**
 * Takes each name with the label of its server. Gives the function that tells what the name is
 * called among them all: `SERVER__NAME` if several servers have it, and otherwise the name itself.
 */
export function prefixClashes(
  names: Iterable<readonly [server: string, name: unknown]>,
): (server: string, name: string) => string {
  const owners = new Map<unknown, Set<string>>();
  for (const [server, name] of names) owners.getOrInsertComputed(name, () => new Set()).add(server);
  return (server, name) =>
    (owners.get(name)?.size ?? 0) > 1 ? qualifiedName(server.slice(0, PREFIX_LENGTH), name) : name;
}

export function qualifiedName(server: string, name: string): string {
  return `${server}__${name}`;
}
