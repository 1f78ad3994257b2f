import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Failure } from "../../../../failure.ts";
import { Dialog } from "../../base/dialog.tsx";
import { FailureView } from "../../base/failure-view.tsx";
import { closeChatDialog } from "./page-state.ts";

interface SettingsFormProps {
  title: string;
  save(): Promise<unknown>;
  /** A button that stands apart from "Save" and "Cancel". */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

/** A dialog that closes once it is saved. If that fails, it keeps what was typed. */
export function SettingsForm({ title, save, aside, children }: SettingsFormProps): VNode {
  const [failure, setFailure] = useState<Failure>();
  function onSubmit(event: Event): void {
    event.preventDefault();
    save().then(closeChatDialog, (error) => setFailure(Failure.from(error)));
  }
  return (
    <Dialog title={title} class="chat-dialog" onClose={closeChatDialog}>
      <form class="stack" noValidate onSubmit={onSubmit}>
        {children}
        {failure && <FailureView failure={failure} />}
        <div class="row wrap">
          <button type="submit" class="primary">Save</button>
          <button type="button" onClick={closeChatDialog}>Cancel</button>
          <span class="grow" />
          {aside}
        </div>
      </form>
    </Dialog>
  );
}
