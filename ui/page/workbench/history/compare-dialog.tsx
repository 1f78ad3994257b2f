import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { oneLine } from "../../../../report/text.ts";
import type { CallView } from "../../../state.ts";
import { Dialog } from "../../base/dialog.tsx";
import { FailureView } from "../../base/failure-view.tsx";
import { Icon } from "../../base/icon.tsx";
import { useAsync } from "../../base/use-async.ts";
import { onDemand } from "../../base/on-demand.tsx";
import { request } from "../api.ts";

const Comparison = onDemand(async () => (await import("../../results/comparison.tsx")).Comparison);

/** The earlier call, and the later one. */
type Pair = [CallView, CallView];

export function timeOf({ startedAt }: CallView): string {
  return new Date(startedAt).toTimeString().slice(0, 8);
}

async function outcomeOf({ id }: CallView): Promise<unknown> {
  const { result, error, failure } = await request("callDetails", { id });
  return result ?? { error: error ?? failure?.message ?? "It was cancelled." };
}

function CompareDialog({ calls, onClose }: { calls: Pair; onClose(): void }): VNode {
  const { value, failure } = useAsync(() => Promise.all(calls.map(outcomeOf)), []);
  return (
    <Dialog title="Compare two results" class="compare-calls" onClose={onClose}>
      <dl class="facts">
        {calls.map((call, index) => (
          <>
            <dt>{index === 0 ? "Before" : "After"}</dt>
            <dd>
              {oneLine(call.name, 200)} <code>{call.summary}</code>{" "}
              <span class="soft">{oneLine(call.server, 60)} · {timeOf(call)}</span>
            </dd>
          </>
        ))}
      </dl>
      {failure && <FailureView failure={failure} />}
      {value && <Comparison before={value[0]} after={value[1]} />}
    </Dialog>
  );
}

export function CompareButton({ calls, title }: { calls: Pair; title?: string }): VNode {
  const [shown, setShown] = useState<Pair>();
  return (
    <>
      <button type="button" class="quiet small" title={title} onClick={() => setShown(calls)}>
        <Icon name="compare" />Compare
      </button>
      {shown && <CompareDialog calls={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}
