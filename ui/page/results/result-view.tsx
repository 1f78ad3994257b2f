import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type JsonObject, sameJson } from "../../../protocol/json.ts";
import { oneLine } from "../../../report/text.ts";
import { type Tab, Tabs } from "../base/tabs.tsx";
import { Paged } from "./paged.tsx";
import { factsOf, PartActions, PartView, VIEW_NAMES } from "./part-view.tsx";
import { type Method, type Part, partOf, type Source, sourcesOf, type View } from "./parts.ts";
import { PlainText } from "./plain-text.tsx";

const FIRST_BLOCKS = 20;

export interface ResultProps {
  method: Method;
  /** As the server sent it, so any part may be missing or wrong. */
  result: JsonObject;
  /** Without it, a linked resource is shown and cannot be read. */
  onReadResource?(uri: string): void;
}

function tabsOf({ views }: Part): Tab<View>[] {
  return views.map((id) => ({ id, label: VIEW_NAMES[id] }));
}

/** The first tab, until another is chosen. A choice lasts while the result is updated. */
function useTab<Id extends string>(tabs: Tab<Id>[]): [Id, (id: Id) => void] {
  const [chosen, choose] = useState<Id>();
  return [(tabs.find(({ id }) => id === chosen) ?? tabs[0]!).id, choose];
}

/** One of several parts, with its own choice of views. */
function Block({ source, onRead }: { source: Source; onRead?(uri: string): void }): VNode {
  const part = useMemo(() => partOf(source), [source]);
  const tabs = tabsOf(part);
  const [view, choose] = useTab(tabs);
  const role = "role" in source ? source.role : undefined;
  return (
    <div class="stack tight block">
      <div class="row wrap">
        {role && (
          <span class={`badge ${role === "assistant" ? "model" : "user"}`}>
            {oneLine(role, 40)}
          </span>
        )}
        <span class="grow clip soft facts-line">
          {[oneLine(part.label, 40), factsOf(part)].filter(Boolean).join(" · ")}
        </span>
        {tabs.length > 1 && (
          <Tabs label="View of the block" tabs={tabs} selected={view} onSelect={choose} />
        )}
        <PartActions part={part} />
      </div>
      <PartView part={part} view={view} onRead={onRead} />
    </div>
  );
}

/** A result in the view that suits it best, with the other views that apply to it. */
export function ResultView({ method, result, onReadResource }: ResultProps): VNode {
  const { sources, isRepeated } = useMemo(() => sourcesOf(method, result), [method, result]);
  const only = useMemo(
    () => sources.length === 1 && !("role" in sources[0]!) ? partOf(sources[0]!) : undefined,
    [sources],
  );
  const all = {
    id: "all",
    label: method === "prompts/get" ? "Messages" : "Content",
    count: sources.length,
  } as const;
  const { structuredContent } = result;
  // What is the same as the text but for its key can still be looked at.
  const hasOwnTab = useMemo(() => isRepeated && !sameJson(only?.json, structuredContent), [
    only,
    result,
  ]);
  const tabs: Tab<View | "all" | "structured" | "raw">[] = [
    ...only ? tabsOf(only) : [all],
    ...hasOwnTab ? [{ id: "structured", label: "Structured" } as const] : [],
    { id: "raw", label: "Raw" },
  ];
  const [tab, choose] = useTab(tabs);
  const isValue = tab === "raw" || tab === "structured";
  const part: Part | undefined = isValue
    ? { views: ["json"], label: tab, json: tab === "raw" ? result : structuredContent }
    : only;
  const notes = isValue ? [] : [
    only && factsOf(only),
    only?.label === "structuredContent" && !isRepeated &&
    "This is the structuredContent. The result has no content blocks.",
    isRepeated && !hasOwnTab && "The text and the structuredContent say the same.",
  ].filter(Boolean);
  return (
    <div class="result-view stack">
      <div class="row wrap">
        <Tabs label="View of the result" tabs={tabs} selected={tab} onSelect={choose} />
        <span class="grow" />
        {part && <PartActions part={part} />}
      </div>
      {tab !== "raw" && method === "prompts/get" && typeof result.description === "string" && (
        <div class="soft">
          <PlainText text={result.description} />
        </div>
      )}
      {tab === "all"
        ? (
          <Paged items={sources} first={FIRST_BLOCKS} noun="block">
            {(source, index) => <Block key={index} source={source} onRead={onReadResource} />}
          </Paged>
        )
        : (
          <PartView
            key={tab}
            part={part!}
            view={isValue ? "json" : tab}
            onRead={onReadResource}
          />
        )}
      {tab === "all" && sources.length === 0 && <p class="box soft">The result is empty.</p>}
      {notes.length > 0 && <p class="soft prose facts-line">{notes.join(" · ")}</p>}
    </div>
  );
}
