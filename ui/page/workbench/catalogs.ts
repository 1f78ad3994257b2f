/** The catalog of each open server, fetched whenever it has changed. */
import { effect, signal } from "@preact/signals";
import { CatalogSearch } from "../../../app/calls/catalog-search.ts";
import { type Catalog, entriesOf, type Entry } from "../../../client/catalog.ts";
import { sleep } from "../../../system/timers.ts";
import type { Review, ToolReview } from "../../../verify/check/review.ts";
import { request } from "./api.ts";
import { collection } from "./mirror.ts";

const AFTER_PAINT_MS = 50;
const [SLICE_ENTRIES, SLICE_PAUSE_MS] = [500, 20];

export class PageCatalog {
  readonly catalog: Catalog;
  readonly entries: Entry[];
  /** It follows the catalog, which need not wait for it. */
  readonly review = signal<Review & { byName: Map<string, ToolReview> } | undefined>(undefined);
  readonly #search: CatalogSearch;

  constructor(catalog: Catalog) {
    this.catalog = catalog;
    this.entries = entriesOf(catalog);
    this.#search = new CatalogSearch(this.entries);
  }

  /** Builds the index in slices, so that neither a frame nor the first keystroke waits for it. */
  async prepareSearch(): Promise<void> {
    do await sleep(SLICE_PAUSE_MS); while (this.#search.indexMore(SLICE_ENTRIES));
  }

  find(query: string): Entry[] {
    return query.trim() === "" ? this.entries : this.#search.find(query);
  }

  reviewOf({ kind, name }: Entry): ToolReview | undefined {
    return kind === "tools" ? this.review.value?.byName.get(name) : undefined;
  }
}

/** By the server's id. */
export const catalogs = signal<ReadonlyMap<string, PageCatalog>>(new Map());
const versions = new Map<string, number>();

async function load(id: string, version: number): Promise<void> {
  const loaded = new PageCatalog(await request("catalog", { id }));
  if (versions.get(id) !== version) return;
  catalogs.value = new Map(catalogs.value).set(id, loaded);
  // The rest would take the CPU from the frame that shows the catalog.
  await sleep(AFTER_PAINT_MS);
  loaded.prepareSearch();
  const review = await request("review", { id });
  loaded.review.value = {
    ...review,
    byName: new Map(review.tools.map((tool) => [tool.name, tool])),
  };
}

effect(() => {
  const servers = collection("servers").value;
  for (const { id, catalogVersion } of servers.values()) {
    if (catalogVersion === (versions.get(id) ?? 0)) continue;
    versions.set(id, catalogVersion);
    // The next change of the state tries again.
    load(id, catalogVersion).catch(() => versions.delete(id));
  }
  const kept = [...catalogs.peek()].filter(([id]) => servers.has(id));
  if (kept.length < catalogs.peek().size) catalogs.value = new Map(kept);
});
