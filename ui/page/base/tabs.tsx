import type { VNode } from "preact";
import { withCommas } from "../../../report/text.ts";

export interface Tab<Id extends string> {
  id: Id;
  label: string;
  count?: number;
}

interface TabsProps<Id extends string> {
  /** What the tabs choose between. */
  label: string;
  tabs: Tab<Id>[];
  selected: Id;
  onSelect(id: Id): void;
}

/** One stop for the Tab key. The arrow keys move between the tabs. */
export function Tabs<Id extends string>({ label, tabs, selected, onSelect }: TabsProps<Id>): VNode {
  const at = Math.max(0, tabs.findIndex(({ id }) => id === selected));
  function move(event: KeyboardEvent): void {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    if (step === undefined) return;
    const next = (at + step) % tabs.length;
    onSelect(tabs[next]!.id);
    ((event.currentTarget as HTMLElement).children[next] as HTMLElement).focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
      {tabs.map(({ id, label, count }, index) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === selected}
          tabIndex={index === at ? 0 : -1}
          onClick={() => onSelect(id)}
        >
          {label}
          {count !== undefined && <span class="count">{withCommas(count)}</span>}
        </button>
      ))}
    </div>
  );
}
