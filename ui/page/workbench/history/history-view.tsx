/** Every call of the process, the newest first, with the result of one. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { duration, escapeControls, oneLine, plural } from "../../../../report/text.ts";
import type { CallView } from "../../../state.ts";
import { Dialog } from "../../base/dialog.tsx";
import { Fold } from "../../base/fold.tsx";
import { Icon, IconButton } from "../../base/icon.tsx";
import { useAsync } from "../../base/use-async.ts";
import { type RowStyle, VirtualList } from "../../base/virtual-list.tsx";
import { JsonTree } from "../../results/json-tree.tsx";
import { request } from "../api.ts";
import { CallBadge, CallResult } from "../call-result.tsx";
import { KIND_NAMES } from "../catalog-pane.tsx";
import { markedOwner } from "../frame-state.ts";
import { matcherOf, rowAfter } from "../lists.ts";
import { collection } from "../mirror.ts";
import { attempt } from "../notices.tsx";
import { go, route } from "../route.ts";
import { canBeTest } from "./call-actions.tsx";
import { CompareButton, timeOf } from "./compare-dialog.tsx";
import { SaveAsTest } from "./save-as-test.tsx";

const ROW_HEIGHT = 46;

const query = signal("");
const onlyProblems = signal(false);
/** The calls that are ticked, to be compared, saved or removed together. */
const ticked = signal<ReadonlySet<string>>(new Set());

function forget(calls: CallView[]): void {
  attempt(request("forgetCalls", { ids: calls.map(({ id }) => id) }));
}

function show({ id }: CallView): void {
  go({ call: id }, "replace");
  markedOwner.value = { id };
}

function toggle({ id }: CallView): void {
  ticked.value = ticked.value.symmetricDifference(new Set([id]));
}

interface RowProps {
  call: CallView;
  style: RowStyle;
  isShown: boolean;
  hasServer: boolean;
  onClick(event: MouseEvent): void;
}

function CallRow({ call, style, isShown, hasServer, onClick }: RowProps): VNode {
  const { id, name, summary, server, state, ms, kind } = call;
  const isTicked = ticked.value.has(id);
  return (
    <div
      id={`history-${id}`}
      class="entry row"
      role="option"
      aria-selected={isShown}
      aria-checked={isTicked}
      style={style}
      onClick={onClick}
    >
      <span
        class="tick"
        title="Choose it (Space)"
        onClick={(event) => event.shiftKey || (event.stopPropagation(), toggle(call))}
      >
        <span>{isTicked && <Icon name="check" />}</span>
      </span>
      <div class="grow">
        <div class="row">
          <span class="name clip grow">{oneLine(name, 200)}</span>
          {state !== "done" && <CallBadge call={call} />}
          <span class="aside">{timeOf(call)}</span>
        </div>
        <div class="row">
          <span class="soft clip grow">{summary || KIND_NAMES[kind]}</span>
          {hasServer && <span class="aside">{oneLine(server, 20)}</span>}
          {ms !== undefined && <span class="aside">{duration(ms)}</span>}
        </div>
      </div>
    </div>
  );
}

function CallList({ calls, shown }: { calls: CallView[]; shown: CallView }): VNode {
  const at = calls.indexOf(shown);
  const hasServer = calls.some(({ server }) => server !== shown.server);

  function tickUpTo(index: number): void {
    const between = calls.slice(Math.min(at, index), Math.max(at, index) + 1);
    ticked.value = ticked.value.union(new Set(between.map(({ id }) => id)));
  }

  function onClick(event: MouseEvent, index: number): void {
    if (event.ctrlKey || event.metaKey) return toggle(calls[index]!);
    if (event.shiftKey) tickUpTo(index);
    show(calls[index]!);
  }

  function onKey(event: KeyboardEvent): void {
    const index = rowAfter(event.key, at, calls.length);
    if (event.key === " ") toggle(shown);
    else if (event.key === "Delete") {
      show(calls[at + 1] ?? calls[at - 1] ?? shown);
      forget([shown]);
    } else if (calls[index]) {
      if (event.shiftKey) tickUpTo(index);
      show(calls[index]);
    } else return;
    event.preventDefault();
  }

  return (
    <VirtualList
      role="listbox"
      aria-label="Calls"
      aria-activedescendant={`history-${shown.id}`}
      tabIndex={0}
      onKeyDown={onKey}
      count={calls.length}
      rowHeight={ROW_HEIGHT}
      reveal={at}
      row={(index, style) => (
        <CallRow
          key={calls[index]!.id}
          call={calls[index]!}
          style={style}
          isShown={index === at}
          hasServer={hasServer}
          onClick={(event) => onClick(event, index)}
        />
      )}
    />
  );
}

/** `calls` are the oldest first. */
function TickedBar({ calls }: { calls: CallView[] }): VNode {
  if (calls.length === 0) {
    return <p class="ticked row aside">Tick calls to compare two, or to save them as one test.</p>;
  }
  return (
    <div class="ticked row wrap" role="group" aria-label="Chosen calls">
      <span class="grow clip" role="status">{calls.length} chosen</span>
      {calls.length === 2 && calls.every(({ state }) => state !== "running") && (
        <CompareButton calls={[calls[0]!, calls[1]!]} />
      )}
      {calls.every(canBeTest) && <SaveAsTest owners={calls.map(({ id }) => id)} />}
      <IconButton
        icon="remove"
        label="Remove the chosen calls"
        isSmall
        onClick={() => forget(calls)}
      />
      <IconButton
        icon="close"
        label="Choose none"
        isSmall
        onClick={() => ticked.value = new Set()}
      />
    </div>
  );
}

function Arguments({ id }: { id: string }): VNode | null {
  const { value } = useAsync(() => request("callArguments", { id }), [id]);
  return value ? <JsonTree value={value} /> : null;
}

function ShownCall({ call }: { call: CallView }): VNode {
  const { id, name, kind, server, summary } = call;
  return (
    <div class="shown-call stack" role="group" aria-label="Shown call" tabIndex={0}>
      <div class="stack about">
        <div class="row">
          <h2 class="prose">{escapeControls(name)}</h2>
          <span class="soft clip grow">{KIND_NAMES[kind]} of {oneLine(server, 60)}</span>
          <IconButton
            icon="remove"
            label="Remove this call"
            isSmall
            onClick={() => forget([call])}
          />
        </div>
        {summary && <Fold title="Arguments">{() => <Arguments key={id} id={id} />}</Fold>}
      </div>
      <CallResult key={id} call={call} />
    </div>
  );
}

function ClearButton({ calls }: { calls: CallView[] }): VNode {
  const [isAsking, setAsking] = useState(false);
  const ended = calls.filter(({ state }) => state !== "running");
  const close = (): void => setAsking(false);
  return (
    <>
      <button
        type="button"
        class="quiet"
        disabled={ended.length === 0}
        onClick={() => setAsking(true)}
      >
        Clear
      </button>
      {isAsking && (
        <Dialog title="Clear the history" onClose={close}>
          <p>
            This removes the calls in the list that have ended, with their results. Saved tests
            stay.
          </p>
          <div class="row">
            <button type="button" class="primary" onClick={() => (forget(ended), close())}>
              Remove {plural(ended.length, "call")}
            </button>
            <button type="button" autofocus onClick={close}>Keep them</button>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function HistoryView(): VNode {
  const all = collection("calls").value;
  const calls = useMemo(() => {
    const matches = matcherOf(query.value);
    return [...all.values()].filter(({ name, summary, server, kind, state }) =>
      (!onlyProblems.value || state === "error" || state === "failed") &&
      matches(`${name} ${summary} ${server} ${KIND_NAMES[kind]}`)
    ).reverse();
  }, [all, query.value, onlyProblems.value]);
  if (all.size === 0) {
    return (
      <div class="empty">
        <strong>No calls yet</strong>
        Each call that you make is kept here, to run again, compare or save as a test.
      </div>
    );
  }
  const shown = calls.find(({ id }) => id === route.value.call) ?? calls[0];
  return (
    <div class="history">
      <div class="calls">
        <div class="row filter">
          <input
            type="search"
            class="grow"
            aria-label="Filter the calls"
            placeholder={`Filter ${plural(all.size, "call")}`}
            value={query.value}
            onInput={({ currentTarget }) => query.value = currentTarget.value}
          />
          <label class="chip error">
            <input
              type="checkbox"
              checked={onlyProblems.value}
              onChange={({ currentTarget }) => onlyProblems.value = currentTarget.checked}
            />
            Errors
          </label>
          <ClearButton calls={calls} />
        </div>
        {shown ? <CallList calls={calls} shown={shown} /> : <p class="empty">No call matches.</p>}
        <TickedBar calls={[...all.values()].filter(({ id }) => ticked.value.has(id))} />
      </div>
      {shown && <ShownCall call={shown} />}
    </div>
  );
}
