import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ModelLabel } from "../../../../app/models/model-choice.ts";
import { Failure } from "../../../../failure.ts";
import { oneLine } from "../../../../report/text.ts";
import { FailureView } from "../../base/failure-view.tsx";
import { Icon } from "../../base/icon.tsx";
import { request } from "../api.ts";
import { collection } from "../mirror.ts";
import { attempt } from "../notices.tsx";
import { ask, chat, draft, isAnswering, nameOf, turns } from "./page-state.ts";

function whoAnswers(model: ModelLabel): string {
  if (model.isMock) return "The offline mock answers. It is no model: it matches words to tools.";
  return model.host
    ? `Questions and results go to ${nameOf(model)} at ${oneLine(model.host, 120)}.`
    : `The provider ${nameOf(model)} answers.`;
}

export function Composer(): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const [failure, setFailure] = useState<Failure>();
  const isBusy = isAnswering.value;
  // The button that had the focus, of an example or of an approval, is gone once it is used.
  useEffect(() => {
    const hasKeyboard = matchMedia("(hover: hover)").matches;
    if (hasKeyboard && document.activeElement === document.body && turns.value.length > 0) {
      field.current!.focus();
    }
  }, [isBusy, collection("prompts").value.size, turns.value.length]);
  // The palette gives the view the focus while the chat's code is still loading.
  useEffect(() => void (document.activeElement?.matches(".view") && field.current!.focus()), []);

  async function send(): Promise<void> {
    const question = draft.value;
    if (isBusy || !question.trim()) return field.current!.focus();
    draft.value = "";
    try {
      await ask(question);
      setFailure(undefined);
    } catch (error) {
      draft.value = question + draft.value;
      setFailure(Failure.from(error));
    }
  }

  function stop(): void {
    attempt(request("stopTurns", {}));
  }

  function onKey(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === "Escape" && isBusy) stop();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    send();
  }

  return (
    <div class="composer stack tight">
      {failure && <FailureView failure={failure} />}
      <div class="row">
        <textarea
          ref={field}
          class="grow"
          rows={1}
          aria-label="Question"
          placeholder="Ask a question"
          value={draft.value}
          onInput={({ currentTarget }) => draft.value = currentTarget.value}
          onKeyDown={onKey}
        />
        {isBusy
          ? (
            <button key="stop" type="button" title="Esc" onClick={stop}>
              <Icon name="stop" />Stop
            </button>
          )
          : (
            <button key="send" type="button" class="primary" title="Enter" onClick={send}>
              Send
            </button>
          )}
      </div>
      <p class="aside">{[...new Set(chat.value.models.map(whoAnswers))].join(" ")}</p>
    </div>
  );
}
