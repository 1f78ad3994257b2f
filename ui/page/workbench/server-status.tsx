/** What the user must know of a server, whatever else is shown: its failure, its sign-in, its changes. */
import type { VNode } from "preact";
import { escapeControls, plural } from "../../../report/text.ts";
import type { ServerView } from "../../state.ts";
import { FailureView } from "../base/failure-view.tsx";
import { Fold } from "../base/fold.tsx";
import { Icon, IconButton } from "../base/icon.tsx";
import { request } from "./api.ts";
import { attempt } from "./notices.tsx";

const MOST_CHANGES = 100;
const TONES = { breaking: "error", notable: "warning", safe: "fine" };
const REASONS = {
  saved: "A source file changed, so the server was restarted.",
  restarted: "The server was restarted.",
  announced: "The catalog has changed.",
};

export function SignInSteps({ server }: { server: ServerView }): VNode {
  return (
    <ol class="plain stack tight" aria-label="Steps of the sign-in">
      {server.signInSteps.map(({ name, text, failed, exchanges }, index) => (
        <li key={index}>
          <Fold
            isOpen={failed}
            title={
              <>
                <span class={`badge ${failed ? "error" : "fine"}`}>{name}</span>
                <span class="step prose">{escapeControls(text)}</span>
              </>
            }
          >
            {() => (
              <pre class="box">{escapeControls(exchanges.flatMap(({ sent, received }) => [`→ ${sent}`, `← ${received ?? "no answer"}`]).join("\n")) || "No request was made."}</pre>
            )}
          </Fold>
        </li>
      ))}
    </ol>
  );
}

function Changes({ id, changes }: Required<Pick<ServerView, "id" | "changes">>): VNode {
  const { why, list } = changes;
  return (
    <div class="remark mcp stack tight" role="status">
      <div class="row">
        <p class="grow">
          {REASONS[why]} {plural(list.length, "change")}:
        </p>
        <IconButton
          icon="close"
          label="Dismiss"
          isSmall
          onClick={() => attempt(request("dismissChanges", { id }))}
        />
      </div>
      <ul class="plain changes" tabIndex={0}>
        {list.slice(0, MOST_CHANGES).map(({ severity, subject, message }, index) => (
          <li key={index} class="prose">
            <span class={`badge ${TONES[severity]}`}>{severity}</span>{" "}
            <code>{escapeControls(subject)}</code>: {escapeControls(message)}
          </li>
        ))}
        {list.length > MOST_CHANGES && <li class="soft">and {list.length - MOST_CHANGES} more</li>}
      </ul>
    </div>
  );
}

export function ServerStatus({ server }: { server: ServerView }): VNode {
  const { id, failure, changes, signInUrl, signInSteps, isWatched, canSignIn } = server;
  const wantsSignIn = failure?.code === "unauthorized";
  return (
    <>
      {signInUrl && (
        <div class="remark mcp stack">
          <p>{escapeControls(server.label)} wants you to sign in at {new URL(signInUrl).host}.</p>
          <SignInSteps server={server} />
          <div class="row">
            <button
              type="button"
              class="primary"
              onClick={() => open(signInUrl, "_blank", "noopener")}
            >
              Open the sign-in page<Icon name="link" />
            </button>
          </div>
        </div>
      )}
      {failure && !signInUrl && (
        <FailureView failure={failure}>
          {wantsSignIn && signInSteps.length > 0 && <SignInSteps server={server} />}
          <div class="row wrap actions">
            {wantsSignIn && canSignIn && (
              <button
                type="button"
                onClick={() => attempt(request("signIn", { id }))}
              >
                Sign in
              </button>
            )}
            <button type="button" onClick={() => attempt(request("restart", { id }))}>
              <Icon name="restart" />Connect again
            </button>
            {isWatched && <span class="soft">Saving its source does that too.</span>}
          </div>
        </FailureView>
      )}
      {changes && !failure && <Changes id={id} changes={changes} />}
    </>
  );
}
