import type { Interaction } from "../../app/interaction.ts";
import { RequestOwners } from "../../app/timeline/request-owners.ts";
import type { SamplingPlan } from "../../app/models/sampling-plan.ts";
import { Workspace } from "../../app/workspace.ts";
import type { Failure, FailureData } from "../../failure.ts";
import { after } from "../../system/timers.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { pageHint } from "./page-hints.ts";
import { PagePrompts } from "./prompts.ts";
import { Store } from "./store.ts";

const NOTICE_MS = 10_000;
const MOST_NOTICES = 4;

/** `owner` is the id of the call, the turn or the server for which it happened. */
export type EventListener = (event: TraceEvent, owner: string | undefined) => void;

/** What the parts of the workbench share. */
export class Context {
  /** It reaches the terminal, and lasts as long as the process. */
  readonly workspace: Workspace;
  readonly store: Store = new Store();
  readonly prompts: PagePrompts = new PagePrompts(this.store);
  readonly owners: RequestOwners<string> = new RequestOwners();
  readonly eventListeners: Set<EventListener> = new Set();
  /** Its model is the first one of the chat. */
  readonly sampling: SamplingPlan = { isOptional: true };
  readonly #notices = new Map<string, string>();

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    workspace.resources.defer(workspace.trace.subscribe((event) => {
      const owner = this.owners.ownerOf(event);
      for (const listener of this.eventListeners) listener(event, owner);
    }));
  }

  /** A workspace whose user is at the page, and whose prompts are `owner`'s. The caller disposes of it. */
  workspaceFor(owner: string, own: Partial<Interaction> = {}, stop?: AbortSignal): Workspace {
    const interaction: Interaction = {
      notice: (text) => this.notice(text),
      warn: (text) => this.notice(text, true),
      serverOutput: (text) => this.workspace.interaction.serverOutput(text),
      notification: () => {},
      openUrl: (url) => this.workspace.interaction.openUrl(url),
      prompts: this.prompts.of(owner),
      ...own,
    };
    const signal = AbortSignal.any([this.workspace.signal, stop ?? []].flat());
    return new Workspace({ ...this.workspace.options, interaction, signal });
  }

  /** A failure as a page may see it. */
  failureData(failure: Failure | undefined): FailureData | undefined {
    const data = this.workspace.trace.secrets.redactValue(failure?.toData());
    return data && { ...data, hint: data.hint && pageHint(data.hint) };
  }

  /** Shows `text` on every page for a moment. */
  notice(text: string, isWarning: boolean = false): void {
    if (this.#notices.has(text) || this.#notices.size >= MOST_NOTICES) return;
    const id = this.store.newId("notice");
    this.#notices.set(text, id);
    this.store.set("notices", { id, text, isWarning });
    after(NOTICE_MS, () => (this.#notices.delete(text), this.store.remove("notices", id)));
  }
}
