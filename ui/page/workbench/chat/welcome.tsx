/** The chat before its first question. With no target, it is the first thing that a user sees. */
import type { VNode } from "preact";
import { Icon } from "../../base/icon.tsx";
import { dialog } from "../frame-state.ts";
import { collection } from "../mirror.ts";
import { attempt } from "../notices.tsx";
import { ask, chat, chatDialog, isAnswering, turns } from "./page-state.ts";

function introduction(isLab: boolean, hasServers: boolean): string {
  if (!hasServers) return "No server is open, so a model has no tools yet.";
  return isLab
    ? "The lab is an example server with an IT inventory, a help centre and a release checklist. " +
      "Pick a question, and see each call that answers it."
    : "See whether a model can use your tools. Each call is shown as it happens, and a tool " +
      "that may write waits for your approval.";
}

/** What each shows, by its text. */
function exampleQuestions(): Map<string, string> {
  const all = [...collection("servers").value.values()].flatMap(({ examples = [] }) => examples);
  return new Map(all.map(({ text, shows }) => [text, shows]));
}

/** The other examples, for as long as the user has asked nothing else. */
export function MoreExamples(): VNode | null {
  const all = new Set(exampleQuestions().keys());
  const asked = new Set(turns.value.map(({ question }) => question));
  if (isAnswering.value || !asked.isSubsetOf(all) || asked.size === all.size) return null;
  return (
    <div class="more-examples stack tight">
      <h3>More questions to try</h3>
      {[...all.difference(asked)].map((text) => (
        <button
          key={text}
          type="button"
          class="link"
          onClick={() => attempt(ask(text))}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

export function Welcome(): VNode {
  const servers = [...collection("servers").value.values()];
  const isLab = servers.length === 1 && servers[0]!.isLab === true;
  const examples = exampleQuestions();
  return (
    <div class="welcome">
      <div class="stack">
        <h2>{isLab ? "Watch MCP answer a question" : "Ask with your servers’ tools"}</h2>
        <p class="soft">{introduction(isLab, servers.length > 0)}</p>
        {examples.size > 0 && (
          <ul class="examples plain" aria-label="Example questions">
            {[...examples].map(([text, shows]) => (
              <li key={text}>
                <button type="button" onClick={() => attempt(ask(text))}>
                  <span class="grow">
                    <strong>{text}</strong>
                    <span class="soft">{shows}</span>
                  </span>
                  <Icon name="right" />
                </button>
              </li>
            ))}
          </ul>
        )}
        <div class="row wrap next">
          {(isLab || servers.length === 0) && (
            <button
              type="button"
              class="link"
              onClick={() => dialog.value = "add-server"}
            >
              Connect your own server
            </button>
          )}
          {chat.value.models.every(({ isMock }) => isMock) && (
            <button
              type="button"
              class="link"
              onClick={() => chatDialog.value = "real-model"}
            >
              Use a real model
            </button>
          )}
        </div>
      </div>
    </div>
  );
}
