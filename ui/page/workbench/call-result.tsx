import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { duration, escapeControls, plural } from "../../../report/text.ts";
import type { CallDetails } from "../../server/call.ts";
import type { CallView } from "../../state.ts";
import { FailureView } from "../base/failure-view.tsx";
import { Fold } from "../base/fold.tsx";
import { Icon } from "../base/icon.tsx";
import { useAsync } from "../base/use-async.ts";
import { JsonTree } from "../results/json-tree.tsx";
import { ResultView } from "../results/result-view.tsx";
import { request } from "./api.ts";
import { showInTimeline } from "./frame-state.ts";
import { CallActions, EarlierCalls } from "./history/call-actions.tsx";
import { attempt } from "./notices.tsx";
import { OwnPrompts } from "./prompts.tsx";
import { showItem } from "./route.ts";

const METHODS = {
  tools: "tools/call",
  prompts: "prompts/get",
  resources: "resources/read",
  resourceTemplates: "resources/read",
  skills: "resources/read",
} as const;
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

function Outcome({ call, details }: { call: CallView; details: CallDetails }): VNode {
  const { result, failure, error, outputProblem, stderr, logs } = details;
  function read(uri: string): void {
    const target = { serverId: call.serverId, kind: "resources", name: uri } as const;
    attempt(
      request("run", { ...target, arguments: {} }).then(() => showItem(call.serverId, target)),
    );
  }
  return (
    <>
      {failure && (
        <FailureView failure={failure}>
          {error?.data !== undefined && <JsonTree value={error.data} />}
        </FailureView>
      )}
      {outputProblem && (
        <FailureView
          failure={{
            message: `The result breaks the tool's output schema: ${outputProblem}.`,
            hint: "The tool did run. Correct its result or its schema.",
          }}
        />
      )}
      {result && <ResultView method={METHODS[call.kind]} result={result} onReadResource={read} />}
      {stderr.length > 0 && (
        <Fold
          isOpen={call.state !== "done"}
          title={
            <>
              stderr during the call<span class="badge">{plural(stderr.length, "line")}</span>
            </>
          }
        >
          {() => <pre class="box limited" tabIndex={0}>{escapeControls(stderr.join("\n"))}</pre>}
        </Fold>
      )}
      {logs.length > 0 && (
        <Fold
          isOpen
          title={
            <>
              Log messages<span class="badge">{logs.length}</span>
            </>
          }
        >
          {() => (
            <pre
              class="box limited"
              tabIndex={0}
            >{escapeControls(logs.map(({ level, text }) => `[${level}] ${text}`).join("\n"))}</pre>
          )}
        </Fold>
      )}
    </>
  );
}

export function CallResult({ call }: { call: CallView }): VNode {
  const { id, state, ms, progress, reads, version } = call;
  const { value: details, failure } = useAsync(() => request("callDetails", { id }), [id, version]);
  const section = useRef<HTMLElement>(null);
  // A long form would otherwise hide that a call has begun.
  useEffect(
    () =>
      void (Date.now() - call.startedAt < 1000 &&
        section.current?.scrollIntoView({ block: "nearest" })),
    [!details?.result],
  );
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
            {reads ? "Unsubscribe" : "Cancel"}
          </button>
        )}
        <button type="button" class="quiet small" onClick={() => showInTimeline(id)}>
          <Icon name="timeline" />In the timeline
        </button>
      </div>
      <CallActions call={call} />
      {progress && <Progress {...progress} />}
      <OwnPrompts owner={id} />
      {failure && <FailureView failure={failure} />}
      {details && <Outcome call={call} details={details} />}
    </section>
  );
}
