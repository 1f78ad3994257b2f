import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { Failure } from "../../../failure.ts";
import { escapeControls } from "../../../report/text.ts";
import { FailureView } from "../base/failure-view.tsx";
import { IconButton } from "../base/icon.tsx";
import { collection } from "./mirror.ts";

const failure = signal<Failure | undefined>(undefined);
const dismissed = signal<string[]>([]);

/** For work whose failure has no place of its own on the page. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error) => failure.value = Failure.from(error));
}

export function Notices(): VNode {
  const notices = [...collection("notices").value.values()].filter(({ id }) =>
    !dismissed.value.includes(id)
  );
  return (
    <div class="notices stack tight" aria-live="polite">
      {notices.map(({ id, text, isWarning }) => (
        <div key={id} class="notice">
          <p class={isWarning ? "remark warning prose" : "remark prose"}>{escapeControls(text)}</p>
          <IconButton
            icon="close"
            label="Dismiss"
            isSmall
            onClick={() => dismissed.value = [...dismissed.value, id]}
          />
        </div>
      ))}
      {failure.value && (
        <div class="notice">
          <FailureView failure={failure.value} />
          <IconButton
            icon="close"
            label="Dismiss"
            isSmall
            onClick={() => failure.value = undefined}
          />
        </div>
      )}
    </div>
  );
}
