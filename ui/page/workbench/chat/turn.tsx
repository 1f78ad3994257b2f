import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { STOP_CAUSES } from "../../../../agent/wording.ts";
import { duration, escapeControls } from "../../../../report/text.ts";
import type { TurnView } from "../../../chat-state.ts";
import { CopyButton } from "../../base/copy-button.tsx";
import { FailureView } from "../../base/failure-view.tsx";
import { Fold } from "../../base/fold.tsx";
import { Markdown } from "../../results/markdown.tsx";
import { LazyApp } from "../apps/lazy-app.tsx";
import { SaveAsTest } from "../history/save-as-test.tsx";
import { collection } from "../mirror.ts";
import { attempt } from "../notices.tsx";
import { OwnPrompts } from "../prompts.tsx";
import { TimelineButton } from "../timeline-button.tsx";
import { ask, chat, chatDialog, describeUsage, isAnswering, nameOf, turns } from "./page-state.ts";
import { TurnCall } from "./turn-call.tsx";

/** Only the part that has changed renders again. */
function Part({ id, turnId }: { id: string; turnId: string }): VNode | null {
  const part = useComputed(() => collection("turnParts").value.get(id)).value;
  if (!part) return null;
  if (part.kind === "call") {
    return (
      <>
        <TurnCall call={part} turnId={turnId} />
        {part.app && <LazyApp source={{ id, turnId }} uri={part.app} />}
      </>
    );
  }
  const { kind, text, isStreaming } = part;
  if (kind === "text") return <Markdown text={text} />;
  if (kind !== "reasoning") {
    return <p class={`remark prose ${kind === "warning" ? kind : ""}`}>{escapeControls(text)}</p>;
  }
  return (
    <Fold key={isStreaming} title="Reasoning" isOpen={isStreaming}>
      {() => <p class="reasoning soft prose">{escapeControls(text.trim())}</p>}
    </Fold>
  );
}

function Ending(
  { turn: { state, failure, question, questionId } }: { turn: TurnView },
): VNode | null {
  if (state === "running" || state === "answer") return null;
  if (state === "interrupted") return <p class="soft">You stopped it before an answer.</p>;
  if (state !== "failed") {
    return <p class="remark warning">There is no answer: {STOP_CAUSES[state]}.</p>;
  }
  const isLatest = turns.value.at(-1)?.questionId === questionId && !isAnswering.value;
  const button = (label: string, onClick: () => unknown): VNode => (
    <button type="button" class="small" onClick={onClick}>{label}</button>
  );
  return (
    <FailureView failure={failure!}>
      {isLatest && (
        <div class="row wrap actions">
          {!question.endsWith("…") &&
            button(
              chat.value.models.length > 1 ? "Ask both again" : "Ask again",
              () => attempt(ask(question)),
            )}
          {button("Choose a model", () => chatDialog.value = "models")}
          {button("Choose tools", () => chatDialog.value = "tools")}
        </div>
      )}
    </FailureView>
  );
}

function answerOf({ parts }: TurnView): string {
  const all = collection("turnParts").peek();
  return parts.map((id) => all.get(id)).flatMap((part) => part?.kind === "text" ? part.text : [])
    .at(-1) ?? "";
}

interface TurnProps {
  turn: TurnView;
  isMarked: boolean;
  /** Other questions stand above it. */
  isLater: boolean;
}

export function Turn({ turn, isMarked, isLater }: TurnProps): VNode {
  const { id, model, state, parts, usage, ms, isFirst } = turn;
  // A test repeats the questions that the model had seen before.
  const history = turns.value.slice(0, turns.value.indexOf(turn) + 1)
    .filter(({ conversationId }) => conversationId === turn.conversationId);
  const facts = [ms !== undefined && duration(ms), usage && describeUsage(usage)];
  return (
    <article id={id} class="turn stack" aria-label={nameOf(model)} aria-current={isMarked}>
      <div class="row wrap">
        <strong class="model toned clip" title={model.host}>{nameOf(model)}</strong>
        <span class="row" role="status">
          {state === "running" && <span class="spinner" />}
          <span class="unseen">{state === "running" ? "Answering" : "Ended"}</span>
        </span>
        <span class="aside">{facts.filter(Boolean).join(" · ")}</span>
      </div>
      {isFirst && isLater && <p class="soft">This model has not seen the questions above.</p>}
      {parts.map((part) => <Part key={part} id={part} turnId={id} />)}
      <OwnPrompts owner={id} />
      <Ending turn={turn} />
      <div class="row wrap turn-actions">
        {state === "answer" && <CopyButton text={() => answerOf(turn)} />}
        {state === "answer" && history[0]?.isFirst && (
          <SaveAsTest owners={history.map(({ id }) => id)} />
        )}
        <TimelineButton owner={id} />
      </div>
    </article>
  );
}
