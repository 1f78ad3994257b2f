import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { descriptionOf, type Entry, ownNameOf } from "../../../client/catalog.ts";
import { oneLine, plural, withCommas } from "../../../report/text.ts";
import type { ServerView } from "../../state.ts";
import { Tabs } from "../base/tabs.tsx";
import { type RowStyle, VirtualList } from "../base/virtual-list.tsx";
import { catalogs, type PageCatalog } from "./catalogs.ts";
import { rowAfter } from "./lists.ts";
import { route, showItem } from "./route.ts";

const ROW_HEIGHT = 46;
const GROUPS = {
  all: "All",
  tools: "Tools",
  resources: "Resources",
  prompts: "Prompts",
  skills: "Skills",
};
type Group = keyof typeof GROUPS;

export const KIND_NAMES: Record<Entry["kind"], string> = {
  tools: "tool",
  prompts: "prompt",
  resources: "resource",
  resourceTemplates: "template",
  skills: "skill",
};

function groupOf({ kind }: Entry): Group {
  return kind === "resourceTemplates" ? "resources" : kind;
}

interface RowProps {
  entry: Entry;
  index: number;
  catalog: PageCatalog;
  style: RowStyle;
  isChosen: boolean;
  onChoose(): void;
}

function CatalogRow({ entry, index, catalog, style, isChosen, onChoose }: RowProps): VNode {
  const { kind, name, item } = entry;
  const review = catalog.reviewOf(entry);
  const serious = review?.findings.filter(({ severity }) => severity !== "note") ?? [];
  const [ownName, description] = [
    ownNameOf(item) || name,
    descriptionOf(item),
  ];
  return (
    <div
      id={`entry-${index}`}
      class="entry"
      role="option"
      aria-selected={isChosen}
      style={style}
      onClick={onChoose}
    >
      <div class="row">
        <span class="name clip grow">{oneLine(ownName, 200)}</span>
        {serious[0] && (
          <span
            class={`dot ${serious[0].severity}`}
            role="img"
            aria-label={plural(serious.length, "finding")}
            title={plural(serious.length, "finding")}
          />
        )}
        {review && (
          <span class="aside" title="Tokens that it adds to each request to a model">
            {withCommas(review.tokens)} tokens
          </span>
        )}
        {kind !== "tools" && <span class="aside">{KIND_NAMES[kind]}</span>}
      </div>
      <div class="soft clip">{oneLine(ownName === name ? description : name, 200)}</div>
    </div>
  );
}

function CatalogList({ server, catalog }: { server: ServerView; catalog: PageCatalog }): VNode {
  const [query, setQuery] = useState("");
  const [group, setGroup] = useState<Group>("all");
  const groups = useMemo(() => [...new Set(catalog.entries.map(groupOf))], [catalog]);
  const found = useMemo(() => catalog.find(query), [catalog, query]);
  const matching = useMemo(
    () => groups.includes(group) ? found.filter((entry) => groupOf(entry) === group) : found,
    [found, group],
  );
  // Most keystrokes of a word find the same items, and the list then has nothing to do.
  const last = useRef(matching);
  const isSame = matching === last.current ||
    matching.length === last.current.length &&
      matching.every((one, at) => one === last.current[at]);
  const shown = last.current = isSame ? last.current : matching;
  const { kind, name } = route.value;
  const chosen = shown.findIndex((entry) => entry.kind === kind && entry.name === name);

  function onKey(event: KeyboardEvent): void {
    // In the search field, these move the caret.
    if (event.target instanceof HTMLInputElement && ["Home", "End"].includes(event.key)) return;
    const entry = shown[
      event.key === "Enter" ? Math.max(0, chosen) : rowAfter(event.key, chosen, shown.length)
    ];
    if (!entry) return;
    event.preventDefault();
    showItem(server.id, entry, event.key === "Enter" ? undefined : "replace");
    if (event.key === "Enter") focusForm();
  }

  const active = chosen >= 0 ? `entry-${chosen}` : undefined;
  const list = useMemo(() => (
    <VirtualList
      class="grow"
      role="listbox"
      aria-label="Catalog"
      aria-activedescendant={active}
      tabIndex={0}
      onKeyDown={onKey}
      count={shown.length}
      rowHeight={ROW_HEIGHT}
      reveal={Math.max(0, chosen)}
      revealKey={shown}
      row={(index, style) => (
        <CatalogRow
          key={index}
          entry={shown[index]!}
          index={index}
          catalog={catalog}
          style={style}
          isChosen={index === chosen}
          onChoose={() => showItem(server.id, shown[index]!)}
        />
      )}
    />
  ), [shown, chosen, catalog]);
  return (
    <>
      <div class="stack tight filters">
        <input
          id="catalog-search"
          type="search"
          spellcheck={false}
          aria-label="Search the catalog"
          placeholder={`Search ${plural(catalog.entries.length, "item")}  ( / )`}
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          onKeyDown={onKey}
        />
        {groups.length > 1 && (
          <Tabs<Group>
            label="Kind of item"
            tabs={["all" as const, ...groups].map((id) => ({ id, label: GROUPS[id] }))}
            selected={group}
            onSelect={setGroup}
          />
        )}
      </div>
      {shown.length === 0
        ? <p class="empty">{query ? "Nothing matches." : "This server offers nothing yet."}</p>
        : list}
    </>
  );
}

/** Moves the focus to the first field of the item's form, or else to its Run button. */
export function focusForm(): void {
  requestAnimationFrame(() => {
    const form = document.querySelector("form.item");
    (form?.querySelector<HTMLElement>("input, textarea, select:not(.presence), button.add") ??
      form?.querySelector("button[type=submit]"))?.focus();
  });
}

export function CatalogPane({ server }: { server?: ServerView }): VNode {
  const catalog = catalogs.value.get(server?.id ?? "");
  if (server && catalog) return <CatalogList key={server.id} server={server} catalog={catalog} />;
  if (!server) return <p class="empty">No server is open.</p>;
  return server.failure || server.signInUrl
    ? <p class="empty">There is no catalog until the server connects.</p>
    : (
      <p class="empty" role="status">
        <span class="spinner" />Reading the catalog…
      </p>
    );
}
