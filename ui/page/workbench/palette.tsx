import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { oneLine } from "../../../report/text.ts";
import { Dialog } from "../base/dialog.tsx";
import { showKeys } from "../base/keys-dialog.tsx";
import { switchTheme } from "../base/theme.tsx";
import { VirtualList } from "../base/virtual-list.tsx";
import { request } from "./api.ts";
import { focusForm, KIND_NAMES } from "./catalog-pane.tsx";
import { catalogs } from "./catalogs.ts";
import { dialog, isTimelineAlone, isTimelineShown } from "./frame-state.ts";
import { matcherOf } from "./lists.ts";
import { collection } from "./mirror.ts";
import { attempt } from "./notices.tsx";
import { currentServer, showItem, showServer, showView } from "./route.ts";
import { VIEWS } from "./views.tsx";

const ROW_HEIGHT = 32;
const MOST_ITEMS_OF_A_SERVER = 200;

interface Choice {
  label: string;
  aside: string;
  run(): void;
}

/** Moves the focus to the chat's question or the list of calls, or else to the start of the view. */
function focusView(): void {
  requestAnimationFrame(() => {
    const view = document.querySelector<HTMLElement>(".view")!;
    (view.querySelector<HTMLElement>(".composer textarea, .calls [role=listbox]") ?? view).focus();
  });
}

function commands(): Choice[] {
  const servers = [...collection("servers").value.values()];
  const ofPanes: [string, () => unknown][] = [
    ...VIEWS.map((
      { id, label },
    ): [string, () => void] => [`Go to ${label}`, () => (showView(id), focusView())]),
    [
      `${isTimelineShown.value ? "Hide" : "Show"} the timeline`,
      () => isTimelineShown.value = !isTimelineShown.value,
    ],
  ];
  const named: [string, () => unknown][] = [
    ["Add a server", () => dialog.value = "add-server"],
    ...isTimelineAlone.value ? [] : ofPanes,
    ["Switch between light and dark", switchTheme],
    ["List the keys", showKeys],
    ...servers.flatMap(({ id, label }): [string, () => void][] => [
      [`Show the server ${label}`, () => showServer(id)],
      [`Restart ${label}`, () => attempt(request("restart", { id }))],
      [`Disconnect ${label}`, () => attempt(request("disconnect", { id }))],
    ]),
  ];
  return named.map(([label, run]) => ({ label, aside: "command", run }));
}

function choicesFor(query: string): Choice[] {
  const matches = matcherOf(query);
  const servers = new Set(
    [currentServer.value ?? [], ...collection("servers").value.values()].flat(),
  );
  const items = [...servers].flatMap(({ id, label }) =>
    (catalogs.value.get(id)?.find(query) ?? []).slice(0, MOST_ITEMS_OF_A_SERVER).map((
      entry,
    ): Choice => (
      {
        label: entry.name,
        aside: `${KIND_NAMES[entry.kind]} of ${label}`,
        run: () => (showItem(id, entry), focusForm()),
      }
    ))
  );
  const matching = commands().filter(({ label }) => matches(label));
  // An item that is named as typed comes before a command, and one that only mentions it comes after.
  const { true: named = [], false: others = [] } = Object.groupBy(
    items,
    ({ label }) => String(query.trim() !== "" && matches(label)),
  );
  return [...named, ...matching, ...others];
}

export function Palette({ onClose }: { onClose(): void }): VNode {
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const choices = useMemo(() => choicesFor(query), [query]);
  const choose = (index: number): void =>
    void (choices[index] && (onClose(), choices[index].run()));
  function onKey(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: choices.length - 1, Enter: 0 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    if (event.key === "Enter") choose(active);
    else setActive((active + step) % choices.length || 0);
  }
  return (
    <Dialog title="Go to anything" class="palette" isBare onClose={onClose}>
      <input
        role="combobox"
        aria-label="Go to anything"
        aria-expanded={choices.length > 0}
        aria-controls="choices"
        aria-activedescendant={choices.length > 0 ? `choice-${active}` : undefined}
        placeholder="A tool, a resource, a prompt or a command"
        value={query}
        onInput={({ currentTarget }) => (setQuery(currentTarget.value), setActive(0))}
        onKeyDown={onKey}
      />
      {choices.length === 0 ? <p class="empty">Nothing matches.</p> : (
        <VirtualList
          id="choices"
          role="listbox"
          aria-label="Matches"
          count={choices.length}
          rowHeight={ROW_HEIGHT}
          reveal={active}
          revealKey={choices}
          row={(index, style) => (
            <div
              key={index}
              id={`choice-${index}`}
              class="entry row"
              role="option"
              aria-selected={index === active}
              style={style}
              onClick={() => choose(index)}
            >
              <span class="grow clip">{oneLine(choices[index]!.label, 200)}</span>
              <span class="aside">{oneLine(choices[index]!.aside, 40)}</span>
            </div>
          )}
        />
      )}
    </Dialog>
  );
}
