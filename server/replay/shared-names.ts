import { isObject } from "../../protocol/json.ts";
import { prefixClashes } from "../../protocol/names.ts";
import { itemsOf, KINDS, type RecordedServer } from "./recorded-server.ts";

/** Gives each tool or prompt that several servers of a run offer the name that `ask` gave it. */
export function withUniqueNames(servers: RecordedServer[]): RecordedServer[] {
  const named = [...KINDS].filter(([, { key }]) => key === "name" && servers.length > 1);
  return named.reduce((all, [method, kind]) => {
    const prefixed = prefixClashes(
      all.flatMap(({ label, listings }) =>
        listings.get(method)!.flatMap((listing) => itemsOf(listing, kind))
          .map(({ name }) => [label, name] as const)
      ),
    );
    return all.map((server) => {
      const renamed = <T>(item: T): T =>
        isObject(item) && typeof item.name === "string"
          ? { ...item, name: prefixed(server.label, item.name) }
          : item;
      const listings = server.listings.get(method)!.map((listing) => ({
        ...listing,
        result: listing.result && { [kind.field]: itemsOf(listing, kind).map(renamed) },
      }));
      return {
        ...server,
        listings: new Map(server.listings).set(method, listings),
        calls: server.calls.map((call) =>
          call.method === kind.use ? { ...call, params: renamed(call.params) } : call
        ),
      };
    });
  }, servers);
}
