/** Choosing among the items of a catalog. */
import { type Catalog, entriesOf, type Entry, ownNameOf } from "../../client/catalog.ts";
import { globPattern, isGlob } from "../../system/glob.ts";
import { CatalogSearch } from "./catalog-search.ts";

export interface Selection {
  /** Several are parted by commas. */
  glob?: string;
  search?: string;
  /** `resources` includes their templates. */
  kind?: "tools" | "prompts" | "resources" | "skills";
}

/** A resource goes by its URI and by its name. */
function namesOf({ name, item }: Entry): string[] {
  return [name, ownNameOf(item) ?? name];
}

/** Whether `word` is a glob. A URI that has a query may be an item's own name. */
export function isPattern(catalog: Catalog, word: string): boolean {
  return isGlob(word) && !entriesOf(catalog).some((entry) => namesOf(entry).includes(word));
}

/** In the order of the catalog, or the best match first. */
export function selectEntries(catalog: Catalog, { glob, search, kind }: Selection): Entry[] {
  const patterns = glob === undefined ? undefined : [glob, ...glob.split(",")].map(globPattern);
  const entries = entriesOf(catalog).filter((entry) =>
    (!kind || kind === entry.kind.replace("Template", "")) &&
    (patterns?.some((pattern) => namesOf(entry).some((name) => pattern.test(name))) ?? true)
  );
  return search === undefined ? entries : new CatalogSearch(entries).find(search);
}

/** The catalog with only these entries, in their order. */
export function withEntries(catalog: Catalog, entries: Entry[]): Catalog {
  const byKind = Map.groupBy(entries, ({ kind }) => kind);
  const lists = [...byKind].map(([kind, group]) => [kind, group.map(({ item }) => item)]);
  const none = {
    tools: [],
    resources: [],
    resourceTemplates: [],
    prompts: [],
    ...catalog.skills && { skills: [] },
  };
  return { ...catalog, ...none, ...Object.fromEntries(lists) };
}
