/** What can be done with a call, in the row above its result. */
import type { VNode } from "preact";
import { oneLine } from "../../../../report/text.ts";
import type { CallView } from "../../../state.ts";
import { CopyButton } from "../../base/copy-button.tsx";
import { Icon } from "../../base/icon.tsx";
import { request } from "../api.ts";
import { collection } from "../mirror.ts";
import { attempt } from "../notices.tsx";
import { go, route } from "../route.ts";
import { TimelineButton } from "../timeline-button.tsx";
import { CompareButton, timeOf } from "./compare-dialog.tsx";
import { openForm } from "./open-form.ts";
import { SaveAsTest } from "./save-as-test.tsx";

/** The History tab has the others. */
const MOST_EARLIER = 50;

/** A test needs one reply, which a subscription does not have. */
export function canBeTest({ state, reads }: CallView): boolean {
  return state !== "running" && state !== "cancelled" && reads === undefined;
}

export function callsOfItem(
  { serverId, kind, name }: Pick<CallView, "serverId" | "kind" | "name">,
): CallView[] {
  return [...collection("calls").value.values()].filter((call) =>
    call.serverId === serverId && call.kind === kind && call.name === name
  );
}

/** On an item's page, it chooses among that item's calls. */
export function EarlierCalls({ call }: { call: CallView }): VNode | null {
  const calls = callsOfItem(call);
  if (calls.length < 2 || route.value.view === "history") return null;
  return (
    <select
      class="earlier-calls"
      aria-label="Calls of this item"
      value={call.id}
      onChange={({ currentTarget }) => go({ call: currentTarget.value }, "replace")}
    >
      {calls.map((one, index) =>
        (index >= calls.length - MOST_EARLIER || one.id === call.id) && (
          <option key={one.id} value={one.id}>
            {index + 1} of {calls.length} · {timeOf(one)} {oneLine(one.summary, 60)}
          </option>
        )
      ).reverse()}
    </select>
  );
}

export function CallActions({ call }: { call: CallView }): VNode {
  const { id, state } = call;
  const calls = callsOfItem(call);
  const isInHistory = route.value.view === "history";
  const before = calls.slice(0, calls.findIndex((one) => one.id === id))
    .findLast(({ state }) => state !== "running");

  async function runAgain(): Promise<void> {
    const { id: call, serverId } = await request("runAgain", { id });
    go(isInHistory ? { call } : { call, server: serverId }, "replace");
  }

  async function edit(): Promise<void> {
    const [form, values] = await Promise.all([
      request("formOfCall", { id }),
      request("typedArguments", { id }),
    ]);
    openForm({ ...form, values });
    go({ call: id }, "replace");
  }

  return (
    <div class="row wrap call-actions" role="group" aria-label="Actions for this call">
      <button type="button" class="quiet small" onClick={() => attempt(runAgain())}>
        <Icon name="restart" />Run again
      </button>
      {(isInHistory || call !== calls.at(-1)) && (
        <button
          type="button"
          class="quiet small"
          title="Put its arguments into the form"
          onClick={() => attempt(edit())}
        >
          <Icon name="edit" />
          {isInHistory ? "Edit" : "Fill the form"}
        </button>
      )}
      {before && state !== "running" && (
        <CompareButton
          calls={[before, call]}
          title="Compare with the call of this item before it"
        />
      )}
      <CopyButton label="Copy as a command" text={() => request("callCommand", { id })} />
      {canBeTest(call) && <SaveAsTest owners={[id]} />}
      <TimelineButton owner={id} />
    </div>
  );
}
