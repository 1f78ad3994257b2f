import { pluralWithCommas, withCommas } from "../../../report/text.ts";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

const MOST_AT_ONCE = 250;

interface PagedProps<Item> {
  items: Item[];
  /** How many are shown at first. */
  first: number;
  noun: string;
  children(item: Item, index: number): ComponentChildren;
}

/** The start of a list whose items differ in height, with a button for more. */
export function Paged<Item>({ items, first, noun, children }: PagedProps<Item>): VNode {
  const [shown, setShown] = useState(first);
  const more = Math.min(items.length - shown, 4 * shown, MOST_AT_ONCE);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {more > 0 && (
        <div class="row wrap">
          <button type="button" class="small" onClick={() => setShown(shown + more)}>
            Show {more} more
          </button>
          <span class="soft">
            {withCommas(shown)} of {pluralWithCommas(items.length, noun)} are shown.
          </span>
        </div>
      )}
    </>
  );
}
