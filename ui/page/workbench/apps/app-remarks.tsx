/** What stands with an app: what it offers the user, and what went wrong in it. */
import type { VNode } from "preact";
import { escapeControls, oneLine } from "../../../../report/text.ts";
import type { AppProblem } from "../../../../trace/event.ts";
import { CopyButton } from "../../base/copy-button.tsx";
import { Fold } from "../../base/fold.tsx";
import { ask, draft } from "../chat/page-state.ts";
import { attempt } from "../notices.tsx";
import { OwnPrompts } from "../prompts.tsx";
import { showView } from "../route.ts";
import type { Offer, RunningApp } from "./running-app.ts";

function OfferCard({ offer: { kind, text, settle } }: { offer: Offer }): VNode {
  const isLink = kind === "link";
  const title = isLink
    ? `The app asks you to open a page at ${oneLine(new URL(text).host, 200)}`
    : "The app offers a message for the chat";
  async function take(): Promise<void> {
    if (isLink) open(text, "_blank", "noopener,noreferrer");
    else await ask(text);
    settle(true);
    // The app is to get its reply before the view that holds it goes.
    if (!isLink) setTimeout(() => showView("chat"));
  }
  return (
    <div class="remark model stack" role="group" aria-label={title}>
      <strong class="prose" role="status">{title}</strong>
      <p class={`prose limited ${isLink ? "mono" : ""}`} tabIndex={0}>{escapeControls(text)}</p>
      <div class="row wrap">
        <button type="button" class="primary" onClick={() => attempt(take())}>
          {isLink ? "Open the page" : "Send to the chat"}
        </button>
        <button type="button" onClick={() => settle(false)}>Decline</button>
      </div>
    </div>
  );
}

function Problem({ text, hint, declaration }: AppProblem): VNode {
  return (
    <li class="remark warning stack tight">
      <p class="prose">{text}</p>
      {hint && <p class="soft">{hint}</p>}
      {declaration && (
        <div class="row">
          <code class="grow prose">{declaration}</code>
          <CopyButton text={() => declaration} />
        </div>
      )}
    </li>
  );
}

function ModelContext({ text }: { text: string }): VNode {
  function add(): void {
    draft.value = `${text}\n\n${draft.value}`;
    showView("chat");
  }
  return (
    <div class="stack tight">
      <div class="row wrap">
        <h3 class="grow">Context for the model, which has not been sent</h3>
        <button type="button" class="small" onClick={add}>Add to my next question</button>
      </div>
      <pre class="box limited" tabIndex={0}>{escapeControls(text)}</pre>
    </div>
  );
}

/** These wait for a decision, so they stay in view however tall the app is. */
export function AppQuestions({ app }: { app: RunningApp }): VNode {
  return (
    <div class="remarks questions stack">
      <OwnPrompts owner={app.start.id} />
      {app.offers.value.map((offer) => <OfferCard key={offer.kind} offer={offer} />)}
    </div>
  );
}

export function AppRemarks({ app }: { app: RunningApp }): VNode {
  const [problems, context] = [app.problems.value, app.modelContext.value];
  return (
    <div class="remarks stack">
      {problems.length > 0 && (
        <ul class="plain stack tight" aria-label="Problems of the app" aria-live="polite">
          {problems.map((problem) => <Problem key={problem.text} {...problem} />)}
        </ul>
      )}
      {context && <ModelContext text={context} />}
      <Fold title="Content Security Policy">
        {() => <pre>{app.start.policy.replaceAll("; ", ";\n")}</pre>}
      </Fold>
    </div>
  );
}
