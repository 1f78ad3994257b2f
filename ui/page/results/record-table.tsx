import type { VNode } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { asText, isNumber, type JsonObject } from "../../../protocol/json.ts";
import { oneLine, pluralWithCommas, withCommas } from "../../../report/text.ts";
import { Icon, IconButton } from "../base/icon.tsx";
import { useVirtualizer } from "../base/virtual-list.tsx";
import { pathTo, ROOT_PATH } from "./json-path.ts";
import { patternFor, preview } from "./json-text.ts";
import { JsonTree } from "./json-tree.tsx";
import { Marked } from "./plain-text.tsx";
import {
  cellOf,
  MOST_COLUMNS,
  type Order,
  type Records,
  sampleOf,
  sortedIndexes,
} from "./records.ts";

const ROW_HEIGHT = 26;
/** Up to this many rows are all in the page. */
const FEW_ROWS = 50;
const FEWEST_FILTERED = 12;
const CELL_LENGTH = 160;
const WIDEST_COLUMN = 44;
const PAGE_ROWS = 15;

function cellText(cell: unknown): string {
  if (cell === undefined) return "";
  return typeof cell === "string" ? oneLine(cell, CELL_LENGTH) : preview(cell, CELL_LENGTH);
}

interface Column {
  name: string;
  /** In characters. It is fixed, so that it does not change as other rows scroll in. */
  width: number;
  isNumeric: boolean;
}

function columnsOf({ rows, columns }: Records): Column[] {
  const sample = sampleOf(rows);
  return columns.slice(0, MOST_COLUMNS).map((name) => {
    const cells = sample.map((row) => cellOf(row, name));
    const longest = Math.max(name.length + 2, ...cells.map((cell) => cellText(cell).length));
    const isNumeric = cells.some(isNumber) && cells.every((cell) => isNumber(cell ?? 0));
    return { name, width: Math.min(longest, WIDEST_COLUMN) + 3, isNumeric };
  });
}

function Heading(
  { column: { name, width, isNumeric }, order, onOrder }: {
    column: Column;
    order?: Order;
    onOrder(order?: Order): void;
  },
): VNode {
  const direction = order?.column === name ? order.direction : undefined;
  const next = direction === "descending"
    ? undefined
    : { column: name, direction: direction ? "descending" : "ascending" } as const;
  return (
    <th
      class={isNumeric ? "numeric" : undefined}
      style={{ width: `min(${width}ch, 50vw)` }}
      aria-sort={direction}
    >
      <button type="button" class="quiet" onClick={() => onOrder(next)}>
        <span class="clip">{oneLine(name, CELL_LENGTH) || '""'}</span>
        {direction && <Icon name={direction === "ascending" ? "up" : "down"} />}
      </button>
    </th>
  );
}

function Cell(
  { row, column, pattern }: { row: JsonObject; column: Column; pattern?: RegExp },
): VNode {
  const cell = cellOf(row, column.name);
  const text = cellText(cell);
  const tone = typeof cell === "object" && !isNumber(cell) ? " soft" : "";
  return (
    <td
      class={`clip${column.isNumeric ? " numeric" : ""}${tone}`}
      title={text.length > column.width - 3 ? text : undefined}
    >
      <Marked text={text} pattern={pattern} />
    </td>
  );
}

/** Only the rows that can be seen are rendered. A chosen row is shown whole below the table. */
export function RecordTable({ records }: { records: Records }): VNode {
  const { key, rows, rest } = records;
  const columns = useMemo(() => columnsOf(records), [records]);
  const [order, setOrder] = useState<Order>();
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState(-1);
  const pattern = useMemo(() => patternFor(query), [query]);
  const sorted = useMemo(() => order ? sortedIndexes(rows, order) : [...rows.keys()], [
    rows,
    order,
  ]);
  const shown = useMemo(
    () =>
      pattern
        ? sorted.filter((index) =>
          Object.values(rows[index]!).some((cell) => pattern.test(asText(cell)))
        )
        : sorted,
    [sorted, pattern],
  );
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer(scroller, shown.length, ROW_HEIGHT);
  const places = shown.length <= FEW_ROWS
    ? [...shown.keys()]
    : virtualizer.getVirtualItems().map(({ index }) => index);
  const spacer = (count: number): VNode | false =>
    count > 0 && <tr aria-hidden="true" style={{ height: `${count * ROW_HEIGHT}px` }} />;
  const chosenId = useId();
  useLayoutEffect(() => {
    scroller.current!.scrollTop = 0;
  }, [order, query]);

  function onKey(event: KeyboardEvent): void {
    const by = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_ROWS,
      PageUp: -PAGE_ROWS,
      Home: -Infinity,
      End: Infinity,
    }[event.key];
    if (by === undefined || event.target !== event.currentTarget) return;
    event.preventDefault();
    const place = Math.max(0, Math.min(shown.length - 1, shown.indexOf(chosen) + by));
    setChosen(shown[place] ?? -1);
    // The heading covers the height of one row.
    const element = scroller.current!;
    const lowest = (place + 2) * ROW_HEIGHT - element.clientHeight;
    element.scrollTop = Math.min(place * ROW_HEIGHT, Math.max(element.scrollTop, lowest));
  }

  const listPath = key === undefined ? ROOT_PATH : pathTo(ROOT_PATH, key);
  return (
    <div class="record-table stack">
      <div class="framed">
        <div class="row bar">
          {rows.length >= FEWEST_FILTERED && (
            <input
              type="search"
              class="grow"
              aria-label="Filter the rows"
              placeholder="Filter the rows"
              value={query}
              onInput={({ currentTarget }) => setQuery(currentTarget.value)}
            />
          )}
          <span class="soft clip" aria-live="polite">
            {pattern && `${withCommas(shown.length)} of `}
            {pluralWithCommas(rows.length, "row")}
            {key !== undefined && ` in ${oneLine(listPath, 40)}`}
            {records.columns.length > columns.length &&
              `, ${columns.length} of ${pluralWithCommas(records.columns.length, "column")}`}
          </span>
        </div>
        <div ref={scroller} class="scrolled" tabIndex={-1}>
          <table
            class="mono"
            role="grid"
            tabIndex={0}
            aria-label="Records"
            aria-rowcount={shown.length + 1}
            aria-activedescendant={places.some((place) => shown[place] === chosen)
              ? chosenId
              : undefined}
            onKeyDown={onKey}
          >
            <thead>
              <tr aria-rowindex={1}>
                {columns.map((column) => (
                  <Heading key={column.name} column={column} order={order} onOrder={setOrder} />
                ))}
              </tr>
            </thead>
            <tbody>
              {spacer(places[0] ?? 0)}
              {places.map((place) => {
                const index = shown[place]!;
                return (
                  <tr
                    key={index}
                    id={index === chosen ? chosenId : undefined}
                    aria-rowindex={place + 2}
                    aria-selected={index === chosen}
                    onClick={() => setChosen(index)}
                  >
                    {columns.map((column) => (
                      <Cell
                        key={column.name}
                        row={rows[index]!}
                        column={column}
                        pattern={pattern}
                      />
                    ))}
                  </tr>
                );
              })}
              {spacer(shown.length - 1 - (places.at(-1) ?? -1))}
            </tbody>
          </table>
        </div>
      </div>
      {rows[chosen] && (
        <div class="stack tight">
          <div class="row">
            <span class="grow clip mono soft">{oneLine(pathTo(listPath, chosen), 200)}</span>
            <IconButton
              isSmall
              icon="close"
              label="Close the record"
              onClick={() => setChosen(-1)}
            />
          </div>
          <JsonTree value={rows[chosen]} path={pathTo(listPath, chosen)} />
        </div>
      )}
      {rest && Object.keys(rest).length > 0 && (
        <div class="stack tight">
          <span class="soft">Other fields</span>
          <JsonTree value={rest} />
        </div>
      )}
    </div>
  );
}
