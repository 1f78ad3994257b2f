/** A call that a model made, in its turn. */
import type { VNode } from "preact";
import { describeUngrounded } from "../../../../agent/wording.ts";
import type { JsonObject } from "../../../../protocol/json.ts";
import { duration, escapeControls, oneLine } from "../../../../report/text.ts";
import type { CallPart } from "../../../chat-state.ts";
import { FailureView } from "../../base/failure-view.tsx";
import { Fold } from "../../base/fold.tsx";
import { Icon } from "../../base/icon.tsx";
import { useAsync } from "../../base/use-async.ts";
import { ResultView } from "../../results/result-view.tsx";
import { request } from "../api.ts";
import { ArgumentList } from "../argument-list.tsx";
import { catalogs } from "../catalogs.ts";
import { openForm } from "../history/open-form.ts";
import { collection } from "../mirror.ts";

interface CallProps {
  call: CallPart;
  turnId: string;
}

const BADGES: Partial<Record<CallPart["state"], [tone: string, words: string]>> = {
  "waiting": ["note", "Waiting"],
  "error": ["error", "Error result"],
  "not-run": ["warning", "Not run"],
};

function OpenInForm({ call, values }: { call: CallPart; values: JsonObject }): VNode | null {
  const server = [...collection("servers").value.values()].find(({ label }) =>
    label === call.server
  );
  const entry = server &&
    catalogs.value.get(server.id)?.entries.find(({ kind, name }) =>
      kind === "tools" && name === call.name
    );
  if (!entry) return null;
  return (
    <button
      type="button"
      class="quiet small"
      onClick={() => openForm({ serverId: server.id, server: server.label, entry, values })}
    >
      <Icon name="edit" />Open in its form
    </button>
  );
}

function Details({ call, turnId }: CallProps): VNode {
  const { id, state, server, ungrounded } = call;
  const { value, failure } = useAsync(() => request("turnCall", { turnId, id }), [id, state]);
  if (!value) return failure ? <FailureView failure={failure} /> : <span class="spinner" />;
  const { arguments: values, result, reading = "" } = value;
  const text = (whole: string): VNode => (
    <pre class="box limited" tabIndex={0}>{escapeControls(whole)}</pre>
  );
  return (
    <div class="stack details">
      <div class="stack tight">
        <div class="row">
          <h3 class="grow clip">Arguments{server && ` for ${oneLine(server, 60)}`}</h3>
          {typeof values !== "string" && <OpenInForm call={call} values={values} />}
        </div>
        {typeof values === "string"
          ? text(values)
          : <ArgumentList values={values} ungrounded={ungrounded} />}
      </div>
      {value.failure && <FailureView failure={value.failure} />}
      {result && !value.failure && <ResultView method="tools/call" result={result} />}
      {reading && <Fold title="What the model got" isOpen={!result}>{() => text(reading)}</Fold>}
    </div>
  );
}

export function TurnCall({ call, turnId }: CallProps): VNode {
  const { name, summary, state, ms, preview, ungrounded } = call;
  const [tone, words] = BADGES[state] ?? [];
  const title = (
    <span class="grow">
      <span class="row">
        <span class="name mcp toned clip">{oneLine(name, 120)}</span>
        <span class="grow clip sent">{summary}</span>
        {words && <span class={`badge ${tone}`}>{words}</span>}
        {state === "running" && <span class="spinner" />}
        {ms !== undefined && <span class="aside">{duration(ms)}</span>}
      </span>
      {preview && <span class="preview clip">{preview}</span>}
    </span>
  );
  return (
    <div class="turn-call">
      <Fold title={title}>{() => <Details call={call} turnId={turnId} />}</Fold>
      {ungrounded.length > 0 && (
        <p class="made-up warning toned">{oneLine(describeUngrounded(name, ungrounded), 600)}</p>
      )}
    </div>
  );
}
