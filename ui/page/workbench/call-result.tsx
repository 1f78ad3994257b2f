import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { duration, plural } from "../../../report/text.ts";
import type { CallView } from "../../state.ts";
import { FailureView } from "../base/failure-view.tsx";
import { Icon } from "../base/icon.tsx";
import { useAsync } from "../base/use-async.ts";
import { request } from "./api.ts";
import { Outcome } from "./call-outcome.tsx";
import { CallActions, EarlierCalls } from "./history/call-actions.tsx";
import { attempt } from "./notices.tsx";
import { OwnPrompts } from "./prompts.tsx";
import { CallTask } from "./tasks/task-views.tsx";

const STATES = {
  running: ["mcp", "Running"],
  done: ["fine", "Result"],
  error: ["error", "Error result"],
  failed: ["error", "Failed"],
  cancelled: ["warning", "Cancelled"],
};

export function CallBadge({ call: { state, reads } }: { call: CallView }): VNode {
  const [tone, words] = STATES[state];
  return <span class={`badge ${tone}`}>{state === "running" && reads ? "Subscribed" : words}</span>;
}

function Progress({ done, total, message }: NonNullable<CallView["progress"]>): VNode {
  return (
    <div class="row">
      <progress aria-label="Progress" value={total && done} max={total} />
      <span class="soft clip">
        {total ? `${done} of ${total}` : done}
        {message && ` · ${message}`}
      </span>
    </div>
  );
}

export function CallResult({ call }: { call: CallView }): VNode {
  const { id, state, ms, progress, reads, version } = call;
  const { value: details, failure, isLoading } = useAsync(() => request("callDetails", { id }), [
    id,
    version,
  ]);
  const section = useRef<HTMLElement>(null);
  const isNew = useRef(Date.now() - call.startedAt < 1000).current;
  // A long form would otherwise hide that a call has begun, and then its result.
  useEffect(() => {
    const element = section.current!;
    const hasLeft = details !== undefined && element.getBoundingClientRect().top > innerHeight;
    if (isNew && !hasLeft) element.scrollIntoView({ block: "nearest" });
  }, [!details?.result && !details?.failure]);
  return (
    <section ref={section} class="stack call" aria-label="Result">
      <div class="row wrap">
        <span class="row" role="status">
          <CallBadge call={call} />
          {state === "running" && !reads && <span class="spinner" />}
          <span class="soft">
            {reads ? plural(reads - 1, "update") : ms !== undefined && duration(ms)}
          </span>
        </span>
        <span class="grow" />
        <EarlierCalls call={call} />
        {state === "running" && (
          <button
            type="button"
            class="small"
            onClick={() => attempt(request("cancel", { id }))}
          >
            <Icon name="stop" />
            {reads ? "Unsubscribe" : call.task ? "Cancel the task" : "Cancel the call"}
          </button>
        )}
      </div>
      <CallActions call={call} />
      {call.task && <CallTask task={call.task} isRunning={state === "running"} />}
      {progress && <Progress {...progress} />}
      <OwnPrompts owner={id} />
      {failure && <FailureView failure={failure} />}
      {isLoading && state !== "running" && !details?.result && (
        <p class="soft loading">Loading the result…</p>
      )}
      {details && <Outcome call={call} details={details} />}
    </section>
  );
}
