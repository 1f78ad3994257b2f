/** The `list` step: what the servers offer at this moment. */
import { entriesOf } from "../../client/catalog.ts";
import type { Session } from "../../client/session.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { qualifiedName } from "../../protocol/names.ts";
import type { ListStep } from "./format.ts";
import type { Facts } from "./outcome.ts";
import { fill, type Scope } from "./references.ts";
import type { Path } from "./result.ts";
import { asText } from "./unquoted.ts";

export async function listFacts(
  step: ListStep,
  servers: Session[],
  { at, scope, signal }: { at: Path; scope: Scope; signal: AbortSignal },
): Promise<Facts> {
  const lists = await Promise.all(servers.map(async (server) => {
    const items = await server.list(step.list, { signal });
    return entriesOf({ [step.list]: items }).map((entry) => ({ ...entry, server }));
  }));
  const entries = [...Map.groupBy(lists.flat(), ({ name }) => name)].flatMap(([name, twins]) => {
    const isShared = twins.some(({ server }) => server !== twins[0]!.server);
    return twins.map(({ server, item }): [string, JsonObject] => [
      isShared ? qualifiedName(server.label, name) : name,
      item,
    ]);
  });
  // The order of a list means nothing, so it is made that of the expectation.
  const wanted = fill(step.expect?.names, scope, [...at, "expect", "names"]);
  const ranks = new Map(Array.isArray(wanted) ? wanted.map((name, at) => [asText(name), at]) : []);
  const rank = (name: string): number => ranks.get(name) ?? ranks.size;
  const names = entries.map(([name]) => name).sort((a, b) => rank(a) - rank(b));
  return { names, result: Object.fromEntries(entries), text: names.join("\n"), isError: false };
}
