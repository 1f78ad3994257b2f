import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from "@tanstack/virtual-core";
import type { HTMLAttributes, RefObject, VNode } from "preact";
import { useCallback, useLayoutEffect, useMemo, useReducer, useRef } from "preact/hooks";

/** The library's virtualizer for rows of one height. The component renders again as it scrolls. */
export function useVirtualizer(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  rowHeight: number,
): Virtualizer<HTMLElement, HTMLElement> {
  const [, render] = useReducer((renders: number, _: void) => renders + 1, 0);
  const options = {
    count,
    overscan: 6,
    estimateSize: useCallback(() => rowHeight, [rowHeight]),
    getScrollElement: () => scroller.current,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => render(),
  };
  const virtualizer = useMemo(() => new Virtualizer<HTMLElement, HTMLElement>(options), []);
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), []);
  useLayoutEffect(() => virtualizer._willUpdate());
  return virtualizer;
}

export type RowStyle = { top: string; height: string };

interface VirtualListProps extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  count: number;
  rowHeight: number;
  /** A row that is scrolled into view whenever this changes. */
  reveal?: number;
  /** It is also scrolled into view whenever this changes. */
  revealKey?: unknown;
  /** Gives one element, with `style` and a key. */
  row(index: number, style: RowStyle): VNode;
}

/** Renders only the rows that can be seen. */
export function VirtualList(
  { count, rowHeight, reveal, revealKey, row, class: name = "", ...rest }: VirtualListProps,
): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer(scroller, count, rowHeight);
  useLayoutEffect(() => {
    // Scrolling costs a layout and two frames, even where nothing moves, as at each keystroke.
    const isThere = reveal === 0 && virtualizer.scrollOffset === 0;
    if (reveal !== undefined && reveal >= 0 && !isThere) virtualizer.scrollToIndex(reveal);
  }, [reveal, revealKey]);
  return (
    <div ref={scroller} class={`virtual ${name}`} {...rest}>
      <div role="presentation" style={{ height: `${virtualizer.getTotalSize()}px` }}>
        {virtualizer.getVirtualItems().map(({ index, start }) =>
          row(index, { top: `${start}px`, height: `${rowHeight}px` })
        )}
      </div>
    </div>
  );
}
