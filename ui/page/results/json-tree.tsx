import type { VNode } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { oneLine, withCommas } from "../../../report/text.ts";
import { CopyButton } from "../base/copy-button.tsx";
import { IconButton } from "../base/icon.tsx";
import {
  findMatches,
  firstOpen,
  type JsonNode,
  MOST_MATCHES,
  nodesTo,
  rootOf,
  type Row,
  rowsOf,
  valueOf,
} from "./json-nodes.ts";
import { JsonRow } from "./json-row.tsx";
import { indentedJson, patternFor } from "./json-text.ts";

const PAGE_ROWS = 20;

interface FindProps {
  query: string;
  at: number;
  count: number;
  onFind(query: string, at: number): void;
}

function FindBar({ query, at, count, onFind }: FindProps): VNode {
  const move = (by: number): void => onFind(query, count && (at + by + count) % count);
  function onKey(event: KeyboardEvent): void {
    if (event.key !== "Enter") return;
    event.preventDefault();
    move(event.shiftKey ? -1 : 1);
  }
  const total = withCommas(count) + (count === MOST_MATCHES ? "+" : "");
  return (
    <div class="row bar">
      <input
        type="search"
        class="grow"
        aria-label="Find a key or a value"
        placeholder="Find a key or a value"
        value={query}
        onInput={({ currentTarget }) => onFind(currentTarget.value, 0)}
        onKeyDown={onKey}
      />
      <span class="soft" aria-live="polite">
        {query && (count ? `${withCommas(at + 1)} of ${total}` : "No match")}
      </span>
      {count > 1 && (
        <>
          <IconButton isSmall icon="up" label="Previous match" onClick={() => move(-1)} />
          <IconButton isSmall icon="down" label="Next match" onClick={() => move(1)} />
        </>
      )}
    </div>
  );
}

function SelectionBar({ node }: { node: JsonNode }): VNode {
  const text = (): string =>
    typeof node.value === "string" ? node.value : indentedJson(valueOf(node));
  return (
    <div class="row bar">
      <span class="grow clip mono soft">{oneLine(node.id, 300)}</span>
      <CopyButton label="Copy path" text={() => node.id} />
      <CopyButton label="Copy value" text={text} />
    </div>
  );
}

interface TreeProps {
  value: unknown;
  /** Where the value is, if it is part of a larger one. */
  path?: string;
}

/** A small value is wholly open. A large one costs only as much as is open, and can be searched. */
export function JsonTree({ value, path }: TreeProps): VNode {
  const root = useMemo(() => rootOf(value, path), [value, path]);
  const first = useMemo(() => firstOpen(root), [root]);
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [chosenId, setChosenId] = useState<string>();
  const [find, setFind] = useState({ query: "", at: 0 });
  const pattern = useMemo(() => patternFor(find.query), [find.query]);
  const matches = useMemo(() => pattern ? findMatches(value, pattern) : [], [value, pattern]);
  // The way to a match is open only while it is the current one, so a search adds few rows.
  const way = useMemo(() => {
    const match = matches[find.at];
    return match ? nodesTo(root, match).map(({ id }) => id) : [];
  }, [matches, find]);
  const rows = useMemo(
    () => rowsOf(root, (id) => toggled.get(id) ?? (first.ids.has(id) || way.includes(id))),
    [root, toggled, way],
  );
  const selectedId = chosenId ?? way.at(-1);
  const selected = rows.find(({ node }) => node.id === selectedId);
  const elementId = useId();
  const tree = useRef<HTMLDivElement>(null);
  const shouldReveal = useRef(false);

  useLayoutEffect(() => {
    if (!shouldReveal.current) return;
    shouldReveal.current = false;
    const line = tree.current!.querySelector("[aria-selected=true]");
    (line?.querySelector("mark") ?? line?.firstElementChild ?? line)?.scrollIntoView({
      block: "nearest",
    });
  });

  function toggle({ node, kind }: Row): void {
    if (kind !== "leaf") setToggled(new Map(toggled).set(node.id, kind === "closed"));
  }

  function onFind(query: string, at: number): void {
    // What was closed by hand may hide a match. What was searched for last stays open at the end.
    const kept = query ? [] : way.map((id) => [id, true] as const);
    setToggled(new Map([...[...toggled].filter(([, isOpen]) => isOpen || !query), ...kept]));
    setChosenId(query ? undefined : selectedId);
    setFind({ query, at });
    shouldReveal.current = true;
  }

  function onClick({ target }: MouseEvent): void {
    const element = target as HTMLElement;
    const row = rows[Number(element.closest<HTMLElement>("[data-index]")?.dataset.index)];
    if (!row) return;
    setChosenId(row.node.id);
    if (getSelection()?.isCollapsed !== false && !element.closest(".plain-text")) toggle(row);
  }

  function onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const items = rows.filter(({ kind }) => kind !== "end");
    const row = selected ?? items[0]!;
    const go = (by: number): void =>
      setChosenId(items[Math.max(0, Math.min(items.length - 1, items.indexOf(row) + by))]!.node.id);
    const action = {
      ArrowDown: () => go(1),
      ArrowUp: () => go(-1),
      PageDown: () => go(PAGE_ROWS),
      PageUp: () => go(-PAGE_ROWS),
      Home: () => go(-Infinity),
      End: () => go(Infinity),
      ArrowRight: () => row.kind === "closed" ? toggle(row) : go(Number(row.kind === "open")),
      ArrowLeft: () =>
        row.kind === "open" ? toggle(row) : setChosenId((row.node.parent ?? root).id),
      Enter: () => toggle(row),
      " ": () => toggle(row),
    }[event.key];
    // In an open text, these keys scroll as they do anywhere else.
    const isReading = row.kind === "open" && typeof row.node.value === "string";
    if (!action || isReading && event.key.startsWith("Page")) return;
    event.preventDefault();
    event.stopPropagation();
    action();
    shouldReveal.current = true;
  }

  return (
    <div class="json-tree framed">
      {(!first.isWhole || find.query) && (
        <FindBar {...find} count={matches.length} onFind={onFind} />
      )}
      <div
        ref={tree}
        class="scrolled mono"
        role="tree"
        aria-label="JSON"
        aria-activedescendant={selected && elementId}
        tabIndex={0}
        onFocus={({ currentTarget }) =>
          !selected && currentTarget.matches(":focus-visible") && setChosenId(root.id)}
        onClick={onClick}
        onKeyDown={onKey}
      >
        {rows.map((row, index) => (
          <JsonRow
            key={row.kind === "end" ? `end ${row.node.id}` : row.node.id}
            row={row}
            index={index}
            id={row === selected ? elementId : undefined}
            pattern={pattern}
          />
        ))}
      </div>
      {selected && <SelectionBar node={selected.node} />}
    </div>
  );
}
